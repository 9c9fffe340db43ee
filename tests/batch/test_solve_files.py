import dataclasses
import itertools
import multiprocessing
import os
import pickle
import sys
import threading
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pytest

import mazefast
from mazefast import FileResult, solve_files
from mazefast._batch import helpers, job
from tests.batch.trees import BROKEN, NO_START, UNSOLVABLE, corridors, plant, rows_of
from tests.conftest import ROOT


def test_each_status():
    names = plant("a.map") + plant("b.map", text=UNSOLVABLE) + plant("c.map", text=NO_START)
    solved, unsolvable, no_start, broken, absent = solve_files([*names, *plant("d.map", text=BROKEN), "e.map"])
    facts = {"format": "matrix", "rows": 2, "cols": 3, "start_row": 0, "start_col": 0, "goal_row": 1, "goal_col": 2}
    assert solved == FileResult(path="a.map", status="solved", open_cells=5, steps=3, cost=3.0, **facts)
    assert unsolvable == FileResult(path="b.map", status="unsolvable", open_cells=4, **facts)
    assert (no_start.status, no_start.open_cells, no_start.start_row) == ("bad-endpoints", 3, None)
    assert all(flag in no_start.message for flag in ("--start", "--goal", "--farthest"))
    assert (broken.status, broken.rows) == ("invalid", None)
    assert broken.message.startswith("line ")
    with pytest.raises(FileNotFoundError) as missing:
        os.stat("e.map")
    assert absent == FileResult(path="e.map", status="invalid", message=missing.value.strerror)


def test_a_result_is_frozen_and_pickles():
    (result,) = solve_files(Path(*plant("a.map")))
    assert pickle.loads(pickle.dumps(result)) == result
    assert result.seconds > 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.steps = 0


def test_options_reach_each_file():
    (name,) = plant("a.map", text="3 3\n0 0 0\n0 0 9\n0 0 0\n")

    def result(**options):
        return next(solve_files(name, **options))

    assert result().status == result(wall=[9], max_cells=8).status == result(format="image").status == "invalid"
    assert result(wall=[9], start=(0, 2), goal=np.array([2, 2])).steps == 4
    assert result(wall=iter([9]), diagonal=True).cost == pytest.approx(2 + 2**0.5)
    assert result(wall=[9], farthest=True, start=(1, 0)).steps == 3
    assert result(wall=[9], start=(1, 2)).message == "start (1, 2) is on a wall"


@pytest.mark.parametrize(
    "options",
    [
        {"start": (1,)},
        {"goal": (0.5, 1)},
        {"goal": [(0, 0), (1, 1)]},
        {"diagonal": 1},
        {"farthest": "yes"},
        {"threads": 0},
        {"format": "mystery"},
        {"max_cells": -1},
        {"select": 0},
        {"literal": "yes"},
        {"threshold": 256},
        {"executor": 4},
        {"paths": 7},
        {"radius": 0.5},
        {"radius": -1},
        {"world": True, "start": (0, "x")},
        {"moves": "king"},
        {"glob": 3},
        {"resume": True},
        {"output": "results.xlsx"},
        {"pictures": "out", "labels": "all"},
    ],
    ids=str,
)
def test_bad_arguments_are_refused_at_once(options):
    with pytest.raises(mazefast.MazeError):
        solve_files(**({"paths": "."} | options))


def test_a_file_that_vanishes_is_a_row():
    plant("d/a.map", "d/b.map", "d/c.map")
    results = solve_files("d", threads=1)
    next(results)
    os.remove("d/b.map")
    assert [(each.status, each.message) for each in results] == [
        ("invalid", "No such file or directory"),
        ("solved", ""),
    ]


@pytest.mark.parametrize(
    ("error", "message"), [(MemoryError(), "not enough memory"), (KeyError("x"), "KeyError: 'x'")], ids=str
)
def test_no_error_stops_the_run(monkeypatch, error, message):
    def fail(*args, **options):
        raise error

    monkeypatch.setattr(job, "read", fail)
    assert [each.message for each in solve_files([*plant("a.map", "b.map")])] == [message] * 2


def test_the_options_of_the_command():
    plant("d/a.map", "d/b.txt", text="3 3\n0 0 0\n0 0 0\n0 0 0\n")
    options = {"moves": mazefast.Moves(diagonal=True, diagonal_length=1), "costs": np.full((3, 3), 2), "glob": "*.map"}
    outputs = {"output": Path("results.csv"), "routes": "out", "pictures": "out", "scale": 2}
    assert [(each.steps, each.cost) for each in solve_files("d", **options, **outputs)] == [(2, 4)]
    assert sorted(os.listdir("out")) == ["a.map.json", "a.map.png"]
    plant("d/c.map")
    (result,) = solve_files("d", **options, **outputs, resume=True)
    assert (result.status, result.message) == ("invalid", "costs has shape (3, 3), and the maze has (2, 3)")
    assert [row["status"] for row in rows_of("results.csv")] == ["solved", "invalid"]
    with pytest.raises(mazefast.MazeError, match="results.csv exists"):
        solve_files("d", **outputs)
    with pytest.raises(mazefast.MazeError, match="made with --costs"):
        solve_files("d", **options | {"costs": np.ones((3, 3))}, **outputs, resume=True)


