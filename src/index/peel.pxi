"""Splits a map into a core and a forest, by removing dead ends until none is left.

    . . . # t          No shortest route between two core cells enters a tree, and a route out of a tree passes its
    . # R t t          root. A region without a loop is one tree, whose root is all that stays of it in the core.
    . . . # t

A cell is peeled after all its descendants. So the peeling counts them, and a pass in the opposite order hands out
the places that forest.pxd explains.
"""

import numpy as np

from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint64_t

from index.forest cimport BLOCK, IN_TREE, IS_PEELED, Twig, is_core
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport highest_bit
from core.neighbour_mask cimport ALL_WAYS, WAY_DOWN, WAY_LEFT, WAY_RIGHT, WAY_UP, find_ways, offset_of, opposite


ctypedef struct Peeling:
    uint8_t *ways
    int32_t *places  # first a cell's descendants; once it is peeled, its place less its parent's; at last its place
    int32_t *order  # the peeled cells
    Py_ssize_t cells, cols, peeled, in_trees
    WorkCounter counter


cdef inline bint is_dead_end(uint8_t ways) noexcept nogil:
    cdef unsigned int one_way = 1 << WAY_UP | 1 << WAY_LEFT | 1 << WAY_DOWN | 1 << WAY_RIGHT
    return one_way >> (ways & ALL_WAYS) & (ways < IS_PEELED)


cdef int peel(Peeling *state) except -1 nogil:
    cdef uint8_t *ways = state.ways
    cdef int32_t *places = state.places
    cdef Py_ssize_t first, cell, parent
    cdef int32_t descendants
    cdef int way
    for first in range(state.cells):
        cell = first
        while is_dead_end(ways[cell]):
            way = ways[cell] & ALL_WAYS
            parent = cell + offset_of(way, state.cols)
            descendants = places[cell]
            state.in_trees += (descendants == 0) + (places[parent] == 0)
            places[cell] = places[parent] + 1
            places[parent] += descendants + 1
            ways[cell] |= IS_PEELED | IN_TREE
            ways[parent] &= ~opposite(way)
            state.order[state.peeled] = <int32_t> cell
            state.peeled += 1
            cell = parent
            poll_interrupt(&state.counter, 1)
        poll_interrupt(&state.counter, 1)
    return 0


cdef int place(Peeling *state, Twig *twigs) except -1 nogil:
    cdef int32_t *places = state.places
    cdef Py_ssize_t item, cell, parent
    cdef int32_t taken = 0
    for item in range(state.peeled - 1, -1, -1):
        cell = state.order[item]
        parent = cell + offset_of(state.ways[cell], state.cols)
        if not state.ways[parent] & IN_TREE:
            state.ways[parent] |= IN_TREE
            twigs[taken] = Twig(0, <int32_t> parent, 0, 0)
            places[parent], taken = taken, taken + places[parent] + 1
        places[cell] += places[parent]
        twigs[places[cell]] = Twig(twigs[places[parent]].depth + 1, twigs[places[parent]].root, 0, 0)
        poll_interrupt(&state.counter, 4)
    return 0


cdef int find_least_depths(Twig *twigs, Py_ssize_t count, int32_t[:, ::1] spans, WorkCounter *counter) except -1 nogil:
    cdef Py_ssize_t blocks = spans.shape[1], block, end, at, level, half
    cdef int32_t least
    for block in range(blocks):
        end = min((block + 1) * BLOCK, count)
        least = INT32_MAX
        for at in range(block * BLOCK, end):
            least = min(least, twigs[at].depth)
            twigs[at].least_so_far = least
        least = INT32_MAX
        for at in range(end - 1, block * BLOCK - 1, -1):
            twigs[at].least_after = least
            least = min(least, twigs[at].depth)
        spans[0, block] = least
        poll_interrupt(counter, BLOCK)
    for level in range(1, spans.shape[0]):
        half = <Py_ssize_t> 1 << (level - 1)
        for block in range(blocks):
            spans[level, block] = min(spans[level - 1, block], spans[level - 1, min(block + half, blocks - 1)])
        poll_interrupt(counter, blocks)
    return 0


def plant(const uint8_t[:, ::1] walls):
    """The tables of a Forest: ways, places, twigs and spans."""
    cdef Py_ssize_t rows = walls.shape[0], cols = walls.shape[1]
    cdef uint8_t[:, ::1] ways = np.empty((rows, cols), np.uint8)
    cdef int32_t[::1] places = np.zeros(rows * cols, np.int32), order = np.empty(rows * cols, np.int32)
    cdef Peeling state = Peeling(&ways[0, 0], &places[0], &order[0], rows * cols, cols, 0, 0, WorkCounter(0))
    with nogil:
        find_ways(&walls[0, 0], rows, cols, state.ways)
        peel(&state)
    cdef Py_ssize_t blocks = (state.in_trees + BLOCK - 1) // BLOCK
    cdef int32_t[:, ::1] twigs = np.empty((state.in_trees, 4), np.int32)
    cdef int32_t[:, ::1] spans = np.empty((highest_bit(blocks | 1) + 1, blocks), np.int32)
    if blocks:
        with nogil:
            place(&state, <Twig *> &twigs[0, 0])
            find_least_depths(<Twig *> &twigs[0, 0], state.in_trees, spans, &state.counter)
    else:
        places = np.empty(0, np.int32)
    return np.asarray(ways), np.asarray(places), np.asarray(twigs), np.asarray(spans)


def core_bits(const uint8_t[:, ::1] ways):
    """A bit for each cell in reading order, set in the core, as staircase.pxd takes them."""
    cdef Py_ssize_t cells = ways.shape[0] * ways.shape[1], word, bit
    cdef uint64_t[::1] core = np.zeros(cells // 64 + 2, np.uint64)
    cdef const uint8_t *flat = &ways[0, 0]
    cdef WorkCounter counter = WorkCounter(0)
    cdef uint64_t bits
    with nogil:
        for word in range((cells + 63) // 64):
            bits = 0
            for bit in range(min(64, cells - 64 * word)):
                bits |= <uint64_t> is_core(flat[64 * word + bit]) << bit
            core[word] = bits
            poll_interrupt(&counter, 64)
    return np.asarray(core)
