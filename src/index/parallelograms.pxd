# Visibility with eight neighbours. The shortest routes across open ground between two cells fill a parallelogram. The
# cells see each other if it holds no stop: no wall, and no other subgoal.
#
#     s - - - - - c .      A look walks each diagonal, and casts two straight rays from every cell of it. A ray counts
#     | \ - - - - - .      only as far as all the rays before it on that side went, so s sees the subgoals at (0, 6)
#     | | \ - - c . c      and (2, 5), and no other.
#     | | | \ - - # .
#
# A ray takes one read: each cell holds its clearance in the four straight directions, as a byte each. That is twice
# the number of cells before the next stop, plus 1 if the stop is a subgoal. So it is 0 just before a wall.

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs

from core.bit_rows cimport is_set
from core.grid cimport DOWN, LEFT, RIGHT, UP, Cell, flat_offset
from index.graph cimport DIAGONAL, DIRECT, STRAIGHT, Edge, EdgeList, append_edge, reserve


cdef enum:
    LONG_WAY = 127  # the most cells that a clearance tells of
    SATURATED = 2 * LONG_WAY
    OUT_OF_SIGHT = -2  # the `via` of an edge that only a wide look finds

ctypedef struct Clearances:
    const uint8_t *bytes  # [cell][direction]
    const uint64_t *subgoals  # in reading order
    Py_ssize_t cols

# All that a look saw. Quadrant q lies between the directions q and q + 1.
ctypedef struct Rays:
    int32_t *lengths  # [diagonal step][quadrant][horizontal]: the cells that count; NULL if they are not wanted
    Py_ssize_t steps[4]  # that each quadrant's walk took
    Py_ssize_t top, bottom  # no row beyond these was seen
    bint is_wide  # also find each other subgoal whose diagonal-first route has no stop


cdef inline uint8_t clearance_before(bint can_step, bint is_subgoal, uint8_t onward) noexcept nogil:
    """A cell's clearance, from that of the neighbour that it looks at."""
    return <uint8_t> (can_step * (1 if is_subgoal else min(onward + 2, <int> SATURATED)))


cdef inline Py_ssize_t cast_ray(const Clearances *grid, Py_ssize_t cell, int direction, Py_ssize_t most) noexcept nogil:
    """The clearance, unsaturated. If that is over `most` cells, any clearance of at least `most` cells."""
    cdef Py_ssize_t clearance = grid.bytes[4 * cell + direction], passed = 0
    while clearance == SATURATED and passed + LONG_WAY < most:
        passed += LONG_WAY
        clearance = grid.bytes[4 * (cell + passed * flat_offset(direction, grid.cols)) + direction]
    return 2 * passed + clearance


cdef inline bint can_pass(const Clearances *grid, Py_ssize_t cell, int vertical, int horizontal) noexcept nogil:
    """Whether both cells beside a diagonal step are open. So is the one ahead then, unless `cell` is a subgoal."""
    return (grid.bytes[4 * cell + vertical] != 0) & (grid.bytes[4 * cell + horizontal] != 0)


cdef inline bint parallelogram_is_clear(const Clearances *grid, Cell one, Cell other) noexcept nogil:
    """Whether the route that goes straight first is clear. It is, if they see each other and neither is a subgoal."""
    cdef Py_ssize_t rows = llabs(other.row - one.row), cols = llabs(other.col - one.col), straights = llabs(rows - cols)
    cdef int vertical = DOWN if other.row > one.row else UP, horizontal = RIGHT if other.col > one.col else LEFT
    cdef int longer = vertical if rows > cols else horizontal
    cdef Py_ssize_t cell = one.row * grid.cols + one.col, _step
    cdef Py_ssize_t onward = flat_offset(vertical, grid.cols) + flat_offset(horizontal, grid.cols)
    if cast_ray(grid, cell, longer, straights) >> 1 < straights:
        return False
    cell += straights * flat_offset(longer, grid.cols)
    for _step in range(min(rows, cols)):
        if is_set(grid.subgoals, cell) or not can_pass(grid, cell, vertical, horizontal):
            return False
        cell += onward
    return True


