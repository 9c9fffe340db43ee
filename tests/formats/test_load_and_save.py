import csv
import gzip
import io
import json
import os
import shlex
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazefast
from mazefast._formats import read, source, writing
from mazefast._formats.saving import WRITABLE
from tests.formats.samples import lattice, loaded, refusal
from tests.grids import grids, open_cells

ONE_FILE = [name for name, writer in WRITABLE.items() if writer.write]


def saved(maze, format):
    file = io.BytesIO()
    mazefast.save(maze, file, format=format)
    return file.getvalue()


def check_round_trip(maze, format):
    has_marks = format in ("matrix", "image", "npz") or (
        format == "ascii" and maze.start and maze.goal and maze.start != maze.goal
    )
    content = saved(maze if has_marks else maze.walls, format)
    back, name = read(io.BytesIO(content))
    assert np.array_equal(back.walls, maze.walls), content
    assert name == format or (format == "csv" and maze.shape[1] == 1)
    assert loaded(content, format=format) == back
    assert back == maze or not has_marks


@pytest.mark.parametrize("format", ONE_FILE)
@given(data=st.data(), walls=grids(9, 9) | grids(3, 150) | grids(40, 2), double=st.booleans(), margin=st.booleans())
def test_any_maze_comes_back(format, data, walls, double, margin):
    walls = walls.repeat(1 + double, axis=1)
    if margin:
        walls = np.pad(np.pad(walls, 1, constant_values=True), 2)
    ends = st.none() | open_cells(walls)
    check_round_trip(mazefast.Maze(walls, data.draw(ends), data.draw(ends)), format)


@pytest.mark.parametrize("format", ONE_FILE)
def test_every_tiny_grid_comes_back(format):
    for shape in [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (3, 2), (1, 6), (4, 1)]:
        size = shape[0] * shape[1]
        for bits in range(2**size):
            check_round_trip(mazefast.Maze((bits >> np.arange(size) & 1).reshape(shape)), format)


@pytest.mark.parametrize("format", ONE_FILE)
@pytest.mark.parametrize("shape", [(1, 5000), (5000, 1), (2, 6), (7, 7), (70, 70), (300, 2)])
def test_solid_empty_and_striped_grids_come_back(format, shape):
    stripes = np.indices(shape)[0] % 2
    for walls in (np.ones(shape), np.zeros(shape), stripes, 1 - stripes):
        check_round_trip(mazefast.Maze(walls), format)


@pytest.mark.parametrize("format", ONE_FILE)
def test_pieces_of_any_size_make_the_same_file(monkeypatch, format):
    maze = lattice().walls
    whole = saved(maze, format)
    for piece in (1, 4, 15, 40):
        monkeypatch.setattr(writing, "PIECE", piece)
        assert saved(maze, format) == whole


def test_what_is_written():
    maze = mazefast.Maze([[0, 1, 0], [0, 0, 0]])
    assert saved(maze, None) == b"2 3\n0 1 0\n0 0 0\n"
    assert saved(mazefast.Maze(maze, (0, 2), (1, 0)), "matrix").startswith(b"2 3 0 2 1 0\n")
    assert saved(maze, "csv") == b"0,1,0\n0,0,0\n"
    assert json.loads(saved(maze, "json")) == [[0, 1, 0], [0, 0, 0]]
    assert saved(maze, "ascii") == b"S#.\n..G\n"
    assert saved(maze.walls, "movingai") == b"type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"
    assert np.array_equal(np.load(io.BytesIO(saved(maze, "npy"))), maze.walls)


def test_a_bare_array_keeps_its_gaps():
    assert loaded(saved(lattice().walls, "image")) == lattice()


@pytest.mark.parametrize(
    ("name", "format"),
    [
        *[("a.map", "matrix"), ("a", "matrix"), ("a.CSV", "csv"), ("a.json", "json"), ("a.txt", "ascii")],
        *[("a.png", "image"), ("a.npy", "npy"), ("a.txt.gz", "ascii"), ("a.gz", "matrix")],
    ],
)
def test_the_suffix_picks_the_format(tmp_path, name, format):
    mazefast.save(lattice(), tmp_path / name)
    assert read(str(tmp_path / name)) == (lattice(), format)
    assert (tmp_path / name).read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")


def test_text_files_work_too():
    file = io.StringIO()
    mazefast.save(lattice(), file)
    assert mazefast.load(io.StringIO(file.getvalue())) == lattice()
    with pytest.raises(mazefast.MazeError, match="binary"):
        mazefast.save(lattice(), file, format="image")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "a.map"
    path.write_text("old")
    monkeypatch.setattr(np, "tile", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        mazefast.save(lattice(), path)
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["a.map"])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: loaded("0", format="yaml"), "format must be one of"),
        (lambda: loaded("0", max_cells=0), "max_cells"),
        (lambda: loaded("0", wall=""), "wall must"),
        (lambda: loaded("0", wall=[None]), "wall must"),
        (lambda: mazefast.load(b"0 1"), "path or a file"),
        (lambda: mazefast.save([[0]], 3), "path or a file"),
        (lambda: mazefast.save([[0]], io.BytesIO(), format="ros"), "needs a path"),
        (lambda: mazefast.save([[0]], "a.jpg"), "cannot be saved as .jpg"),
    ],
)
def test_bad_arguments_are_refused(call, cause):
    with pytest.raises(mazefast.MazeError, match=cause):
        call()


