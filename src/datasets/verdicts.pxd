# Judges a route that another solver gave: walks it under the rules of the moves, and weighs it against the least total.

from libc.float cimport DBL_EPSILON
from libc.stdint cimport int64_t, uint8_t, uint64_t

from core.grid cimport Cell, Grid, is_open
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport load_word


cdef enum:  # in the order of `VERDICTS` in _datasets/judge.py
    SHORTEST, LONGER, BROKEN, WRONG_ENDS, MISSING

cdef enum:
    PIECE = 1 << 16  # steps between two polls

ctypedef struct Terrain:
    Grid grid  # with the cells of infinite cost as walls
    const void *costs  # or NULL
    Py_ssize_t cost_size  # 1, 4 or 8, for uint8, float32 or float64
    bint is_whole  # whether totals are exact

ctypedef struct Rules:
    const double *lengths  # of the steps to the 3 x 3 cells in reading order, with 0 for one that is not allowed
    int open_corners  # how many of the two cells beside a diagonal step must be open
    bint average

ctypedef struct Question:
    Terrain terrain
    const Cell *start
    const Cell *goal
    double least  # the total of a cheapest route, or -1


cdef inline double cost_at(const Terrain *terrain, Cell cell) noexcept nogil:
    cdef Py_ssize_t place = cell.row * terrain.grid.cols + cell.col
    if terrain.cost_size == 1:
        return (<const uint8_t *> terrain.costs)[place]
    return (<const float *> terrain.costs)[place] if terrain.cost_size == 4 else (<const double *> terrain.costs)[place]


cdef inline double step_cost(const Terrain *terrain, const Rules *rules, Cell here, Cell there) noexcept nogil:
    """From an open cell; -1 if the step is not allowed."""
    cdef const Grid *grid = &terrain.grid
    cdef uint64_t row = <int64_t> there.row - here.row + 1, col = <int64_t> there.col - here.col + 1
    if row > 2 or col > 2 or not is_open(grid, there):
        return -1
    cdef double length = rules.lengths[3 * row + col]
    if length == 0 or rules.open_corners and rules.open_corners > (
        (grid.walls[here.row * grid.cols + there.col] == 0) + (grid.walls[there.row * grid.cols + here.col] == 0)
    ):  # beside a straight step these two are its own ends
        return -1
    if terrain.costs == NULL:
        return length
    if rules.average:
        return length * (cost_at(terrain, here) / 2 + cost_at(terrain, there) / 2)
    return length * cost_at(terrain, there)


cdef inline int verdict_on(
    const Question *question, const Rules *rules, const Cell *route, int64_t count, WorkCounter *counter
) except -1 nogil:
    """The route may end in a padding of (-1, -1). Each cell is read once for its bounds, as the array may change."""
    while count and load_word(route + count - 1) == ~0ULL:
        count -= 1
    if not count:
        return SHORTEST if question.least < 0 else MISSING
    cdef Cell here = route[0], there
    cdef double total = 0, cost
    cdef int64_t piece, item
    if count > 1 and not is_open(&question.terrain.grid, here):
        return BROKEN
    for piece in range(count // PIECE + 1):
        for item in range(max(piece * PIECE, 1), min((piece + 1) * PIECE, count)):
            there = route[item]
            cost = step_cost(&question.terrain, rules, here, there)
            if cost < 0:
                return BROKEN
            total += cost
            here = there
        poll_interrupt(counter, PIECE if piece else 0)
    if load_word(route) != load_word(question.start) or load_word(route + count - 1) != load_word(question.goal):
        return WRONG_ENDS
    # Each step rounds a product and a sum, so two routes of the same true total may differ by this share.
    cdef double rounding = 0 if question.terrain.is_whole else 1e-12 + 2 * count * DBL_EPSILON
    return SHORTEST if total - question.least <= rounding * question.least else LONGER
