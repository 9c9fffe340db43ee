"""No command replaces one of its inputs, or a file that the user did not name, without --force."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

import mazefast
from tests.cli.running import run_here

MAZE = "2 3\n0 1 0\n0 0 0\n"
SCAN = b"P5\n3 2\n255\n\xfe\x00\xcd\xfe\xfe\xfe"
MAP = "image: scan.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for folder in "s", "five":
        os.mkdir(folder)
    for name in (
        "a.map",
        "s/m.map",
        "s/m.map.json",
        "grid.txt",
        "r.csv.flags",
        *(f"five/maze_000{i}.map" for i in range(5)),
    ):
        Path(name).write_text(MAZE)
    for name in "scan.pgm", "lab.pgm":
        Path(name).write_bytes(SCAN)
    Path("map.yaml").write_text(MAP)
    Path("a.scen").write_text("version 1\n0\tgrid.txt\t3\t2\t0\t0\t0\t1\t1\n")
    np.savez("set.npz", walls=np.zeros((3, 2, 3), bool))
    for name in "a.png", "s/m.map.png":
        mazefast.save(mazefast.load("a.map"), name)
    (os.link if os.name == "nt" else os.symlink)("a.map", "link.map")
    return lambda line: run_here(capsys, *line.split())


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "victim"),
    [
        ("convert scan.pgm scan.yaml --literal", "scan.pgm"),
        ("convert set.npz set.npz --select 1", "set.npz"),
        ("convert a.map ./a.map --to ascii", "a.map"),
        ("convert a.map link.map --to ascii", "link.map"),
        ("convert a.map lab.yml", "lab.pgm"),
        ("convert a.map lab --to ros", "lab.pgm"),
        ("convert map.yaml scan.yaml", "scan.pgm"),
        ("convert map.yaml scan.pgm --to ascii --walls-only", "scan.pgm"),
        ("generate 5 5 -o lab.yaml", "lab.pgm"),
        ("generate 5 5 --count 2 -o five", "maze_000"),
        ("generate 5 5 --count 2 -o five --to ascii", "maze_000"),
        ("route 3 3 --maze lab.yaml", "lab.pgm"),
        ("render a.png a.png", "a.png"),
        ("solve a.png --picture a.png", "a.png"),
        ("solve a.map --costs grid.txt --picture grid.txt", "grid.txt"),
        ("scen a.scen -o a.scen", "a.scen"),
        ("scen a.scen -o grid.txt", "grid.txt"),
        ("bench a.map --json a.map", "a.map"),
        ("bench five --json five/maze_0003.map", "maze_0003.map"),
        ("batch s --pictures s", "m.map.png"),
        ("batch s --routes s", "m.map.json"),
        ("batch a.map -o r.csv", "r.csv.flags"),
    ],
)
def test_a_file_is_kept_unless_forced(run, line, victim):
    before = contents()
    status, out, err = run(line)
    assert (status, contents()) == (2, contents() | before if line.startswith("batch s") else before)
    assert victim in out + err
    assert "--force replaces it" in out + err
    if not line.startswith("bench") and "--costs" not in line:
        assert run(line + " --force")[0] == 0
        assert contents() != before


def test_stdin_is_an_input(cli, run):
    with open("a.map") as maze:
        result = cli("convert", "-", "a.map", "--to", "ascii", stdin=maze)
    assert (result.returncode, Path("a.map").read_text()) == (2, MAZE)


@pytest.mark.parametrize("line", ["convert a.map new.yaml", "convert a.map grid.txt", "batch a.map --routes out"])
def test_what_the_user_names_can_be_written_again(run, line):
    assert [run(line)[0], run(line)[0]] == [0, 0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/null")
def test_a_device_takes_any_number_of_outputs(run):
    os.symlink(os.devnull, "null.png")
    assert run("route 3 3 --maze null.png --picture null.png")[0] == 0


def test_force_replaces_a_whole_run_of_mazes(run):
    Path("five/notes.md").touch()
    assert run("generate 5 5 --count 2 -o five --force")[0] == 0
    assert sorted(os.listdir("five")) == ["maze_0000.map", "maze_0001.map", "notes.md"]


def test_resume_is_no_licence_to_replace_a_maze(run):
    before = contents()
    for _ in range(2):
        assert run("batch s --pictures s -o new.csv --resume")[0] == 2
    assert before.items() <= contents().items()


@pytest.mark.parametrize("flags", ["", "--costs grid.txt --allow-zero", "--hexagonal axial"])
@pytest.mark.parametrize("folder", ["s", "s/out"])
def test_a_maze_with_the_name_of_an_output_has_a_row(run, folder, flags):
    os.mkdir("s/out")
    for name in "m.map.json", "m.map.png":
        os.rename(f"s/{name}", f"{folder}/{name}")
    for _ in range(2):  # the second run meets the outputs of the first
        out = run(f"batch s --routes {folder} --pictures {folder} {flags}")[1]
        rows = [line.replace(os.sep, "/").split(",")[:2] for line in out.splitlines()[1:]]
        assert rows == [[path, "solved"] for path in ("s/m.map", f"{folder}/m.map.json", f"{folder}/m.map.png")]


@pytest.mark.parametrize("changed", [MAZE + "\n", "no maze"])
def test_resume_keeps_a_file_that_took_the_place_of_its_output(run, changed):
    line = "batch a.map --routes out --pictures out -o new.csv --resume"
    assert run(line)[0] == 0
    os.replace("a.png", "out/a.map.png")
    Path("out/a.map.json").write_text(MAZE)
    Path("a.map").write_text(changed)
    before = {path: content for path, content in contents().items() if path.parent.name == "out"}
    assert run(line)[0] == 2
    assert before.items() <= contents().items()


def test_an_output_that_a_resume_removes_has_no_row(run):
    line = "batch five -j 1 --routes five -o new.csv --resume"
    run(line)
    Path("five/maze_0000.map").write_text("no maze")
    assert "5 files (4 from before)" in run(line)[2]
    assert not os.path.exists("five/maze_0000.map.json")


def test_save_keeps_an_image_that_is_not_the_maps_own(run):
    with pytest.raises(mazefast.MazeError, match="lab.pgm exists.*force=True"):
        mazefast.save([[0]], "lab.yml")
    assert (Path("lab.pgm").read_bytes(), os.path.exists("lab.yml")) == (SCAN, False)
    mazefast.save([[0]], "lab.yml", force=True)
    mazefast.save([[0, 0]], "lab.yml")
    assert mazefast.load("lab.yml").shape == (1, 2)
