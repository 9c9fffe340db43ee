# From the totals that a search leaves, back to its sources.
#
# A step is tight if the total before it, plus its cost, is exactly the total after it. Every reached cell but a source
# has a tight step into it, and the way back takes the first, in the order of the directions. So no parents are stored.
#
# Rounding can swallow a step that is tiny beside the total, and tight steps could then lead in a circle. A search on
# such ground stores its parents (dijkstra.pxi), and those come first.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int32_t, uint8_t

from core.grid cimport Cell, col_change, is_inside, moved, row_change
from core.heap cimport Heap, append_entry
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from simd.intrinsics cimport lowest_bit
from weighted.terrain cimport Terrain, step_cost


cdef enum:  # a parent is a direction, or one of these
    NO_PARENT = 8  # a source, or unreached
    ANY_PARENT = 9  # to be found from the totals

ctypedef struct Totals:
    const void *store
    double (*read)(const void *store, Cell cell) noexcept nogil  # infinity if unreached

PARENTS = {"none": NO_PARENT, "any": ANY_PARENT}


cdef inline int parent_of(const Terrain *terrain, Totals totals, const uint8_t *parents, Cell cell) noexcept nogil:
    """The direction in which the way back leaves a cell, or NO_PARENT."""
    cdef int direction = ANY_PARENT if parents == NULL else parents[cell.row * terrain.grid.cols + cell.col]
    if direction != ANY_PARENT:
        return direction
    cdef double total = totals.read(totals.store, cell), before
    cdef Cell neighbour
    for direction in range(terrain.directions if total < INFINITY else 0):
        neighbour = moved(cell, direction)
        if is_inside(&terrain.grid, neighbour):
            before = totals.read(totals.store, neighbour)
            if before < total and before + step_cost(terrain, neighbour, direction ^ 2) == total:
                return direction
    return NO_PARENT


cdef tuple walk_back(const Terrain *terrain, Totals totals, const uint8_t *parents, Cell cell, bint source_first):
    """The (n, 2) cells between a reached cell and its source, and the sum of the steps in the order of the walk."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef Heap trail = Heap(NULL, 0, 0)
    cdef Cell *route
    cdef double cost = 0
    cdef Py_ssize_t step, at
    cdef int direction = 0
    try:
        with nogil:
            while direction != NO_PARENT:
                append_entry(&trail, cell.row, cell.col)
                direction = parent_of(terrain, totals, parents, cell)
                if direction != NO_PARENT:
                    cell = moved(cell, direction)
                    if not source_first:
                        cost += step_cost(terrain, cell, direction ^ 2)
                poll_interrupt(&counter, 8)
        cells = empty((trail.count, 2), INT32)
        route = <Cell *> data_of(cells)
        for step in range(trail.count):
            at = trail.count - 1 - step if source_first else step
            route[at] = Cell(trail.entries[step].key, trail.entries[step].item)
    finally:
        release(trail.entries)
    return cells, cost
