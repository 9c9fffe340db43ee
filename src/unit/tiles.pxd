# The sweep (sweep/driver.pxd) with its unit loop, for the open parts of one maze.
#
# A new tile earns about what the corridor kernel would spend on it, which is far less where the ground is one cell
# wide. Little can be saved up, so easy terrain early on never pays for long on hard terrain.

from libc.stdint cimport int32_t, uint8_t, uint16_t

from core.grid cimport FAILED, GAVE_UP, NO_LIMIT, NO_ROUTE, Cell, Grid, moved
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from core.steps cimport Voxel
from simd.intrinsics cimport (
    Lanes, lanes_any, lanes_excess, lanes_from_right, lanes_load, lanes_max, lanes_min, lanes_of, lanes_or, lanes_store,
    lanes_widen, prefetch,
)
from sweep.driver cimport SIDE, Heuristic, Loop, Sweep, close_sweep, earn, open_sweep, set_walls, spot_of
from sweep.store cimport Tile, place_at
from sweep.u16_rounds cimport restart_u16, run_rounds
from sweep.u16_tile cimport FAR, WALL, U16Tile, cells_of, clear_u16, load_walls, lower_u16, total_u16, value_in
from sweep.unit_loop cimport PASS_WORK, visit_loaded_unit
from sweep.window cimport nonzero
from unit.descent cimport descend


cdef enum:  # what a new tile earns
    CORRIDOR_WORK = 6 * PASS_WORK
    OPEN_WORK = 36 * PASS_WORK
    AIMED_WORK = 44 * PASS_WORK  # in the open towards a goal, where that kernel would also visit more tiles

ctypedef struct Tiles:  # start it zeroed
    Sweep sweep
    int32_t *field  # for a route that takes several rounds
    bint is_in_field  # whether the last one did


cdef inline bint has_open_block(const Tile *tile) noexcept nogil:
    """Whether a sample of a tile's 2 x 2 blocks holds an open one."""
    cdef Lanes pairs, blocks = lanes_of(WALL)
    cdef int row
    for row in range(2, SIDE, 5):
        pairs = lanes_max(lanes_load(cells_of(tile) + SIDE * row), lanes_load(cells_of(tile) + SIDE * (row + 1)))
        blocks = lanes_min(blocks, lanes_max(pairs, lanes_from_right(pairs)))
    return lanes_any(lanes_excess(lanes_of(WALL), blocks))


cdef inline void start_tile(Sweep *sweep, Tile *tile) noexcept nogil:
    """The tile's walls are fetched while it waits."""
    cdef size_t walls = <size_t> sweep.walls + tile.corner.row * sweep.strides[1] + tile.corner.col
    clear_u16(tile)
    for _ in range(SIDE):
        prefetch(<const void *> walls)
        prefetch(<const void *> (walls + SIDE - 1))
        walls += sweep.strides[1]


cdef inline void read_walls(const Sweep *sweep, Tile *tile) noexcept nogil:
    """A visit is too short for packing the walls to pay, unless the tile hangs over the edge."""
    cdef Py_ssize_t pitch = sweep.strides[1], row
    cdef const uint8_t *walls = sweep.walls + tile.corner.row * pitch + tile.corner.col
    cdef uint16_t *cells = cells_of(tile)
    cdef Lanes is_wall
    if sweep.store.sides[1] - tile.corner.row < SIDE or sweep.store.sides[2] - tile.corner.col < SIDE:
        load_walls(sweep, tile)
        return
    for row in range(SIDE):
        is_wall = nonzero(lanes_widen(walls + row * pitch))
        lanes_store(cells + SIDE * row, lanes_or(lanes_load(cells + SIDE * row), is_wall))
    tile.is_loaded = True


cdef inline int visit_tile(Sweep *sweep, Tile *tile) except -1 nogil:
    cdef int in_the_open = OPEN_WORK if sweep.goal_place == NULL else AIMED_WORK
    if not tile.is_loaded:
        read_walls(sweep, tile)
        earn(sweep, in_the_open if has_open_block(tile) else CORRIDOR_WORK)
    return visit_loaded_unit(sweep, tile)


