# Connected patches and dilation, on masks of 0s and 1s. Both work by runs, of which a picture has few.
#
# `Patches` is run-based labelling with union-find (He, Chao and Suzuki, 2008). Unlike `unit/regions.pyx`, it keeps the
# runs, so that patches can be measured, chosen and painted without a label for each pixel.
#
# `within` dilates by a disc. A cell that is w columns from the nearest set cell of its row lies under a disc that
# reaches sqrt(r * r - w * w) rows up and down. So each run lays down a copy of the disc's profile, and a sweep in each
# direction carries those reaches on, one less for each row.
#
#     mask     . . . . # # . . . .
#     reach    0 1 3 3 4 4 3 3 1 0      with r = 3; a reach counts the cell's own row

ctypedef struct Run:
    int32_t row, first, stop
    int32_t covered  # how many of its cells have one of the patch above them

cdef enum:
    AREA, EDGE, TOP, LEFT, BOTTOM, RIGHT


cdef inline Py_ssize_t find(const uint8_t *cells, Py_ssize_t begin, Py_ssize_t end, uint8_t value) noexcept nogil:
    cdef const uint8_t *found = <const uint8_t *> memchr(cells + begin, value, end - begin)
    return found - cells if found else end


@cython.final
cdef class Patches:
    """The connected patches of the cells that equal `value`, numbered from 0 in reading order.

    Each has an `area`, an `edge`, which is the length of its boundary, and a row of `boxes`: top, left, bottom, right.
    """

    cdef readonly object area, edge, boxes
    cdef Run *runs
    cdef int32_t *patches  # for each run an earlier one of its patch, and in the end the patch's number
    cdef Py_ssize_t rows, cols, size, capacity, count
    cdef WorkCounter counter

    def __init__(self, const uint8_t[:, ::1] mask not None, bint value, *, bint diagonal):
        cdef Py_ssize_t row, above = 0, here
        self.rows, self.cols, self.size = mask.shape[0], mask.shape[1], 0
        with nogil:
            for row in range(self.rows):
                here = self.size
                self.add_runs(&mask[row, 0], row, value)
                self.join(above, here, diagonal)
                above = here
        self.measure()

    def __dealloc__(self):
        release(self.runs)
        release(self.patches)

    cdef int add_runs(self, const uint8_t *cells, Py_ssize_t row, bint value) except -1 nogil:
        cdef Py_ssize_t first = find(cells, 0, self.cols, value), stop
        while first < self.cols:
            if self.size == self.capacity:
                self.runs = <Run *> resize(self.runs, (2 * self.capacity + 256) * sizeof(Run))
                self.patches = <int32_t *> resize(self.patches, (2 * self.capacity + 256) * sizeof(int32_t))
                self.capacity = 2 * self.capacity + 256
            stop = find(cells, first + 1, self.cols, not value)
            self.runs[self.size] = Run(<int32_t> row, <int32_t> first, <int32_t> stop, 0)
            self.patches[self.size] = <int32_t> self.size
            self.size += 1
            first = find(cells, stop, self.cols, value)
            poll_interrupt(&self.counter, 8)
        return poll_interrupt(&self.counter, 1 + self.cols // 16)

    cdef void join(self, Py_ssize_t above, Py_ssize_t here, bint diagonal) noexcept nogil:
        """Unites the runs from `here` on with those that they touch, from `above` on."""
        cdef Run *runs = self.runs
        cdef Py_ssize_t run = here
        cdef int32_t overlap
        while above < here and run < self.size:
            overlap = min(runs[above].stop, runs[run].stop) - max(runs[above].first, runs[run].first)
            if overlap + diagonal > 0:
                unite(self.patches, <int32_t> above, <int32_t> run)
                runs[run].covered += overlap
            if runs[above].stop < runs[run].stop:
                above += 1
            else:
                run += 1

    cdef measure(self):
        cdef Run *run
        cdef int64_t *facts
        cdef Py_ssize_t at, count
        with nogil:
            count = number_sets(self.patches, self.size)
        array = np.zeros((count, 6), np.int64)
        cdef int64_t[:, ::1] table = array
        with nogil:
            for at in range(self.size):
                run = &self.runs[at]
                self.patches[at] -= 1
                facts = &table[self.patches[at], 0]
                if not facts[AREA]:
                    facts[TOP], facts[LEFT] = run.row, run.first
                facts[AREA] += run.stop - run.first
                facts[EDGE] += 2 * <int64_t> (1 + run.stop - run.first - run.covered)
                facts[LEFT], facts[RIGHT] = min(facts[LEFT], run.first), max(facts[RIGHT], run.stop - 1)
                facts[BOTTOM] = run.row
                poll_interrupt(&self.counter, 2)
        self.count, self.area, self.edge, self.boxes = count, array[:, 0], array[:, 1], array[:, 2:]

    def paint(self, chosen):
        """A mask of the patches for which `chosen` is true."""
        cdef const uint8_t[::1] wanted = np.ascontiguousarray(chosen, bool).view(np.uint8)
        if wanted.shape[0] != self.count:
            raise ValueError("there must be a choice for each patch")
        array = np.zeros((self.rows, self.cols), np.uint8)
        cdef uint8_t[:, ::1] mask = array
        cdef Run run
        cdef Py_ssize_t at
        with nogil:
            for at in range(self.size):
                run = self.runs[at]
                if wanted[self.patches[at]]:
                    memset(&mask[run.row, run.first], 1, run.stop - run.first)
                poll_interrupt(&self.counter, 4 + (run.stop - run.first) // 16)
        return array

    def at(self, cells):
        """The patch of each of these (row, col) cells, or -1."""
        cdef const int64_t[:, ::1] places = np.ascontiguousarray(cells, np.int64).reshape(-1, 2)
        array = np.full(places.shape[0], -1, np.int32)
        cdef int32_t[::1] patches = array
        cdef Py_ssize_t item, low, high, middle
        cdef int64_t row, col
        with nogil:
            for item in range(places.shape[0]):
                row, col, low, high = places[item, 0], places[item, 1], 0, self.size
                while low < high:  # for the first run that ends after the cell
                    middle = (low + high) // 2
                    if self.runs[middle].row < row or (self.runs[middle].row == row and self.runs[middle].stop <= col):
                        low = middle + 1
                    else:
                        high = middle
                if low < self.size and self.runs[low].row == row and self.runs[low].first <= col:
                    patches[item] = self.patches[low]
                poll_interrupt(&self.counter, 32)
        return array

    def meeting(self, const uint8_t[:, ::1] mask not None):
        """For each patch, whether any of its cells is 1 in the mask."""
        if mask.shape[0] != self.rows or mask.shape[1] != self.cols:
            raise ValueError("the mask has another shape")
        array = np.zeros(self.count, np.uint8)
        cdef uint8_t[::1] met = array
        cdef Run run
        cdef Py_ssize_t at
        with nogil:
            for at in range(self.size):
                run = self.runs[at]
                if not met[self.patches[at]]:
                    met[self.patches[at]] = find(&mask[run.row, 0], run.first, run.stop, 1) < run.stop
                poll_interrupt(&self.counter, 4 + (run.stop - run.first) // 16)
        return array.view(bool)


ctypedef fused Reach:
    uint8_t
    int16_t


cdef inline void raise_to(Reach *reach, const Reach *profile, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t col
    for col in range(count):
        reach[col] = max(reach[col], profile[col])


cdef inline bint lay_profiles(const uint8_t *cells, Py_ssize_t cols, const Reach *apex, Py_ssize_t radius,
                              Reach *reach) noexcept nogil:
    """Raises the reaches for a row's runs, and returns whether it has any. `apex` is the middle of the profile."""
    cdef Py_ssize_t first = find(cells, 0, cols, 1), owned = 0, stop, following, count, col
    cdef Reach highest = apex[0]
    while first < cols:
        stop = find(cells, first, cols, 0)
        following = find(cells, stop, cols, 1)
        count = min(radius, first - owned)
        raise_to(reach + first - count, apex - count, count)
        for col in range(first, stop):
            reach[col] = highest
        owned = (stop + following) // 2 if following < cols else cols  # from there on, the next run is the nearer
        raise_to(reach + stop, apex + 1, min(radius, owned - stop))
        first = following
    return owned > 0


cdef inline void spend(Reach *reach, uint8_t *near, Py_ssize_t cols) noexcept nogil:
    """Marks the cells of a row that are in reach, and leaves the reaches of the next row."""
    cdef Py_ssize_t col
    cdef Reach is_near
    for col in range(cols):
        is_near = reach[col] != 0
        reach[col] -= is_near
        near[col] |= is_near


cdef int sweep(const uint8_t[:, ::1] mask, const Reach *apex, Py_ssize_t radius, Reach *reach, uint8_t[:, ::1] near,
               bint is_upward) except -1 nogil:
    cdef Py_ssize_t rows = mask.shape[0], cols = mask.shape[1], step, row, rows_in_reach = 0
    cdef WorkCounter counter = WorkCounter(0)
    memset(reach, 0, cols * sizeof(Reach))
    for step in range(rows):
        row = rows - 1 - step if is_upward else step
        if lay_profiles(&mask[row, 0], cols, apex, radius, reach):
            rows_in_reach = radius + 1
        if rows_in_reach:
            spend(reach, &near[row, 0], cols)
            rows_in_reach -= 1
        poll_interrupt(&counter, cols)
    return 0


def within(const uint8_t[:, ::1] mask not None, double radius):
    """A mask of the cells that are at most `radius` from a 1."""
    if not 0 <= radius < 32767:
        raise ValueError("the radius is out of range")
    cdef Py_ssize_t whole = <Py_ssize_t> radius, is_upward
    profile = 1 + np.sqrt(radius * radius - np.arange(-whole, whole + 1) ** 2)
    cdef int16_t[::1] wide = profile.astype(np.int16), reach = np.empty(mask.shape[1] + 1, np.int16)
    cdef uint8_t[::1] narrow = profile.clip(0, 255).astype(np.uint8)
    array = np.zeros((mask.shape[0], mask.shape[1]), np.uint8)
    cdef uint8_t[:, ::1] near = array
    with nogil:
        for is_upward in range(2):
            if whole < 255:
                sweep[uint8_t](mask, &narrow[whole], whole, <uint8_t *> &reach[0], near, is_upward)
            else:
                sweep[int16_t](mask, &wide[whole], whole, &reach[0], near, is_upward)
    return array
