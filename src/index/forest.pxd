# Distances in the trees that are left hanging from a map's core by its dead ends. peel.pyx makes the tables.
#
# A tree's cells have consecutive places, each cell just before its descendants. Between two places of one tree, the
# least depth is that of a child of the fork where their ways to the root meet:
#
#         a              place   0 1 2 3 4 5
#        / \             cell    a b c d e f      After c and up to f, the least depth is 1. So the fork has depth 0,
#       b   e            depth   0 1 2 2 1 2      and c to f takes 2 + 2 - 2 * 0 steps.
#      / \   \
#     c   d   f
#
# That least depth takes constant time: each place knows it for the rest of its block, on either side, and a sparse
# table knows it for every span of 2**k blocks.

from libc.stdint cimport int32_t, uint8_t

from simd.intrinsics cimport highest_bit
from core.neighbour_mask cimport IS_OPEN


cdef enum:
    # Flags beside those of neighbour_mask.pxd. A peeled cell keeps one way, to its parent. A core cell keeps those in the core.
    IS_PEELED = 32
    IN_TREE = 64  # peeled, or a root
    BLOCK = 64

ctypedef struct Twig:
    int32_t depth
    int32_t root  # the core cell that its tree hangs from
    int32_t least_so_far  # of the depths in its block, up to and with its own
    int32_t least_after

ctypedef struct Forest:
    const uint8_t *ways  # by cell
    const int32_t *places  # by cell; 0 unless IN_TREE
    const Twig *twigs  # by place
    const int32_t *spans  # [k][block]
    Py_ssize_t blocks


cdef inline bint is_core(uint8_t ways) noexcept nogil:
    return ways & (IS_OPEN | IS_PEELED) == IS_OPEN


cdef inline Twig twig_of(const Forest *forest, Py_ssize_t cell) noexcept nogil:
    if forest.ways[cell] & IN_TREE:
        return forest.twigs[forest.places[cell]]
    return Twig(0, <int32_t> cell, 0, 0)


cdef inline int32_t fork_depth(const Forest *forest, Py_ssize_t one, Py_ssize_t other) noexcept nogil:
    """For two different cells of one tree."""
    cdef Py_ssize_t low = min(forest.places[one], forest.places[other]), place
    cdef Py_ssize_t high = max(forest.places[one], forest.places[other])
    cdef Py_ssize_t begin = low // BLOCK + 1, end = high // BLOCK, level
    cdef int32_t least = forest.twigs[high].depth
    cdef const int32_t *spans
    if begin > end:
        for place in range(low + 1, high):
            least = min(least, forest.twigs[place].depth)
    else:
        least = min(forest.twigs[low].least_after, forest.twigs[high].least_so_far)
    if begin < end:
        level = highest_bit(end - begin)
        spans = forest.spans + level * forest.blocks
        least = min(least, spans[begin], spans[end - (<Py_ssize_t> 1 << level)])
    return least - 1
