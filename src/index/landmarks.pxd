# A lower bound for A* from landmarks (ALT: Goldberg and Harrelson, 2005). summaries.pxi places them.
#
# By the triangle inequality, two places are at least as far apart as their lengths from a landmark differ. Each node
# holds those lengths for 16 landmarks round the edge of the map, in one vector.
#
#     landmark -------- node -------- cell         length(node, cell) >= length(landmark, cell) - length(landmark, node)

from libc.stdint cimport int64_t, uint16_t

from index.graph cimport EdgeList
from simd.intrinsics cimport (
    Lanes, lanes_add, lanes_excess, lanes_least, lanes_load, lanes_min, lanes_of, lanes_or, lanes_store
)


cdef enum:
    LANDMARKS = 16
    OUT_OF_REACH = 0xFFFF  # or too far for 16 bits

ctypedef struct Landmarks:
    const uint16_t *lengths  # [node][landmark], shifted right; or NULL
    int shift


cdef inline void locate(const Landmarks *landmarks, const EdgeList *seen, uint16_t *position) noexcept nogil:
    """Write a cell's lengths from the landmarks, given its edges to the nodes that it sees."""
    cdef Lanes least = lanes_of(OUT_OF_REACH), step, onward
    cdef Py_ssize_t at
    for at in range(seen.count):
        step = lanes_of(<uint16_t> min(seen.edges[at].length >> landmarks.shift, <int64_t> OUT_OF_REACH))
        onward = lanes_load(landmarks.lengths + <Py_ssize_t> seen.edges[at].to * LANDMARKS)
        least = lanes_min(least, lanes_add(step, onward))
    lanes_store(position, least)


cdef inline int64_t landmark_bound(
    const Landmarks *landmarks, Py_ssize_t node, const uint16_t *position
) noexcept nogil:
    """A shift rounds a node's length down by less than 1, and a position's by less than 2."""
    cdef Lanes one = lanes_load(landmarks.lengths + node * LANDMARKS), other = lanes_load(position)
    cdef Lanes gaps = lanes_or(lanes_excess(one, other), lanes_excess(other, one))
    cdef int64_t widest = OUT_OF_REACH - lanes_least(lanes_excess(lanes_of(OUT_OF_REACH), gaps))
    return max(widest - 2 * (landmarks.shift > 0), 0) << landmarks.shift
