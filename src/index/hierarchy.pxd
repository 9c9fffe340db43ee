# Shortest routes in a contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008). contraction.pxi makes it.
#
# Nodes are numbered by importance, and each keeps only its edges to higher ones. With the shortcuts among those, some
# shortest route between any two nodes first only climbs, and then only descends.
#
#     top       o======o            A climb ends where it reaches the top nodes. The two climbs meet at a node that both
#              /        \           reach, or across the top. That has a table of all its distances or, if it was left
#             o    o     o          uncontracted, is searched with A*.
#            / \ /  \   /
#       start o      o goal

from libc.stdint cimport int32_t, int64_t, uint32_t

from core.grid cimport Cell
from core.heap cimport Entry, Heap, append_entry, heap_pop, heap_push
from core.interrupt cimport WorkCounter, poll_interrupt
from index.frontier cimport Frontier, clear_frontier, is_as_near_by, relax_edges, visit_to
from index.graph cimport DIRECT, Edge, EdgeList, Graph, Metric, append_edge, cell_at, free_length, reserve
from simd.intrinsics cimport prefetch


ctypedef struct Hierarchy:
    Graph graph
    Metric metric
    const int32_t *cells  # by node
    Py_ssize_t cols
    Py_ssize_t first_top, top_count
    const void *table  # [top_count][top_count], `far` without a route: int64 with diagonals, else uint32; or NULL

# What a climb has reached, as visits (frontier.pxd).
ctypedef struct Climb:
    EdgeList settled  # each after its parent
    EdgeList tops

# The best way from one climb to the other.
ctypedef struct Meeting:
    int64_t length  # `far` without a route
    Edge one, other  # a visit of each


cdef inline int64_t across_top(const Hierarchy *hierarchy, Py_ssize_t one, Py_ssize_t other) noexcept nogil:
    cdef Py_ssize_t item = (one - hierarchy.first_top) * hierarchy.top_count + other - hierarchy.first_top
    if hierarchy.metric.straight == 1:
        return (<const uint32_t *> hierarchy.table)[item]
    return (<const int64_t *> hierarchy.table)[item]


cdef inline int ascend(
    const Hierarchy *hierarchy, const EdgeList *seen, Frontier *frontier, Heap *waiting, Climb *climb,
    WorkCounter *counter
) except -1 nogil:
    """Follow every edge up to the top, from the nodes that an end sees. Lowest first, a node is final in its turn.

    Stall-on-demand: a node that is as near by way of a higher one is not expanded, as that one serves all its routes.
    """
    cdef Py_ssize_t queued = 0, degree
    cdef const Edge *edges
    cdef int32_t node
    clear_frontier(frontier)
    climb.settled.count = climb.tops.count = waiting.count = 0
    relax_edges(frontier, seen.edges, seen.count, 0, DIRECT)
    while True:
        while queued < frontier.count:
            node = frontier.reached[queued]
            queued += 1
            if node < hierarchy.first_top:
                prefetch(hierarchy.graph.edges + hierarchy.graph.indptr[node])
                heap_push(waiting, node, 0)
        if not waiting.count:
            break
        node = <int32_t> heap_pop(waiting).key
        edges = hierarchy.graph.edges + hierarchy.graph.indptr[node]
        degree = hierarchy.graph.indptr[node + 1] - hierarchy.graph.indptr[node]
        if not is_as_near_by(frontier, edges, degree, frontier.lengths[node]):
            append_edge(&climb.settled, node, frontier.parents[node], frontier.lengths[node])
            relax_edges(frontier, edges, degree, frontier.lengths[node], node)
        poll_interrupt(counter, 16 + degree)
    reserve(&climb.tops, frontier.count)
    for queued in range(frontier.count):
        climb.tops.edges[climb.tops.count] = visit_to(frontier, frontier.reached[queued])
        climb.tops.count += frontier.reached[queued] >= hierarchy.first_top
    if hierarchy.table:
        poll_interrupt(counter, climb.tops.count * climb.tops.count)
        drop_needless_tops(hierarchy, &climb.tops)
    return 0


cdef inline void drop_needless_tops(const Hierarchy *hierarchy, EdgeList *visits) noexcept nogil:
    """Keep only the top nodes that are not as near by way of a nearer one."""
    cdef Edge *tops = visits.edges
    cdef Py_ssize_t kept = 0, count = visits.count, item, nearest, left
    cdef Edge top
    while kept < count:
        nearest, top = kept, tops[kept]
        for item in range(kept + 1, count):
            if tops[item].length < top.length:
                nearest, top.length = item, tops[item].length
        top = tops[nearest]
        tops[kept], tops[nearest] = top, tops[kept]
        kept = left = kept + 1
        for item in range(kept, count):
            tops[left] = tops[item]
            left += tops[item].length < top.length + across_top(hierarchy, top.to, tops[item].to)
        count = left
    visits.count = count


