"""Decides whether a hierarchy would fill a distance matrix sooner than fields, and builds it if so."""

from typing import Any

from .._native import tuned
from .._search.problem import Problem
from .._types import MAX_CELLS
from . import tables as index_tables


def time_of_fields(problem: Problem, sources: int) -> int:
    return sources * problem.walls.size


def lookup_if_it_pays(problem: Problem, sources: int, goals: int) -> Any:
    diagonal = problem.moves._is_octile
    if (
        problem.costs is not None
        or not (diagonal or problem.is_unit)
        or time_of_fields(problem, sources) < 100 * problem.walls.size
    ):
        return None
    tables = index_tables.forest_and_subgoals(problem.walls)
    if index_tables.subgoal_count(tables) * 8000 > time_of_fields(problem, sources):
        return None
    tables |= index_tables.visibility_tables(tables, diagonal)
    graph = tuned.indexing.link_subgoals(tables, MAX_CELLS, 2**60)
    contraction = tuned.indexing.Contraction(*graph[1:], diagonal)
    if contraction.run(MAX_CELLS, 2**60):
        return None
    return tuned.indexing.Lookup(tables | contraction.result(graph[0]), diagonal, 0)
