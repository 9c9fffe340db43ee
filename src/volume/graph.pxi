# A volume as a graph: a table of offsets and lengths, a rule for corners, and the cells' costs.
#
# A step costs its length times a mean of its two cells' costs. The cell that it leaves has no share in that mean, or a
# half if costs are averaged. A search against the direction of travel swaps the two shares.

ctypedef struct Steps:
    Space space
    double lengths[STEPS]
    bint diagonal, avoids_corners
    const void *costs
    int cost_size  # 1 for uint8, 4 for float32 and 8 for float64; 0 if every cell costs 1
    double least_cost
    double own_share


cdef inline double cost_at(const Steps *steps, Py_ssize_t cell) noexcept nogil:
    """Never below the least, so that a search ends even if the caller's array changes meanwhile."""
    cdef double cost
    if steps.cost_size == 0:
        return 1
    if steps.cost_size == 1:
        cost = (<const uint8_t *> steps.costs)[cell]
    elif steps.cost_size == 4:
        cost = (<const float *> steps.costs)[cell]
    else:
        cost = (<const double *> steps.costs)[cell]
    return cost if cost > steps.least_cost else steps.least_cost


cdef inline uint32_t legal_steps(const Steps *steps, Py_ssize_t cell, uint32_t inside) noexcept nogil:
    if not steps.diagonal:
        return inside & STRAIGHT ^ walls_among(&steps.space, cell, inside & STRAIGHT)
    cdef uint32_t open = inside ^ walls_around(&steps.space, cell, inside)
    return (with_open_boxes(open) if steps.avoids_corners else open) & ~(1u << STAY)


# A cell that is being left, with what all its steps have in common.
ctypedef struct Origin:
    Py_ssize_t cell
    double total
    double floor  # the next number up: every step raises the total, however little it costs, so a descent never circles
    double own_cost, other_share


cdef inline Origin origin_at(const Steps *steps, Py_ssize_t cell, double total, bint reverse) noexcept nogil:
    cdef double share = 1 - steps.own_share if reverse else steps.own_share
    return Origin(cell, total, value_of(key_of(total) + 1), share * cost_at(steps, cell), 1 - share)


cdef inline double total_after(const Steps *steps, const Origin *origin, int step) noexcept nogil:
    """A total that would overflow stays at the largest finite number."""
    cdef double cost = origin.own_cost + origin.other_share * cost_at(steps, origin.cell + steps.space.offsets[step])
    cdef double total = origin.total + steps.lengths[step] * cost
    total = total if total > origin.floor else origin.floor
    return total if total < DBL_MAX else DBL_MAX


@cython.final
cdef class Graph:
    """`walls` holds only 0s and 1s. `costs` is None, or C-contiguous uint8, float32 or float64 of the same shape.

    `lengths` has one for each of the 27 steps. Every cell passed to a search of the graph must be open.
    """

    cdef Steps steps
    cdef object arrays  # keeps what `steps` points to

    def __cinit__(
        self, const uint8_t[:, :, ::1] walls, costs, double least_cost, lengths, *, bint diagonal, bint avoids_corners,
        bint average,
    ):
        cdef const uint8_t[::1] raw
        self.arrays = walls, costs
        shape_space(&self.steps.space, &walls[0, 0, 0], walls.shape)
        self.steps.lengths = lengths
        self.steps.diagonal, self.steps.avoids_corners = diagonal, avoids_corners
        self.steps.least_cost, self.steps.own_share = least_cost, 0.5 if average else 0
        if costs is not None:
            raw = costs.reshape(-1).view(np.uint8)
            self.steps.costs, self.steps.cost_size = &raw[0], costs.itemsize


cdef Voxel voxel_of(cell):
    return Voxel(cell[0], cell[1], cell[2])


cdef double route_cost(const Steps *steps, const Voxel *cells, Py_ssize_t count, WorkCounter *counter) except -1 nogil:
    """The sum of `count` steps, added in order."""
    cdef double total = 0
    cdef Origin origin
    cdef Voxel here, there
    cdef Py_ssize_t i
    for i in range(count):
        here, there = cells[i], cells[i + 1]
        origin = origin_at(steps, index_of(&steps.space, here), total, False)
        total = total_after(
            steps, &origin, STAY + 9 * (there.layer - here.layer) + 3 * (there.row - here.row) + there.col - here.col
        )
        poll_interrupt(counter, 8)
    return total
