"""Remakes the pictures of the README and the pages, but for the gallery: `python docs/make_pictures.py`."""

import contextlib
import doctest
import re
import runpy
from pathlib import Path

import numpy as np
from PIL import Image

import mazefast

IMAGES = Path(__file__).resolve().parent / "images"


def framed(maze):
    """The maze inside an outer wall."""
    rows, cols = maze.shape
    return mazefast.Maze(np.pad(maze.walls, 1, constant_values=True), (1, 1), (rows, cols))


def draw(name, maze, scale, diagonal=False):
    route = mazefast.solve(maze, diagonal=diagonal)
    field = mazefast.distances(maze, diagonal=diagonal)
    mazefast.render(maze, route, field=field, scale=scale).save(IMAGES / name)


def draw_centred():
    """A maze of wide corridors: its shortest route, and beside it the same down the middle."""
    walls = framed(mazefast.generate((17, 17), seed=4)).walls
    widths = np.resize([3, 40], len(walls))
    maze = mazefast.Maze(walls.repeat(widths, 0).repeat(widths, 1), (22, 22), (367, 367))
    route = mazefast.solve(maze)
    left, right = (mazefast.render(maze, route, scale=1, centre=centre).image() for centre in (False, True))
    Image.fromarray(np.hstack([left, np.full((left.height, 30, 3), 255, np.uint8), right])).save(IMAGES / "centre.png")


def draw_tutorial():
    """Runs the tutorial's examples up to the files."""
    page = (IMAGES.parent / "tutorial.md").read_text("utf-8").partition("## Files")[0]
    doctest.run_docstring_examples("\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL)), {})


if __name__ == "__main__":
    draw("hero.png", framed(mazefast.generate((35, 109), "kruskal", seed=3)), scale=16)
    draw("picture-caves.png", framed(mazefast.generate((60, 140), "caves", seed=1)), scale=6, diagonal=True)
    draw_centred()
    with contextlib.chdir(IMAGES):
        draw_tutorial()
        runpy.run_path(str(IMAGES.parents[1] / "examples" / "robot.py"))
