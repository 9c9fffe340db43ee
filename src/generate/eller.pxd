# Eller's algorithm: one row at a time, knowing only which rooms of that row are already connected.
#
# Neighbours in different sets are joined at random, and then each set goes down to the next row through at least
# one of its rooms. The last row joins all that is still apart.
#
# A set is a ring of columns, linked from left to right. Passages cannot cross, so two sets can nest but never
# interleave. Hence col and col + 1 are in one set just when after[col] == col + 1, and a splice keeps rings in order:
#
#     column   0 1 2 3 4
#     set      a b b a c
#     after    3 2 1 0 4

from libc.stdint cimport uint8_t, uint32_t

from core.interrupt cimport poll_interrupt
from generate.board cimport DOOR_DOWN, DOOR_RIGHT, STEP_WORK, Board, room_at, scratch
from generate.random_stream cimport coin


cdef inline void splice_rings(uint32_t *before, uint32_t *after, uint32_t col) noexcept nogil:
    """Make one set of those of col and col + 1."""
    after[before[col + 1]] = after[col]
    before[after[col]] = before[col + 1]
    after[col], before[col + 1] = col + 1, col


cdef inline void leave_ring(uint32_t *before, uint32_t *after, uint32_t col) noexcept nogil:
    after[before[col]] = after[col]
    before[after[col]] = before[col]
    before[col] = after[col] = col


cdef inline int eller(Board *board) except -1 nogil:
    cdef uint32_t width = <uint32_t> board.width, col
    cdef uint32_t *before = <uint32_t *> scratch(board, 2 * board.width * sizeof(uint32_t))
    cdef uint32_t *after = before + width
    cdef uint8_t *rooms
    cdef Py_ssize_t row
    cdef bint last_row
    for col in range(width):
        before[col] = after[col] = col
        poll_interrupt(&board.counter, 1)
    for row in range(board.height):
        rooms = board.rooms + room_at(board, row, 0)
        last_row = row == board.height - 1
        for col in range(width - 1):
            if after[col] != col + 1 and (last_row or coin(&board.stream)):
                splice_rings(before, after, col)
                rooms[col] = DOOR_RIGHT
            poll_interrupt(&board.counter, STEP_WORK)
        if last_row:
            break
        for col in range(width):
            if after[col] != col and coin(&board.stream):
                leave_ring(before, after, col)
            else:
                rooms[col] |= DOOR_DOWN
            poll_interrupt(&board.counter, STEP_WORK)
    return 0
