# Draws endpoints as endpoints.pxd does, for 8 small grids at once, as planes of bits (unit/small_grids.pxd).
#
# The cells far enough from a start are its region less the cells near it. Only the near ones need a search by levels:
#
#     s n n # F      n   near: a bit-parallel breadth-first search of min_steps - 1 levels
#     n # F F F      F   far: a flood fill, which sweeps the rows down and up in place until nothing changes

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memset

from unit.small_grids cimport LANES, PLANE, SMALL_SIDE, Question, pack_eight
from core.grid cimport Cell
from core.interrupt cimport WorkCounter, poll_interrupt
from datasets.endpoints cimport STARTS_TRIED
from generate.random_stream cimport Stream, below
from simd.intrinsics cimport count_bits, lowest_bit


ctypedef struct Fills:
    uint32_t open[PLANE]
    uint32_t near[PLANE]
    uint32_t region[PLANE]
    uint32_t spare[PLANE]
    Py_ssize_t rows


cdef inline bint draw_cell(const uint32_t *lane, Py_ssize_t rows, Stream *stream, Cell *cell) noexcept nogil:
    """Draw one of the set cells in a lane of a plane, if there is any."""
    cdef uint32_t before[SMALL_SIDE]
    cdef uint32_t count = 0
    cdef Py_ssize_t row
    for row in range(rows):
        before[row] = count
        count += count_bits(lane[(row + 1) * LANES])
    if not count:
        return False
    cdef uint32_t number = below(stream, count)
    cdef int32_t own = -1
    for row in range(rows):
        own += before[row] <= number
    cdef uint32_t bits = lane[(own + 1) * LANES]
    for _ in range(number - before[own]):
        bits &= bits - 1
    cell[0] = Cell(own, lowest_bit(bits))
    return True


cdef inline bint widen_near(Fills *fills) noexcept nogil:
    """Add one level. Returns whether it holds any cell."""
    cdef Py_ssize_t at, end = (fills.rows + 1) * LANES
    cdef uint32_t news = 0
    for at in range(LANES, end):
        fills.spare[at] = fills.near[at] << 1 | fills.near[at] >> 1 | fills.near[at - LANES] | fills.near[at + LANES]
    for at in range(LANES, end):
        news |= fills.spare[at] & fills.open[at] & ~fills.near[at]
        fills.near[at] |= fills.spare[at] & fills.open[at]
    return news != 0


cdef inline bint sweep_region(Fills *fills, Py_ssize_t row, Py_ssize_t step) noexcept nogil:
    """From a row on, spread to the right by a carry, and up to 3 cells left. Returns whether anything changed."""
    cdef uint32_t earlier[LANES]
    cdef uint32_t news[LANES]
    cdef uint32_t cells, open
    cdef Py_ssize_t lane, at
    for lane in range(LANES):
        earlier[lane] = news[lane] = 0
    for _ in range(fills.rows):
        for lane in range(LANES):
            at = row * LANES + lane
            open = fills.open[at]
            cells = earlier[lane] & open | fills.region[at]
            cells |= (cells + open ^ open | cells >> 1) & open
            cells |= cells >> 2 & open & open >> 1
            news[lane] |= cells ^ fills.region[at]
            fills.region[at] = earlier[lane] = cells
        row += step
    for lane in range(1, LANES):
        news[0] |= news[lane]
    return news[0] != 0


cdef inline void set_start(Fills *fills, Py_ssize_t lane, Cell start) noexcept nogil:
    """The region of the start before is kept if it holds this one too."""
    cdef Py_ssize_t at = (start.row + 1) * LANES + lane, row
    fills.near[at] = 1U << start.col
    if not fills.region[at] & fills.near[at]:
        for row in range(fills.rows):
            fills.region[(row + 1) * LANES + lane] = 0


cdef inline int find_far(Fills *fills, int64_t min_steps, WorkCounter *counter) except -1 nogil:
    """From the starts in `near`, leave the cells that are far enough in `spare`."""
    cdef Py_ssize_t at, passes = 1
    while passes < min_steps and widen_near(fills):
        passes += 1
    for at in range(PLANE):
        fills.region[at] |= fills.near[at]
    sweep_region(fills, 1, 1)
    while sweep_region(fills, fills.rows, -1) and sweep_region(fills, 1, 1):
        passes += 2
    for at in range(PLANE):
        fills.spare[at] = fills.region[at] & ~fills.near[at] if min_steps else fills.region[at]
    return poll_interrupt(counter, PLANE * (passes + 4))


cdef inline int draw_eight(
    Fills *fills, Question *questions, Stream *streams, int64_t min_steps, WorkCounter *counter
) except -1 nogil:
    """Set the endpoints of 8 questions. Returns a bit for each one whose starts all failed."""
    cdef int lane, waiting = (1 << LANES) - 1
    fills.rows = pack_eight(fills.open, questions, counter)
    memset(fills.region, 0, sizeof(fills.region))
    for _ in range(STARTS_TRIED):
        memset(fills.near, 0, sizeof(fills.near))
        for lane in range(LANES):
            if waiting >> lane & 1 and draw_cell(fills.open + lane, fills.rows, streams + lane, &questions[lane].start):
                set_start(fills, lane, questions[lane].start)
        find_far(fills, min_steps, counter)
        for lane in range(LANES):
            if waiting >> lane & 1 and draw_cell(fills.spare + lane, fills.rows, streams + lane, &questions[lane].goal):
                waiting ^= 1 << lane
        if not waiting:
            break
    return waiting
