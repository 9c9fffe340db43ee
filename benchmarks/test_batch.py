"""Whole directories of files, against merely reading them; two threads against one; a resume against a first run."""

import contextlib
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import mazefast
from mazefast._bench import textbook
from mazefast._cli import main

KINDS = 4  # different mazes in a folder; the other files are copies


def folder_of(factory, count, side):
    """The folder, its files in order, and the steps through each."""
    folder = factory.mktemp("mazes")
    mazes = [mazefast.generate((side, side), ("backtracker", "kruskal")[seed % 2], seed=seed) for seed in range(KINDS)]
    steps = [len(textbook.route(maze.walls.view(np.uint8), maze.start, maze.goal)) - 1 for maze in mazes]
    files = [folder / f"{item:05}.map" for item in range(count)]
    for item, file in enumerate(files):
        if item < KINDS:
            mazefast.save(mazes[item], file)
        else:
            shutil.copyfile(files[item % KINDS], file)
    return folder, files, [steps[item % KINDS] for item in range(count)]


@pytest.fixture(scope="module")
def large(tmp_path_factory, size):
    folder, files, steps = folder_of(tmp_path_factory, size(200, quick=8), size(1001))
    yield folder, files, steps
    for file in files:
        file.unlink()


@pytest.fixture(scope="module")
def small(tmp_path_factory, size):
    return folder_of(tmp_path_factory, size(100_000, quick=100), 21)


def solver(folder, threads):
    return lambda: [result.steps for result in mazefast.solve_files(folder, threads=threads)]


def test_large_files(versus, large):
    folder, files, steps = large
    versus(
        solver(folder, 1),
        lambda: [np.loadtxt(file, np.uint8, skiprows=1) for file in files[:KINDS]],
        scale=len(files) / KINDS,
        check=lambda ours, _: ours == steps,
        against="np.loadtxt alone",
        target=3,
        rounds=3,
    )


def test_small_files(versus, small):
    folder, files, steps = small
    versus(
        solver(folder, None),
        lambda: [file.read_bytes() for file in files],
        check=lambda ours, _: ours == steps,
        against="Path.read_bytes alone",
        target=0.35,
        rounds=3,
    )


@pytest.mark.parametrize(("files", "target"), [("large", 1.7), ("small", 1.7)])
def test_two_threads(versus, request, files, target):
    folder, _, steps = request.getfixturevalue(files)
    versus(
        solver(folder, 2),
        solver(folder, 1),
        check=lambda two, one: two == one == steps,
        against="one thread",
        target=target,
        rounds=3,
        group=files,
    )


def test_resume(versus, small, tmp_path):
    """Over files that have not changed, against the run that solved them."""
    folder, files, _ = small

    def run(**how):
        return lambda: sum(1 for _ in mazefast.solve_files(folder, output=tmp_path / "results.csv", **how))

    run()()
    versus(
        run(resume=True),
        run(force=True),
        check=lambda again, first: (again, first) == (0, len(files)),
        against="the first run",
        target=3,
        rounds=2,
    )


def test_start_up(versus, size, tmp_path):
    """The whole command on a small file, against a process that only imports NumPy."""
    mazefast.save(maze := mazefast.generate((21, 21), seed=1), tmp_path / "maze.map")
    settings = os.environ | {"PYTHONPATH": os.path.dirname(mazefast.__path__[0]), "PYTHONDONTWRITEBYTECODE": ""}

    def process(*words):
        return lambda: subprocess.check_output([sys.executable, *words], cwd=tmp_path, env=settings)

    versus(
        process("-m", "mazefast", "solve", "maze.map"),
        process("-c", "import numpy"),
        check=lambda ours, _: b"solved in %d steps" % mazefast.solve(maze).steps in ours,
        against="importing NumPy",
        target=0.75,
        rounds=size(8, quick=1),
    )


def test_report(versus, size, tmp_path):
    """`mazefast solve --format report`, against NumPy writing the same two tables."""
    maze = mazefast.generate((size(1001), size(1001)), seed=1)
    mazefast.save(maze, tmp_path / "maze.map")
    table = textbook.field(maze.walls.view(np.uint8), maze.start, maze.goal).clip(0)

    def ours():
        with open(tmp_path / "ours", "w") as out, contextlib.redirect_stdout(out):
            main(["solve", os.fspath(tmp_path / "maze.map"), "--format", "report"])

    def numpy():
        with open(tmp_path / "numpy", "w") as out:
            for grid, format in (maze.walls, "%d"), (table, "%3d"):
                np.savetxt(out, grid, format, newline=" \n")
                out.write("-" * 40 + "\n")

    def same_tables(*_):
        return (tmp_path / "ours").read_text().startswith((tmp_path / "numpy").read_text())

    versus(ours, numpy, check=same_tables, against="np.savetxt", rounds=3)
