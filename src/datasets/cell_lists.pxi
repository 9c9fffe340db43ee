# Gathers routes that are Python objects into one array of cells.

from cpython.buffer cimport PyBUF_STRIDES
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.string cimport memcpy

import numpy as np

cdef object ndarray = np.ndarray

cdef enum:
    OFF_GRID = -2  # stands for any number that does not fit, and is no padding


cdef inline bint read_number(number, int64_t *target) except -1:
    cdef int overflow
    if type(number) is not int:
        return False
    target[0] = PyLong_AsLongLongAndOverflow(number, &overflow)
    if overflow:
        target[0] = OFF_GRID
    return True


cdef bint read_list(route, int64_t *target, Py_ssize_t count) except -1:
    """Whether it is a list or tuple of `count` lists or tuples of two ints."""
    cdef Py_ssize_t item
    if type(route) is not list and type(route) is not tuple or len(route) != count:
        return False
    for item in range(count):
        cell = route[item]
        if type(cell) is not tuple and type(cell) is not list or len(cell) != 2:
            return False
        if not (read_number(cell[0], target + 2 * item) and read_number(cell[1], target + 2 * item + 1)):
            return False
    return True


cdef bint read_array(route, int64_t *target, Py_ssize_t count) except -1:
    """Whether it is a C-contiguous array of `count` pairs of int32 or int64."""
    cdef Py_buffer view
    cdef Py_ssize_t item
    cdef int32_t number
    if type(route) is not ndarray or route.dtype.kind != "i" or not route.dtype.isnative:
        return False
    PyObject_GetBuffer(route, &view, PyBUF_STRIDES)
    cdef bint fits = (
        view.ndim == 2 and view.shape[0] == count and view.shape[1] == 2 and view.itemsize >= 4
        and view.strides[0] == 2 * view.itemsize and view.strides[1] == view.itemsize
    )
    if fits and view.itemsize == 8:
        memcpy(target, view.buf, view.len)
    elif fits:
        for item in range(2 * count):
            memcpy(&number, <char *> view.buf + 4 * item, 4)
            target[item] = number
    PyBuffer_Release(&view)
    return fits


def gather(list routes, Py_ssize_t begin, Py_ssize_t end, Py_ssize_t enough, type route_type, as_cells):
    """The cells of routes[begin:end] and their bounds, stopping early once there are `enough` cells.

    A route in no usual form goes through `as_cells(route, item)`, which gives a contiguous int32 or int64 array.
    """
    cdef Py_ssize_t item = begin, used = 0, count
    cdef int64_t[:, ::1] cells = np.empty((enough, 2), np.int64)
    cdef int64_t[::1] bounds = np.zeros(min(end - begin, enough) + 1, np.int64)
    while item - begin < bounds.shape[0] - 1:
        route = routes[item]
        if type(route) is route_type:
            route = route._cells
        elif type(route) not in (list, tuple, type(None)) and not (type(route) is ndarray and route.ndim):
            route = as_cells(route, item)
        count = 0 if route is None else len(route)
        if used + count > cells.shape[0]:
            if item > begin:
                break
            cells = np.empty((count, 2), np.int64)
        if count and not (read_array(route, &cells[used, 0], count) or read_list(route, &cells[used, 0], count)):
            if not read_array(as_cells(route, item), &cells[used, 0], count):
                raise RuntimeError("a route changed while it was read")
        used += count
        item += 1
        bounds[item - begin] = used
    return np.asarray(cells), np.asarray(bounds[:item - begin + 1])
