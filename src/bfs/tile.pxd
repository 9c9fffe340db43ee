# One 16 x 16 tile of a distance field, settled a whole row to an instruction.
#
# A sweep runs `row[i] = min(row[i], row[i - 1] + cost[i])` down the tile and up it, starting from the edges of the
# neighbouring tiles. The sideways sweep is the same on the transposed tile. They alternate until one has nothing to
# do, so the work grows with the turns that shortest routes take inside the tile, and not with its cells:
#
#       5 6 7 8 <- above
#       . . # .          6 7 # 9           6 7 # 9
#       . . . .   down   7 8 . 10  across  7 8 9 10
#       # # . #   --->   # # . #    --->   # # . #   ---> down again ...
#
# A wall is 0xFFFF and additions saturate, so nothing flows out of a wall. Read as signed, a wall is -1 and every
# other value is at least `step`, which is what a step adds. So `signed_min(value, step)` is the cost of entering a
# cell, and nothing flows in.

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from simd.intrinsics cimport (
    Lanes, lanes_add, lanes_any, lanes_equal, lanes_excess, lanes_load, lanes_max, lanes_min, lanes_of, lanes_or,
    lanes_signed_min, lanes_store, lanes_widen, load_word, prefetch, transpose_16x16,
)
from core.grid cimport DOWN, LEFT, RIGHT, UP, Grid


cdef enum:
    SIDE = 16
    AREA = 256
    FAR = 0x7FFF  # open and not reached
    WALL = 0xFFFF

ctypedef struct Tile:
    uint16_t cells[AREA]
    uint16_t left[SIDE]  # the first column, as of the last `settle`
    uint16_t right[SIDE]


cdef inline const uint16_t *edge_of(const Tile *tile, int side) noexcept nogil:
    if side == UP:
        return tile.cells
    if side == DOWN:
        return tile.cells + AREA - SIDE
    if side == LEFT:
        return tile.left
    return tile.right


cdef inline Lanes entered(Lanes cells, Lanes neighbours, Lanes step) noexcept nogil:
    """What `cells` would hold if they were reached from `neighbours`."""
    return lanes_add(neighbours, lanes_signed_min(cells, step))


cdef inline void fill_tile(Tile *tile, uint16_t value) noexcept nogil:
    cdef int row
    for row in range(SIDE):
        lanes_store(tile.cells + SIDE * row, lanes_of(value))
    lanes_store(tile.left, lanes_of(value))
    lanes_store(tile.right, lanes_of(value))


