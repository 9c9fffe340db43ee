"""Chunks on a real Dask cluster, all on 127.0.0.1."""

import os
from pathlib import Path

import numpy as np
import pytest

import mazefast
from tests.batch.test_cluster import distributed, scheduler, start_worker  # noqa: F401
from tests.cli.running import run_here

da = pytest.importorskip("dask.array")

COSTS = np.random.default_rng(0).uniform(1, 9, (60, 60))


def test_a_field_is_the_same_when_a_worker_is_killed(scheduler, start_worker, tmp_path):  # noqa: F811
    workers, flag = [start_worker(), start_worker()], str(tmp_path / "killed")

    def read(block, block_id=None):
        """The first worker to get the middle chunk dies with it in hand."""
        if block_id == (1, 1) and not os.path.exists(flag):
            Path(flag).touch()
            os._exit(1)
        return block

    with distributed.Client(scheduler):
        costs = da.from_array(COSTS, 20).map_blocks(read, dtype=float)
        field = mazefast.distances(None, (0, 0), costs=costs, diagonal=True).compute()
        route = mazefast.solve(None, costs=costs, diagonal=True)
    assert sum(worker.poll() is not None for worker in workers) == 1
    assert field.tobytes() == mazefast.distances(None, (0, 0), costs=COSTS, diagonal=True).tobytes()
    assert route == mazefast.solve(None, costs=COSTS, diagonal=True)


def test_the_command_runs_on_a_scheduler(scheduler, start_worker, tmp_path, monkeypatch, capsys):  # noqa: F811
    from tests.terrain.rasters import write

    start_worker()
    monkeypatch.chdir(tmp_path)
    words = "--costs", write("a.tif", COSTS), "--start", "0,0", "--goal", "9,50", "--field", "a.npy", "--chunks", 30
    assert run_here(capsys, "solve", *words, "--scheduler", scheduler.scheduler_address)[0] == 0
    assert np.array_equal(np.load("a.npy"), mazefast.distances(None, (0, 0), costs=COSTS))
    assert scheduler.scheduler.n_tasks > 8
