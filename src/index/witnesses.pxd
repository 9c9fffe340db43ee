# The witness search of a contraction: how far apart a node's neighbours are without it.
#
# All the neighbours are searched from at once, each in a vector lane, so there is no queue and hardly a branch. Every
# node that they have an edge to gets a row of its lengths from them. Adding an edge to that row gives the routes of two
# edges, and Floyd and Warshall's algorithm then joins those end to end.
#
#         x                         a  b  c
#       /   \            a          .             The rows of the neighbours themselves become the result, of which
#      a     b --- c     b          4  .          only the lower triangle is kept right.
#       \    |    /      c          7  3  .
#         node           x          2  2  ∞
#
# A route is missed if it has two nodes in a row that are no neighbours. That costs a needless shortcut and never a
# wrong answer, and the shortcut is dropped again once the nodes between are out.
#
# The lanes are doubles, which have a vector minimum on every CPU, and hold whole numbers exactly up to 2**53.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from index.graph cimport Edge


cdef enum:
    MOST_DEGREE = 512  # of a node that is contracted
    MOST_LANES = 2 * MOST_DEGREE * MOST_DEGREE  # in all the rows together
    EXACT_BITS = 52  # two lengths below this add up exactly

ctypedef struct Witnesses:
    double *rows  # `stride` apart, and infinite where not in use
    Py_ssize_t capacity  # lanes
    Py_ssize_t stride, count
    int32_t *row_of  # by node, -1 where it has none
    int32_t *nodes  # by row


cdef inline void min_plus(double *target, const double *source, double length, Py_ssize_t lanes) noexcept nogil:
    """target = min(target, source + length), in whole vectors of four lanes."""
    cdef double sums[4]
    cdef Py_ssize_t _vector, lane
    for _vector in range((lanes + 3) >> 2):
        for lane in range(4):
            sums[lane] = source[lane] + length
            sums[lane] = sums[lane] if sums[lane] < target[lane] else target[lane]
        for lane in range(4):
            target[lane] = sums[lane]
        target += 4
        source += 4


cdef inline void begin_search(Witnesses *search, const Edge *edges, Py_ssize_t degree) noexcept nogil:
    """Forget the last search, and give a row to each node that the edges lead to."""
    cdef Py_ssize_t item
    for item in range(search.count):
        search.row_of[search.nodes[item]] = -1
    for item in range(search.count * search.stride):
        search.rows[item] = INFINITY
    search.count, search.stride = degree, (degree + 3) & ~3
    for item in range(degree):
        search.nodes[item], search.row_of[edges[item].to] = edges[item].to, <int32_t> item


cdef inline void follow_edges(
    Witnesses *search, Py_ssize_t lane, const Edge *edges, Py_ssize_t degree, int32_t avoided
) noexcept nogil:
    """Take in the edges of one neighbour, after those of all the neighbours before it."""
    cdef Py_ssize_t stride = search.stride, count = search.count, at, row
    cdef double *own = search.rows + lane * stride
    cdef double *onward
    cdef double length
    if (count + degree) * stride > search.capacity:
        return
    for at in range(degree):
        row = search.row_of[edges[at].to]
        search.nodes[count] = edges[at].to
        row, count = count if row < 0 else row, count + (row < 0)
        search.row_of[edges[at].to] = <int32_t> row
        length = INFINITY if edges[at].to == avoided else <double> edges[at].length
        onward = search.rows + row * stride
        min_plus(own, onward, length, lane)
        onward[lane] = length if length < onward[lane] else onward[lane]
    search.count = count


cdef inline void join_routes(Witnesses *search, Py_ssize_t degree) noexcept nogil:
    cdef Py_ssize_t stride = search.stride, middle, lane
    cdef double *from_middle
    for middle in range(degree):
        from_middle = search.rows + middle * stride
        for lane in range(middle + 1, degree):
            from_middle[lane] = search.rows[lane * stride + middle]
        for lane in range(1, degree):
            min_plus(search.rows + lane * stride, from_middle, from_middle[lane], lane)


cdef inline bint has_witness(
    const Witnesses *search, Py_ssize_t later, Py_ssize_t earlier, int64_t most
) noexcept nogil:
    """Whether a route of at most that length was found between two neighbours."""
    return search.rows[later * search.stride + earlier] <= <double> most
