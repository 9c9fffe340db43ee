# Judges a route that another solver gave: walks it under the rules of the moves, and weighs it against the least total.

from libc.float cimport DBL_EPSILON, DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs

from core.grid cimport Cell, Grid, take_move
from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport (
    NOWHERE, TIE, Exits, Steps, Voxel, cost_of_turn, direction_to, irregular_exits, is_regular, next_exit, step_cost,
)
from simd.intrinsics cimport load_word


cdef enum:  # in the order of `VERDICTS` in _datasets/judge.py
    SHORTEST, LONGER, BROKEN, WRONG_ENDS, MISSING

cdef enum:
    PIECE = 1 << 16  # steps between two polls

ctypedef struct Point:  # a cell, or any two numbers that were given as one
    int64_t row, col

ctypedef struct Problem:
    Grid grid  # with the cells of infinite cost as walls
    const Steps *steps  # or NULL for straight ones that cost 1
    bint is_whole  # whether totals are exact
    const Cell *start
    const Cell *goal
    double least  # the total of a cheapest route, or -1

ctypedef struct Answer:
    const char *cells  # pairs of numbers, which may end in a padding of -1
    Py_ssize_t number_size  # 4 or 8
    const uint8_t *moves  # if not NULL, the way on from the first cell
    int64_t count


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


cdef inline bint can_enter(const Grid *grid, Point point) noexcept nogil:
    return (
        <uint64_t> point.row < <uint64_t> grid.rows and <uint64_t> point.col < <uint64_t> grid.cols
        and not grid.walls[point.row * grid.cols + point.col]
    )


cdef inline bint is_at(Point point, const Cell *cell) noexcept nogil:
    return point.row == cell.row and point.col == cell.col


cdef inline void offer(
    const Steps *steps, const double *before, int direction, double cost, double *after
) noexcept nogil:
    """Take a step or a link, from the totals by heading to those after it. Without turns there is one heading."""
    cdef int heading
    if not steps.turn_cost:
        after[NOWHERE] = min(after[NOWHERE], before[NOWHERE] + cost)
    for heading in range(NOWHERE + 1 if steps.turn_cost else 0):
        after[direction] = min(after[direction], before[heading] + cost_of_turn(steps, heading, direction) + cost)


cdef inline double take_step(const Steps *steps, Point here, Point there, double *totals) noexcept nogil:
    """Move the totals on by the cheapest of the steps between two open cells, and return the least of them."""
    cdef int64_t rows = there.row - here.row, cols = there.col - here.col
    cdef int direction = direction_to(0, rows, cols) if max(llabs(rows), llabs(cols)) == 1 else NOWHERE
    cdef double cost = step_cost(steps, Voxel(0, here.row, here.col), direction), least = INFINITY
    cdef double after[NOWHERE + 1]
    cdef Exits exits
    cdef int heading
    if is_regular(steps) and not steps.turn_cost:
        totals[NOWHERE] = cost if cost == INFINITY else min(totals[NOWHERE] + cost, DBL_MAX)
        return totals[NOWHERE]
    for heading in range(NOWHERE + 1):
        after[heading] = INFINITY
    offer(steps, totals, direction, cost, after)
    exits = irregular_exits(steps, here.row * steps.cols + here.col)
    while next_exit(steps, &exits):
        if exits.head == there.row * steps.cols + there.col != exits.tail:
            offer(steps, totals, exits.direction, exits.cost, after)
    for direction in range(NOWHERE + 1):
        totals[direction], least = after[direction], min(least, after[direction])
    return least


cdef inline double walk(
    const Problem *problem, const Steps *steps, const Answer *answer, Point *place, WorkCounter *counter
) except? -2 nogil:
    """Move `place` from an open first cell to the last. Returns the total, or -1 at a step that is not allowed.

    Each cell is read only once, since the caller's array may change meanwhile.
    """
    cdef Point here = place[0], there
    cdef Cell cell = Cell(here.row, here.col)
    cdef const uint8_t *moves = answer.moves
    cdef double totals[NOWHERE + 1]
    cdef double total = 0
    cdef int64_t piece, item
    for item in range(0 if steps == NULL else NOWHERE + 1):
        totals[item] = 0 if item == (steps.heading if steps.turn_cost else NOWHERE) else INFINITY
    for piece in range(answer.count // PIECE + 1):
        for item in range(max(piece * PIECE, 1), min((piece + 1) * PIECE, answer.count)):
            if moves == NULL:
                there = given_point(answer, item)
            else:
                moves = take_move(moves, &cell)
                there = Point(cell.row, cell.col)
            if not can_enter(&problem.grid, there):
                return -1
            if steps == NULL:
                if llabs(there.row - here.row) + llabs(there.col - here.col) != 1:
                    return -1
            else:
                total = take_step(steps, here, there, totals)
                if total == INFINITY:
                    return -1
            here = there
        poll_interrupt(counter, PIECE if piece else 0)
    place[0] = here
    return answer.count - 1 if steps == NULL else total


cdef inline int verdict_on(const Problem *problem, Answer answer, WorkCounter *counter) except -1 nogil:
    if answer.moves == NULL:
        answer.count = unpadded_count(&answer)
    if not answer.count:
        return SHORTEST if problem.least < 0 else MISSING
    cdef Point first = given_point(&answer, 0), last = first
    cdef double total
    if answer.count > 1 and not can_enter(&problem.grid, first):
        return BROKEN
    if problem.steps == NULL:  # so that the compiler makes a loop for that alone
        total = walk(problem, NULL, &answer, &last, counter)
    else:
        total = walk(problem, problem.steps, &answer, &last, counter)
    if total < 0:
        return BROKEN
    if not (is_at(first, problem.start) and is_at(last, problem.goal)):
        return WRONG_ENDS
    # Each step rounds a product and a sum, so two routes of the same true total may differ by this share.
    cdef double rounding = 0 if problem.is_whole else TIE + 2 * answer.count * DBL_EPSILON
    return SHORTEST if total - problem.least <= rounding * problem.least else LONGER
