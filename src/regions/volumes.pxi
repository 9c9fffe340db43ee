# The regions of a volume, whose walls hold only 0s and 1s. Its runs are as in mazes.pxi.
#
#     open, moved by a step    1 1 0 1 1 1 0 1      The whole volume is one row of bits, whatever its shape. A step is
#     open                     0 1 1 1 1 0 1 1      a shift, so an AND finds 64 cells' contacts with earlier cells.
#     contacts that count        1   1       1
#
# By induction, earlier cells that touch are joined. So a contact adds nothing if its cell is joined that way to a
# contact that is taken before it. The first, with the cell to the left, lies within a run and costs nothing.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs

from core.bit_rows cimport bits_from, pack_row, words_for
from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport Voxel
from core.union_find cimport number_sets, unite
from simd.intrinsics cimport count_bits, lowest_bit
from volume.space cimport STAY, STEPS, Space, change_of, shape_space


cdef enum:
    LEFT = 12  # the steps of volume/space.pxd to some earlier cells
    UP = 10
    ABOVE = 4
    UP_LEFT = 9
    ABOVE_LEFT = 3
    ABOVE_UP = 1


cdef inline bint cells_touch(Voxel one, Voxel other) noexcept nogil:
    return max(abs(one.layer - other.layer), abs(one.row - other.row), abs(one.col - other.col)) <= 1


