"""A real Dask cluster: a scheduler in this process and workers in their own, all on 127.0.0.1."""

import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import pytest

import mazefast
from mazefast._batch import cluster
from tests.batch.trees import BROKEN, corridors, launch, lines_in, parse, plant, rows_of, wait_until

distributed = pytest.importorskip("distributed")

# The scheduler's own web server stays on the loopback too, at a free port, with no dashboard.
LOCAL = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}


@pytest.fixture
def scheduler():
    with distributed.LocalCluster(n_workers=0, scheduler_port=0, silence_logs=50, **LOCAL) as local:
        yield local


@pytest.fixture
def start_worker(scheduler, tmp_path_factory):
    """Starts a worker in a folder of its own, and gives its process once it has joined."""
    workers = []

    def start():
        name = f"worker-{len(workers)}"
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--name", name]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command += ["--no-nanny", "--nthreads", "1"]
        environment = {**os.environ, "PYTHONPATH": str(Path(mazefast.__file__).parent.parent)}
        folder = tmp_path_factory.mktemp(name)
        workers.append(subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL))
        wait_until(lambda: name in scheduler.scheduler.aliases)
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        worker.wait()


def test_rows_are_the_same_when_a_worker_is_killed(scheduler, start_worker, batch):
    doomed, _ = start_worker(), start_worker()
    paths = ["mazes"] * 20
    corridors(200)
    plant("mazes/broken.map", text=BROKEN)

    with distributed.Client(scheduler, set_as_default=False) as client:
        results = mazefast.solve_files(paths, executor=client.get_executor(pure=False))
        rows = list(islice(results, 500))
        doomed.kill()
        assert rows + list(results) == list(mazefast.solve_files(paths))

    status, out, _ = batch("mazes", "--scheduler", scheduler.scheduler_address, "--routes", "routes")
    assert (status, parse(out)) == (2, parse(batch("mazes")[1]))
    assert len(os.listdir("routes")) == 200


def test_a_lost_scheduler_ends_a_run_that_can_be_resumed(scheduler, start_worker, batch):
    paths = ["mazes"] * 50
    names = corridors(200)
    with launch(*paths, "-o", "results.csv", "--scheduler", scheduler.scheduler_address) as process:
        try:
            assert "waiting for a worker" in process.stderr.readline()
            worker = start_worker()
            wait_until(lambda: lines_in("results.csv") > 1)
            worker.kill()
            scheduler.close()
            assert process.wait(60) == 2
            assert process.stderr.read().startswith("mazefast: lost the Dask scheduler")
        finally:
            process.kill()
    assert batch(*paths, "-o", "results.csv", "--resume")[0] == 0
    assert [row["path"] for row in rows_of("results.csv")] == names * 50


def test_a_file_that_kills_every_worker_costs_one_row():
    class Fragile(ThreadPoolExecutor):
        def submit(self, work, chunk):
            def attempt():
                if any("00005" in file.path for file in chunk):
                    raise distributed.KilledWorker("chunk", None, 3)
                return work(chunk)

            return super().submit(attempt)

    corridors(12)
    with Fragile(2) as executor:
        statuses = [result.status for result in mazefast.solve_files("mazes", executor=executor)]
    assert statuses == ["solved"] * 5 + ["invalid"] + ["solved"] * 6


@pytest.mark.parametrize("failures", [1, 2])
def test_a_task_that_the_executor_fails_gets_one_more_try(failures):
    left = iter(range(failures))

    class Flaky(ThreadPoolExecutor):
        def submit(self, work, chunk):
            def attempt():
                if any("00005" in file.path for file in chunk) and next(left, None) is not None:
                    raise ValueError("the result was lost")
                return work(chunk)

            return super().submit(attempt)

    corridors(12)
    with Flaky(2) as executor:
        results = mazefast.solve_files("mazes", executor=executor)
        if failures == 1:
            assert list(results) == list(mazefast.solve_files("mazes"))
        else:
            with pytest.raises(ValueError, match="the result was lost"):
                list(results)


def test_no_scheduler(batch, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, err = batch(*plant("a.map"), "-o", "r.csv", "--scheduler", f"127.0.0.1:{closed.getsockname()[1]}")
    assert (status, err.count("\n"), os.path.exists("r.csv")) == (2, 1, False)
    assert "no Dask scheduler answers" in err


def test_without_dask(batch, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install 'mazefast[dask]'" in batch(*plant("a.map"), "--scheduler", "unused")[2]


def test_a_malformed_address(cli):
    run = cli("batch", *plant("a.map"), "--scheduler", "bogus://127.0.0.1")
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
