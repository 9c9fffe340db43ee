"""Shortest routes through grid mazes, faster than hand-written C.

>>> import mazefast
>>> mazefast.solve([[0, 1, 0],
...                 [0, 0, 0]], (0, 0), (0, 2)).moves
'DRRU'
"""

import typing as _typing
from importlib import import_module as _import_module

from ._base.errors import EndpointError, FormatError, MazeError

__version__ = "2.0.0"

# These are imported on first use, and NumPy with them, which keeps `import mazefast` and `mazefast --help` quick.
_HOMES = {
    "step_costs": "_values.step_costs",
    "Routes": "_search.routes",
    "distance_tables": "_search.tables",
    "solve_many": "_search.many",
    "components": "_search.regions",
    "farthest": "_search.regions",
    "nearest_source": "_search.regions",
    "Index": "_index.index",
    "generate": "_generators",
    "generate_many": "_generators",
    "maze_from_route": "_generators",
    "random_route": "_generators",
    "solve": "_search.single",
    "distances": "_search.single",
    "backtrack": "_search.single",
    "Maze": "_values.maze",
    "Volume": "_values.maze",
    "Moves": "_values.moves",
    "Route": "_values.route",
    "Frame": "_values.frame",
    "load": "_formats",
    "save": "_formats.saving",
    "Picture": "_pictures.picture",
    "render": "_pictures.rendering",
    "FileResult": "_batch.job",
    "solve_files": "_batch.files",
    "Flow": "_search.flow",
    "flow": "_search.flow",
    "distance_matrix": "_index.matrix",
    "clearance": "_geometry.clearance",
    "inflate": "_geometry.inflation",
    "nearest_open": "_search.nearest_open",
    "smooth": "_geometry.smoothing",
    "visible": "_geometry.visibility",
    "check_routes": "_datasets",
    "random_endpoints": "_datasets",
    "load_volume": "_formats",
    "Scenarios": "_scenarios",
    "run_scenarios": "_scenarios",
}

if _typing.TYPE_CHECKING:
    from ._batch.files import solve_files
    from ._batch.job import FileResult
    from ._datasets import check_routes, random_endpoints
    from ._formats import load, load_volume
    from ._formats.saving import save
    from ._generators import generate, generate_many, maze_from_route, random_route
    from ._geometry.clearance import clearance
    from ._geometry.inflation import inflate
    from ._geometry.smoothing import smooth
    from ._geometry.visibility import visible
    from ._index.index import Index
    from ._index.matrix import distance_matrix
    from ._pictures.picture import Picture
    from ._pictures.rendering import render
    from ._scenarios import Scenarios, run_scenarios
    from ._search.flow import Flow, flow
    from ._search.many import solve_many
    from ._search.nearest_open import nearest_open
    from ._search.regions import components, farthest, nearest_source
    from ._search.routes import Routes
    from ._search.single import backtrack, distances, solve
    from ._search.tables import distance_tables
    from ._values.frame import Frame
    from ._values.maze import Maze, Volume
    from ._values.moves import Moves
    from ._values.route import Route
    from ._values.step_costs import step_costs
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
    "Flow",
    "FormatError",
    "Frame",
    "Index",
    "Maze",
    "MazeError",
    "Moves",
    "Picture",
    "Route",
    "Routes",
    "Scenarios",
    "Volume",
    "backtrack",
    "check_routes",
    "clearance",
    "components",
    "distance_matrix",
    "distance_tables",
    "distances",
    "farthest",
    "flow",
    "generate",
    "generate_many",
    "inflate",
    "load",
    "load_volume",
    "maze_from_route",
    "nearest_open",
    "nearest_source",
    "random_endpoints",
    "random_route",
    "render",
    "run_scenarios",
    "save",
    "smooth",
    "solve",
    "solve_files",
    "solve_many",
    "step_costs",
    "visible",
]
