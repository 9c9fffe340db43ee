# Splits a map into a core (its 2-core) and a forest, by removing dead ends until none is left.
#
#     . . . # t          No shortest route between two core cells enters a tree, and a route out of a tree passes its
#     . # R t t          root. A region without a loop is one tree, whose root is all that stays of it in the core.
#     . . . # t
#
# A cell is peeled after all its descendants. So the peeling counts them, and a pass in the opposite order hands out
# the places that forest.pxd explains.

from libc.stdint cimport INT32_MAX, int32_t, uint8_t

from core.interrupt cimport WorkCounter, poll_interrupt
from core.neighbour_mask cimport ALL_WAYS, WAY_DOWN, WAY_LEFT, WAY_RIGHT, WAY_UP, find_ways, offset_of, opposite
from index.forest cimport BLOCK, IN_TREE, IS_PEELED, TreeNode
from simd.intrinsics cimport highest_bit


ctypedef struct Peeling:
    uint8_t *masks
    int32_t *places  # first a cell's descendants; once it is peeled, its place less its parent's; at last its place
    int32_t *order  # the peeled cells
    Py_ssize_t cells, cols, peeled, in_trees
    WorkCounter counter


cdef inline bint is_dead_end(uint8_t mask) noexcept nogil:
    cdef unsigned int one_way = 1 << WAY_UP | 1 << WAY_LEFT | 1 << WAY_DOWN | 1 << WAY_RIGHT
    return one_way >> (mask & ALL_WAYS) & (mask < IS_PEELED)


cdef int peel(Peeling *state) except -1 nogil:
    cdef uint8_t *masks = state.masks
    cdef int32_t *places = state.places
    cdef Py_ssize_t first, cell, parent
    cdef int32_t descendants
    cdef int way
    for first in range(state.cells):
        cell = first
        while is_dead_end(masks[cell]):
            way = masks[cell] & ALL_WAYS
            parent = cell + offset_of(way, state.cols)
            descendants = places[cell]
            state.in_trees += (descendants == 0) + (places[parent] == 0)
            places[cell] = places[parent] + 1
            places[parent] += descendants + 1
            masks[cell] |= IS_PEELED | IN_TREE
            masks[parent] &= ~opposite(way)
            state.order[state.peeled] = <int32_t> cell
            state.peeled += 1
            cell = parent
            poll_interrupt(&state.counter, 1)
        poll_interrupt(&state.counter, 1)
    return 0


cdef int assign_places(Peeling *state, TreeNode *tree_nodes) except -1 nogil:
    cdef int32_t *places = state.places
    cdef Py_ssize_t item, cell, parent
    cdef int32_t taken = 0
    for item in range(state.peeled - 1, -1, -1):
        cell = state.order[item]
        parent = cell + offset_of(state.masks[cell], state.cols)
        if not state.masks[parent] & IN_TREE:
            state.masks[parent] |= IN_TREE
            tree_nodes[taken] = TreeNode(0, <int32_t> parent, 0, 0)
            places[parent], taken = taken, taken + places[parent] + 1
        places[cell] += places[parent]
        tree_nodes[places[cell]] = tree_nodes[places[parent]]
        tree_nodes[places[cell]].depth += 1
        poll_interrupt(&state.counter, 4)
    return 0


cdef int find_least_depths(
    TreeNode *tree_nodes, Py_ssize_t count, int32_t *spans, Py_ssize_t blocks, WorkCounter *counter
) except -1 nogil:
    cdef Py_ssize_t block, end, at, level, half
    cdef int32_t least
    for block in range(blocks):
        end = min((block + 1) * BLOCK, count)
        least = INT32_MAX
        for at in range(block * BLOCK, end):
            least = min(least, tree_nodes[at].depth)
            tree_nodes[at].least_so_far = least
        least = INT32_MAX
        for at in range(end - 1, block * BLOCK - 1, -1):
            tree_nodes[at].least_after = least
            least = min(least, tree_nodes[at].depth)
        spans[block] = least
        poll_interrupt(counter, BLOCK)
    for level in range(highest_bit(blocks)):
        half = <Py_ssize_t> 1 << level
        for block in range(blocks):
            spans[blocks + block] = min(spans[block], spans[min(block + half, blocks - 1)])
        spans += blocks
        poll_interrupt(counter, blocks)
    return 0


def peel_forest(walls):
    """The tables of a Forest."""
    cdef Py_ssize_t rows = walls.shape[0], cols = walls.shape[1]
    masks = np.empty((rows, cols), np.uint8)
    places, order = np.zeros(rows * cols, np.int32), np.empty(rows * cols, np.int32)
    cdef const uint8_t *wall_bytes = <const uint8_t *> address(walls)
    cdef Peeling state = Peeling(
        <uint8_t *> address(masks), <int32_t *> address(places), <int32_t *> address(order), rows * cols, cols, 0, 0,
        WorkCounter(0)
    )
    with nogil:
        find_ways(wall_bytes, rows, cols, state.masks)
        peel(&state)
    cdef Py_ssize_t blocks = (state.in_trees + BLOCK - 1) // BLOCK
    tree_nodes = np.empty((state.in_trees, 4), np.int32)
    spans = np.empty((highest_bit(blocks | 1) + 1, blocks), np.int32)
    cdef TreeNode *first_node = <TreeNode *> address(tree_nodes)
    cdef int32_t *first_span = <int32_t *> address(spans)
    if blocks:
        with nogil:
            assign_places(&state, first_node)
            find_least_depths(first_node, state.in_trees, first_span, blocks, &state.counter)
    else:
        places = np.empty(0, np.int32)
    return {"masks": masks, "places": places, "tree_nodes": tree_nodes, "spans": spans}
