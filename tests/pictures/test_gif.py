"""The film of the search."""

import numpy as np
import pytest
from PIL import Image, ImageSequence

import mazefast
from mazefast import Maze, render
from mazefast._pictures import animation, palette

MAZE = mazefast.generate((21, 31), seed=2)
ROUTE, FIELD = mazefast.solve(MAZE, goal=(10, 14)), mazefast.distances(MAZE)


@pytest.fixture
def play(tmp_path):
    """The frames of a picture's GIF, and its seconds."""

    def frames_of(picture):
        picture.save(tmp_path / "a.gif")
        with Image.open(tmp_path / "a.gif") as film:
            shown = [(np.asarray(each.convert("RGB")), each.info["duration"]) for each in ImageSequence.Iterator(film)]
        return np.array([frame for frame, _ in shown]), sum(duration for _, duration in shown) / 1000

    return frames_of


def has(pixels, colour):
    return (pixels == palette.PALETTE[colour]).all(axis=-1)


def test_the_search_spreads_to_the_goal_and_then_the_route_grows(play):
    frames, seconds = play(render(MAZE, ROUTE, scale=7))
    assert 3 < seconds < 7
    assert np.array_equal(frames[0], render(Maze(MAZE, ROUTE[0], ROUTE[-1]), scale=7).image())
    centres, inner = frames[:, 3::7, 3::7], (FIELD > 0) & (ROUTE.steps != FIELD)
    reached, red = ~has(centres, palette.FLOOR) & inner, has(centres, palette.ROUTE)
    for number, cells in enumerate(reached):
        assert np.array_equal(cells, inner & (ROUTE.steps * min(number / animation.SEARCH_FRAMES, 1) >= FIELD))
    lengths = red.sum(axis=(1, 2))
    assert not lengths[: animation.SEARCH_FRAMES + 1].any()
    assert (np.diff(lengths[animation.SEARCH_FRAMES :]) > 0).all()
    assert all(cells[tuple(ROUTE.cells[1 : 1 + length].T)].all() for cells, length in zip(red, lengths, strict=True))
    assert lengths[-1] == ROUTE.steps - 1


def test_a_field_is_played_whole_in_the_colours_of_the_heat(play):
    picture = render(MAZE, field=FIELD, scale=2)
    assert np.abs(play(picture)[0][-1].astype(int) - picture.image()).max() <= 3


def test_the_search_spreads_by_the_costs(play):
    frames, _ = play(render(Maze(np.zeros((1, 41)), (0, 20), None, costs=[[1] * 21 + [4] * 20]), scale=1))
    changed = np.flatnonzero((frames[5] != frames[0]).any(axis=-1))
    assert (changed.min(), changed.max()) == (10, 22)


def test_with_nothing_to_play_it_is_one_frame(play):
    picture = render(Maze(MAZE, None, None), scale=2)
    assert np.array_equal(play(picture)[0], [picture.image()])


@pytest.mark.parametrize("own_scale", [1, 2])
def test_a_background_shows_through(play, own_scale):
    background = Image.linear_gradient("L").resize((31 * own_scale, 21 * own_scale))
    frames, _ = play(render(MAZE, ROUTE, background=background, scale=own_scale))
    assert np.median(np.abs(frames[0, ..., 0].astype(int) - background)) <= 8
    assert has(frames[-1], palette.ROUTE).any()


def test_a_huge_maze_is_averaged_down(play, tmp_path):
    maze = mazefast.generate((201, 5001), "kruskal", seed=1)
    route = mazefast.solve(maze)
    frames, seconds = play(render(maze, route))
    assert (frames.shape[1:], round(seconds)) == ((51, 1251, 3), 6)
    assert (tmp_path / "a.gif").stat().st_size < 3 * 51 * 1251
    assert has(frames[-1][tuple((route.cells // 4).T)], palette.ROUTE).mean() > 0.9
