# From settled tiles to a row-major field. This is bound by memory, so later lines are fetched while a tile is written.

from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport memcpy

from core.heap cimport key_of, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport prefetch
from weighted.narrow_tile cimport FAR, NarrowCells
from weighted.owner_tile cimport OwnedCells
from weighted.terrain cimport LEFT_BEHIND
from weighted.tile_grid cimport AREA, SIDE, Tile, TileGrid, tile_at
from weighted.wide_tile cimport WideCells


ctypedef struct Output:
    const TileGrid *grid
    double limit
    void *field
    bint is_float  # float64, and otherwise int32


cdef inline void convert_narrow(const Output *output, NarrowCells *cells, Total *values) noexcept nogil:
    cdef uint16_t limit = <uint16_t> min(output.limit, FAR - 1.0), total
    cdef uint16_t paid = -(output.grid.terrain.pays == LEFT_BEHIND)
    cdef uint16_t *totals = cells.totals.values
    if output.grid.finds_owners:
        totals = (<OwnedCells *> cells).owners.values
    cdef uint16_t *costs = &cells.costs[0] if paid else totals  # so that no more memory is read than is needed
    cdef int i
    for i in range(AREA):
        total = totals[i] - (costs[i] & paid) | -<uint16_t> (totals[i] == FAR)
        values[i] = total | -<int32_t> (total > limit)


cdef inline void convert_wide(const Output *output, const WideCells *cells, Total *values) noexcept nogil:
    cdef double totals[AREA]
    cdef double limit = output.limit
    cdef int i
    for i in range(AREA):
        if Total is double:
            values[i] = cells.totals[i] if cells.totals[i] <= limit else -1.0
        else:
            totals[i] = cells.totals[i] if cells.totals[i] <= limit else -1.0
    for i in range(0 if Total is double else <int> AREA):
        values[i] = <Total> totals[i]


cdef void write_tiles(const Output *output, int64_t band, Total *field) noexcept nogil:
    cdef int64_t cols = output.grid.terrain.grid.cols, col, width
    cdef int64_t height = min(output.grid.terrain.grid.rows - SIDE * band, <int64_t> SIDE)
    cdef size_t row_size = SIDE * (sizeof(uint16_t) if output.grid.is_narrow else sizeof(double)), later
    cdef const Tile *tile = tile_at(output.grid, band, 0)
    cdef Total values[AREA]
    cdef Total unreached[AREA]
    cdef const Total *source
    cdef Total *target
    cdef int row
    for row in range(AREA):
        unreached[row] = -1
    for col in range(output.grid.cols):
        source, later = &unreached[0] if tile.cells == NULL else &values[0], <size_t> tile[2].cells
        if tile.cells != NULL and output.grid.is_narrow:
            convert_narrow(output, <NarrowCells *> tile.cells, &values[0])
        elif tile.cells != NULL:
            convert_wide(output, <const WideCells *> tile.cells, &values[0])
        target, width, later = field + SIDE * (band * cols + col), cols - SIDE * col, later or <size_t> source
        for row in range(height):
            prefetch(<const void *> (later + row * row_size))
            prefetch(<const void *> (<size_t> target + 256))
            if Total is double:
                prefetch(<const void *> (later + row * row_size + 64))
                prefetch(<const void *> (<size_t> target + 320))
            if width >= SIDE:
                memcpy(target, source + SIDE * row, SIDE * sizeof(Total))
            else:
                memcpy(target, source + SIDE * row, width * sizeof(Total))
            target += cols
        tile += 1


cdef int write_band(void *argument, Py_ssize_t band, WorkCounter *counter) except -1 nogil:
    cdef const Output *output = <const Output *> argument
    if output.is_float:
        write_tiles(output, band, <double *> output.field)
    else:
        write_tiles(output, band, <int32_t *> output.field)
    return poll_interrupt(counter, output.grid.cols * AREA // 4)


cdef double highest_wide_total(const TileGrid *grid, double limit, WorkCounter *counter) except -1 nogil:
    """Of those within the limit."""
    cdef const WideCells *cells
    cdef int64_t tile, most = 0, bound = key_of(limit), total
    cdef int i
    for tile in range((grid.rows + 1) * grid.pitch):
        cells = <const WideCells *> grid.tiles[tile].cells
        for i in range(0 if cells == NULL else <int> AREA):
            total = key_of(cells.totals[i])
            most = max(most, total & -<int64_t> (total <= bound))
        poll_interrupt(counter, AREA // 4)
    return value_of(most)
