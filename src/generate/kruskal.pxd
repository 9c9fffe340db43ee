# Kruskal's algorithm: take all doors in a random order, and open each that joins two separate sets of rooms.
#
# A door is 2 * room for the one on that room's right, and 2 * room + 1 for the one below it. The sets are a
# union-find forest, in which a root is its own parent. Uniting a set with itself then changes nothing, so the main
# loop needs no branch.

from libc.stdint cimport uint8_t, uint32_t

from core.interrupt cimport poll_interrupt
from generate.board cimport DOOR_RIGHT, STEP_WORK, Board, lattice_size, room_at, scratch
from generate.random_stream cimport peek_below, shuffle_in
from simd.intrinsics cimport prefetch


cdef enum:
    DOORS_AHEAD = 32  # the order is known, so the sets of a later door can be on their direction from memory
    CACHED_DOORS = 1 << 19  # past this many, so can a later door's place in the shuffle


cdef inline Py_ssize_t shuffle_doors(Board *board, uint32_t *doors) except -1 nogil:
    cdef Py_ssize_t row, col, room, count = 0
    for row in range(board.height):
        for col in range(board.width):
            room = room_at(board, row, col)
            if count > CACHED_DOORS:
                prefetch(doors + peek_below(&board.stream, DOORS_AHEAD, <uint32_t> count + DOORS_AHEAD + 1))
                prefetch(doors + peek_below(&board.stream, DOORS_AHEAD + 1, <uint32_t> count + DOORS_AHEAD + 2))
            if col + 1 < board.width:
                shuffle_in(&board.stream, doors, <uint32_t> count, <uint32_t> (2 * room))
                count += 1
            if row + 1 < board.height:
                shuffle_in(&board.stream, doors, <uint32_t> count, <uint32_t> (2 * room + 1))
                count += 1
            poll_interrupt(&board.counter, 2 * STEP_WORK)
    return count


cdef inline uint32_t root_of(uint32_t *parents, uint32_t room) noexcept nogil:
    """Three hops nearly always arrive, and to take them blindly is cheaper than to mispredict a loop."""
    cdef uint32_t root = parents[parents[parents[room]]]
    while parents[root] != root:
        parents[root] = parents[parents[root]]
        root = parents[root]
    parents[room] = root
    return root


cdef inline int kruskal(Board *board) except -1 nogil:
    cdef Py_ssize_t size = lattice_size(board), item
    cdef uint32_t *parents = <uint32_t *> scratch(board, 3 * size * sizeof(uint32_t))
    cdef uint32_t *doors = parents + size
    cdef uint8_t *rooms = board.rooms
    cdef Py_ssize_t count = shuffle_doors(board, doors)
    cdef uint32_t stride = <uint32_t> board.stride, room, down, first, second
    for item in range(size):
        parents[item] = <uint32_t> item
        poll_interrupt(&board.counter, 1)
    for item in range(count):
        if item + DOORS_AHEAD < count:
            room = doors[item + DOORS_AHEAD] // 2
            prefetch(parents + room)
            prefetch(parents + room + stride)
            prefetch(rooms + room)
            room = doors[item + DOORS_AHEAD // 2] // 2
            prefetch(parents + parents[room])
            prefetch(parents + parents[room + stride])
        room, down = doors[item] // 2, doors[item] % 2
        first = root_of(parents, room)
        second = root_of(parents, room + 1 + down * (stride - 1))
        parents[max(first, second)] = min(first, second)
        rooms[room] |= (first != second) * (DOOR_RIGHT >> down)  # which is DOOR_DOWN for a door below
        poll_interrupt(&board.counter, 2 * STEP_WORK)
    return 0
