# Flood fill on a grid of bytes, which measures the patch that it fills.
#
# A seed grows left and right into a span. Each run of unfilled cells above and below the span leaves one new seed,
# so the stack holds runs rather than cells.
#
#     . s . . # s .      s: the new seeds
#     # = = = = = #      =: the span just filled
#     # # s . . # .

from libc.stdint cimport int64_t, uint8_t

from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release, resize


ctypedef struct Seed:
    Py_ssize_t row, col

ctypedef struct Stack:
    Seed *seeds
    size_t size, room


cdef inline int push(Stack *stack, Py_ssize_t row, Py_ssize_t col) except -1 nogil:
    if stack.size == stack.room:
        stack.seeds = <Seed *>resize(stack.seeds, (2 * stack.room + 64) * sizeof(Seed))
        stack.room = 2 * stack.room + 64
    stack.seeds[stack.size] = Seed(row, col)
    stack.size += 1
    return 0


cdef inline int seed_runs(Stack *stack, const uint8_t *cells, Py_ssize_t row, Py_ssize_t first, Py_ssize_t last,
                          uint8_t old) except -1 nogil:
    cdef Py_ssize_t col
    for col in range(first, last + 1):
        if cells[col] == old and (col == first or cells[col - 1] != old):
            push(stack, row, col)
    return 0


def flood(uint8_t[:, ::1] grid not None, Py_ssize_t row, Py_ssize_t col, uint8_t new, bint diagonal):
    """Gives the patch of equal cells at (row, col) a new value. Returns (area, top, left, bottom, right), inclusive."""
    cdef Py_ssize_t rows = grid.shape[0], cols = grid.shape[1], first, last
    if not (0 <= row < rows and 0 <= col < cols) or grid[row, col] == new:
        raise ValueError("the seed is outside the grid, or filled already")
    cdef Py_ssize_t top = row, left = col, bottom = row, right = col
    cdef uint8_t old = grid[row, col]
    cdef uint8_t *cells
    cdef int64_t area = 0
    cdef Stack stack = Stack(NULL, 0, 0)
    cdef WorkCounter counter = WorkCounter(0)
    try:
        with nogil:
            push(&stack, row, col)
            while stack.size:
                stack.size -= 1
                row = stack.seeds[stack.size].row
                first = last = stack.seeds[stack.size].col
                cells = &grid[row, 0]
                if cells[first] != old:
                    continue
                while first > 0 and cells[first - 1] == old:
                    first -= 1
                while last + 1 < cols and cells[last + 1] == old:
                    last += 1
                for col in range(first, last + 1):
                    cells[col] = new
                area += last + 1 - first
                top, left, bottom, right = min(top, row), min(left, first), max(bottom, row), max(right, last)
                first, last = max(first - diagonal, 0), min(last + diagonal, cols - 1)
                if row > 0:
                    seed_runs(&stack, &grid[row - 1, 0], row - 1, first, last, old)
                if row + 1 < rows:
                    seed_runs(&stack, &grid[row + 1, 0], row + 1, first, last, old)
                poll_interrupt(&counter, 4 + last - first)
    finally:
        release(stack.seeds)
    return area, top, left, bottom, right
