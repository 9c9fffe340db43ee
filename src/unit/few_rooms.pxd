# A field in a lattice maze (corridor_graph.pxd) of up to 16 x 16 rooms, where a set of rooms fits in one register.
#
# A lane is a row of rooms, and a bit is a room. A level of the breadth-first search shifts the whole front through the
# open doors, with no branch that depends on the walls. Meanwhile each room that is still unreached counts the levels in
# a Gray code, which changes one plane of bits at a time.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from core.grid cimport FAILED, GAVE_UP, NO_LIMIT, Cell, Grid
from core.interrupt cimport WorkCounter
from simd.intrinsics cimport (
    Lanes, equal_bits, highest_bit, lanes_add, lanes_and, lanes_any, lanes_from_left, lanes_from_right, lanes_load,
    lanes_of, lanes_or, lanes_shift_down, lanes_store, lanes_store_wide, lanes_xor, lowest_bit,
)
from sweep.walls cimport lanes_of_bits
from unit.corridor_graph cimport NO_SPUR, Layout
from unit.lattice_output cimport Scale, write_lattice, write_spur


cdef enum:
    ROOMS = 16  # along each side, at most
    MOST_SIDE = 2 * ROOMS + 1
    LEVEL_BITS = 9  # for up to 256 levels

ctypedef struct Lattice:  # a bit for each open room, and for the open doors that lead from it
    uint16_t rooms[ROOMS]
    uint16_t right[ROOMS]
    uint16_t down[ROOMS]


cdef inline uint16_t even_bits(uint32_t bits) noexcept nogil:
    bits &= 0x55555555U
    bits = (bits | bits >> 1) & 0x33333333U
    bits = (bits | bits >> 2) & 0x0F0F0F0FU
    bits = (bits | bits >> 4) & 0x00FF00FFU
    return <uint16_t> (bits | bits >> 8)


cdef inline void read_lattice(const Grid *grid, const Layout *layout, Lattice *lattice) noexcept nogil:
    """No door leads past the 16th room."""
    cdef uint8_t walls[MOST_SIDE * MOST_SIDE + 64]
    cdef uint32_t lines[2][ROOMS]  # the open cells of each row of rooms, and of the row below it
    cdef uint32_t on_grid = <uint32_t> ((1ULL << grid.cols - layout.first_col) - 1)
    cdef Py_ssize_t size = grid.rows * grid.cols, first = layout.first_row * grid.cols + layout.first_col, row
    memcpy(walls, grid.walls, size)
    memset(walls + size, 1, 64)
    memset(lines, 0, sizeof(lines))
    for row in range(grid.rows - layout.first_row):
        lines[row & 1][row >> 1] = on_grid & equal_bits(walls + first + row * grid.cols, 0)
    for row in range(ROOMS):
        lattice.rooms[row] = even_bits(lines[0][row])
        lattice.right[row] = even_bits(lines[0][row] >> 1) & 0x7FFF
        lattice.down[row] = even_bits(lines[1][row])
    lattice.down[ROOMS - 1] = 0


cdef inline Lanes rooms_at(int row, int col) noexcept nogil:
    """The room at a cell that is counted from the first room, or those on either side of a door."""
    cdef uint16_t rows = (1U << (row + 2 >> 1) | 1U << (row + 3 >> 1)) >> 1
    cdef uint16_t cols = (1U << (col + 2 >> 1) | 1U << (col + 3 >> 1)) >> 1
    return lanes_and(lanes_of_bits(rows), lanes_of(cols))


cdef inline int count_levels(const Lattice *lattice, Lanes front, Lanes *planes, Lanes *reached) noexcept nogil:
    """Fill `planes` with the bits of each reached room's level, and return how many of them are in use."""
    cdef Lanes rooms = lanes_load(lattice.rooms), right = lanes_load(lattice.right), down = lanes_load(lattice.down)
    cdef Lanes up = lanes_and(lanes_from_left(down), lanes_of_bits(0xFFFE)), across, along
    cdef int level = 0, bit
    front = lanes_and(front, rooms)
    cdef Lanes fresh = lanes_xor(rooms, front)
    for bit in range(LEVEL_BITS):
        planes[bit] = lanes_of(0)
    while lanes_any(front):
        level += 1
        planes[lowest_bit(level)] = lanes_xor(planes[lowest_bit(level)], fresh)
        across = lanes_and(front, right)
        across = lanes_or(lanes_add(across, across), lanes_and(lanes_shift_down(front, 1), right))
        along = lanes_or(lanes_and(lanes_from_left(front), up), lanes_and(lanes_from_right(front), down))
        front = lanes_and(lanes_or(across, along), fresh)
        fresh = lanes_xor(fresh, front)
    reached[0] = lanes_xor(rooms, fresh)
    for bit in range(LEVEL_BITS - 1, 0, -1):
        planes[bit - 1] = lanes_xor(planes[bit - 1], planes[bit])
    return highest_bit(level | 1) + 1


cdef inline int few_rooms_field(
    const Grid *grid, const Layout *layout, Cell source, int32_t *field, WorkCounter *counter
) except FAILED nogil:
    """Returns 0, or GAVE_UP if the grid is no such maze or the source is its spur."""
    cdef int row = source.row - layout.first_row, col = source.col - layout.first_col, bit
    cdef Py_ssize_t side = max(grid.rows - layout.first_row, grid.cols - layout.first_col)
    if layout.stride != 2 or side > 2 * ROOMS or row & col & 1:
        return GAVE_UP
    cdef Lattice lattice
    cdef Lanes planes[LEVEL_BITS]
    cdef Lanes reached, steps, first_step = lanes_of((row | col) & 1)
    cdef uint16_t words[LEVEL_BITS + 1][ROOMS]  # the planes, and then the reached rooms
    cdef int32_t rooms[(ROOMS + 2) * (ROOMS + 2)]
    cdef Scale scale = Scale(1, NO_LIMIT)
    read_lattice(grid, layout, &lattice)
    cdef int bits = count_levels(&lattice, rooms_at(row, col), planes, &reached)
    for bit in range(bits):
        lanes_store(words[bit], planes[bit])
    lanes_store(words[LEVEL_BITS], reached)
    memset(rooms, 0xFF, layout.count * sizeof(int32_t))
    for row in range((grid.rows + 1 - layout.first_row) // 2):
        steps = lanes_of(0)
        for bit in range(bits - 1, -1, -1):
            steps = lanes_or(lanes_add(steps, steps), lanes_and(lanes_of_bits(words[bit][row]), lanes_of(2)))
        steps = lanes_or(lanes_or(steps, first_step), lanes_of_bits(~words[LEVEL_BITS][row]))
        lanes_store_wide(rooms + (row + 1) * layout.pitch + 1, steps)
    write_lattice(grid, layout, rooms, scale, field, counter)
    field[source.row * grid.cols + source.col] = 0
    if layout.spur != NO_SPUR:
        write_spur(grid, layout, scale, field)
    return 0
