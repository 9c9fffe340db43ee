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

include "ground.pxi"
include "descent.pxi"
include "tile_search.pxi"
include "tile_threads.pxi"
include "tile_output.pxi"
include "tiles.pxi"
include "searcher.pxi"
