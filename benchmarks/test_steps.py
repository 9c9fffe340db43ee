"""Fields under each rule of a step, against SciPy's Dijkstra. Its graph is built beforehand, off the clock."""

import math
import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array

import mazefast
from benchmarks import baselines
from benchmarks.test_weighted import family, same_totals
from mazefast import Moves
from mazefast._bench import textbook, workloads

GRIDS = ["random10", "rooms", "empty"]
TARGETS = {
    "one-way": 25,
    "slopes": 15,
    "zero costs": 45,
    "hexagons": 45,
    "hexagons, costs": 30,
    "wrap": 80,
    "links": 40,
}
HEADINGS = (0, 1), (1, 0), (0, -1), (-1, 0)  # clockwise


def tobler(here, there, offset, length):
    return np.exp(3.5 * np.abs((20 * (there - here) / length).clip(-1, 1) + 0.05))


def search_of(rule, walls):
    """The costs and the moves."""
    hills = workloads.hills(walls.shape).astype(float)
    whole = (1 + 9 * hills).round().astype(np.uint8)
    if rule == "one-way":  # streets two cells wide
        east, south = np.indices(walls.shape) // 2 % 2 == 0
        return dict(zip(HEADINGS, (east, south, ~east, ~south), strict=True)), Moves()
    if rule == "slopes":
        return mazefast.step_costs(hills, tobler, diagonal=True), Moves(diagonal=True)
    if rule == "zero costs":
        return whole * (hills[::-1] < 0.65), Moves(allow_zero=True)
    if rule == "links":
        return whole, Moves(links=[(*pair, 5) for pair in workloads.connected_pairs(walls, 50)])
    return whole if "costs" in rule else None, Moves(wrap=True) if rule == "wrap" else Moves(hexagonal="odd-r")


def edges(walls, costs, moves, step):
    """The tails, heads and costs of all the steps by one offset."""

    def ahead(grid, by=step):
        return np.roll(grid, np.negative(by), (0, 1))

    (rows, cols), cells = np.indices(walls.shape), np.arange(walls.size, dtype=np.int32).reshape(walls.shape)
    allowed = (walls | ahead(walls)) == 0
    for places, change, length in () if moves.wrap else zip((rows, cols), step, walls.shape, strict=True):
        allowed &= (places + change >= 0) & (places + change < length)
    if all(step) and moves.hexagonal:
        allowed &= (rows % 2 == 1) == (step[1] > 0)
    elif all(step):
        allowed &= (ahead(walls, (step[0], 0)) | ahead(walls, (0, step[1]))) == 0
    paid = costs[step] if isinstance(costs, dict) else np.ones(walls.shape) if costs is None else ahead(costs)
    if paid.dtype == bool:
        allowed &= paid
    return cells[allowed], ahead(cells)[allowed], paid[allowed] * (1.0 if moves.hexagonal else math.hypot(*step))


def graph_of(parts, nodes):
    tails, heads, costs = map(np.concatenate, zip(*parts, strict=True))
    return csr_array((costs, (tails, heads)), (nodes, nodes))


@pytest.mark.parametrize("name", GRIDS)
@pytest.mark.parametrize("rule", TARGETS)
def test_field(versus, size, rule, name):
    walls = family(name, size(1001))
    (start,), (costs, moves) = workloads.connected_cells(walls, 1), search_of(rule, walls)
    parts = [edges(walls, costs, moves, step) for step in textbook.steps_of(moves, 2)]
    parts += [(*np.ravel_multi_index(np.transpose(ends), walls.shape)[:, None], [cost]) for *ends, cost in moves.links]
    graph, source = graph_of(parts, walls.size), np.ravel_multi_index(start, walls.shape)
    versus(
        lambda: mazefast.distances(walls, start, costs=costs, moves=moves),
        lambda: csgraph.dijkstra(graph, indices=source, min_only=True).reshape(walls.shape),
        check=same_totals,
        against="SciPy",
        target=TARGETS[rule],
        rounds=2,
        group=rule,
    )


@pytest.mark.parametrize("name", GRIDS)
def test_turns(versus, size, name):
    """The baseline has no cost for turning, and so a quarter of the states. SciPy checks a corner of the grid."""
    walls, moves = family(name, size(1001)), Moves(turn_cost=5)
    corner = walls[:101, :101].copy()
    (start,), count, cells = workloads.connected_cells(corner, 1), corner.size, np.arange(corner.size)
    parts = []
    for facing, step in enumerate(HEADINGS):
        tails, heads, costs = edges(corner, None, moves, step)
        parts.append((tails + facing * count, heads + facing * count, costs))
        parts += [(cells + facing * count, cells + (facing + turn) % 4 * count, np.full(count, 5)) for turn in (1, 3)]
    sources = np.ravel_multi_index(start, corner.shape) + count * np.arange(4)
    right = csgraph.dijkstra(graph_of(parts, 4 * count), indices=sources, min_only=True).reshape(4, *corner.shape)
    assert same_totals(mazefast.distances(corner, start, moves=moves), right.min(axis=0))
    without_turns = baselines.weighted_searcher(walls, None, False)
    versus(
        lambda: mazefast.distances(walls, start, moves=moves),
        lambda: without_turns(start),
        check=lambda ours, plain: np.array_equal(ours >= plain, np.isfinite(plain)),
        against="textbook C without turns",
        target=1,
        rounds=2,
    )


@pytest.mark.parametrize("rule", [*TARGETS, "turns"])
def test_memory(footprint, size, rule):
    walls = family("rooms", size(1001))
    costs, moves = (None, Moves(turn_cost=5)) if rule == "turns" else search_of(rule, walls)
    tracemalloc.start()
    field = mazefast.distances(walls, (0, 0), costs=costs, moves=moves)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert field[0, 0] == 0
    footprint((peak - field.nbytes) / walls.size)
