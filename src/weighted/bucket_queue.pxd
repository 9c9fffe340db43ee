# The cells that Dijkstra's search has yet to leave, by distance: a ring of buckets, and a heap for the rest.
#
#     distance ->    | current | +1 | +2 | ... | +63 | beyond
#     kept in          heap      ring, unsorted        heap
#
# While no step is shorter than a bucket is wide, the cells of one bucket cannot improve each other, so they need no
# order and the heap stays empty. It takes only the steps that are too short or too long for the ring, which makes
# any width correct, and a good one fast.

from libc.stdint cimport int64_t, uint64_t

from simd.intrinsics cimport lowest_bit
from core.memory cimport release, resize


cdef enum:
    RING = 64

ctypedef struct Visit:
    double distance
    int64_t cell

ctypedef struct Visits:
    Visit *items
    int64_t count, capacity

ctypedef struct Agenda:
    double per_width  # buckets per unit of distance
    int64_t current  # counted without wrapping round the ring
    uint64_t filled  # a bit for each bucket of the ring
    Visits ring[RING]
    Visits heap


cdef inline int grow(Visits *visits) except -1 nogil:
    cdef int64_t capacity = 2 * visits.capacity + 16
    visits.items = <Visit *> resize(visits.items, capacity * sizeof(Visit))
    visits.capacity = capacity
    return 0


cdef inline int sift_in(Visits *heap, Visit visit) except -1 nogil:
    cdef int64_t hole = heap.count
    if hole == heap.capacity:
        grow(heap)
    heap.count += 1
    while hole and heap.items[hole - 1 >> 1].distance > visit.distance:
        heap.items[hole] = heap.items[hole - 1 >> 1]
        hole = hole - 1 >> 1
    heap.items[hole] = visit
    return 0


cdef inline Visit sift_out(Visits *heap) noexcept nogil:
    """Remove the nearest visit. The heap must hold one."""
    heap.count -= 1
    cdef Visit *items = heap.items
    cdef Visit nearest = items[0], last = items[heap.count]
    cdef int64_t hole = 0, child = 1, count = heap.count
    while child < count:
        child += items[child + 1].distance < items[child].distance  # at worst this reads `last`, still in place
        if items[child].distance >= last.distance:
            break
        items[hole] = items[child]
        hole, child = child, 2 * child + 1
    items[hole] = last
    return nearest


cdef inline int64_t bucket_of(const Agenda *agenda, double distance) noexcept nogil:
    return <int64_t> min(distance * agenda.per_width, 4e18)  # all that would overflow share the last bucket


cdef inline int schedule(Agenda *agenda, Visit visit) except -1 nogil:
    """Add a visit that belongs in the current bucket or a later one."""
    cdef int64_t bucket = bucket_of(agenda, visit.distance)
    if <uint64_t> (bucket - agenda.current - 1) >= RING - 1:
        return sift_in(&agenda.heap, visit)
    cdef Visits *visits = &agenda.ring[bucket & RING - 1]
    if visits.count == visits.capacity:
        grow(visits)
    visits.items[visits.count] = visit
    visits.count += 1
    agenda.filled |= 1ULL << (bucket & RING - 1)
    return 0


cdef inline Visits *advance(Agenda *agenda) noexcept nogil:
    """Move on to the next bucket that holds anything, and return its part in the ring. NULL if there is none."""
    cdef int turn = agenda.current & RING - 1
    cdef uint64_t ahead = agenda.filled >> turn | agenda.filled << (RING - turn & RING - 1)
    if ahead:
        agenda.current += lowest_bit(ahead)
        if agenda.heap.count:
            agenda.current = min(agenda.current, bucket_of(agenda, agenda.heap.items[0].distance))
    elif agenda.heap.count:
        agenda.current = bucket_of(agenda, agenda.heap.items[0].distance)
    else:
        return NULL
    agenda.filled &= ~(1ULL << (agenda.current & RING - 1))
    return &agenda.ring[agenda.current & RING - 1]


cdef inline bint heap_is_due(const Agenda *agenda, double bound) noexcept nogil:
    """Whether the heap's nearest visit is in the current bucket, and no farther than `bound`."""
    if not agenda.heap.count or agenda.heap.items[0].distance > bound:
        return False
    return bucket_of(agenda, agenda.heap.items[0].distance) == agenda.current


cdef inline void discard(Agenda *agenda) noexcept nogil:
    cdef int slot
    for slot in range(RING):
        release(agenda.ring[slot].items)
    release(agenda.heap.items)
