# What every generator works on.
#
# Terrain is written straight into `cells`. A perfect maze is first made on a lattice of rooms, one byte each, which
# is a quarter of the size and has a border in place of bounds checks. `paint` then spreads it over the cells:
#
#     B B B B
#     . < < B        .....       < ^ > v  the room has a door on that side
#     ^ ^ ^ B   ->   .#.#.       B        border; one column of it serves both sides
#     B B B B        .#.#.
#
# A door is open if the room on either side says so. A room is FRESH until a generator gives it a door or a mark.
# A lattice whose maze is within the size limit has fewer than 2**32 bytes, so lists of rooms are uint32.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from core.grid cimport DOWN, LEFT, RIGHT, UP, flat_offset
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_big, release
from generate.random_stream cimport Stream, below
from simd.intrinsics cimport lowest_bit


cdef enum:  # the bits of a room
    FRESH = 0
    DOOR_UP = 1 << UP
    DOOR_LEFT = 1 << LEFT
    DOOR_DOWN = 1 << DOWN
    DOOR_RIGHT = 1 << RIGHT
    ALL_DOORS = DOOR_UP | DOOR_LEFT | DOOR_DOWN | DOOR_RIGHT
    ROOT = 1 << 4  # in the maze, though it has no door yet
    JOINED = ALL_DOORS | ROOT
    FRONTIER = 1 << 5
    BORDER = 1 << 6

cdef enum:
    OPEN = 0
    WALL = 1
    DIE = 12  # a roll below this divides evenly among 1, 2, 3 or 4 directions
    STEP_WORK = 4  # what a step that may miss the cache reports to `poll_interrupt`
    FILL_CHUNK = 1 << 20

ctypedef struct Board:
    uint8_t *cells
    Py_ssize_t rows, cols
    uint8_t *rooms
    Py_ssize_t height, width, stride  # of the lattice, in rooms
    Py_ssize_t offset[4]  # from a room to its neighbour, by direction
    uint8_t rolled_direction[ALL_DOORS + 1][DIE]  # by set of directions and roll
    uint64_t density  # in 2**-32ths
    Py_ssize_t room_size
    Stream stream
    WorkCounter counter
    void *scratch
    size_t scratch_size

ctypedef int (*Carve)(Board *board) except -1 nogil


cdef inline void open_board(Board *board, Py_ssize_t height, Py_ssize_t width) noexcept nogil:
    """Prepare a board with a lattice of height x width rooms. It serves many mazes, and needs `close_board`."""
    cdef int direction, directions, left, roll
    memset(board, 0, sizeof(Board))
    board.height, board.width, board.stride = height, width, width + 1
    for direction in range(4):
        board.offset[direction] = flat_offset(direction, board.stride)
    for directions in range(1, ALL_DOORS + 1):
        left = directions
        for roll in range(DIE):
            board.rolled_direction[directions][roll] = <uint8_t> lowest_bit(left)
            left = left & (left - 1) or directions


cdef inline void close_board(Board *board) noexcept nogil:
    release(board.rooms)
    release(board.scratch)


cdef inline void *scratch(Board *board, size_t size) except NULL nogil:
    """Working memory that the board owns, good until the next call."""
    if size > board.scratch_size:
        release(board.scratch)
        board.scratch, board.scratch_size = NULL, 0
        board.scratch = allocate_big(size)
        board.scratch_size = size
    return board.scratch


cdef inline int fill_bytes(Board *board, uint8_t *target, int value, Py_ssize_t count) except -1 nogil:
    """A memset that Ctrl-C can stop."""
    cdef Py_ssize_t chunk
    while count:
        chunk = min(count, <Py_ssize_t> FILL_CHUNK)
        memset(target, value, chunk)
        target += chunk
        count -= chunk
        poll_interrupt(&board.counter, chunk)
    return 0


# The lattice

cdef inline Py_ssize_t lattice_size(const Board *board) noexcept nogil:
    return (board.height + 2) * board.stride


