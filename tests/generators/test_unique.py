import os

import numpy as np
import pytest

from mazefast import MazeError, generate_many, load
from mazefast._generators import recipe
from tests.cli.running import run_here


def without_repeats(stack):
    return np.array(list({walls.tobytes(): walls for walls in stack}.values()))


@pytest.mark.parametrize(("shape", "algorithm"), [((9, 9), "backtracker"), ((5, 5), "wilson"), ((4, 5), "random")])
@pytest.mark.parametrize("at_once", [500, 1 << 22])
def test_the_series_without_its_repeats(monkeypatch, shape, algorithm, at_once):
    monkeypatch.setattr(recipe, "_CELLS_AT_ONCE", at_once)
    expected = without_repeats(generate_many(600, shape, algorithm, seed=1))
    assert np.array_equal(generate_many(len(expected), shape, algorithm, seed=1, unique=True, threads=2), expected)
    assert np.array_equal(generate_many(30, shape, algorithm, seed=1, unique=True, first=70), expected[70:100])
    assert generate_many(0, shape, unique=True).shape == (0, *shape)


def test_a_test_set_shares_no_layout_with_its_training_set():
    train = generate_many(10_000, (9, 9), seed=1, unique=True)
    test = generate_many(1000, (9, 9), seed=1, unique=True, first=10_000)
    assert len(without_repeats([*train, *test])) == 11_000


def test_all_layouts_can_be_had_and_no_more():
    """A grid of 3 x 3 rooms has 192 spanning trees."""
    assert len(without_repeats(generate_many(192, (5, 5), "wilson", seed=1, unique=True))) == 192
    with pytest.raises(MazeError, match="new layouts ran out: .* only 192 of the 193"):
        generate_many(93, (5, 5), "wilson", seed=1, unique=True, first=100)
    with pytest.raises(MazeError, match="only 1 of the 2"):
        generate_many(2, (500, 500), "random", density=0, unique=True)


@pytest.mark.parametrize("arguments", [{"unique": 1}, {"unique": True, "first": 2**40}])
def test_bad_arguments(arguments):
    with pytest.raises(MazeError, match="unique"):
        generate_many(1, (5, 5), **arguments)


def test_the_command(capsys, tmp_path, monkeypatch):
    def run(*words):
        return run_here(capsys, "generate", 5, 5, "--algorithm", "wilson", "--seed", 1, "--unique", *words)

    monkeypatch.chdir(tmp_path)
    assert "ran out" in run("--count", 200, "-o", "mazes")[2]
    assert "needs --count" in run()[2]
    assert not os.listdir()
    expected = generate_many(60, (5, 5), "wilson", seed=1, unique=True)
    assert run("--count", 60, "-o", "mazes") == run("--count", 60, "-o", "set.npz") == (0, "", "")
    assert np.array_equal([load(path) for path in sorted((tmp_path / "mazes").iterdir())], expected)
    with np.load("set.npz") as dataset:
        assert np.array_equal(dataset["walls"], expected)
