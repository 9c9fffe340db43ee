# The ground and the moves of a weighted search: which steps are allowed, and what each costs.
#
# A step costs its length times the cost of the cell entered, or the mean of both cells' costs. A search from the
# targets runs against the direction of travel, so it pays for the cell that it leaves.
#
# Every kernel adds the same step costs in float64, in order from the source. Rounded addition is monotone, so they
# all reach the same fixed point, whatever their order of work: their fields agree to the last bit.
#
# The costs may be the caller's own array. Whatever is read from it is raised to `least`, so a search always ends.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t

from core.grid cimport Cell, Grid, is_inside, moved


cdef enum:  # how many of the two cells beside a diagonal step must be open
    CUT = 0
    TOUCH = 1
    AVOID = 2

cdef enum:  # whose cost a step pays
    ENTERED = 0
    LEFT_BEHIND = 1
    BOTH = 2

ctypedef struct Terrain:
    Grid grid
    const void *costs
    int cost_size  # 1, 4 or 8 for uint8, float32 or float64; 0 if every cell costs 1
    double least
    double most  # of the finite costs
    bint has_infinite  # whether a cost may make a wall of a cell that `grid` has as open
    int directions  # 4 or 8
    int corners
    int pays
    double lengths[8]  # by direction


cdef inline double shortest_step(const Terrain *terrain) noexcept nogil:
    return min(terrain.lengths[0], terrain.lengths[1], terrain.lengths[terrain.directions - 1])


cdef inline double cheapest_step(const Terrain *terrain) noexcept nogil:
    return terrain.least * shortest_step(terrain)


cdef inline double highest_total(const Terrain *terrain) noexcept nogil:
    """No route's steps cost more."""
    cdef double longest = max(terrain.lengths[0], terrain.lengths[1], terrain.lengths[terrain.directions - 1])
    return terrain.most * longest * terrain.grid.rows * terrain.grid.cols


cdef inline double raw_cost(const Terrain *terrain, Py_ssize_t cell) noexcept nogil:
    if terrain.cost_size == 1:
        return (<const uint8_t *> terrain.costs)[cell]
    if terrain.cost_size == 8:
        return (<const double *> terrain.costs)[cell]
    return (<const float *> terrain.costs)[cell] if terrain.cost_size else 1.0


cdef inline double cost_at(const Terrain *terrain, Cell cell) noexcept nogil:
    """Infinite on a wall and off the grid."""
    cdef Py_ssize_t at = cell.row * terrain.grid.cols + cell.col
    if not is_inside(&terrain.grid, cell) or terrain.grid.walls[at]:
        return INFINITY
    return at_least(raw_cost(terrain, at), terrain.least)


cdef inline double at_least(double cost, double least) noexcept nogil:
    return cost if cost > least else least


cdef inline double paid(const Terrain *terrain, double left_behind, double entered) noexcept nogil:
    if terrain.pays == BOTH:
        return 0.5 * left_behind + 0.5 * entered
    return entered if terrain.pays == ENTERED else left_behind


cdef inline double step_cost(const Terrain *terrain, Cell cell, int direction) noexcept nogil:
    """That of a step from an open cell, or infinity if it is not allowed."""
    cdef double entered = cost_at(terrain, moved(cell, direction))
    if entered == INFINITY or (direction >= 4 and open_beside(terrain, cell, direction) < terrain.corners):
        return INFINITY
    return terrain.lengths[direction] * paid(terrain, cost_at(terrain, cell), entered)


cdef inline int open_beside(const Terrain *terrain, Cell cell, int diagonal) noexcept nogil:
    cdef int one = cost_at(terrain, moved(cell, diagonal & 3)) < INFINITY
    return one + (cost_at(terrain, moved(cell, diagonal + 1 & 3)) < INFINITY)


cdef inline void read_costs(const Terrain *terrain, Py_ssize_t first, Py_ssize_t count, double *costs) noexcept nogil:
    """Copy consecutive costs as they are, whether on walls or not."""
    cdef Py_ssize_t i
    if terrain.cost_size == 8:
        for i in range(count):
            costs[i] = (<const double *> terrain.costs)[first + i]
    elif terrain.cost_size == 4:
        for i in range(count):
            costs[i] = (<const float *> terrain.costs)[first + i]
    elif terrain.cost_size == 1:
        for i in range(count):
            costs[i] = (<const uint8_t *> terrain.costs)[first + i]
    else:
        for i in range(count):
            costs[i] = 1


# The heuristic of A*: the least that it can cost to cross some rows and columns, on open ground of the least cost.
ctypedef struct Heuristic:
    Cell goal
    double per_row, per_col, saving  # a diagonal step saves this much over two straight ones


cdef inline Heuristic heuristic_for(const Terrain *terrain, Cell goal) noexcept nogil:
    cdef double row = terrain.lengths[0], col = terrain.lengths[1], diagonal = row + col
    if terrain.directions == 8:  # short diagonals may beat straight steps, by zigzagging
        row, col = min(row, terrain.lengths[4]), min(col, terrain.lengths[4])
        diagonal = min(terrain.lengths[4], row + col)
    return Heuristic(goal, terrain.least * row, terrain.least * col, terrain.least * (row + col - diagonal))


cdef inline double estimate(const Heuristic *heuristic, int64_t rows, int64_t cols) noexcept nogil:
    return rows * heuristic.per_row + cols * heuristic.per_col - min(rows, cols) * heuristic.saving
