"""The other libraries, each called the quickest way we know, from the plain wall array to the answer.

Making a library's input is timed, so it is made with care. Its answer stays in the library's own type, with its own
mark for an unreached cell: the jobs accept those, and no library is charged for looking like ours.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.types import AnyCell, Cell, WallBytes
from .textbook import disc
from .workloads import chunked

Costs = NDArray[Any]  # uint8 or float32
ByDirection = dict[Cell, NDArray[np.int32]]  # for each offset, the cost of that step from each cell

_FLOAT_ONE = np.float32(1).view(np.uint32)
_AXIAL = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]  # the neighbours of a hexagon
_ROOT_2 = 408, 577  # for tcod, whose lengths are whole numbers: their ratio is √2 to 2 parts in a million


@dataclass(frozen=True)
class Router:
    """A library's route in two stages, so that a job can leave the first off the clock."""

    convert: Callable[[WallBytes, Costs | None], Any]
    search: Callable[[Any, Cell, Cell], Any]

    def __call__(self, walls: WallBytes, start: Cell, goal: Cell, costs: Costs | None = None) -> Any:
        return self.search(self.convert(walls, costs), start, goal)


def _weights(walls: WallBytes, costs: Costs | None = None) -> NDArray[np.float32]:
    """Infinite on a wall. 1 and inf differ in one bit, and setting it is far quicker than np.where."""
    bits = np.left_shift(walls, 30, dtype=np.uint32)
    bits |= _FLOAT_ONE
    weights = bits.view(np.float32)
    if costs is not None:
        weights *= costs
    return weights


def pyastar2d_router(diagonal: bool = False) -> Router:
    def search(weights: Any, start: Cell, goal: Cell) -> Any:
        import pyastar2d

        return pyastar2d.astar_path(weights, start, goal, allow_diagonal=diagonal)

    return Router(_weights, search)


# dijkstra3d works in Fortran order, so it gets the transpose, which costs nothing, and its cells reversed.
def dijkstra3d_field(walls: WallBytes, start: AnyCell, costs: Costs | None = None) -> Any:
    import dijkstra3d

    field = dijkstra3d.distance_field(_weights(walls, costs).T, start[::-1], connectivity=2 * walls.ndim)
    return field.T.reshape(walls.shape)


def dijkstra3d_diagonal_field(walls: WallBytes, start: Cell) -> Any:
    import dijkstra3d

    return dijkstra3d.euclidean_distance_field((walls == 0).T, start[::-1]).T.reshape(walls.shape)


def dijkstra3d_router(connectivity: int = 4, compass: bool = True) -> Router:
    def search(weights: Any, start: Cell, goal: Cell) -> Any:
        import dijkstra3d

        ends = start[::-1], goal[::-1]
        return dijkstra3d.dijkstra(weights.T, *ends, connectivity=connectivity, compass=compass, compass_norm=1)[
            :, ::-1
        ]

    return Router(_weights, search)


def dijkstra3d_diagonal_route(walls: WallBytes, start: Cell, goal: Cell) -> Any:
    import dijkstra3d

    ends = start[::-1], goal[::-1]
    return dijkstra3d.binary_dijkstra((walls == 0).T, *ends, connectivity=8, euclidean_metric=True)[:, ::-1]


def _rs_weights(walls: WallBytes, costs: Costs | None = None) -> Any:
    """dijkstra3d-rs takes only volumes. It is quickest with small integers, but those cannot express a wall."""
    weights = _weights(walls, costs) if np.count_nonzero(walls) else walls ^ 1 if costs is None else costs
    return np.atleast_3d(weights)


def rs_field(walls: WallBytes, start: AnyCell, costs: Costs | None = None) -> Any:
    import dijkstra3d_rs

    return dijkstra3d_rs.distance_field(_rs_weights(walls, costs), (*start, 0)[:3], connectivity=6).reshape(walls.shape)


def rs_diagonal_field(walls: WallBytes, start: Cell) -> Any:
    import dijkstra3d_rs

    return dijkstra3d_rs.euclidean_distance_field(np.atleast_3d(walls ^ 1), (*start, 0))[:, :, 0]