cdef inline Py_ssize_t look_aside(
    const Clearances *grid, Py_ssize_t cell, int direction, Py_ssize_t offset, int64_t length, Py_ssize_t most,
    bint is_wide, EdgeList *seen
) noexcept nogil:
    """Cast a ray of up to `most` cells from one that is `length` away, with no branch. Returns the cells that count."""
    cdef Py_ssize_t clearance = cast_ray(grid, cell, direction, INT32_MAX if is_wide else most), free = clearance >> 1
    cdef int32_t via = DIRECT if free < most else OUT_OF_SIGHT
    seen.edges[seen.count] = Edge(<int32_t> (cell + (free + 1) * offset), via, length + (free + 1) * STRAIGHT)
    seen.count += clearance & ((free < most) | is_wide)
    return min(free, most)


cdef inline Py_ssize_t look_in_quadrant(
    const Clearances *grid, Py_ssize_t cell, int quadrant, const Py_ssize_t *first_rays, EdgeList *seen,
    const Rays *view
) except -1 nogil:
    """Returns the number of diagonal steps taken."""
    cdef int vertical = (quadrant + 1) & 2, horizontal = quadrant | 1
    cdef Py_ssize_t down = flat_offset(vertical, grid.cols), across = flat_offset(horizontal, grid.cols), steps = 0
    cdef Py_ssize_t most_rows = first_rays[vertical], most_cols = first_rays[horizontal]
    cdef int32_t *lengths = view.lengths
    cdef bint onward = can_pass(grid, cell, vertical, horizontal) and grid.bytes[4 * (cell + down) + horizontal] != 0
    while True:
        if lengths:
            lengths[8 * steps + 2 * quadrant] = <int32_t> most_rows
            lengths[8 * steps + 2 * quadrant + 1] = <int32_t> most_cols
        if not onward:
            return steps
        cell += down + across
        if is_set(grid.subgoals, cell):
            append_edge(seen, cell, DIRECT, (steps + 1) * DIAGONAL)
            return steps
        steps += 1
        reserve(seen, 2)
        most_rows = look_aside(grid, cell, vertical, down, steps * DIAGONAL, most_rows, view.is_wide, seen)
        most_cols = look_aside(grid, cell, horizontal, across, steps * DIAGONAL, most_cols, view.is_wide, seen)
        onward = can_pass(grid, cell, vertical, horizontal)


cdef inline int64_t look_in_parallelograms(
    const Clearances *grid, Cell eye, EdgeList *seen, Rays *view
) except -1 nogil:
    """Append an edge to the cell of each subgoal that `eye` sees, other than itself. Returns the work done."""
    cdef Py_ssize_t cell = eye.row * grid.cols + eye.col
    cdef Py_ssize_t first_rays[4]
    cdef int64_t work = 4
    cdef int side
    reserve(seen, 4)
    for side in range(4):
        first_rays[side] = look_aside(grid, cell, side, flat_offset(side, grid.cols), 0, INT32_MAX, False, seen)
    for side in range(4):
        view.steps[side] = look_in_quadrant(grid, cell, side, first_rays, seen, view)
        work += view.steps[side] + first_rays[side] // LONG_WAY * (1 + view.steps[side])
    view.top = eye.row - first_rays[<int> UP] - max(view.steps[0], view.steps[3])
    view.bottom = eye.row + first_rays[<int> DOWN] + max(view.steps[1], view.steps[2])
    return work


cdef inline bint is_on_rays(const Rays *view, Cell eye, Cell cell) noexcept nogil:
    cdef Py_ssize_t rows = llabs(cell.row - eye.row), cols = llabs(cell.col - eye.col), steps = min(rows, cols)
    cdef int quadrant = 3 * (cell.col > eye.col) ^ (cell.row > eye.row)
    cdef Py_ssize_t ray = 8 * steps + 2 * quadrant + (cols > rows)
    return steps <= view.steps[quadrant] and llabs(rows - cols) <= view.lengths[ray]
