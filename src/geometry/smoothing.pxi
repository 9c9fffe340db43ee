# Smoothing by string pulling (post-smoothing; Botea, Mueller and Schaeffer, 2004).
#
#     p o o o c o o j       1. From each waypoint p, gallop along the route to a cell j that p can join, and whose
#     # # # # # . . . o        successor it cannot. That takes a logarithmic number of rays.
#     # # # # # # . . n     2. j overshoots the corner. Slide it back, as far as it still joins the next waypoint n, to
#                              the cell c that makes p, c, n shortest.
#
# Two cells can be joined if they see each other, and the integral of the costs along that leg is no more than along the
# route between them. The waypoints are a stack. Before one is pushed, the top is popped for as long as the one under it
# joins the newcomer, and that costs no more than the two legs. So none can be dropped.

# A straight stretch costs the same in one leg as in its steps, but for rounding.
cdef double ROUNDING = 1 + 1e-12

ctypedef struct Smoother:
    Sight sight
    const void *costs
    int cost_size  # 1 for uint8, 4 or 8 for floats, and 0 without costs
    double row_size, col_size
    const Cell *route
    Py_ssize_t last
    double *step_costs  # with costs, of the step from each place in the route
    Py_ssize_t *waypoints  # as places in the route
    Py_ssize_t count


cdef inline double leg_length(const Smoother *s, Py_ssize_t here, Py_ssize_t there) noexcept nogil:
    cdef double down = (s.route[there].row - s.route[here].row) * s.row_size
    cdef double across = (s.route[there].col - s.route[here].col) * s.col_size
    return sqrt(down * down + across * across)


cdef inline double cost_at(const Smoother *s, Py_ssize_t at) noexcept nogil:
    if s.cost_size == 1:
        return (<const uint8_t *> s.costs)[at]
    return (<const float *> s.costs)[at] if s.cost_size == 4 else (<const double *> s.costs)[at]


cdef double leg_cost(Smoother *s, Py_ssize_t here, Py_ssize_t there) except? -1 nogil:
    """The integral of the costs along a leg. Its progress is counted in whole parts of 2RC, so each share is exact."""
    if not s.cost_size:
        return leg_length(s, here, there)
    cdef Ray ray = ray_between(&s.sight.grid, s.route[here], s.route[there])
    cdef int64_t rows = max(ray.rows, 1), cols = max(ray.cols, 1), whole = 2 * rows * cols, entered = 0, leaves, _
    cdef int64_t next_row = cols, next_col = rows
    cdef double part = 1.0 / whole, mean = 0
    for _ in range(ray.rows + ray.cols):
        if ray.lead > 0:
            leaves, next_col = next_col, next_col + 2 * rows
        else:
            leaves, next_row = next_row, next_row + 2 * cols
        if leaves > entered:  # a cell that is only touched at its corner may be a wall, whose cost is anything
            mean += cost_at(s, ray.at) * ((leaves - entered) * part)
        entered = leaves
        advance(&ray)
        poll_interrupt(&s.sight.counter, 2)
    return (mean + cost_at(s, ray.at) * ((whole - entered) * part)) * leg_length(s, here, there)


cdef Py_ssize_t first_fault(Smoother *s) except -2 nogil:
    """The first cell of the route that is not open, or ends a blocked step; else -1. A point may cut a corner."""
    cdef Py_ssize_t here
    cdef Cell before = s.route[0], cell
    for here in range(s.last + 1):
        cell = s.route[here]
        if not is_open(&s.sight.grid, cell):
            return here
        if s.sight.radius or abs(cell.row - before.row) > 1 or abs(cell.col - before.col) > 1:
            if not sees(&s.sight, before, cell):
                return here
        before = cell
        poll_interrupt(&s.sight.counter, 1)
    return -1


cdef int can_join(Smoother *s, Py_ssize_t here, Py_ssize_t there) except -1 nogil:
    """Whether a straight line may replace the route between two of its places. The ray starts `here`."""
    cdef Py_ssize_t place, first = min(here, there), last = max(here, there)
    cdef double replaced = 0
    if last - first <= 1:
        return True
    if not sees(&s.sight, s.route[here], s.route[there]):
        return False
    if not s.cost_size:
        return True
    for place in range(first, last):
        replaced += s.step_costs[place]
    poll_interrupt(&s.sight.counter, last - first)
    return leg_cost(s, first, last) <= replaced * ROUNDING


