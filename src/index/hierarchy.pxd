# Shortest routes in a contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008). contraction.pxi makes
# it.
#
# Nodes are numbered by importance, and each keeps only its edges to higher ones. With the shortcuts among those, some
# shortest route between any two nodes first only climbs, and then only descends.
#
#     top       o======o            The two climbs meet at a node that both reach, or across the top. That has a table
#              /        \           of all its distances, and climbs end there. If it was left uncontracted instead,
#             o    o     o          the start's climb goes on through it.
#            / \ /  \   /
#       start o      o goal
#
# Each climb is an A* search toward the other end. They take turns, lowest bound first, until neither has a bound below
# the best meeting. A node is expanded again if it is improved, so a bound need only never be too high.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

from core.grid cimport Cell
from core.heap cimport Heap, append_entry, heap_pop, heap_push
from core.interrupt cimport WorkCounter, poll_interrupt
from index.graph cimport DIRECT, Edge, EdgeList, Graph, Metric, append_edge, cell_at, free_length, reserve
from index.landmarks cimport LANDMARKS, Landmarks, landmark_bound, locate
from simd.intrinsics cimport prefetch


ctypedef struct Hierarchy:
    Graph graph
    Metric metric
    const int32_t *cells  # by node
    Py_ssize_t cols
    Py_ssize_t first_top, top_count
    const void *table  # [top_count][top_count], `far` without a route: int64 with diagonals, else uint32; or NULL
    Landmarks landmarks

# The search from one end. A visit is an Edge to a node with the whole length so far, `via` the place of the visit
# before it, or DIRECT.
ctypedef struct Climb:
    int64_t *lengths  # the best so far, at twice a node's number, since the two climbs interleave; else `far`
    EdgeList visits
    EdgeList tops  # the visits to the table that have had their turn
    Heap waiting  # places of visits, by their bounds
    Cell target  # the other end
    uint16_t target_position[LANDMARKS]

# The best way from one climb to the other.
ctypedef struct Meeting:
    int64_t length  # `far` without a route
    int32_t nodes[2]  # where it leaves the start's climb, and the goal's


cdef inline int64_t across_top(const Hierarchy *hierarchy, Py_ssize_t one, Py_ssize_t other) noexcept nogil:
    cdef Py_ssize_t item = (one - hierarchy.first_top) * hierarchy.top_count + other - hierarchy.first_top
    if hierarchy.metric.straight == 1:
        return (<const uint32_t *> hierarchy.table)[item]
    return (<const int64_t *> hierarchy.table)[item]


cdef inline int64_t bound_from(const Hierarchy *hierarchy, const Climb *climb, int32_t node) noexcept nogil:
    if hierarchy.landmarks.lengths:
        return landmark_bound(&hierarchy.landmarks, node, climb.target_position)
    return free_length(&hierarchy.metric, cell_at(hierarchy.cells[node], hierarchy.cols), climb.target)


cdef inline int expand(
    const Hierarchy *hierarchy, Climb *climb, const Edge *edges, Py_ssize_t degree, int64_t length, int32_t place,
    int64_t best
) except -1 nogil:
    """Follow edges from the visit at `place`, and queue the nodes that they improve if those might beat `best`."""
    cdef Py_ssize_t first = climb.visits.count, count = first, at
    cdef int64_t *lengths = climb.lengths
    cdef int64_t before, bound
    reserve(&climb.visits, degree)
    cdef Edge *visits = climb.visits.edges
    for at in range(degree):
        visits[count] = Edge(edges[at].to, place, length + edges[at].length)
        before = lengths[2 * <Py_ssize_t> edges[at].to]
        lengths[2 * <Py_ssize_t> edges[at].to] = min(before, length + edges[at].length)
        count += length + edges[at].length < before
        if hierarchy.landmarks.lengths:
            prefetch(hierarchy.landmarks.lengths + <Py_ssize_t> edges[at].to * LANDMARKS)
    climb.visits.count = count
    for at in range(first, count):
        prefetch(hierarchy.graph.indptr + visits[at].to)
        bound = visits[at].length + bound_from(hierarchy, climb, visits[at].to)
        if bound < best:
            heap_push(&climb.waiting, bound, at)
    return 0


cdef inline bint is_stalled(const Climb *climb, const Edge *edges, Py_ssize_t degree, int64_t length) noexcept nogil:
    """Stall-on-demand: a node that is as near by way of a higher one is not expanded, as that serves all its routes."""
    cdef bint stalled = False
    cdef Py_ssize_t at
    for at in range(degree):
        stalled |= climb.lengths[2 * <Py_ssize_t> edges[at].to] + edges[at].length <= length
    return stalled


cdef inline void offer_meeting(Meeting *best, int64_t length, int side, int32_t own, int32_t other) noexcept nogil:
    if length < best.length:
        best.length, best.nodes[side], best.nodes[1 - side] = length, own, other


