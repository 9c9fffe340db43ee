# The exact Euclidean distance transform, an axis at a time (Saito and Toriwaki, 1994).
#
# A scan down the first axis and one back up give each cell its `height`: how far the nearest wall is along that axis.
# That leaves independent slices, which are the rows of a maze or the layers of a volume. Along each axis of a slice,
#
#     square[i] = min over k of (square[k] + (i - k)²),    starting from square = height².
#
#     height    3  2  0  4  4  4  1
#     square    9  4  0 16 16 16  1
#     result    4  1  0  1  4  2  1
#     best k    2  2  2  2  2  6  6
#
# Near walls the minimum is taken as it stands, in 16-bit lanes, in a window that widens until (i - k)² alone is no less
# than all their minima. A slice that needs a window beyond REACH, or whose cells are not of size 1, goes by monotone
# minima (Aggarwal and others, 1987). The best k never falls as i grows, so that of the middle cell splits the
# candidates between the two halves. Halving stops at 16 cells, which try their few candidates side by side. Doubles
# hold every square exactly, up to a distance of 94 million cells.


cdef extern from "simd/square_roots.h" nogil:
    void sixteen_roots(float *target, const uint16_t *squares) noexcept
    void sixteen_double_roots(float *target, const double *squares) noexcept


cdef enum:
    LANES = 16
    REACH = 96  # where windows cost as much as monotone minima
    FAR = 255  # stands for any greater height in a window; its square fits 16 bits, and is beyond REACH
    STRETCH = 1 << 16  # cells between two polls

ctypedef struct Line:
    const double *squares  # followed by LANES infinities
    const double *gaps  # at d, which may be negative, the squared length of d cells
    double *minima  # with room for LANES more
    WorkCounter *counter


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


cdef inline Row candidates(const Line *line, Py_ssize_t place, Py_ssize_t first) noexcept nogil:
    return row_add(row_load(line.squares + first), row_load(line.gaps + first - place))


cdef inline Py_ssize_t best_candidate(const Line *line, Py_ssize_t place, Py_ssize_t low,
                                      Py_ssize_t high) noexcept nogil:
    """The first from `low` to `high` that gives one place its minimum."""
    cdef Row least = candidates(line, place, low)
    cdef Py_ssize_t first
    cdef unsigned found
    for first in range(low + LANES, high + 1, 16):
        least = row_min(least, candidates(line, place, first))
    least = row_of(row_least(least))
    for first in range(low, high + 1, 16):
        found = row_below(least, candidates(line, place, first)) ^ 0xFFFF
        if found:
            return min(first + lowest_bit(found), high)
    return high


cdef int monotone_minima(const Line *line, Py_ssize_t begin, Py_ssize_t end, Py_ssize_t low,
                         Py_ssize_t high) except -1 nogil:
    """Fills the minima from `begin` up to `end`, whose best candidates are known to lie from `low` to `high`."""
    cdef Py_ssize_t middle, best, k
    cdef Row least = row_of(INFINITY)
    while end - begin > LANES:
        middle = begin + (end - begin + LANES) // (2 * LANES) * LANES
        best = best_candidate(line, middle, low, high)
        monotone_minima(line, begin, middle, low, best)
        begin, low = middle, best
    for k in range(low, high + 1):
        least = row_min(least, row_add(row_of(line.squares[k]), row_load(line.gaps + begin - k)))
    row_store(line.minima + begin, least)
    return poll_interrupt(line.counter, LANES + high - low)


cdef double[::1] squared_gaps(Py_ssize_t count, double size):
    """For each d from -(count + LANES) up to as far the other way."""
    gaps = np.arange(-count - LANES, count + LANES, dtype=np.float64)
    gaps *= size
    gaps *= gaps
    return gaps


