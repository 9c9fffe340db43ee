"""Folders of mazes for the tests, and the reading of their results."""

import csv
import io
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import mazefast

SOLVABLE, UNSOLVABLE, NO_START, BROKEN = (
    "2 3\n0 1 0\n0 0 0\n",
    "2 3\n0 1 0\n0 1 0\n",
    "2 2\n1 0\n0 0\n",
    "3 3\n0 1 0\n0",
)

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names, signals and limits")


def plant(*names, text=SOLVABLE):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return list(names)


def corridors(count, folder="mazes"):
    """Files that each have their own answer, so that a row in the wrong place shows."""
    names = [os.path.join(folder, f"{item:05}.map") for item in range(count)]
    for item, name in enumerate(names):
        cols = 2 + item % 97
        plant(name, text=f"2 {cols}\n" + ("0 " * cols + "\n") * 2)
    return names


def parse(text, suffix=".csv", columns=15):
    """The rows, without their times."""
    assert text.endswith("\n") or not text
    if suffix == ".csv":
        rows = list(csv.DictReader(io.StringIO(text, newline=""), strict=True))
    else:
        rows = [json.loads(line) for line in text.splitlines()]
    for row in rows:
        assert len(row) == columns
        assert float(row.pop("seconds")) >= 0
    return rows


def rows_of(path, columns=15):
    return parse(Path(path).read_bytes().decode(), Path(path).suffix, columns)


def paths_in(text):
    return [row["path"].replace(os.sep, "/") for row in parse(text)]


def launch(*words, **options):
    """`mazefast batch WORDS...` as a process."""
    environment = {**os.environ, "PYTHONPATH": str(Path(mazefast.__file__).parent.parent), **options.pop("env", {})}
    defaults = {"env": environment, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-m", "mazefast", "batch", *map(str, words)], **(defaults | options))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


def lines_in(path):
    return Path(path).read_bytes().count(b"\n") if os.path.exists(path) else 0