cdef inline Meeting meet(
    const Hierarchy *hierarchy, const Frontier *frontier, const Climb *one, const Climb *other
) noexcept nogil:
    """The best meeting below the top or through its table. The frontier must be that of `one`."""
    cdef Meeting best = Meeting(frontier.far, Edge(0, 0, 0), Edge(0, 0, 0))
    cdef Py_ssize_t item, other_item
    cdef Edge visit, other_visit
    cdef int64_t length
    for item in range(other.settled.count):
        other_visit = other.settled.edges[item]
        length = frontier.lengths[other_visit.to] + other_visit.length
        if length < best.length:
            best = Meeting(length, visit_to(frontier, other_visit.to), other_visit)
    for item in range(one.tops.count if hierarchy.table else 0):
        visit = one.tops.edges[item]
        for other_item in range(other.tops.count):
            other_visit = other.tops.edges[other_item]
            length = visit.length + across_top(hierarchy, visit.to, other_visit.to) + other_visit.length
            if length < best.length:
                best = Meeting(length, visit, other_visit)
    return best


cdef inline int queue_top(const Hierarchy *hierarchy, Heap *waiting, Edge visit, Cell goal) except -1 nogil:
    cdef Cell cell = cell_at(hierarchy.cells[visit.to], hierarchy.cols)
    return heap_push(waiting, visit.length + free_length(&hierarchy.metric, cell, goal), visit.to)


cdef inline int search_top(
    const Hierarchy *hierarchy, Frontier *frontier, Heap *waiting, Climb *one, const Climb *other, Cell goal,
    Meeting *best, WorkCounter *counter
) except -1 nogil:
    """Improve a meeting by A* through the uncontracted nodes, which carries on the climb `one` and its frontier."""
    cdef Py_ssize_t item
    cdef Edge visit, edge
    cdef Entry least
    for item in range(one.tops.count if other.tops.count else 0):
        queue_top(hierarchy, waiting, one.tops.edges[item], goal)
    while waiting.count and <int64_t> waiting.entries[0].key < best.length:
        least = heap_pop(waiting)
        visit = visit_to(frontier, <int32_t> least.item)
        if <int64_t> least.key > visit.length + free_length(
            &hierarchy.metric, cell_at(hierarchy.cells[visit.to], hierarchy.cols), goal
        ):
            continue
        append_edge(&one.settled, visit.to, visit.via, visit.length)
        for item in range(other.tops.count):
            edge = other.tops.edges[item]
            if edge.to == visit.to and visit.length + edge.length < best.length:
                best[0] = Meeting(visit.length + edge.length, visit, edge)
        for item in range(hierarchy.graph.indptr[visit.to], hierarchy.graph.indptr[visit.to + 1]):
            edge = hierarchy.graph.edges[item]
            if visit.length + edge.length < frontier.lengths[edge.to]:
                relax_edges(frontier, &edge, 1, visit.length, visit.to)
                queue_top(hierarchy, waiting, visit_to(frontier, edge.to), goal)
            poll_interrupt(counter, 4)
        poll_interrupt(counter, 16 + other.tops.count)
    return 0


cdef inline int trace_climb(const Climb *climb, Edge visit, Heap *nodes) except -1 nogil:
    """Make `nodes` a list of those that led to a visit, from the first to its own."""
    cdef Py_ssize_t item = climb.settled.count
    cdef Entry *entries
    nodes.count = 0
    append_entry(nodes, 0, visit.to)
    while visit.via != DIRECT:
        item -= 1
        if climb.settled.edges[item].to == visit.via:
            visit = climb.settled.edges[item]
            append_entry(nodes, 0, visit.to)
    entries = nodes.entries
    for item in range(nodes.count // 2):
        entries[item], entries[nodes.count - 1 - item] = entries[nodes.count - 1 - item], entries[item]
    return 0


cdef inline int32_t step_toward(const Hierarchy *hierarchy, int32_t low, int32_t high) noexcept nogil:
    """The next node of a shortest route from a top node to a higher one."""
    cdef const Edge *edge = hierarchy.graph.edges + hierarchy.graph.indptr[low]
    while edge.length + across_top(hierarchy, high, edge.to) != across_top(hierarchy, high, low):
        edge += 1
    return edge.to


cdef inline int trace_meeting(
    const Hierarchy *hierarchy, const Meeting *meeting, const Climb *one, const Climb *other, Heap *one_side,
    Heap *other_side
) except -1 nogil:
    """Make two lists of nodes, each an edge from the next, from either end of the route to the node where they meet."""
    cdef int32_t one_node = meeting.one.to, other_node = meeting.other.to
    trace_climb(one, meeting.one, one_side)
    trace_climb(other, meeting.other, other_side)
    while one_node != other_node:
        if one_node < other_node:
            one_node = step_toward(hierarchy, one_node, other_node)
            append_entry(one_side, 0, one_node)
        else:
            other_node = step_toward(hierarchy, other_node, one_node)
            append_entry(other_side, 0, other_node)
    return 0
