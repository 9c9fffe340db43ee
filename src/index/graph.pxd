# Lengths, edges and graphs, for four neighbours and for eight.
#
# A length is an integer, so sums are exact and ties are ties. With diagonals, a straight step counts STRAIGHT and a
# diagonal one DIAGONAL. Their ratio is a convergent of the continued fraction of √2: no fraction with a smaller
# denominator lies between the two. So routes of fewer than STRAIGHT diagonal steps, which is all that a grid can hold,
# compare just as their true lengths do.
#
# A short length does the same in 32 bits with an earlier convergent, for routes of fewer than SHORT_STRAIGHT diagonals.

from libc.math cimport sqrt
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from core.grid cimport Cell
from core.memory cimport resize


cdef enum:
    STRAIGHT = 1311738121
    DIAGONAL = 1855077841
    INVERSE_OF_DIAGONAL = 768398401  # modulo STRAIGHT
    SHORT_STRAIGHT = 33461
    SHORT_DIAGONAL = 47321
    INVERSE_OF_SHORT_DIAGONAL = 19601
    DIRECT = -1

ctypedef struct Metric:
    int64_t straight
    int64_t diagonal  # two straight steps, where there are four neighbours
    int64_t far  # longer than any route in a core

ctypedef struct Edge:
    int32_t to
    int32_t via  # a node on the way there, or DIRECT
    int64_t length

# Start it zeroed, and release `edges` at the end.
ctypedef struct EdgeList:
    Edge *edges
    Py_ssize_t count, capacity

# Compressed sparse rows: a node's edges are those from indptr[node] up to indptr[node + 1].
ctypedef struct Graph:
    const int32_t *indptr
    const Edge *edges


cdef inline Metric metric_of(bint diagonal) noexcept nogil:
    return Metric(STRAIGHT, DIAGONAL, <int64_t> 1 << 61) if diagonal else Metric(1, 2, INT32_MAX)


cdef inline Cell cell_at(Py_ssize_t index, Py_ssize_t cols) noexcept nogil:
    return Cell(<uint32_t> index // <uint32_t> cols, <uint32_t> index % <uint32_t> cols)


cdef inline int64_t free_length(const Metric *metric, Cell one, Cell other) noexcept nogil:
    """The length between two cells if there were no walls: the Manhattan or the octile distance."""
    cdef int64_t rows = llabs(one.row - other.row), cols = llabs(one.col - other.col)
    return metric.straight * llabs(rows - cols) + metric.diagonal * min(rows, cols)


cdef inline uint64_t diagonals_in(uint64_t length) noexcept nogil:
    return length % <uint64_t> STRAIGHT * <uint64_t> INVERSE_OF_DIAGONAL % <uint64_t> STRAIGHT


cdef inline int64_t straights_in(uint64_t length) noexcept nogil:
    return (length - diagonals_in(length) * <uint64_t> DIAGONAL) // <uint64_t> STRAIGHT


cdef inline uint32_t shortened(uint64_t length) noexcept nogil:
    return <uint32_t> (straights_in(length) * SHORT_STRAIGHT + diagonals_in(length) * SHORT_DIAGONAL)


cdef inline int64_t widened(uint32_t short_length) noexcept nogil:
    cdef uint32_t rest = short_length % <uint32_t> SHORT_STRAIGHT
    cdef int64_t diagonals = rest * INVERSE_OF_SHORT_DIAGONAL % <uint32_t> SHORT_STRAIGHT
    return (short_length - diagonals * SHORT_DIAGONAL) // SHORT_STRAIGHT * STRAIGHT + diagonals * DIAGONAL


cdef inline int64_t steps_of(const Metric *metric, int64_t length) noexcept nogil:
    """A negative length, which is a code, stays as it is."""
    if metric.straight == 1 or length < 0:
        return length
    return straights_in(length) + diagonals_in(length)


cdef inline double cost_of(const Metric *metric, int64_t length) noexcept nogil:
    """A negative length, which is a code, stays as it is."""
    if metric.straight == 1 or length < 0:
        return length
    return straights_in(length) + <int64_t> diagonals_in(length) * sqrt(2.0)


cdef inline int reserve(EdgeList *found, Py_ssize_t more) except -1 nogil:
    cdef Py_ssize_t capacity = found.capacity + found.capacity // 2 + more + 16
    if found.count + more > found.capacity:
        found.edges = <Edge *> resize(found.edges, capacity * sizeof(Edge))
        found.capacity = capacity
    return 0


cdef inline int append_edge(EdgeList *found, Py_ssize_t to, int32_t via, int64_t length) except -1 nogil:
    reserve(found, 1)
    found.edges[found.count] = Edge(<int32_t> to, via, length)
    found.count += 1
    return 0


cdef inline const Edge *find_edge(const Graph *graph, Py_ssize_t node, int32_t to) noexcept nogil:
    """The edge must exist."""
    cdef const Edge *edge = graph.edges + graph.indptr[node]
    while edge.to != to:
        edge += 1
    return edge
