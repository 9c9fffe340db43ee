"""The classic queue search, for the table of steps that `mazefast solve --format report` prints.

It queues neighbours up, left, down, right, and stops when it takes the goal from the queue. By then some cells one
step beyond the goal are numbered and others are not, and only the order of the queue says which:

    maze       full field    this table
    . . .      2 1 2         2 1 2         The cell above S was taken before G, and queued the two top corners.
    G S .      1 0 1         1 0 1         The bottom corners are as near, but the search stopped first.
    . . .      2 1 2         0 1 0

That is why the tuned kernels, which visit cells in other orders, cannot make this table.
"""

from libc.stdint cimport int32_t, uint8_t

from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, release


ctypedef struct Search:
    const uint8_t *walls
    int32_t *steps  # 0 until a cell is queued
    int32_t *queue  # each cell enters once, so it needs no wrapping
    Py_ssize_t queued
    Py_ssize_t start  # the one queued cell whose steps stay 0


cdef inline void visit(Search *search, Py_ssize_t cell, int32_t steps) noexcept nogil:
    if not search.walls[cell] and not search.steps[cell] and cell != search.start:
        search.steps[cell] = steps
        search.queue[search.queued] = <int32_t>cell
        search.queued += 1


def fill_steps(const uint8_t[:, ::1] walls, Py_ssize_t start, Py_ssize_t goal, int32_t[:, ::1] steps):
    """Number the cells that the search queues. `steps` comes filled with 0; the endpoints are flat indices."""
    cdef Py_ssize_t cols = walls.shape[1], size = walls.shape[0] * cols, taken = 0, here, col
    if steps.shape[0] != walls.shape[0] or steps.shape[1] != cols or not 0 <= start < size:
        raise ValueError("the table and the start must fit the walls")
    cdef Search search = Search(&walls[0, 0], &steps[0, 0], <int32_t *>allocate(size * sizeof(int32_t)), 1, start)
    cdef WorkCounter counter = WorkCounter(0)
    cdef int32_t farther
    search.queue[0] = <int32_t>start
    try:
        with nogil:
            while taken < search.queued and search.queue[taken] != goal:
                here = search.queue[taken]
                taken += 1
                col, farther = here % cols, search.steps[here] + 1
                if here >= cols:
                    visit(&search, here - cols, farther)
                if col > 0:
                    visit(&search, here - 1, farther)
                if here < size - cols:
                    visit(&search, here + cols, farther)
                if col < cols - 1:
                    visit(&search, here + 1, farther)
                poll_interrupt(&counter, 4)
    finally:
        release(search.queue)
