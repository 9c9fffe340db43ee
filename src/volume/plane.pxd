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
    Lanes, count_bits, lanes_add, lanes_any, lanes_equal, lanes_excess, lanes_load, lanes_max, lanes_min, lanes_of,
    lanes_or, lanes_signed_min, lanes_store, lanes_widen, load_word, transpose_16x16,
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


cdef inline int start_plane(Plane *plane, const uint16_t *open) noexcept nogil:
    """With nothing reached, from each row's bits, which are 1 on open cells. Returns the number of those."""
    cdef uint16_t bits[SIDE]
    cdef int at, count = 0
    for at in range(SIDE):
        bits[at] = ~(1 << at)
    cdef Lanes others = lanes_load(bits)
    for at in range(SIDE):
        lanes_store(
            plane.cells + SIDE * at, lanes_or(lanes_equal(lanes_or(lanes_of(open[at]), others), others), lanes_of(FAR))
        )
    fill(plane.left, SIDE, FAR)
    fill(plane.right, SIDE, FAR)
    for at in range(SIDE // 4):
        count += count_bits(load_word(open + 4 * at))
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


cdef inline Lanes lowered(const uint16_t *cells, const uint16_t *costs, int row, Lanes neighbours) noexcept nogil:
    cdef Lanes known = lanes_load(cells + SIDE * row)
    return lanes_min(known, offered(known, costs + SIDE * row, neighbours))


cdef inline Lanes replace_row(uint16_t *row, Lanes values) noexcept nogil:
    """Returns how far each cell fell."""
    cdef Lanes gains = lanes_excess(lanes_load(row), values)
    lanes_store(row, values)
    return gains


cdef inline bint sweep_rows(uint16_t *cells, const uint16_t *costs, Lanes above, Lanes below) noexcept nogil:
    """Carry distances down and up, from the rows just outside. Returns whether any fell."""
    cdef Lanes halfway[SIDE]  # each row, after the first of the two sweeps to cross it
    cdef Lanes gains = lanes_of(0)
    cdef int row
    for row in range(SIDE // 2):
        halfway[row] = above = lowered(cells, costs, row, above)
        halfway[SIDE - 1 - row] = below = lowered(cells, costs, SIDE - 1 - row, below)
    for row in range(SIDE // 2, SIDE):
        above = lanes_min(halfway[row], offered(lanes_load(cells + SIDE * row), costs + SIDE * row, above))
        gains = lanes_or(gains, replace_row(cells + SIDE * row, above))
        row = SIDE - 1 - row
        below = lanes_min(halfway[row], offered(lanes_load(cells + SIDE * row), costs + SIDE * row, below))
        gains = lanes_or(gains, replace_row(cells + SIDE * row, below))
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
    cdef Lanes values, gains = lanes_of(0)
    cdef int row
    for row in range(SIDE):
        values = lowered(plane.cells, costs.cells, row, lanes_load(neighbour.cells + SIDE * row))
        gains = lanes_or(gains, replace_row(plane.cells + SIDE * row, values))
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
