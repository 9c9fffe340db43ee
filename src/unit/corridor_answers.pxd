# Whole searches with the corridor kernel (corridor_search.pxd): a field, the way to a goal, and its moves.

from libc.stdint cimport int32_t, int64_t, uint8_t

from unit.beeline cimport manhattan
from unit.corridor_graph cimport (
    EXIT_DOWN, EXIT_LEFT, EXIT_RIGHT, EXIT_UP, NO_SPUR, Layout, door_axis, is_node, leave_spur, node_change, node_of,
)
from unit.corridor_search cimport MARK_MASK, CorridorSearch, is_waiting, pop_batch, seed
from unit.dead_ends cimport can_fill_dead_ends, fill_dead_ends
from unit.lattice_output cimport Scale, write_lattice, write_spur
from core.grid cimport DOWN, FAILED, GAVE_UP, LEFT, NO_LIMIT, NO_ROUTE, RIGHT, UP, Cell, fill_unreached
from core.interrupt cimport WORK_BUDGET, WorkCounter, poll_interrupt
from core.memory cimport allocate_big


cdef enum:
    NODES_A_POP = 16  # that dead-end filling gets through in the time of one pop


cdef inline int keep_low_bits(int32_t *field, Py_ssize_t count, int32_t mask, WorkCounter *counter) except -1 nogil:
    cdef Py_ssize_t part, i
    for part in range((count + WORK_BUDGET - 1) // WORK_BUDGET):
        for i in range(part * WORK_BUDGET, min((part + 1) * WORK_BUDGET, count)):
            field[i] &= mask | field[i] >> 31
        poll_interrupt(counter, min(count, <Py_ssize_t> WORK_BUDGET))
    return 0


cdef inline int corridor_field(
    CorridorSearch *search, const Cell *sources, Py_ssize_t count, int32_t limit, int32_t *field, WorkCounter *counter
) except -1 nogil:
    """The distances; or unless a step adds 1, the numbers of the nearest sources."""
    cdef int32_t *distances = field
    cdef Scale scale = Scale(search.step, limit)
    cdef Py_ssize_t i
    if search.layout.stride == 2:
        if search.rooms == NULL:
            search.rooms = <int32_t *> allocate_big(search.layout.count * sizeof(int32_t))
        distances = search.rooms
    fill_unreached(distances, search.layout.count, counter)
    search.limit = limit
    seed(search, sources, count, counter)
    while is_waiting(search):
        pop_batch(search, distances, True, counter)
    if search.layout.stride == 2:
        write_lattice(&search.grid, &search.layout, distances, scale, field, counter)
        for i in range(count - 1, -1, -1):
            field[sources[i].row * search.grid.cols + sources[i].col] = 0 if search.step == 1 else i
            poll_interrupt(counter, 1)
        if search.layout.spur != NO_SPUR:
            write_spur(&search.grid, &search.layout, scale, field)
    if search.step > 1:
        keep_low_bits(field, search.grid.rows * search.grid.cols, search.step - 1, counter)
    return 0


cdef inline void nodes_of(const Layout *layout, Cell cell, Py_ssize_t *nodes) noexcept nogil:
    """A node twice, or the two rooms of a door."""
    nodes[0] = node_of(layout, cell)
    nodes[1] = nodes[0] + (0 if is_node(layout, cell) else node_change(layout, door_axis(layout, cell)))


cdef inline int search_to_goal(CorridorSearch *search, int64_t patience, WorkCounter *counter) except -1 nogil:
    """After that many pops, fill the dead ends."""
    cdef Py_ssize_t ends[4]
    while is_waiting(search):
        if search.popped >= patience:
            nodes_of(&search.layout, search.start, ends)
            nodes_of(&search.layout, search.goal, ends + 2)
            search.logged, patience = False, <int64_t> 1 << 62
            fill_dead_ends(&search.layout, search.exits, search.marks, ends, counter)
        pop_batch(search, NULL, False, counter)
    return 0


cdef inline int32_t corridor_steps(
    CorridorSearch *search, Cell start, Cell goal, bint hasty, WorkCounter *counter
) except FAILED nogil:
    """The length of the route between two different cells, or NO_ROUTE.

    Dead ends are filled once the search has cost, or from the gap between the cells is likely to cost, as much as that
    does. If `hasty`, they are filled at once.
    """
    cdef const Layout *layout = &search.layout
    search.from_spur, search.to_spur = leave_spur(&search.grid, layout, &start), leave_spur(&search.grid, layout, &goal)
    if start.row == goal.row and start.col == goal.col:
        return 1
    cdef int64_t gap = manhattan(start, goal) // layout.stride
    cdef int64_t patience = 0 if hasty else 1024 + layout.count // NODES_A_POP - gap * gap
    search.start, search.goal, search.limit = start, goal, NO_LIMIT
    nodes_of(layout, goal, search.goals)
    seed(search, &start, 1, counter)
    search_to_goal(search, patience if can_fill_dead_ends(layout) else <int64_t> 1 << 62, counter)
    if search.limit == NO_LIMIT:
        return NO_ROUTE
    return search.from_spur + search.limit + (not is_node(layout, goal)) + search.to_spur


cdef inline int32_t corridor_nearest(
    CorridorSearch *search, const Cell *sources, Py_ssize_t count, Cell goal, WorkCounter *counter
) except FAILED nogil:
    """The number of the source that is nearest to `goal`, or NO_ROUTE; GAVE_UP if distances outgrow their bits.

    No source may be the goal or beside it.
    """
    cdef int64_t ceiling = NO_LIMIT - 2 * search.step
    leave_spur(&search.grid, &search.layout, &goal)
    nodes_of(&search.layout, goal, search.goals)
    search.limit = ceiling
    seed(search, sources, count, counter)
    search_to_goal(search, <int64_t> 1 << 62, counter)
    if search.limit < ceiling:
        return search.limit & search.step - 1
    return GAVE_UP if search.head < search.tail else NO_ROUTE


cdef inline int corridor_moves(
    CorridorSearch *search, Py_ssize_t steps, uint8_t *moves, WorkCounter *counter
) except -1 nogil:
    """The moves of the route that `corridor_steps` has just found."""
    cdef const Layout *layout = &search.layout
    cdef const uint8_t *marks = search.marks
    cdef const uint8_t *exits = search.exits
    cdef Py_ssize_t node = search.goals[0], pitch = layout.pitch, stride = layout.stride, stop
    cdef uint8_t ways, nearer, move = UP
    if search.to_spur:
        steps -= 1
        moves[steps] = layout.spur ^ 2
    if search.from_spur:
        moves[0] = layout.spur
        steps, moves = steps - 1, moves + 1
    if steps and not is_node(layout, search.goal):
        steps -= 1
        moves[steps] = door_axis(layout, search.goal)
        if marks[node] != steps & MARK_MASK:
            node = search.goals[1]
            moves[steps] ^= 2
    while steps >= stride:
        stop = max(steps - WORK_BUDGET, stride - 1)
        poll_interrupt(counter, steps - stop)
        while steps > stop:
            steps -= stride
            nearer, ways = steps & MARK_MASK, exits[node]
            if ways & EXIT_UP and marks[node - pitch] == nearer:
                node, move = node - pitch, DOWN
            elif ways & EXIT_LEFT and marks[node - 1] == nearer:
                node, move = node - 1, RIGHT
            elif ways & EXIT_DOWN and marks[node + pitch] == nearer:
                node, move = node + pitch, UP
            elif ways & EXIT_RIGHT:
                node, move = node + 1, LEFT
            moves[steps] = move
            if stride == 2:
                moves[steps + 1] = move
    if steps:
        moves[0] = door_axis(layout, search.start) ^ (2 if node == node_of(layout, search.start) else 0)
    return 0
