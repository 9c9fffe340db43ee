import pytest

from mazefast._cli import main


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def batch(capsys):
    """Runs `mazefast batch WORDS...` in this process. Gives the status, stdout and stderr."""

    def run(*words):
        try:
            status = main(["batch", *map(str, words)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
