# Kruskal's algorithm: take all doors in a random order, and open each that joins two separate sets of rooms.
#
# A door is 2 * room for the one on that room's right, and 2 * room + 1 for the one below it. The sets are a
# union-find forest, in which a root holds minus the size of its set.

from libc.stdint cimport int32_t, uint8_t, uint32_t

from carve_board cimport DOOR_DOWN, DOOR_RIGHT, STEP_WORK, Board, fill_bytes, lattice_size, room_at, scratch
from interrupt cimport spend
from intrinsics cimport prefetch
from random_stream cimport shuffle_in


cdef enum:
    DOORS_AHEAD = 16  # the order is known, so the sets of a later door can be on their way from memory


cdef inline Py_ssize_t shuffle_doors(Board *board, uint32_t *doors) except -1 nogil:
    cdef Py_ssize_t row, col, room, count = 0
    for row in range(board.height):
        for col in range(board.width):
            room = room_at(board, row, col)
            if col + 1 < board.width:
                shuffle_in(&board.stream, doors, <uint32_t> count, <uint32_t> (2 * room))
                count += 1
            if row + 1 < board.height:
                shuffle_in(&board.stream, doors, <uint32_t> count, <uint32_t> (2 * room + 1))
                count += 1
            spend(&board.pace, 2 * STEP_WORK)
    return count


cdef inline int32_t root_of(int32_t *parents, int32_t room) noexcept nogil:
    cdef int32_t root = room
    while parents[root] >= 0:
        root = parents[root]
    if root != room:
        parents[room] = root
    return root


cdef inline int kruskal(Board *board) except -1 nogil:
    cdef Py_ssize_t size = lattice_size(board), stride = board.stride, item
    cdef int32_t *parents = <int32_t *> scratch(board, 3 * size * sizeof(int32_t))
    cdef uint32_t *doors = <uint32_t *> (parents + size)
    cdef Py_ssize_t count = shuffle_doors(board, doors)
    cdef int32_t room, larger, smaller
    cdef bint down
    fill_bytes(board, <uint8_t *> parents, -1, size * sizeof(int32_t))
    for item in range(count):
        if item + DOORS_AHEAD < count:
            prefetch(parents + doors[item + DOORS_AHEAD] // 2)
            prefetch(parents + doors[item + DOORS_AHEAD] // 2 + stride)
        room, down = doors[item] // 2, doors[item] % 2
        larger = root_of(parents, room)
        smaller = root_of(parents, room + <int32_t> (stride if down else 1))
        if larger != smaller:
            if parents[larger] > parents[smaller]:
                larger, smaller = smaller, larger
            parents[larger] += parents[smaller]
            parents[smaller] = larger
            board.rooms[room] |= DOOR_DOWN if down else DOOR_RIGHT
        spend(&board.pace, 2 * STEP_WORK)
    return 0
