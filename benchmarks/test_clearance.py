"""`clearance` against the edt package, on one thread."""

import numpy as np
import pytest

import mazefast
from mazefast._bench import workloads
from mazefast._geometry.clearance import clearance


def against_edt(versus, maze, **options):
    edt = pytest.importorskip("edt")
    ground = np.asarray(maze) == 0
    versus(lambda: clearance(maze), lambda: edt.edt(ground), check=np.allclose, against="edt", **options)


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_clearance(versus, size, name):
    """The aim is 3x in geomean. A wall round the grid makes `empty` the worst case, and not a trivial one."""
    walls = workloads.family(name, size(1001))
    if name == "empty":
        walls = np.pad(walls[1:-1, 1:-1], 1, constant_values=1)
    against_edt(versus, walls)


@pytest.mark.parametrize("side", [1001, 3001])
@pytest.mark.parametrize("density", [1e-2, 1e-4, 1e-5])
def test_time_a_cell_among_few_walls(versus, size, side, density):
    walls = np.random.default_rng(1).random((size(side),) * 2) < density
    walls[0, 0] = True
    against_edt(versus, mazefast.Maze(walls), calls=walls.size, rounds=2)
