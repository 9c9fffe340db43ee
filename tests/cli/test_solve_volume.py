"""`solve` and `render` on a volume."""

import io
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import mazefast
from tests.cli.running import run_here

WALLS = np.array([[[0, 1, 0], [1, 1, 1]], [[0, 0, 0], [1, 1, 0]]], bool)
VOLUME = mazefast.Volume(WALLS)


@pytest.fixture(autouse=True)
def files(solve):
    for name in "floors.npy", "floors.npz", "floors.3dmap":
        mazefast.save(VOLUME, name)
    first, second = (Image.fromarray(~layer) for layer in WALLS)
    first.save("floors.tif", save_all=True, append_images=[second])


@pytest.mark.parametrize("name", ["floors.npy", "floors.npz", "floors.3dmap", "floors.tif"])
def test_each_kind_of_file_by_name_and_on_stdin(solve, monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(name).read_bytes())))
    assert solve(None, name, "--format", "moves")[:2] == solve(None, "-", "--format", "moves")[:2] == (0, "FRRD\n")


def test_formats(solve):
    flags = "floors.npy", "--start", "1,0,1", "--goal", "(0, 0, 2)", "--format"
    assert solve(None, *flags, "cells")[1] == "1,0,1\n1,0,2\n0,0,2\n"
    assert solve(None, *flags, "field")[1] == "2 -1 2\n-1 -1 -1\n\n1 0 1\n-1 -1 2\n"
    assert list(json.loads(solve(None, *flags, "json")[1]).items())[:5] == [
        ("layers", 2),
        ("rows", 2),
        ("cols", 3),
        ("start", [1, 0, 1]),
        ("goal", [0, 0, 2]),
    ]
    drawing = mazefast.render(VOLUME, [(1, 0, 1), (1, 0, 2), (0, 0, 2)]).text()
    summary = "floors.npy: 2 x 2 x 3, from (1, 0, 1) to (0, 0, 2)\nsolved in 2 steps"
    status, out, err = solve(None, *flags, "text")
    assert (status, out) == (0, f"{drawing}\n{summary}\n")
    assert "note: volume: the 3-D array is one maze" in err


def test_costs_and_diagonals(solve):
    np.save("costs.npy", np.full(WALLS.shape, 2))
    out = solve(None, "floors.npy", "--costs", "costs.npy", "--diagonal", "--corners", "cut", "--format", "json")[1]
    assert json.loads(out)["cost"] == pytest.approx(4 * 2**0.5)


def test_pictures(solve, capsys):
    assert solve(None, "floors.npy", "--heat", "--scale", 9, "--picture", "a.png")[0] == 0
    expected = mazefast.render(VOLUME, mazefast.solve(VOLUME), field=mazefast.distances(VOLUME), scale=9)
    with Image.open("a.png") as picture:
        assert picture.tobytes() == expected.image().tobytes()
    for name in "a.svg", "a.html", "a.txt", "a.webp":
        assert run_here(capsys, "render", "floors.npy", name)[:2] == (0, "")
    assert ElementTree.parse("a.svg").find("{*}title").text == "floors.npy"
    assert Path("a.svg").read_text() in Path("a.html").read_text()
    assert Path("a.txt").read_text("utf-8") == run_here(capsys, "render", "floors.npy", "-")[1]
    assert repr(expected) == "<Picture 2 x 2 x 3, with a route, with a field>"


def test_one_page_of_a_tiff_can_be_a_maze(solve):
    assert "--select N reads one of them" in solve(None, "floors.tif")[2]
    assert solve(None, "floors.3dmap")[2] == ""
    for flags in ["--from", "image"], ["--select", "1"]:
        assert solve(None, "floors.tif", *flags, "--start", "0,0", "--format", "field")[1] == "0 -1 -1\n-1 -1 -1\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--start", "0,0"], "start must be a (layer, row, col) triple"),
        (["--goal", "2,0,0"], "goal (2, 0, 0) is outside the 2 x 2 x 3 grid"),
        (["--format", "report"], "no third dimension"),
        (["--picture", "a.gif"], "save a .png"),
        (["--picture", "a.html", "--labels", "xy"], "takes no labels"),
        *(([flag], f"{flag} is for a 2-D maze") for flag in ("--smooth", "--world", "--farthest", "--centre")),
        *(([flag, "0"], f"{flag} is for a 2-D maze") for flag in ("--radius", "--threshold")),
    ],
)
def test_bad_input_is_one_line(solve, words, message):
    status, out, err = solve(None, "floors.npy", *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_dataset_is_not_solved_as_a_volume(solve):
    stack = mazefast.generate_many(4, (5, 5), seed=1)
    np.savez("set.npz", walls=stack, starts=np.zeros((4, 2), int), goals=np.full((4, 2), 4))
    status, _, error = solve(None, "set.npz")
    assert status == 2
    assert "pick one of its 4 mazes" in error
