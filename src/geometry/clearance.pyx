# build: portable and avx2
"""The exact Euclidean distance transform, an axis at a time (Saito and Toriwaki, 1994).

A scan down the first axis and one back up give each cell its `height`: how far the nearest wall is along that axis.
That leaves independent slices, which are the rows of a maze or the layers of a volume. Along each axis of a slice,

    square[i] = min over k of (square[i + k] + k * k),    starting from square = height * height.

    height    3  2  0  4  4  4  1
    square    9  4  0 16 16 16  1
    result    4  1  0  1  4  2  1

Near walls the minimum is taken as it stands, for 16 cells at once, in a window that widens until k * k alone is no
less than all their minima. A slice that needs a window beyond REACH is done again by the lower envelope of those
parabolas (Meijster, Roerdink and Hesselink, 2000). Either way a cell takes bounded work, in integers up to the root.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport Lanes, lanes_add, lanes_any, lanes_excess, lanes_load, lanes_min, lanes_of, lanes_store


cdef extern from "simd/square_roots.h" nogil:
    void sixteen_roots(float *target, const uint16_t *squares) noexcept


cdef enum:
    LANES = 16
    REACH = 192  # where a window costs as much as the envelope
    FAR = 255  # stands for any greater height in a window; its square fits 16 bits, and is beyond REACH
    STRETCH = 1 << 16  # cells between two polls

ctypedef struct Parabola:
    int64_t square  # at its apex
    int32_t apex
    int32_t first  # the first place where it is the lowest


cdef inline uint32_t one_further(uint32_t height) noexcept nogil:
    """INT32_MAX is the height where no wall is in line."""
    return min(height + 1, <uint32_t> INT32_MAX)


cdef inline bint any_above(Lanes squares, Py_ssize_t distance) noexcept nogil:
    return lanes_any(lanes_excess(squares, lanes_of(<uint16_t> (distance * distance))))


cdef inline Lanes window(const uint16_t *squares, Py_ssize_t stride, Py_ssize_t back, Py_ssize_t on) noexcept nogil:
    """The minima of 16 cells, whose lines go `back` and `on` that many strides. Exact up to REACH * REACH.

    Past a line's end its last cell stands in, which does no harm: it has been counted already, with a smaller k.
    """
    cdef Lanes least = lanes_load(squares), pair
    cdef Py_ssize_t k = 0, _
    while k < min(<Py_ssize_t> REACH, max(back, on)):
        for _ in range(4):
            k += 1
            pair = lanes_min(lanes_load(squares - min(k, back) * stride), lanes_load(squares + min(k, on) * stride))
            least = lanes_min(least, lanes_add(pair, lanes_of(<uint16_t> (k * k))))
        if not any_above(least, k + 1):
            break
    return least


cdef inline int64_t value_at(const Parabola *parabola, int64_t place) noexcept nogil:
    return parabola.square + (place - parabola.apex) * (place - parabola.apex)


cdef int lower_envelope(int64_t *squares, Py_ssize_t stride, Py_ssize_t count, Parabola *envelope,
                        WorkCounter *counter) except -1 nogil:
    """Replaces the squares of one line by their minima. INT64_MAX is infinity."""
    cdef Parabola *top = NULL
    cdef Parabola new
    cdef Py_ssize_t size = 0, place
    cdef int64_t first
    for place in range(count):
        poll_interrupt(counter, 4)
        if squares[place * stride] == INT64_MAX:
            continue
        new, first = Parabola(squares[place * stride], <int32_t> place, 0), 0
        while size:
            top = &envelope[size - 1]
            if value_at(top, top.first) <= value_at(&new, top.first):
                first = (value_at(&new, 0) - value_at(top, 0)) >> 1
                if place - top.apex > 1:  # in open ground every parabola is kept, and a division is most of the cost
                    first //= place - top.apex
                first += 1
                break
            size -= 1
        if first < count:
            new.first = <int32_t> first
            envelope[size] = new
            size += 1
    for place in range(count - 1 if size else -1, -1, -1):
        poll_interrupt(counter, 1)
        squares[place * stride] = value_at(&envelope[size - 1], place)
        size -= place == envelope[size - 1].first
    return 0


@cython.final
@cython.internal
cdef class Slices:
    """Turns the heights of one slice after another into distances."""

    cdef Py_ssize_t rows, cols
    cdef uint32_t[::1] heights
    cdef uint16_t[::1] near  # the squares of the heights, up to FAR
    cdef uint16_t[::1] line  # one row of squares, with REACH cells of no wall on either side
    cdef int64_t[::1] squares
    cdef int64_t[:, ::1] envelope  # a Parabola a row
    cdef bint is_wide  # the last slice had a cell beyond REACH, so windows would most likely fail on this one
    cdef WorkCounter counter

    def __init__(self, Py_ssize_t rows, Py_ssize_t cols):
        self.rows, self.cols = rows, cols
        self.heights = np.full(rows * cols, INT32_MAX, np.uint32)
        self.near = np.zeros(LANES + (rows * cols if rows > 1 else 0), np.uint16)
        self.line = np.full(cols + LANES + 2 * REACH, FAR * FAR, np.uint16)
        self.squares = np.empty(rows * cols, np.int64)
        self.envelope = np.empty((max(rows, cols), 2), np.int64)

    cdef int scan_down(self, const uint8_t *walls, const uint32_t *above, uint32_t *heights) except -1 nogil:
        cdef Py_ssize_t size = self.rows * self.cols, begin = 0, end, i
        while begin < size:
            end = min(begin + STRETCH, size)
            for i in range(begin, end):
                heights[i] = one_further(above[i]) * (walls[i] == 0)
            poll_interrupt(&self.counter, end - begin)
            begin = end
        return 0

    cdef int scan_up(self, const uint32_t *from_above) except -1 nogil:
        cdef uint32_t *heights = &self.heights[0]
        cdef uint16_t *near = &self.near[0] if self.rows > 1 else &self.line[REACH]
        cdef Py_ssize_t size = self.rows * self.cols, begin = 0, end, i
        cdef uint16_t capped
        while begin < size:
            end = min(begin + STRETCH, size)
            for i in range(begin, end):
                heights[i] = min(from_above[i], one_further(heights[i]))
                capped = <uint16_t> min(heights[i], <uint32_t> FAR)
                near[i] = capped * capped
            poll_interrupt(&self.counter, end - begin)
            begin = end
        return 0

    cdef int by_windows(self, float *distances) except -1 nogil:
        """Returns whether every cell was within REACH of a wall."""
        cdef uint16_t *line = &self.line[REACH]
        cdef uint16_t *near = &self.near[0]
        cdef Py_ssize_t rows = self.rows, cols = self.cols, row, col
        cdef uint16_t squares[LANES]
        cdef float last_roots[LANES]
        cdef Lanes least
        for row in range(rows):
            if rows > 1:
                for col in range(0, cols, 16):
                    lanes_store(line + col, window(near + row * cols + col, cols, row, rows - 1 - row))
                    poll_interrupt(&self.counter, LANES)
                lanes_store(line + cols, lanes_of(FAR * FAR))
            for col in range(0, cols, 16):
                least = window(line + col, 1, REACH, REACH)
                if any_above(least, REACH):
                    return False
                lanes_store(squares, least)
                if col + LANES <= cols:
                    sixteen_roots(distances + row * cols + col, squares)
                else:
                    sixteen_roots(last_roots, squares)
                    memcpy(distances + row * cols + col, last_roots, (cols - col) * sizeof(float))
                poll_interrupt(&self.counter, LANES)
        return True

    cdef int by_envelopes(self, float *distances) except -1 nogil:
        cdef const uint32_t *heights = &self.heights[0]
        cdef int64_t *squares = &self.squares[0]
        cdef Parabola *envelope = <Parabola *> &self.envelope[0, 0]
        cdef Py_ssize_t rows = self.rows, cols = self.cols, i
        cdef WorkCounter counter = self.counter
        cdef int64_t largest = 0
        for i in range(rows * cols):
            squares[i] = INT64_MAX if heights[i] == INT32_MAX else <int64_t> heights[i] * heights[i]
            poll_interrupt(&counter, 1)
        for i in range(cols if rows > 1 else 0):
            lower_envelope(squares + i, cols, rows, envelope, &counter)
        for i in range(rows):
            lower_envelope(squares + i * cols, 1, cols, envelope, &counter)
        for i in range(rows * cols):
            distances[i] = INFINITY if squares[i] == INT64_MAX else <float> sqrt(<double> squares[i])
            largest = max(largest, squares[i])
            poll_interrupt(&counter, 1)
        self.counter, self.is_wide = counter, largest > (REACH - LANES) * (REACH - LANES)
        return 0


def transform(const uint8_t[:, :, ::1] walls not None):
    """Each cell's distance to the nearest wall, as float32. A maze comes as (rows, 1, cols)."""
    cdef Py_ssize_t count = walls.shape[0], size = walls.shape[1] * walls.shape[2], at
    result = np.empty((count, walls.shape[1], walls.shape[2]), np.float32)
    cdef float[:, :, ::1] distances = result
    cdef uint32_t *from_above = <uint32_t *> &distances[0, 0, 0]  # kept in the result until each slice is done
    cdef Slices slices = Slices(walls.shape[1], walls.shape[2])
    cdef const uint32_t *above = &slices.heights[0]
    with nogil:
        for at in range(count):
            slices.scan_down(&walls[at, 0, 0], above, from_above + at * size)
            above = from_above + at * size
        for at in range(count - 1, -1, -1):
            slices.scan_up(from_above + at * size)
            if slices.is_wide or not slices.by_windows(&distances[at, 0, 0]):
                slices.by_envelopes(&distances[at, 0, 0])
    return result


def nearest_open(const uint8_t[:, ::1] walls not None, Py_ssize_t row, Py_ssize_t col):
    """The open cell nearest to one on the grid, the first in reading order of several; None if there is none."""
    cdef Py_ssize_t rows = walls.shape[0], cols = walls.shape[1], turn, down, across, at, place, best = -1
    cdef int64_t least = INT64_MAX, square
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for turn in range(2 * rows):  # the rows 0, -1, 1, -2, 2 ... from the cell's
            down = (turn + 1) // 2
            at = row - down if turn & 1 else row + down
            if down * down > least:
                break
            for across in range(max(col + 1, cols - col) if 0 <= at < rows else 0):
                square = down * down + across * across
                if square > least:
                    break
                poll_interrupt(&counter, 1)
                if across <= col and not walls[at, col - across]:
                    place = at * cols + col - across
                elif col + across < cols and not walls[at, col + across]:
                    place = at * cols + col + across
                else:
                    continue
                if square < least or place < best:
                    least, best = square, place
    return None if best < 0 else (best // cols, best % cols)
