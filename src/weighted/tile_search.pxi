# The weighted tile kernel: Dijkstra's search, or A*, over tiles in place of cells.
#
# It takes the tile with the lowest key (tile_grid.pxd), settles it (narrow_tile.pxd or wide_tile.pxd), and wakes each
# neighbour that gains. Totals only fall, and each is that of a real route, so the field is exact once no tile waits.
# Towards a goal, the search ends when the keys pass the goal's total. Every cell of every cheapest route is then
# exact, which is all that the way back needs.
#
# A twisting corridor takes a sweep for every turn. So each new tile earns as credit what dijkstra.pxi would spend on
# its open cells, and the search gives up when it has spent all. That kernel would have to start afresh, so a tile
# earns more, up to threefold, as more of the grid is done.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t

from core.grid cimport FAILED, GAVE_UP, Cell
from core.heap cimport Entry, heap_pop, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from weighted.narrow_tile cimport FAR, NarrowCells, load_narrow, visit_narrow
from weighted.owner_tile cimport visit_owners
from weighted.terrain cimport LEFT_BEHIND
from weighted.tile_grid cimport SIDE, Tile, TileGrid, enlist, tile_at, wake
from weighted.wide_tile cimport WideCells, lower_wide, prefetch_wide, read_wide_walls, visit_wide


cdef enum:  # in about processor cycles
    STRAIGHT_CELL_WORK = 30
    DIAGONAL_CELL_WORK = 44
    STARTING_CREDIT = 100_000

cdef double MARGIN = 1 + 1e-9  # for the rounding of a key


cdef double tile_total(const void *tiles, Cell cell) noexcept nogil:
    cdef const TileGrid *grid = <const TileGrid *> tiles
    cdef const void *cells = tile_at(grid, cell.row >> 4, cell.col >> 4).cells
    cdef int at = SIDE * (cell.row & 15) + (cell.col & 15)
    if cells == NULL:
        return INFINITY
    if not grid.is_narrow:
        return (<const WideCells *> cells).totals[at]
    cdef uint16_t total = (<const NarrowCells *> cells).totals.values[at]
    return INFINITY if total == FAR else total


cdef int load_tile(TileGrid *grid, Tile *tile) except -1 nogil:
    """Read a tile's ground unless that has been done, and earn its credit."""
    cdef double work = STRAIGHT_CELL_WORK if grid.terrain.directions == 4 else DIAGONAL_CELL_WORK
    cdef int open_cells = 0
    if grid.terrain.most > 256 * grid.terrain.least:  # many steps would miss the buckets, and go to the heap
        work *= 2.5
    if grid.is_narrow and tile.cells == NULL:
        open_cells = load_narrow(grid, tile)
    elif not grid.is_narrow and not (<WideCells *> tile.cells).has_walls:
        open_cells = read_wide_walls(grid.terrain, tile)
    grid.credit += <int64_t> (open_cells * work * (1 + 2.0 * grid.stored / (grid.rows * grid.cols)))
    return 0


cdef int add_source(TileGrid *grid, Cell cell, double total) except -1 nogil:
    cdef Tile *tile = tile_at(grid, cell.row >> 4, cell.col >> 4)
    if not grid.is_narrow:
        return lower_wide(grid, tile, cell, total)
    enlist(grid, tile, cell.row >> 4, cell.col >> 4)
    load_tile(grid, tile)
    cdef NarrowCells *cells = <NarrowCells *> tile.cells
    cdef int at = SIDE * (cell.row & 15) + (cell.col & 15)
    if grid.terrain.pays == LEFT_BEHIND:
        total += cells.costs[at]
    cells.totals.values[at] = <uint16_t> min(total, <double> cells.totals.values[at])
    return wake(grid, tile, total, 0, 0)


cdef int visit_tiles(TileGrid *grid, int64_t crowd, WorkCounter *counter) except FAILED nogil:
    """Visit the tiles of `grid.block` until none waits within the bound, or `crowd` do. Returns 0 or GAVE_UP."""
    cdef Entry entry
    cdef Tile *tile
    cdef int work
    while 0 < grid.heap.count < crowd:
        entry = heap_pop(&grid.heap)
        tile = grid.tiles + entry.item
        if tile.urgency != ~entry.key:
            continue  # it was woken again with a lower key
        if not (grid.block.top <= tile.row < grid.block.bottom and grid.block.left <= tile.col < grid.block.right):
            continue
        if grid.has_goal:
            grid.bound = MARGIN * tile_total(grid, grid.heuristic.goal)
            if value_of(entry.key) > grid.bound:
                break
        tile.urgency = 0
        if grid.heap.count and not grid.is_narrow:
            prefetch_wide(grid.terrain, grid.tiles + grid.heap.entries[0].item)
        load_tile(grid, tile)
        if grid.finds_owners:
            work = visit_owners(grid, tile)
        else:
            work = visit_narrow(grid, tile) if grid.is_narrow else visit_wide(grid, tile)
        grid.credit -= work
        if grid.credit < 0 or (grid.ran_high and grid.bound >= FAR and not grid.has_goal):
            return GAVE_UP
        poll_interrupt(counter, work // 16)
    return 0
