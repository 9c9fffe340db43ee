# The open and closed lists of the jump point search. Both are chains through one pool of nodes, so a search needs
# memory only for the cells at which it stops, and nothing in proportion to the grid.
#
#     spare --push--> open: a ring of buckets by estimate --pop--> closed: a hash table by cell
#       ^------------------------------------------------ if its cell is closed already, by a way as short
#
# The open list is a bucket queue (Dial, 1969). Each bucket is a stack, and a bit says whether it holds anything, so
# 64 empty ones are passed in a step. A node is pushed into the lowest bucket or one less than SPAN after it.

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from core.grid cimport Cell
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_zeros, allocated, release, resize
from simd.intrinsics cimport load_word, lowest_bit, store_word


cdef enum:
    WORDS = 64
    BUCKETS = 64 * WORDS
    SPAN = BUCKETS - 128
    NO_NODE = 0
    FIRST_NODES = 448
    MANY_NODES = 1 << 15  # from which the pool grows more slowly
    FIRST_SLOTS = 1024
    SLOTS_A_NODE = 4  # at least, so that few chains have to be walked

ctypedef struct Node:
    uint64_t label  # the length from the start, shifted up, and the direction of arrival
    Cell cell
    uint32_t parent
    uint32_t next  # in its chain

ctypedef struct Nodes:
    Node *pool
    int64_t capacity, used  # those used are open, closed or spare
    uint32_t spare
    int64_t open_count, closed_count
    uint32_t *slots
    uint32_t slot_mask
    uint64_t bucket  # none lower holds a node; counted without wrapping round the ring
    uint64_t filled[WORDS]
    uint32_t tops[BUCKETS]  # meaningful only where `filled`


cdef inline int start_nodes(Nodes *nodes, uint64_t first_bucket) except -1 nogil:
    """`pool` and `slots` must be NULL, as `release_nodes` leaves them."""
    nodes.capacity, nodes.used, nodes.spare = 0, 1, NO_NODE
    nodes.open_count, nodes.closed_count, nodes.bucket = 0, 0, first_bucket
    memset(nodes.filled, 0, sizeof(nodes.filled))
    nodes.slot_mask = FIRST_SLOTS - 1
    nodes.slots = <uint32_t *> allocate_zeros(FIRST_SLOTS * sizeof(uint32_t))
    return 0


cdef inline void release_nodes(Nodes *nodes) noexcept nogil:
    release(nodes.pool)
    release(nodes.slots)
    nodes.pool, nodes.slots = NULL, NULL


cdef inline int reserve(Nodes *nodes, int64_t count) except -1 nogil:
    """Make room for that many calls of `push`. It may move the pool."""
    if nodes.used + count <= nodes.capacity:
        return 0
    if (nodes.used + count) >> 32:
        allocated(NULL)
    nodes.capacity = max((4 if nodes.used < MANY_NODES else 2) * (nodes.used + count), <int64_t> FIRST_NODES)
    nodes.pool = <Node *> resize(nodes.pool, nodes.capacity * sizeof(Node))
    nodes.pool[NO_NODE].next = NO_NODE
    return 0


# The open list

cdef inline void push(Nodes *nodes, uint64_t bucket, uint64_t label, uint64_t cell, uint32_t parent) noexcept nogil:
    """`cell` is the bytes of a Cell. A spare node is used if there is one, and nothing branches."""
    cdef uint64_t place = bucket % BUCKETS, word = nodes.filled[place >> 6]
    cdef uint32_t below = nodes.tops[place] & -<uint32_t> (word >> (place & 63) & 1)
    cdef int64_t is_new = nodes.spare == NO_NODE, item = nodes.spare | nodes.used & -is_new
    cdef Node *node = nodes.pool + item
    nodes.spare = nodes.pool[nodes.spare].next
    nodes.used += is_new
    node.label, node.parent, node.next = label, parent, below
    store_word(&node.cell, cell)
    nodes.tops[place] = <uint32_t> item
    nodes.filled[place >> 6] = word | 1ULL << (place & 63)
    nodes.open_count += 1


cdef inline uint64_t lowest_bucket(Nodes *nodes) noexcept nogil:
    """Move on to the lowest bucket that holds a node. There must be one."""
    cdef uint64_t group = nodes.bucket >> 6
    while not nodes.filled[group % WORDS]:
        group += 1
    nodes.bucket = group << 6 | lowest_bit(nodes.filled[group % WORDS])
    return nodes.bucket


cdef inline bint can_pop(const Nodes *nodes) noexcept nogil:
    """Whether a node is left among the 64 buckets round the one that `lowest_bucket` found."""
    return nodes.filled[(nodes.bucket >> 6) % WORDS] != 0


cdef inline uint32_t pop(Nodes *nodes) noexcept nogil:
    """The newest node of the lowest bucket, for `close` or `discard`."""
    cdef uint64_t group = (nodes.bucket >> 6) % WORDS, word = nodes.filled[group]
    cdef uint64_t place = group << 6 | lowest_bit(word)
    cdef uint32_t item = nodes.tops[place], below = nodes.pool[item].next
    nodes.tops[place] = below
    nodes.filled[group] = word & word - (below == NO_NODE)
    nodes.open_count -= 1
    return item


cdef inline void discard(Nodes *nodes, uint32_t item) noexcept nogil:
    nodes.pool[item].next, nodes.spare = nodes.spare, item


# The closed list

cdef inline uint32_t *slot_of(const Nodes *nodes, Cell cell) noexcept nogil:
    """Rows are scattered by Fibonacci hashing. The cells of a row stay side by side, for the cache."""
    return nodes.slots + (<uint32_t> (<uint64_t> cell.row * 0x9E3779B97F4A7C15ULL >> 32) + cell.col & nodes.slot_mask)


cdef inline bint close(Nodes *nodes, uint32_t item, uint64_t ignored_bits) noexcept nogil:
    """Close a node, unless its cell is closed with a label as low. It then hides any older node of that cell."""
    cdef Node *pool = nodes.pool
    cdef uint32_t *slot = slot_of(nodes, pool[item].cell)
    cdef uint32_t other = slot[0]
    while other != NO_NODE and load_word(&pool[other].cell) != load_word(&pool[item].cell):
        other = pool[other].next
    if other != NO_NODE and pool[other].label <= pool[item].label | ignored_bits:
        return False
    pool[item].next, slot[0] = slot[0], item
    nodes.closed_count += 1
    return True


cdef inline int grow_slots(Nodes *nodes, WorkCounter *counter) except -1 nogil:
    """Keep the table sparse. Each chain splits into new ones and keeps its order."""
    cdef uint64_t old_count = <uint64_t> nodes.slot_mask + 1, i
    if <uint64_t> nodes.closed_count * SLOTS_A_NODE < old_count or old_count >> 32:
        return 0
    nodes.slots = <uint32_t *> resize(nodes.slots, 4 * old_count * sizeof(uint32_t))
    nodes.slot_mask = <uint32_t> (4 * old_count - 1)
    cdef uint32_t item
    cdef uint32_t *end
    for i in range(old_count):
        item = nodes.slots[i]
        nodes.slots[i] = nodes.slots[i + old_count] = NO_NODE
        nodes.slots[i + 2 * old_count] = nodes.slots[i + 3 * old_count] = NO_NODE
        while item != NO_NODE:
            end = slot_of(nodes, nodes.pool[item].cell)
            while end[0] != NO_NODE:
                end = &nodes.pool[end[0]].next
            end[0] = item
            end = &nodes.pool[item].next
            item, end[0] = end[0], NO_NODE
        poll_interrupt(counter, 4)
    return 0
