"""Decides whether a hierarchy would fill a distance matrix sooner than fields, and builds it if so.

Times are estimated from counts and never measured, so that a call takes the same way on every machine. Each stage of
the build tells more about the map, and is begun only if the estimate still favours the hierarchy.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._base.types import MAX_CELLS
from .._native import tuned
from .._search.problem import Problem
from . import tables as index_tables

if TYPE_CHECKING:
    from .._native.indexing import Lookup


class Rates(NamedTuple):
    """In nanoseconds. Those of a field err low and those of a hierarchy high, so that a doubt goes to the fields."""

    field_per_cell: float  # to write the result
    field_per_reached_cell: float
    field_per_subgoal: float  # corners slow a search
    build_per_cell: float
    usual_degree: float  # of a subgoal, until they are linked
    per_end: float  # to look round a source or a goal
    sweep_per_goal: float
    sweep_per_edge: float
    least_sources: int  # with fewer, finding the subgoals in vain would add over a tenth


STRAIGHT = Rates(0.15, 0.9, 3.5, 0, 3.5, 1500, 6, 0.3, 64)
DIAGONAL = Rates(0.3, 4.5, 20, 15, 6.5, 3000, 14, 1.0, 40)

_PER_CALL = 8000  # of a field
_PER_UNREACHED_CELL = 300  # ten times the cost of peeling it, which may be in vain and which no field matches
_BUILD_PER_EDGE_AND_DEGREE = 250
_MOST_DEGREE = 8  # beyond which an edge takes no longer
_EDGES_PER_CELL = 4  # bounds the memory
_SAMPLE = 3


class Job(NamedTuple):
    problem: Problem
    sources: int
    goals: int
    reached: float = 0  # the cells that a field from a source fills, on average

    @property
    def rates(self) -> Rates:
        return DIAGONAL if self.problem.moves._is_octile else STRAIGHT


def sources_to_sample(job: Job) -> list[int]:
    """The sources whose fields tell `Job.reached`, or none if a hierarchy is out of the question."""
    problem = job.problem
    if problem.costs is not None or not (problem.is_unit or problem.moves._is_octile):
        return []
    if job.sources < job.rates.least_sources:
        return []
    return sorted({job.sources * (2 * item + 1) // (2 * _SAMPLE) for item in range(_SAMPLE)})


def time_of_fields(job: Job, subgoals_reached: float) -> float:
    rates = job.rates
    search = rates.field_per_reached_cell * job.reached + rates.field_per_subgoal * subgoals_reached
    return job.sources * (_PER_CALL + rates.field_per_cell * job.problem.walls.size + search + job.goals)


def time_of_sweeps(job: Job, subgoals: int, edges: float) -> float:
    """From the subgoals on, with the rest of the build."""
    rates, degree = job.rates, min(edges / max(subgoals, 1), _MOST_DEGREE)
    build = rates.build_per_cell * job.problem.walls.size + _BUILD_PER_EDGE_AND_DEGREE * edges * degree
    sweep = rates.sweep_per_goal * job.goals + rates.sweep_per_edge * edges
    return build + rates.per_end * (job.sources + job.goals) + job.sources * sweep


def lookup_if_it_pays(job: Job) -> "Lookup | None":
    walls, diagonal = job.problem.walls, job.problem.moves._is_octile
    open_cells = walls.size - int(np.count_nonzero(walls))
    unreached = max(open_cells - 2 * job.reached, 0)
    if time_of_sweeps(job, 0, 0) + _PER_UNREACHED_CELL * unreached > time_of_fields(job, 0):
        return None
    tables = index_tables.forest_and_subgoals(walls)
    count = index_tables.subgoal_count(tables)
    allowed = time_of_fields(job, count * job.reached / open_cells)
    if time_of_sweeps(job, count, job.rates.usual_degree * count) > allowed:
        return None
    tables |= index_tables.visibility_tables(tables, diagonal)
    most_edges = min(_EDGES_PER_CELL * (walls.size + index_tables.SMALL_MAP_ALLOWANCE), MAX_CELLS // 2)
    graph = tuned.indexing.link_subgoals(tables, most_edges, int(allowed) // 16)
    if graph is None or time_of_sweeps(job, count, len(graph[2])) > allowed:
        return None
    cells, contraction = graph[0], tuned.indexing.Contraction(*graph[1:], diagonal)
    del graph
    if contraction.run(2 * most_edges, int(allowed)):
        return None
    lookup: Lookup = tuned.indexing.Lookup(tables | contraction.result(cells), diagonal, 0)
    return lookup
