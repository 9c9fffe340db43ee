# The part of a large grid that lies round the two ends of a short route. _search/local.py says why that is enough.

from libc.stdint cimport int32_t, int64_t

from core.grid cimport NO_LIMIT


cdef enum:
    LEAST_CELLS = 1 << 16  # of a grid that takes longer to read than a window does to cut
    WINDOWS_A_GRID = 16  # at least, so that little is lost if the route is a long one

ctypedef struct Box:
    int64_t low[3]  # an even line, so that staggered hexagons keep their places
    int64_t high[3]
    int64_t way_out  # the fewest steps from the start to a rim, and from one to the goal


cdef inline bint fit_window(
    Box *box, int ndim, const int64_t *shape, const int32_t *first, const int32_t *last, int64_t margin, bint wraps
) noexcept nogil:
    """Leave `margin` cells beside two cells of the grid, and as many more as lie between them.

    Returns whether the grid is much larger.
    """
    cdef int64_t area = 1, size = 1, gap = 0, from_start = NO_LIMIT, to_goal = NO_LIMIT, low, high
    cdef int axis
    for axis in range(ndim):
        gap = max(gap, <int64_t> first[axis] - last[axis], <int64_t> last[axis] - first[axis])
    for axis in range(ndim):
        box.low[axis] = low = max(min(first[axis], last[axis]) - margin - gap, 0) & ~1
        box.high[axis] = high = min(max(first[axis], last[axis]) + margin + gap + 1, shape[axis])
        area, size = area * (high - low), size * shape[axis]
        if wraps or low:
            from_start, to_goal = min(from_start, first[axis] - low), min(to_goal, last[axis] - low)
        if wraps or high < shape[axis]:
            from_start, to_goal = min(from_start, high - 1 - first[axis]), min(to_goal, high - 1 - last[axis])
    box.way_out = from_start + to_goal
    return size >= LEAST_CELLS and area * WINDOWS_A_GRID <= size
