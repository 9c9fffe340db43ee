# Sidewinder: the top row is one corridor. Coins cut each other row into runs, and one room of each run opens upward.

from libc.stdint cimport uint8_t, uint32_t

from core.interrupt cimport poll_interrupt
from generate.board cimport DOOR_RIGHT, DOOR_UP, Board, fill_bytes, room_at
from generate.random_stream cimport below, coin


cdef inline int sidewinder(Board *board) except -1 nogil:
    cdef Py_ssize_t last = board.width - 1, row, col, run_start
    cdef uint8_t *rooms
    fill_bytes(board, board.rooms + room_at(board, 0, 0), DOOR_RIGHT, last)
    for row in range(1, board.height):
        rooms = board.rooms + room_at(board, row, 0)
        run_start = 0
        for col in range(board.width):
            if col < last and coin(&board.stream):
                rooms[col] = DOOR_RIGHT
            else:
                rooms[run_start + below(&board.stream, <uint32_t> (col + 1 - run_start))] |= DOOR_UP
                run_start = col + 1
            poll_interrupt(&board.counter, 1)
    return 0