cdef inline int take_turn(const Hierarchy *hierarchy, Climb *climbs, int side, Meeting *best) except -1 nogil:
    """Deal with the first visit that waits in one climb. Returns the work done."""
    cdef Climb *climb = climbs + side
    cdef const Climb *other = climbs + 1 - side
    cdef int32_t place = <int32_t> heap_pop(&climb.waiting).item
    cdef Edge visit = climb.visits.edges[place], top
    cdef Py_ssize_t node = visit.to, at
    if visit.length > climb.lengths[2 * node]:
        return 16
    offer_meeting(best, visit.length + other.lengths[2 * node], side, visit.to, visit.to)
    if node >= hierarchy.first_top and hierarchy.table:
        append_edge(&climb.tops, node, visit.via, visit.length)
        for at in range(other.tops.count):
            top = other.tops.edges[at]
            offer_meeting(best, visit.length + across_top(hierarchy, node, top.to) + top.length, side, visit.to, top.to)
        return 16 + <int> other.tops.count
    cdef const Edge *edges = hierarchy.graph.edges + hierarchy.graph.indptr[node]
    cdef int degree = hierarchy.graph.indptr[node + 1] - hierarchy.graph.indptr[node]
    cdef bint stops = side == 1 if node >= hierarchy.first_top else is_stalled(climb, edges, degree, visit.length)
    if not stops:
        expand(hierarchy, climb, edges, degree, visit.length, place, best.length)
    return 16 + 4 * degree


cdef inline uint64_t lowest_bound(const Climb *climb) noexcept nogil:
    return climb.waiting.entries[0].key if climb.waiting.count else <uint64_t> -1


cdef inline int meet(
    const Hierarchy *hierarchy, const Cell *ends, const EdgeList *seen, Climb *climbs, Meeting *best,
    WorkCounter *counter
) except -1 nogil:
    """Find the best meeting. Each array has the start's side and then the goal's. The climbs keep only their visits."""
    cdef Py_ssize_t at
    cdef Climb *climb
    cdef int side
    best.length = hierarchy.metric.far
    for side in range(2):
        climb = climbs + side
        climb.visits.count = climb.tops.count = climb.waiting.count = 0
        climb.target = ends[1 - side]
        if hierarchy.landmarks.lengths:
            locate(&hierarchy.landmarks, seen + 1 - side, climb.target_position)
        expand(hierarchy, climb, seen[side].edges, seen[side].count, 0, DIRECT, best.length)
    while True:
        side = lowest_bound(climbs + 1) <= lowest_bound(climbs)
        if lowest_bound(climbs + side) >= <uint64_t> best.length:
            break
        poll_interrupt(counter, take_turn(hierarchy, climbs, side, best))
    for side in range(2):
        for at in range(climbs[side].visits.count):
            climbs[side].lengths[2 * <Py_ssize_t> climbs[side].visits.edges[at].to] = hierarchy.metric.far
    return 0


cdef inline int trace_climb(const Climb *climb, int32_t node, Heap *nodes) except -1 nogil:
    """Make `nodes` a list of those that led to the best visit to a node, from the first to that one."""
    cdef const Edge *visits = climb.visits.edges
    cdef Py_ssize_t place = climb.visits.count - 1, item
    while visits[place].to != node:
        place -= 1
    nodes.count = 0
    while place != DIRECT:
        append_entry(nodes, 0, visits[place].to)
        place = visits[place].via
    for item in range(nodes.count // 2):
        place = nodes.count - 1 - item
        nodes.entries[item], nodes.entries[place] = nodes.entries[place], nodes.entries[item]
    return 0


cdef inline int32_t step_toward(const Hierarchy *hierarchy, int32_t low, int32_t high) noexcept nogil:
    """The next node of a shortest route from a top node to a higher one."""
    cdef const Edge *edge = hierarchy.graph.edges + hierarchy.graph.indptr[low]
    while edge.length + across_top(hierarchy, high, edge.to) != across_top(hierarchy, high, low):
        edge += 1
    return edge.to


cdef inline int trace_meeting(
    const Hierarchy *hierarchy, Meeting meeting, const Climb *climbs, Heap *sides
) except -1 nogil:
    """Make two lists of nodes, each an edge from the next, from either end of the route to the node where they meet."""
    cdef int side
    for side in range(2):
        trace_climb(climbs + side, meeting.nodes[side], sides + side)
    while meeting.nodes[0] != meeting.nodes[1]:
        side = meeting.nodes[1] < meeting.nodes[0]
        meeting.nodes[side] = step_toward(hierarchy, meeting.nodes[side], meeting.nodes[1 - side])
        append_entry(sides + side, 0, meeting.nodes[side])
    return 0
