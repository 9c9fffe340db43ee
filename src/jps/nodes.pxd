# The open list of the jump point search: a ring of buckets, each a stack linked through one pool of nodes.
#
# A bit for each bucket says whether it holds anything, so `pop` passes 64 empty buckets a step, and `clear` need not
# touch them. A node must be pushed into the last popped bucket or one at most SPAN after it.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from simd.intrinsics cimport lowest_bit
from core.memory cimport resize


cdef enum:
    WORDS = 64
    BUCKETS = 64 * WORDS
    SPAN = BUCKETS - 64
    NO_NODE = -1

ctypedef struct Node:
    uint64_t label
    int32_t row, col
    int64_t below  # the next node of its bucket, or of the spare ones

ctypedef struct Queue:
    Node *nodes
    int64_t capacity, used, spare
    int64_t waiting
    uint64_t bucket  # the last one popped, counted without wrapping round the ring
    uint64_t filled[WORDS]
    int64_t tops[BUCKETS]  # meaningful only where `filled`


cdef inline void clear(Queue *queue, uint64_t first_bucket) noexcept nogil:
    memset(queue.filled, 0, sizeof(queue.filled))
    queue.used, queue.spare, queue.waiting, queue.bucket = 0, NO_NODE, 0, first_bucket


cdef inline int reserve(Queue *queue, int64_t pushes) except -1 nogil:
    """Make room for that many calls of `push`."""
    cdef int64_t item
    if queue.waiting + pushes <= queue.used:
        return 0
    if queue.used + pushes > queue.capacity:
        queue.nodes = <Node *> resize(queue.nodes, 2 * (queue.used + pushes) * sizeof(Node))
        queue.capacity = 2 * (queue.used + pushes)
    for item in range(queue.used, queue.used + pushes):
        queue.nodes[item].below = queue.spare
        queue.spare = item
    queue.used += pushes
    return 0


cdef inline void push(Queue *queue, uint64_t bucket, uint64_t label, int64_t row, int64_t col) noexcept nogil:
    cdef uint64_t slot = bucket % BUCKETS, word = queue.filled[slot >> 6]
    cdef int64_t item = queue.spare, all_ones_if_empty = <int64_t> (word >> (slot & 63) & 1) - 1
    queue.spare = queue.nodes[item].below
    queue.nodes[item] = Node(label, <int32_t> row, <int32_t> col, queue.tops[slot] | all_ones_if_empty)
    queue.tops[slot] = item
    queue.filled[slot >> 6] = word | 1ULL << (slot & 63)
    queue.waiting += 1


cdef inline Node pop(Queue *queue) noexcept nogil:
    """The newest node of the lowest bucket. One must be waiting."""
    cdef uint64_t group = queue.bucket >> 6
    while not queue.filled[group % WORDS]:
        group += 1
    cdef uint64_t word = queue.filled[group % WORDS]
    queue.bucket = group << 6 | lowest_bit(word)
    cdef int64_t item = queue.tops[queue.bucket % BUCKETS]
    cdef Node node = queue.nodes[item]
    queue.tops[queue.bucket % BUCKETS] = node.below
    queue.filled[group % WORDS] = word & word - (node.below == NO_NODE)
    queue.nodes[item].below = queue.spare
    queue.spare = item
    queue.waiting -= 1
    return node
