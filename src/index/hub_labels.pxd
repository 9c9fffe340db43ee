# Shortest routes by hub labels (Abraham, Delling, Goldberg and Werneck, 2011). summaries.pxi makes them.
#
# A node's label is its climb through the hierarchy, done in advance: an edge to each hub, which is a node that is the
# highest on all the shortest routes to it, `via` the first node on the way. The highest node on the shortest routes
# between any two is a hub of both.
#
#     start sees  a: (a 0) (h 4) (k 9)        The start's side is written into an array by hub, and the goal's side
#                 b: (b 0) (h 2)              is read against it. There is no queue.
#     goal sees   c: (c 0) (k 1) (h 7)
#
# The labels are a Graph whose rows run from the highest node down, as that is the order in which they are made.

from libc.stdint cimport int32_t, int64_t

from core.heap cimport Heap, append_entry
from index.graph cimport Edge, EdgeList, Graph, find_edge
from simd.intrinsics cimport prefetch


ctypedef struct HubLabels:
    Graph rows
    Py_ssize_t highest  # the node of row 0

ctypedef struct Label:
    const Edge *edges
    Py_ssize_t count

ctypedef struct BestHub:
    int64_t length  # `far` without a route
    int32_t hub
    int64_t start_length  # from the start to the hub


cdef inline Label label_of(const HubLabels *labels, Py_ssize_t node) noexcept nogil:
    cdef const int32_t *indptr = labels.rows.indptr + (labels.highest - node)
    return Label(labels.rows.edges + indptr[0], indptr[1] - indptr[0])


cdef inline Py_ssize_t prefetch_labels(const HubLabels *labels, const EdgeList *seen) noexcept nogil:
    """Returns the number of their edges."""
    cdef Py_ssize_t item, total = 0
    cdef Label label
    for item in range(seen.count):
        label = label_of(labels, seen.edges[item].to)
        prefetch(label.edges)
        prefetch(label.edges + label.count // 2)
        total += label.count
    return total


cdef inline BestHub best_hub(
    const HubLabels *labels, const EdgeList *start_side, const EdgeList *goal_side, int64_t *lengths, int64_t far
) noexcept nogil:
    """`lengths` must hold `far` for each node, and stays so."""
    cdef int64_t length, total
    cdef BestHub best = BestHub(far, 0, 0)
    cdef Py_ssize_t item, at
    cdef Label label
    for item in range(start_side.count):
        label, length = label_of(labels, start_side.edges[item].to), start_side.edges[item].length
        for at in range(label.count):
            lengths[label.edges[at].to] = min(lengths[label.edges[at].to], length + label.edges[at].length)
    for item in range(goal_side.count):
        label, length = label_of(labels, goal_side.edges[item].to), goal_side.edges[item].length
        for at in range(label.count):
            total = length + label.edges[at].length + lengths[label.edges[at].to]
            if total < best.length:
                best = BestHub(total, label.edges[at].to, lengths[label.edges[at].to])
    for item in range(start_side.count):
        label = label_of(labels, start_side.edges[item].to)
        for at in range(label.count):
            lengths[label.edges[at].to] = far
    return best


cdef inline int32_t entrance_to(
    const HubLabels *labels, const EdgeList *seen, int32_t hub, int64_t length
) noexcept nogil:
    """The first node in sight by which a hub is `length` away. There must be one."""
    cdef Py_ssize_t item, at
    cdef Label label
    for item in range(seen.count):
        label = label_of(labels, seen.edges[item].to)
        for at in range(label.count):
            if label.edges[at].to == hub and seen.edges[item].length + label.edges[at].length == length:
                return seen.edges[item].to


cdef inline int trace_to_hub(
    const HubLabels *labels, const EdgeList *seen, int32_t hub, int64_t length, Heap *nodes
) except -1 nogil:
    """Make `nodes` a list of those from one end of the route to its hub, each an edge from the next."""
    cdef int32_t node = entrance_to(labels, seen, hub, length)
    nodes.count = 0
    while node != hub:
        append_entry(nodes, 0, node)
        node = find_edge(&labels.rows, labels.highest - node, hub).via
    return append_entry(nodes, 0, hub)
