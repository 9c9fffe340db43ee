# Recursive division: cut a chamber in two, across its longer side, by a wall with one door; then cut both parts.
#
# Doors start closed, so the wall needs no building: a cut only opens its door, and a chamber one room wide opens
# into a corridor. The smaller part is cut first and the larger waits, so the area halves for each waiting chamber.

from libc.stdint cimport uint32_t

from core.interrupt cimport poll_interrupt
from generate.board cimport DOOR_DOWN, DOOR_RIGHT, STEP_WORK, Board, room_at
from generate.random_stream cimport below, coin


cdef enum:
    MOST_WAITING = 32

ctypedef struct Chamber:
    Py_ssize_t corner, height, width  # its top left room, and its size in rooms


cdef inline Chamber cut_chamber(Board *board, Chamber *chamber) noexcept nogil:
    """Shrink a chamber to its upper or left part, open a door to the rest, and return the rest."""
    cdef Chamber rest = chamber[0]
    cdef Py_ssize_t door
    if chamber.height > chamber.width or chamber.height == chamber.width and coin(&board.stream):
        chamber.height = 1 + below(&board.stream, <uint32_t> (rest.height - 1))
        rest.corner += chamber.height * board.stride
        rest.height -= chamber.height
        door = below(&board.stream, <uint32_t> rest.width)
        board.rooms[rest.corner - board.stride + door] |= DOOR_DOWN
    else:
        chamber.width = 1 + below(&board.stream, <uint32_t> (rest.width - 1))
        rest.corner += chamber.width
        rest.width -= chamber.width
        door = below(&board.stream, <uint32_t> rest.height)
        board.rooms[rest.corner - 1 + door * board.stride] |= DOOR_RIGHT
    return rest


cdef inline void open_corridor(Board *board, Chamber corridor) noexcept nogil:
    cdef Py_ssize_t along
    for along in range(corridor.width - 1):
        board.rooms[corridor.corner + along] |= DOOR_RIGHT
    for along in range(corridor.height - 1):
        board.rooms[corridor.corner + along * board.stride] |= DOOR_DOWN


cdef inline int division(Board *board) except -1 nogil:
    cdef Chamber[MOST_WAITING] waiting
    cdef Chamber chamber, rest
    cdef int count = 1
    waiting[0] = Chamber(room_at(board, 0, 0), board.height, board.width)
    while count:
        count -= 1
        chamber = waiting[count]
        while chamber.height > 1 and chamber.width > 1:
            rest = cut_chamber(board, &chamber)
            if rest.height + rest.width < chamber.height + chamber.width:
                chamber, rest = rest, chamber
            waiting[count] = rest
            count += 1
        open_corridor(board, chamber)
        poll_interrupt(&board.counter, STEP_WORK * (chamber.height + chamber.width))
    return 0
