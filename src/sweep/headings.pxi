# What the loops with costs share: the steps that lead from one line of a tile to the next.
#
#     a pass to the RIGHT      lane i - 1   /  UP_RIGHT, which leads to a lower lane
#                              lane i      o-- RIGHT
#                              lane i + 1   \  DOWN_RIGHT, to a higher one
#
# Passes UP and DOWN cross the rows, which are axis 0, and the others the columns. So the axis is `direction & 1`.

cdef enum:  # what a new tile earns for each open cell, which is about what the general search would spend on it
    CORRIDOR_CELL_WORK = 30
    OPEN_CELL_WORK = 54


cdef inline int to_lower_lane(int direction) noexcept nogil:
    return 0x7544 >> 4 * direction & 7


cdef inline int to_higher_lane(int direction) noexcept nogil:
    return 0x6657 >> 4 * direction & 7


cdef inline int last_line(int direction) noexcept nogil:
    return SIDE - 1 if direction & 2 else 0


cdef inline bint has_diagonals(const Steps *steps) noexcept nogil:
    return steps.directions & ~<uint32_t> STRAIGHT_IN_SPACE != 0


cdef inline uint32_t missing_lanes(const Steps *steps, int direction, int axis, int line) noexcept nogil:
    """A bit for each cell of a tile's line that has no step in this direction, among hexagons."""
    cdef uint32_t even = ~steps.staggered[0] >> direction & 1, odd = ~steps.staggered[1] >> direction & 1
    if steps.stagger_axis - 1 == axis:
        return 0xFFFF * (odd if line & 1 else even)
    return 0x5555 * even | 0xAAAA * odd


cdef inline bint can_turn_back(const Steps *steps) noexcept nogil:
    """Whether a diagonal step, and then a straight one back, can beat the one straight step to the same cell."""
    if not has_diagonals(steps):
        return False
    if steps.by_direction or steps.row_lengths != NULL or steps.pays == BOTH:
        return True
    if steps.pays == LEFT_BEHIND:
        return steps.lengths[5] < max(steps.lengths[0], steps.lengths[1])
    return steps.lengths[0] != steps.lengths[1]


cdef inline bint has_open_square(const uint16_t *walls, int pitch) noexcept nogil:
    """From the bits of a tile's rows, which lie that far apart."""
    cdef uint16_t blocks = 0xFFFF, pair
    cdef int row
    for row in range(SIDE - 1):
        pair = walls[pitch * row] | walls[pitch * (row + 1)]
        blocks &= pair | pair >> 1
    return ~blocks & 0x7FFF != 0


cdef void earn_for_tile(Sweep *sweep, const uint16_t *walls, int pitch) noexcept nogil:
    """The next kernel would start afresh, so a tile earns more, up to threefold, as more of the grid is done."""
    cdef int open_cells = AREA, row
    cdef double work = CORRIDOR_CELL_WORK
    for row in range(SIDE):
        open_cells -= count_bits(walls[pitch * row])
    if has_open_square(walls, pitch) or has_diagonals(sweep.steps) and sweep.steps.corners != AVOID:
        work = OPEN_CELL_WORK
    if sweep.steps.most > 256 * sweep.steps.least:  # many steps would miss its buckets, and go to its heap
        work *= 2.5
    earn(sweep, <int64_t> (open_cells * work * (1 + 2.0 * sweep.store.allocated / sweep.store.total)))