def test_errors_name_the_file(tmp_path):
    path = tmp_path / "a.map"
    with pytest.raises(FileNotFoundError, match="a.map"):
        mazefast.load(path)
    with pytest.raises(OSError, match=tmp_path.name):
        mazefast.load(tmp_path)
    path.write_text("0 0\n0 x\n")
    with pytest.raises(mazefast.FormatError) as caught:
        mazefast.load(path)
    assert (caught.value.path, caught.value.line, caught.value.column) == (str(path), 2, 3)


def test_a_long_file_is_read_in_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "READ_AT_ONCE", 10)
    monkeypatch.setattr(source, "CHUNK", 200)
    for name in ("a.map", "a.png", "a.npy", "a.map.gz"):
        mazefast.save(lattice(30, 30), tmp_path / name)
        assert mazefast.load(tmp_path / name) == lattice(30, 30)


ALIAS_BOMB = "a: &a [x, x, x]\n" + "".join(
    f"{b}: &{b} [*{a}, *{a}, *{a}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)
HOSTILE = {
    "empty": lambda: b"",
    "blank": lambda: b" \n" * 500_000,
    "binary": lambda: np.random.default_rng(0).bytes(100_000),
    "zeros": lambda: bytes(1_000_000),
    "nested": lambda: b"[" * 1_000_000,
    "nested and closed": lambda: b"[" * 100_000 + b"0" + b"]" * 100_000,
    "nested objects": lambda: b'{"a":' * 100_000,
    "alias bomb": lambda: ALIAS_BOMB,
    "one long line": lambda: b"#\n" * 100_000 + b"#" * 100_000,
    "gzip of zeros": lambda: gzip.compress(bytes(1 << 20)) * 2000,
    "gzip past the limit": lambda: gzip.compress(b"0 " * (1 << 19)) * 2000,
    "cut gzip": lambda: gzip.compress(b"0 1\n0 0\n")[:-6],
    "cut UTF-16": lambda: "0 1\n0 0\n".encode("utf-16")[:-1],
    "prose": lambda: b"It was a dark and stormy night.\n" * 5000,
    "source code": lambda: open(writing.__file__).read(),  # noqa: SIM115
    "edge list": lambda: "".join(f"{a} {a + 3}\n" for a in range(400)),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_what_is_no_maze_is_refused_within_bounded_memory(name):
    content = HOSTILE[name]()
    tracemalloc.start()
    try:
        error = refusal(content, max_cells=10**6 if name == "gzip past the limit" else 2**30)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 60e6
    assert len(str(error)) < 200


def test_a_gzip_bomb_is_refused_whatever_the_limit(monkeypatch):
    monkeypatch.setattr(source, "GZIP_ALLOWANCE", 1 << 20)
    refusal(gzip.compress(b"0 " * (1 << 21)), "inflates past")


def test_many_threads_read_at_once():
    mazes = [lattice(60, 80, seed) for seed in range(4)]
    files = [(maze, saved(maze, format)) for maze in mazes for format in ("matrix", "ascii", "image", "json")] * 4
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda file: loaded(file[1]) == file[0], files))


def test_the_public_files(public_data):
    with open(public_data / "EXPECTED.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows:
        words = shlex.split(row["flags"])
        flags = {flag[2:]: value for flag, value in zip(words[::2], words[1::2], strict=True)}
        flags |= {end: tuple(map(int, flags[end].split(","))) for end in ("start", "goal") if end in flags}
        (result,) = mazefast.solve_files([public_data / row["file"]], **flags)
        assert result.status in row["status"].split("|"), result
        if result.status == "solved":
            assert abs(result.steps - int(row["steps"])) <= int(row["slack"]), result
        for fact in ("rows", "cols", "open_cells"):
            assert not row[fact] or getattr(result, fact) == int(row[fact]), result


def test_a_clean_text_maze_imports_no_picture_code():
    script = "import io, sys, mazefast; mazefast.load(io.StringIO(sys.stdin.read())); print(*sys.modules)"
    text = "#A###\n#   #\n# # #\n###B#\n"
    run = subprocess.run([sys.executable, "-c", script], input=text, capture_output=True, text=True, check=True)
    assert "_formats.ascii.outside" in run.stdout
    assert not [word for word in ("PIL", "_formats.image", "_pictures", "_geometry", ".tracing") if word in run.stdout]
