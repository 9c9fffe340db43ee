# The unit-cost search of one grid: picks a kernel, and keeps the kernels' scratch space from one search to the next.
#
# A single line needs none, and nor does a route that can make a beeline, or a field in a lattice of few rooms. Any
# other lattice maze or thin grid goes to the corridor kernel. A wide lattice is searched by rooms, unless that meets a
# loop. Anything else goes to the tile kernel first, which gives up early where the ground is all narrow turns; the
# corridor kernel then starts afresh.

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

from unit.beeline cimport beeline
from unit.corridor_answers cimport corridor_field, corridor_moves, corridor_nearest, corridor_steps
from unit.corridor_graph cimport Layout, cell_layout, find_layout
from unit.corridor_search cimport CorridorSearch, close_corridors, open_corridors
from unit.few_rooms cimport few_rooms_field
from unit.line_search cimport is_line, line_field
from unit.tiles cimport Tiles, close_tiles, open_tiles, tile_field, tile_moves, tile_reach
from unit.wide_lattice cimport seems_wide
from unit.wide_output cimport wide_field
from unit.wide_search cimport WideSearch, close_wide, open_wide, wide_moves, wide_steps
from core.grid cimport FAILED, GAVE_UP, NO_LIMIT, NO_ROUTE, Cell, Grid
from core.interrupt cimport WorkCounter
from sweep.driver cimport AREA, Sweep
from sweep.u16_rounds cimport MOST_STEP, bits_for
from sweep.unit_loop cimport PASS_WORK


cdef enum:
    TILES_A_THREAD = 1 << 12  # the fewest that pay for starting one
    WIDE_FRONT = 48  # waiting tiles: the fewest that are worth sharing

# Tests force each of these. Every one gives the same answers.
cdef enum:
    AUTOMATIC
    TILES
    TILES_THEN_CORRIDORS  # the tile kernel with next to no allowance
    CORRIDORS
    CORRIDORS_BY_CELL  # without looking for a lattice
    DEAD_ENDS  # corridors, with the dead ends filled before any route
    WIDE  # the search by rooms, on a wide lattice of any pitch and size
    FEW_ROOMS

ctypedef struct Search:
    Grid grid
    int kernel
    bint surveyed
    bint tiles_first
    bint may_be_wide  # and has not been looked at
    int found_by  # for the last route: TILES, CORRIDORS, WIDE or, for a beeline, AUTOMATIC
    Cell start
    Cell goal
    Layout layout
    WorkCounter counter
    Tiles tiles
    CorridorSearch corridors
    WideSearch wide


cdef inline void start_search(Search *search, Grid grid, int kernel) noexcept nogil:
    memset(search, 0, sizeof(Search))
    search.grid, search.kernel = grid, kernel


cdef inline void close_search(Search *search) noexcept nogil:
    close_tiles(&search.tiles)
    close_corridors(&search.corridors)
    close_wide(&search.wide)


cdef inline void set_grid(Search *search, Grid grid) noexcept nogil:
    """Point the search at another grid. The scratch space serves on if the shape is the same."""
    if grid.walls == search.grid.walls and grid.rows == search.grid.rows and grid.cols == search.grid.cols:
        return
    if grid.rows != search.grid.rows or grid.cols != search.grid.cols:
        close_search(search)
        memset(&search.corridors, 0, sizeof(CorridorSearch))
    close_wide(&search.wide)
    search.grid = grid
    search.surveyed = search.corridors.made = False


cdef inline int survey(Search *search) except -1 nogil:
    cdef const Grid *grid = &search.grid
    search.layout = cell_layout(grid)
    if search.kernel != CORRIDORS_BY_CELL:
        find_layout(grid, &search.layout, &search.counter)
    if search.kernel == AUTOMATIC:
        search.tiles_first = search.layout.stride == 1 and min(grid.rows, grid.cols) >= 12
        search.may_be_wide = search.tiles_first and seems_wide(grid, &search.counter)
    else:
        search.tiles_first = search.kernel == TILES or search.kernel == TILES_THEN_CORRIDORS
        search.may_be_wide = search.kernel == WIDE
    search.surveyed = True
    return 0


cdef inline int rooms_go_first(Search *search) except -1 nogil:
    if not search.surveyed:
        survey(search)
    if search.may_be_wide:
        search.may_be_wide = False
        open_wide(&search.wide, &search.grid, search.kernel == WIDE, &search.counter)
    return search.wide.rooms != NULL


