# Uniform spanning trees, so every possible maze is equally likely: Wilson's loop-erased random walks (1996), and the
# random walk of Aldous (1990) and Broder (1989).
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

from core.grid cimport DOWN, LEFT, RIGHT, UP
from core.interrupt cimport poll_interrupt
from generate.board cimport (
    BORDER,
    DOOR_DOWN,
    DOOR_LEFT,
    DOOR_RIGHT,
    DOOR_UP,
    FRESH,
    ROOT,
    STEP_WORK,
    Board,
    door_back,
    fence,
    lattice_size,
    room_at,
    scratch,
)
from generate.random_stream cimport below, draw
from simd.intrinsics cimport lowest_bit


ctypedef struct DirectionDraw:  # deals the 32 directions that one draw holds
    uint64_t directions
    int left


cdef inline int next_direction(Board *board, DirectionDraw *drawn) except -1 nogil:
    if not drawn.left:
        drawn.directions, drawn.left = draw(&board.stream), 32
        poll_interrupt(&board.counter, 32)
    cdef int direction = drawn.directions & 3
    drawn.directions >>= 2
    drawn.left -= 1
    return direction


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

    A pillar remembers only the direction in which the walk last left it, which is what erases the loops.
    """
    cdef uint8_t *pillars = loose_pillars(board)
    cdef DirectionDraw drawn = DirectionDraw(0, 0)
    cdef Py_ssize_t first, pillar
    cdef int direction
    for first in range(lattice_size(board)):
        pillar = first
        while not pillars[pillar] & (ROOT | BORDER):
            direction = next_direction(board, &drawn)
            pillars[pillar] = <uint8_t> (1 << direction)
            pillar += board.offset[direction]
        pillar = first
        while not pillars[pillar] & (ROOT | BORDER):
            direction = lowest_bit(pillars[pillar])
            pillars[pillar] |= ROOT
            pillar += board.offset[direction]
            poll_interrupt(&board.counter, STEP_WORK)
        poll_interrupt(&board.counter, 1)
    return open_unwalled_doors(board, pillars)


cdef inline Py_ssize_t step_inside(Board *board, int *direction) noexcept nogil:
    """Take one of all the steps from the outside to a pillar: return the pillar, and set the direction."""
    cdef Py_ssize_t height = board.height - 1, width = board.width - 1
    cdef Py_ssize_t place = below(&board.stream, <uint32_t> (2 * (height + width)))
    cdef bint far_side = place % 2
    place //= 2
    if place < width:
        direction[0] = UP if far_side else DOWN
        return room_at(board, far_side * (height - 1), place)
    direction[0] = LEFT if far_side else RIGHT
    return room_at(board, place - width, far_side * (width - 1))


cdef inline int aldous_broder(Board *board) except -1 nogil:
    """Walk until every pillar has been met, and tie each on by the step that first came to it."""
    cdef uint8_t *pillars = loose_pillars(board)
    cdef DirectionDraw drawn = DirectionDraw(0, 0)
    cdef Py_ssize_t loose = (board.height - 1) * (board.width - 1), pillar = 0
    cdef int direction = UP
    while loose:
        if pillars[pillar] == BORDER:
            pillar = step_inside(board, &direction)
            poll_interrupt(&board.counter, STEP_WORK)
        if pillars[pillar] == FRESH:
            pillars[pillar] = door_back(direction)
            loose -= 1
        direction = next_direction(board, &drawn)
        pillar += board.offset[direction]
    return open_unwalled_doors(board, pillars)
