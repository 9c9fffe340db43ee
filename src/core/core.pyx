"""The small compiled helpers of `Route`, `Routes` and the argument checks."""

from cpython.buffer cimport PyBUF_ND, PyBuffer_Release, PyObject_GetBuffer
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t

from core.grid cimport Cell, Grid, direction_of, is_inside, moved
from core.interrupt cimport WorkCounter, poll_interrupt

import numpy as np

include "routes.pxi"


cdef inline bint is_open_pair(const Py_buffer *walls, cell) except -1:
    cdef int overflow
    if type(cell) is not tuple or len(<tuple> cell) != 2:
        return False
    first, second = (<tuple> cell)[0], (<tuple> cell)[1]
    if type(first) is not int or type(second) is not int:
        return False
    cdef int64_t row = PyLong_AsLongLongAndOverflow(first, &overflow)  # -1 if it overflows
    cdef int64_t col = PyLong_AsLongLongAndOverflow(second, &overflow)
    if not (0 <= row < walls.shape[0] and 0 <= col < walls.shape[1]):
        return False
    return not (<const uint8_t *> walls.buf)[row * walls.shape[1] + col]


def are_open_pairs(walls, start, goal, /):
    """Whether both are tuples of two ints on open ground, the usual case, which then needs no check in Python."""
    cdef Py_buffer view
    PyObject_GetBuffer(walls, &view, PyBUF_ND)
    try:
        return view.ndim == 2 and is_open_pair(&view, start) and is_open_pair(&view, goal)
    finally:
        PyBuffer_Release(&view)
