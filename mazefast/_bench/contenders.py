"""Who takes part. A new library is its functions in peers.py and one entry in `CONTENDERS`."""

import inspect
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial, reduce
from importlib import import_module
from typing import Any, Literal, NamedTuple

import numpy as np

import mazefast

from . import peers, plain, textbook
from .jobs import AXIAL, DIAGONAL, JOBS, KING, OFFSET, RASTER, Question
from .workloads import chunked

OURS, TEXTBOOK = "mazefast", "textbook C"

Kind = Literal["mazefast", "baseline", "library", "solver"]


class Contender(NamedTuple):
    kind: Kind
    calls: dict[str, Callable[..., Any]]  # by job
    package: str | None = None  # what pip installs
    modules: tuple[str, ...] = ()  # imported before any clock starts
    prepare: Callable[[], None] = lambda: None  # and called after that


def _library(package: str, *modules: str, **calls: Callable[..., Any]) -> Contender:
    return Contender("library", {job.replace("_", "-"): call for job, call in calls.items()}, package, modules)


def _weighted_route(walls: Any, start: Any, goal: Any, costs: Any) -> Any:
    return mazefast.solve(walls, start, goal, costs=costs)


def _volume_field(walls: Any, start: Any, costs: Any = None) -> Any:
    return mazefast.distances(mazefast.Volume(walls), start, costs=costs)


def _chunked_field(walls: Any, start: Any, costs: Any) -> Any:
    return np.asarray(mazefast.distances(chunked(walls), start, costs=chunked(costs), moves=RASTER))


CONTENDERS = {
    OURS: Contender(
        "mazefast",
        {
            "field": mazefast.distances,
            "route": mazefast.solve,
            "components": lambda walls: mazefast.components(walls)[0],
            "weighted": lambda walls, start, costs: mazefast.distances(walls, start, costs=costs),
            "weighted-route": _weighted_route,
            "short-route": _weighted_route,
            "diagonal-field": partial(mazefast.distances, moves=DIAGONAL),
            "diagonal-route": partial(mazefast.solve, moves=DIAGONAL),
            "king-route": partial(mazefast.solve, moves=KING),
            "hexagon-field": partial(mazefast.distances, moves=AXIAL),
            "hexagon-route": partial(mazefast.solve, moves=OFFSET),
            "slope-field": lambda walls, start, costs: mazefast.distances(walls, start, costs=costs, moves=KING),
            "cost-distance": lambda walls, start, costs: mazefast.distances(walls, start, costs=costs, moves=RASTER),
            "chunked": _chunked_field,
            "volume": _volume_field,
            "weighted-volume": _volume_field,
            "clearance": mazefast.clearance,
            "inflate": mazefast.inflate,
        },
    ),
    TEXTBOOK: Contender(
        "baseline", {"field": textbook.field, "route": textbook.route, "components": textbook.components}
    ),
    "pyastar2d": _library(
        "pyastar2d",
        "pyastar2d",
        route=peers.pyastar2d_router(),
        weighted_route=peers.pyastar2d_router(),
        short_route=peers.pyastar2d_router(),
        king_route=peers.pyastar2d_router(diagonal=True),
    ),
    "dijkstra3d": _library(
        "dijkstra3d",
        "dijkstra3d",
        field=peers.dijkstra3d_field,
        route=peers.dijkstra3d_router(),
        weighted=peers.dijkstra3d_field,
        weighted_route=peers.dijkstra3d_router(),
        short_route=peers.dijkstra3d_router(compass=False),  # the compass costs a pass over the grid
        diagonal_field=peers.dijkstra3d_diagonal_field,
        diagonal_route=peers.dijkstra3d_diagonal_route,
        king_route=peers.dijkstra3d_router(connectivity=8),
        volume=peers.dijkstra3d_field,
        weighted_volume=peers.dijkstra3d_field,
    ),
    "tcod": _library(
        "tcod",
        "tcod.path",
        field=peers.tcod_field,
        route=peers.tcod_router(),
        weighted=peers.tcod_field,
        weighted_route=peers.tcod_router(),
        short_route=peers.tcod_router(),
        diagonal_field=peers.tcod_diagonal_field,
        diagonal_route=peers.tcod_router(diagonal=2**0.5),
        hexagon_field=peers.tcod_hexagon_field,
        slope_field=peers.tcod_slope_field,
    ),
    "SciPy": _library(
        "scipy",
        "scipy.sparse.csgraph",
        "scipy.ndimage",
        field=peers.scipy_field,
        route=peers.scipy_route,
        components=peers.scipy_components,
        weighted=peers.scipy_weighted,
        hexagon_field=peers.scipy_hexagon_field,
        slope_field=peers.scipy_slope_field,
        clearance=peers.scipy_clearance,
        inflate=peers.scipy_inflate,
    ),
    "scikit-image": _library(
        "scikit-image",
        "skimage.graph",
        "skimage.measure",
        field=peers.skimage_field,
        route=peers.skimage_router(),
        components=peers.skimage_components,
        weighted=peers.skimage_field,
        weighted_route=peers.skimage_router(),
        short_route=peers.skimage_router(),
        diagonal_field=peers.skimage_diagonal_field,
        diagonal_route=peers.skimage_router(diagonal=True, geometric=True),
        king_route=peers.skimage_router(diagonal=True),
        cost_distance=peers.skimage_cost_distance,
        volume=peers.skimage_field,
        weighted_volume=peers.skimage_field,
    ),
    "cc3d": _library("connected-components-3d", "cc3d", components=peers.cc3d_components),
    "dijkstra3d-rs": _library(
        "dijkstra3d-rs",
        "dijkstra3d_rs",
        field=peers.rs_field,
        route=peers.rs_router(compass=True),
        weighted=peers.rs_field,
        weighted_route=peers.rs_router(),
        short_route=peers.rs_router(),
        diagonal_field=peers.rs_diagonal_field,
        king_route=peers.rs_router(connectivity=26, compass=True),
        volume=peers.rs_field,
        weighted_volume=peers.rs_field,
    ),
    "edt": _library("edt", "edt", clearance=peers.edt_clearance),
    "OpenCV": _library(
        "opencv-python-headless",
        "cv2",
        components=peers.opencv_components,
        clearance=peers.opencv_clearance,
        inflate=peers.opencv_inflate,
    )._replace(prepare=peers.prepare_opencv),
    "w9-pathfinding": _library(
        "w9-pathfinding",
        "w9_pathfinding.pf",
        route=peers.w9_router(),
        weighted_route=peers.w9_router("BiDijkstra"),  # costs blunt the heuristic of A*
        short_route=peers.w9_router(),
        diagonal_route=peers.w9_router(diagonal=2**0.5),
        king_route=peers.w9_router(diagonal=1),
        hexagon_route=peers.w9_router(hexagons=True),
    ),
    "xarray-spatial": _library(
        "xarray-spatial",
        "xrspatial",
        cost_distance=peers.xrspatial_cost_distance,
        chunked=partial(peers.xrspatial_cost_distance, in_chunks=True),
    )._replace(prepare=peers.prepare_xrspatial),
    "plain Python": Contender("baseline", {"field": plain.field, "route": plain.route}),
}


