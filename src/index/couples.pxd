# A growing list of couples of non-negative int32s, which also serves as a heap ordered by the first of each.

from libc.stdint cimport int32_t, int64_t, uint64_t

from core.memory cimport resize


# Start it zeroed, and release `items` at the end.
ctypedef struct Couples:
    uint64_t *items
    Py_ssize_t count, room


cdef inline int32_t first_of(uint64_t couple) noexcept nogil:
    return <int32_t> (couple >> 32)


cdef inline int32_t second_of(uint64_t couple) noexcept nogil:
    return <int32_t> (couple & 0x7fffffff)


cdef inline int append(Couples *couples, int64_t first, int64_t second) except -1 nogil:
    if couples.count == couples.room:
        couples.items = <uint64_t *> resize(couples.items, (2 * couples.room + 32) * sizeof(uint64_t))
        couples.room = 2 * couples.room + 32
    couples.items[couples.count] = <uint64_t> first << 32 | <uint64_t> second
    couples.count += 1
    return 0


cdef inline int push(Couples *heap, int64_t first, int64_t second) except -1 nogil:
    append(heap, first, second)
    float_up(heap.items, heap.count - 1, heap.items[heap.count - 1])
    return 0


cdef inline uint64_t pop_least(Couples *heap) noexcept nogil:
    """The gap sinks to the bottom without a branch, and the last couple floats up from there, seldom far."""
    cdef uint64_t *items = heap.items
    cdef uint64_t least = items[0]
    cdef Py_ssize_t last = heap.count - 1, gap = 0, child = 1
    while child < last:
        child += items[child + 1] < items[child]
        items[gap] = items[child]
        gap, child = child, 2 * child + 1
    if gap < last:
        float_up(items, gap, items[last])
    heap.count = last
    return least


cdef inline void float_up(uint64_t *items, Py_ssize_t gap, uint64_t couple) noexcept nogil:
    while gap and couple < items[(gap - 1) >> 1]:
        items[gap] = items[(gap - 1) >> 1]
        gap = (gap - 1) >> 1
    items[gap] = couple
