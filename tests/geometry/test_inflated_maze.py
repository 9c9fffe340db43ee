"""An inflated maze remembers its real walls and its radius, and a route the rules that shaped it."""

import copy
import io
import pickle

import numpy as np
import pytest

import mazefast
from mazefast import FormatError, Maze, MazeError, Moves, Route, inflate

WALLS = np.pad([[1]], 4)


def through_npz(maze, **changes):
    mazefast.save(maze, file := io.BytesIO(), format="npz")
    arrays = {**np.load(io.BytesIO(file.getvalue())), **changes}
    np.savez(file := io.BytesIO(), **{name: array for name, array in arrays.items() if array is not None})
    return mazefast.load(io.BytesIO(file.getvalue()))


def test_the_real_walls_and_the_radius_are_part_of_the_value():
    free = inflate(WALLS, 1.1)
    assert np.array_equal(free.walls, inflate(WALLS, 1.2).walls)
    assert len({free, inflate(WALLS, 1.1), inflate(WALLS, 1.2), Maze(free.walls)}) == 3
    assert inflate([[1, 0, 0]], 9) != inflate([[0, 1, 0]], 9)
    assert repr(free) == "<Maze 9 x 9, start=(0, 0), goal=(8, 8), inflated by 1.1>"


@pytest.mark.parametrize("way", [Maze, copy.deepcopy, lambda maze: pickle.loads(pickle.dumps(maze)), through_npz])
def test_they_are_kept(way):
    free = inflate(Maze(WALLS, costs=np.full(WALLS.shape, 2), frame=mazefast.Frame(0.5)), 1.5)
    assert way(free) == free
    assert Maze(Maze(free, start=(0, 1)), start=(0, 0)) == free


@pytest.mark.parametrize(
    "change", [{"radius": None}, {"radius": -1}, {"radius": [1, 2]}, {"real_walls": 1 - WALLS}, {"real_walls": [[1]]}]
)
def test_a_damaged_npz_is_refused(change):
    with pytest.raises(FormatError, match="of an inflated maze must"):
        through_npz(inflate(WALLS, 1), **change)


@pytest.mark.parametrize("corners", ["touch", "cut"])
def test_rules_that_could_clip_a_wall_are_refused(corners):
    with pytest.raises(MazeError, match=f"corners='{corners}', a robot of radius 0.25 cells could clip a wall"):
        inflate(WALLS, 0.25)._check_moves(Moves(diagonal=True, corners=corners))


def test_a_route_keeps_its_rules_outside_its_value():
    route = Route._adopt(np.int32([[0, 0], [0, 1]]), 1.0, ("costs",))
    assert Route(route)._rules == pickle.loads(pickle.dumps(route))._rules == ("costs",)
    assert route == Route(route.cells)
    assert Route(route.cells)._rules == mazefast.solve(WALLS, diagonal=True)._rules == ()
