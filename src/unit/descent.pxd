# From a distance field to a route's moves, and from moves to cells. A move is one byte, UP to RIGHT.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from core.interrupt cimport WORK_BUDGET, WorkCounter, poll_interrupt
from simd.intrinsics cimport load_word, store_word
from core.grid cimport DOWN, LEFT, RIGHT, UP, Cell


cdef inline int32_t descend(
    const int32_t *field, Py_ssize_t rows, Py_ssize_t cols, Cell *at, int32_t steps, uint8_t *moves,
    WorkCounter *counter,
) except -1 nogil:
    """Walk `at`, which lies `steps` from a source, down the field by the tie rule, and fill `moves` from its end.

    Returns the steps that are left: 0, unless no neighbour of `at` is one nearer. It stays on any array.
    """
    cdef Py_ssize_t row = at.row, col = at.col
    cdef const int32_t *here = field + row * cols + col
    while steps:
        if row > 0 and here[-cols] == steps - 1:
            row, here, moves[steps - 1] = row - 1, here - cols, DOWN
        elif col > 0 and (here - 1)[0] == steps - 1:
            col, here, moves[steps - 1] = col - 1, here - 1, RIGHT
        elif row + 1 < rows and here[cols] == steps - 1:
            row, here, moves[steps - 1] = row + 1, here + cols, UP
        elif col + 1 < cols and here[1] == steps - 1:
            col, here, moves[steps - 1] = col + 1, here + 1, LEFT
        else:
            break
        steps -= 1
        if not steps & 0xFFFF:
            poll_interrupt(counter, min(steps, 0x10000))
    at.row, at.col = row, col
    return steps


cdef inline int follow(
    Cell here, const uint8_t *moves, int32_t steps, Cell *cells, WorkCounter *counter
) except -1 nogil:
    """Write the steps + 1 cells that the moves pass through."""
    cdef int64_t[4] changes = [-1, -(<int64_t> 1 << 32), 1, <int64_t> 1 << 32]  # to a Cell read as one word
    cdef uint64_t cell = load_word(&here)
    cdef Py_ssize_t step, done = 0, stop
    cells[0] = here
    while done < steps:
        stop = min(done + WORK_BUDGET, <Py_ssize_t> steps)
        for step in range(done, stop):
            cell += changes[moves[step] & 3]
            store_word(cells + step + 1, cell)
        poll_interrupt(counter, stop - done)
        done = stop
    return 0
