# From settled tiles to a row-major field, a band of tiles at a time.
#
# A piece of a row is first gathered from its tiles, so that the loop that converts it is long enough to vectorise.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t

from core.heap cimport key_of, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport Lanes, lanes_equal, lanes_excess, lanes_load, lanes_of, lanes_or, lanes_store
from simd.rows cimport row_load, row_of, row_store
from weighted.narrow_tile cimport FAR, NarrowCells
from weighted.owner_tile cimport OwnedCells
from weighted.terrain cimport LEFT_BEHIND
from weighted.tile_grid cimport AREA, SIDE, Tile, TileGrid, tile_at
from weighted.wide_tile cimport WideCells


cdef enum:
    PIECE = 16 * SIDE  # cells of a row

ctypedef struct Output:
    const TileGrid *grid
    double limit
    void *field
    bint is_float  # float64, and otherwise int32, which is all that narrow tiles write


cdef void write_narrow(const Output *output, const Tile *tiles, int row, int count, int32_t *target) noexcept nogil:
    cdef uint16_t totals[PIECE]
    cdef uint16_t limit = <uint16_t> min(output.limit, FAR - 1.0)
    cdef const NarrowCells *cells
    cdef Lanes line, unreached
    cdef int i
    for i in range((count + SIDE - 1) // SIDE):
        cells, line = <const NarrowCells *> tiles[i].cells, lanes_of(FAR)
        if cells != NULL and output.grid.finds_owners:
            line = lanes_load((<const OwnedCells *> cells).owners.values + SIDE * row)
        elif cells != NULL:
            line = lanes_load(cells.totals.values + SIDE * row)
            if output.grid.terrain.pays == LEFT_BEHIND:
                unreached = lanes_equal(line, lanes_of(FAR))
                line = lanes_or(lanes_excess(line, lanes_load(cells.costs + SIDE * row)), unreached)
        lanes_store(totals + SIDE * i, line)
    for i in range(count):
        target[i] = totals[i] | -<int32_t> (totals[i] > limit)


cdef void write_wide(const Output *output, const Tile *tiles, int row, int count, Total *target) noexcept nogil:
    cdef double totals[PIECE]
    cdef double limit = output.limit
    cdef const WideCells *cells
    cdef int i
    for i in range((count + SIDE - 1) // SIDE):
        cells = <const WideCells *> tiles[i].cells
        row_store(totals + SIDE * i, row_of(INFINITY) if cells == NULL else row_load(cells.totals + SIDE * row))
    for i in range(count):
        totals[i] = totals[i] if totals[i] <= limit else -1.0
    for i in range(count):
        target[i] = <Total> totals[i]


cdef int write_band(void *argument, Py_ssize_t band, WorkCounter *counter) except -1 nogil:
    cdef const Output *output = <const Output *> argument
    cdef int64_t rows = output.grid.terrain.grid.rows, cols = output.grid.terrain.grid.cols, left = 0, at
    cdef const Tile *tiles
    cdef int row, count
    while left < cols:
        tiles, count = tile_at(output.grid, band, left // SIDE), min(cols - left, <int64_t> PIECE)
        for row in range(min(rows - SIDE * band, <int64_t> SIDE)):
            at = (SIDE * band + row) * cols + left
            if output.grid.is_narrow:
                write_narrow(output, tiles, row, count, <int32_t *> output.field + at)
            elif output.is_float:
                write_wide(output, tiles, row, count, <double *> output.field + at)
            else:
                write_wide(output, tiles, row, count, <int32_t *> output.field + at)
        left += PIECE
        poll_interrupt(counter, 4 * count)
    return 0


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