@cython.final
@cython.internal
cdef class Slices:
    """Turns the heights of one slice after another into distances."""

    cdef Py_ssize_t rows, cols
    cdef uint32_t[::1] heights
    cdef uint16_t[::1] near  # the squares of the heights, up to FAR
    cdef uint16_t[::1] line  # one row of squares, with REACH cells of no wall on either side
    cdef double[::1] squares, column, minima, gaps_down, gaps_across
    cdef double height_size
    cdef bint is_unit  # every cell's size is 1
    cdef bint is_wide  # the last slice had a cell near REACH, so windows would most likely fail on this one
    cdef WorkCounter counter

    def __init__(self, Py_ssize_t rows, Py_ssize_t cols, tuple sizes):
        self.rows, self.cols = rows, cols
        self.heights = np.full(rows * cols, INT32_MAX, np.uint32)
        self.near = np.zeros(LANES + (rows * cols if rows > 1 else 0), np.uint16)
        self.line = np.full(cols + LANES + 2 * REACH, FAR * FAR, np.uint16)
        self.squares = np.empty(rows * cols + LANES)
        self.column = np.full(rows + LANES, INFINITY)
        self.minima = np.empty(max(rows, cols) + LANES)
        self.gaps_down, self.gaps_across = squared_gaps(rows, sizes[1]), squared_gaps(cols, sizes[2])
        self.height_size, self.is_unit = sizes[0], sizes == (1, 1, 1)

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

    cdef int by_monotone_minima(self, float *distances) except -1 nogil:
        cdef const int32_t *heights = <const int32_t *> &self.heights[0]
        cdef double *squares = &self.squares[0]
        cdef Py_ssize_t rows = self.rows, cols = self.cols, row, col, i
        cdef Line line = Line(&self.column[0], &self.gaps_down[rows + LANES], &self.minima[0], &self.counter)
        cdef double size = self.height_size, height, largest = 0
        cdef float last_roots[LANES]
        for i in range(rows * cols):
            height = heights[i] * size
            squares[i] = height * height + (INFINITY if heights[i] == INT32_MAX else 0)
        for col in range(cols if rows > 1 else 0):
            for row in range(rows):
                self.column[row] = squares[row * cols + col]
            monotone_minima(&line, 0, rows, 0, rows - 1)
            for row in range(rows):
                squares[row * cols + col] = line.minima[row]
        line.gaps = &self.gaps_across[cols + LANES]
        for row in range(rows - 1, -1, -1):  # backwards, as a row's infinities go over the start of the next
            line.squares = squares + row * cols
            row_store(squares + (row + 1) * cols, row_of(INFINITY))
            monotone_minima(&line, 0, cols, 0, cols - 1)
            for col in range(0, cols, 16):
                largest = max(largest, line.minima[col])
                if col + LANES <= cols:
                    sixteen_double_roots(distances + row * cols + col, line.minima + col)
                else:
                    sixteen_double_roots(last_roots, line.minima + col)
                    memcpy(distances + row * cols + col, last_roots, (cols - col) * sizeof(float))
        self.is_wide = largest > (REACH - LANES) * (REACH - LANES)
        return 0


def distance_transform(const uint8_t[:, :, ::1] walls not None, tuple sizes not None):
    """Each cell's distance to the nearest wall, for cells of these three sizes. A maze comes as (rows, 1, cols)."""
    cdef Py_ssize_t count = walls.shape[0], size = walls.shape[1] * walls.shape[2], at
    result = np.empty((count, walls.shape[1], walls.shape[2]), np.float32)
    cdef float[:, :, ::1] distances = result
    cdef uint32_t *from_above = <uint32_t *> &distances[0, 0, 0]  # kept in the result until each slice is done
    cdef Slices slices = Slices(walls.shape[1], walls.shape[2], sizes)
    cdef const uint32_t *above = &slices.heights[0]
    with nogil:
        for at in range(count):
            slices.scan_down(&walls[at, 0, 0], above, from_above + at * size)
            above = from_above + at * size
        for at in range(count - 1, -1, -1):
            slices.scan_up(from_above + at * size)
            if slices.is_wide or not slices.is_unit or not slices.by_windows(&distances[at, 0, 0]):
                slices.by_monotone_minima(&distances[at, 0, 0])
    return result
