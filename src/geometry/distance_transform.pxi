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
# candidates between the two halves. Halving stops at a BLOCK, whose cells try its few candidates side by side. The
# squares are int32 if they fit, and otherwise doubles, which are exact up to a distance of 94 million cells.


cdef extern from "simd/square_roots.h" nogil:
    void sixteen_roots(float *target, const uint16_t *squares) noexcept
    void sixteen_double_roots(float *target, const double *squares) noexcept


cdef enum:
    LANES = 16
    REACH = 96  # where windows cost as much as monotone minima
    FAR = 255  # stands for any greater height in a window; its square fits 16 bits, and is beyond REACH
    BLOCK = 24  # cells that try their candidates side by side; compilers make no vectors of a loop of 16 or fewer
    LONGEST_IN_INT32 = 1 << 14  # side of a grid whose squares, with NO_WALL, fit
    NO_WALL = 1 << 30  # infinity, in int32
    STRETCH = 1 << 16  # cells between two polls

ctypedef fused square_t:
    int32_t
    double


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


cdef inline Py_ssize_t best_candidate(const square_t *squares, const square_t *gaps, int32_t count) noexcept nogil:
    """The first of `count` whose sum is the least. For the sake of vectors, up to 7 more are read."""
    cdef int32_t k, first = 0
    cdef square_t least = squares[0] + gaps[0]
    if square_t is double:
        for k in range(1, count):
            if squares[k] + gaps[k] < least:
                least, first = squares[k] + gaps[k], k
        return first
    else:
        for k in range((count + 7) & ~7):
            least = min(least, squares[k] + gaps[k])
        first = count - 1
        for k in range((count + 7) & ~7):
            first = min(first, k | (squares[k] + gaps[k] != least) * NO_WALL)
        return first


