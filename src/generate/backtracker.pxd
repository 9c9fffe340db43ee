# The recursive backtracker: a depth-first walk from the top left room, which backs up when it is boxed in.
#
# The stack holds only the forks, the rooms that had another way out when the walk left them, so backing up skips
# the corridors between.

from libc.stdint cimport uint8_t, uint32_t

from core.interrupt cimport poll_interrupt
from generate.board cimport ROOT, STEP_WORK, Board, enter, fresh_neighbours, random_direction, room_at, room_list


cdef inline int backtracker(Board *board) except -1 nogil:
    cdef uint32_t *forks = room_list(board)
    cdef uint8_t *rooms = board.rooms
    cdef Py_ssize_t stride = board.stride, room = room_at(board, 0, 0), depth = 0
    cdef int directions
    rooms[room] = ROOT
    while True:
        directions = fresh_neighbours(rooms, room, stride)
        if directions:
            forks[depth] = <uint32_t> room
            depth += directions & (directions - 1) != 0
            room = enter(board, room, random_direction(board, directions))
        elif depth:
            depth -= 1
            room = forks[depth]
        else:
            return 0
        poll_interrupt(&board.counter, STEP_WORK)
