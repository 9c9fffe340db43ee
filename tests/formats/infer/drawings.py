"""Draws mazes of many outlines, with the clutter that real ones have, and keeps the answer that the drawing implies."""

import io
import math
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import mazefast

FINE = 3  # strokes are drawn at this many times the size, and reduced


def squares(rng, keep=lambda down, across: True):
    rows, cols = rng.integers(6, 15, 2)
    corners = (0, 0), (1, 0), (1, 1), (0, 1)
    return [
        [(col + x, row + y) for x, y in corners]
        for row, col in np.ndindex(rows, cols)
        if keep((row + 0.5) / rows, (col + 0.5) / cols)
    ]


def l_shape(rng):
    top, left = rng.uniform(0.3, 0.6), rng.uniform(0.4, 0.7)
    return squares(rng, lambda down, across: down > top or across < left)


def hexagons(rng):
    corners = [(math.sin(turn * math.pi / 3) * 2 / 3, math.cos(turn * math.pi / 3) * 2 / 3) for turn in range(6)]
    return [
        [((col + row % 2 / 2) * 2 / 3**0.5 + x, row + y) for x, y in corners]
        for row, col in np.ndindex(*rng.integers(6, 13, 2))
    ]


def rings(rng):
    def arc(radius, first, last, count):
        return [
            (radius * math.cos(at * math.tau / count), radius * math.sin(at * math.tau / count))
            for at in range(first, last + 1)
        ]

    counts = [6, 12, 12, 24, 24, 24, 48, 48][: rng.integers(4, 9)]
    rooms = [arc(1, 0, 5, 6)]
    for radius, (count, outer) in enumerate(pairwise([*counts, 2 * counts[-1] if len(counts) == 6 else counts[-1]]), 1):
        split = outer // count
        rooms += [
            arc(radius + 1, at * split, (at + 1) * split, outer) + arc(radius, at, at + 1, count)[::-1]
            for at in range(count)
        ]
    return rooms


def triangles(rng):
    def corner(row, col):
        return (col - row / 2) * 1.7, row * 1.7 * 3**0.5 / 2

    rows = range(rng.integers(6, 12))
    upright = [((row, col), (row + 1, col), (row + 1, col + 1)) for row in rows for col in range(row + 1)]
    hanging = [((row, col), (row + 1, col + 1), (row, col + 1)) for row in rows for col in range(row)]
    return [[corner(*at) for at in room] for room in upright + hanging]


def cross(rng):
    return squares(rng, lambda down, across: min(abs(down - 0.5), abs(across - 0.5)) < 0.27)


def disc_of_squares(rng):
    return squares(rng, lambda down, across: math.hypot(down - 0.5, across - 0.5) < 0.5)


SHAPES = {
    "square": squares,
    "hexagonal": hexagons,
    "L": l_shape,
    "round": rings,
    "triangular": triangles,
    "cross": cross,
    "stepped": disc_of_squares,
}


def carve(rooms, rng):
    """The walls of a random spanning tree of some polygons, and two sides of its outline that are left open."""
    sides = defaultdict(list)
    for room, corners in enumerate(rooms):
        for side in pairwise([*corners, corners[0]]):
            sides[tuple(sorted((round(x, 5) + 0, round(y, 5) + 0) for x, y in side))].append(room)
    order, groups, walls, outer = list(sides), list(range(len(rooms))), [], []
    loops = rng.choice([0, 0, 0.1])
    for at in rng.permutation(len(order)):
        joined = [groups[room] for room in sides[order[at]]]
        if len(joined) == 1:
            outer.append(order[at])
        elif joined[0] != joined[1]:
            groups = [joined[0] if group == joined[1] else group for group in groups]
        elif rng.random() >= loops:
            walls.append(order[at])
    second = next(side for side in outer if math.dist(np.mean(side, 0), np.mean(outer[0], 0)) > 1.9)
    return walls + [side for side in outer[1:] if side != second], [outer[0], second], sides


