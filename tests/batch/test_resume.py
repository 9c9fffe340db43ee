import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.batch.trees import (
    BROKEN,
    UNSOLVABLE,
    corridors,
    launch,
    lines_in,
    linux_only,
    plant,
    rows_of,
    wait_until,
)

AWKWARD = ['say "a,\n', "=1+1", "+a", "-b", "@c", "line\nbreak\r", "é\u2028", os.fsdecode(b"\xff"), "\\xff", "'=1+1"]

each_kind = pytest.mark.parametrize("results", ["results.csv", "results.jsonl"])


def paths(results="results.csv"):
    return [Path(row["path"]).name for row in rows_of(results)]


@linux_only
@each_kind
def test_results_cut_anywhere_are_completed(batch, results):
    names = plant(*AWKWARD) + plant("broken", text=BROKEN) + AWKWARD[:1]
    words = "-o", results, "--resume", "-j", 1, "--", *names
    batch(*words)
    whole, rows = Path(results).read_bytes(), rows_of(results)
    assert len(rows) == len(names)
    near_newlines = {at + step for at, byte in enumerate(whole) if byte in b"\n\xc3" for step in (0, 1, 2)}
    for size in sorted({*range(0, len(whole), 29), *near_newlines}):
        Path(results).write_bytes(whole[:size])
        assert batch(*words)[0] == 2
        assert rows_of(results) == rows, size


@each_kind
def test_files_that_come_and_go(batch, results):
    plant("d/b.map", "d/d.map")
    plant("d/c.map", text=UNSOLVABLE)
    batch("d", "-o", results)
    before = Path(results).read_bytes()
    plant("d/a.map", "d/e.map")
    os.remove("d/c.map")
    status, _, err = batch("./d/", "-o", results, "--resume", "-j", 3)
    assert status == 1
    assert "5 files (3 from before)" in err
    assert "4 solved, 1 unsolvable" in err
    assert Path(results).read_bytes().startswith(before)
    assert paths(results) == ["b.map", "c.map", "d.map", "a.map", "e.map"]


def test_more_directories_can_be_added(batch):
    plant("d/a.map", "e/b.map")
    batch("d", "-o", "results.csv")
    assert batch("d", "e", "-o", "results.csv", "--resume")[0] == 0
    assert paths() == ["a.map", "b.map"]


def test_results_can_move_with_the_mazes_or_without(batch, monkeypatch):
    plant("old/d/a.map")
    monkeypatch.chdir("old")
    batch("d", "-o", "results.csv")
    for name in "results.csv", "results.csv.flags":
        shutil.copy(name, "..")
    assert batch("d", "-o", "../results.csv", "--resume")[0] == 0
    shutil.copytree(".", "../new")
    monkeypatch.chdir("../new")
    assert batch("d", "-o", "results.csv", "--resume")[0] == 0
    assert paths() == ["a.map"]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("d", "d --diagonal", "made without --diagonal, and this run is with --diagonal"),
        ("d --farthest", "d", "made with --farthest, and this run is without --farthest"),
        ("d --start 0,0", "d --start 1,0", "made with --start 0,0, and this run is with --start 1,0"),
        ("d", "d --goal 0,0", "--goal"),
        ("d", "d --from matrix", "--from"),
        ("d", "d --wall 1", "--wall"),
        ("d", "d --max-cells 50", "--max-cells"),
        ("d", "d --glob *.map", "--glob"),
        ("d", "d --routes out", "--routes"),
        ("d --pictures out", "d --pictures out --scale 2", "--scale"),
        ("d", "e", "holds the files in d, not e"),
        ("d --routes out", "d e --routes out", "holds the files in d, not ."),
        ("d", "HERE/d", "made with relative paths"),
        ("HERE/d", "d", "made with absolute paths"),
    ],
)
def test_other_flags_are_refused(batch, first, second, message):
    def run(words, *more):
        return batch(*(word.replace("HERE", os.getcwd()) for word in words.split()), "-o", "results.csv", *more)

    plant("d/a.map", "e/a.map")
    run(first)
    before = Path("results.csv").read_bytes()
    status, _, err = run(second, "--resume")
    assert (status, Path("results.csv").read_bytes()) == (2, before)
    assert message in err
    assert run(first, "--resume")[0] == 0


def test_another_working_directory_is_refused(batch, monkeypatch):
    plant("d/a.map")
    batch("d", "-o", "results.csv")
    monkeypatch.chdir("d")
    assert "relative paths" in batch(".", "-o", "../results.csv", "--resume")[2]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("results.csv.flags", '"version": 1', '"version": 2', "made by a later mazefast"),
        ("results.csv.flags", '"flags": {', '"flags": {"novel": 1,', "made with --novel 1"),
        ("results.csv.flags", "{", "[" * 5000, "is damaged"),
        ("results.csv.flags", '"folder"', '"fold"', "is damaged"),
        ("results.csv", "path,", "file,", "line 1: not the header"),
        ("results.csv", "b.map,solved", "b.map", "line 3: a damaged row"),
        ("results.jsonl", "solved", "sold", "line 1: a damaged row"),
        ("results.jsonl", '{"path": "b', '"b', "line 2: a damaged row"),
    ],
    ids=range(8),
)
def test_damage_is_refused_and_left_alone(batch, name, old, new, message):
    results = Path(name.removesuffix(".flags"))
    words = *plant("a.map", "b.map", "c.map"), "-o", results, "--resume"
    batch(*words)
    Path(name).write_bytes(Path(name).read_bytes().replace(old.encode(), new.encode()))
    before = results.read_bytes()
    status, _, err = batch(*words)
    assert (status, results.read_bytes()) == (2, before)
    assert message in err


