"""A PNG, from `render` to the file, against the time that Pillow needs only to encode the same pixels."""

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast._bench import workloads


def rgb(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


@pytest.mark.parametrize("mode", ["RGB", "P"])
@pytest.mark.parametrize("heat", ["plain", "heat"])
@pytest.mark.parametrize("name", ["backtracker", "rooms", "empty"])
def test_png(versus, size, tmp_path, name, heat, mode):
    maze = mazefast.Maze(workloads.family(name, size(4001)))
    route, field = mazefast.solve(maze), mazefast.distances(maze) if heat == "heat" else None

    def ours():
        mazefast.render(maze, route, field=field).save(tmp_path / "ours.png")
        return tmp_path / "ours.png"

    with Image.open(ours()) as image:
        pixels = image.convert(mode)

    def pillow():
        pixels.save(tmp_path / "pillow.png")
        return tmp_path / "pillow.png"

    def check(our_file, other_file):
        drawn = rgb(our_file)
        scale = len(drawn) // maze.shape[0]
        middle = np.array(route[len(route) // 2]) * scale + scale // 2
        return np.array_equal(drawn, rgb(other_file)) and drawn[tuple(middle)].tobytes().hex() == "e8301c"

    versus(ours, pillow, check=check, against=f"Pillow, {mode} pixels", target=0.5, rounds=3, group=mode)
