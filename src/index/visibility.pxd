# Which subgoals a core cell can see, as in a simple subgoal graph (Uras, Koenig and Hernández, 2013).
#
# A subgoal is a core cell at the convex corner of a wall, where a route can bend round it. Two cells see each other if
# every shortest route that open ground would allow them is clear, and passes no other subgoal.
#
#     . . c . . . c .      Some shortest route always goes from subgoal to visible subgoal: any other bend can be
#     . . . # # # . .      flipped inward, until the route touches a subgoal or the ground beside it is swept clear.
#     s . c . . . c g
#
# rectangles.pxd looks round with four neighbours, and parallelograms.pxd with eight. subgoal_graph.pxi makes the
# tables.

from libc.stdint cimport int32_t, int64_t, uint64_t

from core.bit_rows cimport is_set
from core.grid cimport Cell
from index.graph cimport EdgeList
from index.parallelograms cimport Clearances, Rays, is_on_rays, look_in_parallelograms, parallelogram_is_clear
from index.rectangles cimport Stops, Windows, is_in_windows, look_in_rectangles, rectangle_is_clear
from simd.intrinsics cimport count_bits


ctypedef struct Visibility:
    const uint64_t *subgoals  # a bit for each cell, in reading order
    const int32_t *subgoals_before  # by word; that is how they are numbered
    bint diagonal
    Stops stops  # unless diagonal
    Clearances clearances  # if diagonal

# The cells that a look saw, other than stops. They are recorded only if the arrays in here are not NULL.
ctypedef struct View:
    Windows windows
    Rays rays
    Py_ssize_t top, bottom  # no row beyond these was seen


cdef inline bint is_subgoal(const Visibility *visibility, Py_ssize_t cell) noexcept nogil:
    return is_set(visibility.subgoals, cell)


cdef inline int32_t subgoal_number(const Visibility *visibility, Py_ssize_t cell) noexcept nogil:
    return visibility.subgoals_before[cell >> 6] + count_bits(visibility.subgoals[cell >> 6] << (~cell & 63)) - 1


cdef inline bint is_in_plain_view(const Visibility *visibility, Cell one, Cell other) noexcept nogil:
    """True only if the route that `draw_to` takes is clear, and always if no shortest route has a subgoal."""
    if visibility.diagonal:
        return parallelogram_is_clear(&visibility.clearances, other, one)
    return rectangle_is_clear(&visibility.stops, one, other)


cdef inline int64_t look_around(const Visibility *visibility, Cell eye, EdgeList *seen, View *view) except -1 nogil:
    """Append an edge to the number of each subgoal that `eye` sees, other than itself. Returns the work done."""
    cdef Py_ssize_t first = seen.count, item
    cdef int64_t work
    if visibility.diagonal:
        work = look_in_parallelograms(&visibility.clearances, eye, seen, &view.rays)
        view.top, view.bottom = view.rays.top, view.rays.bottom
    else:
        work = look_in_rectangles(&visibility.stops, eye, seen, &view.windows)
        view.top, view.bottom = view.windows.top, view.windows.bottom
    for item in range(first, seen.count):
        seen.edges[item].to = subgoal_number(visibility, seen.edges[item].to)
    return work


cdef inline void record_nothing(View *view) noexcept nogil:
    view.windows.by_row, view.rays.lengths, view.rays.is_wide = NULL, NULL, False


cdef inline bint is_in_view(const Visibility *visibility, const View *view, Cell eye, Cell cell) noexcept nogil:
    """For a cell in one of the view's rows."""
    return is_on_rays(&view.rays, eye, cell) if visibility.diagonal else is_in_windows(&view.windows, cell)
