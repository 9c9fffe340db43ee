"""Remakes the pictures of the README, pictures.md and robots.md: `python docs/make_pictures.py`."""

import contextlib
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


if __name__ == "__main__":
    draw("hero.png", framed(mazefast.generate((35, 109), "kruskal", seed=3)), scale=16)
    draw("picture-caves.png", framed(mazefast.generate((60, 140), "caves", seed=1)), scale=6, diagonal=True)
    draw_centred()
    with contextlib.chdir(IMAGES):
        runpy.run_path(str(IMAGES.parents[1] / "examples" / "robot.py"))
