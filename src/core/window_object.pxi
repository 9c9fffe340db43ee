# A window (window.pxd) as a Python object.

cimport cython
from libc.stdint cimport int32_t, int64_t

from core.grid cimport NO_LIMIT
from core.window cimport LEAST_CELLS, Box, fit_window


@cython.final
cdef class Window:
    cdef Box box
    cdef Py_ssize_t ndim
    cdef readonly tuple part  # a slice for each axis
    cdef readonly tuple start, goal  # as cells of the window
    cdef readonly list rims  # (axis, 0 or -1) for each side by which a route could leave
    cdef readonly int64_t way_out

    def place(self, cells):
        """A new array of the same cells, in the whole grid."""
        placed = empty(cells.shape, INT32)
        cdef const int32_t *source = <const int32_t *> data_of(cells)
        cdef int32_t *target = <int32_t *> data_of(placed)
        cdef Py_ssize_t i
        for i in range(self.ndim * len(cells)):
            target[i] = source[i] + <int32_t> self.box.low[i % self.ndim]
        return placed


def window_round(grid, start, goal, int64_t margin, bint wraps, /):
    """None unless `grid` is an array that is much larger than the window, and both are plainly cells of it."""
    cdef int32_t first[3]
    cdef int32_t last[3]
    cdef int64_t sides[3]
    cdef Box box
    cdef int axis
    if not isinstance(grid, ndarray) or not LEAST_CELLS <= <int64_t> grid.size <= NO_LIMIT:
        return None
    cdef tuple shape = grid.shape
    cdef int ndim = <int> len(shape)
    if not 2 <= ndim <= 3 or not read_numbers(start, ndim, first) or not read_numbers(goal, ndim, last):
        return None
    for axis in range(ndim):
        sides[axis] = shape[axis]
        if min(first[axis], last[axis]) < 0 or max(first[axis], last[axis]) >= sides[axis]:
            return None
    if not fit_window(&box, ndim, sides, first, last, margin, wraps):
        return None
    cdef Window window = Window.__new__(Window)
    window.box, window.ndim, window.way_out = box, ndim, box.way_out
    window.rims = [(axis, 0) for axis in range(ndim) if wraps or box.low[axis]]
    window.rims += [(axis, -1) for axis in range(ndim) if wraps or box.high[axis] < sides[axis]]
    window.part = tuple([slice(box.low[axis], box.high[axis]) for axis in range(ndim)])
    window.start = tuple([first[axis] - box.low[axis] for axis in range(ndim)])
    window.goal = tuple([last[axis] - box.low[axis] for axis in range(ndim)])
    return window
