"""Makes a training set and a test set of mazes, and scores a solver on the test set: python dataset.py"""

import numpy as np

import mazefast


def make(count, first):
    """Mazes first, first + 1, ... of one series without repeats, each with a route of 20 steps or more."""
    walls = mazefast.generate_many(count, (21, 21), "wilson", seed=1, loops=0.2, first=first, unique=True)
    starts, goals = mazefast.random_endpoints(walls, min_steps=20, seed=first)
    routes = mazefast.solve_many(walls, starts, goals)
    return {"walls": walls, "starts": starts, "goals": goals, "steps": routes.steps, "routes": routes.cells()}


def greedy(walls, start, goal):
    """Stands in for a model: it steps to the new cell that looks nearest to the goal, until it is stuck."""
    route = [start]
    while route[-1] != goal:
        row, col = route[-1]
        around = (row - 1, col), (row, col - 1), (row + 1, col), (row, col + 1)
        choices = [cell for cell in around if min(cell) >= 0 and max(cell) < len(walls) and not walls[cell]]
        choices = [cell for cell in choices if cell not in route]
        if not choices:
            break
        route.append(min(choices, key=lambda cell: abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])))
    return route


train, test = make(10_000, first=0), make(500, first=10_000)
np.savez("train.npz", **train)
np.savez("test.npz", **test)
print(f"Wrote train.npz and test.npz. The median route has {np.median(train['steps']):.0f} steps.")

walls, starts, goals = test["walls"], test["starts"], test["goals"]
answers = list(map(greedy, walls, map(tuple, starts.tolist()), map(tuple, goals.tolist())))
verdicts = mazefast.check_routes(walls, answers, starts, goals)
for verdict, count in zip(*np.unique(verdicts, return_counts=True), strict=True):
    print(f"{verdict:10} {count:4}")
