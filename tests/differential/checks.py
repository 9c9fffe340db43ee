"""Each check works out a sample's right answers once, and returns a function that tests the build in use.

That function returns what mazefast gave, as arrays, which must be the same on every build.
"""

from functools import wraps

import numpy as np

import mazefast
from tests.differential.oracle import Oracle
from tests.differential.samples import ENDS


def agree(found, right, what):
    """-1 in `found` stands for inf. Sums of floats may differ in their order, and so in their last bits."""
    same = np.isclose(found, np.where(np.isinf(right), -1, right), rtol=1e-12, atol=1e-300)
    if not same.all():
        at = tuple(np.argwhere(~same)[0].tolist())
        raise AssertionError(f"{what} at {at}, the grid's number first, is {found[at]} and not {right[at]}")


def each(sample):
    """Each grid, its open cells, and the keywords of a search."""
    rules = {} if sample.moves == mazefast.Moves() else {"moves": sample.moves}
    for item, (walls, cells) in enumerate(zip(sample.walls, sample.cells.tolist(), strict=True)):
        grid = walls if walls.ndim == 2 else mazefast.Volume(walls)
        yield grid, list(map(tuple, cells)), rules if sample.costs is None else rules | {"costs": sample.costs[item]}


def at_cells(totals, cells):
    return totals[np.arange(len(totals)), *cells.T]


def judge_routes(oracle, routes, starts, goals, least):
    costs = np.array([-1 if route is None else route.cost for route in routes])
    agree(costs, least, "the route's cost")
    cells = [start[None] if route is None else route.cells for route, start in zip(routes, starts, strict=True)]
    agree(np.where(costs < 0, -1, oracle.route_costs(cells)), least, "the cost of the route's steps")
    agree(np.array([route[0] for route in cells]), starts, "the route's start")
    agree(np.array([route[-1] for route in cells]), np.where(costs[:, None] < 0, starts, goals), "the route's end")
    return costs, np.concatenate(cells)


def fields(rng, sample):
    count = rng.choice([1, 1, ENDS])
    options = {"initial": rng.integers(0, 30, count)} if rng.random() < 0.1 else {}
    right = Oracle(*sample[:3]).fields(sample.cells[:, :count], options.get("initial", 0))
    if rng.random() < 0.2:
        options["limit"] = rng.integers(60) + 0.0123  # no sum of floats is within rounding of this
        right[right > options["limit"]] = np.inf

    def check():
        found = [
            mazefast.distances(grid, cells[0] if count == 1 else cells, **rules, **options)
            for grid, cells, rules in each(sample)
        ]
        agree(found := np.array(found), right, "the distance")
        return [found]

    return check


def routes_by(search):
    @wraps(search)
    def prepare(rng, sample):
        oracle, starts, goals = Oracle(*sample[:3]), sample.cells[:, 0], sample.cells[:, 1]
        least = at_cells(oracle.fields(starts[:, None]), goals)
        return lambda: judge_routes(oracle, search(sample), starts, goals, least)

    return prepare


@routes_by
def routes(sample):
    return [mazefast.solve(grid, cells[0], cells[1], **rules) for grid, cells, rules in each(sample)]


@routes_by
def stacked_routes(sample):
    walls, costs, moves, cells = sample
    return list(mazefast.solve_many(walls, cells[:, 0], cells[:, 1], costs=costs, moves=moves, threads=1))


@routes_by
def indexed_routes(sample):
    diagonal = sample.moves.diagonal
    return [mazefast.Index(grid, diagonal=diagonal).route(cells[0], cells[1]) for grid, cells, _ in each(sample)]


def flows(rng, sample):
    oracle, starts, goals = Oracle(*sample[:3]), sample.cells[:, 0], sample.cells[:, 1]
    right = oracle.fields(goals[:, None], inward=True)

    def check():
        found = [mazefast.flow(grid, cells[1], **rules) for grid, cells, rules in each(sample)]
        agree(totals := np.array([flow.distances for flow in found]), right, "the distance")
        walked = [flow.route(start) for flow, start in zip(found, map(tuple, starts.tolist()), strict=True)]
        return totals, *judge_routes(oracle, walked, starts, goals, at_cells(right, starts))

    return check


def from_each_cell(sample):
    oracle = Oracle(*sample[:3])
    return np.stack([oracle.fields(sample.cells[:, [end]]) for end in range(ENDS)], axis=1)


def matrices(rng, sample):
    totals = from_each_cell(sample)
    right = np.stack([at_cells(np.moveaxis(totals, 1, -1), sample.cells[:, end]) for end in range(ENDS)], axis=-1)

    def check():
        found = [mazefast.distance_matrix(grid, cells, threads=1, **rules) for grid, cells, rules in each(sample)]
        agree(found := np.array(found), right, "the distance")
        return [found]

    return check


def nearest_sources(rng, sample):
    totals = from_each_cell(sample)
    least = totals.min(axis=1)

    def check():
        owners = np.array([mazefast.nearest_source(grid, cells, **rules) for grid, cells, rules in each(sample)])
        to_owner = np.take_along_axis(totals, owners[:, None], axis=1)[:, 0]
        agree(np.where(owners < 0, -1, to_owner), least, "the distance from the cell's source")
        return [owners]

    return check


def regions(rng, sample):
    sample = sample._replace(costs=None)
    reached = np.isfinite(Oracle(*sample[:3]).fields(sample.cells[:, :1]))

    def check():
        labels = np.array([mazefast.components(grid, **rules)[0] for grid, _, rules in each(sample)])
        agree((at_cells(labels, sample.cells[:, 0]) == labels.T).T * 1, reached * 1, "being in the first cell's region")
        return [labels]

    return check


# The check, the grids' axes, their ground, and how often that is drawn. Quick calls come up most.
CHECKS = [
    (fields, 2, "unit", 20),
    (routes, 2, "unit", 20),
    (stacked_routes, 2, "unit", 10),
    (fields, 2, "octile", 4),
    (routes, 2, "octile", 8),
    (fields, 2, "any", 10),
    (routes, 2, "any", 10),
    (stacked_routes, 2, "any", 1),
    (flows, 2, "any", 2),
    (indexed_routes, 2, "unit", 1),
    (indexed_routes, 2, "octile", 1),
    (matrices, 2, "unit", 0.3),
    (matrices, 2, "octile", 0.3),
    (matrices, 2, "any", 0.3),
    (nearest_sources, 2, "unit", 2),
    (nearest_sources, 2, "any", 1),
    (regions, 2, "any", 3),
    (fields, 3, "unit", 2),
    (routes, 3, "unit", 2),
    (fields, 3, "any", 2),
    (routes, 3, "any", 2),
    (flows, 3, "any", 0.5),
    (nearest_sources, 3, "any", 0.3),
    (regions, 3, "any", 0.5),
]
