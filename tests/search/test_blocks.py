"""Large arrays are worked through in blocks, between which Ctrl-C can arrive. Here the blocks are tiny."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import (
    EndpointError,
    Maze,
    MazeError,
    Route,
    backtrack,
    distances,
    farthest,
    solve,
)
from mazefast._base import arrays, cells
from mazefast._values import route as route_module
from tests import oracle
from tests.grids import grids, open_cells, serpentine


@pytest.fixture(autouse=True)
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK_ITEMS", 16)
    monkeypatch.setattr(route_module, "_CELLS_AT_ONCE", 7)


@pytest.mark.parametrize("shape", [(0, 40), (3, 0, 2), (16,), (17,), (9, 2), (1, 50), (50, 1), (3, 17), (4, 3, 7)])
def test_blocks_are_small_and_cover_an_array_in_reading_order(shape):
    array = np.arange(np.prod(shape)).reshape(shape)
    parts = [array[part].ravel().tolist() for part in arrays.blocks(array)]
    assert [value for part in parts for value in part] == list(range(array.size))
    assert all(0 < len(part) <= 16 for part in parts)


OPEN = np.zeros((5, 40), bool)
FIELD = np.indices(OPEN.shape, np.int64).sum(axis=0)
CELLS = np.array([(0, col) for col in range(40)])
LONG_CALLS = {
    "one long row": lambda: Maze(np.zeros((1, 40))),
    "a mask": lambda: distances(OPEN, np.eye(5, 40, dtype=bool)),
    "many sources": lambda: distances(OPEN, CELLS),
    "a field to convert": lambda: backtrack(FIELD, (0, 0)),
    "a new route": lambda: Route(CELLS),
    "moves": lambda: solve(OPEN).moves,
    "equal routes": lambda: solve(OPEN) == solve(OPEN),
    "a hash": lambda: hash(solve(OPEN)),
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_gets_in(name, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(arrays, "checkpoint", interrupt)
    with pytest.raises(KeyboardInterrupt):
        LONG_CALLS[name]()


@given(grids(6, 40), st.data())
def test_sources_fields_and_closest_cells(walls, data):
    sources = sorted(set(data.draw(st.lists(open_cells(walls), min_size=1, max_size=20))))
    mask = np.zeros(walls.shape, bool)
    mask[tuple(np.transpose(sources))] = True
    for spelling in (sources, np.array(sources, np.uint8), mask, mask.tolist()):
        assert cells.open_cells(spelling, walls, "source").tolist() == [list(cell) for cell in sources]
    field = oracle.field(walls, sources[:1])
    out = np.empty(walls.shape, np.int16)
    np.testing.assert_array_equal(distances(walls.astype(float), sources[0], out=out), field)
    goal = tuple(data.draw(st.integers(0, side - 1)) for side in walls.shape)
    reached = map(tuple, np.argwhere(field >= 0).tolist())
    best = min(reached, key=lambda cell: (abs(cell[0] - goal[0]) + abs(cell[1] - goal[1]), field[cell], cell))
    route = solve(walls, sources[0], goal, closest=True)
    assert list(route) == oracle.descend(field, best)
    assert backtrack(field.astype(np.int64), best) == route


def test_long_routes():
    walls = serpentine(9, 21, 1)
    route = solve(walls, *farthest(walls))
    letters = {(-1, 0): "U", (0, -1): "L", (1, 0): "D", (0, 1): "R"}
    assert len(route) == np.count_nonzero(~walls)
    assert route.moves == "".join(letters[tuple(change)] for change in np.diff(route.cells, axis=0).tolist())
    assert (Route(list(route)), hash(Route(list(route)))) == (route, hash(route))
    assert Route(route[:-1] + route[-3:-2]) != route
    assert Route([(step, step) for step in range(41)]).cost == pytest.approx(40 * 2**0.5)


def test_errors_name_the_place_in_the_whole_array():
    grid = np.zeros((3, 40))
    grid[2, 35] = np.nan
    with pytest.raises(MazeError, match=r"\(2, 35\) is NaN"):
        Maze(grid)
    with pytest.raises(EndpointError, match=r"item 35: source \(0, 35\) is on a wall"):
        distances(np.isnan(grid[::-1]), CELLS)
    with pytest.raises(EndpointError, match=r"source \(0, 35\) is on a wall: its cost is inf"):
        distances(OPEN[:1], CELLS, costs=np.where(np.isnan(grid[2:]), np.inf, 1))
    with pytest.raises(EndpointError, match="each source must be"):
        distances(OPEN, [(0, 0), (0, 1), (0, 1, 2)])
    with pytest.raises(MazeError, match=r"at \(0, 35\) does not fit"):
        distances(OPEN[:1, :36], costs=[[1] * 35 + [40_000]], out=np.empty((1, 36), np.int16))
    with pytest.raises(MazeError, match=r"cell 40 of the route, \(0, -1\)"):
        Route([*CELLS, (0, -1)])
    with pytest.raises(MazeError, match=r"step 40 of the route, \(0, 39\) to \(2, 2\)"):
        Route([*CELLS, (2, 2)]).moves  # noqa: B018
