"""What all commands share."""

import json
import os
import sys

import pytest

import mazefast
from mazefast._base.advice import as_flags
from tests.cli.running import run_here
from tests.conftest import ROOT


@pytest.fixture(autouse=True)
def maze_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maze.map").write_text("2 3\n0 1 0\n0 0 0\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs preexec_fn")
@pytest.mark.parametrize("closed", [1, 2])
@pytest.mark.parametrize(
    ("words", "status"), [("solve", 0), ("solve absent.map", 2), ("generate 3 3", 0), ("batch maze.map", 0)]
)
def test_a_closed_stream_changes_nothing_else(cli, closed, words, status):
    run = cli(*words.split(), preexec_fn=lambda: os.close(closed))
    assert run.returncode == status
    assert "Traceback" not in run.stderr
    assert "mazefast:" not in run.stdout


@pytest.mark.parametrize("words", ["solve", "route 3 3", "batch maze.map"])
@pytest.mark.parametrize("flag", ["--labels=steps", "--scale=4"])
def test_a_drawing_flag_without_a_picture_gets_a_note(capsys, words, flag):
    status, _, err = run_here(capsys, *words.split(), flag)
    assert status == 0
    assert f"{flag.partition('=')[0]} does nothing without --picture" in err


@pytest.mark.parametrize(
    "words",
    [
        *(f"solve x.txt --format {format}" for format in ("text", "json", "cells", "moves", "field", "report")),
        "convert x.txt x.map",
        "render x.txt x.png",
    ],
)
def test_notes_go_to_stderr(capsys, tmp_path, words):
    (tmp_path / "x.txt").write_text("X XX\nX  X\nXX X\n")
    notes = [as_flags(note) for note in mazefast.load("x.txt").notes]
    status, out, err = run_here(capsys, *words.split())
    assert notes
    assert (status, err) == (0, "".join(f"mazefast: note: {note}\n" for note in notes))
    assert "json" not in words or json.loads(out)["notes"] == notes


@pytest.mark.parametrize(
    ("word", "unwanted"),
    [
        ("--version", "numpy"),
        ("--help", "numpy"),
        ("solve", "PIL yaml rich json concurrent.futures mazefast._pictures.picture"),
    ],
)
def test_a_command_imports_only_what_it_needs(cli, word, unwanted):
    run = cli(word, env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert (run.returncode, "argparse" in imported) == (0, True)
    assert not imported & set(unwanted.split())