class Drawing(NamedTuple):
    content: bytes
    truth: mazefast.Maze  # of the strokes alone, with all beyond the rooms closed
    room: float  # pixels
    is_ordered: bool  # colours say which end is the start
    traits: list[str]


def drawn_picture(seed):
    rng = np.random.default_rng(seed)
    shape = list(SHAPES)[seed % len(SHAPES)]
    traits = [shape]

    def has(trait, chance):
        return rng.random() < chance and not traits.append(trait)

    rooms = SHAPES[shape](rng)
    walls, gaps, sides = carve(rooms, rng)
    room = rng.uniform(10, 26)
    stroke = rng.uniform(1.2, room / 4.5)
    angle = rng.uniform(0, math.tau) if has("turned", 0.4) else math.radians(rng.uniform(-3, 3)) * has("askew", 0.3)
    turn = room * np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    points = np.concatenate(rooms) @ turn
    is_tight = has("tight", 0.15)
    before, after = np.full((2, 2), stroke / 2 + 1) if is_tight else rng.uniform(2 * room + 26, 4 * room + 50, (2, 2))
    size = np.ceil(np.ptp(points, axis=0) + before + after).astype(int)

    def placed(corners, scale=FINE):
        return [tuple(point) for point in (np.array(corners) @ turn - points.min(axis=0) + before) * scale]

    def dot(pen, point, radius, colour):
        pen.ellipse([*(np.array(point) - radius), *(np.array(point) + radius)], colour)

    ink, floor = Image.new("L", tuple(size * FINE)), Image.new("L", tuple(size * FINE))
    pen, post = ImageDraw.Draw(ink), stroke / 2 + has("posts", 0.15)
    for side in walls:
        pen.line(placed(side), 255, round(stroke * FINE))
        for point in placed(side):
            dot(pen, point, post * FINE - 0.5, 255)
    for corners in rooms:
        ImageDraw.Draw(floor).polygon(placed(corners), 255)
    ink = ink.reduce(FINE)
    closed = (np.asarray(ink) > 100) | (np.asarray(floor.reduce(FINE)) == 0)

    colours = [((0, 0, 0), (255, 255, 255)), ((150, 150, 150), (255, 255, 255)), ((20, 30, 120), (250, 245, 225))]
    dark, light = colours[rng.integers(1, 3) if has("tinted", 0.25) else 0]
    page = Image.composite(Image.new("RGB", ink.size, dark), Image.new("RGB", ink.size, light), ink)
    pen = ImageDraw.Draw(page)
    doors = [np.mean(placed(side, 1), axis=0) for side in gaps]
    centres = [np.mean(placed(rooms[sides[side][0]], 1), axis=0) for side in gaps]
    outward = [(door - centre) / math.dist(door, centre) for door, centre in zip(doors, centres, strict=True)]
    ends, is_ordered = doors, False
    if not is_tight:
        if has("titled", 0.5):
            pen.text(
                (rng.uniform(0, size[0] / 2), 6), "Maze no. 42", dark, ImageFont.load_default(rng.integers(10, 22))
            )
        if has("framed", 0.15):
            pen.rectangle([2, 2, *(size - 3)], outline=dark, width=2)
        if has("arrows", 0.2):
            for door, out in zip(doors, outward, strict=True):
                back, across = door + out * room * 1.1, out[::-1] * (1, -1) * room / 4
                pen.polygon([tuple(door + out * room * 0.4), tuple(back + across), tuple(back - across)], dark)
        elif is_ordered := has("marks outside", 0.3):
            for door, out, colour in zip(doors, outward, ("green", "red"), strict=True):
                point = door + out * room * rng.uniform(0.7, 1.2)
                while np.hypot(*(np.argwhere(ink) - point[::-1]).T).min() < room / 4 + 1:  # it would hide a wall
                    point += out
                dot(pen, point, room / 4, colour)
    if not is_ordered and (is_ordered := has("marks inside", 0.2)):
        ends = [np.mean(placed(rooms[at], 1), axis=0) for at in rng.choice(len(rooms), 2, replace=False)]
        for point, colour in zip(ends, ("green", "red"), strict=True):
            dot(pen, point, room / 4.5, colour)
    if has("speckled", 0.4):
        for point in rng.uniform(0, size, (rng.integers(1, 60), 2)):
            pen.point(tuple(point), dark)
    if has("photo", 0.2):
        slope = np.linspace(1, rng.uniform(0.4, 0.8), size[0])[:, None] * rng.uniform(0.6, 1)
        lit = np.asarray(page.filter(ImageFilter.GaussianBlur(0.6))) * slope + rng.normal(0, 3, (*size[::-1], 1))
        page = Image.fromarray(lit.clip(0, 255).astype(np.uint8))
    file = io.BytesIO()
    page.save(
        file, **({"format": "JPEG", "quality": int(rng.integers(55, 95))} if has("JPEG", 0.3) else {"format": "BMP"})
    )
    cells = [mazefast.nearest_open(closed, np.minimum(end[::-1].astype(int), size[::-1] - 1)) for end in ends]
    return Drawing(file.getvalue(), mazefast.Maze(closed, *cells), room, is_ordered, traits)


