from functools import partial

import pytest

from tests.cli.running import run_here


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def batch(capsys):
    """Runs `mazefast batch WORDS...` in this process. Gives the status, stdout and stderr."""
    return partial(run_here, capsys, "batch")
