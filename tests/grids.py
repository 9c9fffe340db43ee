"""Grids for tests: drawn by hand, or by Hypothesis."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st


def drawn(picture):
    """Walls from a picture such as ".#./...", where `/` separates rows and `#` is a wall."""
    return np.array([[letter == "#" for letter in row] for row in picture.split("/")])


@st.composite
def grids(draw, rows=12, cols=12):
    """Random walls of any density and any shape up to rows x cols, with at least one open cell."""
    shape = draw(st.integers(1, rows)), draw(st.integers(1, cols))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    walls = rng.random(shape) < draw(st.sampled_from([0, 0.05, 0.15, 0.3, 0.4, 0.6]))
    walls.flat[rng.integers(walls.size)] = False
    return walls


def open_cells(walls):
    """A strategy for one open cell of `walls`."""
    cells = np.argwhere(np.asarray(walls) == 0)
    return st.integers(0, len(cells) - 1).map(lambda item: tuple(cells[item].tolist()))


@st.composite
def lattices(draw, rows=24, cols=24):
    """Random walls with solid pillars, but maybe for the last cell, on any of the four offsets."""
    walls = draw(grids(rows, cols))
    walls[draw(st.integers(0, 1)) :: 2, draw(st.integers(0, 1)) :: 2] = True
    walls[-1, -1] &= draw(st.booleans())
    assume(not walls.all())
    return walls


def serpentine(rows, cols, width=1):
    """One corridor that runs to and fro from the top left."""
    walls = np.zeros((rows, cols), bool)
    walls[width :: width + 1] = True
    walls[width :: 2 * width + 2, -width:] = walls[2 * width + 1 :: 2 * width + 2, :width] = False
    return walls


def widened(walls, corridor, wall):
    """A lattice maze whose first cell is a room, with corridors and walls of these widths."""
    rows, cols = (np.resize([corridor, wall], length) for length in walls.shape)
    return walls.repeat(rows, 0).repeat(cols, 1)
