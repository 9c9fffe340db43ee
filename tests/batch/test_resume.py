import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import mazefast
from mazefast._batch.earlier_rows import EarlierRows
from mazefast._batch.flags_file import VERSION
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

AWKWARD = ['say "a,\n', "=1+1", "+a", "-b", "@c", "line\nbreak\r", "é\u2028", "\udcff", "\\xff", "'=1+1"]

STORED = Path(__file__).parent / "stored"
STORED_FLAGS = (
    "--start 0,0 --goal 1,2 --farthest --diagonal --from matrix --wall 1 --max-cells 99 --glob *.map "
    "--routes routes --pictures pictures --scale 3 --labels xy"
)

each_kind = pytest.mark.parametrize("results", ["results.csv", "results.jsonl"])


def paths(results="results.csv"):
    return [Path(row["path"]).name for row in rows_of(results)]


def in_any_order(rows):
    return sorted(rows, key=str)


def assert_as_fresh(batch, results, *words):
    batch(*words, "-o", f"fresh-{results}", "--force")
    assert in_any_order(rows_of(results)) == in_any_order(rows_of(f"fresh-{results}"))


@each_kind
def test_a_changed_or_invalid_file_is_solved_again_and_has_one_row(batch, results):
    plant("d/a.map", "d/b.map", "d/c.map")
    plant("d/d.map", "d/e.map", text=BROKEN)
    words = "d", "d/a.map", "absent"
    batch(*words, "-o", results)
    facts = os.stat("d/a.map")
    plant("d/a.map", text=UNSOLVABLE)  # of the same size
    if os.name != "nt":  # where Python has no time of change
        os.utime("d/a.map", ns=(facts.st_atime_ns, facts.st_mtime_ns))
    plant("d/b.map", text=BROKEN)
    plant("d/d.map", "absent/f.map")
    for kept in 1, 5:
        status, _, err = batch(*words, "-o", results, "--resume")
        assert (status, f"7 files ({kept} from before)" in err) == (2, True)
        assert "3 solved, 2 unsolvable, 2 invalid" in err
        assert_as_fresh(batch, results, *words)


def test_a_ros_map_changes_with_its_image(batch):
    mazefast.save([[0, 0, 0]], "a.yaml")
    mazefast.save([[0, 1, 0]], "b.yaml")
    batch("a.yaml", "-o", "results.csv")
    assert "1 from before" in batch("a.yaml", "-o", "results.csv", "--resume")[2]
    os.replace("b.pgm", "a.pgm")
    assert batch("a.yaml", "-o", "results.csv", "--resume")[0] == 1


def test_routes_follow_their_mazes(batch):
    plant("d/a.map", "d/b.map", "d/c.map", "d/d.map")
    words = "d", "-o", "results.csv", "--routes", "out", "--resume"
    batch(*words)
    plant("d/a.map", text=UNSOLVABLE)
    plant("d/b.map", text=BROKEN)
    os.remove("out/c.map.json")
    assert "(1 from before)" in batch(*words)[2]
    assert sorted(os.listdir("out")) == ["a.map.json", "c.map.json", "d.map.json"]
    assert '"solved": false' in Path("out/a.map.json").read_text()


def test_a_deleted_file_keeps_its_row_even_if_it_is_named(batch):
    words = *plant("a.map", "b.map"), "-o", "results.csv", "--resume"
    batch(*words)
    before = Path("results.csv").read_bytes()
    os.remove("a.map")
    assert (batch(*words)[0], Path("results.csv").read_bytes()) == (0, before)


@pytest.mark.parametrize("size", [0, 20, 40])
def test_rows_without_stamps_are_solved_again(batch, size):
    words = *plant("a.map", "b.map"), "-o", "results.csv", "--resume"
    batch(*words)
    os.truncate("results.csv.stamps", size)
    assert ("from before" in batch(*words)[2]) == (size == 40)
    assert "2 files (2 from before)" in batch(*words)[2]
    assert paths() == ["a.map", "b.map"]


