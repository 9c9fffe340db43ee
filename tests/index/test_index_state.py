import copy
import io
import pickle
from pathlib import Path

import numpy as np
import pytest

from mazefast import Index, Maze, MazeError
from mazefast._index import tables as index_tables
from tests.grids import drawn
from tests.index.indexes import METHODS, assert_exact, both_moves, index_with

# Written by pickle.dumps(Index(Maze(WALLS, START, None), diagonal=...), 4) when each layout was current, some with a
# budget that forces the tables in their names. They must open for ever, so a new layout leaves these files alone.
STORED = sorted(Path(__file__).with_name("pickles").glob("index-layout-*.pickle"))
START = (2, 3)
WALLS = drawn(
    "....#.........#./"
    ".##.#.##..#...#./"
    ".#....#...#.###./"
    ".#.####.......#./"
    "...#..#.##.#..##/"
    "##.#.##..#....../"
    ".....#.....##.#./"
    ".###.#.###..#.#."
)


def assert_answers(index):
    cells = np.argwhere(~WALLS)
    assert_exact(index, WALLS, cells[::7], cells)
    assert index._maze == Maze(WALLS, START, None)


def restored(state):
    index = Index.__new__(Index)
    index.__setstate__(state)
    return index


@pytest.fixture
def index():
    return Index(Maze(WALLS, START, None))


@pytest.fixture
def builds(monkeypatch, index):
    """The grids that tables were built for, after those of `index`."""
    grids, build = [], index_tables.build
    monkeypatch.setattr(index_tables, "build", lambda walls, diagonal: grids.append(walls) or build(walls, diagonal))
    return grids


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickle_opens_without_a_build(index, builds, protocol):
    assert_answers(pickle.loads(pickle.dumps(index, protocol)))
    assert not builds


@both_moves
@pytest.mark.parametrize("method", METHODS)
def test_a_copy_answers_like_the_original(method, diagonal):
    index = index_with(Maze(WALLS, START, None), METHODS[method], diagonal)
    for other in (copy.copy(index), copy.deepcopy(copy.deepcopy(index))):
        assert_answers(other)
        assert other.route((0, 0), (7, 15)) == index.route((0, 0), (7, 15))


@pytest.mark.parametrize("picture", [".", "#", "../..", "....."])
def test_empty_tables_pickle(picture):
    walls = drawn(picture)
    cells = np.argwhere(~walls)
    steps = pickle.loads(pickle.dumps(index_with(walls, METHODS["table-only"]))).steps(cells, cells[::-1])
    assert np.array_equal(steps, np.abs(cells - cells[::-1]).sum(axis=1))


def test_a_pickle_names_only_the_public_class(index):
    names = []

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            names.append((module, name))
            return super().find_class(module, name)

    Recorder(io.BytesIO(pickle.dumps(index))).load()
    assert names == [("mazefast", "Index")]


@pytest.mark.parametrize("moves", ["", "-diagonal"])
def test_the_running_layout_has_a_stored_pickle(builds, moves):
    (path,) = (path for path in STORED if path.stem == f"index-layout-{index_tables.LAYOUT}{moves}")
    assert "subgoals" in pickle.loads(path.read_bytes())._tables
    assert not builds


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_pickle_opens_now_and_under_a_later_layout(path, builds, monkeypatch):
    for layout in (index_tables.LAYOUT, index_tables.LAYOUT + 1):
        builds.clear()
        monkeypatch.setattr(index_tables, "LAYOUT", layout)
        index = pickle.loads(path.read_bytes())
        assert index._diagonal == path.stem.endswith("diagonal")
        assert_answers(index)
    assert len(builds) == 1


def test_a_later_releases_pickle_rebuilds(index, builds):
    state = index.__getstate__()
    assert_answers(restored({"maze": state["maze"], "seal": state["seal"], "layout": 99, "news": [1, 2]}))
    assert len(builds) == 1


def test_a_damaged_table_is_rebuilt(index, builds):
    state = index.__getstate__()
    tables = state["tables"]
    damaged = [None, {}, [1], index_with(~WALLS, {}).__getstate__()["tables"]]
    for name, (dtype, shape, data) in tables.items():
        records = [
            (dtype, shape, data[:-1]),
            (dtype, shape, b"\x7f" * len(data)),
            ("|O", shape, data),
            (dtype, (1,)),
            0,
        ]
        damaged += [tables | {name: record} for record in records]
        damaged.append({other: record for other, record in tables.items() if other != name})
    builds.clear()
    for payload in damaged:
        assert restored(state | {"tables": payload}).route((0, 0), (7, 15)) == index.route((0, 0), (7, 15))
    assert len(builds) == len(damaged)


def test_a_damaged_maze_is_an_error(index):
    state = index.__getstate__()
    shape, start, goal, moves, bits = state["maze"]
    mazes = [(shape, start, goal, moves, bits[::-1]), (shape[::-1], start, goal, moves, bits)]
    mazes += [(shape, (0, 0), goal, moves, bits), (shape, start, goal, "diagonal", bits), None]
    for damaged in [*(state | {"maze": maze} for maze in mazes), state | {"seal": 0}, {}, 7, "text", np.zeros(3)]:
        with pytest.raises(MazeError, match="damaged"):
            restored(damaged)


def test_no_changed_byte_gives_a_wrong_answer(index):
    whole = pickle.dumps(index, 4)
    cells = np.argwhere(~WALLS)
    expected = index.steps(cells, cells[::-1])
    opened = 0
    for at in range(whole.index(b"maze", 30), len(whole), 3):
        try:
            other = pickle.loads(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        except Exception:  # pickle raises errors of every kind for a broken stream
            continue
        if isinstance(other, Index) and hasattr(other, "_lookup"):
            opened += 1
            assert np.array_equal(other.steps(cells, cells[::-1]), expected)
    assert opened > len(whole) // 6
