# Judges a route that another solver gave: walks it under the rules of the moves, and weighs it against the least total.

from libc.float cimport DBL_EPSILON
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs

from core.grid cimport Cell, Grid, col_change, row_change
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport load_word


cdef enum:  # in the order of `VERDICTS` in _datasets/judge.py
    SHORTEST, LONGER, BROKEN, WRONG_ENDS, MISSING

cdef enum:
    PIECE = 1 << 16  # steps between two polls

ctypedef struct Point:  # a cell, or any two numbers that were given as one
    int64_t row, col

ctypedef struct Terrain:
    Grid grid  # with the cells of infinite cost as walls
    const void *costs  # or NULL
    Py_ssize_t cost_size  # 1, 4 or 8, for uint8, float32 or float64
    bint is_whole  # whether totals are exact

ctypedef struct Rules:
    const double *lengths  # of the steps to the 3 x 3 cells in reading order, with 0 for one that is not allowed
    int open_corners  # how many of the two cells beside a diagonal step must be open
    bint average
    Point change[8]  # by direction

ctypedef struct Problem:
    Terrain terrain
    const Cell *start
    const Cell *goal
    double least  # the total of a cheapest route, or -1

ctypedef struct Answer:
    const char *cells  # pairs of numbers, which may end in a padding of -1
    Py_ssize_t number_size  # 4 or 8
    const uint8_t *moves  # if not NULL, the way on from the first cell
    int64_t count


cdef inline void fill_changes(Rules *rules) noexcept nogil:
    cdef int direction
    for direction in range(8):
        rules.change[direction] = Point(row_change(direction), col_change(direction))


cdef inline int64_t unpadded_count(const Answer *answer) noexcept nogil:
    cdef int64_t words_a_cell = answer.number_size // 4, words = answer.count * words_a_cell, i
    cdef uint64_t common
    while words >= 16:
        common = ~0ULL
        for i in range(16):
            common &= load_word(answer.cells + 8 * (words - 16 + i))
        if ~common:
            break
        words -= 16
    while words and load_word(answer.cells + 8 * (words - 1)) == ~0ULL:
        words -= 1
    return (words + 1) // 2 if words_a_cell == 2 else words


cdef inline Point given_point(const Answer *answer, int64_t item) noexcept nogil:
    if answer.number_size == 4:
        return Point((<const int32_t *> answer.cells)[2 * item], (<const int32_t *> answer.cells)[2 * item + 1])
    return Point((<const int64_t *> answer.cells)[2 * item], (<const int64_t *> answer.cells)[2 * item + 1])


cdef inline Point next_point(const Answer *answer, const Rules *rules, Point here, int64_t item) noexcept nogil:
    if answer.moves == NULL:
        return given_point(answer, item)
    cdef Point change = rules.change[answer.moves[item - 1] & 7]
    return Point(here.row + change.row, here.col + change.col)


cdef inline bint can_enter(const Grid *grid, Point point) noexcept nogil:
    return (
        <uint64_t> point.row < <uint64_t> grid.rows and <uint64_t> point.col < <uint64_t> grid.cols
        and not grid.walls[point.row * grid.cols + point.col]
    )


cdef inline bint is_at(Point point, const Cell *cell) noexcept nogil:
    return point.row == cell.row and point.col == cell.col


cdef inline double cost_at(const Terrain *terrain, Point cell) noexcept nogil:
    cdef Py_ssize_t place = cell.row * terrain.grid.cols + cell.col
    if terrain.cost_size == 1:
        return (<const uint8_t *> terrain.costs)[place]
    return (<const float *> terrain.costs)[place] if terrain.cost_size == 4 else (<const double *> terrain.costs)[place]


cdef inline double step_cost(const Terrain *terrain, const Rules *rules, Point here, Point there) noexcept nogil:
    """Between two open cells; -1 if the step is not allowed."""
    cdef const Grid *grid = &terrain.grid
    cdef uint64_t row = there.row - here.row + 1, col = there.col - here.col + 1
    if row > 2 or col > 2:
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


cdef inline double walk(
    const Terrain *terrain, const Rules *rules, const Answer *answer, Point *place, bint is_plain, WorkCounter *counter
) except? -2 nogil:
    """Move `place` from an open first cell to the last. Returns the total, or -1 at a step that is not allowed.

    Each cell is read only once, since the caller's array may change meanwhile.
    """
    cdef Point here = place[0], there
    cdef double total = 0, cost
    cdef int64_t piece, item
    for piece in range(answer.count // PIECE + 1):
        for item in range(max(piece * PIECE, 1), min((piece + 1) * PIECE, answer.count)):
            there = next_point(answer, rules, here, item)
            if not can_enter(&terrain.grid, there):
                return -1
            if is_plain:
                if llabs(there.row - here.row) + llabs(there.col - here.col) != 1:
                    return -1
            else:
                cost = step_cost(terrain, rules, here, there)
                if cost < 0:
                    return -1
                total += cost
            here = there
        poll_interrupt(counter, PIECE if piece else 0)
    place[0] = here
    return answer.count - 1 if is_plain else total


cdef inline int verdict_on(
    const Problem *problem, const Rules *rules, Answer answer, WorkCounter *counter
) except -1 nogil:
    if answer.moves == NULL:
        answer.count = unpadded_count(&answer)
    if not answer.count:
        return SHORTEST if problem.least < 0 else MISSING
    cdef const Terrain *terrain = &problem.terrain
    cdef Point first = given_point(&answer, 0), last = first
    cdef double total
    if answer.count > 1 and not can_enter(&terrain.grid, first):
        return BROKEN
    if terrain.costs == NULL and rules.lengths[0] == 0 and rules.lengths[1] == rules.lengths[3] == 1:
        total = walk(terrain, rules, &answer, &last, True, counter)  # straight steps that cost 1
    else:
        total = walk(terrain, rules, &answer, &last, False, counter)
    if total < 0:
        return BROKEN
    if not (is_at(first, problem.start) and is_at(last, problem.goal)):
        return WRONG_ENDS
    # Each step rounds a product and a sum, so two routes of the same true total may differ by this share.
    cdef double rounding = 0 if terrain.is_whole else 1e-12 + 2 * answer.count * DBL_EPSILON
    return SHORTEST if total - problem.least <= rounding * problem.least else LONGER
