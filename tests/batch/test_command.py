import csv
import json
import os
import re
import subprocess
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast._base.advice import as_flags
from tests.batch.trees import (
    BROKEN,
    NO_START,
    SOLVABLE,
    UNSOLVABLE,
    corridors,
    launch,
    linux_only,
    parse,
    paths_in,
    plant,
    rows_of,
)
from tests.cli.running import run_here
from tests.conftest import ROOT


def test_csv_in_a_pipe(batch):
    status, out, err = batch(*plant("a.map"))
    assert status == 0
    assert re.fullmatch(
        "path,status,format,rows,cols,open_cells,start_row,start_col,goal_row,goal_col,steps,cost,seconds,message,notes\n"
        r"a.map,solved,matrix,2,3,5,0,0,1,2,3,3.0,\d+\.\d{6},,\n",
        out,
    )
    assert re.fullmatch(r"1 file in [\d.]+ s: 1 solved\n", err)


def test_json_lines(batch):
    assert batch(*plant("a.map", text=UNSOLVABLE), "-o", "results.jsonl")[:2] == (1, "")
    (row,) = rows_of("results.jsonl")
    assert list(row.values()) == ["a.map", "unsolvable", "matrix", 2, 3, 4, 0, 0, 1, 2, None, None, "", []]


@pytest.mark.parametrize(("text", "status"), [(SOLVABLE, 0), (UNSOLVABLE, 1), (NO_START, 2), (BROKEN, 2)])
def test_the_status_is_the_worst_of_the_files(batch, text, status):
    assert batch(*plant("a.map", text=text), *plant("b.map"))[0] == status


def test_stdin(cli):
    run = cli("batch", *plant("a.map"), "-", "a.map", "-j", 2, input=UNSOLVABLE)
    assert [row["status"] for row in parse(run.stdout)] == ["solved", "unsolvable", "solved"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["empty"], "found no maze files; passed over 1: 1 not a maze"),
        (["empty", "-o", "old.csv", "--force"], "found no maze files"),
        (["a.map", "-o", "old.csv"], "old.csv exists, and --resume completes it; --force replaces it"),
        (["a.map", "-o", "old.csv", "--resume"], "cannot be resumed without old.csv.flags"),
        (["a.map", "-o", "old.csv", "--resume", "--force"], "cannot be resumed"),
        (["old.csv", "-o", "old.csv", "--force"], "found no maze files; passed over 1: 1 batch output"),
        (["a.map", "-o", "old.csv", "--force", "--from", "mystery"], "mystery"),
        (["a.map", "-o", "old.csv", "--force", "--routes", "a.map"], "exists"),
        (["a.map", "--resume"], "--resume needs the results file"),
        (["a.map", "-o", "results.xlsx"], "ends in .csv or .jsonl"),
        (["a.map", "-o", "absent/results.csv"], "No such file"),
        (["a.map", "-o", ""], "--output needs a name"),
        (["a.map", "--start", "0,0,0"], "a batch is of 2-D mazes"),
        (
            ["a.map", "--radius", "0.3"],
            "--radius 0.3 is in cells, and half a cell or less closes none; for metres add --world",
        ),
        (["a.map", "-j", "0"], "-j must be a whole number of at least 1"),
    ],
)
def test_bad_usage_is_one_line_and_costs_no_results(batch, words, message):
    plant("a.map", "empty/notes.md", "old.csv")
    status, out, err = batch(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert Path("old.csv").read_text() == SOLVABLE


def test_force_replaces_the_results(batch):
    plant("old.csv")
    assert batch(*plant("a.map"), "-o", "old.csv", "--force")[0] == 0
    assert [row["path"] for row in rows_of("old.csv")] == ["a.map"]


def test_routes_and_pictures_mirror_the_input(batch, cli):
    plant("in/x/a.map", "in/x/a.txt", "in/y/a.map")
    plant("in/y/b.map", text=UNSOLVABLE)
    plant("in/y/c.map", text=NO_START)
    batch("in/x", "in/y", "--routes", "out", "--pictures", "out", "--scale", 4)
    made = {path.relative_to("out").as_posix() for path in Path("out").rglob("*.*")}
    assert made == {name + end for name in ("x/a.map", "x/a.txt", "y/a.map", "y/b.map") for end in (".json", ".png")}
    assert Path("out/x/a.map.json").read_text() == cli("solve", "in/x/a.map", "--format", "json").stdout
    assert json.loads(Path("out/y/b.map.json").read_text())["route"] is None
    with Image.open("out/x/a.map.png") as picture:
        assert picture.size == (12, 8)


def test_labels_make_the_pictures_pages(batch):
    assert batch(*plant("a.map"), "--pictures", "out", "--labels", "xy")[0] == 0
    page = Path("out/a.map.html").read_text(encoding="utf-8")
    assert "<table" in page
    assert "<title>a.map</title>" in page


@linux_only
def test_a_name_too_long_for_its_route_file_stops_nothing(batch):
    status, out, err = batch(*plant("a" * 251 + ".map", "b.map"), "--routes", "out")
    assert status == 2
    assert [(row["steps"], row["message"]) for row in parse(out)] == [
        ("3", "no route file: File name too long"),
        ("3", ""),
    ]
    assert "1 without a route file" in err


@linux_only
def test_names_stay_text(batch):
    formulas = ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", " =1"]
    others = ['a,"b"', "a\nb", "a\rb", "a;=1", "é"]
    out = batch("--", *plant(*formulas, *others, os.fsdecode(b"\xff.map")))[1]
    assert paths_in(out) == [*("./" + name for name in formulas), *others, "\\xff.map"]
    assert '"a;=1"' in out


@linux_only
def test_a_terminal_gets_a_table_and_a_bar():
    plant("d/a.map", "d/" + "long" * 30 + "\x1b[2J.map")
    plant("d/y.map", text=NO_START)
    plant("d/z.map", text=BROKEN)
    screen, terminal = os.openpty()
    with launch(
        "d", stdin=subprocess.DEVNULL, stdout=terminal, stderr=terminal, env={"TERM": "xterm", "NO_COLOR": "1"}
    ):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while data := os.read(screen, 4096):
                shown += data
    os.close(screen)
    assert not re.search(rb"\x1b\[(2J|[\d;]+m)", shown)
    text = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown.decode())
    assert re.search(r"path +status +format +size +steps +ms\r\nd/a.map +solved +matrix +2 x 3 +3 ", text)
    assert re.search(r"\n\.\.\.\w+\\x1b\[2J.map +solved", text)
    assert re.search(r"\n  the maze has no start.{1,57}\r\n  \S", text)  # wrapped, for a screen of 80
    assert "files/s" in text
    assert text.endswith(": 2 solved, 1 bad-endpoints, 1 invalid\r\n")


