"""The graph of a core's corners, with an edge between each two that see each other. visibility.pxd explains both."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from index.couples cimport Couples, first_of, second_of
from index.forest cimport is_core
from index.hierarchy cimport DIRECT
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport count_bits, lowest_bit
from core.memory cimport release
from index.visibility cimport BAND, Sight, look_around, sight_of
from core.neighbour_mask cimport WAY_DOWN, WAY_LEFT, WAY_RIGHT, WAY_UP


cdef inline bint is_corner(const uint8_t *ways, Py_ssize_t cols) noexcept nogil:
    """Whether a core cell can step sideways where its neighbour above or below cannot."""
    cdef uint8_t above = ways[-cols * (ways[0] & WAY_UP != 0)], below = ways[cols * (ways[0] & WAY_DOWN != 0)]
    return ways[0] & (WAY_LEFT | WAY_RIGHT) & ~(above & below) != 0


def find(const uint8_t[:, ::1] ways):
    """The tables of a Sight (stops, bands, corners, corners_before), and the number of corners."""
    cdef Py_ssize_t rows = ways.shape[0], cols = ways.shape[1], words = (cols + 63) // 64, row, word, bit
    cdef uint64_t[:, ::1] stops = np.empty((rows, words), np.uint64), corners = np.empty((rows, words), np.uint64)
    cdef uint64_t[:, ::1] bands = np.zeros(((rows + BAND - 1) // BAND, words), np.uint64)
    cdef int32_t[:, ::1] before = np.empty((rows, words), np.int32)
    cdef const uint8_t *cell
    cdef uint64_t core, bends
    cdef int32_t count = 0
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for row in range(rows):
            for word in range(words):
                core = bends = 0
                for bit in range(min(64, cols - 64 * word)):
                    cell = &ways[row, 64 * word + bit]
                    core |= <uint64_t> is_core(cell[0]) << bit
                    bends |= <uint64_t> is_corner(cell, cols) << bit
                corners[row, word] = core & bends
                stops[row, word] = ~core | bends
                bands[row // BAND, word] |= ~core | bends
                before[row, word] = count
                count += count_bits(core & bends)
                poll_interrupt(&counter, 64)
    return (np.asarray(stops), np.asarray(bands), np.asarray(corners), np.asarray(before)), count


def link(tables, Py_ssize_t cols, Py_ssize_t count, int64_t most_edges, int64_t most_work):
    """The graph (cells, firsts, edges) in the form of hierarchy.pxd, with each edge at both its ends.

    None if that takes over `most_edges` or `most_work`.
    """
    cdef Sight sight = sight_of(tables[0], tables[1], tables[2], tables[3], cols)
    cdef int32_t[::1] cells = np.empty(count, np.int32), firsts = np.zeros(count + 1, np.int32)
    cdef int32_t[:, ::1] edges
    cdef Couples seen = Couples(NULL, 0, 0)
    cdef Py_ssize_t corner = 0, word, item
    cdef WorkCounter counter = WorkCounter(0)
    cdef int64_t work
    cdef uint64_t bits
    try:
        with nogil:
            for word in range(sight.rows * sight.words):
                bits = sight.corners[word]
                while bits:
                    cells[corner] = <int32_t> (word // sight.words * cols + word % sight.words * 64 + lowest_bit(bits))
                    work = look_around(&sight, cells[corner], &seen)
                    most_work -= work
                    if most_work < 0 or seen.count > most_edges:
                        with gil:
                            return None
                    corner += 1
                    firsts[corner] = <int32_t> seen.count
                    bits &= bits - 1
                    poll_interrupt(&counter, 4 * work)
                poll_interrupt(&counter, 1)
        edges = np.empty((seen.count, 3), np.int32)
        with nogil:
            for item in range(seen.count):
                edges[item, 0], edges[item, 1] = first_of(seen.items[item]), second_of(seen.items[item])
                edges[item, 2] = DIRECT
                poll_interrupt(&counter, 1)
        return np.asarray(cells), np.asarray(firsts), np.asarray(edges)
    finally:
        release(seen.items)
