# Wilson's algorithm and that of Aldous and Broder, which both make every possible maze equally likely.
#
# Both walk at random, here over the pillars between the rooms, building walls. The rooms form a tree exactly when
# the walls tie each pillar to the outside by one path, so a uniform tree of walls is a uniform maze:
#
#     B B B B        .....
#     B v > B        .#.##       < ^ > v  the wall that ties this pillar on
#     B > v B   ->   .#...       B        the outside, which counts as a single pillar
#     B B B B        .###.
#                    ...#.
#
# As the outside is never far, the time varies little with the seed and stays near linear on a long strip, where a
# walk over the rooms takes quadratic time. Pillar (row, col) stands at the lower right of room (row, col).

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from generate.board cimport (
    BORDER,
    DOOR_DOWN,
    DOOR_LEFT,
    DOOR_RIGHT,
    DOOR_UP,
    DOWN,
    FRESH,
    LEFT,
    RIGHT,
    ROOT,
    STEP_WORK,
    UP,
    Board,
    door_back,
    fence,
    lattice_size,
    room_at,
    scratch,
)
from core.interrupt cimport poll_interrupt
from simd.intrinsics cimport lowest_bit
from generate.random_stream cimport below, draw


ctypedef struct Compass:  # deals the 32 ways that one draw holds
    uint64_t ways
    int left


cdef inline int next_way(Board *board, Compass *compass) except -1 nogil:
    if not compass.left:
        compass.ways, compass.left = draw(&board.stream), 32
        poll_interrupt(&board.counter, 32)
    cdef int way = compass.ways & 3
    compass.ways >>= 2
    compass.left -= 1
    return way


cdef inline uint8_t *loose_pillars(Board *board) except NULL nogil:
    cdef uint8_t *pillars = <uint8_t *> scratch(board, lattice_size(board))
    fence(board, pillars, board.height - 1, board.width - 1)
    return pillars


cdef inline int open_unwalled_doors(Board *board, const uint8_t *pillars) except -1 nogil:
    cdef uint8_t *rooms = board.rooms
    cdef Py_ssize_t height = board.height, width = board.width, stride = board.stride, row, first, room
    for row in range(height):
        first = room_at(board, row, 0)
        for room in range(first, first + width - 1):
            rooms[room] = (not (pillars[room] & DOOR_UP | pillars[room - stride] & DOOR_DOWN)) * DOOR_RIGHT
        if row + 1 < height:
            for room in range(first, first + width):
                rooms[room] |= (not (pillars[room] & DOOR_LEFT | pillars[room - 1] & DOOR_RIGHT)) * DOOR_DOWN
        poll_interrupt(&board.counter, width)
    return 0


cdef inline int wilson(Board *board) except -1 nogil:
    """From each loose pillar, walk to a tied one, and build that walk without its loops.

    A pillar remembers only the last way by which the walk left it, which is what erases the loops.
    """
    cdef uint8_t *pillars = loose_pillars(board)
    cdef Compass compass = Compass(0, 0)
    cdef Py_ssize_t first, pillar
    cdef int way
    for first in range(lattice_size(board)):
        pillar = first
        while not pillars[pillar] & (ROOT | BORDER):
            way = next_way(board, &compass)
            pillars[pillar] = <uint8_t> (1 << way)
            pillar += board.step[way]
        pillar = first
        while not pillars[pillar] & (ROOT | BORDER):
            way = lowest_bit(pillars[pillar])
            pillars[pillar] |= ROOT
            pillar += board.step[way]
            poll_interrupt(&board.counter, STEP_WORK)
        poll_interrupt(&board.counter, 1)
    return open_unwalled_doors(board, pillars)


cdef inline Py_ssize_t step_inside(Board *board, int *way) noexcept nogil:
    """Take one of all the steps from the outside to a pillar: return the pillar, and set the way."""
    cdef Py_ssize_t height = board.height - 1, width = board.width - 1
    cdef Py_ssize_t place = below(&board.stream, <uint32_t> (2 * (height + width)))
    cdef bint far_side = place % 2
    place //= 2
    if place < width:
        way[0] = UP if far_side else DOWN
        return room_at(board, far_side * (height - 1), place)
    way[0] = LEFT if far_side else RIGHT
    return room_at(board, place - width, far_side * (width - 1))


cdef inline int aldous_broder(Board *board) except -1 nogil:
    """Walk until every pillar has been met, and tie each on by the step that first came to it."""
    cdef uint8_t *pillars = loose_pillars(board)
    cdef Compass compass = Compass(0, 0)
    cdef Py_ssize_t loose = (board.height - 1) * (board.width - 1), pillar = 0
    cdef int way = UP
    while loose:
        if pillars[pillar] == BORDER:
            pillar = step_inside(board, &way)
            poll_interrupt(&board.counter, STEP_WORK)
        if pillars[pillar] == FRESH:
            pillars[pillar] = door_back(way)
            loose -= 1
        way = next_way(board, &compass)
        pillar += board.step[way]
    return open_unwalled_doors(board, pillars)
