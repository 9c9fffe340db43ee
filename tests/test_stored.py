"""What each release pickled and saved still opens. The files in stored/ are never written again.

An Index, a Picture, a dataset and a batch's results have their samples beside their own tests.
"""

import io
import pickle
from pathlib import Path

import numpy as np
import pytest

import mazefast
from mazefast import Frame, Maze, Moves, Route, Volume

STORED = Path(__file__).with_name("stored")

FRAME = Frame(0.05, (-1.5, 2, 0.25))
MOVES = Moves(diagonal=True, corners="touch", spacing=(3, 4), average=True)
MAZE = Maze([[0, 1, 0], [0, 0, 0]], (1, 0), (0, 2), costs=[[1, 1, 2.5], [3, 4, 5]], frame=FRAME)
VOLUME = Volume([[[0, 1], [0, 0]], [[1, 1], [1, 0]]], (0, 1, 0), costs=np.arange(1, 9).reshape(2, 2, 2))


def test_the_pickles_of_version_1_open():
    maze, route, routes, error = pickle.loads((STORED / "version-1.pickle").read_bytes())
    assert maze == Maze([[0, 1, 0], [0, 0, 0]], goal=(0, 2))
    assert (route.moves, route.cost) == ("DRRU", 4)
    assert (list(routes), routes.masks().sum()) == ([route, Route([(0, 0)])], 6)
    assert str(error) == "a.map, line 2, column 3: a stray x"


def test_the_pickles_of_version_1_1_open():
    old = pickle.loads((STORED / "version-1.1/objects.pickle").read_bytes())
    assert (old["frame"], old["moves"], old["maze"], old["volume"]) == (FRAME, MOVES, MAZE, VOLUME)
    assert old["king"] == Moves(diagonal=True, corners="cut", diagonal_length=1)
    assert old["loaded"].notes[0] == "alphabet: the walls are 'X'; --wall gives others"
    assert (old["route in a volume"].moves, old["route in a volume"].cost) == ("RF", 12)
    assert (list(old["waypoints"]), old["waypoints"].cost) == ([(0, 0), (3, 4)], 5)
    assert old["routes"].costs.tolist() == [30.25, 14]
    assert [route.moves for route in old["routes"]] == ["Rur", "R"]
    assert old["result"] == mazefast.FileResult(path="a.map", status="solved", steps=3, cost=4.5)


@pytest.mark.parametrize(
    ("name", "grid", "options"),
    [("flow", MAZE, {"moves": MOVES, "initial": 2, "limit": 33}), ("flow in a volume", VOLUME, {})],
)
def test_the_flows_of_version_1_1_open(name, grid, options):
    old, new = pickle.loads((STORED / "version-1.1/objects.pickle").read_bytes())[name], mazefast.flow(grid, **options)
    assert old == new
    assert np.array_equal(old.directions(), new.directions())
    assert old.route(grid.start) == new.route(grid.start) is not None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("maze.npz", MAZE),
        ("map.yaml", Maze(MAZE.walls, MAZE.start, MAZE.goal, frame=FRAME)),
        ("volume.npz", VOLUME),
        ("volume.npy", Volume(VOLUME.walls)),
        ("volume.3dmap", Volume(VOLUME.walls)),
    ],
)
def test_the_files_of_version_1_1_open(name, expected):
    load = mazefast.load_volume if isinstance(expected, Volume) else mazefast.load
    assert load(STORED / "version-1.1" / name) == expected


def test_a_pickle_of_any_public_class_names_nothing_private():
    class Checking(pickle.Unpickler):
        def find_class(self, module, name):
            assert not module.startswith("mazefast") or (module == "mazefast" and name in mazefast.__all__)
            return super().find_class(module, name)

    route, plain = mazefast.solve(MAZE, moves=MOVES), Maze(MAZE.walls)
    samples = [
        *(FRAME, MOVES, MAZE, VOLUME, route, mazefast.inflate(MAZE, 0.6), mazefast.flow(MAZE), mazefast.Index(plain)),
        *(mazefast.solve_many(MAZE, [(0, 0)], [(1, 1)]), mazefast.render(MAZE, route), mazefast.render(VOLUME)),
        *(mazefast.FileResult(path="a", status="solved"), mazefast.Scenarios(*np.zeros((4, 1)))),
        *(mazefast.MazeError("a"), mazefast.EndpointError("a"), mazefast.FormatError("a")),
    ]
    assert {type(sample).__name__ for sample in samples} >= {name for name in mazefast.__all__ if name[0].isupper()}
    assert list(map(type, Checking(io.BytesIO(pickle.dumps(samples))).load())) == list(map(type, samples))


@pytest.mark.parametrize(
    "name", ["Maze", "Volume", "Route", "Moves", "Frame", "FileResult", "Scenarios", "Routes", "Flow"]
)
def test_a_later_layout_is_refused_by_name(name):
    kind = getattr(mazefast, name)
    value = kind(np.zeros((2,) * kind._DIMENSIONS)) if name in ("Maze", "Volume") else kind.__new__(kind)
    with pytest.raises(mazefast.MazeError, match=f"this {name} was pickled in layout 99, which needs a newer"):
        value.__setstate__((99,) if name in ("Routes", "Flow") else {"layout": 99})
