# build: portable and avx2
"""Searches in two dimensions whose steps differ in cost. terrain.pxd defines the steps."""

from libc.stdint cimport int32_t, uint8_t

from core.grid cimport Grid
from core.interrupt cimport WorkCounter, poll_interrupt

include "core/arrays.pxi"


cdef extern from *:
    """
    /* A Row is passed in registers only to a function that is inlined, so here `inline` must be an order. */
    #if defined(__GNUC__) && !defined(__SANITIZE_ADDRESS__)
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline))
    #endif
    """

cdef object FLOAT32 = np.dtype(np.float32), FLOAT64 = np.dtype(np.float64)

ctypedef fused Total:
    int32_t
    double

include "survey.pxi"
include "ground.pxi"
include "tight_steps.pxi"
include "descent.pxi"
include "tile_search.pxi"
include "tile_threads.pxi"
include "tile_output.pxi"
include "tiles.pxi"
include "dijkstra.pxi"
include "owners.pxi"
include "searcher.pxi"
include "quick.pxi"


cdef bint find_open_square(const Grid *grid) except -1:
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t row, col
    cdef const uint8_t *upper
    cdef const uint8_t *lower
    cdef uint8_t least = 1
    with nogil:
        for row in range(grid.rows - 1):
            upper, lower = grid.walls + row * grid.cols, grid.walls + (row + 1) * grid.cols
            for col in range(grid.cols - 1):
                least = min(least, <uint8_t> (upper[col] | upper[col + 1] | lower[col] | lower[col + 1]))
            if least == 0:
                break
            poll_interrupt(&counter, grid.cols)
    return least == 0


def has_open_square(const uint8_t[:, ::1] walls):
    """Whether any 2 x 2 block is open. If none is, no diagonal step can be taken anywhere."""
    cdef Grid grid = Grid(&walls[0, 0], walls.shape[0], walls.shape[1])
    return find_open_square(&grid)
