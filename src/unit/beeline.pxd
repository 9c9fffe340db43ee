# The route that needs no search: one that never has to move away from its end.
#
# Walk from the goal towards the start, each time to the first open neighbour, in the tie rule's order, that is nearer
# by Manhattan distance. If the walk arrives, no route is shorter, and every neighbour that it passed over was a wall or
# farther, so it is the very route that a search would give. If it gets stuck, usually at once, nothing is known.
#
#       S o o . .
#       . . o # .
#       . . o o G

from libc.stdint cimport int32_t, uint8_t

from core.interrupt cimport WorkCounter, poll_interrupt
from core.grid cimport DOWN, FAILED, GAVE_UP, LEFT, RIGHT, UP, Cell, Grid


cdef inline Py_ssize_t manhattan(Cell one, Cell other) noexcept nogil:
    cdef Py_ssize_t down = one.row - other.row, right = one.col - other.col
    return max(down, -down) + max(right, -right)


cdef inline int32_t beeline(
    const Grid *grid, Cell start, Cell goal, uint8_t *moves, WorkCounter *counter
) except FAILED nogil:
    """The route's length, or GAVE_UP. Its moves are written unless `moves` is NULL."""
    cdef Py_ssize_t down = start.row - goal.row, right = start.col - goal.col, cols = grid.cols
    cdef Py_ssize_t length = manhattan(start, goal), steps = length
    cdef const uint8_t *here = grid.walls + goal.row * cols + goal.col
    cdef uint8_t move
    while steps:
        if down < 0 and not (here - cols)[0]:
            here, down, move = here - cols, down + 1, DOWN
        elif right < 0 and not (here - 1)[0]:
            here, right, move = here - 1, right + 1, RIGHT
        elif down > 0 and not here[cols]:
            here, down, move = here + cols, down - 1, UP
        elif right > 0 and not here[1]:
            here, right, move = here + 1, right - 1, LEFT
        else:
            return GAVE_UP
        steps -= 1
        if moves != NULL:
            moves[steps] = move
        if steps & 0xFFFF == 0xFFFF:
            poll_interrupt(counter, 0x10000)
    return length
