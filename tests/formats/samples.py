"""Mazes for the tests of the readers, and ways to draw them as people do."""

import io
import math
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazefast
from mazefast._base.advice import as_flags
from mazefast._formats import read


def loaded(content, **options):
    return mazefast.load(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def format_of(content):
    return read(io.BytesIO(content.encode() if isinstance(content, str) else content))[1]


def refusal(content, match="", **options):
    """The error of `load`, or of the search that relies on a doubt. `match` has the options as flags."""
    with pytest.raises(mazefast.FormatError) as caught:
        mazefast.solve(loaded(content, **options))
    assert re.search(match, as_flags(str(caught.value)))
    assert "--" not in re.sub("'.*'", "", str(caught.value))
    return caught.value


def picture(maze):
    """The maze as "S#/.G", with `/` between rows."""
    letters = np.where(maze.walls, "#", ".")
    for cell, letter in ((maze.goal, "G"), (maze.start, "S")):
        if cell:
            letters[cell] = letter
    return "/".join(map("".join, letters))


def lattice(rows=5, cols=7, seed=1):
    """A perfect maze of rows x cols rooms, with a gap above its first room and one below its last."""
    walls = np.pad(mazefast.generate((2 * rows - 1, 2 * cols - 1), seed=seed).walls, 1, constant_values=True)
    walls[0, 1] = walls[-1, -2] = False
    return mazefast.Maze(walls, (0, 1), (2 * rows, 2 * cols - 1))


def spelled(walls, floor, wall, between=""):
    return "".join(between.join(wall if cell else floor for cell in row) + "\n" for row in walls)


def line_drawing(walls, post="+", dash="--", bar="|", height=1):
    lines = []
    for row, cells in enumerate(walls):
        upright, level = (bar, "") if row % 2 else (post, dash)
        parts = [
            (level if wall and level else " " * len(dash)) if col % 2 else upright if wall else " "
            for col, wall in enumerate(cells)
        ]
        lines += ["".join(parts) + "\n"] * (height if row % 2 else 1)
    return "".join(lines)


def box_drawing(walls, width=3, compact=False):
    corners = " ╵╴┘╷│┐┤╶└─┴┌├┬┼"  # by the arms up, left, down and right, as bits
    padded = np.pad(walls, 1)
    lines = []
    for row, line in enumerate(line_drawing(walls, dash="─" * width, bar="│").splitlines()):
        letters = list(line)
        for col in range(0, walls.shape[1], 2) if row % 2 == 0 else ():
            arms = padded[row, col + 1], padded[row + 1, col], padded[row + 2, col + 1], padded[row + 1, col + 2]
            letters[col // 2 * (width + 1)] = corners[sum(int(arm) << bit for bit, arm in enumerate(arms))]
        if row % 2 == 0 or not compact:
            lines.append("".join(letters) + "\n")
    return "".join(lines)


def underscore_drawing(walls, width=1):
    lines = [" " + " ".join(("_" if wall else " ") * width for wall in walls[0, 1::2])]
    for rooms, below in zip(walls[1::2], walls[2::2], strict=True):
        sides = ["|" if wall else " " for wall in rooms[::2]]
        floors = [("_" if wall else " ") * width for wall in below[1::2]]
        lines.append("".join(side + floor for side, floor in zip(sides, [*floors, ""], strict=True)))
    return "\n".join(lines) + "\n"


def encoded(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def thick_image(walls, room=14, wall=3, margin=12, ink="black", paper="white"):
    sizes = [np.where(np.arange(count) % 2, room, wall) for count in walls.shape]
    dark = np.pad(walls.repeat(sizes[0], 0).repeat(sizes[1], 1), margin)
    shape = dark.shape[::-1]
    return Image.composite(Image.new("RGB", shape, ink), Image.new("RGB", shape, paper), Image.fromarray(dark))


def round_image(size=300, margin=25, sides=None):
    """Four rings, the outer with a gap at the top and one at the bottom. The way leads through the middle."""
    scale = 4
    centre = scale * (size // 2 + margin)
    image = Image.new("L", (2 * centre, 2 * centre), 255)
    pen = ImageDraw.Draw(image)

    def point(radius, degrees):
        if sides:
            half = 180 / sides
            radius *= math.cos(math.radians(half)) / math.cos(math.radians((degrees + 90 + half) % (2 * half) - half))
        return centre + radius * math.cos(math.radians(degrees)), centre + radius * math.sin(math.radians(degrees))

    radii = [scale * size / 2 * share for share in (1, 0.75, 0.5, 0.25)]
    for ring, radius in enumerate(radii):
        half_gap = math.degrees(scale * 9 / radius)
        for gap in (90, 270) if ring == 0 else (30 + 110 * (ring % 2), 210 + 110 * (ring % 2)):
            angles = np.linspace(gap + half_gap, gap + 180 - half_gap, 361)
            pen.line([point(radius, angle) for angle in angles], 0, 3 * scale, "curve")
    for angle in (0, 180):
        pen.line([point(radii[0], angle), point(radii[-1], angle)], 0, 3 * scale)
    return image.reduce(scale)


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def tiff(array, **options):
    import tifffile

    file = io.BytesIO()
    tifffile.imwrite(file, array, **options)
    return file.getvalue()


def workbook(merged=(), **sheets):
    """The bytes of an .xlsx with these rows in each sheet."""
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file)
    return file.getvalue()


def passes(maze):
    """The names of the passes that left a note."""
    return {note.partition(":")[0] for note in maze.notes}


def solved(content, folder, **options):
    """The row that `batch` gives for a file."""
    (folder / "maze").write_bytes(content.encode() if isinstance(content, str) else content)
    (result,) = mazefast.solve_files(folder / "maze", **options)
    return result