@pytest.mark.parametrize("output", [None, "results.csv"])
@pytest.mark.parametrize("costs", ["costs.csv", 2, [[1, 2], [3]], np.ones((2, 2, 3)), {(0, 1): 1, "up": 2}], ids=str)
def test_costs_that_fit_no_maze_are_refused_by_the_call(costs, output):
    with pytest.raises(mazefast.MazeError, match="costs"):
        solve_files(plant("a.map"), costs=costs, output=output)


def test_costs_by_direction_may_be_any_mapping():
    costs, names = {(0, 1): 2, (0, -1): 1, (1, 0): 3, (-1, 0): False}, plant("a.map")
    assert [each.cost for each in solve_files(names, costs=MappingProxyType(costs), output="results.csv")] == [7]
    assert not list(solve_files(names, costs=costs, output="results.csv", resume=True))


def test_a_robot_in_metres():
    path = ROOT / "examples" / "office.yaml"
    office = mazefast.load(path)
    free, start, goal = mazefast.inflate(office, 6), (-3, 1), (6.8, -2)
    route = mazefast.smooth(free, mazefast.solve(free, office.to_cell(start), office.to_cell(goal)))
    (result,) = solve_files(path, start=start, goal=goal, world=True, radius=0.3, smooth=True)
    assert (result.steps, result.cost, result.notes) == (route.steps, route.cost, office.notes)


def test_notes():
    (name,) = plant("a.txt", text="X XX\nX  X\nXX X\n")
    assert next(solve_files(name)).notes == mazefast.load(name).notes != ()


@pytest.mark.parametrize("threads", [2, 5])
def test_order_holds_as_work_moves_between_threads_and_the_caller(monkeypatch, threads):
    monkeypatch.setattr(helpers, "_WORTH_A_PROCESS", 1e9)
    names = corridors(300)
    for name in names[100:103] + names[295:]:
        mazefast.save(np.zeros((1500, 1500), bool), name)
    expected = list(solve_files("mazes", threads=1))
    assert [result.path for result in expected] == names
    assert list(solve_files("mazes", threads=threads)) == expected


@pytest.mark.skipif(not getattr(sys, "_is_gil_enabled", lambda: True)(), reason="threads do it all without a GIL")
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_long_run_gets_a_process_whose_death_costs_no_row(monkeypatch, is_killed):
    def submit(process, files):
        if len(given) == 3 and is_killed:
            process._process.kill()
        given.append(process._process)
        return original(process, files)

    given, original, names = [], helpers._Process.submit, corridors(50)
    monkeypatch.setattr(helpers._Process, "submit", submit)
    expected, since = list(solve_files(names, threads=1)), 0
    results = solve_files(itertools.cycle(names), threads=2)
    for done, result in enumerate(itertools.islice(results, 10**6)):
        assert result == expected[done % 50]
        if (since := since + (len(given) > 3)) > 10_000:
            break
    results.close()
    assert len(given) > 3
    assert given[0].returncode is not None


@pytest.mark.parametrize("threads", [1, 3])
def test_an_endless_input_streams_and_leaves_no_thread(threads):
    before = threading.active_count()
    results = solve_files(itertools.cycle(plant("a.map")), threads=threads)
    assert [result.steps for result in itertools.islice(results, 3)] == [3] * 3
    results.close()
    assert threading.active_count() == before


def test_memory_holds_names_and_no_results():
    (original,) = plant("original.map")
    for folder, count in ("few", 10), ("many", 10_000):
        os.mkdir(folder)
        for item in range(count):
            os.link(original, f"{folder}/{item:05}.map")
    assert len(list(solve_files("few"))) == 10
    results = solve_files("many", threads=2)
    tracemalloc.start()
    try:
        assert sum(1 for _ in itertools.islice(results, 3000)) == 3000
        assert tracemalloc.get_traced_memory()[0] < 120 * 10_000
    finally:
        tracemalloc.stop()


class Counting(ThreadPoolExecutor):
    tasks = files = 0

    def submit(self, work, chunk):
        self.tasks, self.files = self.tasks + 1, self.files + len(chunk)
        return super().submit(work, chunk)


def test_an_executor_gets_a_bounded_number_of_chunks_and_is_left_running():
    names = corridors(50)
    with Counting(2) as executor:
        for done, result in enumerate(itertools.islice(solve_files(itertools.cycle(names), executor=executor), 3000)):
            assert result.path == names[done % 50]
            assert executor.files - done <= 8 * 256
        assert executor.tasks < executor.files / 2
        assert executor.submit(len, "ab").result() == 2


def test_processes_in_another_folder_give_the_same_rows(tmp_path):
    names = corridors(40) + plant("broken.map", text=BROKEN) + ["absent.map"]
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, os.chdir, (tmp_path.parent,)) as executor:
        assert list(solve_files(names, executor=executor)) == list(solve_files(names))
