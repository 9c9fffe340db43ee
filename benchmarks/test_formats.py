"""Reading maze files: against NumPy, against the matrix file of the same maze, and against Pillow."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import mazefast
from tests.formats.samples import lattice, spelled


@pytest.fixture(scope="module")
def maze(size):
    rooms = size(1001) // 2
    return lattice(rooms, rooms)


@pytest.fixture
def matrix_file(maze, tmp_path):
    mazefast.save(maze, tmp_path / "maze.map")
    return tmp_path / "maze.map"


def loadtxt(path, **options):
    return np.loadtxt(path, dtype=np.uint8, **options)


@pytest.mark.parametrize("spelling", ["blanks", "commas, CRLF", "marks"])
def test_matrix(versus, maze, tmp_path, spelling):
    cells, path = maze.walls.astype(np.uint8), tmp_path / "maze.map"
    if spelling == "marks":
        cells[maze.start], cells[maze.goal] = 2, 3
    between, newline = (",", "\r\n") if "CRLF" in spelling else (" ", "\n")
    np.savetxt(path, cells, "%d", between, newline, header="{} {}".format(*maze.shape), comments="")
    versus(
        lambda: mazefast.load(path),
        lambda: loadtxt(path, delimiter=between, skiprows=1),
        check=lambda ours, theirs: ours == maze and np.array_equal(ours.walls, theirs == 1),
        against="np.loadtxt",
        target=10,
    )


def test_matrix_on_two_threads(versus, maze, matrix_file, size):
    def load_some(_):
        return [mazefast.load(matrix_file).goal for _ in range(size(50, quick=2))]

    with ThreadPoolExecutor(2) as pool:
        versus(
            lambda: list(pool.map(load_some, range(2))),
            lambda: list(map(load_some, range(2))),
            check=lambda ours, theirs: ours == theirs and ours[0][0] == maze.goal,
            against="one thread",
        )


@pytest.mark.parametrize("kind", ["ascii", "movingai", "gaps", "margin", "blocks"])
def test_characters(versus, maze, matrix_file, tmp_path, kind):
    path, margin = tmp_path / "maze.txt", 2 * (kind == "margin")
    if kind in ("ascii", "movingai"):
        mazefast.save(maze.walls, path, format=kind)
    else:
        path.write_text(spelled(np.pad(maze.walls, margin), " ", "█" if kind == "blocks" else "#"), "utf-8")
    versus(
        lambda: mazefast.load(path),
        lambda: mazefast.load(matrix_file),
        check=lambda ours, theirs: (
            np.array_equal(ours.walls, np.pad(theirs.walls, margin, constant_values=True))
            and ours.start == (None if kind == "movingai" else (margin, 1 + margin))
        ),
        against="the matrix file",
        target=0.5,
    )


@pytest.mark.parametrize("mode", ["saved", "1", "L", "P", "RGB", "RGBA", "RGB, marks", "1, margin"])
def test_png(versus, maze, tmp_path, mode):
    path, margin = tmp_path / "maze.png", 2 * ("margin" in mode)
    if mode == "saved":
        mazefast.save(maze, path)
    else:
        image = Image.fromarray(~np.pad(maze.walls, margin)).convert(mode.partition(",")[0])
        if "marks" in mode:
            image.putpixel(maze.start[::-1], (255, 0, 0))
            image.putpixel(maze.goal[::-1], (0, 0, 255))
        image.save(path)

    def decode():
        with Image.open(path) as image:
            image.load()

    versus(
        lambda: mazefast.load(path),
        decode,
        check=lambda ours, _: (
            np.array_equal(ours.walls, np.pad(maze.walls, margin, constant_values=True))
            and ours.start == (margin, 1 + margin)
        ),
        against="Pillow's decode",
        target=0.5,
    )


@pytest.mark.parametrize("format", ["matrix", "csv", "ascii"])
def test_tiny_file(versus, tmp_path, format):
    maze, path = mazefast.generate((21, 21), seed=1), tmp_path / "tiny"
    mazefast.save(maze, path, format=format)
    name = os.fspath(path)
    versus(lambda: mazefast.load(name), path.read_bytes, check=lambda ours, _: ours == maze, against="Path.read_bytes")
