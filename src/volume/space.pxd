# The 3 x 3 x 3 cells round a cell as the bits of one word, so that a few shifts apply a corner rule to all its steps.
#
#     previous layer   this layer    next layer      A step is the number of the cell that it leads to, so 26 - step
#        0  1  2        9 10 11       18 19 20       is the opposite one. A set of steps has the bits `1 << step`,
#        3  4  5       12 13 14       21 22 23       and a shift by 1, 3 or 9 moves it along a row, down a column
#        6  7  8       15 16 17       24 25 26       or through the layers.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from core.steps cimport Voxel
from simd.intrinsics cimport lowest_bit


cdef enum:
    STEPS = 27
    STAY = 13

cdef enum:
    FIRST_COL = 0b001001001_001001001_001001001
    FIRST_ROW = 0b000000111_000000111_000000111
    FIRST_LAYER = 0b000000000_000000000_111111111
    ALL_AROUND = (1 << 27) - 1
    STRAIGHT = 0b000010000_010101010_000010000

ctypedef struct Space:
    const uint8_t *walls  # C-contiguous: 1 on a wall, and 0 elsewhere
    Py_ssize_t layers, rows, cols, area, size
    Py_ssize_t offsets[STEPS]  # how far each step moves a flat index


cdef inline Voxel change_of(int step) noexcept nogil:
    return Voxel(step // 9 - 1, step // 3 % 3 - 1, step % 3 - 1)


cdef inline void shape_space(Space *space, const uint8_t *walls, const Py_ssize_t *shape) noexcept nogil:
    cdef int step
    space.walls, space.layers, space.rows, space.cols = walls, shape[0], shape[1], shape[2]
    space.area = space.rows * space.cols
    space.size = space.layers * space.area
    for step in range(STEPS):
        space.offsets[step] = index_of(space, change_of(step))


cdef inline Py_ssize_t index_of(const Space *space, Voxel voxel) noexcept nogil:
    return voxel.layer * space.area + voxel.row * space.cols + voxel.col


cdef inline Voxel shifted(Voxel voxel, Voxel change) noexcept nogil:
    return Voxel(voxel.layer + change.layer, voxel.row + change.row, voxel.col + change.col)


cdef inline Voxel stepped(Voxel voxel, int step) noexcept nogil:
    return shifted(voxel, change_of(step))


cdef inline uint32_t inside_around(const Space *space, Voxel voxel) noexcept nogil:
    """The cells round this one that lie in the volume."""
    return ALL_AROUND & ~(
        FIRST_LAYER * (voxel.layer == 0) | (FIRST_LAYER << 18) * (voxel.layer == space.layers - 1)
        | FIRST_ROW * (voxel.row == 0) | (FIRST_ROW << 6) * (voxel.row == space.rows - 1)
        | FIRST_COL * (voxel.col == 0) | (FIRST_COL << 2) * (voxel.col == space.cols - 1)
    )


cdef inline uint32_t walls_among(const Space *space, Py_ssize_t index, uint32_t cells) noexcept nogil:
    """Which of these cells round `index` are walls. They must lie in the volume."""
    cdef uint32_t walls = 0
    cdef int step
    while cells:
        step = lowest_bit(cells)
        walls |= <uint32_t> space.walls[index + space.offsets[step]] << step
        cells &= cells - 1
    return walls


cdef inline uint32_t walls_around(const Space *space, Py_ssize_t index, uint32_t inside) noexcept nogil:
    """`walls_among` for all that are `inside`, a row to a load. A row that is outside is read as the middle one."""
    cdef const uint8_t *left = space.walls + index
    cdef Py_ssize_t[3] layers = [-space.area * (inside >> 4 & 1), 0, space.area * (inside >> 22 & 1)]
    cdef Py_ssize_t[3] rows = [-space.cols * (inside >> 10 & 1), 0, space.cols * (inside >> 16 & 1)]
    cdef uint32_t word, walls = 0
    cdef int layer, row
    if index + layers[0] + rows[0] < 1 or index + layers[2] + rows[2] + 2 >= space.size:
        return walls_among(space, index, inside)
    for layer in range(3):
        for row in range(3):
            memcpy(&word, left + (layers[layer] + rows[row] - 1), 4)
            walls |= ((word & 0x010101u) * 0x20408000u >> 29) << 9 * layer + 3 * row  # gathers the three bytes' bits
    return walls & inside


cdef inline uint32_t open_around(const Space *space, Voxel voxel) noexcept nogil:
    cdef uint32_t inside = inside_around(space, voxel)
    return inside ^ walls_around(space, index_of(space, voxel), inside)


cdef inline uint32_t with_open_boxes(uint32_t open) noexcept nogil:
    """The steps whose whole box is open: along each axis in turn, a cell needs the one in the middle to be open too."""
    open &= (open >> 1 & FIRST_COL) * 0b111
    open &= (open >> 3 & FIRST_ROW) * 0b1001001
    return open & (open >> 9 & FIRST_LAYER) * (1 | 1 << 9 | 1 << 18)


cdef inline uint32_t open_along(uint32_t open, int change, int shift, uint32_t first) noexcept nogil:
    """Those that are open, with all between them and the side `-change` of one axis, whose low side is `first`."""
    cdef uint32_t low = open & first, middle = open >> shift & first, high = open >> 2 * shift & first
    middle &= (low if change > 0 else first) & (high if change < 0 else first)
    low &= first if change > 0 else middle
    high &= first if change < 0 else middle
    return low | middle << shift | high << 2 * shift


cdef inline uint32_t open_boxes_from(uint32_t open, Voxel change) noexcept nogil:
    """The cells that span an open box with the one from which `change` leads to the middle."""
    open = open_along(open, change.col, 1, FIRST_COL)
    open = open_along(open, change.row, 3, FIRST_ROW)
    return open_along(open, change.layer, 9, FIRST_LAYER)
