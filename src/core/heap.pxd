# A binary min-heap of items by a 64-bit key, on a growing list that also serves unordered.
#
# A double that is not negative sorts as its bits do, so `key_of` makes it a key.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from core.memory cimport resize


ctypedef struct Entry:
    uint64_t key
    int64_t item

# Start it zeroed, and release `entries` at the end.
ctypedef struct Heap:
    Entry *entries
    int64_t count, capacity


cdef inline uint64_t key_of(double value) noexcept nogil:
    cdef uint64_t key
    memcpy(&key, &value, 8)
    return key


cdef inline double value_of(uint64_t key) noexcept nogil:
    cdef double value
    memcpy(&value, &key, 8)
    return value


cdef inline int grow_heap(Heap *heap) except -1 nogil:
    cdef int64_t capacity = 2 * heap.capacity + 32
    heap.entries = <Entry *> resize(heap.entries, capacity * sizeof(Entry))
    heap.capacity = capacity
    return 0


cdef inline int append_entry(Heap *heap, uint64_t key, int64_t item) except -1 nogil:
    """Add at the end, for a list that needs no order."""
    if heap.count == heap.capacity:
        grow_heap(heap)
    heap.entries[heap.count] = Entry(key, item)
    heap.count += 1
    return 0


cdef inline int heap_push(Heap *heap, uint64_t key, int64_t item) except -1 nogil:
    if heap.count == heap.capacity:
        grow_heap(heap)
    heap.count += 1
    sift_up(heap.entries, heap.count - 1, Entry(key, item))
    return 0


cdef inline Entry heap_pop(Heap *heap) noexcept nogil:
    """Remove the entry with the least key. The gap sinks to the bottom without a branch, and the last entry rises."""
    cdef Entry *entries = heap.entries
    cdef Entry least = entries[0]
    cdef int64_t last = heap.count - 1, gap = 0, child = 1
    while child < last:
        child += entries[child + 1].key < entries[child].key
        entries[gap] = entries[child]
        gap, child = child, 2 * child + 1
    if gap < last:
        sift_up(entries, gap, entries[last])
    heap.count = last
    return least


cdef inline void sift_up(Entry *entries, int64_t gap, Entry entry) noexcept nogil:
    while gap and entry.key < entries[(gap - 1) >> 1].key:
        entries[gap] = entries[(gap - 1) >> 1]
        gap = (gap - 1) >> 1
    entries[gap] = entry