def test_old_results_put_back_beside_new_stamps(batch):
    words = *plant("a.map"), "-o", "results.csv", "--resume"
    batch(*words)
    old = Path("results.csv").read_bytes()
    plant("a.map", text=UNSOLVABLE)
    batch(*words)
    Path("results.csv").write_bytes(old)
    assert batch(*words)[0] == 1


@linux_only
@each_kind
@pytest.mark.parametrize("version", [1, 2])
def test_a_kill_during_a_resume_loses_no_row(batch, results, version):
    """The run cannot finish first: between its files is a pipe that stays silent."""
    shutil.copytree(STORED / f"version-{version}", ".", dirs_exist_ok=True)
    names = plant("mazes/a.map", "mazes/b, é.map", "mazes/c.map", "mazes/d.map")
    before, lines = rows_of(results, 13 + version), lines_in(results)
    os.mkfifo("mazes/pipe")
    words = "-o", results, "--resume", *STORED_FLAGS.split()
    with launch(*names[:2], "mazes/pipe", *names[2:], *words) as process:
        wait_until(lambda: lines_in(results) == lines + 2)
        process.kill()
    assert [{name: row[name] for name in before[0]} for row in rows_of(results)[:4]] == before
    os.remove(names[0])
    assert batch(*names, *words)[0] == 0
    assert sorted(paths(results)) == ["a.map", "b, é.map", "c.map", "d.map"]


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
        assert in_any_order(rows_of(results)) == in_any_order(rows), size


def test_files_of_a_renamed_folder_get_rows_of_their_own(batch):
    plant("mazes/old/a.map", "mazes/old/b.map")
    batch("mazes", "-o", "results.csv")
    os.rename("mazes/old", "mazes/new")  # which leaves their sizes and times as they were
    assert "4 files (2 from before)" in batch("mazes", "-o", "results.csv", "--resume")[2]
    assert "4 files (4 from before)" in batch("mazes", "-o", "results.csv", "--resume")[2]


def test_unchanged_files_need_no_row_parsed(batch, monkeypatch):
    plant("mazes/a.map", "mazes/=b.map", "mazes/c.map")
    batch("mazes", "-o", "results.csv")
    Path("mazes/a.map").write_text(Path("mazes/a.map").read_text() + "\n")
    batch("mazes", "-o", "results.csv", "--resume")  # which puts its row last
    monkeypatch.delattr(EarlierRows, "_by_path")
    assert "3 files (3 from before)" in batch("mazes", "-o", "results.csv", "--resume")[2]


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
        ("d", "d --smooth", "--smooth"),
        ("d", "d --radius 2", "--radius"),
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
        ("results.csv.flags", '"version": 2', '"version": 3', "made by a later mazefast"),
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
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_results_of_each_version_resume(batch, results, version):
    """Never regenerate these files: they stand for those that users hold. A new version gets a folder of its own."""
    shutil.copytree(STORED / f"version-{version}", ".", dirs_exist_ok=True)
    plant("mazes/a.map", "mazes/c.map", "mazes/e.map")
    before = rows_of(results, 13 + version)
    for kept in 2, 5:
        status, _, err = batch("mazes", "-o", results, "--resume", *STORED_FLAGS.split())
        assert (status, f"5 files ({kept} from before)" in err) == (2, True)
        assert "3 solved, 1 unsolvable, 1 invalid" in err
    assert paths(results) == ["b, é.map", "d.map", "a.map", "c.map", "e.map"]
    assert [{name: row[name] for name in before[0]} for row in rows_of(results)[:2]] == before[1::2]
    assert f'"version": {VERSION}' in Path(f"{results}.flags").read_text()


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
    assert in_any_order(rows_of(results)) == in_any_order(rows_of(f"whole-{results}"))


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
    assert sorted(row["path"] for row in rows_of(results)) == names
    assert not flags or len(os.listdir("r")) == 40