def test_no_timer_prints_while_the_bar_ends(batch, monkeypatch):
    @contextmanager
    def progress(unit, total):
        yield lambda done: None
        timers.extend(thread for thread in threading.enumerate() if isinstance(thread, threading.Timer))

    timers = []
    monkeypatch.setattr("mazefast._cli.batch.progress", progress)
    monkeypatch.setattr("mazefast._cli.batch_streams._DELAY", 60)
    assert paths_in(batch(*plant("a.map"))[1]) == ["a.map"]
    assert not timers


def test_a_closed_pipe_ends_quietly():
    corridors(50)
    with launch(*["mazes"] * 100) as process:
        assert process.stdout.readline().startswith("path,")
        process.stdout.close()
        assert process.stderr.read() == ""


def test_every_public_maze_has_its_row(batch, public_data):
    batch(public_data, "-o", "results.csv")
    statuses = {Path(row["path"]).relative_to(public_data).as_posix(): row["status"] for row in rows_of("results.csv")}
    with open(public_data / "EXPECTED.tsv", encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            assert row["file"] in statuses
            assert row["flags"] or statuses[row["file"]] in row["status"].split("|")
    assert not [name for name in statuses if name.endswith((".scen", ".pgm"))]


def test_rows_reach_a_pipe_while_the_next_file_is_awaited():
    with launch(*plant("a.map"), "-", stdin=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith("path,")
        assert process.stdout.readline().startswith("a.map,solved,")
        process.communicate(SOLVABLE)


def test_notes_are_the_last_column_and_are_in_each_route_file(batch):
    (name,) = plant("a.txt", text="X XX\nX  X\nXX X\n")
    notes = [as_flags(note) for note in mazefast.load(name).notes]
    _, out, err = batch(name, "--routes", "out")
    batch(name, "-o", "results.jsonl")
    assert notes
    assert list(parse(out)[0].items())[-1] == ("notes", " | ".join(notes))
    assert rows_of("results.jsonl")[0]["notes"] == json.loads(Path("out/a.txt.json").read_text())["notes"] == notes
    assert "1 with notes" in err


def test_a_batch_takes_the_search_flags_of_solve(batch, capsys):
    office = ROOT / "examples" / "office.yaml"
    np.save("costs.npy", np.random.default_rng(1).integers(1, 3, mazefast.load(office).shape))
    flags = [
        "--world",
        "--start",
        "-3,1",
        "--goal",
        "6.8,-2",
        "--radius",
        "0.3",
        "--diagonal",
        "--smooth",
        "--costs",
        "costs.npy",
    ]
    (row,) = parse(batch(office, *flags, "--routes", "out")[1])
    alone = run_here(capsys, "solve", office, *flags, "--format", "json")[1]
    assert Path("out/office.yaml.json").read_text() == alone
    assert [int(row["steps"]), float(row["cost"])] == [json.loads(alone)[key] for key in ("steps", "cost")]
    assert "closes none" in parse(batch(office, *flags, "--radius", 0.02)[1])[0]["message"]
