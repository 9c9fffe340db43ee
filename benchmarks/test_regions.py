"""`components` against cc3d, and `nearest_source` and `farthest` against the textbook fields that they stand for."""

import numpy as np
import pytest

import mazefast
from mazefast._bench import textbook, workloads


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_components(versus, size, name):
    """The aim is 2x in geomean."""
    cc3d = pytest.importorskip("cc3d")
    walls = workloads.family(name, size(1001))
    ground = walls == 0
    versus(
        lambda: mazefast.components(walls)[0], lambda: cc3d.connected_components(ground, connectivity=4), against="cc3d"
    )


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_nearest_source(versus, size, name):
    walls = workloads.family(name, size(1001))
    sources = workloads.connected_cells(walls, 4)

    def agrees(owners, fields):
        return np.array_equal(owners, np.where(fields[0] < 0, -1, np.argmin(fields, axis=0)))

    versus(
        lambda: mazefast.nearest_source(walls, sources),
        lambda: [textbook.field(walls, source) for source in sources],
        check=agrees,
        against="a textbook field for each of 4 sources",
    )


@pytest.mark.parametrize("name", ["backtracker", "kruskal", "rooms"])
def test_farthest(versus, size, name):
    walls = workloads.family(name, size(1001))
    first = divmod(int(walls.argmin()), walls.shape[1])

    def farthest_from(cell):
        return divmod(int(textbook.field(walls, cell).argmax()), walls.shape[1])

    def two_sweeps():
        one = farthest_from(first)
        return sorted([one, farthest_from(one)])

    versus(lambda: mazefast.farthest(walls), two_sweeps, against="two textbook fields")
