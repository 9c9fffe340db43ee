# What spares a query its climbs through a finished hierarchy: hub labels for every node, from which block labels are
# made, or else a table for the top, and landmarks.
#
# A shortest route to a higher node starts with an edge upward. So all are made from the highest node down, each row
# from the rows of the nodes that its edges lead to.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t
from libc.string cimport memset

from core.grid cimport Cell
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from index.frontier cimport (
    Frontier, clear_frontier, close_frontier, is_as_near_by, open_frontier, relax_edges, visit_to
)
from index.graph cimport DIRECT, Edge, EdgeList, Graph, Metric, append_edge, cell_at, free_length, metric_of, reserve
from index.hub_labels cimport HubLabels, Label, label_of
from index.landmarks cimport LANDMARKS, OUT_OF_REACH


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


cdef int64_t sweep_from(
    const Graph *graph, Py_ssize_t count, Py_ssize_t source, int64_t far, int64_t *lengths, WorkCounter *counter
) except -1 nogil:
    """Every node's length from one, by a sweep up the hierarchy and one down (PHAST). Returns the longest but `far`."""
    cdef Py_ssize_t node, at
    cdef int64_t length, longest = 0
    for node in range(count):
        lengths[node] = far
    lengths[source] = 0
    for node in range(source, count):
        for at in range(graph.indptr[node], graph.indptr[node + 1] if lengths[node] < far else 0):
            lengths[graph.edges[at].to] = min(lengths[graph.edges[at].to], lengths[node] + graph.edges[at].length)
    for node in range(count - 1, -1, -1):
        length = lengths[node]
        for at in range(graph.indptr[node], graph.indptr[node + 1]):
            length = min(length, lengths[graph.edges[at].to] + graph.edges[at].length)
        lengths[node], longest = length, max(longest, length if length < far else 0)
        poll_interrupt(counter, 4 + graph.indptr[node + 1] - graph.indptr[node])
    return longest


cdef Py_ssize_t nearest_to_rim(
    const int32_t *cells, Py_ssize_t count, Cell corner, int point, const int64_t *lengths, int64_t far
) noexcept nogil:
    """Of the nodes that are not `far`, the nearest to one of LANDMARKS points round the map."""
    cdef Py_ssize_t along = point % 4, side = point // 4, node, nearest = 0
    cdef Cell target = Cell(
        <int32_t> (corner.row * (along if side == 0 else 4 if side == 1 else 4 - along if side == 2 else 0) // 4),
        <int32_t> (corner.col * (0 if side == 0 else along if side == 1 else 4 if side == 2 else 4 - along) // 4),
    )
    cdef Metric metric = metric_of(False)
    cdef int64_t least = far, length
    for node in range(count):
        length = free_length(&metric, cell_at(cells[node], corner.col), target)
        if length < least and lengths[node] < far:
            least, nearest = length, node
    return nearest


def place_landmarks(dict tables, bint diagonal):
    """The tables of a Landmarks. They lie in the region of the highest node, which is as a rule the largest."""
    cdef Graph graph = graph_of(tables["indptr"], tables["edges"])
    cdef Py_ssize_t count = len(tables["nodes"]), node
    cdef int32_t rows = tables["masks"].shape[0], cols = tables["masks"].shape[1]
    table, scratch = np.empty((count, LANDMARKS), np.uint16), np.empty(count, np.int64)
    cdef const int32_t *cells = <const int32_t *> address(tables["cells"])
    cdef uint16_t *shifted = <uint16_t *> address(table)
    cdef int64_t *lengths = <int64_t *> address(scratch)
    cdef int64_t far = metric_of(diagonal).far, longest
    cdef WorkCounter counter = WorkCounter(0)
    cdef int shift = 0, point
    with nogil:
        longest = sweep_from(&graph, count, count - 1, far, lengths, &counter)
        while 2 * longest >> shift >= OUT_OF_REACH:
            shift += 1
        for point in range(LANDMARKS):
            node = nearest_to_rim(cells, count, Cell(rows, cols), point, lengths, far)
            sweep_from(&graph, count, node, far, lengths, &counter)
            for node in range(count):
                shifted[node * LANDMARKS + point] = <uint16_t> min(lengths[node] >> shift, <int64_t> OUT_OF_REACH)
    return {"landmarks": table, "landmark_shift": np.array([shift], np.int32)}
