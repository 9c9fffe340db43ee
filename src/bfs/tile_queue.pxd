# The tiles that wait to be settled, roughly lowest key first: a bucket queue (Dial, 1969).
#
# The order only saves work: a tile that is settled too early is queued again. So keys are rounded into a ring of
# buckets, each first in, first out, and a key past the ring's end goes into its last bucket.

from libc.stdint cimport int32_t, int64_t


cdef enum:
    BUCKETS = 64
    KEYS_PER_BUCKET = 8

# A node of a circular list. One that is in no list points to itself.
cdef struct Link:
    Link *next
    Link *previous
    int64_t key

ctypedef struct TileQueue:
    Link buckets[BUCKETS]
    int64_t current  # the lowest bucket that can hold anything, counted from key 0
    int32_t waiting


cdef inline void detach(Link *link) noexcept nogil:
    link.next = link.previous = link


cdef inline void start_queue(TileQueue *queue) noexcept nogil:
    cdef int bucket
    for bucket in range(BUCKETS):
        detach(&queue.buckets[bucket])
    queue.current = queue.waiting = 0


cdef inline void unlink(Link *link) noexcept nogil:
    link.previous.next = link.next
    link.next.previous = link.previous


cdef inline void enqueue(TileQueue *queue, Link *link, int64_t key) noexcept nogil:
    """Queue `link` under `key`, unless it already waits under a lower one."""
    cdef int64_t bucket = <size_t> key // KEYS_PER_BUCKET
    cdef Link *end
    if link.next == link:
        if not queue.waiting:
            queue.current = bucket
        queue.waiting += 1
    elif bucket >= <int64_t> (<size_t> link.key // KEYS_PER_BUCKET):
        link.key = min(link.key, key)
        return
    link.key = key
    unlink(link)
    end = &queue.buckets[min(max(bucket, queue.current), queue.current + BUCKETS - 1) & (BUCKETS - 1)]
    link.next, link.previous = end, end.previous
    end.previous.next = link
    end.previous = link


cdef inline Link *dequeue(TileQueue *queue) noexcept nogil:
    """The next tile of a queue that is not empty."""
    cdef Link *end = &queue.buckets[queue.current & (BUCKETS - 1)]
    while end.next == end:
        queue.current += 1
        end = &queue.buckets[queue.current & (BUCKETS - 1)]
    cdef Link *link = end.next
    unlink(link)
    detach(link)
    queue.waiting -= 1
    return link
