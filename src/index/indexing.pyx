# build: portable and avx2
"""The kernels of `Index` and `distance_matrix`. Each stage of the build leaves NumPy tables, which the next reads.

    walls --peel--> forest and core --link--> subgoal graph --contract--> hierarchy --> hub labels --> block labels
                                                                               `--> top table and landmarks

A Lookup answers pairs of cells from those tables, and a ManyToMany fills a matrix.
"""

import numpy as np

from libc.stdint cimport uint8_t


cdef void *address(table) except? NULL:
    """Where a C-contiguous array begins, or NULL if it is empty or None."""
    if table is None:
        return NULL
    cdef const uint8_t[::1] raw = table.reshape(-1).view(np.uint8)
    return <void *> &raw[0] if len(raw) else NULL


include "peel.pxi"
include "subgoal_graph.pxi"
include "contraction.pxi"
include "summaries.pxi"
include "lookup.pxi"
include "block_labelling.pxi"
include "many_to_many.pxi"
