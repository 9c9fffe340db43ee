# NumPy arrays and cells, read through the buffer protocol. A memoryview takes longer than a search of a small grid.

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_STRIDES, PyBuffer_IsContiguous, PyBuffer_Release, PyObject_GetBuffer
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport int32_t, uint8_t, uintptr_t

from core.grid cimport NO_LIMIT, Cell, Grid, is_open

import numpy as np

cdef object ndarray = np.ndarray, empty = np.empty, integer = np.integer
cdef object BOOL = np.dtype(np.bool_), UINT8 = np.dtype(np.uint8), INT32 = np.dtype(np.int32)


cdef inline void *data_of(array) except? NULL:
    """That of a C-contiguous array, which the caller must keep."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef void *data = view.buf
    PyBuffer_Release(&view)
    return data


cdef inline bint read_grid(array, Grid *grid) except -1:
    """Whether an array, which the caller must keep, is 2-D, C-contiguous, aligned and of a size that kernels take."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_STRIDES)
    cdef bint suits = (
        view.ndim == 2 and 0 < view.len <= <Py_ssize_t> NO_LIMIT * view.itemsize and PyBuffer_IsContiguous(&view, b"C")
        and not <uintptr_t> view.buf & view.itemsize - 1
    )
    if suits:
        grid[0] = Grid(<const uint8_t *> view.buf, view.shape[0], view.shape[1])
    PyBuffer_Release(&view)
    return suits


cdef inline bint read_walls(maze, Grid *grid) except -1:
    """Whether a `maze` argument is a grid that kernels take as it is."""
    if type(maze) is not ndarray:
        return False
    dtype = maze.dtype
    return (dtype is UINT8 or dtype is BOOL or dtype == UINT8 or dtype == BOOL) and read_grid(maze, grid)


cdef inline bint read_numbers(given, Py_ssize_t count, int32_t *numbers) except -1:
    """Whether `given` is a tuple, list or array of so many integers. One that no grid has may become another such."""
    cdef Py_ssize_t i
    cdef int overflow
    if type(given) is ndarray:
        given = given.tolist() if given.ndim == 1 else None
    if type(given) is not tuple and type(given) is not list or len(given) != count:
        return False
    for i in range(count):
        number = given[i]
        if type(number) is not int:
            if not isinstance(number, integer) or number.dtype.kind == "m":
                return False
            number = int(number)
        numbers[i] = min(max(PyLong_AsLongLongAndOverflow(number, &overflow), -1), NO_LIMIT)  # -1 if it overflows
    return True


cdef inline bint read_cell(const Grid *grid, given, Cell *cell) except -1:
    """Whether `given` is plainly a cell of open ground. None leaves `cell` as it is."""
    return (given is None or read_numbers(given, 2, <int32_t *> cell)) and is_open(grid, cell[0])
