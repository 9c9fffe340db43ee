# Disjoint sets of the numbers from 0. Each points to an earlier one of its set, or to itself if it is the first.

from libc.stdint cimport int32_t

from core.interrupt cimport WorkCounter, poll_interrupt


cdef inline void unite(int32_t *earlier, int32_t one, int32_t other) noexcept nogil:
    """Rem's algorithm: climb from whichever number points later, and point it where the other does."""
    cdef int32_t later, one_next = earlier[one], other_next = earlier[other]
    while one_next != other_next:
        later, other = (one, other) if one_next > other_next else (other, one)
        one, other_next = max(one_next, other_next), min(one_next, other_next)
        earlier[later] = other_next
        one_next = earlier[one]


cdef inline int32_t number_sets(int32_t *earlier, Py_ssize_t size) except -1 nogil:
    """Replace each pointer by the label of its set, from 1 in the order of their firsts. Returns how many there are."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef int32_t count = 0, pointer
    cdef Py_ssize_t item
    for item in range(size):
        pointer = earlier[item]
        count += pointer == item
        earlier[item] = count
        earlier[item] = earlier[pointer]
        poll_interrupt(&counter, 1)
    return count
