# build: portable and avx2
"""The search that takes every problem (core/steps.pxd), and all that is read from a finished field."""

from libc.stdint cimport uint8_t, uint32_t

from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport Steps, cell_at, direction_to, step_cost, steps_in

include "core/always_inline.pxi"
include "core/arrays.pxi"
include "legal_steps.pxi"
include "survey.pxi"
include "walk.pxi"
include "tight_steps.pxi"
include "frontier.pxi"
include "turns.pxi"
include "dijkstra.pxi"
include "tree.pxi"
include "descent.pxi"
include "search.pxi"
include "owners.pxi"
include "strong_components.pxi"


def cells_without(bound, tuple offset):
    """A flat array that is 1 for each cell that has no step by this offset."""
    cdef const Steps *steps = steps_in(bound)
    cdef Voxel change = cell_of(offset)
    cdef int direction = direction_to(change.layer, change.row, change.col)
    cdef WorkCounter counter = WorkCounter(0)
    cdef uint32_t sets[CHUNK]
    cdef Py_ssize_t first = 0, count, i
    result = empty(steps.size, UINT8)
    cdef uint8_t *lacks = <uint8_t *> data_of(result)
    with nogil:
        while first < steps.size:
            count = min(steps.size - first, <Py_ssize_t> CHUNK)
            find_legal_steps(steps, first, count, 2, <uint8_t *> sets)
            for i in range(count):
                lacks[first + i] = not sets[i] >> direction & 1
                if sets[i] & IRREGULAR:
                    lacks[first + i] = step_cost(steps, cell_at(steps, first + i), direction) == INFINITY
            first += count
            poll_interrupt(&counter, CHUNK)
    return result


def has_open_square(const uint8_t[:, ::1] walls):
    """Whether any 2 x 2 block is open. If none is, no diagonal step that avoids corners can be taken anywhere."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t row, col
    cdef const uint8_t *upper
    cdef const uint8_t *lower
    cdef uint8_t least = 1
    with nogil:
        for row in range(walls.shape[0] - 1):
            upper, lower = &walls[row, 0], &walls[row + 1, 0]
            for col in range(walls.shape[1] - 1):
                least = min(least, <uint8_t> (upper[col] | upper[col + 1] | lower[col] | lower[col + 1]))
            if least == 0:
                break
            poll_interrupt(&counter, walls.shape[1])
    return least == 0
