"""Shortest routes through grid mazes, faster than hand-written C.

>>> import mazefast
>>> mazefast.solve([[0, 1, 0],
...                 [0, 0, 0]], (0, 0), (0, 2)).moves
'DRRU'
"""

import typing as _typing
from importlib import import_module as _import_module

from ._errors import EndpointError, FormatError, MazeError
from ._maze import Maze
from ._route import Route
from ._search.single import backtrack, distances, solve

__version__ = "1.0.0"

# These are imported on first use, which keeps `import mazefast` quick.
_HOMES = {
    "Routes": "_search.routes",
    "distance_tables": "_search.many",
    "solve_many": "_search.many",
    "components": "_search.regions",
    "farthest": "_search.regions",
    "nearest_source": "_search.regions",
    "Index": "_index.index",
    "generate": "_generators",
    "generate_many": "_generators",
    "maze_from_route": "_generators",
    "random_route": "_generators",
    "load": "_formats",
    "save": "_formats",
    "Picture": "_pictures",
    "render": "_pictures",
    "FileResult": "_batch",
    "solve_files": "_batch",
    "Scenarios": "_scenarios",
    "run_scenarios": "_scenarios",
}

if _typing.TYPE_CHECKING:
    from ._batch import FileResult, solve_files
    from ._formats import load, save
    from ._generators import generate, generate_many, maze_from_route, random_route
    from ._index.index import Index
    from ._pictures import Picture, render
    from ._scenarios import Scenarios, run_scenarios
    from ._search.many import distance_tables, solve_many
    from ._search.regions import components, farthest, nearest_source
    from ._search.routes import Routes
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'mazefast' has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(f"mazefast.{_HOMES[name]}"), name)
        return value

    def __dir__():
        return sorted({*globals(), *_HOMES})


__all__ = [
    "EndpointError",
    "FileResult",
    "FormatError",
    "Index",
    "Maze",
    "MazeError",
    "Picture",
    "Route",
    "Routes",
    "Scenarios",
    "backtrack",
    "components",
    "distance_tables",
    "distances",
    "farthest",
    "generate",
    "generate_many",
    "load",
    "maze_from_route",
    "nearest_source",
    "random_route",
    "render",
    "run_scenarios",
    "save",
    "solve",
    "solve_files",
    "solve_many",
]