cdef inline int tiles_go_first(Search *search, int shift, int threads) except -1 nogil:
    """Choose the kernel, and if it is the sweep, get it ready and give it its work budget."""
    cdef Sweep *sweep = &search.tiles.sweep
    cdef int64_t count = search.grid.rows * search.grid.cols // AREA
    if not search.surveyed:
        survey(search)
    if not search.tiles_first or <int64_t> 1 << shift > MOST_STEP:
        return False
    open_tiles(&search.tiles, &search.grid)
    if search.kernel == AUTOMATIC:
        sweep.budget, sweep.most_budget = PASS_WORK * (32 + 2 * min(count, 64)), PASS_WORK * (256 + 2 * count)
        sweep.threads, sweep.crowd = max(1, min(threads, count // TILES_A_THREAD)), WIDE_FRONT
    else:
        sweep.budget = sweep.most_budget = <int64_t> 1 << 62 if search.kernel == TILES else 8 * PASS_WORK
        sweep.threads, sweep.crowd = threads, 2
    return True


cdef inline int hand_to_corridors(Search *search, const Layout *layout, int64_t step) except -1 nogil:
    """Free the tiles first, which keeps a search within 8 bytes a cell."""
    close_tiles(&search.tiles)
    return open_corridors(&search.corridors, &search.grid, layout, step, &search.counter)


cdef inline int search_field(
    Search *search, const Cell *sources, Py_ssize_t count, int32_t limit, int32_t *field, int threads
) except -1 nogil:
    if is_line(&search.grid) and search.kernel == AUTOMATIC:
        return line_field(&search.grid, sources, count, limit, field, &search.counter)
    if count == 1 and limit == NO_LIMIT and rooms_go_first(search):
        if wide_field(&search.wide, sources[0], field, &search.counter) != GAVE_UP:
            return 0
    if count == 1 and limit == NO_LIMIT and search.kernel in (AUTOMATIC, FEW_ROOMS):
        if few_rooms_field(&search.grid, &search.layout, sources[0], field, &search.counter) != GAVE_UP:
            return 0
    if tiles_go_first(search, 0, threads):
        if tile_field(&search.tiles, sources, count, limit, 0, field, &search.counter) != GAVE_UP:
            return 0
    hand_to_corridors(search, &search.layout, 1)
    return corridor_field(&search.corridors, sources, count, limit, field, &search.counter)


cdef inline int search_owners(Search *search, const Cell *sources, Py_ssize_t count, int32_t *owners) except -1 nogil:
    """The number of each cell's nearest source."""
    cdef int shift = bits_for(count)
    cdef Layout cells = cell_layout(&search.grid)
    if tiles_go_first(search, shift, 1):
        if tile_field(&search.tiles, sources, count, NO_LIMIT, shift, owners, &search.counter) != GAVE_UP:
            return 0
    if search.layout.stride == 2 and 2 * search.layout.count < <int64_t> NO_LIMIT >> shift:
        hand_to_corridors(search, &search.layout, <int64_t> 1 << shift)  # a door has to compare its rooms' distances
    else:
        hand_to_corridors(search, &cells, 0)
    return corridor_field(&search.corridors, sources, count, NO_LIMIT, owners, &search.counter)


cdef inline int32_t search_nearest(
    Search *search, const Cell *sources, Py_ssize_t count, Cell goal, int64_t *work
) except FAILED nogil:
    """The number of the source that is nearest to `goal`, NO_ROUTE or GAVE_UP. Adds the cells that it visits to `work`.

    No source may be the goal or beside it.
    """
    cdef int shift = bits_for(count)
    cdef int32_t number = GAVE_UP
    if tiles_go_first(search, shift, 1):
        number = tile_reach(&search.tiles, sources, count, goal, shift, &search.counter)
        work[0] += AREA * search.tiles.sweep.store.allocated
    if number == GAVE_UP:
        hand_to_corridors(search, &search.layout, <int64_t> 1 << shift)
        number = corridor_nearest(&search.corridors, sources, count, goal, &search.counter)
        work[0] += 4 * search.corridors.popped
    return number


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
    if rooms_go_first(search):
        search.found_by, steps = WIDE, wide_steps(&search.wide, start, goal, &search.counter)
        if steps != GAVE_UP:
            return steps
    steps = tile_reach(&search.tiles, &start, 1, goal, 0, &search.counter) if tiles_go_first(search, 0, 1) else GAVE_UP
    search.found_by = CORRIDORS if steps == GAVE_UP else TILES
    if search.found_by == TILES:
        return steps
    hand_to_corridors(search, &search.layout, 1)
    return corridor_steps(&search.corridors, start, goal, search.kernel == DEAD_ENDS, &search.counter)


cdef inline int search_moves(Search *search, int32_t steps, uint8_t *moves) except -1 nogil:
    """The moves of the route that `search_steps` has just found."""
    if steps <= 0:
        return 0
    if search.found_by == AUTOMATIC:
        if beeline(&search.grid, search.start, search.goal, moves, &search.counter) == GAVE_UP:
            memset(moves, 0, steps)  # another thread has changed the walls
        return 0
    if search.found_by == WIDE:
        return wide_moves(&search.wide, steps, moves, &search.counter)
    if search.found_by == TILES:
        return tile_moves(&search.tiles, steps, moves, &search.counter)
    return corridor_moves(&search.corridors, steps, moves, &search.counter)
