"""The other libraries, each called the quickest way we know, from the plain wall array to the answer.

Making a library's input is timed, so it is made with care. Its answer stays in the library's own type, with its own
mark for an unreached cell: the jobs accept those, and no library is charged for looking like ours.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._types import Cell, WallBytes

Costs = NDArray[np.uint8]

_FLOAT_ONE = np.float32(1).view(np.uint32)


def _unit_weights(walls: WallBytes) -> NDArray[np.float32]:
    """1 on open ground and inf on a wall. The two differ in one bit, and setting it is far quicker than np.where."""
    bits = np.left_shift(walls, 30, dtype=np.uint32)
    bits |= _FLOAT_ONE
    return bits.view(np.float32)


def _weights(walls: WallBytes, costs: Costs) -> NDArray[np.float32]:
    weights = _unit_weights(walls)
    weights *= costs
    return weights


def pyastar2d_route(walls: WallBytes, start: Cell, goal: Cell) -> Any:
    import pyastar2d

    return pyastar2d.astar_path(_unit_weights(walls), start, goal, allow_diagonal=False)


# dijkstra3d works in Fortran order, so it gets the transpose, which costs nothing, and cells as (col, row).
def dijkstra3d_field(walls: WallBytes, start: Cell, costs: Costs | None = None) -> Any:
    import dijkstra3d

    weights = _unit_weights(walls) if costs is None else _weights(walls, costs)
    return dijkstra3d.distance_field(weights.T, start[::-1], connectivity=4).T.reshape(walls.shape)


def dijkstra3d_route(walls: WallBytes, start: Cell, goal: Cell) -> Any:
    import dijkstra3d

    weights = _unit_weights(walls).T
    return dijkstra3d.dijkstra(weights, start[::-1], goal[::-1], connectivity=4, compass=True, compass_norm=1)[:, ::-1]


def tcod_field(walls: WallBytes, start: Cell, costs: Costs | None = None) -> Any:
    import tcod.path

    field = tcod.path.maxarray(walls.shape, np.int32)
    field[start] = 0
    ground = walls ^ 1  # a cost of 0 blocks
    return tcod.path.dijkstra2d(field, ground if costs is None else ground * costs, 1, None, out=field)


def tcod_route(walls: WallBytes, start: Cell, goal: Cell) -> Any:
    import tcod.path

    return [start, *tcod.path.AStar(walls ^ 1, diagonal=0).get_path(*start, *goal)]


def _scipy_graph(walls: WallBytes, costs: Costs | None = None) -> Any:
    """The grid written straight into CSR form: four edges a cell, of which a blocked one leads back to the cell."""
    import scipy.sparse

    cols, ground = walls.shape[1], (walls ^ 1).ravel()
    cells = np.arange(walls.size, dtype=np.int32)
    ends = np.empty((walls.size, 4), np.int32)
    moves: tuple[tuple[int, Any], ...] = (-cols, np.s_[0]), (-1, np.s_[:, 0]), (cols, np.s_[-1]), (1, np.s_[:, -1])
    for slot, (offset, border) in enumerate(moves):
        can_move = np.roll(ground, -offset).reshape(walls.shape)
        can_move[border] = 0
        np.add(cells, np.multiply(can_move.ravel(), offset, dtype=np.int32), out=ends[:, slot])
    lengths = np.broadcast_to(1.0, ends.size) if costs is None else costs.ravel()[ends.ravel()].astype(np.float64)
    firsts = np.arange(0, ends.size + 1, 4, dtype=np.int32)
    return scipy.sparse.csr_array((lengths, ends.ravel(), firsts), shape=(walls.size, walls.size))


def scipy_field(walls: WallBytes, start: Cell) -> Any:
    """SciPy gives only the order of the visits. The distance rises wherever their checkerboard colour changes."""
    from scipy.sparse import csgraph

    rows, cols = walls.shape
    order = csgraph.breadth_first_order(_scipy_graph(walls), start[0] * cols + start[1], return_predecessors=False)
    if cols % 2:
        colours = order & 1
    else:
        colours = np.not_equal.outer(np.arange(rows) % 2 == 1, np.arange(cols) % 2 == 1).take(order)
    levels = np.diff(np.flatnonzero(colours[1:] != colours[:-1]), prepend=-1, append=len(order) - 1)
    field = np.full(walls.size, -1, np.int32)
    field[order] = np.repeat(np.arange(len(levels), dtype=np.int32), levels)
    return field.reshape(rows, cols)


def scipy_route(walls: WallBytes, start: Cell, goal: Cell) -> Any:
    from scipy.sparse import csgraph

    cols = walls.shape[1]
    before = memoryview(csgraph.breadth_first_order(_scipy_graph(walls), start[0] * cols + start[1])[1])
    trail = [cell := goal[0] * cols + goal[1]]
    while (cell := before[cell]) >= 0:
        trail.append(cell)
    return np.column_stack(np.divmod(np.array(trail)[::-1], cols))


def scipy_components(walls: WallBytes) -> Any:
    from scipy import ndimage

    return ndimage.label(walls == 0)[0]


def scipy_weighted(walls: WallBytes, start: Cell, costs: Costs) -> Any:
    from scipy.sparse import csgraph

    source = start[0] * walls.shape[1] + start[1]
    return csgraph.dijkstra(_scipy_graph(walls, costs), indices=source, min_only=True).reshape(walls.shape)


def _skimage_costs(walls: WallBytes, start: Cell, costs: Costs | None = None) -> NDArray[np.int8]:
    """A negative cost blocks, and the start's own cost is charged."""
    signs = 1 - 2 * walls.view(np.int8)
    signed = signs if costs is None else signs * costs.view(np.int8)
    signed[start] = 0
    return signed


def skimage_field(walls: WallBytes, start: Cell, costs: Costs | None = None) -> Any:
    from skimage.graph import MCP

    return MCP(_skimage_costs(walls, start, costs), fully_connected=False).find_costs([start])[0]


def skimage_route(walls: WallBytes, start: Cell, goal: Cell) -> Any:
    from skimage.graph import route_through_array

    return route_through_array(_skimage_costs(walls, start), start, goal, fully_connected=False, geometric=False)[0]


def skimage_components(walls: WallBytes) -> Any:
    from skimage.measure import label

    return label(walls == 0, connectivity=1)


def cc3d_components(walls: WallBytes) -> Any:
    import cc3d

    return cc3d.connected_components(walls == 0, connectivity=4)
