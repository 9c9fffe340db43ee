"""Remakes the README's opening picture and those of docs/pictures.md: `python docs/make_pictures.py`."""

from pathlib import Path

import numpy as np

import mazefast

IMAGES = Path(__file__).parent / "images"


def framed(maze):
    """The maze inside an outer wall."""
    rows, cols = maze.shape
    return mazefast.Maze(np.pad(maze.walls, 1, constant_values=True), (1, 1), (rows, cols))


def draw(name, maze, scale, diagonal=False):
    route = mazefast.solve(maze, diagonal=diagonal)
    field = mazefast.distances(maze, diagonal=diagonal)
    mazefast.render(maze, route, field=field, scale=scale).save(IMAGES / name)


if __name__ == "__main__":
    draw("hero.png", framed(mazefast.generate((35, 109), "kruskal", seed=3)), scale=16)
    draw("picture-caves.png", framed(mazefast.generate((60, 140), "caves", seed=1)), scale=6, diagonal=True)
