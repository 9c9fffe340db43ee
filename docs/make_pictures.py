"""Remakes the pictures of the README and the pages, but for the gallery: `python docs/make_pictures.py`."""

import contextlib
import doctest
import re
import runpy
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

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


def over_a_hill():
    """The quickest walk to a summit by Tobler's hiking function, on a shaded relief."""
    y, x = np.mgrid[:420, :480]
    peaks = (150, 340, 85, 1500), (310, 190, 60, 800), (90, 110, 55, 600), (370, 420, 50, 450)
    metres = sum(top * np.exp(-((y - row) ** 2 + (x - col) ** 2) / (2 * wide**2)) for row, col, wide, top in peaks)
    metres += 28 * np.sin(x / 13 + 2 * np.sin(y / 31)) + 22 * np.sin(y / 17 + 2 * np.sin(x / 23))

    def pace(here, there, offset, length):
        return np.exp(3.5 * np.abs((there - here) / (9 * length) + 0.05))

    route = mazefast.solve(
        None, (395, 25), (150, 340), diagonal=True, costs=mazefast.step_costs(metres, pace, diagonal=True)
    )
    tints = np.array([(150, 190, 130), (214, 208, 150), (190, 160, 125), (245, 243, 240)])
    colours = np.dstack([np.interp(metres, (0, 500, 1100, 1600), channel) for channel in tints.T])
    light = 0.92 + sum(np.gradient(metres)) / 110
    contours = (metres // 150 != np.roll(metres, 1, 0) // 150) | (metres // 150 != np.roll(metres, 1, 1) // 150)
    relief = (colours * (light * np.where(contours & (x > 0) & (y > 0), 0.85, 1))[..., None]).clip(0, 255)
    return mazefast.render(np.zeros(x.shape), route, background=Image.fromarray(relief.astype(np.uint8))).image()


def through_a_portal():
    island = mazefast.generate((17, 16), "random", density=0.27, seed=6)
    moves = mazefast.Moves(
        hexagonal="odd-r", links=[(mazefast.nearest_open(island, (6, 4)), mazefast.nearest_open(island, (9, 12)), 1)]
    )
    return mazefast.render(
        island, mazefast.solve(island, moves=moves), field=mazefast.distances(island, moves=moves), scale=28
    ).image()


def with_few_turns():
    floor = mazefast.generate((21, 24), "random", density=0.2, seed=3)
    moves = mazefast.Moves(turn_cost=8)
    return mazefast.render(
        floor, mazefast.solve(floor, moves=moves), field=mazefast.distances(floor, moves=moves), scale=20
    ).image()


def draw_panels(name, panels, gap=24, caption=40):
    """Images side by side, each over its caption."""
    height = max(image.height for image in panels.values())
    sheet = Image.new("RGB", (sum(image.width + gap for image in panels.values()) - gap, height + caption), "white")
    pen, left = ImageDraw.Draw(sheet), 0
    for words, image in panels.items():
        sheet.paste(image, (left, (height - image.height) // 2))
        pen.text((left + image.width / 2, height + caption / 2), words, "#1f2328", ImageFont.load_default(22), "mm")
        left += image.width + gap
    sheet.save(IMAGES / name, optimize=True)


def draw_examples(name, first, end):
    """Runs the examples of a page, from one heading up to another."""
    page = (IMAGES.parent / name).read_text("utf-8").partition(first)[2].partition(end)[0]
    page = page.replace('"examples/', '"../../examples/')  # they run in the folder of the images
    doctest.run_docstring_examples(
        "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL)), {"mazefast": mazefast}
    )


if __name__ == "__main__":
    draw("hero.png", framed(mazefast.generate((35, 109), "kruskal", seed=3)), scale=16)
    draw("picture-caves.png", framed(mazefast.generate((60, 140), "caves", seed=1)), scale=6, diagonal=True)
    draw_centred()
    draw_panels(
        "moves.png",
        {
            "The quickest walk uphill": over_a_hill(),
            "Hexagons, with a portal": through_a_portal(),
            "A cost for each turn": with_few_turns(),
        },
    )
    with contextlib.chdir(IMAGES):
        draw_examples("tutorial.md", "#", "## Files")
        draw_examples("pictures.md", "## Hexagons", "## Your own picture")
        draw_examples("terrain.md", "## Walking", "## Metres")
        runpy.run_path(str(IMAGES.parents[1] / "examples" / "robot.py"))
