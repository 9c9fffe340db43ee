"""Dask arrays: a field in chunks against the same in memory, and a short route on a vast grid."""

import numpy as np
import pytest

import mazefast
from benchmarks.conftest import seconds_per_call
from benchmarks.large_field import measure
from benchmarks.test_weighted import family, rules_of
from mazefast._bench import workloads

da = pytest.importorskip("dask.array")


@pytest.mark.parametrize("source", ["corner", "centre"])
@pytest.mark.parametrize("job", ["float diagonal", "six powers diagonal", "smooth integer", "noisy integer"])
def test_field(versus, size, job, source):
    side = size(3001)
    rules, start = rules_of(job, side), (side // 2 * (source == "centre"),) * 2
    lazy = rules | {"costs": da.from_array(rules["costs"], side // 3, name=False)}
    versus(
        lambda: mazefast.distances(None, start, **lazy).compute(),
        lambda: mazefast.distances(None, start, **rules),
        against="the field in memory",
        target=1 / 4,
        rounds=2,
    )


@pytest.mark.parametrize("name", ["random10", "random30", "braided"])
def test_field_among_walls(versus, size, name):
    walls = family(name, side := size(3001))
    (start,), lazy = workloads.connected_cells(walls, 1), da.from_array(walls, side // 3, name=False)
    versus(
        lambda: mazefast.distances(lazy, start).compute(),
        lambda: mazefast.distances(walls, start),
        against="the field in memory",
        target=1 / 4,
        rounds=2,
    )


@pytest.mark.parametrize("chunks", [500, 2000, "auto"])
def test_ten_steps_on_a_vast_grid(note, size, chunks):
    side = size(100_000, quick=3000)
    costs = da.map_blocks(hills, chunks=da.empty((side, side), chunks=chunks).chunks, meta=np.empty((0, 0), "f4"))

    def solve():
        assert mazefast.solve(None, (9, 1995), (9, 2005), costs=costs).steps == 10

    note(f"{seconds_per_call(solve):.2f} s (target 2 s)")


def hills(block_info=None):
    rows, cols = (np.arange(*span, dtype="f4") for span in block_info[None]["array-location"])
    return 5 + np.sin(rows / 90)[:, np.newaxis] + np.cos(cols / 70)


def test_a_field_from_disk_to_disk(note, size, tmp_path):
    """`python -m benchmarks.large_field` does this at full size."""
    pytest.importorskip("rasterio")
    for line in measure(tmp_path, size(4000), size(1000, quick=30)):
        note(line)