cdef inline double cost_by(Smoother *s, Py_ssize_t before, Py_ssize_t place, Py_ssize_t after) except? -1 nogil:
    return leg_cost(s, before, place) + leg_cost(s, place, after)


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
    cdef Py_ssize_t under
    while s.count > 1:
        under = s.waypoints[s.count - 2]
        if not can_join(s, place, under):
            break
        if s.cost_size and leg_cost(s, under, place) > cost_by(s, under, s.waypoints[s.count - 1], place) * ROUNDING:
            break
        s.count -= 1
    s.waypoints[s.count] = place
    s.count += 1
    return 0


cdef Py_ssize_t tightest(Smoother *s, Py_ssize_t before, Py_ssize_t place, Py_ssize_t after) except -1 nogil:
    """The place to put for a waypoint between two others: `place`, or an earlier one that is shorter and no dearer."""
    cdef Py_ssize_t other, best = place
    cdef double length, least = leg_length(s, before, place) + leg_length(s, place, after)
    for other in range(gallop(s, after, place, before + 1), place):
        length = leg_length(s, before, other) + leg_length(s, other, after)
        if length < least:
            best, least = other, length
        poll_interrupt(&s.sight.counter, 4)
    if best == place or not can_join(s, best, before) or not can_join(s, best, after):
        return place
    return best if cost_by(s, before, best, after) <= cost_by(s, before, place, after) else place


cdef int pull_string(Smoother *s) except -1 nogil:
    cdef Py_ssize_t waypoint, found, place = 0
    push(s, 0)
    if s.last == 0:
        return 0
    for waypoint in range(s.last if s.cost_size else 0):
        s.step_costs[waypoint] = leg_cost(s, waypoint, waypoint + 1)
    if can_join(s, 0, s.last):
        return push(s, s.last)
    while place < s.last:
        place = gallop(s, place, place + 1, s.last)
        push(s, place)
    found, s.count = s.count, 1  # the stack is built again in place, never ahead of what is being read
    for waypoint in range(1, found - 1):
        push(s, tightest(s, s.waypoints[s.count - 1], s.waypoints[waypoint], s.waypoints[waypoint + 1]))
    return push(s, s.last)


def smooth(const uint8_t[:, ::1] walls not None, const uint64_t[:, ::1] real_floor, double radius,
           const uint8_t[:, ::1] cost_bytes, tuple sizes not None, const int32_t[:, ::1] route not None):
    """The waypoints as an (n, 2) array and their cost, or else the number of the route's first cell that is at fault.

    `cost_bytes` is None, or a view as bytes of the costs, which are finite on open cells.
    """
    cdef Smoother s = Smoother(
        sight_of(walls, real_floor, radius), NULL, 0, sizes[0], sizes[1], <const Cell *> &route[0, 0],
        route.shape[0] - 1, NULL, NULL, 0
    )
    cdef Py_ssize_t fault, waypoint
    cdef int32_t[:, ::1] cells
    cdef double cost = 0
    if cost_bytes is not None:
        s.costs, s.cost_size = &cost_bytes[0, 0], cost_bytes.shape[1] // walls.shape[1]
    try:
        s.waypoints = <Py_ssize_t *> allocate(route.shape[0] * sizeof(Py_ssize_t))
        s.step_costs = <double *> allocate(route.shape[0] * sizeof(double)) if s.cost_size else NULL
        with nogil:
            fault = first_fault(&s)
            if fault < 0:
                pull_string(&s)
            for waypoint in range(1, s.count):
                cost += leg_cost(&s, s.waypoints[waypoint - 1], s.waypoints[waypoint])
        if fault >= 0:
            return fault
        cells = result = np.empty((s.count, 2), np.int32)
        for waypoint in range(s.count):
            (<Cell *> &cells[waypoint, 0])[0] = s.route[s.waypoints[waypoint]]
        return result, cost
    finally:
        release(s.waypoints)
        release(s.step_costs)
