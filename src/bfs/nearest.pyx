"""Which source is nearest to each cell: one breadth-first search from all of them.

The queue starts with the sources in their order, and a cell inherits the owner of the cell that reaches it first. So
the cells at one distance stay sorted by owner, and of two sources equally far away the lower always arrives first.
"""

import numpy as np

from libc.stdint cimport int32_t, uint8_t, uint32_t

from core.interrupt cimport WorkCounter, poll_interrupt
from core.neighbour_mask cimport ALL_WAYS, WAY_DOWN, WAY_LEFT, WAY_RIGHT, WAY_UP, find_ways, offset_of


cdef inline Py_ssize_t claim(
    int32_t *owners, int32_t *queue, Py_ssize_t tail, Py_ssize_t cell, int32_t owner
) noexcept nogil:
    """Give `cell` to `owner` and queue it, unless it is taken, without a branch. Returns the new tail."""
    cdef int32_t before = owners[cell]
    cdef int32_t free = -(before < 0)
    owners[cell] = before ^ ((before ^ owner) & free)
    queue[tail] = <int32_t> cell
    return tail - free


def fill(const uint8_t[:, ::1] walls, const int32_t[:, ::1] sources, int32_t[:, ::1] result):
    """Write the index of each cell's nearest source, and -1 where none can be reached."""
    cdef Py_ssize_t rows = walls.shape[0], cols = walls.shape[1], head = 0, tail = 0, cell, neighbour, item
    cdef uint8_t[::1] ways = np.empty(rows * cols, np.uint8)
    cdef int32_t[::1] queued = np.empty(rows * cols + 1, np.int32)
    cdef int32_t *owners = &result[0, 0]
    cdef int32_t *queue = &queued[0]
    cdef WorkCounter counter = WorkCounter(0)
    cdef int32_t owner
    cdef uint32_t recent = 0  # which of the last 32 cells had a closed way
    cdef int way, side
    with nogil:
        find_ways(&walls[0, 0], rows, cols, &ways[0])
        for item in range(0, rows * cols, 4096):
            for cell in range(item, min(item + 4096, rows * cols)):
                owners[cell] = -1
            poll_interrupt(&counter, 4096)
        for item in range(sources.shape[0]):
            tail = claim(owners, queue, tail, sources[item, 0] * cols + sources[item, 1], <int32_t> item)
            poll_interrupt(&counter, 1)
        while head < tail:
            cell = queue[head]
            head += 1
            owner, way = owners[cell], ways[cell]
            recent = recent << 1 | (way & ALL_WAYS != ALL_WAYS)
            if recent:
                # A closed way leads back to the cell itself, which is taken.
                tail = claim(owners, queue, tail, cell - cols * (way & WAY_UP != 0), owner)
                tail = claim(owners, queue, tail, cell - (way & WAY_LEFT != 0), owner)
                tail = claim(owners, queue, tail, cell + cols * (way & WAY_DOWN != 0), owner)
                tail = claim(owners, queue, tail, cell + (way & WAY_RIGHT != 0), owner)
            else:
                # On open ground the same neighbours are free time after time, and a branch is quicker.
                for side in range(4):
                    neighbour = cell + offset_of(1 << side, cols)
                    if owners[neighbour] < 0:
                        tail = claim(owners, queue, tail, neighbour, owner)
            poll_interrupt(&counter, 4)
