"""`distance_matrix` on one thread, with any build, against a loop of `distances` on a Maze."""

import numpy as np
import pytest

import mazefast
from benchmarks.test_index import REAL_MAPS, random_pairs, real_map
from mazefast._bench import workloads

SAMPLE = 20  # the rows that the loop fills

both_moves = pytest.mark.parametrize("moves", ["straight", "diagonal"])


def race(versus, walls, count, moves):
    maze, cells, diagonal = mazefast.Maze(walls), random_pairs(walls, count)[0], moves == "diagonal"
    sample, columns = cells[:SAMPLE], tuple(cells.T)
    versus(
        lambda: mazefast.distance_matrix(maze, cells, diagonal=diagonal, threads=1),
        lambda: [mazefast.distances(maze, cell, diagonal=diagonal)[columns] for cell in sample],
        check=lambda ours, rows: np.allclose(ours[:SAMPLE], rows, rtol=1e-12, atol=0),
        against="a loop of distances",
        scale=count / len(sample),
        target=0.9,
        rounds=2 if count > SAMPLE else 10,
        group=f"{count} cells, {moves}",
    )


@both_moves
@pytest.mark.parametrize("count", [5, 100, 2000])
@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_families(versus, size, name, count, moves):
    race(versus, workloads.family(name, size(1001)), size(count, quick=70), moves)


@both_moves
@pytest.mark.parametrize("count", [5, 100, 2000])
@pytest.mark.parametrize("name", REAL_MAPS)
def test_real_maps(versus, size, public_data, name, count, moves):
    race(versus, real_map(public_data, name), size(count, quick=3), moves)
