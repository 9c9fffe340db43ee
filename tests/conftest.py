import os
import signal
import subprocess
import sys
from collections import defaultdict
from math import ceil
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, settings

import mazefast
from mazefast._native import tuned
from mazefast._search import plan

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A background job starts with Ctrl-C ignored, and would pass that on to the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).resolve().parent.parent


def pytest_addoption(parser):
    parser.addoption("--brief", action="store_true", help="run a sample of each test's cases, for slow platforms")


def pytest_configure(config):
    if config.getoption("brief"):
        settings.register_profile("brief", settings.get_profile("seeded"), max_examples=8)
        settings.load_profile("brief")


def pytest_collection_modifyitems(config, items):
    """--brief keeps one in eight of a test's cases, and at least one, for each kernel and build that it forces."""
    if not config.getoption("brief"):
        return
    groups = defaultdict(list)
    for item in items:
        params = item.callspec.params if hasattr(item, "callspec") else {}
        groups[item.path, item.originalname, str(params.get("kernel")), params.get("cpu_path")].append(item)
    kept = {item for group in groups.values() for item in Random(0).sample(group, ceil(len(group) / 8))}
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]


@pytest.fixture(params=tuned.PATHS)
def cpu_path(request):
    """Runs the test once on each build of the kernels that this CPU can run."""
    before = tuned.path
    tuned.use(request.param)
    yield request.param
    tuned.use(before)


@pytest.fixture(scope="session")
def public_data():
    """The folder of public maze files, which are not part of the project."""
    folder = Path(os.environ.get("MAZEFAST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public maze files are absent; set MAZEFAST_DATA to their folder")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Runs `mazefast WORDS...` as a process in the test's own folder, with text in and out."""
    environment = {**os.environ, "PYTHONPATH": str(Path(mazefast.__file__).parent.parent)}

    def run(*words, **options):
        defaults = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True, "timeout": 120}
        return subprocess.run([sys.executable, "-m", "mazefast", *map(str, words)], **(defaults | options))

    return run


@pytest.fixture(params=[None, *(name for name in plan.CHOICES if name.startswith("unit"))])
def kernel(request, cpu_path):
    """Runs the test with each kernel of the plain search forced, on each build."""
    with plan.forced(request.param):
        yield request.param