@cython.final
@cython.internal
cdef class Runs:
    cdef Space space
    cdef Py_ssize_t words, margin
    cdef uint64_t[::1] open  # between two `margin`s of walls, in bits, each longer than any step
    cdef uint64_t[::1] first_cols, first_rows  # the cells at those edges, in one more layer too
    cdef uint64_t[::1] starts  # the first cell of each run
    cdef int32_t[::1] earlier_runs  # how many start before each word
    cdef WorkCounter counter

    def __cinit__(self, const uint8_t[:, :, ::1] walls):
        shape_space(&self.space, &walls[0, 0, 0], walls.shape)
        self.words, self.margin = words_for(self.space.size), 64 * words_for(self.space.offsets[STEPS - 1] + 1)
        self.open = np.zeros(2 * self.margin // 64 + self.words + 2, np.uint64)
        self.first_cols, self.first_rows = np.zeros((2, self.words + words_for(self.space.cols) + 2), np.uint64)
        self.starts, self.earlier_runs = np.empty(self.words, np.uint64), np.empty(self.words, np.int32)

    cdef inline uint64_t open_from(self, Py_ssize_t cell) noexcept nogil:
        return bits_from(&self.open[0], self.margin + cell)

    cdef inline int32_t run_at(self, Py_ssize_t cell) noexcept nogil:
        return self.earlier_runs[cell >> 6] - 1 + count_bits(self.starts[cell >> 6] << (~cell & 63))

    cdef Py_ssize_t find(self) except -1 nogil:
        """Fill the bitsets, and count the runs."""
        cdef Py_ssize_t line, layer, cell, word, count = 0
        pack_row(self.space.walls, self.space.size, &self.open[self.margin // 64], &self.counter)
        for line in range(self.space.layers * self.space.rows + 1):
            cell = line * self.space.cols
            self.first_cols[cell >> 6] |= 1ULL << (cell & 63)
            poll_interrupt(&self.counter, 1)
        for layer in range(self.space.layers + 1):
            for cell in range(layer * self.space.area, layer * self.space.area + self.space.cols):
                self.first_rows[cell >> 6] |= 1ULL << (cell & 63)
                poll_interrupt(&self.counter, 1)
        for word in range(self.words):
            self.starts[word] = self.open_from(64 * word) & (~self.open_from(64 * word - 1) | self.first_cols[word])
            self.earlier_runs[word] = <int32_t> count
            count += count_bits(self.starts[word])
            poll_interrupt(&self.counter, 8)
        return count

    cdef inline void find_contacts(self, Py_ssize_t word, int step, uint64_t *near) noexcept nogil:
        cdef Voxel change = change_of(step)
        cdef Py_ssize_t first = 64 * word
        near[step] = self.open_from(first) & self.open_from(first + self.space.offsets[step])
        if change.row:
            near[step] &= ~bits_from(&self.first_rows[0], first + self.space.cols * (change.row > 0))
        if change.col:
            near[step] &= ~bits_from(&self.first_cols[0], first + (change.col > 0))

    cdef inline void take(self, Py_ssize_t word, int step, uint64_t contacts, int32_t *pointers) noexcept nogil:
        cdef Py_ssize_t cell
        while contacts:
            cell, contacts = 64 * word + lowest_bit(contacts), contacts & contacts - 1
            unite(pointers, self.run_at(cell), self.run_at(cell + self.space.offsets[step]))

    cdef int join_by_faces(self, int32_t *pointers) except -1 nogil:
        cdef uint64_t near[STAY]
        cdef int[6] steps = [LEFT, UP, ABOVE, UP_LEFT, ABOVE_LEFT, ABOVE_UP]
        cdef uint64_t joined
        cdef Py_ssize_t word
        cdef int step
        for word in range(self.words):
            for step in steps:
                self.find_contacts(word, step, near)
            self.take(word, ABOVE, near[ABOVE] & ~(near[LEFT] & near[ABOVE_LEFT]), pointers)
            joined = near[LEFT] & near[UP_LEFT] | near[ABOVE] & near[ABOVE_UP]
            self.take(word, UP, near[UP] & ~joined, pointers)
            poll_interrupt(&self.counter, 128)
        return 0

    cdef int join_by_corners(self, int32_t *pointers) except -1 nogil:
        cdef int[STAY] order = [LEFT, ABOVE, UP, ABOVE_UP, 5, 11, 7, ABOVE_LEFT, UP_LEFT, 2, 8, 0, 6]
        cdef uint32_t touching[STAY]  # for each step, those before it whose cells touch its own
        cdef uint64_t near[STAY]
        cdef uint64_t contacts
        cdef uint32_t others
        cdef Py_ssize_t word
        cdef int at, step
        for at in range(STAY):
            touching[at] = 0
            for step in order[:at]:
                touching[at] |= cells_touch(change_of(step), change_of(order[at])) << step
        for word in range(self.words):
            for step in range(STAY):
                self.find_contacts(word, step, near)
            for at in range(1, STAY):
                contacts, others = near[order[at]], touching[at]
                while others:
                    contacts, others = contacts & ~near[lowest_bit(others)], others & others - 1
                self.take(word, order[at], contacts, pointers)
            poll_interrupt(&self.counter, 256)
        return 0

    cdef int paint(self, const int32_t *run_labels, int32_t *labels) except -1 nogil:
        """`run_labels` has a spare place before its first."""
        cdef const uint8_t *walls = self.space.walls
        cdef Py_ssize_t word, cell, end, run = -1
        cdef int32_t label
        cdef uint64_t starts
        for word in range(self.words):
            starts, end = self.starts[word], min(64 * word + 64, self.space.size)
            if starts <= 1:  # one label, in a loop that vectorises
                run += starts
                label = run_labels[run]
                for cell in range(64 * word, end):
                    labels[cell] = label & walls[cell] - 1
            else:
                for cell in range(64 * word, end):
                    run += starts & 1
                    starts >>= 1
                    labels[cell] = run_labels[run] & walls[cell] - 1
            poll_interrupt(&self.counter, 64)
        return 0


def label_regions(const uint8_t[:, :, ::1] walls, bint diagonal, int32_t[:, :, ::1] labels):
    """Write each cell's region, from 1 in reading order, and 0 on walls. Returns the number of regions."""
    cdef Runs runs = Runs(walls)
    cdef Py_ssize_t count, run
    with nogil:
        count = runs.find()
    cdef int32_t[::1] numbers = np.zeros(count + 2, np.int32)
    cdef int32_t *pointers = &numbers[1]
    with nogil:
        for run in range(count):
            pointers[run] = <int32_t> run
            poll_interrupt(&runs.counter, 1)
        if diagonal:
            runs.join_by_corners(pointers)
        else:
            runs.join_by_faces(pointers)
        count = number_sets(pointers, count)
        runs.paint(pointers, &labels[0, 0, 0])
    return count
