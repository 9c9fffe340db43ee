# The tie rule: the way from the totals that a search leaves, back to its sources. It needs core/arrays.pxi.
#
# A step is tight if the total before it, plus its cost, is exactly the total after it. Every reached cell but a source
# has a tight step into it, and the way back takes the first: in the order of the directions, and then of the links. So
# no parents are stored, and the route does not depend on the kernel.
#
# A step may add nothing, if it is free or rounding swallows it, and tight steps could then lead in a circle. So the way
# back takes only those that lead down. Where there is none, a route searches the level ground for the next, and a flow
# has the parents that the general search stores for it.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from core.heap cimport Entry, Heap, append_entry, heap_pop, heap_push
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_zeros, release
from core.steps cimport (
    DIRECTIONS, NOWHERE, Link, Steps, Voxel, cell_at, clears_corners, directions_at, first_link, index_of, length_from,
    move, paid, reverse, step_cost, store_cell,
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


cdef inline double total_of(Totals totals, Voxel cell) noexcept nogil:
    """A call passes the layer and the row in one word. Left to a compiler, that goes through memory, and stalls."""
    cdef uint64_t word = <uint32_t> cell.layer | <uint64_t> cell.row << 32
    cdef Voxel packed = Voxel(0, 0, cell.col)
    memcpy(&packed, &word, 8)
    return totals.read(totals.store, packed)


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
    cdef Voxel here = Voxel(cell.layer, cell.row, cell.col), there
    cdef Py_ssize_t index = index_of(back, here)
    cdef double total = total_of(totals, here), before
    cdef uint32_t rest = directions_at(back, here)
    cdef int direction
    if total == INFINITY:
        return NOWHERE
    while rest:
        direction, there, rest = lowest_bit(rest), here, rest & rest - 1
        before = total_of(totals, there) if move(back, &there, direction) else INFINITY
        if before < total:  # so it has been reached, and is open
            cost[0] = length_from(back, here.row, direction) * paid(back, direction, index, index_of(back, there))
            if before + cost[0] == total and clears_corners(back, here, direction):
                cell.layer, cell.row, cell.col = there.layer, there.row, there.col
                return direction
    cdef const Link *link = back.links + first_link(back.links, back.link_count, index) if back.link_count else NULL
    while link != NULL and link < back.links + back.link_count and link.tail == index:
        there = cell_at(back, link.head)
        before = total_of(totals, there)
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


cdef tuple walk(const Steps *back, Totals totals, Parents parents, Voxel cell):
    """The cells from a reached cell to its source, and the sum of the steps in that order."""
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
        return cells_of_trail(back, &trail, False), total
    finally:
        release(trail.entries)


# A search of the cells that share one total, back along tight steps. Those nearest to the start come first.
ctypedef struct Plateau:
    const Steps *back
    Totals totals
    Voxel start
    double total
    uint8_t *seen  # a bit for each cell, or NULL. It is never cleared, as each plateau is lower than the last.
    Heap found  # each cell, under the place here of the one that it was found from
    Heap waiting  # places in `found`


cdef int find_cell(Plateau *plateau, Voxel cell, int64_t parent) except -1 nogil:
    cdef int64_t index = index_of(plateau.back, cell), layers = cell.layer - plateau.start.layer
    cdef int64_t rows = cell.row - plateau.start.row, cols = cell.col - plateau.start.col
    plateau.seen[index >> 3] |= 1 << (index & 7)
    heap_push(&plateau.waiting, <uint64_t> (layers * layers) + rows * rows + cols * cols, plateau.found.count)
    return append_entry(&plateau.found, parent, index)


cdef inline bint is_seen(const Plateau *plateau, Py_ssize_t index) noexcept nogil:
    return plateau.seen[index >> 3] >> (index & 7) & 1


cdef int leads_down(Plateau *plateau, int64_t place, Voxel there, double cost) except -1 nogil:
    """Whether a step is tight and leaves the plateau. If it is tight and stays on it, its cell is found."""
    cdef double before = total_of(plateau.totals, there)
    if before + cost != plateau.total:
        return False
    if before == plateau.total:
        find_cell(plateau, there, place)
    return before < plateau.total


cdef int is_way_off(Plateau *plateau, int64_t place) except -1 nogil:
    """Whether a found cell is the start, or has a tight step down."""
    cdef const Steps *back = plateau.back
    cdef Py_ssize_t index = plateau.found.entries[place].item, link = first_link(back.links, back.link_count, index)
    cdef Voxel cell = cell_at(back, index), there
    cdef uint32_t rest = directions_at(back, cell)
    cdef int direction
    if index == index_of(back, plateau.start):
        return True
    while rest:
        direction, there, rest = lowest_bit(rest), cell, rest & rest - 1
        if move(back, &there, direction) and not is_seen(plateau, index_of(back, there)):
            if leads_down(plateau, place, there, step_cost(back, cell, direction)):
                return True
    while link < back.link_count and back.links[link].tail == index:
        if not is_seen(plateau, back.links[link].head):
            if leads_down(plateau, place, cell_at(back, back.links[link].head), back.links[link].cost):
                return True
        link += 1
    return False


cdef int cross_plateau(Plateau *plateau, Voxel *cell, Heap *trail, WorkCounter *counter) except -1 nogil:
    """Move a cell to a way off its plateau, and extend the trail. Returns whether it has moved."""
    cdef int64_t place = 0, first = trail.count, i
    cdef Entry *cells
    if plateau.seen == NULL:
        plateau.seen = <uint8_t *> allocate_zeros(plateau.back.size // 8 + 1)
    plateau.total, plateau.found.count, plateau.waiting.count = total_of(plateau.totals, cell[0]), 0, 0
    find_cell(plateau, cell[0], 0)
    while True:
        if not plateau.waiting.count:
            return False
        place = heap_pop(&plateau.waiting).item
        if is_way_off(plateau, place):
            break
        poll_interrupt(counter, 32)
    cell[0] = cell_at(plateau.back, plateau.found.entries[place].item)
    while place:
        extend_trail(trail, cell_at(plateau.back, plateau.found.entries[place].item))
        place = plateau.found.entries[place].key
    cells = trail.entries
    for i in range((trail.count - first) // 2):
        cells[first + i], cells[trail.count - 1 - i] = cells[trail.count - 1 - i], cells[first + i]
    return trail.count > first


cdef inline walk_back(const Steps *steps, Totals totals, Voxel start, Voxel cell):
    """The cells from the start to one that a search along `steps` has reached.

    If the caller's arrays have changed meanwhile, they may begin elsewhere.
    """
    cdef Steps back = steps[0]
    cdef WorkCounter counter = WorkCounter(0)
    cdef Heap trail = Heap(NULL, 0, 0)
    cdef Plateau plateau = Plateau(&back, totals, start, 0, NULL, trail, trail)
    cdef double cost
    reverse(&back)
    try:
        with nogil:
            extend_trail(&trail, cell)
            while index_of(steps, cell) != index_of(steps, start):
                if take_tight_step(&back, totals, &cell, &cost) != NOWHERE:
                    extend_trail(&trail, cell)
                elif not cross_plateau(&plateau, &cell, &trail, &counter):
                    break
                poll_interrupt(&counter, 8)
        return cells_of_trail(steps, &trail, True)
    finally:
        release(trail.entries)
        release(plateau.seen)
        release(plateau.found.entries)
        release(plateau.waiting.entries)
