# Dial's bucket queue (Dial, 1969) for keys that are floats: a ring of buckets, and a heap for what does not fit.
#
#     key ->         | current | +1 | +2 | ... | +63 | beyond
#     kept in          heap      ring, unsorted        heap
#
# While no step is shorter than a bucket is wide, the cells of one bucket cannot improve each other, so they need no
# order and the heap stays empty. It takes only the steps that are too short or too long for the ring, which makes
# any width correct, and a good one fast.

from libc.stdint cimport int64_t, uint64_t

from core.heap cimport Heap, append_entry, heap_push, key_of, value_of
from core.memory cimport release
from simd.intrinsics cimport lowest_bit


cdef enum:
    RING = 64

ctypedef struct BucketQueue:
    double per_width  # buckets per unit of key
    int64_t current  # counted without wrapping round the ring
    uint64_t filled  # a bit for each bucket of the ring
    Heap ring[RING]
    Heap heap


cdef inline void clear_queue(BucketQueue *queue) noexcept nogil:
    cdef int slot
    for slot in range(RING):
        queue.ring[slot].count = 0
    queue.current, queue.filled, queue.heap.count = -1, 0, 0


cdef inline void close_queue(BucketQueue *queue) noexcept nogil:
    cdef int slot
    for slot in range(RING):
        release(queue.ring[slot].entries)
    release(queue.heap.entries)


cdef inline int64_t bucket_of(const BucketQueue *queue, double key) noexcept nogil:
    return <int64_t> min(key * queue.per_width, 4e18)  # all that would overflow share the last bucket


cdef inline int enqueue(BucketQueue *queue, double key, int64_t item) except -1 nogil:
    cdef int64_t bucket = bucket_of(queue, key)
    if <uint64_t> (bucket - queue.current - 1) >= RING - 1:
        return heap_push(&queue.heap, key_of(key), item)
    queue.filled |= 1ULL << (bucket & RING - 1)
    return append_entry(&queue.ring[bucket & RING - 1], key_of(key), item)


cdef inline int64_t heap_bucket(const BucketQueue *queue) noexcept nogil:
    return bucket_of(queue, value_of(queue.heap.entries[0].key))


cdef inline Heap *next_bucket(BucketQueue *queue) noexcept nogil:
    """Move on to the next bucket that holds anything, and return its part in the ring. NULL if there is none."""
    cdef int turn = queue.current & RING - 1
    cdef uint64_t ahead = queue.filled >> turn | queue.filled << (RING - turn & RING - 1)
    if ahead:
        queue.current += lowest_bit(ahead)
        if queue.heap.count:
            queue.current = min(queue.current, heap_bucket(queue))
    elif queue.heap.count:
        queue.current = heap_bucket(queue)
    else:
        return NULL
    queue.filled &= ~(1ULL << (queue.current & RING - 1))
    return &queue.ring[queue.current & RING - 1]


cdef inline bint heap_is_due(const BucketQueue *queue, double bound) noexcept nogil:
    """Whether the heap's lowest key is in the current bucket, and not above `bound`."""
    return queue.heap.count and value_of(queue.heap.entries[0].key) <= bound and heap_bucket(queue) <= queue.current