@each_kind
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text + b"\n",
        lambda text: b"\xef\xbb\xbf" + (text + b"\n").replace(b"\n", b"\r\n"),
    ],
    ids=["CRLF", "BOM", "empty last line", "all three"],
)
def test_results_that_an_editor_saved_resume(batch, results, edit):
    names = plant("a.map", "b.map", "c.map")
    batch(*names[:2], "-o", results)
    Path(results).write_bytes(edit(before := Path(results).read_bytes()))
    for kept in 2, 3:
        status, _, err = batch(*names, "-o", results, "--resume")
        assert (status, f"3 files ({kept} from before)" in err) == (0, True)
    assert Path(results).read_bytes().startswith(edit(before).rstrip())
    assert Path(results).read_bytes().count(b"\n") == before.count(b"\n") + 1


@each_kind
def test_results_of_version_1_resume(batch, results):
    """Never regenerate these files: they stand for those that users hold. A new version gets a folder of its own."""
    shutil.copytree(Path(__file__).parent / "stored" / "version-1", ".", dirs_exist_ok=True)
    plant("mazes/a.map", "mazes/b, é.map", "mazes/c.map", "mazes/d.map", "mazes/e.map")
    before = Path(results).read_bytes()
    flags = "--start 0,0 --goal 1,2 --farthest --diagonal --from matrix --wall 1 --max-cells 99 --glob *.map"
    outputs = "--routes routes --pictures pictures --scale 3 --labels xy"
    status, _, err = batch("mazes", "-o", results, "--resume", *flags.split(), *outputs.split())
    assert status == 2
    assert "2 solved, 1 unsolvable, 1 bad-endpoints, 1 invalid" in err
    assert Path(results).read_bytes().startswith(before)
    assert paths(results) == ["a.map", "b, é.map", "c.map", "d.map", "e.map"]


@linux_only
@pytest.mark.parametrize(
    ("results", "threads", "blow"),
    [("results.csv", 1, "SIGINT"), ("results.jsonl", 2, "SIGINT"), ("results.csv", 2, "SIGKILL")],
)
def test_a_killed_run_is_completed(batch, results, threads, blow):
    """The run cannot finish first: its last input is a stdin that stays silent."""
    names = corridors(200) * 10
    with launch(*names, "-", "-o", results, "-j", threads, stdin=subprocess.PIPE) as process:
        wait_until(lambda: lines_in(results) > 100)
        process.send_signal(getattr(signal, blow))
        assert process.wait(60) == (130 if blow == "SIGINT" else -9)
        assert ("--resume" in process.stderr.read()) == (blow == "SIGINT")
    assert batch(*names, "-o", results, "--resume")[0] == batch(*names, "-o", f"whole-{results}")[0] == 0
    assert rows_of(results) == rows_of(f"whole-{results}")


@linux_only
def test_rows_reach_the_file_as_they_finish_and_a_second_run_is_kept_out(batch):
    names = plant("a.map", "b.map")
    with launch(*names, "-", "-o", "results.csv", stdin=subprocess.PIPE) as process:
        wait_until(lambda: lines_in("results.csv") == 3)
        for flag in "--resume", "--force":
            assert "being written by another batch" in batch(*names, "-o", "results.csv", flag)[2]
        process.communicate(UNSOLVABLE)
    assert paths() == ["a.map", "b.map", "-"]


@linux_only
@pytest.mark.parametrize(
    ("results", "room", "flags"),
    [
        ("results.csv", 20, []),
        ("results.csv", 1000, []),
        ("results.jsonl", 3000, []),
        ("r.csv", 700, ["--routes", "r"]),
    ],
)
def test_a_full_disk_stops_the_run_and_tears_nothing(batch, results, room, flags):
    import resource

    names = corridors(40)
    plant(names[3], text="1 200\n" + "0 " * 200)  # its route file is the first thing not to fit

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with launch("mazes", "-o", results, *flags, preexec_fn=fill_disk, env={"PYTHONDONTWRITEBYTECODE": "1"}) as process:
        (message,) = process.communicate()[1].splitlines()
    assert process.returncode == 2
    assert "File too large" in message
    assert len(rows_of(results)) < 40
    assert batch("mazes", "-o", results, "--resume", *flags)[0] == 0
    assert [row["path"] for row in rows_of(results)] == names
    assert not flags or len(os.listdir("r")) == 40
