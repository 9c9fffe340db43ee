"""`smooth` against the diagonal search that found its routes, on the Moving AI maps; and how much it shortens them."""

from itertools import pairwise

import numpy as np
import pytest

import mazefast
from mazefast._scenarios.reader import read_problems

MAPS = ["arena", "Berlin_0_256", "den520d", "16room_000", "maze512-1-0", "random512-10-0"]
AGENT_MAPS = ["maze-32-32-2", "random-32-32-10", "warehouse-10-20-10-2-1"]


@pytest.mark.parametrize("name", MAPS + AGENT_MAPS)
def test_smooth(versus, note, size, public_data, name):
    """100 problems from short to long, on a Maze that has already been searched."""
    maze = mazefast.load(public_data / f"movingai/{name}.map")
    problems = read_problems(
        public_data / "movingai" / (f"{name}.map.scen" if name in MAPS else f"{name}-random-1.scen")
    )
    some = np.linspace(0, len(problems.starts) - 1, size(100, quick=4)).astype(int)
    pairs = list(
        zip(map(tuple, problems.starts[some].tolist()), map(tuple, problems.goals[some].tolist()), strict=True)
    )

    def search():
        return [mazefast.solve(maze, *pair, diagonal=True) for pair in pairs]

    routes = search()

    def check(smoothed, _):
        shorter = 1 - sum(route.cost for route in smoothed) / sum(route.cost for route in routes)
        waypoints, turns = sum(map(len, smoothed)), sum(len(route.turns) for route in routes)
        note(f"{shorter:.1%} shorter; {waypoints / len(routes):.1f} waypoints for {turns / len(routes):.1f} turns")
        return all(mazefast.visible(maze, *pair) for route in smoothed for pair in pairwise(route))

    versus(
        lambda: [mazefast.smooth(maze, route) for route in routes],
        search,
        check=check,
        against="the diagonal search",
        target=1 / 3,
        calls=len(pairs),
    )
