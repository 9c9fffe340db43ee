# A quick look at a grid, to spare the tile kernel a hopeless start.
#
# Its credit (tile_search.pxd) shows soon enough that corridors are one cell wide. In a maze of two-cell corridors it
# would show only late, since the work is in coming back to tiles. Such a maze has no open 3 x 3 block.

from libc.stdint cimport uint64_t

from simd.intrinsics cimport count_bits, equal_bits
from core.grid cimport Grid


cdef enum:
    PROBES = 48  # each 3 rows of up to 64 cells


cdef inline bint is_two_wide(const Grid *grid) noexcept nogil:
    """Whether a sample has many open 2 x 2 blocks, and no larger one. The grid has at least 3 rows."""
    cdef Py_ssize_t cols = grid.cols, last = (grid.rows - 2) * cols - 64, at
    cdef uint64_t two_rows, three_rows, place = 0
    cdef int blocks = 0, cells = 0, width
    if last < 64 * PROBES:
        return False
    for _ in range(PROBES):
        place = (place + 0x9E3779B9U) & 0xFFFFFFFFU  # by the golden ratio, which falls into step with no pattern
        at = place * last >> 32
        width = min(cols - at % cols, 64)
        two_rows = equal_bits(grid.walls + at, 0) & equal_bits(grid.walls + at + cols, 0) & (2ULL << (width - 1)) - 1
        three_rows = two_rows & equal_bits(grid.walls + at + 2 * cols, 0)
        if three_rows & three_rows >> 1 & three_rows >> 2:
            return False
        blocks += count_bits(two_rows & two_rows >> 1)
        cells += width
    return 8 * blocks > cells
