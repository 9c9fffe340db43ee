"""What `save` writes, `load` gives back equal."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazefast
from mazefast import Frame, Maze, MazeError, Volume, load, load_volume, save
from mazefast._formats.saving import WRITABLE
from tests.grids import grids, open_cells

MAZE_FORMATS = [name for name in WRITABLE if name != "3dmap"]
FRAMES = [Frame(0.05, (-1, 2, 0.5)), Frame(1.0)]


def is_equal_but_for_corners(back, grid):
    corners = type(grid)(grid.walls)
    starts, goals = {grid.start, grid.start or corners.start}, {grid.goal, grid.goal or corners.goal}
    return back.start in starts and back.goal in goals and type(grid)(back, grid.start, grid.goal) == grid


def check_kept_or_refused(grid, folder, format):
    """A refusal writes nothing, and each format that it names does keep the grid."""
    path, read = folder / "grid", load if isinstance(grid, Maze) else load_volume
    try:
        save(grid, path, format=format)
        keepers = [format]
    except MazeError as error:
        keepers = re.findall(r"(\w+) \(\.", str(error))
    assert path.exists() == (keepers == [format])
    assert keepers
    for keeper in keepers:
        save(grid, path, format=keeper)
        assert is_equal_but_for_corners(read(path), grid)
        path.unlink()
        path.with_suffix(".pgm").unlink(missing_ok=True)


@pytest.mark.parametrize("format", MAZE_FORMATS)
@given(data=st.data(), walls=grids(9, 9), border=st.sampled_from([None, 0, 1]))
def test_a_maze(tmp_path, format, data, walls, border):
    if border is not None:
        walls = np.pad(walls, 1, constant_values=border)
        walls[0, 1] = walls[-1, -2] = not border
    ends, seldom = st.none() | st.just(...) | open_cells(walls), st.integers(0, 4).map(lambda draw: draw == 4)
    costs = np.full(walls.shape, 2.5) if data.draw(seldom) else None
    frames = [*FRAMES, Frame.from_transform((2, 0, 0, 0, -3, 0), len(walls))]
    frame = data.draw(st.sampled_from(frames)) if data.draw(seldom) else None
    check_kept_or_refused(Maze(walls, data.draw(ends), data.draw(ends), costs=costs, frame=frame), tmp_path, format)


@pytest.mark.parametrize("format", ["npy", "npz", "3dmap"])
@given(data=st.data(), layer=grids(4, 4), has_costs=st.booleans())
def test_a_volume(tmp_path, format, data, layer, has_costs):
    walls = np.stack([layer, ~layer])
    ends = st.none() | st.just(...) | st.sampled_from(np.argwhere(~walls).tolist())
    volume = Volume(walls, data.draw(ends), data.draw(ends), costs=np.ones(walls.shape) if has_costs else None)
    check_kept_or_refused(volume, tmp_path, format)
    save(Volume(volume.walls), tmp_path / "walls", format=format)
    assert load_volume(tmp_path / "walls") == Volume(walls)


@pytest.mark.parametrize("format", MAZE_FORMATS)
@pytest.mark.parametrize("costs", [np.eye(3), {(0, 1): np.eye(3), (0, -1): False, (1, 0): 2, (-1, 0): np.eye(3) > 0}])
def test_zero_costs_and_costs_by_direction(tmp_path, format, costs):
    check_kept_or_refused(Maze(np.zeros((3, 3)), costs=costs, allow_zero=True), tmp_path, format)


@pytest.mark.parametrize("suffix", [".csv", ".json", ".npy"])
def test_endpoints_are_never_swapped_for_the_corners(tmp_path, suffix):
    maze, path = Maze(np.zeros((2, 5)), (0, 2), (0, 3)), tmp_path / f"a{suffix}"
    with pytest.raises(MazeError, match=r"would lose the maze's start and goal; save it as matrix \(.map\) or ascii"):
        save(maze, path)
    for walls in maze.walls, Maze(maze.walls):
        save(walls, path)
        assert load(path) == Maze(maze.walls)


def test_an_inflated_maze_is_stored_with_thick_walls(tmp_path):
    inflated = mazefast.inflate(np.pad([[1]], 3), 1)
    save(inflated, tmp_path / "a.csv")
    assert load(tmp_path / "a.csv") == Maze(inflated.walls)
