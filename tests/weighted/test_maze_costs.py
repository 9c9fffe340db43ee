"""A `Maze` that carries its costs, and masked arrays."""

import pickle

import numpy as np
import pytest

import mazefast
from mazefast import EndpointError, Maze, MazeError, distances, solve

FLOOR = np.zeros((2, 3), bool)
MUD = np.array([[1, 9, 1], [1, 1, 1]])
ENDS = (0, 0), (0, 2)

# The cost between the ENDS, by each search.
SEARCHES = {
    "solve": lambda maze, **rules: solve(maze, *ENDS, **rules).cost,
    "distances": lambda maze, **rules: distances(maze, ENDS[0], **rules)[ENDS[1]],
    "flow": lambda maze, **rules: mazefast.flow(maze, ENDS[1], **rules).distances[ENDS[0]],
    "solve_many": lambda maze, **rules: mazefast.solve_many(maze, [ENDS[0]], [ENDS[1]], **rules).costs[0],
    "distance_tables": lambda maze, **rules: mazefast.distance_tables(maze, [ENDS[0]], **rules)[0][ENDS[1]],
    "distance_matrix": lambda maze, **rules: mazefast.distance_matrix(maze, ENDS, **rules)[0, 1],
}
every_search = pytest.mark.parametrize("cost_by", SEARCHES.values(), ids=SEARCHES)


@every_search
def test_a_search_pays_the_mazes_costs_unless_it_is_given_others(cost_by):
    maze = Maze(FLOOR, costs=MUD)
    assert [cost_by(maze), cost_by(maze, costs=[[1, 2, 1], [5, 5, 5]]), cost_by(maze)] == [4, 3, 4]


@every_search
def test_a_masked_or_infinite_cell_is_a_wall(cost_by):
    assert cost_by(np.ma.array(FLOOR, mask=MUD > 1)) == 4
    assert cost_by(FLOOR, costs=np.ma.array(np.ones((2, 3)), mask=MUD > 1)) == 4
    assert cost_by(Maze(FLOOR, costs=np.ma.masked_invalid(np.where(MUD > 1, np.nan, 1)))) == 4
    blocked = Maze(FLOOR, costs=np.where(MUD > 1, np.inf, 1))
    assert [cost_by(blocked), cost_by(blocked, costs=np.ones((2, 3)))] == [4, 2]


def test_a_maze_keeps_its_own_copy_of_the_costs():
    mud = MUD.astype(np.float32)
    maze = Maze(FLOOR, costs=mud)
    mud[0, 1] = 1
    assert solve(maze, *ENDS).cost == 4
    assert maze.costs.tolist() == MUD.tolist()
    with pytest.raises(ValueError, match="WRITEABLE"):
        maze.costs.setflags(write=True)
    assert Maze(FLOOR).costs is None


def test_costs_are_part_of_a_mazes_value():
    maze = Maze(FLOOR, costs=MUD)
    assert len({maze, Maze(maze), pickle.loads(pickle.dumps(maze))}) == 1
    assert maze not in (Maze(FLOOR), Maze(FLOOR, costs=MUD + 1))


def test_costs_are_checked_when_the_maze_is_made():
    with pytest.raises(MazeError, match=r"cost of open cell \(0, 0\) is 0"):
        Maze(FLOOR, costs=MUD - 1)
    with pytest.raises(EndpointError, match=r"start \(0, 1\) is on a wall"):
        Maze(FLOOR, (0, 1), costs=np.where(MUD > 1, np.inf, 1))


def test_nothing_drops_the_costs_silently(tmp_path):
    maze = Maze(FLOOR, costs=MUD)
    with pytest.raises(MazeError, match="costs"):
        mazefast.Index(maze)
    with pytest.raises(MazeError, match=r"costs.*\.npz"):
        mazefast.save(maze, tmp_path / "mud.map")
    mazefast.save(maze, tmp_path / "mud.npz")
    assert mazefast.load(tmp_path / "mud.npz") == maze
