# What spares a query its climbs through a finished hierarchy: hub labels for every node, or else a table for the top.
#
# A shortest route to a higher node starts with an edge upward. So both are made from the highest node down, each row
# from the rows of the nodes that its edges lead to.

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memset

from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from index.frontier cimport Frontier, clear_frontier, close_frontier, is_as_near_by, open_frontier, relax_edges, visit_to
from index.graph cimport DIRECT, Edge, EdgeList, Graph, append_edge, metric_of, reserve
from index.hub_labels cimport HubLabels, Label, label_of


ctypedef fused Length:
    uint32_t
    int64_t


cdef Graph graph_of(indptr, edges):
    return Graph(<const int32_t *> address(indptr), <const Edge *> address(edges))


cdef int64_t append_label(
    const Graph *graph, const HubLabels *labels, Py_ssize_t node, Frontier *frontier, EdgeList *found
) except -1 nogil:
    """`found` holds the edges of `labels`, with space for one more for each node. Returns the work done."""
    cdef Py_ssize_t at
    cdef int64_t work = 16
    cdef Label label
    cdef Edge edge
    clear_frontier(frontier)
    for at in range(graph.indptr[node], graph.indptr[node + 1]):
        edge = graph.edges[at]
        label = label_of(labels, edge.to)
        relax_edges(frontier, label.edges, label.count, edge.length, edge.to)
        work += label.count
    append_edge(found, node, DIRECT, 0)
    for at in range(frontier.count):
        edge = visit_to(frontier, frontier.reached[at])
        label = label_of(labels, edge.to)
        if not is_as_near_by(frontier, label.edges + 1, label.count - 1, edge.length):
            append_edge(found, edge.to, edge.via, edge.length)
        work += label.count
    return work


def label_hubs(dict tables, bint diagonal, int64_t most_edges):
    """The tables of a HubLabels, or None as soon as they look set to take over `most_edges`."""
    cdef Graph graph = graph_of(tables["indptr"], tables["edges"])
    cdef Py_ssize_t count = len(tables["nodes"]), row
    label_indptr = np.zeros(count + 1, np.int32)
    cdef int32_t *indptr = <int32_t *> address(label_indptr)
    cdef HubLabels labels = HubLabels(Graph(indptr, NULL), count - 1)
    cdef EdgeList found = EdgeList(NULL, 0, 0)
    cdef WorkCounter counter = WorkCounter(0)
    cdef Frontier frontier
    memset(&frontier, 0, sizeof(frontier))
    try:
        with nogil:
            open_frontier(&frontier, count, metric_of(diagonal).far)
            for row in range(count):
                reserve(&found, row + 1)
                labels.rows.edges = found.edges
                poll_interrupt(&counter, append_label(&graph, &labels, count - 1 - row, &frontier, &found))
                if found.count * count > most_edges * (row + 1):  # lower nodes have longer labels
                    with gil:
                        return None
                indptr[row + 1] = <int32_t> found.count
        return {"label_indptr": label_indptr, "label_edges": edge_table(&found)}
    finally:
        close_frontier(&frontier)
        release(found.edges)


cdef int fill_table(
    const Graph *graph, Py_ssize_t first_top, Py_ssize_t count, Length far, Length *table
) except -1 nogil:
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t top, higher, at
    cdef const Length *above
    cdef Length *own
    cdef Length length
    for top in range(count - 1, -1, -1):
        own = table + top * count
        own[top] = 0
        for higher in range(top + 1, count):
            own[higher] = far
        for at in range(graph.indptr[first_top + top], graph.indptr[first_top + top + 1]):
            above, length = table + (graph.edges[at].to - first_top) * count, <Length> graph.edges[at].length
            for higher in range(top + 1, count):
                own[higher] = min(own[higher], above[higher] + length)
            poll_interrupt(&counter, count)
        for higher in range(top + 1, count):
            table[higher * count + top] = own[higher]
        poll_interrupt(&counter, count)
    return 0


def tabulate_top(dict tables, bint diagonal, Py_ssize_t count):
    """The lengths between the highest `count` nodes."""
    cdef Graph graph = graph_of(tables["indptr"], tables["edges"])
    cdef Py_ssize_t first_top = len(tables["nodes"]) - count
    cdef int64_t far = metric_of(diagonal).far
    table = np.empty((count, count), np.int64 if diagonal else np.uint32)
    cdef void *lengths = address(table)
    with nogil:
        if diagonal:
            fill_table[int64_t](&graph, first_top, count, far, <int64_t *> lengths)
        else:
            fill_table[uint32_t](&graph, first_top, count, <uint32_t> far, <uint32_t *> lengths)
    return {"table": table}
