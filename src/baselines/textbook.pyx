"""The searches of the textbooks: the judge of every answer in `mazefast bench`, and the baseline of its ratios.

Breadth-first search is one queue of cell numbers, one array of distances, four bounds tests a cell. Keep it that plain,
and keep it as quick as the same loop written in C: a slow baseline would flatter every figure in the docs. Dijkstra's
search and the distance transform only judge, and are never timed.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

from core.heap cimport Entry, Heap, heap_pop, heap_push, key_of, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release


cdef enum:
    UNREACHED = -1  # all bits set, so memset can write it
    STRETCH = 1 << 20  # cells between two reports to `poll_interrupt`

ctypedef struct Search:
    const uint8_t *walls
    int32_t *field
    int32_t *queue
    Py_ssize_t head, tail


cdef inline void visit(Search *search, int cell, int32_t steps) noexcept nogil:
    if not search.walls[cell] and search.field[cell] < 0:
        search.field[cell] = steps
        search.queue[search.tail] = cell
        search.tail += 1


cdef inline bint advance(Search *state, int rows, int cols, int goal, int32_t rise) noexcept nogil:
    """Take a stretch of cells from the queue, and say whether the search goes on. Each step adds `rise`."""
    cdef Search search = state[0]  # a local copy lives in registers
    cdef int cell, row, col
    cdef int32_t steps
    while search.head < search.tail:
        cell = search.queue[search.head]
        search.head += 1
        if cell == goal:
            return False
        row = cell // cols
        col = cell - row * cols
        steps = search.field[cell] + rise
        if row > 0:
            visit(&search, cell - cols, steps)
        if col > 0:
            visit(&search, cell - 1, steps)
        if row < rows - 1:
            visit(&search, cell + cols, steps)
        if col < cols - 1:
            visit(&search, cell + 1, steps)
        if search.head & (STRETCH - 1) == 0:
            break
    state[0] = search
    return search.head < search.tail


cdef int clear(int32_t *field, Py_ssize_t cells, WorkCounter *counter) except -1 nogil:
    cdef Py_ssize_t count
    while cells:
        count = min(cells, 4 * STRETCH)
        memset(field, UNREACHED, count * sizeof(int32_t))
        field, cells = field + count, cells - count
        poll_interrupt(counter, count)
    return 0


def fill(const uint8_t[:, ::1] walls, int start, int goal, int32_t[:, ::1] field, int32_t[::1] queue):
    """Fill `field` from the cell numbered `start`, until `goal` leaves the queue. A negative goal never does."""
    cdef Search search = Search(&walls[0, 0], &field[0, 0], &queue[0], 0, 1)
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        clear(search.field, walls.shape[0] * walls.shape[1], &counter)
        search.field[start] = 0
        search.queue[0] = start
        while advance(&search, <int> walls.shape[0], <int> walls.shape[1], goal, 1):
            poll_interrupt(&counter, STRETCH)


def label(const uint8_t[:, ::1] walls, int32_t[:, ::1] labels, int32_t[::1] queue):
    """Number the regions from 1 in reading order, by flooding each from its first cell. Walls get 0."""
    cdef Search search = Search(&walls[0, 0], &labels[0, 0], &queue[0], 0, 0)
    cdef int rows = <int> walls.shape[0], cols = <int> walls.shape[1], cell, regions = 0
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        clear(search.field, rows * cols, &counter)
        for cell in range(rows * cols):
            poll_interrupt(&counter, 1)
            if search.walls[cell]:
                search.field[cell] = 0
            elif search.field[cell] < 0:
                regions += 1
                search.field[cell], search.queue[0] = regions, cell
                search.head, search.tail = 0, 1
                while advance(&search, rows, cols, -1, 0):
                    poll_interrupt(&counter, STRETCH)
                poll_interrupt(&counter, search.tail)


def descend(const int32_t[:, ::1] field, Py_ssize_t row, Py_ssize_t col, int32_t[:, ::1] cells):
    """Write the route that ends at (row, col), in a field that `fill` made, trying up, left, down, right."""
    cdef Py_ssize_t rows = field.shape[0], cols = field.shape[1]
    cdef const int32_t *here = &field[row, col]
    cdef int32_t steps = here[0]
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        while True:
            cells[steps, 0], cells[steps, 1] = <int32_t> row, <int32_t> col
            if steps == 0:
                break
            steps -= 1
            if row > 0 and (here - cols)[0] == steps:
                row, here = row - 1, here - cols
            elif col > 0 and (here - 1)[0] == steps:
                col, here = col - 1, here - 1
            elif row < rows - 1 and here[cols] == steps:
                row, here = row + 1, here + cols
            else:
                col, here = col + 1, here + 1
            poll_interrupt(&counter, 1)


def dijkstra(
    const uint8_t[::1] walls,
    const double[::1] costs,
    const int64_t[::1] offsets,
    const double[::1] lengths,
    int64_t start,
    int64_t goal,
    double[::1] totals,
):
    """Dijkstra's search with a binary heap, on a flat grid inside a border of walls. `totals` comes full of inf.

    `costs` are those of entering each cell: one grid, or one for each move laid end to end.
    """
    cdef Heap heap = Heap(NULL, 0, 0)
    cdef WorkCounter counter = WorkCounter(0)
    cdef Entry nearest
    cdef int64_t cell
    cdef Py_ssize_t move, per_move = walls.shape[0] if costs.shape[0] > walls.shape[0] else 0
    cdef double total
    totals[start] = 0
    try:
        with nogil:
            heap_push(&heap, 0, start)
            while heap.count:
                nearest = heap_pop(&heap)
                if nearest.item == goal:
                    break
                if value_of(nearest.key) > totals[nearest.item]:
                    continue
                for move in range(offsets.shape[0]):
                    cell = nearest.item + offsets[move]
                    total = totals[nearest.item] + lengths[move] * costs[move * per_move + cell]
                    if not walls[cell] and total < totals[cell]:
                        totals[cell] = total
                        heap_push(&heap, key_of(total), cell)
                poll_interrupt(&counter, 16)
    finally:
        release(heap.entries)


cdef inline double crossing(const double *heights, int64_t left, int64_t right) noexcept nogil:
    """Where the parabolas that stand at these two places meet."""
    return (heights[right] - heights[left]) / (2 * (right - left)) + (right + left) / 2.0


def lower_envelopes(const double[:, ::1] heights, double[:, ::1] lowest, int64_t[::1] stack):
    """In each row, the least heights[c] + (col - c)² for each col (Felzenszwalb and Huttenlocher, 2012)."""
    cdef int64_t row, col, top, at
    cdef const double *line
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for row in range(heights.shape[0]):
            line, top, at = &heights[row, 0], -1, 0
            for col in range(heights.shape[1]):
                while top > 0 and crossing(line, stack[top], col) <= crossing(line, stack[top - 1], stack[top]):
                    top -= 1
                top += 1
                stack[top] = col
            for col in range(heights.shape[1]):
                while at < top and crossing(line, stack[at], stack[at + 1]) < col:
                    at += 1
                lowest[row, col] = line[stack[at]] + (col - stack[at]) * (col - stack[at])
            poll_interrupt(&counter, heights.shape[1])
