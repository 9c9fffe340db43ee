"""Runs the command in this process, which is far quicker than the `cli` fixture."""

from mazefast._cli import main


def run_here(capsys, *words):
    """The status, stdout and stderr of `mazefast WORDS...`."""
    try:
        status = main(list(map(str, words)))
    except SystemExit as stop:
        status = stop.code
    return status, *capsys.readouterr()
