# A radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990): a priority queue for keys that never fall below the least.
#
#     least    1 0 1 1 0      An entry lies in the bucket of the highest bit in which its key differs from the least.
#     key      1 1 0 1 1      When the entries that tie with the least are gone, the lowest bucket is dealt out again
#     bucket     3            round its own least key, and each of its entries moves to a lower one.
#
# Entries that tie come out last in, first out, which takes A* straight across ground where all ways are equally good.

from libc.stdint cimport UINT64_MAX, int64_t, uint64_t

from core.heap cimport Entry, Heap, append_entry
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from simd.intrinsics cimport highest_bit, lowest_bit


# Start it zeroed. Keys are below 2**63.
ctypedef struct RadixHeap:
    uint64_t least
    uint64_t filled  # a bit for each bucket but the first
    int64_t count
    Heap buckets[64]  # unordered; the first holds the ties


cdef inline int file_entry(RadixHeap *heap, uint64_t key, int64_t item) except -1 nogil:
    cdef int bucket = highest_bit((key ^ heap.least) << 1 | 1)
    heap.filled |= 1ULL << bucket
    return append_entry(&heap.buckets[bucket], key, item)


cdef inline int radix_push(RadixHeap *heap, uint64_t key, int64_t item) except -1 nogil:
    """A key that rounding has put below the least counts as the least."""
    heap.count += 1
    return file_entry(heap, max(key, heap.least), item)


cdef inline int find_least(RadixHeap *heap, WorkCounter *counter) except -1 nogil:
    """Make `least` the lowest key of a heap that is not empty."""
    if has_ties(heap):
        return 0
    cdef int number = lowest_bit(heap.filled & ~1ULL)
    cdef Heap *bucket = &heap.buckets[number]
    cdef uint64_t least = UINT64_MAX
    cdef int64_t i, count = bucket.count
    for i in range(count):
        least = min(least, bucket.entries[i].key)
    heap.least, bucket.count = least, 0
    heap.filled ^= 1ULL << number
    for i in range(count):
        file_entry(heap, bucket.entries[i].key, bucket.entries[i].item)
    return poll_interrupt(counter, count)


cdef inline bint has_ties(const RadixHeap *heap) noexcept nogil:
    """Whether any entry has the key `least`."""
    return heap.buckets[0].count != 0


cdef inline Entry radix_pop(RadixHeap *heap) noexcept nogil:
    """Only while it `has_ties`."""
    heap.count -= 1
    heap.buckets[0].count -= 1
    return heap.buckets[0].entries[heap.buckets[0].count]


cdef inline void clear_radix_heap(RadixHeap *heap) noexcept nogil:
    cdef int bucket
    for bucket in range(64):
        heap.buckets[bucket].count = 0
    heap.least = heap.filled = heap.count = 0


cdef inline int drain_radix_heap(RadixHeap *heap, Heap *entries) except -1 nogil:
    """Make `entries` a list of all that it holds, and start it afresh."""
    cdef int64_t bucket, i
    entries.count = 0
    for bucket in range(64):
        for i in range(heap.buckets[bucket].count):
            append_entry(entries, heap.buckets[bucket].entries[i].key, heap.buckets[bucket].entries[i].item)
    clear_radix_heap(heap)
    return 0


cdef inline void release_radix_heap(RadixHeap *heap) noexcept nogil:
    cdef int bucket
    for bucket in range(64):
        release(heap.buckets[bucket].entries)