MASKS = {
    "square": lambda down, across: np.abs(down + across) < 3,
    "L": lambda down, across: (down > -0.1) | (across < 0.2),
    "round": lambda down, across: np.hypot(down, across) < 1,
    "diamond": lambda down, across: np.abs(down) + np.abs(across) < 1.1,
}


def drawn_text(seed):
    rng = np.random.default_rng(seed)
    shape = list(MASKS)[seed % len(MASKS)]
    kept = MASKS[shape](
        *np.meshgrid(*(np.linspace(-0.95, 0.95, side) for side in rng.integers(6, 16, 2)), indexing="ij")
    )
    rooms = [
        [(col + x, row + y) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))] for row, col in np.argwhere(kept).tolist()
    ]
    walls, gaps, _ = carve(rooms, rng)
    letters, inside = np.full(2 * np.array(kept.shape) + 1, " "), np.zeros(2 * np.array(kept.shape) + 1, bool)
    for row, col in np.argwhere(kept):
        inside[2 * row : 2 * row + 3, 2 * col : 2 * col + 3] = True
    for (left, top), (right, bottom) in walls:
        letters[2 * top : 2 * bottom + 1, 2 * left : 2 * right + 1] = "#"
    indent, title = rng.choice([0, 1, 4]), rng.choice(["", "The hedge maze\n\n"])
    ends = [(top + bottom, left + right) for (left, top), (right, bottom) in gaps]
    truth = mazefast.Maze((letters == "#") | ~inside, *ends)
    text = title + "".join((" " * indent + "".join(row)).rstrip() + "\n" for row in letters)
    return Drawing(text.encode(), truth, 2, False, [shape, f"indent {indent}", title.strip()])


def verdict(drawing):
    """Whether the drawing is read "right", "refused" or "wrong". An endpoint may be a room from its place."""
    try:
        maze = mazefast.load(io.BytesIO(drawing.content))
        route = mazefast.solve(maze)
    except mazefast.MazeError:
        return "refused"
    truth = drawing.truth
    if route is None:
        return "wrong"
    expected = mazefast.solve(truth).steps
    if drawing.room == 2:  # text, which may keep its indent
        return "right" if abs(route.steps - expected) <= 4 else "wrong"
    orders = [(truth.start, truth.goal)] + [(truth.goal, truth.start)] * (not drawing.is_ordered)
    miss = min(max(math.dist(maze.start, start), math.dist(maze.goal, goal)) for start, goal in orders)
    is_as_long = abs(route.steps - expected) <= 1.5 * drawing.room + 0.08 * expected
    return "right" if miss <= drawing.room and is_as_long else "wrong"
