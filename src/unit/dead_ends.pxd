# Dead-end filling, before a long route through the corridor graph: a node with under two live neighbours is on no
# shortest route between others, so it dies, and the search need not enter it. Ties are as they were.
#
#       S . . . .        S . . # #
#       . # . # .   ->   # # . # #        Most of a maze lies in short dead ends, which a few dozen passes fill.
#       . # . . G        # # . . G
#
# A pass handles 256 nodes in a vector. The nodes are cut into 8 slabs, and slab b is bit b of each byte of a plane.
# A node's neighbours are then whole bytes away, as they are in the graph, and nothing has to be shifted.

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from unit.corridor_graph cimport EXIT_DOWN, EXIT_LEFT, EXIT_RIGHT, EXIT_UP, FRESH, TURN_DOWN, TURN_UP, Layout
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_zeros, release
from simd.intrinsics cimport Lanes, count_bits, lanes_and, lanes_load, lanes_or, lanes_store, load_word


cdef enum:
    VECTOR = 32  # bytes
    PADDING = 8 * VECTOR  # spare nodes that the slabs may cover past the last
    PIECE = 4096  # bytes between two looks for Ctrl-C
    PASSES = 4  # down and up, between two counts

# Each plane has a margin of one row on either side, where the slabs before and after it continue.
ctypedef struct Planes:
    Py_ssize_t size, pitch
    uint8_t *right  # nodes with that exit
    uint8_t *down
    uint8_t *ends  # of the route, which never die
    uint8_t *alive


cdef inline bint can_fill_dead_ends(const Layout *layout) noexcept nogil:
    return layout.count >= 8 * layout.pitch


cdef inline void wrap_margins(const Planes *planes, uint8_t *plane) noexcept nogil:
    cdef Py_ssize_t i, size = planes.size, pitch = planes.pitch
    for i in range(pitch):
        plane[i - pitch] = plane[size - pitch + i] << 1
    for i in range(pitch):
        plane[size + i] = plane[i] >> 1


cdef inline void pack_exits(
    const Planes *planes, const uint8_t *exits, Py_ssize_t begin, Py_ssize_t end
) noexcept nogil:
    cdef uint8_t *right = planes.right
    cdef uint8_t *down = planes.down
    cdef const uint8_t *nodes
    cdef uint8_t bit
    cdef Py_ssize_t slab, i
    for slab in range(8):
        bit, nodes = 1 << slab, exits + slab * planes.size
        for i in range(begin, end):
            right[i] |= bit if nodes[i] & EXIT_RIGHT else 0
            down[i] |= bit if nodes[i] & EXIT_DOWN else 0


cdef inline Lanes bytes_at(const uint8_t *plane, Py_ssize_t at) noexcept nogil:
    return lanes_load(<const uint16_t *> (plane + at))


cdef inline Lanes survivors(Planes planes, Py_ssize_t at) noexcept nogil:
    cdef Lanes up = lanes_and(bytes_at(planes.down, at - planes.pitch), bytes_at(planes.alive, at - planes.pitch))
    cdef Lanes down = lanes_and(bytes_at(planes.down, at), bytes_at(planes.alive, at + planes.pitch))
    cdef Lanes left = lanes_and(bytes_at(planes.right, at - 1), bytes_at(planes.alive, at - 1))
    cdef Lanes right = lanes_and(bytes_at(planes.right, at), bytes_at(planes.alive, at + 1))
    cdef Lanes straight = lanes_or(lanes_and(up, down), lanes_and(left, right))
    return lanes_or(lanes_or(straight, bytes_at(planes.ends, at)), lanes_and(lanes_or(up, down), lanes_or(left, right)))


cdef inline void fill_pass(Planes planes, Py_ssize_t at, Py_ssize_t onward) noexcept nogil:
    """Work in place, so that a dead end that runs along the pass dies whole.

    Each store waits for the next vector's loads: they overlap it by a byte, and would stall if they came after.
    """
    cdef Lanes done = survivors(planes, at), following
    for _ in range(planes.size // VECTOR - 1):
        following = survivors(planes, at + onward)
        lanes_store(<uint16_t *> (planes.alive + at), done)
        at, done = at + onward, following
    lanes_store(<uint16_t *> (planes.alive + at), done)
    wrap_margins(&planes, planes.alive)


cdef inline Py_ssize_t count_alive(const Planes *planes) noexcept nogil:
    cdef Py_ssize_t i, count = 0
    for i in range(planes.size // 8):
        count += count_bits(load_word(planes.alive + 8 * i))
    return count


cdef inline void close_exits(const Planes *planes, uint8_t *marks, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    """Take from each fresh node its exits to dead ones."""
    cdef const uint8_t *alive = planes.alive
    cdef uint8_t *nodes
    cdef uint8_t bit, closed
    cdef Py_ssize_t slab, i, pitch = planes.pitch
    for slab in range(8):
        bit, nodes = 1 << slab, marks + slab * planes.size
        for i in range(begin, end):
            closed = 0 if alive[i - pitch] & bit else <uint8_t> (EXIT_UP | TURN_UP)
            closed |= 0 if alive[i + pitch] & bit else <uint8_t> (EXIT_DOWN | TURN_DOWN)
            closed |= 0 if alive[i - 1] & bit else <uint8_t> EXIT_LEFT
            closed |= 0 if alive[i + 1] & bit else <uint8_t> EXIT_RIGHT
            nodes[i] &= ~(closed if nodes[i] & FRESH else <uint8_t> 0)


cdef inline int fill_dead_ends(
    const Layout *layout, const uint8_t *exits, uint8_t *marks, const Py_ssize_t *ends, WorkCounter *counter
) except -1 nogil:
    """Close the dead ends in `marks` that hold none of four `ends`, while that is quicker than searching them."""
    cdef Py_ssize_t size = (layout.count + PADDING - 1) // PADDING * VECTOR, margin = layout.pitch + VECTOR
    cdef Py_ssize_t spacing = (size + 2 * margin) & -VECTOR, i, alive = 8 * size, before = 9 * size
    cdef uint8_t *block = <uint8_t *> allocate_zeros(4 * spacing + margin)
    cdef uint8_t *first = block + margin - (<size_t> (block + margin) & VECTOR - 1)
    cdef Planes planes = Planes(size, layout.pitch, first, first + spacing, first + 2 * spacing, first + 3 * spacing)
    try:
        for i in range((size + PIECE - 1) // PIECE):
            pack_exits(&planes, exits, i * PIECE, min((i + 1) * PIECE, size))
            poll_interrupt(counter, PIECE)
        for i in range(4):
            planes.ends[ends[i] % size] |= 1 << ends[i] // size
        memset(planes.alive, 0xFF, size)
        wrap_margins(&planes, planes.right)
        wrap_margins(&planes, planes.down)
        wrap_margins(&planes, planes.alive)
        while 6 * (before - alive) > size:
            for _ in range(PASSES):
                fill_pass(planes, 0, VECTOR)
                fill_pass(planes, size - VECTOR, -VECTOR)
                poll_interrupt(counter, size)
            before, alive = alive, count_alive(&planes)
        for i in range((size + PIECE - 1) // PIECE):
            close_exits(&planes, marks, i * PIECE, min((i + 1) * PIECE, size))
            poll_interrupt(counter, PIECE)
    finally:
        release(block)
    return 0
