"""Which way a route goes from each of its cells, for the pictures that draw cell by cell."""

import numpy as np
from numpy.typing import NDArray

from .scene import Scene

UP, LEFT, DOWN, RIGHT, ON_ROUTE = 1, 2, 4, 8, 16
LOOSE = 32  # a diagonal step or a jump begins or ends here


def links_of(scene: Scene) -> NDArray[np.uint8]:
    """A grid of the bits above, 0 off the route."""
    links = np.zeros(scene.shape, np.uint8)
    cells = scene.cells()
    down, across = np.diff(cells, axis=0).T
    links[tuple(cells.T)] |= ON_ROUTE
    for taken, out, back in (
        ((down == -1) & (across == 0), UP, DOWN),
        ((down == 0) & (across == -1), LEFT, RIGHT),
        ((down == 1) & (across == 0), DOWN, UP),
        ((down == 0) & (across == 1), RIGHT, LEFT),
        (np.abs(down) + np.abs(across) > 1, LOOSE, LOOSE),
    ):
        links[tuple(cells[:-1][taken].T)] |= out
        links[tuple(cells[1:][taken].T)] |= back
    return links
