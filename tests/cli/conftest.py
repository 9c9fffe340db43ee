import pytest

import mazefast
from tests.cli.running import run_here
from tests.grids import drawn


@pytest.fixture
def solve(tmp_path, monkeypatch, capsys):
    """Runs `mazefast solve WORDS...` in this process, with `maze` as maze.map. Gives status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(maze, *words):
        if maze is not None:
            mazefast.save(drawn(maze) if isinstance(maze, str) else maze, "maze.map")
        return run_here(capsys, "solve", *words)

    return run
