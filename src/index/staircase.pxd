# Whether two cells are just their Manhattan distance apart, as most pairs are on ground with scattered obstacles.
#
# Such a route is a staircase: it never moves away from its goal. One sweep of the rectangle between the two finds
# every cell that a staircase from the left one reaches, 64 cells at a time. A row inherits the cells reached in the
# row before, and an addition carries each of them to the right until it meets a wall.
#
#     S o # . . .
#     # o o o # .        o: reached
#     . # o o o G

from libc.stdint cimport int32_t, uint64_t

from core.bit_rows cimport bits_from, fill_right, is_set, words_for
from core.grid cimport Cell
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_zeros, release


ctypedef struct Rectangle:
    Py_ssize_t row, col  # of the left one of the two cells
    Py_ssize_t onward  # 1 if the other is below it, else -1
    Py_ssize_t height, width, words
    bint from_goal  # whether the left one is the goal


cdef inline Rectangle rectangle_between(Py_ssize_t start, Py_ssize_t goal, Py_ssize_t cols) noexcept nogil:
    cdef bint from_goal = goal % cols < start % cols
    cdef Py_ssize_t left = goal if from_goal else start, right = start if from_goal else goal
    cdef Py_ssize_t down = right // cols - left // cols, onward = 1 if down > 0 else -1
    cdef Py_ssize_t width = right % cols - left % cols + 1
    return Rectangle(left // cols, left % cols, onward, down * onward + 1, width, words_for(width), from_goal)


cdef inline bint sweep(
    const uint64_t *core, Py_ssize_t cols, Rectangle area, uint64_t *reached, Py_ssize_t stride, WorkCounter *counter
) except -1 nogil:
    """Whether the far corner is reached. `reached` starts clear, and has rows `stride` apart: 0 keeps only the last."""
    cdef const uint64_t *before = reached
    cdef Py_ssize_t row, word, first = area.row * cols + area.col
    cdef uint64_t open, seeds, carried, alive, filled = 0
    reached[0] = 1
    for row in range(area.height):
        carried = alive = filled = 0
        for word in range(area.words):
            alive |= filled
            open = bits_from(core, first + 64 * word)
            seeds = (before[word] | carried) & open
            reached[row * stride + word] = filled = fill_right(seeds, open)
            carried = filled >> 63
        if not alive | filled << (-area.width & 63):
            return False
        before, first = reached + row * stride, first + area.onward * cols
        poll_interrupt(counter, area.words)
    return is_set(before, area.width - 1)


cdef inline bint has_staircase(
    const uint64_t *core, Py_ssize_t cols, Py_ssize_t start, Py_ssize_t goal, WorkCounter *counter
) except -1 nogil:
    """`core` has a bit for each cell in reading order, and a spare word at its end."""
    cdef Rectangle area = rectangle_between(start, goal, cols)
    cdef uint64_t *reached = <uint64_t *> allocate_zeros(area.words * sizeof(uint64_t))
    try:
        return sweep(core, cols, area, reached, 0, counter)
    finally:
        release(reached)


cdef inline int draw_staircase(
    const uint64_t *core, Py_ssize_t cols, Py_ssize_t start, Py_ssize_t goal, Cell *cells, WorkCounter *counter
) except -1 nogil:
    """Write the cells of a staircase, which must exist, from `start` to `goal`."""
    cdef Rectangle area = rectangle_between(start, goal, cols)
    cdef uint64_t *reached = <uint64_t *> allocate_zeros(area.height * area.words * sizeof(uint64_t))
    cdef Py_ssize_t row = area.height - 1, col = area.width - 1, steps = row + col, step, at
    cdef bint from_row_before
    try:
        sweep(core, cols, area, reached, area.words, counter)
        for step in range(steps + 1):
            at = step if area.from_goal else steps - step
            cells[at] = Cell(<int32_t> (area.row + area.onward * row), <int32_t> (area.col + col))
            from_row_before = row > 0 and is_set(reached + (row - 1) * area.words, col)
            row, col = row - from_row_before, col - (not from_row_before)
            poll_interrupt(counter, 1)
    finally:
        release(reached)
    return 0
