# Hub labels (Abraham, Delling, Goldberg and Werneck, 2011). summaries.pxi makes them, for block_labelling.pxi.
#
# A node's label is its climb through the hierarchy, done in advance: an edge to each hub, which is a node that is the
# highest on all the shortest routes to it, `via` the first node on the way. The highest node on the shortest routes
# between any two is a hub of both.
#
# The labels are a Graph whose rows run from the highest node down, as that is the order in which they are made.

from libc.stdint cimport int32_t

from index.graph cimport Edge, Graph


ctypedef struct HubLabels:
    Graph rows
    Py_ssize_t highest  # the node of row 0

ctypedef struct Label:
    const Edge *edges
    Py_ssize_t count


cdef inline Label label_of(const HubLabels *labels, Py_ssize_t node) noexcept nogil:
    cdef const int32_t *indptr = labels.rows.indptr + (labels.highest - node)
    return Label(labels.rows.edges + indptr[0], indptr[1] - indptr[0])
