# The plain search of one grid: picks a kernel, and keeps both kernels' scratch space from one search to the next.
#
# A single line needs neither, and nor does a route that can make a beeline. A lattice maze, a thin grid or a maze of
# two-cell corridors goes to the corridor kernel. Anything else goes to the tile kernel first, which gives up early
# where the ground is all narrow turns; the corridor kernel then starts afresh.

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

from bfs.beeline cimport beeline
from bfs.corridor_graph cimport Layout, cell_layout, find_layout
from bfs.corridor_search cimport (
    CorridorSearch, close_corridors, corridor_field, corridor_moves, corridor_steps, open_corridors,
)
from bfs.ground cimport is_two_wide
from core.interrupt cimport WorkCounter
from bfs.line_search cimport is_line, line_field
from core.grid cimport FAILED, GAVE_UP, NO_ROUTE, Cell, Grid
from bfs.tile cimport AREA
from bfs.tile_search cimport TileSearch, close_tiles, drop_slots, open_tiles, tile_field, tile_moves, tile_steps


# Tests force each of these. Every one gives the same answers.
cdef enum:
    AUTOMATIC
    TILES
    TILES_THEN_CORRIDORS  # the tile kernel with next to no allowance
    CORRIDORS
    CORRIDORS_BY_CELL  # without looking for a lattice

ctypedef struct Search:  # start it zeroed
    Grid grid
    int kernel
    bint surveyed
    bint tiles_first
    int found_by  # for the last route: TILES, CORRIDORS or, for a beeline, AUTOMATIC
    Cell start
    Cell goal
    Layout layout
    WorkCounter counter
    TileSearch tiles
    CorridorSearch corridors


cdef inline void close_search(Search *search) noexcept nogil:
    close_tiles(&search.tiles)
    close_corridors(&search.corridors)


cdef inline void set_grid(Search *search, Grid grid) noexcept nogil:
    """Point the search at another grid. The scratch space serves on if the shape is the same."""
    if search.grid.walls != NULL and (grid.rows != search.grid.rows or grid.cols != search.grid.cols):
        close_search(search)
        memset(&search.tiles, 0, sizeof(TileSearch))
        memset(&search.corridors, 0, sizeof(CorridorSearch))
    search.grid = grid
    search.surveyed = search.corridors.made = False


cdef inline int survey(Search *search) except -1 nogil:
    cdef const Grid *grid = &search.grid
    search.layout = cell_layout(grid)
    if search.kernel != CORRIDORS_BY_CELL:
        find_layout(grid, &search.layout, &search.counter)
    if search.kernel == AUTOMATIC:
        search.tiles_first = search.layout.stride == 1 and min(grid.rows, grid.cols) >= 12 and not is_two_wide(grid)
    else:
        search.tiles_first = search.kernel == TILES or search.kernel == TILES_THEN_CORRIDORS
    search.surveyed = True
    return 0


cdef inline int tiles_go_first(Search *search) except -1 nogil:
    """Choose the kernel, and if it is the tile kernel, get it ready and give it its allowance."""
    cdef int64_t tiles = search.grid.rows * search.grid.cols // AREA
    if not search.surveyed:
        survey(search)
    if search.tiles_first:
        open_tiles(&search.tiles, &search.grid)
        search.tiles.credit, search.tiles.most_credit = 32 + 2 * min(tiles, 64), 256 + 2 * tiles
        if search.kernel != AUTOMATIC:
            search.tiles.credit = search.tiles.most_credit = <int64_t> 1 << 62 if search.kernel == TILES else 8
    return search.tiles_first


cdef inline int hand_to_corridors(Search *search) except -1 nogil:
    """Free the tiles first, which keeps a search within 8 bytes a cell."""
    drop_slots(&search.tiles)
    return open_corridors(&search.corridors, &search.grid, &search.layout, &search.counter)


cdef inline int search_field(
    Search *search, const Cell *sources, Py_ssize_t count, int32_t limit, int32_t *field
) except -1 nogil:
    if is_line(&search.grid) and search.kernel == AUTOMATIC:
        return line_field(&search.grid, sources, count, limit, field, &search.counter)
    if tiles_go_first(search) and tile_field(&search.tiles, sources, count, limit, field, &search.counter) != GAVE_UP:
        return 0
    hand_to_corridors(search)
    return corridor_field(&search.corridors, sources, count, limit, field, &search.counter)


cdef inline int32_t search_steps(Search *search, Cell start, Cell goal) except FAILED nogil:
    """The length of the shortest route, or NO_ROUTE."""
    if start.row == goal.row and start.col == goal.col:
        return 0
    cdef int32_t steps
    if search.kernel == AUTOMATIC:
        search.found_by, search.start, search.goal = AUTOMATIC, start, goal
        steps = beeline(&search.grid, start, goal, NULL, &search.counter)
        if steps != GAVE_UP or is_line(&search.grid):
            return NO_ROUTE if steps == GAVE_UP else steps
    steps = tile_steps(&search.tiles, start, goal, &search.counter) if tiles_go_first(search) else GAVE_UP
    search.found_by = CORRIDORS if steps == GAVE_UP else TILES
    if search.found_by == TILES:
        return steps
    hand_to_corridors(search)
    return corridor_steps(&search.corridors, start, goal, &search.counter)


cdef inline int search_moves(Search *search, int32_t steps, uint8_t *moves) except -1 nogil:
    """The moves of the route that `search_steps` has just found."""
    if steps <= 0:
        return 0
    if search.found_by == AUTOMATIC:
        if beeline(&search.grid, search.start, search.goal, moves, &search.counter) == GAVE_UP:
            memset(moves, 0, steps)  # another thread has changed the walls
        return 0
    if search.found_by == TILES:
        return tile_moves(&search.tiles, steps, moves, &search.counter)
    return corridor_moves(&search.corridors, steps, moves, &search.counter)
