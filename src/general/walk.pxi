# The tie rule: the way from the totals that a search leaves, back to its sources. It needs core/arrays.pxi.
#
# A step is tight if the total before it, plus its cost, is exactly the total after it. Every reached cell but a source
# has a tight step into it, and the way back takes the first: in the order of the directions, and then of the links. So
# no parents are stored, and the route does not depend on the kernel.
#
# A step may add nothing, if it is free or rounding swallows it, and tight steps could then lead in a circle. The
# general search stores its parents on such terrain, and those come first.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from core.heap cimport Heap, append_entry
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from core.steps cimport (
    DIRECTIONS, NOWHERE, Link, Steps, Voxel, cell_at, directions_at, first_link, index_of, move, reverse, step_cost,
    store_cell,
)
from simd.intrinsics cimport lowest_bit


cdef enum:  # a parent is a direction, NOWHERE for a source or an unreached cell, or one of these
    BY_LINK = DIRECTIONS
    ANY_PARENT = DIRECTIONS + 1  # to be found from the totals

ctypedef struct Totals:
    const void *store
    double (*read)(const void *store, Voxel cell) noexcept nogil  # infinity if unreached

ctypedef struct Parents:
    uint8_t *of_cells  # or NULL
    Link *links  # for a cell that is BY_LINK, at the place of its first link back: the one to take


cdef inline int step_back(
    const Steps *back, Totals totals, Parents parents, Voxel *cell, double *cost
) noexcept nogil:
    """Move a cell one step along the reverse of the search's steps, and give its cost. Returns the parent."""
    cdef Py_ssize_t index = index_of(back, cell[0]), place
    cdef int parent = ANY_PARENT if parents.of_cells == NULL else parents.of_cells[index]
    if parent == ANY_PARENT:
        return take_tight_step(back, totals, cell, cost)
    if parent == BY_LINK:
        place = first_link(back.links, back.link_count, index)
        cell[0], cost[0] = cell_at(back, parents.links[place].head), parents.links[place].cost
    elif parent != NOWHERE:
        cost[0] = step_cost(back, cell[0], parent)
        move(back, cell, parent)
    return parent


cdef inline int take_tight_step(const Steps *back, Totals totals, Voxel *cell, double *cost) noexcept nogil:
    cdef double total = totals.read(totals.store, cell[0]), before
    cdef uint32_t rest = directions_at(back, cell[0])
    cdef Voxel there
    cdef int direction
    if total == INFINITY:
        return NOWHERE
    while rest:
        direction, there, rest = lowest_bit(rest), cell[0], rest & rest - 1
        before = totals.read(totals.store, there) if move(back, &there, direction) else INFINITY
        if before < total:
            cost[0] = step_cost(back, cell[0], direction)
            if before + cost[0] == total:
                cell[0] = there
                return direction
    cdef Py_ssize_t index = index_of(back, cell[0])
    cdef const Link *link = back.links + first_link(back.links, back.link_count, index) if back.link_count else NULL
    while link != NULL and link < back.links + back.link_count and link.tail == index:
        there = cell_at(back, link.head)
        before = totals.read(totals.store, there)
        if before < total and before + link.cost == total:
            cell[0], cost[0] = there, link.cost
            return BY_LINK
        link += 1
    return NOWHERE


cdef cells_of_trail(const Steps *steps, const Heap *trail, bint last_first):
    """The (n, ndim) array of cells that were appended as (layer, row << 32 | col)."""
    cells = empty((trail.count, steps.ndim), INT32)
    cdef int32_t *numbers = <int32_t *> data_of(cells)
    cdef Py_ssize_t i, at
    cdef Voxel cell
    for i in range(trail.count):
        at = trail.count - 1 - i if last_first else i
        cell = Voxel(<int32_t> trail.entries[at].key, trail.entries[at].item >> 32, <int32_t> trail.entries[at].item)
        store_cell(steps, cell, numbers + i * steps.ndim)
    return cells


cdef inline int extend_trail(Heap *trail, Voxel cell) except -1 nogil:
    return append_entry(trail, cell.layer, <int64_t> cell.row << 32 | cell.col)


cdef tuple walk(const Steps *back, Totals totals, Parents parents, Voxel cell, bint source_first):
    """The cells between a reached cell and its source, and the sum of the steps in the order of the walk."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef Heap trail = Heap(NULL, 0, 0)
    cdef double total = 0, cost = 0
    try:
        with nogil:
            extend_trail(&trail, cell)
            while step_back(back, totals, parents, &cell, &cost) != NOWHERE:
                extend_trail(&trail, cell)
                total += cost
                poll_interrupt(&counter, 8)
        return cells_of_trail(back, &trail, source_first), total
    finally:
        release(trail.entries)


cdef inline walk_back(const Steps *steps, Totals totals, Voxel goal):
    """The cells from its source to a goal that a search along `steps` has reached. No step may add nothing.

    If the caller's arrays have changed meanwhile, they may begin elsewhere.
    """
    cdef Steps back = steps[0]
    reverse(&back)
    return walk(&back, totals, Parents(NULL, NULL), goal, True)[0]
