# The regions of a maze.
#
# A run is a row's stretch of open cells. Runs are numbered in reading order, and each points to an earlier run of its
# region, or to itself if it is the first.
#
#     row above    0 0 # 1 1 1 # 2      Run 3 first touches run 0, and simply takes its pointer: most contacts are of
#     this row     # 3 3 3 # # 4 4      this kind. Only its later contact, with run 1, has to unite two regions.
#
# Rows are packed 64 cells to a word, so contacts are found by AND, and a run's number by counting the starts before it.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from core.bit_rows cimport pack_row, words_for
from core.interrupt cimport WorkCounter, poll_interrupt
from core.union_find cimport number_sets, unite
from simd.intrinsics cimport count_bits, lowest_bit


cdef enum:
    RUNS_IN_A_WORD = 32

# One word of a row, on a walk along that row.
ctypedef struct Word:
    uint64_t open
    uint64_t starts  # the first cell of each run
    uint64_t stops  # the cell after the last of each run
    Py_ssize_t run  # the last run that starts before this word


cdef inline void advance(Word *word, uint64_t open, bint new_row) noexcept nogil:
    cdef uint64_t carried = 0 if new_row else word.open >> 63
    word.run += count_bits(word.starts)
    word.starts = open & ~(open << 1 | carried)
    word.stops = ~open & (open << 1 | carried)
    word.open = open


cdef inline Py_ssize_t run_at(const Word *word, uint64_t cells) noexcept nogil:
    """The run that holds the first of `cells`, or that has just stopped there."""
    return word.run + count_bits(word.starts & (cells ^ (cells - 1)))


cdef inline uint64_t first_run(uint64_t cells) noexcept nogil:
    return cells & ~(cells + (cells & (~cells + 1)))


@cython.final
cdef class Regions:
    """The regions of a grid, numbered from 1 in reading order."""

    cdef readonly Py_ssize_t count
    cdef const uint8_t[:, ::1] walls
    cdef uint64_t[:, ::1] open
    cdef int32_t[::1] runs  # each run's pointer, and in the end its label
    cdef bint diagonal  # whether cells that meet at a corner are joined
    cdef WorkCounter counter

    def __init__(self, const uint8_t[:, ::1] walls, bint diagonal=False):
        cdef Py_ssize_t runs
        self.walls, self.diagonal = walls, diagonal
        self.open = np.empty((walls.shape[0], words_for(walls.shape[1])), np.uint64)
        with nogil:
            runs = self.pack()
        self.runs = np.empty(runs + RUNS_IN_A_WORD, np.int32)
        with nogil:
            self.join()
            self.count = number_sets(&self.runs[0], runs)

    cdef Py_ssize_t pack(self) except -1 nogil:
        """Fill `open`, and count the runs."""
        cdef Word word = Word(0, 0, 0, 0)
        cdef Py_ssize_t row, at
        for row in range(self.open.shape[0]):
            pack_row(&self.walls[row, 0], self.walls.shape[1], &self.open[row, 0], &self.counter)
            for at in range(self.open.shape[1]):
                advance(&word, self.open[row, at], at == 0)
        return word.run + count_bits(word.starts)

    cdef int join(self) except -1 nogil:
        cdef int32_t *earlier = &self.runs[0]
        cdef Word word = Word(0, 0, 0, -1), above = Word(0, 0, 0, -1)
        cdef uint64_t touching, firsts, others
        cdef Py_ssize_t row, at, i
        for row in range(self.open.shape[0]):
            for at in range(self.open.shape[1]):
                advance(&word, self.open[row, at], at == 0)
                advance(&above, self.open[row - 1, at] if row else 0, at == 0)
                for i in range(RUNS_IN_A_WORD):
                    earlier[word.run + 1 + i] = <int32_t> (<uint32_t> (word.run + 1) + <uint32_t> i)
                touching = word.open & above.open
                firsts = ((word.open & ~touching) + word.starts) & touching  # each start carries to its first contact
                others = touching & ~(touching << 1) & ~firsts
                if self.diagonal:
                    others |= word.starts & above.stops | word.stops & above.starts
                while firsts:
                    earlier[run_at(&word, firsts)] = earlier[run_at(&above, firsts)]
                    firsts &= firsts - 1
                while others:
                    unite(earlier, <int32_t> run_at(&word, others), <int32_t> run_at(&above, others))
                    others &= others - 1
                poll_interrupt(&self.counter, 64)
        return 0

    def paint(self, int32_t[:, ::1] labels):
        """Write each cell's label, and 0 on walls."""
        cdef Word word = Word(0, 0, 0, -1)
        cdef Py_ssize_t row, at
        with nogil:
            for row in range(self.open.shape[0]):
                for at in range(self.open.shape[1]):
                    advance(&word, self.open[row, at], at == 0)
                    self.paint_word(
                        &word, &self.walls[row, 64 * at], &labels[row, 64 * at], labels.shape[1] - 64 * at
                    )
                    poll_interrupt(&self.counter, 64)

    cdef inline void paint_word(
        self, const Word *word, const uint8_t *walls, int32_t *labels, Py_ssize_t count
    ) noexcept nogil:
        """Give every open cell the first run's label, in one vector pass, and then correct the runs that differ."""
        cdef Py_ssize_t run = run_at(word, word.open), i
        cdef int32_t label = self.runs[run] if word.open else 0
        cdef uint64_t starts = word.starts & (word.open & (word.open - 1)), cells
        cdef uint8_t copied[64]  # the compiler can see that a local copy does not overlap the labels
        if count >= 64:
            memcpy(copied, walls, 64)
            for i in range(64):
                labels[i] = 0 if copied[i] else label
        else:
            for i in range(count):
                labels[i] = 0 if walls[i] else label
        while starts and self.count > 1:
            run += 1
            if self.runs[run] != label:
                cells = first_run(word.open & (starts | (~starts + 1)))
                while cells:
                    labels[lowest_bit(cells)] = self.runs[run]
                    cells &= cells - 1
            starts &= starts - 1

    def measure(self):
        """The size of each region, and the flat index of its first cell."""
        cdef int32_t[::1] sizes = np.zeros(self.count, np.int32), firsts = np.empty(self.count, np.int32)
        cdef Word word = Word(0, 0, 0, -1)
        cdef Py_ssize_t row, at, region
        cdef uint64_t cells
        with nogil:
            for row in range(self.open.shape[0]):
                for at in range(self.open.shape[1]):
                    advance(&word, self.open[row, at], at == 0)
                    cells = word.open
                    while cells:
                        region = self.runs[run_at(&word, cells)] - 1
                        if not sizes[region]:
                            firsts[region] = <int32_t> (row * self.walls.shape[1] + 64 * at + lowest_bit(cells))
                        sizes[region] += count_bits(first_run(cells))
                        cells ^= first_run(cells)
                    poll_interrupt(&self.counter, 64)
        return np.asarray(sizes), np.asarray(firsts)
