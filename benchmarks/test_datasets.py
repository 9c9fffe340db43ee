"""`random_endpoints` and `check_routes` against `solve_many` on the same small mazes, on one thread."""

import pytest

import mazefast


@pytest.fixture(params=["backtracker", "kruskal"])
def walls(request, size):
    return mazefast.generate_many(size(100_000, quick=100), (21, 21), request.param, seed=1)


@pytest.mark.parametrize("min_steps", [1, 40])
def test_random_endpoints(versus, walls, min_steps):
    ends = mazefast.random_endpoints(walls, min_steps=min_steps, seed=1)
    versus(
        lambda: mazefast.random_endpoints(walls, min_steps=min_steps, seed=1, threads=1),
        lambda: mazefast.solve_many(walls, *ends, threads=1),
        check=lambda ours, routes: (ours[0] == routes.cells()[:, 0]).all() and routes.steps.min() >= min_steps,
        against="solve_many",
        target=1 / 8,
        rounds=3,
        calls=len(walls),
    )


@pytest.mark.parametrize("form", ["Routes", "padded", "list"])
def test_check_routes(versus, walls, form):
    ends = mazefast.random_endpoints(walls, seed=1)
    routes = mazefast.solve_many(walls, *ends)
    answers = routes if form == "Routes" else routes.cells() if form == "padded" else list(routes)
    versus(
        lambda: mazefast.check_routes(walls, answers, *ends, threads=1),
        lambda: mazefast.solve_many(walls, *ends, threads=1),
        check=lambda verdicts, _: (verdicts == "shortest").all(),
        against="solve_many",
        target=1 / 3,
        rounds=3,
        calls=len(walls),
    )