cdef inline Py_ssize_t room_at(const Board *board, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return (row + 1) * board.stride + col


cdef inline uint32_t *room_list(Board *board) except NULL nogil:
    """Scratch memory for a list of all rooms, and one more."""
    return <uint32_t *> scratch(board, (board.height * board.width + 1) * sizeof(uint32_t))


cdef inline int fence(Board *board, uint8_t *lattice, Py_ssize_t height, Py_ssize_t width) except -1 nogil:
    """Make the top left height x width of a lattice FRESH, and the rest BORDER."""
    cdef Py_ssize_t row
    fill_bytes(board, lattice, BORDER, lattice_size(board))
    for row in range(height):
        fill_bytes(board, lattice + room_at(board, row, 0), FRESH, width)
    return 0


cdef inline int clear_rooms(Board *board) except -1 nogil:
    if board.rooms == NULL:
        board.rooms = <uint8_t *> allocate_big(lattice_size(board))
    return fence(board, board.rooms, board.height, board.width)


cdef inline Py_ssize_t random_room(Board *board) noexcept nogil:
    cdef Py_ssize_t number = below(&board.stream, <uint32_t> (board.height * board.width))
    return room_at(board, number // board.width, number % board.width)


cdef inline int if_fresh(uint32_t room, int door) noexcept nogil:
    """`door` or 0. Only FRESH - 1 has bits above its byte; a comparison would become a mispredicted branch."""
    return (room - 1) >> 8 & door


cdef inline int fresh_neighbours(const uint8_t *rooms, Py_ssize_t room, Py_ssize_t stride) noexcept nogil:
    """The set of directions from a room to FRESH neighbours."""
    return (
        if_fresh(rooms[room - stride], DOOR_UP) | if_fresh(rooms[room - 1], DOOR_LEFT)
        | if_fresh(rooms[room + stride], DOOR_DOWN) | if_fresh(rooms[room + 1], DOOR_RIGHT)
    )


cdef inline int joined_neighbours(const uint8_t *rooms, Py_ssize_t room, Py_ssize_t stride) noexcept nogil:
    """The set of directions from a room to neighbours that are already in the maze."""
    return (
        (rooms[room - stride] & JOINED != 0) << UP | (rooms[room - 1] & JOINED != 0) << LEFT
        | (rooms[room + stride] & JOINED != 0) << DOWN | (rooms[room + 1] & JOINED != 0) << RIGHT
    )


cdef inline int random_direction(Board *board, int directions) noexcept nogil:
    """One of a set. The roll does not depend on the set, so the CPU makes it while it waits for that."""
    return board.rolled_direction[directions][below(&board.stream, DIE)]


cdef inline uint8_t door_back(int direction) noexcept nogil:
    """The door through which a step in this direction comes in."""
    return <uint8_t> (1 << (direction ^ 2))


cdef inline Py_ssize_t enter(Board *board, Py_ssize_t room, int direction) noexcept nogil:
    """Step to a FRESH neighbour, giving it its door back, and return it."""
    room += board.offset[direction]
    board.rooms[room] = door_back(direction)
    return room


cdef inline int paint(Board *board) except -1 nogil:
    """Spread the lattice over the cells. The spare row or column of an even side is wall."""
    cdef Py_ssize_t cols = board.cols, last = board.width - 1, stride = board.stride, row, col
    cdef const uint8_t *rooms
    cdef uint8_t *line
    for row in range(board.rows):
        rooms = board.rooms + room_at(board, row // 2, 0)
        line = board.cells + row * cols
        line[cols - 1] = WALL
        if row % 2 == 0:
            for col in range(last):
                line[2 * col], line[2 * col + 1] = OPEN, not (rooms[col] & DOOR_RIGHT | rooms[col + 1] & DOOR_LEFT)
            line[2 * last] = OPEN
        else:
            for col in range(last):
                line[2 * col], line[2 * col + 1] = not (rooms[col] & DOOR_DOWN | rooms[col + stride] & DOOR_UP), WALL
            line[2 * last] = not (rooms[last] & DOOR_DOWN | rooms[last + stride] & DOOR_UP)
        poll_interrupt(&board.counter, cols)
    return 0
