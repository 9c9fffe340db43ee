# Prim's algorithm, in the form that mazes use: the frontier is every room beside the maze. Take one at random, and
# join it to a random neighbour that is in the maze.

from libc.stdint cimport uint8_t, uint32_t

from core.interrupt cimport poll_interrupt
from generate.board cimport (
    FRESH, FRONTIER, ROOT, STEP_WORK, Board, joined_neighbours, random_room, random_direction, room_list,
)
from generate.random_stream cimport below


cdef inline Py_ssize_t widen_frontier(uint8_t *rooms, Py_ssize_t room, uint32_t *frontier_end) noexcept nogil:
    """Add a room if it is FRESH, without a branch, and return how many were added."""
    cdef bint fresh = rooms[room] == FRESH
    frontier_end[0] = <uint32_t> room
    rooms[room] |= fresh * FRONTIER
    return fresh


cdef inline int prim(Board *board) except -1 nogil:
    cdef uint32_t *frontier = room_list(board)
    cdef uint8_t *rooms = board.rooms
    cdef Py_ssize_t stride = board.stride, room = random_room(board), count = 0, item
    cdef int direction
    rooms[room] = ROOT
    while True:
        for direction in range(4):
            count += widen_frontier(rooms, room + board.offset[direction], frontier + count)
        if not count:
            return 0
        item = below(&board.stream, <uint32_t> count)
        room = frontier[item]
        count -= 1
        frontier[item] = frontier[count]
        rooms[room] = <uint8_t> (1 << random_direction(board, joined_neighbours(rooms, room, stride)))
        poll_interrupt(&board.counter, 2 * STEP_WORK)
