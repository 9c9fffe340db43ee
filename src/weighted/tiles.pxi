# The weighted tile kernel (tile_search.pxi) as a Python object.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, INT64_MAX, uint16_t

from core.grid cimport GAVE_UP, Cell
from core.interrupt cimport WorkCounter, poll_interrupt
from core.team cimport for_each
from weighted.narrow_tile cimport NarrowCells, clear_plane
from weighted.owner_tile cimport OwnedCells
from weighted.terrain cimport LEFT_BEHIND, heuristic_for
from weighted.tile_grid cimport (
    SIDE, Block, Tile, TileGrid, clear_tile_grid, close_tile_grid, open_tile_grid, storage, tile_at, wake,
)
from weighted.wide_tile cimport WideCells


@cython.final
cdef class Tiles:
    """The tile kernel on one ground, for one caller at a time. It must be dropped after an exception, or threads.

    `narrow` tiles need straight steps of length 1 and costs of one byte, not averaged. Against the direction of
    travel they still pay for the cell entered, and then take each cell's own cost off, which is exact in integers.
    Wide tiles need totals that cannot overflow. A `patient` search never gives up for lack of credit.
    """

    cdef Ground ground
    cdef TileGrid grid
    cdef WorkCounter counter
    cdef bint patient
    cdef double limit
    cdef double highest  # no total of the field is above it
    cdef int threads

    def __cinit__(self, Ground ground not None, bint narrow, bint patient, bint with_owners):
        cdef size_t size = sizeof(OwnedCells) if with_owners else sizeof(NarrowCells) if narrow else sizeof(WideCells)
        self.ground, self.grid.is_narrow, self.patient = ground, narrow, patient
        open_tile_grid(&self.grid, &ground.terrain, size)
        self.grid.block = Block(0, 0, self.grid.rows, self.grid.cols)

    def __dealloc__(self):
        close_tile_grid(&self.grid)

    cdef void begin(self, double bound) noexcept nogil:
        clear_tile_grid(&self.grid)
        self.grid.bound, self.grid.has_goal, self.grid.ran_high = bound, False, False
        self.grid.credit = INT64_MAX // 2 if self.patient else STARTING_CREDIT

    cdef bint spread(self, Sources sources, double limit, int threads) except -1:
        """Settle a field and return True, or give up and return False. `limit` is finite."""
        cdef TileGrid *grid = &self.grid
        cdef Py_ssize_t i
        cdef int outcome
        self.limit, self.threads = limit, threads
        with nogil:
            self.begin(limit + grid.terrain.most if grid.is_narrow and grid.terrain.pays == LEFT_BEHIND else limit)
            grid.is_shared = threads > 1
            if grid.is_shared:
                storage(grid, True)  # helpers may not allocate
            for i in range(sources.count):
                add_source(grid, sources.cells[i], 0.0 if sources.initial == NULL else sources.initial[i])
                poll_interrupt(&self.counter, 8)
            if grid.is_shared:
                outcome = visit_tiles_together(grid, threads, &self.counter)
            else:
                outcome = visit_tiles(grid, INT64_MAX, &self.counter)
        return outcome != GAVE_UP

    cdef find_owners(self, Sources sources):
        """Make `write` give each cell's nearest source, after `spread` on one thread. Nothing else may follow.

        The tiles must be narrow and `with_owners`, and the sources fewer than 65,535.
        """
        cdef TileGrid *grid = &self.grid
        cdef Tile *tile = grid.last_used
        cdef uint16_t *owners
        cdef Py_ssize_t item
        cdef Cell cell
        with nogil:
            while tile != grid.tiles:
                if tile.cells != NULL:
                    clear_plane(&(<OwnedCells *> tile.cells).owners)
                tile = tile.next_used
                poll_interrupt(&self.counter, 16)
            for item in reversed(range(sources.count)):
                cell = sources.cells[item]
                tile = tile_at(grid, cell.row >> 4, cell.col >> 4)
                owners = (<OwnedCells *> tile.cells).owners.values
                owners[SIDE * (cell.row & 15) + (cell.col & 15)] = item
                wake(grid, tile, 0, 0, 0)
            grid.finds_owners, grid.credit = True, INT64_MAX
            visit_tiles(grid, INT64_MAX, &self.counter)

    def fits_int32(self):
        """Whether no total of the settled field is too high for it."""
        if not self.grid.is_narrow and self.highest > INT32_MAX:
            with nogil:
                self.highest = highest_wide_total(&self.grid, self.limit, &self.counter)
        return self.grid.is_narrow or self.highest <= INT32_MAX

    cpdef write(self, field):
        """Copy the settled field to a C-contiguous array of int32 or float64."""
        cdef Output output = Output(&self.grid, self.limit, data_of(field), field.itemsize == 8)
        with nogil:
            for_each(self.threads, self.grid.rows, write_band, &output, &self.counter)

    cdef route(self, Cell first, Cell last):
        """The (n, 2) cells of a cheapest route and its cost, or None if there is none, or NotImplemented."""
        cdef TileGrid *grid = &self.grid
        with nogil:
            self.begin(INFINITY)
            grid.has_goal, grid.heuristic = True, heuristic_for(grid.terrain, last)
            add_source(grid, first, 0)
            outcome = visit_tiles(grid, INT64_MAX, &self.counter)
        cost = tile_total(grid, last)
        if outcome == GAVE_UP or (cost == INFINITY and grid.ran_high):
            return NotImplemented
        if cost == INFINITY:
            return None
        cells, _ = walk_back(grid.terrain, Totals(grid, tile_total), NULL, last, True)
        cdef Cell source = (<const Cell *> data_of(cells))[0]
        return (cells, cost) if source.row == first.row and source.col == first.col else NotImplemented
