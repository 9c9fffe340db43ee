"""`Maze`, `Route` and the errors."""

import pickle

import numpy as np
import pytest

from mazefast import EndpointError, FormatError, Maze, MazeError, Route, solve
from tests.grids import drawn


def test_endpoints_default_to_the_open_corners():
    assert (Maze(drawn("../..")).start, Maze(drawn("../..")).goal) == ((0, 0), (1, 1))
    assert (Maze(drawn("#./.#")).start, Maze(drawn("#./.#")).goal) == (None, None)
    assert Maze(drawn(".."), None).start is None
    with pytest.raises(EndpointError, match=r"goal \(0, 1\) is on a wall"):
        Maze(drawn(".#"), goal=(0, 1))


def test_a_maze_made_from_a_maze_keeps_its_endpoints():
    maze = Maze(drawn("../.."), (0, 1), None)
    assert Maze(maze) == maze
    assert (Maze(maze, goal=(1, 0)).start, Maze(maze, goal=(1, 0)).goal) == ((0, 1), (1, 0))


def test_a_maze_never_changes():
    walls = drawn("../..")
    maze = Maze(walls)
    walls[:] = True
    assert not np.asarray(maze).any()
    assert maze.walls.dtype == bool
    with pytest.raises(ValueError, match="WRITEABLE"):
        maze.walls.setflags(write=True)
    with pytest.raises(AttributeError):
        maze.start = (0, 1)
    assert np.array(maze).flags.writeable


def test_mazes_compare_by_value():
    maze = Maze([[0, 7], [0, 0]])
    solve(maze)
    same = [Maze(drawn(".#/..")), pickle.loads(pickle.dumps(maze))]
    assert same == [maze, maze]
    assert len({maze, *same}) == 1
    assert maze not in (Maze(drawn("../..")), Maze(drawn(".#/.."), goal=None), Maze(drawn(".#..")), "maze")


def test_route():
    route = Route([(0, 0), (1, 0), (2, 1), (2, 2)])
    assert (len(route), route.steps, route.moves, route[-1]) == (4, 3, "DdrR", (2, 2))
    assert route.cost == pytest.approx(2 + 2**0.5)
    assert list(route) == [(0, 0), (1, 0), (2, 1), (2, 2)]
    assert route[1:3] == [(1, 0), (2, 1)]
    assert np.asarray(route).tolist() == route.cells.tolist()
    assert pickle.loads(pickle.dumps(route)) == route != Route(route.cells, 9)
    assert repr(Route([(0, 0), (0, 1)], 5)) == "<Route (0, 0) to (0, 1), 1 step, cost 5>"


@pytest.mark.parametrize("cells", [[], [0, 0], [(0, 0), (1,)], [(0.5, 0)], [(0, -1)], [(2**31, 0)]], ids=str)
def test_bad_routes(cells):
    with pytest.raises(MazeError, match="route"):
        Route(cells)


def test_a_route_made_from_a_route_keeps_its_cost():
    route = solve(drawn(".."), costs=[[1, 7]])
    assert (Route(route).cost, Route(route, 2).cost, Route(route.cells).cost) == (7, 2, 1)


def test_a_jump_has_no_move():
    with pytest.raises(MazeError, match=r"step 2 .*\(0, 1\) to \(0, 3\)"):
        _ = Route([(0, 0), (0, 1), (0, 3)]).moves


def test_errors_pickle():
    error = pickle.loads(pickle.dumps(FormatError("a stray x", "a.map", 3, 5)))
    assert (error.path, error.line, error.column, str(error)) == ("a.map", 3, 5, "a.map, line 3, column 5: a stray x")
    assert isinstance(pickle.loads(pickle.dumps(EndpointError("no"))), MazeError)
    assert issubclass(MazeError, ValueError)