def rs_router(connectivity: int = 6, compass: bool = False) -> Router:
    """Its compass may miss the cheapest route where costs differ, and with diagonals where there are walls."""

    def search(weights: Any, start: Cell, goal: Cell) -> Any:
        import dijkstra3d_rs

        guided = compass and (connectivity == 6 or weights.dtype == np.uint8)
        return dijkstra3d_rs.dijkstra(weights, (*start, 0), (*goal, 0), connectivity, compass=guided)[:, :2]

    return Router(_rs_weights, search)


def _tcod_costs(walls: WallBytes, costs: Costs | None = None) -> Any:
    """A cost of 0 blocks."""
    return walls ^ 1 if costs is None else (walls ^ 1) * costs


def _tcod_start(walls: WallBytes, start: Cell) -> Any:
    import tcod.path

    field = tcod.path.maxarray(walls.shape, np.int32)
    field[start] = 0
    return field


def tcod_field(walls: WallBytes, start: Cell, costs: Costs | None = None) -> Any:
    import tcod.path

    field = _tcod_start(walls, start)
    return tcod.path.dijkstra2d(field, _tcod_costs(walls, costs), 1, None, out=field)


def tcod_diagonal_field(walls: WallBytes, start: Cell) -> Any:
    import tcod.path

    field = _tcod_start(walls, start)
    return tcod.path.dijkstra2d(field, _tcod_costs(walls), *_ROOT_2, out=field) / _ROOT_2[0]


def tcod_hexagon_field(walls: WallBytes, start: Cell) -> Any:
    import tcod.path

    field = _tcod_start(walls, start)
    return tcod.path.dijkstra2d(field, _tcod_costs(walls), edge_map=_AXIAL, out=field)


def tcod_slope_field(walls: WallBytes, start: Cell, costs: ByDirection) -> Any:
    """It reads a step's cost at the cell entered."""
    import tcod.path

    graph, ground = tcod.path.CustomGraph(walls.shape), walls ^ 1
    for step, cost in costs.items():
        graph.add_edge(step, cost=np.roll(cost, step, (0, 1)) * ground)
    search = tcod.path.Pathfinder(graph)
    search.add_root(start)
    search.resolve()
    return search.distance


def tcod_router(diagonal: float = 0) -> Router:
    def search(costs: Any, start: Cell, goal: Cell) -> Any:
        import tcod.path

        return [start, *tcod.path.AStar(costs, diagonal=diagonal).get_path(*start, *goal)]

    return Router(_tcod_costs, search)


def _scipy_graph(walls: WallBytes, steps: Any = ((-1, 0), (0, -1), (1, 0), (0, 1))) -> Any:
    """The grid written straight into CSR form: an edge of length 1 for each step, which leads back if it is blocked."""
    import scipy.sparse

    ground, cells = (walls ^ 1).ravel(), np.arange(walls.size, dtype=np.int32)
    ends = np.empty((walls.size, len(steps)), np.int32)
    for slot, (down, across) in enumerate(steps):
        offset = down * walls.shape[1] + across
        can_move = np.roll(ground, -offset).reshape(walls.shape)
        for lines, change in (can_move, down), (can_move.T, across):
            if change:
                lines[0 if change < 0 else -1] = 0
        np.add(cells, np.multiply(can_move.ravel(), offset, dtype=np.int32), out=ends[:, slot])
    firsts = np.arange(0, ends.size + 1, len(steps), dtype=np.int32)
    return scipy.sparse.csr_array((np.broadcast_to(1.0, ends.size), ends.ravel(), firsts), shape=(walls.size,) * 2)


def _scipy_dijkstra(graph: Any, walls: WallBytes, start: Cell) -> Any:
    from scipy.sparse import csgraph

    return csgraph.dijkstra(graph, indices=start[0] * walls.shape[1] + start[1], min_only=True).reshape(walls.shape)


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
    graph = _scipy_graph(walls)
    graph.data = costs.ravel()[graph.indices].astype(np.float64)
    return _scipy_dijkstra(graph, walls, start)


def scipy_slope_field(walls: WallBytes, start: Cell, costs: ByDirection) -> Any:
    graph = _scipy_graph(walls, list(costs))
    graph.data = np.stack(list(costs.values()), axis=-1, dtype=np.float64).ravel()
    return _scipy_dijkstra(graph, walls, start)


def scipy_hexagon_field(walls: WallBytes, start: Cell) -> Any:
    graph = _scipy_graph(walls, (np.argwhere(_AXIAL) - 1).tolist())
    graph.data = np.ones(graph.nnz)
    return _scipy_dijkstra(graph, walls, start)


