# What the two f64 loops share: their totals and costs in memory, 16 at a time.
#
# A field's totals live in the result itself, where -1 is unreached, so there is no copy to keep and none to write out.
# While a loop works on them, an unreached cell holds `sweep.beyond`, the first float above the limit. No offer from
# there on is a gain, so the limit needs no test.

cdef enum:
    ALL_LANES = 0xFFFF
    FILL_PART = 1 << 18  # cells: a huge page


cdef inline Row unpacked(const Sweep *sweep, Row stored) noexcept nogil:
    return row_if_below(row_of(-0.5), stored, stored, row_of(sweep.beyond))


cdef inline Row packed(const Sweep *sweep, Row totals) noexcept nogil:
    return row_if_below(totals, row_of(sweep.beyond), totals, row_of(-1))


cdef inline double total_from(double stored) noexcept nogil:
    return stored if stored >= 0 else INFINITY


cdef int fill_part(void *shared, Py_ssize_t part, WorkCounter *counter) except -1 nogil:
    cdef const Sweep *sweep = <const Sweep *> shared
    cdef double *field = sweep.field
    cdef Py_ssize_t i
    for i in range(part * FILL_PART, min((part + 1) * FILL_PART, sweep.size)):
        field[i] = -1
    return poll_interrupt(counter, FILL_PART // 4)


cdef void gather_totals(const double *source, Py_ssize_t stride, int count, double *line) noexcept nogil:
    """For a line that the grid's edge cuts short."""
    cdef int lane
    for lane in range(SIDE):
        line[lane] = source[lane * stride] if lane < count else -1


cdef inline Row read_totals(const Sweep *sweep, const double *source, Py_ssize_t stride, int count) noexcept nogil:
    cdef double line[SIDE]
    if count < SIDE:
        gather_totals(source, stride, count, line)
        source, stride = line, 1
    return unpacked(sweep, row_load(source) if stride == 1 else row_gather(source, stride))


cdef inline void write_totals(
    const Sweep *sweep, double *target, Py_ssize_t stride, int count, Row totals
) noexcept nogil:
    cdef double line[SIDE]
    cdef bint is_direct = count == SIDE and stride == 1
    cdef int lane
    row_store(target if is_direct else &line[0], packed(sweep, totals))
    if count < SIDE:
        for lane in range(count):
            target[lane * stride] = line[lane]
    elif stride != 1:
        for lane in range(SIDE):
            target[lane * stride] = line[lane]


cdef void convert_costs(
    const Sweep *sweep, const Costs *costs, Py_ssize_t first, Py_ssize_t stride, double *line
) noexcept nogil:
    cdef int lane
    if stride == 1 and 0 <= first <= sweep.size - SIDE:
        read_costs(costs, first, SIDE, line)
    else:
        for lane in range(SIDE):
            line[lane] = stored_cost(costs, min(max(first + lane * stride, 0), sweep.size - 1))


cdef inline Row cost_line(const Sweep *sweep, const Costs *costs, Py_ssize_t first, Py_ssize_t stride) noexcept nogil:
    """16 costs from any flat index on. Those of walls, and of cells off the grid, are any number from `least` up."""
    cdef double line[SIDE]
    cdef const double *source = line
    if costs.kind == NUMBER:
        return row_of(costs.number)
    if costs.kind == DOUBLES and 0 <= first < sweep.size - (SIDE - 1) * stride:
        source = <const double *> costs.values + first
    else:
        convert_costs(sweep, costs, first, stride, line)
        stride = 1
    return row_at_least(row_load(source) if stride == 1 else row_gather(source, stride), sweep.steps.least)


cdef void read_cost_plane(
    const Sweep *sweep, const Costs *costs, Py_ssize_t first, double factor, const uint16_t *walls, Row *plane
) noexcept nogil:
    """16 lines as `cost_line` gives them, each times a factor, and infinite on any `walls`."""
    cdef Py_ssize_t pitch = sweep.strides[1], row
    cdef double least = sweep.steps.least
    cdef bint is_direct = costs.kind == DOUBLES and 0 <= first <= sweep.size - SIDE - (SIDE - 1) * pitch
    cdef const double *values = <const double *> costs.values + first if is_direct else <const double *> plane
    cdef Row line
    for row in range(0 if is_direct else <int> SIDE):
        convert_costs(sweep, costs, first + row * pitch, 1, <double *> (plane + row))
    pitch = pitch if is_direct else <Py_ssize_t> SIDE
    for row in range(SIDE):
        line = row_times(row_at_least(row_load(values + row * pitch), least), factor)
        row_store(<double *> (plane + row), line if walls == NULL else row_barred(line, walls[row]))


cdef uint32_t find_infinite(const Sweep *sweep, Py_ssize_t first, Py_ssize_t stride) noexcept nogil:
    return ~row_below(cost_line(sweep, &sweep.steps.costs[0], first, stride), row_of(INFINITY))


cdef inline uint32_t infinite_costs(const Sweep *sweep, Py_ssize_t first, Py_ssize_t stride) noexcept nogil:
    """A bit for each of 16 cells that its cost makes a wall."""
    return find_infinite(sweep, first, stride) if sweep.steps.has_infinite else 0


cdef uint32_t wall_line(const Sweep *sweep, Py_ssize_t first, Py_ssize_t stride, int count) noexcept nogil:
    """A bit for each of 16 cells that cannot be entered. The first `count` lie on the grid."""
    cdef const uint8_t *walls = sweep.walls + first
    cdef uint32_t bits = <uint32_t> ALL_LANES << count
    cdef int lane
    if stride == 1 and count == SIDE:
        bits = nonzero_bits(walls)
    else:
        for lane in range(count):
            bits |= <uint32_t> (walls[lane * stride] != 0) << lane
    return (bits | infinite_costs(sweep, first, stride)) & ALL_LANES
