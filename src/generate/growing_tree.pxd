# The growing tree: keep a list of the rooms that may still have a fresh neighbour. Pick one, and either add such a
# neighbour or strike the room off. A coin picks either the newest room, as the backtracker does, or any room, as
# Prim's algorithm does.
#
# To keep the list in order of age, a struck room leaves a gap. The gaps are closed once they are half of the list,
# so each costs constant time and a random pick needs two tries on average at most.

from libc.stdint cimport uint32_t

from core.interrupt cimport poll_interrupt
from generate.board cimport ROOT, STEP_WORK, Board, enter, fresh_neighbours, random_room, random_direction, room_list
from generate.random_stream cimport below, coin


cdef enum:
    GAP = 0  # no room has this index: it is on the border


cdef inline Py_ssize_t close_gaps(Board *board, uint32_t *active, Py_ssize_t count) except -1 nogil:
    cdef Py_ssize_t item, kept = 0
    for item in range(count):
        active[kept] = active[item]
        kept += active[item] != GAP
        poll_interrupt(&board.counter, 1)
    return kept


cdef inline Py_ssize_t pick_active(Board *board, const uint32_t *active, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t item
    if coin(&board.stream):
        return count - 1
    while True:
        item = below(&board.stream, <uint32_t> count)
        if active[item] != GAP:
            return item


cdef inline int grow_from(Board *board, uint32_t *active, Py_ssize_t count) except -1 nogil:
    """Join every fresh room to the `count` rooms in `active`, which is a `room_list`."""
    cdef Py_ssize_t item, gaps = 0
    cdef int directions
    while count:
        item = pick_active(board, active, count)
        directions = fresh_neighbours(board.rooms, active[item], board.stride)
        if directions:
            active[count] = <uint32_t> enter(board, active[item], random_direction(board, directions))
            count += 1
        else:
            active[item] = GAP
            gaps += 1
            while count and active[count - 1] == GAP:
                count -= 1
                gaps -= 1
            if 2 * gaps > count:
                count, gaps = close_gaps(board, active, count), 0
        poll_interrupt(&board.counter, 2 * STEP_WORK)
    return 0


cdef inline int growing_tree(Board *board) except -1 nogil:
    cdef uint32_t *active = room_list(board)
    active[0] = <uint32_t> random_room(board)
    board.rooms[active[0]] = ROOT
    return grow_from(board, active, 1)
