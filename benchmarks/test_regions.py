"""`components` against cc3d, `nearest_source` against a field, and `farthest` against two textbook fields."""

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
@pytest.mark.parametrize("count", [4, 100, 1000, 10_000])
def test_nearest_source(versus, size, count, name):
    walls = workloads.family(name, size(1001))
    sources = np.array(workloads.connected_cells(walls, size(count, quick=50)))

    def agrees(owners, field):
        """The cells of a few sources are as far from those as from the nearest."""
        some = ((owners == item, textbook.field(walls, source)) for item, source in enumerate(sources[:4].tolist()))
        return np.array_equal(owners < 0, field < 0) and all(np.array_equal(own[at], field[at]) for at, own in some)

    versus(
        lambda: mazefast.nearest_source(walls, sources),
        lambda: mazefast.distances(walls, sources),
        check=agrees,
        against="the field of the same sources",
        target=1 / 3,
        group=f"{count} sources",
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