cdef inline bint has_wide_ground(const uint8_t *walls, Py_ssize_t pitch) noexcept nogil:
    """Whether a sample of a tile's 2 x 2 blocks holds an open one."""
    cdef const uint8_t *at
    cdef uint64_t blocks, found = 0
    cdef int i
    for i in range(6):
        at = walls + (2 + 5 * (i // 2)) * pitch + 8 * (i % 2)
        blocks = load_word(at) | load_word(at + pitch)
        found |= (blocks - 0x0001000100010001ULL) & ~blocks
    return found & 0x8000800080008000ULL != 0


cdef inline void prefetch_walls(const Grid *grid, Py_ssize_t top, Py_ssize_t left) noexcept nogil:
    cdef const uint8_t *walls = grid.walls + top * grid.cols + left
    cdef Py_ssize_t row, pitch = grid.cols
    if top + SIDE <= grid.rows:
        for row in range(SIDE):
            prefetch(walls + pitch * row)
            prefetch(walls + pitch * row + SIDE - 1)


cdef inline void pad_walls(uint8_t *padded, const Grid *grid, Py_ssize_t top, Py_ssize_t left) noexcept nogil:
    """Copy the walls of a tile that hangs over the grid's edge. What hangs over is wall."""
    cdef Py_ssize_t width = min(<Py_ssize_t> SIDE, grid.cols - left), row, at = top * grid.cols + left
    cdef Py_ssize_t height = min(<Py_ssize_t> SIDE, grid.rows - top)
    for row in range(height):
        if at + SIDE <= grid.rows * grid.cols:  # a constant length is one instruction
            memcpy(padded + SIDE * row, grid.walls + at, SIDE)
        else:
            memcpy(padded + SIDE * row, grid.walls + at, width)
        memset(padded + SIDE * row + width, 1, SIDE)
        at += grid.cols
    for row in range(height, SIDE):
        memset(padded + SIDE * row, 1, SIDE)


cdef inline bint read_walls(Tile *tile, const Grid *grid, Py_ssize_t top, Py_ssize_t left) noexcept nogil:
    """Put the walls into the tile whose first cell is (top, left).

    Returns whether it seems to hold ground that is more than one cell wide.
    """
    cdef uint8_t padded[AREA + SIDE]
    cdef const uint8_t *walls = grid.walls + top * grid.cols + left
    cdef Py_ssize_t pitch = grid.cols, row
    cdef Lanes is_wall
    if top + SIDE > grid.rows or left + SIDE > grid.cols:
        pad_walls(padded, grid, top, left)
        walls, pitch = padded, SIDE
    for row in range(SIDE):
        is_wall = lanes_equal(lanes_min(lanes_widen(walls + pitch * row), lanes_of(1)), lanes_of(1))
        lanes_store(tile.cells + SIDE * row, lanes_or(is_wall, lanes_load(tile.cells + SIDE * row)))
    return has_wide_ground(walls, pitch)


cdef inline bint needs_sweep(const uint16_t *cells, Lanes before, Lanes after, Lanes step) noexcept nogil:
    """Whether a sweep would lower anything. Unlike the sweep, no row waits for another.

    Inside the tile, that is whether two open cells, one above the other, differ by more than a step.
    """
    cdef Lanes here = lanes_load(cells), following, lower, gaps = lanes_of(0)
    cdef Lanes gains = lanes_excess(here, entered(here, before, step))
    cdef int row
    for row in range(1, SIDE):
        following = lanes_load(cells + SIDE * row)
        lower = lanes_signed_min(here, following)  # a wall, if either is one
        gaps = lanes_max(gaps, lanes_excess(lanes_max(here, following), lower))
        here = following
    gains = lanes_or(gains, lanes_excess(here, entered(here, after, step)))
    return lanes_any(lanes_or(gains, lanes_excess(gaps, step)))


cdef inline Lanes lower_row(uint16_t *row, Lanes neighbours, Lanes step) noexcept nogil:
    cdef Lanes cells = lanes_load(row)
    cells = lanes_min(cells, entered(cells, neighbours, step))
    lanes_store(row, cells)
    return cells


cdef inline void sweep(uint16_t *cells, Lanes before, Lanes after, Lanes step) noexcept nogil:
    cdef int row
    for row in range(SIDE):
        before = lower_row(cells + SIDE * row, before, step)
        after = lower_row(cells + SIDE * (SIDE - 1 - row), after, step)


cdef inline int settle(Tile *tile, Tile **around, bint vertical, Lanes step) noexcept nogil:
    """Lower the tile as far as its own cells and its four neighbours allow. Returns the work, in sweeps.

    Without `vertical`, the news is known to come from the left or the right only.
    """
    cdef uint16_t turned[AREA]
    cdef Lanes above = lanes_load(edge_of(around[UP], DOWN)), below = lanes_load(edge_of(around[DOWN], UP))
    cdef Lanes left = lanes_load(edge_of(around[LEFT], RIGHT)), right = lanes_load(edge_of(around[RIGHT], LEFT))
    cdef int sweeps = 1
    if vertical:
        sweep(tile.cells, above, below, step)
    while True:
        transpose_16x16(tile.cells, turned)
        sweeps += 1
        if not needs_sweep(turned, left, right, step):
            break
        sweep(turned, left, right, step)
        transpose_16x16(turned, tile.cells)
        sweeps += 1
        if not needs_sweep(tile.cells, above, below, step):
            break
        sweep(tile.cells, above, below, step)
    memcpy(tile.left, turned, sizeof(tile.left))
    memcpy(tile.right, turned + AREA - SIDE, sizeof(tile.right))
    return sweeps
