"""`mazefast generate --count N -o FILE.npz`, and the example program."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from mazefast import generate_many, random_endpoints, solve_many
from mazefast._datasets import archive
from tests.cli.running import run_here
from tests.conftest import ROOT

STORED = Path(__file__).with_name("set-1.npz")


@pytest.fixture
def generate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda line: run_here(capsys, "generate", *line.split())


def arrays_in(path):
    with np.load(path) as file:
        return dict(file)


@pytest.mark.parametrize("cells_at_once", [100, 1000, 1 << 21])
def test_the_file_holds_what_the_calls_give(generate, monkeypatch, cells_at_once):
    monkeypatch.setattr(archive, "_CELLS_AT_ONCE", cells_at_once)
    assert generate("11 13 --algorithm prim --loops 0.1 --seed 4 --count 50 --min-steps 9 -o a.NPZ") == (0, "", "")
    walls = generate_many(50, (11, 13), "prim", seed=4, loops=0.1)
    starts, goals = random_endpoints(walls, min_steps=9, seed=4)
    routes = solve_many(walls, starts, goals)
    expected = {"walls": walls, "starts": starts, "goals": goals, "steps": routes.steps, "routes": routes.cells()}
    found = arrays_in("a.NPZ")
    assert list(found) == list(expected)
    assert all(np.array_equal(found[key], array) and found[key].dtype == array.dtype for key, array in expected.items())


def test_a_seed_gives_the_stored_set(generate):
    generate("5 7 --seed 1 --count 4 -o set.npz")
    found, stored = arrays_in("set.npz"), arrays_in(STORED)
    assert found.keys() == stored.keys()
    assert all(np.array_equal(found[key], stored[key]) for key in stored)


def test_mazes_without_a_far_enough_pair_are_marked_and_counted(generate):
    status, _, message = generate("7 7 --algorithm kruskal --seed 1 --count 40 --min-steps 20 -o set.npz")
    found = arrays_in("set.npz")
    lacking = found["steps"] < 0
    assert (status, 0 < lacking.sum() < 40) == (0, True)
    assert f"in {lacking.sum()} of the 40 mazes" in message
    assert all((found[key][lacking] == -1).all() for key in ("starts", "goals", "routes"))
    assert np.array_equal(found["routes"][:, 0], found["starts"])
    assert found["steps"][~lacking].min() >= 20


def test_a_terminal_gets_a_progress_bar(generate, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "mazes/s" in generate("5 5 --seed 1 --count 3 -o set.npz")[2]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--count 3 --min-steps 99 -o old.npz", "lower --min-steps"),
        ("--count 3 --min-steps -1 -o old.npz", "--min-steps must be"),
        ("--count 0 -o old.npz", "--count must be"),
        ("--count 3 --min-steps 2 -o mazes", "needs --count N -o FILE.npz"),
        ("--count 3 -o set.npz.gz", "cannot be gzipped"),
        ("--min-steps 2 -o old.npz", "needs --count N -o FILE.npz"),
        ("--count 3 -o folder.npz", "this is a directory"),
        ("--count 3 -o no/set.npz", "set.npz"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(generate, tmp_path, flags, message):
    (tmp_path / "old.npz").write_text("old")
    (tmp_path / "folder.npz").mkdir()
    status, out, error = generate(f"5 5 {flags}")
    assert (status, out, error.count("\n"), message in error) == (2, "", 1, True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["folder.npz", "old.npz"]
    assert (tmp_path / "old.npz").read_text() == "old"


def test_the_example_program(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / "dataset.py"), run_name="__main__")
    counts = {verdict: int(count) for verdict, count in map(str.split, capsys.readouterr().out.splitlines()[1:])}
    assert counts.keys() == {"shortest", "longer", "wrong-ends"}
    assert sum(counts.values()) == len(arrays_in("test.npz")["walls"])
