# The tiles that wait for a visit, about lowest key first: multi-level buckets (Denardo and Fox, 1979).
#
# A key is rounded to a rank, which is read in base 64. A node lies in the level of the highest digit in which its rank
# differs from the current one. When level 0 runs empty, the next bucket above is dealt out to the levels below it.
#
#       current  5 3 7       level 0   5 3 7 | 5 3 8 | ...        Each bucket is first in, first out.
#                            level 1   5 4 x | 5 5 x | ...
#                            level 2   6 x x | 7 x x | ...
#
# The order only saves work, since a tile that is visited too early is queued again. Nothing is allocated, so any
# thread can keep a queue.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t, uintptr_t

from core.heap cimport key_of
from simd.intrinsics cimport highest_bit, lowest_bit


cdef enum:
    DIGIT = 6  # bits
    LEVELS = 7
    PRECISION = 28  # the bits of a key's mantissa that its rank keeps

cdef struct Node:
    Node *next  # NULL unless it is in a queue
    Node *previous
    double key  # infinity unless it waits

ctypedef struct Queue:
    double bias
    uint64_t current
    int64_t count
    uint64_t in_use[LEVELS]  # a bit for each bucket that may hold anything. The others are not initialised.
    Node buckets[LEVELS][64]  # each the head of a circular list


cdef inline uint64_t rank_of(const Queue *queue, double key) noexcept nogil:
    """The bits of a float rise with its value. Adding the bias makes them do so evenly, as far as 2**28 widths."""
    return max(key_of(key + queue.bias) >> 52 - PRECISION, queue.current)


cdef inline void start_queue(Queue *queue, double width) noexcept nogil:
    """Keys that differ by less than `width` need no order."""
    cdef int level
    queue.bias, queue.current, queue.count = width * (1 << PRECISION), 0, 0
    queue.current = rank_of(queue, 0)
    for level in range(LEVELS):
        queue.in_use[level] = 0


cdef inline Node *either(bint condition, const Node *yes, const Node *no) noexcept nogil:
    """Without a branch, for a choice that is hard to predict."""
    return <Node *> (<uintptr_t> no ^ (<uintptr_t> no ^ <uintptr_t> yes) & -<uintptr_t> condition)


cdef inline void append(Queue *queue, Node *node, uint64_t rank) noexcept nogil:
    cdef unsigned level = <unsigned> highest_bit(rank ^ queue.current | 1) // DIGIT, digit = rank >> DIGIT * level & 63
    cdef Node *head = &queue.buckets[level][digit]
    cdef Node *last = either(queue.in_use[level] >> digit & 1, head.previous, head)
    queue.in_use[level] |= 1ULL << digit
    node.next, node.previous = head, last
    last.next = head.previous = node


cdef inline void unlink(Node *node) noexcept nogil:
    node.previous.next = node.next
    node.next.previous = node.previous


cdef inline void enqueue(Queue *queue, Node *node, double key) noexcept nogil:
    """Queue a node under a key that is lower than its own."""
    cdef uint64_t rank = rank_of(queue, key)
    if node.next == NULL:
        queue.count += 1
        append(queue, node, rank)
    elif rank < rank_of(queue, node.key):
        unlink(node)
        append(queue, node, rank)
    node.key = key


cdef inline Node *dequeue(Queue *queue, double *key) noexcept nogil:
    """Take the next node from a queue that is not empty."""
    cdef int level, digit
    cdef Node *head
    cdef Node *node
    while True:
        level = 0
        while not queue.in_use[level]:
            level += 1
        digit = lowest_bit(queue.in_use[level])
        head = &queue.buckets[level][digit]
        queue.current = (queue.current >> DIGIT * level & ~63ULL | digit) << DIGIT * level
        node = head.next
        if level == 0 and node != head:
            break
        queue.in_use[level] ^= 1ULL << digit
        while node != head:
            node = node.next
            append(queue, node.previous, rank_of(queue, node.previous.key))
    unlink(node)
    queue.in_use[0] ^= <uint64_t> (node.next == head) << digit
    queue.count -= 1
    key[0], node.key, node.next = node.key, INFINITY, NULL
    return node


cdef inline const Node *likely_next(const Queue *queue) noexcept nogil:
    """A node that will soon be taken, or NULL."""
    cdef const Node *head = &queue.buckets[0][lowest_bit(queue.in_use[0] | 1ULL << 63)]
    return head.next if queue.in_use[0] and head.next != head else NULL