def timed_calls(call: Callable[..., Any], job: str, questions: list[Question]) -> list[Callable[[], Any]]:
    """For each question, just what the clock is to run for."""
    if JOBS[job].times_input or not isinstance(call, peers.Router):
        return [partial(call, *question.arguments) for question in questions]
    walls, _, _, costs = questions[0].arguments
    grid = call.convert(walls, costs)
    return [partial(call.search, grid, *question.arguments[1:3]) for question in questions]


def load(name: str, jobs: Sequence[str]) -> Contender:
    """One of the `CONTENDERS`, or a user's "module:function", with its modules imported."""
    contender = CONTENDERS.get(name) or _users_solver(name, jobs)
    for module in contender.modules:
        import_module(module)
    contender.prepare()
    return contender


def _users_solver(name: str, jobs: Sequence[str]) -> Contender:
    module, _, attribute = name.rpartition(":")
    folder = os.curdir
    if module.endswith(".py"):
        folder, module = os.path.split(module.removesuffix(".py"))
    sys.path.insert(0, os.path.abspath(folder))
    function: Any = reduce(getattr, attribute.split("."), import_module(module))
    if not callable(function):
        raise TypeError(f"{attribute} is not a function")
    return Contender("solver", {_job_of(function, jobs): function})


def _job_of(function: Callable[..., Any], jobs: Sequence[str]) -> str:
    """The one job asked for, if the function takes its arguments; else the job that its parameters suggest."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # many compiled functions have none
        return jobs[0] if len(jobs) == 1 else "route"
    positional = [p for p in signature.parameters.values() if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    required = [p for p in positional if p.default is p.empty]
    names = [p.name for p in (required if len(required) > 1 else positional)]
    if names[1:] == ["radius"]:
        suggested = "inflate"
    elif "costs" in names[2:4]:
        suggested = "weighted" if names[2] == "costs" else "weighted-route"
    else:
        suggested = {1: "components", 2: "field"}.get(len(names), "route")
    for job in (*jobs, suggested) if len(jobs) == 1 else (suggested,):
        try:
            signature.bind(*JOBS[job].parameters)
        except TypeError:
            continue
        return job
    raise TypeError(f"it takes {signature}, not (walls, start, goal) or the arguments of another job")
