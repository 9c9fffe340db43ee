# Visibility with four neighbours. Two cells see each other if the rectangle between them holds no stop: no wall, and
# no other subgoal.
#
#     s . . . c . c .
#     . . . . . # . .      s sees only the subgoals at (0, 4) and (2, 1).
#     . c . . c . c .
#     . . # # . . . .
#
# A look goes row by row, up and down, through a window of columns that narrows at every stop.

from libc.stdint cimport int32_t, int64_t, uint64_t

from core.bit_rows cimport first_set, is_set, last_set
from core.grid cimport Cell
from index.graph cimport DIRECT, EdgeList, append_edge


cdef enum:
    BAND = 16  # rows that a look passes at once, where they have no stop in its window

ctypedef struct Stops:
    const uint64_t *bits  # `words` to a row: subgoals, and cells outside the core
    const uint64_t *bands  # BAND rows of those, merged
    const uint64_t *subgoals  # in reading order
    Py_ssize_t rows, cols, words

# The columns that a look has not yet lost behind a stop.
ctypedef struct Window:
    int32_t low, high

# All that a look saw: a window for each row from `top` to `bottom`.
ctypedef struct Windows:
    Window *by_row  # NULL if they are not wanted
    Py_ssize_t top, bottom


cdef inline bint band_is_clear(const Stops *stops, Py_ssize_t row, Py_ssize_t low, Py_ssize_t high) noexcept nogil:
    return first_set(stops.bands + row // BAND * stops.words, low, high) > high


cdef inline bint rectangle_is_clear(const Stops *stops, Cell one, Cell other) noexcept nogil:
    """Whether it holds no stop at all."""
    cdef Py_ssize_t row = min(one.row, other.row), last_row = max(one.row, other.row)
    cdef Py_ssize_t low = min(one.col, other.col), high = max(one.col, other.col)
    while row <= last_row:
        if row % BAND == 0 and band_is_clear(stops, row, low, high):
            row += BAND
        elif first_set(stops.bits + row * stops.words, low, high) > high:
            row += 1
        else:
            return False
    return True


cdef inline int note_stop(const Stops *stops, Py_ssize_t cell, int64_t steps, EdgeList *seen) except -1 nogil:
    return append_edge(seen, cell, DIRECT, steps) if is_set(stops.subgoals, cell) else 0


cdef inline int look_along(
    const Stops *stops, Py_ssize_t row, Py_ssize_t own_col, int64_t steps, Window *window, EdgeList *seen
) except -1 nogil:
    """Note the nearest stop on either side in a row that is `steps` away, and narrow the window."""
    cdef const uint64_t *bits = stops.bits + row * stops.words
    cdef Py_ssize_t col
    if window.low < own_col:
        col = last_set(bits, window.low, own_col - 1)
        if col >= window.low:
            note_stop(stops, row * stops.cols + col, steps + own_col - col, seen)
            window.low = <int32_t> col + 1
    if window.high > own_col:
        col = first_set(bits, own_col + 1, window.high)
        if col <= window.high:
            note_stop(stops, row * stops.cols + col, steps + col - own_col, seen)
            window.high = <int32_t> col - 1
    return 0


cdef inline int64_t look_in_rectangles(const Stops *stops, Cell eye, EdgeList *seen, Windows *view) except -1 nogil:
    """Append an edge to the cell of each subgoal that `eye` sees, other than itself. Returns the work done."""
    cdef Py_ssize_t row, onward, band_edge, passed, item
    cdef Window own = Window(0, <int32_t> stops.cols - 1), window
    cdef int64_t work = 1
    look_along(stops, eye.row, eye.col, 0, &own, seen)
    if view.by_row:
        view.by_row[eye.row] = own
    for onward in range(-1, 2, 2):
        window, row = own, eye.row + onward
        band_edge = 0 if onward > 0 else BAND - 1
        while 0 <= row < stops.rows:
            work += 1 + ((window.high - window.low) >> 6)
            if row % BAND == band_edge and band_is_clear(stops, row, window.low, window.high):
                passed = BAND if onward < 0 else min(<Py_ssize_t> BAND, stops.rows - row)
            elif is_set(stops.bits + row * stops.words, eye.col):
                note_stop(stops, row * stops.cols + eye.col, (row - eye.row) * onward, seen)
                break
            else:
                look_along(stops, row, eye.col, (row - eye.row) * onward, &window, seen)
                passed = 1
            if view.by_row:
                for item in range(passed):
                    view.by_row[row + onward * item] = window
            row += onward * passed
        if onward < 0:
            view.top = row + 1
        else:
            view.bottom = row - 1
    return work


cdef inline bint is_in_windows(const Windows *view, Cell cell) noexcept nogil:
    """For a cell in one of the view's rows."""
    return (view.by_row[cell.row].low <= cell.col) & (cell.col <= view.by_row[cell.row].high)
