"""Volumes against textbook C, dijkstra3d, dijkstra3d-rs and cc3d."""

import tracemalloc
from functools import cache

import numpy as np
import pytest

import mazefast
from benchmarks import baselines
from mazefast import Moves, Volume

FAMILIES = "empty", "random30", "porous50", "porous75"
CUT = Moves(diagonal=True, corners="cut")


@cache
def smooth_noise(shape, width):
    """From 0 to 1, with features about `width` cells wide."""
    ndimage = pytest.importorskip("scipy.ndimage")
    values = ndimage.gaussian_filter(np.random.default_rng(1).random(shape, np.float32), width, mode="wrap")
    return (values - values.min()) / np.ptp(values)


def ground(name, shape):
    """The walls, and a cell of their largest region. The number in a name is the percentage of walls."""
    if name.startswith("porous"):
        walls = smooth_noise(shape, 3) < np.quantile(smooth_noise(shape, 3), int(name[-2:]) / 100)
    elif name == "maze":  # a perfect maze, folded up so that its lattice of rooms keeps its doors
        walls = np.ones(shape, bool)
        walls[::2] = mazefast.generate_many(len(walls[::2]), shape[1:], seed=1)
        walls[1::4, -1, -1] = walls[3::4, 0, 0] = False
    else:
        walls = np.random.default_rng(1).random(shape, np.float32) < (0.3 if name == "random30" else 0)
    labels = mazefast.components(Volume(walls))[0].ravel()
    cells = np.flatnonzero(labels == 1 + np.bincount(labels)[1:].argmax())
    return walls, np.unravel_index(np.random.default_rng(1).choice(cells), shape)


@pytest.mark.parametrize("name", FAMILIES)
def test_field(versus, size, name):
    """The Volume is made inside the timing. The aim is 7x in geomean."""
    walls, source = ground(name, (size(255, quick=33),) * 3)
    versus(
        lambda: mazefast.distances(Volume(walls), source),
        lambda: baselines.volume_field(walls, source),
        target=3,
        rounds=3,
    )


@pytest.mark.parametrize("case", ["random30 3,n,n", "random30 n,3,n", "random30 n,n,3", "empty 3,3,nn", "maze m,m,m"])
def test_field_of_awkward_ground(versus, size, case):
    name, sides = case.split()
    lengths = {"3": 3, "m": size(161, quick=17), "n": size(1000), "nn": size(300_000)}
    walls, source = ground(name, tuple(lengths[side] for side in sides.split(",")))
    versus(lambda: mazefast.distances(Volume(walls), source), lambda: baselines.volume_field(walls, source), rounds=3)


@pytest.mark.parametrize("peer", ["dijkstra3d", "dijkstra3d_rs"])
@pytest.mark.parametrize("kind", ["costs 1 to 9", "smooth floats", "smooth floats, 26 neighbours"])
def test_weighted_field(versus, size, kind, peer):
    """The peers sum in float32, and neither weighs a diagonal step by its length, which leaves their work the same."""
    library, side = pytest.importorskip(peer), size(128, quick=20)
    shape, source, diagonal = (side,) * 3, (side // 3, side // 2, side // 5), "26" in kind
    whole = kind == "costs 1 to 9"
    costs = np.random.default_rng(1).integers(1, 10, shape, np.uint8) if whole else 1 + 9 * smooth_noise(shape, 12)
    walls = np.zeros(shape, bool)
    theirs = (costs.T, source[::-1]) if peer == "dijkstra3d" else (costs, source)  # in the order that each prefers

    def agrees(ours, baseline):
        baseline = baseline.T if peer == "dijkstra3d" else baseline
        return ((0.9999 * baseline <= ours) & (ours <= 1.0001 * baseline * (3**0.5 if diagonal else 1))).all()

    versus(
        lambda: mazefast.distances(Volume(walls), source, costs=costs, moves=CUT if diagonal else None),
        lambda: library.distance_field(*theirs, connectivity=26 if diagonal else 6),
        check=agrees,
        against=peer,
        target=4 if diagonal else 2 if whole else None,
        rounds=2,
    )


@pytest.mark.parametrize("name", ["Simple", "Complex"])
def test_diagonal_routes(versus_each, size, public_data, name):
    """Evenly spaced problems of the Moving AI voxel set."""
    path = public_data.parent / "voxel" / f"{name}.3dmap"
    if not path.exists():
        pytest.skip("the public voxel maps are absent")
    volume, problems = mazefast.load_volume(path), np.loadtxt(f"{path}.3dscen", int, skiprows=2, usecols=range(6))
    versus_each(
        lambda start, goal: mazefast.solve(volume, start, goal, diagonal=True).cost,
        baselines.router(volume.walls),
        [(tuple(row[:3]), tuple(row[3:])) for row in problems[:: len(problems) // size(250, quick=3)].tolist()],
        check=lambda _, ours, baseline: ours == pytest.approx(baseline, rel=1e-12),
        against="textbook A*",
        target=5 if name == "Complex" else None,
        rounds=2,
    )


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("neighbours", [6, 26])
def test_components(versus, size, name, neighbours):
    cc3d, (walls, _) = pytest.importorskip("cc3d"), ground(name, (size(128, quick=20),) * 3)
    volume, is_open = Volume(walls), ~walls
    versus(
        lambda: mazefast.components(volume, moves=CUT if neighbours == 26 else None)[0],
        lambda: cc3d.connected_components(is_open, connectivity=neighbours),
        against="cc3d",
        rounds=3,
    )


@pytest.mark.parametrize("name", FAMILIES)
def test_peak_memory_of_a_field(size, note, name):
    walls, source = ground(name, (size(255, quick=48),) * 3)
    volume = Volume(walls)
    tracemalloc.start()
    mazefast.distances(volume, source)
    peak = tracemalloc.get_traced_memory()[1] / walls.size
    tracemalloc.stop()
    note(f"{peak:.1f} bytes a cell, with the result")
    assert peak <= 8