cdef int monotone_minima(const square_t *squares, const square_t *gaps, Py_ssize_t count, Py_ssize_t *bests,
                         double *minima, WorkCounter *counter) except -1 nogil:
    """The minima of a line of `count` squares and 8 infinities. `gaps[d]` is the square of d cells, for d of any sign.

    `bests` gets the best candidate for the first cell of each block, level by level, so that the CPU can overlap them.
    """
    cdef Py_ssize_t blocks = (count + BLOCK - 1) // BLOCK, half = <Py_ssize_t> 1 << highest_bit(blocks)
    cdef Py_ssize_t block, low, high, k, i
    cdef square_t least[BLOCK]
    cdef square_t square
    cdef const square_t *from_k
    bests[0], bests[blocks] = 0, count - 1
    while half:
        block = half
        while block < blocks:
            low, high = bests[block - half], bests[min(block + half, blocks)]
            bests[block] = low + best_candidate(squares + low, gaps + low - block * BLOCK, <int32_t> (high - low + 1))
            block += 2 * half
        poll_interrupt(counter, count // 8)
        half //= 2
    for block in range(blocks):
        for i in range(BLOCK):
            least[i] = squares[count]
        for k in range(bests[block], bests[block + 1] + 1):
            square, from_k = squares[k], gaps + block * BLOCK - k
            for i in range(BLOCK):
                least[i] = min(least[i], square + from_k[i])
        for i in range(BLOCK):
            minima[block * BLOCK + i] = least[i]
    return poll_interrupt(counter, BLOCK + count)


cdef squared_gaps(Py_ssize_t count, double size, dtype):
    """For each d from -(count + BLOCK) up to as far the other way."""
    gaps = np.arange(-count - BLOCK, count + BLOCK, dtype=dtype)
    gaps *= dtype(size)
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
    cdef uint8_t[::1] squares, column, gaps_down, gaps_across  # each the bytes of an array of square_t
    cdef double[::1] minima
    cdef Py_ssize_t[::1] bests
    cdef tuple sizes
    cdef double height_size
    cdef bint is_unit  # every cell's size is 1
    cdef bint fits_int32
    cdef bint has_minima  # the arrays from `squares` on are there
    cdef bint is_wide  # the last slice had a cell near REACH, so windows would most likely fail on this one
    cdef WorkCounter counter

    def __init__(self, Py_ssize_t count, Py_ssize_t rows, Py_ssize_t cols, tuple sizes):
        self.rows, self.cols, self.sizes = rows, cols, sizes
        self.height_size, self.is_unit = sizes[0], sizes == (1, 1, 1)
        self.fits_int32 = self.is_unit and max(count, rows, cols) <= LONGEST_IN_INT32
        self.heights = np.empty(rows * cols, np.uint32)
        self.heights[:] = INT32_MAX
        self.near = np.zeros(LANES + (rows * cols if rows > 1 else 0), np.uint16)
        self.line = np.empty(cols + LANES + 2 * REACH, np.uint16)
        self.line[:] = FAR * FAR

    cdef int prepare_minima(self) except -1:
        """Only when a slice needs them, as this takes longer than all of a small grid."""
        cdef Py_ssize_t rows = self.rows, cols = self.cols
        dtype, infinity = (np.int32, NO_WALL) if self.fits_int32 else (np.float64, INFINITY)
        self.squares = np.empty(rows * cols + 8, dtype).view(np.uint8)
        self.column = np.full(rows + 8, infinity, dtype).view(np.uint8)
        self.gaps_down = squared_gaps(rows, self.sizes[1], dtype).view(np.uint8)
        self.gaps_across = squared_gaps(cols, self.sizes[2], dtype).view(np.uint8)
        self.minima = np.zeros(max(rows, cols) + BLOCK)
        self.bests = np.empty(max(rows, cols) // BLOCK + 2, np.intp)
        self.has_minima = True
        return 0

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


cdef int by_monotone_minima(Slices slices, square_t infinity, float *distances) except -1 nogil:
    cdef const int32_t *heights = <const int32_t *> &slices.heights[0]
    cdef Py_ssize_t rows = slices.rows, cols = slices.cols, row, col, i
    cdef square_t *squares = <square_t *> &slices.squares[0]
    cdef square_t *column = <square_t *> &slices.column[0]
    cdef const square_t *gaps_down = <square_t *> &slices.gaps_down[0] + rows + BLOCK
    cdef const square_t *gaps_across = <square_t *> &slices.gaps_across[0] + cols + BLOCK
    cdef double *minima = &slices.minima[0]
    cdef double size = slices.height_size, height, largest = 0
    cdef float last_roots[LANES]
    for i in range(rows * cols):
        if square_t is double:
            height = heights[i] * size
            squares[i] = height * height + (INFINITY if heights[i] == INT32_MAX else 0)
        else:
            squares[i] = min(heights[i], 1 << 15) * min(heights[i], 1 << 15)
    for col in range(cols if rows > 1 else 0):
        for row in range(rows):
            column[row] = squares[row * cols + col]
        monotone_minima(column, gaps_down, rows, &slices.bests[0], minima, &slices.counter)
        for row in range(rows):
            squares[row * cols + col] = <square_t> minima[row]
    for row in range(rows - 1, -1, -1):  # backwards, as a row's infinities go over the start of the next
        for i in range(8):
            squares[(row + 1) * cols + i] = infinity
        monotone_minima(squares + row * cols, gaps_across, cols, &slices.bests[0], minima, &slices.counter)
        for col in range(cols if minima[0] == infinity else 0):  # the grid has no wall
            minima[col] = INFINITY
        for col in range(0, cols, 16):
            largest = max(largest, minima[col])
            if col + LANES <= cols:
                sixteen_double_roots(distances + row * cols + col, minima + col)
            else:
                sixteen_double_roots(last_roots, minima + col)
                memcpy(distances + row * cols + col, last_roots, (cols - col) * sizeof(float))
    slices.is_wide = largest > (REACH - LANES) * (REACH - LANES)
    return 0


def distance_transform(const uint8_t[:, :, ::1] walls not None, tuple sizes not None):
    """Each cell's distance to the nearest wall, for cells of these three sizes. A maze comes as (rows, 1, cols)."""
    cdef Py_ssize_t count = walls.shape[0], size = walls.shape[1] * walls.shape[2], at
    result = np.empty((count, walls.shape[1], walls.shape[2]), np.float32)
    cdef float[:, :, ::1] distances = result
    cdef uint32_t *from_above = <uint32_t *> &distances[0, 0, 0]  # kept in the result until each slice is done
    cdef Slices slices = Slices(count, walls.shape[1], walls.shape[2], sizes)
    cdef const uint32_t *above = &slices.heights[0]
    with nogil:
        for at in range(count):
            slices.scan_down(&walls[at, 0, 0], above, from_above + at * size)
            above = from_above + at * size
        for at in range(count - 1, -1, -1):
            slices.scan_up(from_above + at * size)
            if slices.is_unit and not slices.is_wide and slices.by_windows(&distances[at, 0, 0]):
                continue
            if not slices.has_minima:
                with gil:
                    slices.prepare_minima()
            if slices.fits_int32:
                by_monotone_minima[int32_t](slices, NO_WALL, &distances[at, 0, 0])
            else:
                by_monotone_minima[double](slices, INFINITY, &distances[at, 0, 0])
    return result
