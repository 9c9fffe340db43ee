# build: portable and avx2
"""The kernels of `Index` and `distance_matrix`. Each stage of the build leaves NumPy tables, which the next reads.

    walls --peel--> forest and core --link--> subgoal graph --contract--> hierarchy --> hub labels --> block labels
                                                                               `--> top table and landmarks

A Lookup answers pairs of cells from those tables, and a ManyToMany fills a matrix.
"""

import numpy as np

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer


cdef void *address(table) except? NULL:
    """Where a C-contiguous array begins, or NULL if it is empty or None."""
    cdef Py_buffer view
    if table is None:
        return NULL
    PyObject_GetBuffer(table, &view, PyBUF_SIMPLE)
    cdef void *first = view.buf if view.len else NULL
    PyBuffer_Release(&view)
    return first


include "peel.pxi"
include "subgoal_graph.pxi"
include "contraction.pxi"
include "summaries.pxi"
include "lookup.pxi"
include "block_labelling.pxi"
include "many_to_many.pxi"
