# The weighted tile kernel: Dijkstra's search, or A*, over tiles in place of cells.
#
# It takes the tile with the lowest key (tile_grid.pxd), settles it (narrow_tile.pxd or wide_tile.pxd), and wakes each
# neighbour that gains. Totals only fall, and each is that of a real route, so the field is exact once no tile waits.
# Towards a goal, the search ends when the keys pass the goal's total. Every cell of every cheapest route is then
# exact, which is all that the way back needs.
#
# A twisting corridor takes a sweep for every turn. So each new tile earns what the bucket queue would spend on its
# open cells, and the search gives up when it has spent more than that. The queue would have to start afresh, so the
# allowance grows, up to twofold, with the share of the grid that is done.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t

from core.grid cimport FAILED, GAVE_UP, Cell
from core.heap cimport Entry, heap_pop, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from weighted.narrow_tile cimport FAR, NarrowCells, has_run_high, load_narrow, visit_narrow
from weighted.terrain cimport LEFT_BEHIND, heuristic_for
from weighted.tile_grid cimport (
    AREA, SIDE, Tile, TileGrid, clear_tile_grid, close_tile_grid, enlist, open_tile_grid, tile_at, wake,
)
from weighted.wide_tile cimport WideCells, lower_wide, prefetch_wide, read_wide_walls, visit_wide


cdef enum:
    # In about processor cycles
    QUEUE_WORK_PER_STEP = 10  # for each direction of each open cell
    STARTING_CREDIT = 150_000

cdef double MARGIN = 1 + 1e-9  # for the rounding of a key

STATS = [0, 0, 0, 0]


cdef double narrow_total(const void *tiles, Cell cell) noexcept nogil:
    cdef const NarrowCells *cells = <NarrowCells *> tile_at(<const TileGrid *> tiles, cell.row >> 4, cell.col >> 4).cells
    cdef uint16_t total = FAR if cells == NULL else cells.totals[SIDE * (cell.row & 15) + (cell.col & 15)]
    return INFINITY if total == FAR else total


cdef double wide_total(const void *tiles, Cell cell) noexcept nogil:
    cdef const WideCells *cells = <WideCells *> tile_at(<const TileGrid *> tiles, cell.row >> 4, cell.col >> 4).cells
    return INFINITY if cells == NULL else cells.totals[SIDE * (cell.row & 15) + (cell.col & 15)]


cdef inline void write_narrow(
    const NarrowCells *cells, int row, int count, bint reverse, uint16_t limit, Total *target
) noexcept nogil:
    cdef uint16_t total, own_cost = -reverse
    cdef int col
    for col in range(count):
        total = cells.totals[SIDE * row + col] - (cells.costs[SIDE * row + col] & own_cost if reverse else 0)
        target[col] = total if (cells.totals[SIDE * row + col] != FAR) & (total <= limit) else -1


cdef inline void write_wide(const WideCells *cells, int row, int count, double limit, Total *target) noexcept nogil:
    cdef double total
    cdef int col
    for col in range(count):
        total = cells.totals[SIDE * row + col]
        target[col] = <Total> (total if total <= limit else -1.0)


