# Writes out the cells of a route: up a tree, and along edges of the hierarchy, whose shortcuts are unpacked.
#
#     a ----------5---------- b          A shortcut names the node that it passes. The edges to that one are shortcuts
#     a --2-- v ------3------ b          in turn, or join two cells that see each other.
#     a --2-- v --1-- w --2-- b

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport llabs

from core.grid cimport Cell
from core.heap cimport Heap, append_entry
from core.interrupt cimport WorkCounter, poll_interrupt
from core.neighbour_mask cimport WAY_DOWN, WAY_LEFT, WAY_RIGHT, WAY_UP
from index.block_labels cimport BlockLabels, Hop, Waypoint
from index.graph cimport DIRECT, Graph, cell_at, find_edge
from index.hierarchy cimport Hierarchy


cdef inline Cell *draw_run(Cell *last, int32_t down, int32_t right, Py_ssize_t steps, Py_ssize_t stride) noexcept nogil:
    """Go on in one direction from the cell written last. Returns the new last one."""
    cdef Cell cell = last[0]
    cdef Py_ssize_t step
    for step in range(steps):
        cell.row += down
        cell.col += right
        last[(step + 1) * stride] = cell
    return last + steps * stride


cdef inline Cell *draw_to(Cell *last, Cell end, bint diagonal, Py_ssize_t stride) noexcept nogil:
    """Go on to a cell in plain view: diagonally and then straight, or along the column and then along the row."""
    cdef Py_ssize_t rows = llabs(end.row - last.row), cols = llabs(end.col - last.col)
    cdef int32_t down = 1 if end.row > last.row else -1, right = 1 if end.col > last.col else -1
    if diagonal:
        last = draw_run(last, down, right, min(rows, cols), stride)
        return draw_run(last, down * (rows > cols), right * (cols > rows), llabs(rows - cols), stride)
    return draw_run(draw_run(last, down, 0, rows, stride), 0, right, cols, stride)


cdef inline Py_ssize_t draw_rise(
    const uint8_t *masks, Py_ssize_t cols, Py_ssize_t index, Py_ssize_t steps, Cell *cells, Py_ssize_t stride,
    WorkCounter *counter
) except -1 nogil:
    """Write a cell and its next `steps` ancestors, `stride` apart. Returns the index of the last."""
    cdef Cell cell = cell_at(index, cols)
    cdef Py_ssize_t step
    cdef int32_t down, right
    cells[0] = cell
    for step in range(1, steps + 1):
        down = (masks[index] & WAY_DOWN != 0) - (masks[index] & WAY_UP != 0)
        right = (masks[index] & WAY_RIGHT != 0) - (masks[index] & WAY_LEFT != 0)
        cell.row += down
        cell.col += right
        index += down * cols + right
        cells[step * stride] = cell
        poll_interrupt(counter, 1)
    return index


cdef inline void draw_hops(const BlockLabels *labels, Hop hop, Cell *last, Py_ssize_t stride) noexcept nogil:
    """Go on through a hop, and those after it, to their hub."""
    cdef Waypoint waypoint
    cdef bint is_hub = False
    while not is_hub:
        waypoint, is_hub = labels.waypoints[hop.subgoal], hop.place == 0
        hop = labels.hops[waypoint.first_hop + hop.place]
        last = draw_to(last, Cell(waypoint.row, waypoint.col), True, stride)


cdef inline int32_t first_subgoal_toward(const Graph *graph, int32_t node, int32_t higher) noexcept nogil:
    """The first node that an edge upward passes or reaches."""
    cdef int32_t via = find_edge(graph, node, higher).via, nearest = higher
    while via != DIRECT:
        nearest, via = via, find_edge(graph, via, node).via
    return nearest


cdef inline Cell *draw_nodes(
    const Hierarchy *hierarchy, const Heap *start_side, Heap *goal_side, Cell *last, WorkCounter *counter
) except NULL nogil:
    """Go along two lists of nodes that end in the same one: up the first, and down the second, which is used up."""
    cdef int64_t item
    cdef int32_t here = -1, onward, via
    cdef Cell *before
    for item in range(start_side.count - 2, -1, -1):
        append_entry(goal_side, 0, start_side.entries[item].item)
    while goal_side.count:
        onward = <int32_t> goal_side.entries[goal_side.count - 1].item
        via = DIRECT if here < 0 else find_edge(&hierarchy.graph, min(here, onward), max(here, onward)).via
        before = last
        if via == DIRECT:
            last = draw_to(last, cell_at(hierarchy.cells[onward], hierarchy.cols), hierarchy.metric.straight != 1, 1)
            here = onward
            goal_side.count -= 1
        else:
            append_entry(goal_side, 0, via)
        poll_interrupt(counter, 16 + (last - before))
    return last
