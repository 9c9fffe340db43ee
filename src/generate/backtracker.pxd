# The recursive backtracker: a depth-first walk from the top left room, which backs up when it is boxed in.
#
# The stack holds only the forks, the rooms that had another way out when the walk left them, so backing up skips
# the corridors between.

from libc.stdint cimport uint8_t, uint32_t

from generate.board cimport ROOT, STEP_WORK, Board, enter, fresh_ways, random_way, room_at, room_list
from core.interrupt cimport poll_interrupt


cdef inline int backtracker(Board *board) except -1 nogil:
    cdef uint32_t *forks = room_list(board)
    cdef uint8_t *rooms = board.rooms
    cdef Py_ssize_t stride = board.stride, room = room_at(board, 0, 0), depth = 0
    cdef int ways
    rooms[room] = ROOT
    while True:
        ways = fresh_ways(rooms, room, stride)
        if ways:
            forks[depth] = <uint32_t> room
            depth += ways & (ways - 1) != 0
            room = enter(board, room, random_way(board, ways))
        elif depth:
            depth -= 1
            room = forks[depth]
        else:
            return 0
        poll_interrupt(&board.counter, STEP_WORK)
