# The best length so far to each node of a graph, while a node's hub label is made.

from libc.stdint cimport int32_t, int64_t

from core.memory cimport allocate, release
from index.graph cimport Edge


ctypedef struct Frontier:
    int64_t *lengths  # by node, `far` where it is not reached
    int32_t *parents  # by node
    int32_t *reached
    Py_ssize_t count  # of those reached
    int64_t far


cdef inline int open_frontier(Frontier *frontier, Py_ssize_t nodes, int64_t far) except -1 nogil:
    """For a zeroed one, which `close_frontier` releases even after a failure."""
    cdef Py_ssize_t node
    frontier.lengths = <int64_t *> allocate(nodes * sizeof(int64_t))
    frontier.parents = <int32_t *> allocate(nodes * sizeof(int32_t))
    frontier.reached = <int32_t *> allocate((nodes + 1) * sizeof(int32_t))
    frontier.far = far
    for node in range(nodes):
        frontier.lengths[node] = far
    return 0


cdef inline void close_frontier(Frontier *frontier) noexcept nogil:
    release(frontier.lengths)
    release(frontier.parents)
    release(frontier.reached)


cdef inline void clear_frontier(Frontier *frontier) noexcept nogil:
    cdef Py_ssize_t item
    for item in range(frontier.count):
        frontier.lengths[frontier.reached[item]] = frontier.far
    frontier.count = 0


cdef inline void relax_edges(
    Frontier *frontier, const Edge *edges, Py_ssize_t degree, int64_t length, int32_t parent
) noexcept nogil:
    """Follow edges from a node that is `length` away, without a branch."""
    cdef int64_t *lengths = frontier.lengths
    cdef int32_t *parents = frontier.parents
    cdef Py_ssize_t count = frontier.count, at
    cdef int64_t far = frontier.far, before, after
    cdef int32_t node
    for at in range(degree):
        node = edges[at].to
        before = lengths[node]
        lengths[node] = after = min(before, length + edges[at].length)
        parents[node] ^= (parents[node] ^ parent) & -<int32_t> (after < before)
        frontier.reached[count] = node
        count += (before == far) & (after < far)
    frontier.count = count


cdef inline bint is_as_near_by(
    const Frontier *frontier, const Edge *edges, Py_ssize_t degree, int64_t length
) noexcept nogil:
    """Whether one of a node's edges, followed backwards, gives it at most `length`."""
    cdef Py_ssize_t at
    for at in range(degree):
        if frontier.lengths[edges[at].to] + edges[at].length <= length:
            return True
    return False


cdef inline Edge visit_to(const Frontier *frontier, int32_t node) noexcept nogil:
    """How a node was reached: `via` is its parent, or DIRECT from outside the graph."""
    return Edge(node, frontier.parents[node], frontier.lengths[node])
