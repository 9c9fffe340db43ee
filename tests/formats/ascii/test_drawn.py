"""Mazes of many outlines, typed as people type them, whose right answer is known from how they were drawn."""

from collections import Counter

import numpy as np

import mazefast
from tests.formats.samples import solved

DRAWINGS = 500
OUTLINES = {
    "rectangle": lambda y, x: np.ones_like(y, bool),
    "L": lambda y, x: (y > 0) | (x < 0),
    "U": lambda y, x: (y > 0) | (abs(x) > 0.4),
    "cross": lambda y, x: (abs(y) < 0.5) | (abs(x) < 0.5),
    "round": lambda y, x: y**2 + x**2 < 1.05,
    "diamond": lambda y, x: abs(y) + abs(x) < 1.15,
}
ABOVE = "", "", "My maze\n", "Level 3: The East Gate\n\n", "Maze\n====\n", "# drawn by Sam\n", "```\n", "{} {}\n"
BELOW = "", "", "\n", "\nS = start, E = exit\n", "Good luck!\n", "```\n"
WAYS = (0, 1), (1, 0), (0, -1), (-1, 0)


def carved(rooms, rng):
    """A perfect maze in these rooms, as its walls and the cells that it covers."""
    covered = np.zeros((2 * len(rooms) + 1, 2 * rooms.shape[1] + 1), bool)
    for row, col in np.argwhere(rooms):
        covered[2 * row : 2 * row + 3, 2 * col : 2 * col + 3] = True
    waiting = {(2 * row + 1, 2 * col + 1) for row, col in np.argwhere(rooms).tolist()}
    walls, trail = covered.copy(), [min(waiting)]
    while trail:
        row, col = trail[-1]
        waiting.discard((row, col))
        walls[row, col] = False
        if ways := [(down, right) for down, right in WAYS if (row + 2 * down, col + 2 * right) in waiting]:
            down, right = ways[rng.integers(len(ways))]
            walls[row + down, col + right] = False
            trail.append((row + 2 * down, col + 2 * right))
        else:
            trail.pop()
    return walls, covered


def gap(walls, covered, way, rng):
    """Opens the outer wall where it faces this way and nothing stands before it."""
    turned = {(0, 1): lambda a: a.T[::-1], (1, 0): lambda a: a[::-1], (0, -1): lambda a: a.T, (-1, 0): lambda a: a}[way]
    depths = turned(covered).argmax(axis=0)
    line = rng.choice([at for at in range(1, len(depths), 2) if depths[at] == 0 and turned(covered)[0, at]])
    place = turned(np.arange(walls.size).reshape(walls.shape))[0, line]
    walls.flat[place] = False
    return divmod(int(place), walls.shape[1])


def drawing(seed):
    """The text, the steps of its route, and what was done to it."""
    rng = np.random.default_rng(seed)
    outline = rng.choice(list(OUTLINES))
    rows, cols = rng.integers(3 if outline == "rectangle" else 8, 16, 2)
    rooms = OUTLINES[outline](*np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, cols), indexing="ij"))
    rooms = np.rot90(rooms, rng.integers(4))
    walls, covered = carved(rooms[rooms.any(axis=1)][:, rooms.any(axis=0)], rng)
    ways = [WAYS[at] for at in rng.permutation(4)[:2]]
    gaps = [gap(walls, covered, way, rng) for way in ways]

    marking = rng.choice(["none", "in the gaps", "outside", "one outside", "start only", "inside", "words"])
    margin = 8 if marking == "words" else 1
    walls, covered = np.pad(walls, margin), np.pad(covered, margin)
    gaps = [(row + margin, col + margin) for row, col in gaps]
    outer = [(row + down, col + right) for (row, col), (down, right) in zip(gaps, ways, strict=True)]
    inner = [tuple(cell) for cell in rng.permutation(np.argwhere(covered & ~walls))[:2].tolist()]
    ends = {"outside": outer, "one outside": [outer[0], gaps[1]], "inside": inner}.get(marking, gaps)
    closed = walls | ~covered
    closed[tuple(np.transpose(ends))] = False

    wall, floor = rng.choice(list("####%X*█@")), rng.choice([" ", " ", " ", "."])
    cells = np.where(walls, wall, np.where(covered, floor, " "))
    letters = {"none": "", "words": "", "start only": "S"}.get(marking, rng.choice(["SE", "SG", "AB", "sf"]))
    for cell, letter in zip(ends, letters.replace("G", "E") if wall == "%" else letters, strict=False):
        cells[cell] = letter
    for word, (row, col), (_, right) in zip(("START", "EXIT") if marking == "words" else (), outer, ways, strict=False):
        first = {-1: col - len(word), 0: col - 2, 1: col + 1}[right]
        cells[row, first : first + len(word)] = list(word)

    (top, left), (bottom, _) = np.argwhere(cells != " ").min(axis=0), np.argwhere(cells != " ").max(axis=0)
    cells = cells[top : bottom + 1, left:]
    is_wide = marking != "words" and floor == " " and rng.random() < 0.2
    lines = ["".join(c + (c if c in (wall, floor) else " ") * is_wide for c in row).rstrip() for row in cells]
    indent, width = rng.choice(["", "", "  ", "    ", "\t"]), max(map(len, lines)) * (rng.random() < 0.3)
    above, below = rng.choice(ABOVE[: -1 if is_wide else None]), rng.choice(BELOW)
    above = above.format(len(lines), max(map(len, lines))) if not indent or "{" not in above else ""
    text = above + "".join(f"{indent}{line:{width or 1}}\n" for line in lines) + below
    return text.replace("\n", rng.choice(["\n", "\r\n"])), mazefast.solve(closed, *ends).steps, f"{outline}, {marking}"


def test_a_drawn_maze_is_read_rightly_or_refused(tmp_path):
    refused = Counter()
    for seed in range(DRAWINGS):
        text, steps, kind = drawing(seed)
        result = solved(text, tmp_path)
        if result.status in ("invalid", "bad-endpoints"):
            refused[kind] += 1
        else:
            assert result.steps == steps, f"seed {seed}: {kind}\n{text}"
    assert refused.total() <= 0.05 * DRAWINGS, refused