cdef inline int open_tiles(Tiles *tiles, const Grid *grid) except -1 nogil:
    """Get ready for a search of a grid, which has the same shape as any before it."""
    cdef Sweep *sweep = &tiles.sweep
    cdef Loop loop = Loop(Voxel(1, SIDE, SIDE), sizeof(U16Tile), start_tile, visit_tile, lower_u16, total_u16)
    cdef int[3] axes = [0, 1, 2]
    if sweep.queue == NULL:
        open_sweep(sweep, loop, grid.walls, Voxel(1, grid.rows, grid.cols), axes)
    set_walls(sweep, grid.walls)
    sweep.cheapest, sweep.dearest, sweep.heuristic = 1, 1, Heuristic(0, 1, 1, 0)
    return 0


cdef inline void close_tiles(Tiles *tiles) noexcept nogil:
    """They may be opened again."""
    close_sweep(&tiles.sweep)
    release(tiles.field)
    tiles.field = NULL


cdef inline int add_sources(Sweep *sweep, const Cell *sources, Py_ssize_t count, WorkCounter *counter) except -1 nogil:
    cdef Py_ssize_t i
    for i in range(count):
        sweep.source = i if sweep.shift else 0
        lower_u16(sweep, Voxel(0, sources[i].row, sources[i].col), 0)
        poll_interrupt(counter, 4)
    return 0


cdef inline int tile_field(
    Tiles *tiles, const Cell *sources, Py_ssize_t count, int32_t limit, int shift, int32_t *field, WorkCounter *counter
) except FAILED nogil:
    """Fill `field` with distances, or with a shift with the numbers of the sources. Or return GAVE_UP."""
    restart_u16(&tiles.sweep, NULL, limit, shift)
    add_sources(&tiles.sweep, sources, count, counter)
    return run_rounds(&tiles.sweep, limit, &field, counter)


cdef inline int value_near(const Sweep *sweep, Cell cell) noexcept nogil:
    """For a cell on the grid or one step off it."""
    return value_in(place_at(&sweep.store, 0, cell.row >> 4, cell.col >> 4)[0], spot_of(Voxel(0, cell.row, cell.col)))


cdef inline int32_t tile_reach(
    Tiles *tiles, const Cell *sources, Py_ssize_t count, Cell goal, int shift, WorkCounter *counter
) except FAILED nogil:
    """The steps to the goal, or with a shift the number of its nearest source; NO_ROUTE; or GAVE_UP."""
    cdef Sweep *sweep = &tiles.sweep
    cdef Voxel target = Voxel(0, goal.row, goal.col)
    restart_u16(sweep, &target, NO_LIMIT, shift)
    add_sources(sweep, sources, count, counter)
    cdef int outcome = run_rounds(sweep, NO_LIMIT, &tiles.field, counter), value = value_near(sweep, goal)
    if outcome == GAVE_UP:
        return GAVE_UP
    tiles.is_in_field = outcome
    return NO_ROUTE if not 0 <= value < FAR else value & (1 << shift) - 1 if shift else value + sweep.offset


cdef inline int tile_moves(Tiles *tiles, int32_t steps, uint8_t *moves, WorkCounter *counter) except -1 nogil:
    """The moves of the route that `tile_reach` has just found."""
    cdef const Sweep *sweep = &tiles.sweep
    cdef Cell here = Cell(sweep.goal.row, sweep.goal.col)
    cdef int direction
    if tiles.is_in_field:
        descend(tiles.field, sweep.store.sides[1], sweep.store.sides[2], &here, steps, moves, counter)
        return 0
    while steps:
        steps -= 1
        for direction in range(4):
            if value_near(sweep, moved(here, direction)) == steps:
                break
        moves[steps] = direction ^ 2
        here = moved(here, direction)
    return 0
