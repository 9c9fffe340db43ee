# The binary tree: each room opens upward or to the left, by a coin. Along the top and the left edge it has no choice.

from libc.stdint cimport uint8_t

from core.interrupt cimport poll_interrupt
from generate.board cimport DOOR_LEFT, DOOR_UP, Board, fill_bytes, room_at
from generate.random_stream cimport coin


cdef inline int binary_tree(Board *board) except -1 nogil:
    cdef Py_ssize_t row, col
    cdef uint8_t *rooms
    fill_bytes(board, board.rooms + room_at(board, 0, 1), DOOR_LEFT, board.width - 1)
    for row in range(1, board.height):
        rooms = board.rooms + room_at(board, row, 0)
        rooms[0] = DOOR_UP
        for col in range(1, board.width):
            rooms[col] = DOOR_LEFT if coin(&board.stream) else DOOR_UP
            poll_interrupt(&board.counter, 1)
    return 0
