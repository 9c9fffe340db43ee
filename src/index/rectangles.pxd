# Which corners a core cell can see. subgoal_graph.pyx makes the tables.
#
# A corner is a core cell where a route can bend round a wall. Two cells see each other if the rectangle between them
# holds no wall and no other corner; they are then their Manhattan distance apart.
#
#     s . . . c . c .      Some shortest route always goes from corner to corner in sight: any other bend can be
#     . . . . . # . .      flipped inward, until the route touches a corner or its rectangle is swept clear.
#     . c . . c . c .
#     . . # # . . . .      s sees only the corners at (0, 4) and (2, 1).
#
# A look goes row by row, up and down, through a window of columns that narrows at every stop.

from libc.stdint cimport int32_t, int64_t, uint64_t

from index.couples cimport Couples, append
from simd.intrinsics cimport count_bits, highest_bit, lowest_bit


cdef enum:
    BAND = 16  # rows that a look passes at once, where they have no stop in its window

# Bits, `words` to a row.
ctypedef struct Sight:
    const uint64_t *stops  # corners, and cells outside the core
    const uint64_t *bands  # the stops of BAND rows, merged
    const uint64_t *corners
    const int32_t *corners_before  # by word; corners are numbered in reading order
    Py_ssize_t rows, cols, words


cdef inline Py_ssize_t first_stop(const uint64_t *row, Py_ssize_t low, Py_ssize_t high) noexcept nogil:
    """The first set bit from `low` on. If none is at `high` or before, any number above `high`."""
    cdef Py_ssize_t word = low >> 6
    cdef uint64_t bits = row[word] >> (low & 63) << (low & 63)
    while not bits and word < high >> 6:
        word += 1
        bits = row[word]
    return 64 * word + lowest_bit(bits) if bits else high + 1


cdef inline Py_ssize_t last_stop(const uint64_t *row, Py_ssize_t low, Py_ssize_t high) noexcept nogil:
    """The last set bit up to `high`. If none is at `low` or after, any number below `low`."""
    cdef Py_ssize_t word = high >> 6
    cdef uint64_t bits = row[word] << (~high & 63) >> (~high & 63)
    while not bits and word > low >> 6:
        word -= 1
        bits = row[word]
    return 64 * word + highest_bit(bits) if bits else low - 1


cdef inline bint band_is_clear(const Sight *sight, Py_ssize_t row, Py_ssize_t low, Py_ssize_t high) noexcept nogil:
    return first_stop(sight.bands + row // BAND * sight.words, low, high) > high


cdef inline bint is_clear(const Sight *sight, Py_ssize_t one, Py_ssize_t other) noexcept nogil:
    """Whether the rectangle between two cells holds no stop at all."""
    cdef Py_ssize_t row = min(one, other) // sight.cols, last_row = max(one, other) // sight.cols
    cdef Py_ssize_t low = min(one % sight.cols, other % sight.cols), high = max(one % sight.cols, other % sight.cols)
    while row <= last_row:
        if row % BAND == 0 and band_is_clear(sight, row, low, high):
            row += BAND
        elif first_stop(sight.stops + row * sight.words, low, high) > high:
            row += 1
        else:
            return False
    return True


cdef inline Py_ssize_t corner_at(const Sight *sight, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    """The corner's number, or -1."""
    cdef Py_ssize_t word = row * sight.words + (col >> 6)
    cdef uint64_t up_to_it = sight.corners[word] << (~col & 63)
    return sight.corners_before[word] + count_bits(up_to_it) - 1 if up_to_it >> 63 else -1


cdef inline int note(const Sight *sight, Py_ssize_t row, Py_ssize_t col, int64_t steps, Couples *seen) except -1 nogil:
    cdef Py_ssize_t corner = corner_at(sight, row, col)
    return append(seen, corner, steps) if corner >= 0 else 0


# The columns that a look from `col` has not yet lost behind a stop.
ctypedef struct Window:
    Py_ssize_t low, col, high


cdef inline int look_along(
    const Sight *sight, Py_ssize_t row, int64_t steps, Window *window, Couples *seen
) except -1 nogil:
    """Note the nearest stop on either side in a row that is `steps` away, and narrow the window."""
    cdef const uint64_t *stops = sight.stops + row * sight.words
    cdef Py_ssize_t col
    if window.low < window.col:
        col = last_stop(stops, window.low, window.col - 1)
        if col >= window.low:
            note(sight, row, col, steps + window.col - col, seen)
            window.low = col + 1
    if window.high > window.col:
        col = first_stop(stops, window.col + 1, window.high)
        if col <= window.high:
            note(sight, row, col, steps + col - window.col, seen)
            window.high = col - 1
    return 0


cdef inline int64_t look_around(const Sight *sight, Py_ssize_t cell, Couples *seen) except -1 nogil:
    """Append (corner, steps) for each corner in sight of `cell`, other than itself. Returns the work done."""
    cdef Py_ssize_t own_row = cell // sight.cols, col = cell % sight.cols, row, onward, band_edge
    cdef Window own = Window(0, col, sight.cols - 1), window
    cdef int64_t work = 1
    look_along(sight, own_row, 0, &own, seen)
    for onward in range(-1, 2, 2):
        window, row = own, own_row + onward
        band_edge = 0 if onward > 0 else BAND - 1
        while 0 <= row < sight.rows:
            work += 1 + ((window.high - window.low) >> 6)
            if row % BAND == band_edge and band_is_clear(sight, row, window.low, window.high):
                row += onward * BAND
            elif sight.stops[row * sight.words + (col >> 6)] >> (col & 63) & 1:
                note(sight, row, col, (row - own_row) * onward, seen)
                break
            else:
                look_along(sight, row, (row - own_row) * onward, &window, seen)
                row += onward
    return work


cdef inline Sight sight_of(
    const uint64_t[:, ::1] stops,
    const uint64_t[:, ::1] bands,
    const uint64_t[:, ::1] corners,
    const int32_t[:, ::1] corners_before,
    Py_ssize_t cols,
):
    return Sight(&stops[0, 0], &bands[0, 0], &corners[0, 0], &corners_before[0, 0], len(stops), cols, stops.shape[1])