@cython.final
cdef class Tiles:
    """The tile kernel on one ground, for one thread at a time. After an exception it must be dropped.

    `narrow` tiles need straight steps of length 1 and costs of one byte, not averaged. Against the direction of
    travel they still pay for the cell entered, and then take each cell's own cost off, which is exact in integers.
    Wide tiles need totals that cannot overflow. A `patient` search never gives up for lack of credit.
    """

    cdef Ground ground
    cdef TileGrid grid
    cdef WorkCounter counter
    cdef bint narrow, patient
    cdef int64_t earned, spent

    def __cinit__(self, Ground ground not None, bint narrow, bint patient):
        self.ground, self.narrow, self.patient = ground, narrow, patient
        open_tile_grid(&self.grid, &ground.terrain, sizeof(NarrowCells) if narrow else sizeof(WideCells))

    def __dealloc__(self):
        close_tile_grid(&self.grid)

    cdef void begin(self, double bound) noexcept nogil:
        clear_tile_grid(&self.grid)
        self.grid.bound, self.grid.has_goal, self.earned, self.spent = bound, False, 0, 0

    cdef inline int load(self, Tile *tile) except -1 nogil:
        cdef int open_cells = 0
        if self.narrow and tile.cells == NULL:
            open_cells = load_narrow(&self.grid, tile)
        elif not self.narrow and not (<WideCells *> tile.cells).has_walls:
            open_cells = read_wide_walls(self.grid.terrain, tile)
        self.earned += open_cells * self.grid.terrain.directions * QUEUE_WORK_PER_STEP
        return 0

    cdef int add_source(self, Cell cell, double total) except -1 nogil:
        cdef Tile *tile = tile_at(&self.grid, cell.row >> 4, cell.col >> 4)
        if not self.narrow:
            return lower_wide(&self.grid, tile, cell, total)
        enlist(&self.grid, tile, cell.row >> 4, cell.col >> 4)
        self.load(tile)
        cdef NarrowCells *cells = <NarrowCells *> tile.cells
        cdef int at = SIDE * (cell.row & 15) + (cell.col & 15)
        if self.grid.terrain.pays == LEFT_BEHIND:
            total += cells.costs[at]
        cells.totals[at] = <uint16_t> min(total, <double> cells.totals[at])
        return wake(&self.grid, tile, total, 0, 0)

    cdef int run(self) except FAILED nogil:
        """Visit tiles until none is left within the bound, or return GAVE_UP."""
        cdef TileGrid *grid = &self.grid
        cdef double per_tile = 1.0 / (grid.rows * grid.cols)
        cdef Cell goal = grid.heuristic.goal
        cdef Entry entry
        cdef Tile *tile
        cdef int work
        cdef int64_t visits = 0
        while grid.heap.count:
            entry = heap_pop(&grid.heap)
            tile = grid.tiles + entry.item
            if tile.urgency != ~entry.key:
                continue  # it was woken again with a lower key
            if grid.has_goal:
                grid.bound = MARGIN * (narrow_total(grid, goal) if self.narrow else wide_total(grid, goal))
                if value_of(entry.key) > grid.bound:
                    break
            tile.urgency = 0
            if grid.heap.count and not self.narrow:
                prefetch_wide(grid.terrain, grid.tiles + grid.heap.entries[0].item)
            self.load(tile)
            work = visit_narrow(grid, tile) if self.narrow else visit_wide(grid, tile)
            self.spent += work
            visits += 1
            if self.spent > STARTING_CREDIT + self.earned * (1 + grid.stored * per_tile) and not self.patient:
                return GAVE_UP
            poll_interrupt(&self.counter, work // 16)
        with gil:
            STATS[:] = grid.stored, visits, self.spent, self.earned
        return 0

    cdef int may_have_saturated(self) except -1 nogil:
        """Whether narrow tiles may have lost a total within the bound for want of bits."""
        cdef Tile *tile = self.grid.last_used
        cdef uint16_t most = <uint16_t> self.grid.terrain.most
        if not self.narrow or self.grid.bound < FAR:
            return False
        while tile != self.grid.tiles:
            if tile.cells != NULL and has_run_high(<NarrowCells *> tile.cells, most):
                return True
            tile = tile.next_used
            poll_interrupt(&self.counter, 8)
        return False

    cdef int write(self, Total *field, double limit) except -1 nogil:
        cdef int64_t rows = self.grid.terrain.grid.rows, cols = self.grid.terrain.grid.cols, band, across
        cdef bint reverse = self.grid.terrain.pays == LEFT_BEHIND
        cdef uint16_t narrow_limit = <uint16_t> min(limit, <double> FAR)
        cdef const void *cells
        cdef Total *target
        cdef int row, col, width
        for band in range(self.grid.rows):
            for across in range(self.grid.cols):
                cells, width = tile_at(&self.grid, band, across).cells, min(cols - SIDE * across, <int64_t> SIDE)
                for row in range(min(rows - SIDE * band, <int64_t> SIDE)):
                    target = field + (SIDE * band + row) * cols + SIDE * across
                    if cells == NULL:
                        for col in range(width):
                            target[col] = -1
                    elif self.narrow and width == SIDE:  # a constant count, for the compiler to vectorise
                        write_narrow(<const NarrowCells *> cells, row, SIDE, reverse, narrow_limit, target)
                    elif self.narrow:
                        write_narrow(<const NarrowCells *> cells, row, width, reverse, narrow_limit, target)
                    elif width == SIDE:
                        write_wide(<const WideCells *> cells, row, SIDE, limit, target)
                    else:
                        write_wide(<const WideCells *> cells, row, width, limit, target)
                poll_interrupt(&self.counter, AREA // 4)
        return 0

    def field(self, const int32_t[:, ::1] sources, const double[::1] initial, double limit, Total[:, ::1] field):
        """Fill `field` and return True, or give up, leave it as it was, and return False. `limit` is finite."""
        cdef bint pays_own_cost = self.narrow and self.ground.terrain.pays == LEFT_BEHIND, done
        cdef Py_ssize_t i
        with nogil:
            self.begin(limit + pays_own_cost * self.ground.terrain.most)
            for i in range(sources.shape[0]):
                self.add_source(Cell(sources[i, 0], sources[i, 1]), 0.0 if initial is None else initial[i])
                poll_interrupt(&self.counter, 8)
            done = self.run() != GAVE_UP and not self.may_have_saturated()
            if done:
                self.write(&field[0, 0], limit)
        return done

    def route(self, tuple start, tuple goal):
        """The (n, 2) cells of a cheapest route and its cost, or None if there is none, or NotImplemented."""
        cdef Cell first = Cell(start[0], start[1]), last = Cell(goal[0], goal[1])
        cdef Totals totals = Totals(&self.grid, wide_total)
        cdef bint done
        if self.narrow:
            totals.read = narrow_total
        with nogil:
            self.begin(INFINITY)
            self.grid.has_goal, self.grid.heuristic = True, heuristic_for(self.grid.terrain, last)
            self.add_source(first, 0)
            done = self.run() != GAVE_UP
            if done and totals.read(totals.store, last) == INFINITY:
                done = not self.may_have_saturated()
        if not done:
            return NotImplemented
        cost = totals.read(totals.store, last)
        if cost == INFINITY:
            return None
        cells, _ = walk_back(self.grid.terrain, totals, NULL, last, True)
        return (cells, cost) if (cells.item(0, 0), cells.item(0, 1)) == start else NotImplemented
