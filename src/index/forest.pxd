# Distances in the trees that are left hanging from a map's core by its dead ends. peel.pxi makes the tables.
#
# The cells of a tree have consecutive places, in preorder. Between two places of one tree, the least depth is that of
# a child of their lowest common ancestor (Bender and Farach-Colton, 2000):
#
#         a              place   0 1 2 3 4 5
#        / \             cell    a b c d e f      After c and up to f, the least depth is 1. So their ancestor has
#       b   e            depth   0 1 2 2 1 2      depth 0, and c to f takes 2 + 2 - 2 * 0 steps.
#      / \   \
#     c   d   f
#
# That range minimum takes constant time: each place knows it for the rest of its block, on either side, and a sparse
# table knows it for every span of 2**k blocks.
#
# A diagonal step needs an open 2 x 2 block, which is a loop. So a tree has none, and serves eight neighbours too.

from libc.stdint cimport int32_t, uint8_t

from core.neighbour_mask cimport IS_OPEN
from simd.intrinsics cimport highest_bit


cdef enum:
    # Flags beside those of the neighbour mask. A peeled cell keeps its parent there, and a core cell those in the core.
    IS_PEELED = 32
    IN_TREE = 64  # peeled, or a root
    BLOCK = 64

ctypedef struct TreeNode:
    int32_t depth
    int32_t root  # the core cell that its tree hangs from
    int32_t least_so_far  # of the depths in its block, up to and with its own
    int32_t least_after

ctypedef struct Forest:
    const uint8_t *masks  # by cell
    const int32_t *places  # by cell; 0 unless IN_TREE
    const TreeNode *tree_nodes  # by place
    const int32_t *spans  # [k][block]
    Py_ssize_t blocks


cdef inline bint is_core(uint8_t mask) noexcept nogil:
    return mask & (IS_OPEN | IS_PEELED) == IS_OPEN


cdef inline TreeNode tree_node_of(const Forest *forest, Py_ssize_t cell) noexcept nogil:
    if forest.masks[cell] & IN_TREE:
        return forest.tree_nodes[forest.places[cell]]
    return TreeNode(0, <int32_t> cell, 0, 0)


cdef inline int32_t common_ancestor_depth(const Forest *forest, Py_ssize_t one, Py_ssize_t other) noexcept nogil:
    """The depth of the lowest common ancestor of two cells with one root."""
    if one == other:
        return tree_node_of(forest, one).depth
    cdef Py_ssize_t low = min(forest.places[one], forest.places[other]), place
    cdef Py_ssize_t high = max(forest.places[one], forest.places[other])
    cdef Py_ssize_t begin = low // BLOCK + 1, end = high // BLOCK, level
    cdef int32_t least = forest.tree_nodes[high].depth
    cdef const int32_t *spans
    if begin > end:
        for place in range(low + 1, high):
            least = min(least, forest.tree_nodes[place].depth)
    else:
        least = min(forest.tree_nodes[low].least_after, forest.tree_nodes[high].least_so_far)
    if begin < end:
        level = highest_bit(end - begin)
        spans = forest.spans + level * forest.blocks
        least = min(least, spans[begin], spans[end - (<Py_ssize_t> 1 << level)])
    return least - 1
