"""pandas' frames as grids, NumPy's rule for copies, and a system that will start no thread."""

import io
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import mazefast
from mazefast._cli.terminal import progress

GRID = [[0, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize("dtype", ["Int64", "UInt8", "boolean", "Float32"])
def test_a_nullable_frame_is_a_grid(dtype):
    frame = pd.DataFrame(GRID).astype(dtype)
    assert mazefast.Maze(frame) == mazefast.Maze(GRID)
    assert mazefast.solve(frame).steps == 3
    frame.iloc[1, 2] = pd.NA
    with pytest.raises(mazefast.MazeError, match=r"\(1, 2\)"):
        mazefast.solve(frame)


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.0.0", reason="NumPy 1 has no such rule")
@pytest.mark.parametrize(
    "make", [mazefast.Maze, mazefast.solve, lambda grid: mazefast.Volume([grid, grid])], ids=["Maze", "Route", "Volume"]
)
def test_asarray_raises_where_it_must_copy(make):
    holder = make(GRID)
    own = np.asarray(holder)
    assert np.shares_memory(np.asarray(holder, own.dtype, copy=False), own)
    assert not np.shares_memory(np.array(holder), own)
    assert np.array_equal(np.asarray(holder, float), own)
    with pytest.raises(ValueError, match="copy"):
        np.asarray(holder, float, copy=False)


@pytest.mark.parametrize("allowed", [0, 1])
def test_work_stays_on_the_calling_thread_when_no_other_can_start(monkeypatch, tmp_path, allowed):
    mazes = [mazefast.generate((501, 501), seed=seed) for seed in range(4)]
    for at, maze in enumerate(mazes):
        mazefast.save(maze, tmp_path / f"{at}.map")
    steps, start, tries = [mazefast.solve(maze).steps for maze in mazes], threading.Thread.start, []

    def start_few(thread):
        tries.append(thread)
        if len(tries) > allowed:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_few)
    assert [result.steps for result in mazefast.solve_files(tmp_path, threads=3)] == steps
    assert [route.steps for route in mazefast.solve_many(mazes, threads=3)] == steps
    assert len(tries) > allowed


def test_a_progress_bar_needs_no_thread(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(threading.Thread, "start", refuse)
    with progress("files", 2) as advance:
        advance(2)
    assert "2/2" in terminal.getvalue()
