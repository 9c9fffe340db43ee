"""Who takes part. A new library is its functions in peers.py and one entry in `CONTENDERS`."""

import inspect
import os
import sys
from collections.abc import Callable, Sequence
from functools import reduce
from importlib import import_module
from typing import Any, Literal, NamedTuple

import mazefast

from . import peers, plain, textbook
from .jobs import JOBS

OURS, TEXTBOOK = "mazefast", "textbook C"

Kind = Literal["mazefast", "baseline", "library", "solver"]


class Contender(NamedTuple):
    kind: Kind
    calls: dict[str, Callable[..., Any]]  # by job
    package: str | None = None  # what pip installs
    modules: tuple[str, ...] = ()  # imported before any clock starts


def _library(package: str, *modules: str, **calls: Callable[..., Any]) -> Contender:
    return Contender("library", calls, package, modules)


CONTENDERS = {
    OURS: Contender(
        "mazefast",
        {
            "field": mazefast.distances,
            "route": mazefast.solve,
            "components": lambda walls: mazefast.components(walls)[0],
            "weighted": lambda walls, start, costs: mazefast.distances(walls, start, costs=costs),
        },
    ),
    TEXTBOOK: Contender(
        "baseline", {"field": textbook.field, "route": textbook.route, "components": textbook.components}
    ),
    "pyastar2d": _library("pyastar2d", "pyastar2d", route=peers.pyastar2d_route),
    "dijkstra3d": _library(
        "dijkstra3d",
        "dijkstra3d",
        field=peers.dijkstra3d_field,
        route=peers.dijkstra3d_route,
        weighted=peers.dijkstra3d_field,
    ),
    "tcod": _library("tcod", "tcod.path", field=peers.tcod_field, route=peers.tcod_route, weighted=peers.tcod_field),
    "SciPy": _library(
        "scipy",
        "scipy.sparse.csgraph",
        "scipy.ndimage",
        field=peers.scipy_field,
        route=peers.scipy_route,
        components=peers.scipy_components,
        weighted=peers.scipy_weighted,
    ),
    "scikit-image": _library(
        "scikit-image",
        "skimage.graph",
        "skimage.measure",
        field=peers.skimage_field,
        route=peers.skimage_route,
        components=peers.skimage_components,
        weighted=peers.skimage_field,
    ),
    "cc3d": _library("connected-components-3d", "cc3d", components=peers.cc3d_components),
    "plain Python": Contender("baseline", {"field": plain.field, "route": plain.route}),
}


def load(name: str, jobs: Sequence[str]) -> Contender:
    """One of the `CONTENDERS`, or a user's "module:function", with its modules imported."""
    contender = CONTENDERS.get(name) or _users_solver(name, jobs)
    for module in contender.modules:
        import_module(module)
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
    suggested = "weighted" if names[2:3] == ["costs"] else {1: "components", 2: "field"}.get(len(names), "route")
    for job in (*jobs, suggested) if len(jobs) == 1 else (suggested,):
        try:
            signature.bind(*JOBS[job].parameters)
        except TypeError:
            continue
        return job
    raise TypeError(f"it takes {signature}, not (walls, start, goal) or the arguments of another job")