def scipy_inflate(walls: WallBytes, radius: float) -> Any:
    from scipy import ndimage

    return ndimage.binary_dilation(walls, disc(radius))


def scipy_clearance(walls: WallBytes) -> Any:
    from scipy import ndimage

    return ndimage.distance_transform_edt(walls == 0)


def _skimage_costs(walls: WallBytes, costs: Costs | None = None) -> Any:
    """A negative cost blocks."""
    signs = 1 - 2 * walls.view(np.int8)
    return signs if costs is None else signs * (costs.view(np.int8) if costs.dtype == np.uint8 else costs)


def skimage_field(walls: WallBytes, start: AnyCell, costs: Costs | None = None) -> Any:
    from skimage.graph import MCP

    signed = _skimage_costs(walls, costs)
    signed[start] = 0  # it charges for the start
    return MCP(signed, fully_connected=False).find_costs([start])[0]


def skimage_diagonal_field(walls: WallBytes, start: Cell) -> Any:
    from skimage.graph import MCP_Geometric

    return MCP_Geometric(_skimage_costs(walls)).find_costs([start])[0]


def skimage_cost_distance(walls: WallBytes, start: Cell, costs: Costs) -> Any:
    from skimage.graph import MCP_Geometric

    return MCP_Geometric(_skimage_costs(walls, costs)).find_costs([start])[0]


def skimage_router(diagonal: bool = False, geometric: bool = False) -> Router:
    def search(costs: Any, start: Cell, goal: Cell) -> Any:
        from skimage.graph import route_through_array

        return route_through_array(costs, start, goal, fully_connected=diagonal, geometric=geometric)[0]

    return Router(_skimage_costs, search)


def skimage_components(walls: WallBytes) -> Any:
    from skimage.measure import label

    return label(walls == 0, connectivity=1)


def cc3d_components(walls: WallBytes) -> Any:
    import cc3d

    return cc3d.connected_components(walls == 0, connectivity=4)


def edt_clearance(walls: WallBytes) -> Any:
    import edt

    return edt.edt(walls == 0)


def prepare_opencv() -> None:
    import cv2

    cv2.setNumThreads(1)


def opencv_components(walls: WallBytes) -> Any:
    import cv2

    return cv2.connectedComponents(walls ^ 1, connectivity=4)[1]


def opencv_clearance(walls: WallBytes) -> Any:
    import cv2

    return cv2.distanceTransform(walls ^ 1, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def opencv_inflate(walls: WallBytes, radius: float) -> Any:
    import cv2

    return cv2.dilate(walls, disc(radius).view(np.uint8))


def w9_router(algorithm: str = "AStar", *, diagonal: float = 0, hexagons: bool = False) -> Router:
    """Its cells are (x, y), and a cost of -1 blocks. It reads lists twice as fast as arrays."""

    def convert(walls: WallBytes, costs: Costs | None) -> Any:
        from w9_pathfinding import envs, pf

        weights = np.where(walls, np.int8(-1), np.int8(1) if costs is None else costs).tolist()
        if hexagons:
            grid = envs.HexGrid(weights, layout=envs.HexLayout.odd_r)
        else:
            rule = envs.DiagonalMovement.always if diagonal else envs.DiagonalMovement.never
            grid = envs.Grid(weights, diagonal_movement=rule, diagonal_movement_cost_multiplier=diagonal or 1)
        return getattr(pf, algorithm)(grid)

    def search(finder: Any, start: Cell, goal: Cell) -> Any:
        return [(row, col) for col, row in finder.find_path(start[::-1], goal[::-1])]

    return Router(convert, search)


def prepare_xrspatial() -> None:
    """Its first call compiles it."""
    xrspatial_cost_distance(np.zeros((9, 9), np.uint8), (0, 0), np.ones((9, 9), np.float32))


def xrspatial_cost_distance(walls: WallBytes, start: Cell, costs: Costs, *, in_chunks: bool = False) -> Any:
    """A friction of 0 blocks. With no `max_cost`, it joins all chunks into one."""
    import xarray
    import xrspatial

    sources = np.zeros(walls.shape, np.uint8)
    sources[start] = 1
    grids = [chunked(grid) if in_chunks else grid for grid in (sources, costs * (walls ^ 1))]
    return xrspatial.cost_distance(
        *(xarray.DataArray(grid, dims=("y", "x"), attrs={"res": 1}) for grid in grids)
    ).values
