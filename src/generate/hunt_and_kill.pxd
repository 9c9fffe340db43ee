# Hunt-and-kill: walk through fresh rooms until boxed in, then hunt in reading order for a fresh room beside the
# maze, join it, and walk on from there.
#
# The first walk starts at the top left. So the first fresh room in reading order always has the maze above it or
# on its left, no hunt needs to look back, and all the hunts together are one pass.

from libc.stdint cimport uint8_t

from core.interrupt cimport poll_interrupt
from generate.board cimport (
    FRESH, ROOT, STEP_WORK, Board, enter, fresh_neighbours, joined_neighbours, lattice_size, random_direction,
)


cdef inline int walk_until_boxed_in(Board *board, Py_ssize_t room) except -1 nogil:
    cdef int directions = fresh_neighbours(board.rooms, room, board.stride)
    while directions:
        room = enter(board, room, random_direction(board, directions))
        directions = fresh_neighbours(board.rooms, room, board.stride)
        poll_interrupt(&board.counter, STEP_WORK)
    return 0


cdef inline int hunt_and_kill(Board *board) except -1 nogil:
    cdef uint8_t *rooms = board.rooms
    cdef Py_ssize_t room
    cdef int directions
    for room in range(lattice_size(board)):
        if rooms[room] == FRESH:
            directions = joined_neighbours(rooms, room, board.stride)
            rooms[room] = <uint8_t> (1 << random_direction(board, directions) if directions else ROOT)
            walk_until_boxed_in(board, room)
        poll_interrupt(&board.counter, 1)
    return 0
