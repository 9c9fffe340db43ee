# The reachable cell that is nearest to a goal by Manhattan distance, for about the cost of the route to it.
#
#       . . 2 . .       The rings round the goal are tried in turn. The open cells of one are the sources of a search
#       . 2 # 2 .       towards the start, which tells the one that is the fewest steps away, or the first in reading
#       2 # G # 2       order of those. If they lie in a closed pocket, that search is soon over.

from libc.stdint cimport int32_t, int64_t

from unit.beeline cimport manhattan
from unit.searcher cimport Search, search_nearest
from core.grid cimport FAILED, GAVE_UP, NO_ROUTE, Cell, Grid
from core.interrupt cimport poll_interrupt
from core.memory cimport release, resize


cdef inline Py_ssize_t open_ring(const Grid *grid, Cell goal, int64_t radius, Cell *cells) noexcept nogil:
    """List the open cells at that distance in reading order, and count them."""
    cdef Py_ssize_t count = 0, row, reach, col
    for row in range(max(goal.row - radius, 0), min(goal.row + radius + 1, grid.rows)):
        reach = radius - max(row - goal.row, goal.row - row)
        col = goal.col - reach
        if col >= 0 and not grid.walls[row * grid.cols + col]:
            cells[count], count = Cell(row, col), count + 1
        col = goal.col + reach
        if reach and col < grid.cols and not grid.walls[row * grid.cols + col]:
            cells[count], count = Cell(row, col), count + 1
    return count


cdef inline int32_t nearest_in_ring(
    Search *search, const Cell *ring, Py_ssize_t count, Cell start, int64_t *work
) except FAILED nogil:
    """A ring's cells have one colour on a chessboard, so it cannot hold both the start and a neighbour."""
    cdef Py_ssize_t i
    for i in range(count):
        if manhattan(ring[i], start) <= 1:
            return i
    return search_nearest(search, ring, count, start, work) if count else NO_ROUTE


cdef inline int find_closest(Search *search, Cell start, Cell *goal) except FAILED nogil:
    """Move `goal` to that cell. Returns 0, or GAVE_UP once a whole field would have been cheaper."""
    cdef int64_t radius = 0, work = 0, rows, allowance = search.grid.rows * search.grid.cols // 2 + (1 << 14)
    cdef Cell *ring = NULL
    cdef int32_t number = NO_ROUTE
    try:
        while number == NO_ROUTE and work < allowance:
            rows = min(2 * radius + 1, search.grid.rows)
            ring = <Cell *> resize(ring, 2 * rows * sizeof(Cell))
            number = nearest_in_ring(search, ring, open_ring(&search.grid, goal[0], radius, ring), start, &work)
            radius, work = radius + 1, work + 8 * rows + 64
            poll_interrupt(&search.counter, 8 * rows + 64)
        if number < 0:
            return GAVE_UP
        goal[0] = ring[number]
        return 0
    finally:
        release(ring)
