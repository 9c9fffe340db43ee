import os
import sys

import numpy as np
import pytest

from mazefast import MazeError
from mazefast._bench import contenders, memory, runner, workloads
from mazefast._bench.contenders import CONTENDERS, OURS, TEXTBOOK
from mazefast._bench.jobs import JOBS

SOLVERS = """
import itertools, os, sys, time
import numpy as np
from mazefast._bench import textbook

calls = itertools.count()

def chatty(walls, start):
    print("thinking", sys.stdin.read())
    return textbook.field(walls, start)

def tiring(walls, start):
    return textbook.field(walls, start) + (next(calls) > 1)

def scribbling(walls, start):
    field = textbook.field(walls, start)
    walls[start] = 1
    return field

def raising(walls, start):
    raise KeyError(7)

def leaving(walls, start):
    os._exit(3)

def hanging(walls, start):
    if walls.any():
        open("pid", "w").write(str(os.getpid()))
        time.sleep(600)
    return textbook.field(walls, start)

def hungry(walls, start):
    np.ones(40_000_000, np.uint8)
    return textbook.field(walls, start)

def route(walls, start, goal):
    return textbook.route(walls, start, goal)
"""


@pytest.fixture
def contest(tmp_path, monkeypatch):
    """With no library, to start quickly."""
    (tmp_path / "mine.py").write_text(SOLVERS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner, "CONTENDERS", {name: CONTENDERS[name] for name in (OURS, TEXTBOOK)})
    monkeypatch.setattr(runner, "TURNS", 2)
    with runner.Contest() as contest:
        yield contest


def test_no_contender_can_spoil_the_run(contest):
    contest.enter([], [f"mine:{name}" for name in ("chatty", "tiring", "scribbling", "raising", "leaving")])
    results = contest.trial("field", "rooms", workloads.family("rooms", 41)).results
    assert contest.jobs == ["field"]
    assert {name: (result.status, len(result.turns)) for name, result in results.items()} == {
        OURS: ("ok", 2),
        TEXTBOOK: ("ok", 2),
        "mine:chatty": ("ok", 2),
        "mine:tiring": ("wrong", 0),
        "mine:scribbling": ("wrong", 0),
        "mine:raising": ("failed", 0),
        "mine:leaving": ("failed", 0),
    }
    assert "changed the array" in results["mine:scribbling"].message
    assert results["mine:raising"].message == "KeyError: 7"
    assert "status 3" in results["mine:leaving"].message


def test_a_contender_that_hangs_is_ended_and_takes_part_in_the_next_trial(contest, monkeypatch, tmp_path):
    contest.enter(["field"], ["mine:hanging"])
    with monkeypatch.context() as patch:
        patch.setattr(runner, "LEAST_BUDGET", 1.0)
        result = contest.trial("field", "kruskal", workloads.family("kruskal", 9)).results["mine:hanging"]
    assert (result.status, result.seconds) == ("cut off", None)
    if sys.platform != "win32":
        with pytest.raises(ProcessLookupError):
            os.kill(int((tmp_path / "pid").read_text()), 0)
    assert contest.trial("field", "empty", np.zeros((9, 9), np.uint8)).results["mine:hanging"].status == "ok"


@pytest.mark.skipif(not memory.MEASURABLE, reason="this system does not report peak memory")
def test_peak_memory_counts_what_a_call_frees_again(contest, monkeypatch):
    monkeypatch.setattr(runner, "TURNS", 1)
    contest.enter(["field"], ["mine:hungry"])
    monkeypatch.setattr(runner, "LEAST_BUDGET", 60)
    results = contest.trial("field", "empty", np.zeros((9, 9), np.uint8), memory=True).results
    assert results[TEXTBOOK].peak_bytes < 5e6
    assert results["mine:hungry"].peak_bytes > 35e6


def test_a_job_whose_extra_is_missing_is_refused_with_the_command_that_installs_it(contest, monkeypatch):
    monkeypatch.setitem(JOBS, "route", JOBS["route"]._replace(extra="absent"))
    with pytest.raises(MazeError, match=r'route needs an extra; pip install "mazefast\[absent\]"'):
        contest.enter(["route"], [])


def test_a_missing_library_is_skipped_with_the_command_that_installs_it(contest):
    runner.CONTENDERS["absent"] = CONTENDERS["tcod"]._replace(package="absent-paths", modules=("absent_paths.core",))
    contest.enter(["route"], [])
    assert contest.skipped == {"absent": "not installed; pip install absent-paths"}
    assert list(contest.trial("route", "empty", np.zeros((3, 3), np.uint8)).results) == [OURS, TEXTBOOK]


@pytest.mark.parametrize(
    ("solver", "complaint"),
    [
        ("nowhere:route", "No module named 'nowhere'"),
        ("mine:nothing", "no attribute 'nothing'"),
        ("mine:calls", "calls is not a function"),
        ("mine.py:route", "takes the arguments of --job route"),
    ],
)
def test_a_solver_that_cannot_take_part_is_refused_at_once(contest, solver, complaint):
    with pytest.raises(MazeError, match=complaint):
        contest.enter(["field"], [solver])


@pytest.mark.parametrize(
    ("function", "asked", "job"),
    [
        (lambda walls: 0, [], "components"),
        (lambda walls, start: 0, [], "field"),
        (lambda walls, start, limit=None: 0, [], "field"),
        (lambda walls, start, goal: 0, [], "route"),
        (lambda walls, start=None, goal=None: 0, [], "route"),
        (lambda walls, start, goal=None: 0, ["route"], "route"),
        (lambda walls, start, costs: 0, [], "weighted"),
        (lambda walls, start, goal, costs: 0, [], "weighted-route"),
        (lambda walls, start: 0, ["volume"], "volume"),
        (lambda walls, start, prices: 0, ["weighted"], "weighted"),
        (lambda *anything: 0, [], "route"),
        (lambda *anything: 0, ["field"], "field"),
    ],
)
def test_a_solvers_job_follows_from_its_parameters(function, asked, job):
    assert contenders._job_of(function, asked) == job
