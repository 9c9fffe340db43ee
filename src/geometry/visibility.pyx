"""`visible` and `smooth`. Smoothing is string pulling (post-smoothing; Botea, Mueller and Schaeffer, 2004).

    p o o o c o o j       1. From each waypoint p, gallop along the route to a cell j that p sees, and whose successor
    # # # # # . . . o        it does not. That takes a logarithmic number of rays, where trying each cell is quadratic.
    # # # # # # . . n     2. j overshoots the corner. Slide it back, as far as it still sees the next waypoint n, to
                             the cell c that makes p, c, n shortest.

The waypoints are a stack. Before one is pushed, the top is popped for as long as the one under it sees the newcomer.
So each sees the next, and none can be dropped. Floats only choose among cells; what is visible is decided in integers.
"""

import numpy as np

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from core.grid cimport Cell, Grid, is_open
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, release
from geometry.line_of_sight cimport Terrain, cost_bits, flat_index, sees

ctypedef struct Smoother:
    Terrain terrain
    const Cell *route
    Py_ssize_t last
    Py_ssize_t *waypoints  # as places in the route
    Py_ssize_t count


cdef inline Terrain terrain_of(const uint8_t[:, ::1] walls) noexcept:
    return Terrain(Grid(&walls[0, 0], walls.shape[0], walls.shape[1]), NULL, 0, WorkCounter(0))


def sees_one(const uint8_t[:, ::1] walls, int32_t a_row, int32_t a_col, int32_t b_row, int32_t b_col):
    """Whether one cell of the grid sees another."""
    cdef Terrain terrain = terrain_of(walls)
    cdef bint seen
    with nogil:
        seen = sees(&terrain, Cell(a_row, a_col), Cell(b_row, b_col), 0)
    return seen


def sees_each(const uint8_t[:, ::1] walls, const int32_t[:, :] a, const int32_t[:, :] b, uint8_t[::1] seen):
    """Fills `seen` for pairs of cells of the grid."""
    cdef Terrain terrain = terrain_of(walls)
    cdef Py_ssize_t pair
    with nogil:
        for pair in range(seen.shape[0]):
            seen[pair] = sees(&terrain, Cell(a[pair, 0], a[pair, 1]), Cell(b[pair, 0], b[pair, 1]), 0)


cdef inline int64_t squared_distance(Cell a, Cell b) noexcept nogil:
    cdef int64_t rows = b.row - a.row, cols = b.col - a.col
    return rows * rows + cols * cols


cdef inline double distance(Cell a, Cell b) noexcept nogil:
    return sqrt(<double> squared_distance(a, b))


cdef Py_ssize_t first_fault(Smoother *s) except -2 nogil:
    """The first cell of the route that is not open, or ends a jump that is blocked; else -1."""
    cdef Py_ssize_t here
    for here in range(s.last + 1):
        if not is_open(&s.terrain.grid, s.route[here]):
            return here
        if here and squared_distance(s.route[here - 1], s.route[here]) > 2:
            if not sees(&s.terrain, s.route[here - 1], s.route[here], 0):
                return here
        poll_interrupt(&s.terrain.counter, 1)
    return -1


cdef int can_join(Smoother *s, Py_ssize_t here, Py_ssize_t there) except -1 nogil:
    """Whether a straight line may replace the route between two of its places. The ray starts `here`."""
    cdef Py_ssize_t place, first = min(here, there), last = max(here, there)
    cdef uint64_t dearest = 0
    if last - first <= 1:
        return True
    if s.terrain.cost_size:
        for place in range(first, last + 1):
            dearest = max(dearest, cost_bits(&s.terrain, flat_index(&s.terrain, s.route[place])))
            poll_interrupt(&s.terrain.counter, 1)
    return sees(&s.terrain, s.route[here], s.route[there], dearest)


cdef Py_ssize_t gallop(Smoother *s, Py_ssize_t anchor, Py_ssize_t seen, Py_ssize_t end) except -1 nogil:
    """From `seen` towards `end`, a place that joins `anchor` while the next does not, or else `end`."""
    cdef Py_ssize_t sign = 1 if end > anchor else -1, stride = 1, hidden = end + sign
    cdef bint doubling = True
    while sign * (hidden - seen) > 1:
        stride = min(stride, sign * (end - seen)) if doubling else sign * (hidden - seen) // 2
        if can_join(s, seen + sign * stride, anchor):
            seen += sign * stride
            stride *= 2
        else:
            hidden, doubling = seen + sign * stride, False
    return seen


cdef int push(Smoother *s, Py_ssize_t place) except -1 nogil:
    while s.count > 1 and can_join(s, place, s.waypoints[s.count - 2]):
        s.count -= 1
    s.waypoints[s.count] = place
    s.count += 1
    return 0


cdef Py_ssize_t tightest(Smoother *s, Py_ssize_t before, Py_ssize_t place, Py_ssize_t after) except -1 nogil:
    """The place to put for a waypoint between two others: `place`, or an earlier one that is shorter."""
    cdef Py_ssize_t other, best = place
    cdef double length, least = distance(s.route[before], s.route[place]) + distance(s.route[place], s.route[after])
    for other in range(gallop(s, after, place, before + 1), place):
        length = distance(s.route[before], s.route[other]) + distance(s.route[other], s.route[after])
        if length < least:
            best, least = other, length
        poll_interrupt(&s.terrain.counter, 4)
    return best if best != place and can_join(s, best, before) and can_join(s, best, after) else place


cdef int pull_string(Smoother *s) except -1 nogil:
    cdef Py_ssize_t waypoint, found, place = 0
    push(s, 0)
    if s.last == 0:
        return 0
    if can_join(s, 0, s.last):
        return push(s, s.last)
    while place < s.last:
        place = gallop(s, place, place + 1, s.last)
        push(s, place)
    found, s.count = s.count, 1  # the stack is built again in place, never ahead of what is being read
    for waypoint in range(1, found - 1):
        push(s, tightest(s, s.waypoints[s.count - 1], s.waypoints[waypoint], s.waypoints[waypoint + 1]))
    return push(s, s.last)


def smooth(const uint8_t[:, ::1] walls, const uint8_t[:, ::1] cost_bytes, const int32_t[:, ::1] route):
    """The waypoints as an (n, 2) array, or else the number of the route's first cell that is at fault.

    `cost_bytes` is None, or a view as bytes of the costs, which are positive on open cells.
    """
    cdef Smoother s = Smoother(terrain_of(walls), <const Cell *> &route[0, 0], route.shape[0] - 1, NULL, 0)
    cdef Py_ssize_t fault, waypoint
    cdef int32_t[:, ::1] cells
    if cost_bytes is not None:
        s.terrain.costs, s.terrain.cost_size = &cost_bytes[0, 0], cost_bytes.shape[1] // walls.shape[1]
    s.waypoints = <Py_ssize_t *> allocate(route.shape[0] * sizeof(Py_ssize_t))
    try:
        with nogil:
            fault = first_fault(&s)
            if fault < 0:
                pull_string(&s)
        if fault >= 0:
            return fault
        cells = result = np.empty((s.count, 2), np.int32)
        for waypoint in range(s.count):
            (<Cell *> &cells[waypoint, 0])[0] = s.route[s.waypoints[waypoint]]
        return result
    finally:
        release(s.waypoints)
