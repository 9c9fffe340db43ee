# The part of a large grid that lies round the two ends of a short route. _search/local.py searches it.

cimport cython
from libc.stdint cimport int32_t, int64_t

from core.grid cimport NO_LIMIT


cdef enum:
    LEAST_CELLS = 1 << 16  # of a grid that takes longer to read than a window does to cut
    WINDOWS_A_GRID = 16  # at least, so that little is lost if the route is a long one

LEAST_WINDOWED = <int> LEAST_CELLS


@cython.final
cdef class Window:
    """It begins on an even line, so that staggered hexagons keep their places."""

    cdef int32_t low[3]
    cdef Py_ssize_t ndim
    cdef readonly tuple part  # a slice for each axis
    cdef readonly tuple start, goal  # as cells of the window
    cdef readonly list rims  # (axis, 0 or -1) for each side by which a route could leave
    cdef readonly int64_t way_out  # the fewest steps from the start to a rim, and from one to the goal

    def place(self, cells):
        """A new array of the same cells, in the whole grid."""
        placed = empty(cells.shape, INT32)
        cdef const int32_t *source = <const int32_t *> data_of(cells)
        cdef int32_t *target = <int32_t *> data_of(placed)
        cdef Py_ssize_t i
        for i in range(self.ndim * len(cells)):
            target[i] = source[i] + self.low[i % self.ndim]
        return placed


def window_round(grid, start, goal, int64_t margin, bint wraps, /):
    """The window that leaves `margin` cells beside the ends, and as many more as lie between them.

    None unless `grid` is an array that is much larger, and both are plainly cells of it.
    """
    cdef int32_t first[3]
    cdef int32_t last[3]
    cdef int64_t low[3]
    cdef int64_t high[3]
    cdef int64_t area = 1, gap = 0, from_start = NO_LIMIT, to_goal = NO_LIMIT, length, axis
    if not isinstance(grid, ndarray) or not LEAST_CELLS <= <int64_t> grid.size <= NO_LIMIT:
        return None
    cdef tuple shape = grid.shape
    cdef Py_ssize_t ndim = len(shape)
    if not 2 <= ndim <= 3 or not read_numbers(start, ndim, first) or not read_numbers(goal, ndim, last):
        return None
    for axis in range(ndim):
        gap = max(gap, <int64_t> first[axis] - last[axis], <int64_t> last[axis] - first[axis])
    for axis in range(ndim):
        length = shape[axis]
        if min(first[axis], last[axis]) < 0 or max(first[axis], last[axis]) >= length:
            return None
        low[axis] = max(min(first[axis], last[axis]) - margin - gap, 0) & ~1
        high[axis] = min(max(first[axis], last[axis]) + margin + gap + 1, length)
        area *= high[axis] - low[axis]
    if area * WINDOWS_A_GRID > <int64_t> grid.size:
        return None
    cdef Window window = Window.__new__(Window)
    window.ndim, window.rims = ndim, []
    for axis in range(ndim):
        window.low[axis] = low[axis]
        if wraps or low[axis]:
            window.rims.append((axis, 0))
            from_start, to_goal = min(from_start, first[axis] - low[axis]), min(to_goal, last[axis] - low[axis])
        if wraps or high[axis] < shape[axis]:
            window.rims.append((axis, -1))
            from_start = min(from_start, high[axis] - 1 - first[axis])
            to_goal = min(to_goal, high[axis] - 1 - last[axis])
    window.way_out = from_start + to_goal
    window.part = tuple([slice(low[axis], high[axis]) for axis in range(ndim)])
    window.start = tuple([first[axis] - low[axis] for axis in range(ndim)])
    window.goal = tuple([last[axis] - low[axis] for axis in range(ndim)])
    return window
