"""Remakes the pictures of generators.md: `python docs/make_gallery.py`."""

from pathlib import Path

import numpy as np

import mazefast

IMAGES = Path(__file__).parent / "images"
PERFECT = [
    *("backtracker", "kruskal", "prim", "wilson", "aldous-broder", "eller"),
    *("hunt-and-kill", "growing-tree", "sidewinder", "binary-tree", "division"),
]


def draw(name: str, maze: mazefast.Maze, route: mazefast.Route | None, *, heat: bool = True) -> None:
    field = mazefast.distances(maze) if heat else None
    picture = mazefast.render(maze, route, field=field, scale=round(245 / maze.shape[1]))
    picture.save(IMAGES / f"generator-{name}.png")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    mazes = {name: mazefast.generate((49, 49), name, seed=1) for name in PERFECT}
    mazes["loops"] = mazefast.generate((49, 49), seed=1, loops=0.15)
    mazes["random"] = mazefast.generate((49, 49), "random", seed=1)
    mazes["rooms"] = mazefast.generate((49, 49), "rooms", seed=1, room_size=9)
    mazes["caves"] = mazefast.generate((81, 81), "caves", seed=1)
    for name, maze in mazes.items():
        draw(name, maze, mazefast.solve(maze))

    route = mazefast.random_route((25, 25), seed=1)
    draw("route", mazefast.Maze(np.zeros((25, 25))), route, heat=False)
    maze = mazefast.maze_from_route(route, (25, 25), seed=1)
    draw("from-route", maze, mazefast.solve(maze), heat=False)


if __name__ == "__main__":
    main()
