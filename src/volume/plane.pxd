# One 16 x 16 plane of a brick: distances of 16 bits, lowered a whole row to an instruction.
#
# Every operation is `cell = min(cell, neighbour + cost)`. The neighbour is the row before, as a sweep runs down the
# plane and up it; the column before, in the same sweep of the transposed plane; or the cell in the next plane:
#
#       5 6 7 8 <- the brick above
#       . . # .          6 7 # 9           6 7 # 9              7 8 . #
#       . . . .   rows   7 8 . 10  cols    7 8 9 10   next      8 # 10 11
#       # # . #   --->   # # . #   --->    # # . #    plane     . . # .
#
# A wall is 0xFFFF and additions saturate, so nothing flows out of a wall. Read as signed a wall is -1, so
# `signed_min(cell, cost)` is 0xFFFF there and nothing flows in. A cell that is below its cost has nothing to gain.

from libc.stdint cimport int32_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset

from simd.intrinsics cimport (
    Lanes, lanes_add, lanes_any, lanes_equal, lanes_excess, lanes_load, lanes_max, lanes_min, lanes_of, lanes_or,
    lanes_signed_min, lanes_store, lanes_widen, transpose_16x16,
)


cdef enum:
    SIDE = 16
    AREA = 256
    FAR = 0x7FFF  # open and not reached
    WALL = 0xFFFF

ctypedef struct Plane:
    uint16_t cells[AREA]
    uint16_t left[SIDE]  # the first column, as of the last `sweep_columns`
    uint16_t right[SIDE]

ctypedef struct PlaneCosts:
    uint16_t cells[AREA]
    uint16_t transposed[AREA]

# The part of a byte array that a plane covers. It is smaller than the plane at the volume's edge.
ctypedef struct Window:
    const uint8_t *first
    Py_ssize_t rows, cols, row_stride, col_stride


cdef inline void fill(uint16_t *values, int count, uint16_t value) noexcept nogil:
    cdef int at
    for at in range(count // SIDE):
        lanes_store(values + SIDE * at, lanes_of(value))


cdef inline Window whole(Window window, uint8_t *copy) noexcept nogil:
    """The window, or else a copy, with 16 rows of 16 bytes side by side. What hangs over the edge is 1."""
    cdef Py_ssize_t row, col
    if window.rows == SIDE and window.cols == SIDE and window.col_stride == 1:
        return window
    memset(copy, 1, AREA)
    if window.cols == SIDE and window.col_stride == 1:
        for row in range(window.rows):
            memcpy(copy + SIDE * row, window.first + row * window.row_stride, SIDE)
    else:
        for row in range(window.rows):
            for col in range(window.cols):
                copy[SIDE * row + col] = window.first[row * window.row_stride + col * window.col_stride]
    return Window(copy, SIDE, SIDE, SIDE, 1)


cdef inline Lanes read_walls(Plane *plane, Window walls) noexcept nogil:
    """Start a plane with nothing reached. Returns the number of walls in each column."""
    cdef uint8_t copy[AREA]
    cdef Lanes is_wall, count = lanes_of(0)
    cdef int row
    walls = whole(walls, copy)
    for row in range(SIDE):
        is_wall = lanes_min(lanes_widen(walls.first + row * walls.row_stride), lanes_of(1))
        lanes_store(plane.cells + SIDE * row, lanes_or(lanes_equal(is_wall, lanes_of(1)), lanes_of(FAR)))
        count = lanes_add(count, is_wall)
    fill(plane.left, SIDE, FAR)
    fill(plane.right, SIDE, FAR)
    return count


cdef inline void read_costs(PlaneCosts *plane, Window costs) noexcept nogil:
    cdef uint8_t copy[AREA]
    cdef int row
    costs = whole(costs, copy)
    for row in range(SIDE):
        lanes_store(plane.cells + SIDE * row, lanes_widen(costs.first + row * costs.row_stride))
    transpose_16x16(plane.cells, plane.transposed)


cdef inline Lanes offered(Lanes cells, const uint16_t *costs, Lanes neighbours) noexcept nogil:
    """What `cells` would hold if they were entered from `neighbours`."""
    return lanes_add(neighbours, lanes_signed_min(cells, lanes_load(costs)))


cdef inline Lanes lower_row(uint16_t *row, const uint16_t *costs, Lanes neighbours, Lanes *gains) noexcept nogil:
    cdef Lanes cells = lanes_load(row), offers = offered(cells, costs, neighbours)
    gains[0] = lanes_or(gains[0], lanes_excess(cells, offers))
    cells = lanes_min(cells, offers)
    lanes_store(row, cells)
    return cells


cdef inline bint sweep_rows(uint16_t *cells, const uint16_t *costs, Lanes above, Lanes below) noexcept nogil:
    """Carry distances down and up, from the rows just outside. Returns whether any fell."""
    cdef Lanes gains = lanes_of(0)
    cdef int row
    for row in range(SIDE):
        above = lower_row(cells + SIDE * row, costs + SIDE * row, above, &gains)
        below = lower_row(cells + SIDE * (SIDE - 1 - row), costs + SIDE * (SIDE - 1 - row), below, &gains)
    return lanes_any(gains)


cdef inline bint sweep_columns(Plane *plane, const PlaneCosts *costs, Lanes left, Lanes right) noexcept nogil:
    """Carry distances right and left, from the columns just outside. Returns whether any fell."""
    cdef uint16_t transposed[AREA]
    transpose_16x16(plane.cells, transposed)
    cdef bint fell = sweep_rows(transposed, costs.transposed, left, right)
    if fell:
        transpose_16x16(transposed, plane.cells)
    memcpy(plane.left, transposed, sizeof(plane.left))
    memcpy(plane.right, transposed + AREA - SIDE, sizeof(plane.right))
    return fell


cdef inline bint lower_plane(Plane *plane, const PlaneCosts *costs, const Plane *neighbour) noexcept nogil:
    """Carry distances over from the next or the previous plane. Returns whether any fell."""
    cdef Lanes gains = lanes_of(0)
    cdef int row
    for row in range(SIDE):
        lower_row(plane.cells + SIDE * row, costs.cells + SIDE * row, lanes_load(neighbour.cells + SIDE * row), &gains)
    return lanes_any(gains)


cdef inline Lanes useful_offers(const uint16_t *row, const uint16_t *costs, const uint16_t *neighbours) noexcept nogil:
    """The offers of `neighbours` that would lower `row`, and WALL in the other lanes."""
    cdef Lanes cells = lanes_load(row), offers = offered(cells, costs, lanes_load(neighbours))
    return lanes_or(offers, lanes_equal(lanes_excess(cells, offers), lanes_of(0)))


cdef inline Lanes unreached(Lanes cells) noexcept nogil:
    """0xFFFF on walls and on cells that are not reached, and 0 elsewhere."""
    return lanes_equal(lanes_min(cells, lanes_of(FAR)), lanes_of(FAR))


cdef inline bint reaches(const Plane *plane, uint16_t value) noexcept nogil:
    """Whether a cell has been reached at a distance above `value`."""
    cdef Lanes cells, highest = lanes_of(0)
    cdef int row
    for row in range(SIDE):
        cells = lanes_load(plane.cells + SIDE * row)
        highest = lanes_max(highest, lanes_excess(cells, unreached(cells)))
    return lanes_any(lanes_excess(highest, lanes_of(value)))
