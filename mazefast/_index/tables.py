"""Builds the tables that an `Index` answers from, within fixed budgets of memory and work."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._base.types import MAX_CELLS, WallBytes
from .._native import tuned
from .._search.problem import problem_of
from .._search.regions import components_of

Tables: TypeAlias = dict[str, NDArray[Any]]

# Raise this with any change to what a table means, so that pickles of the old tables rebuild themselves.
LAYOUT = 3

_NODE_BYTES = 28  # its number, cell and first edge, and its slots in a query's scratch space
_EDGE_BYTES = 16
_LANDMARK_BYTES = 32  # for each node
_MOST_BLOCK_BYTES, _MOST_BLOCK_WORK = 1 << 28, 4 * 10**9  # block labels save only some microseconds a query
_HIERARCHY = ("nodes", "cells", "indptr", "edges", "uncontracted")
SMALL_MAP_ALLOWANCE = 50_000  # cells added to the budgets of work and loops, which would else starve a small map


class Budget(NamedTuple):
    """What a build may spend. Work is counted in units of about a nanosecond."""

    bytes_per_cell: int  # less than the promised 40 or 80, which include the Maze and the scratch space of its searches
    top_bytes_per_cell: int  # for the table between the top nodes
    work_per_open_cell: int
    work_per_subgoal: int
    loops_per_open_cell: float  # in a subgoal graph with more, a search is as quick as what the work would give
    block_work_per_open_cell: int  # on block labels
    most_top_nodes: int = 4096
    most_label_size: int = 100  # on average, of the hub labels that block labels are made from
    subgoals_always_tried: int = 64  # in sight of a cell, for a climb from it


STRAIGHT = Budget(
    bytes_per_cell=33,
    top_bytes_per_cell=8,
    work_per_open_cell=500,
    work_per_subgoal=6000,
    loops_per_open_cell=0.2,
    block_work_per_open_cell=0,
)
DIAGONAL = Budget(
    bytes_per_cell=74,
    top_bytes_per_cell=48,
    work_per_open_cell=4000,
    work_per_subgoal=30_000,
    loops_per_open_cell=4,
    block_work_per_open_cell=10_000,
)


def budget_for(diagonal: bool) -> Budget:
    return DIAGONAL if diagonal else STRAIGHT


def build(walls: WallBytes, diagonal: bool) -> Tables:
    """The forest of dead ends, with the hierarchy of the core if that is affordable, or else the regions' labels."""
    budget = budget_for(diagonal)
    tables = forest_and_subgoals(walls)
    count = subgoal_count(tables)
    open_cells = walls.size - int(np.count_nonzero(walls)) + SMALL_MAP_ALLOWANCE
    most_work = budget.work_per_open_cell * open_cells + budget.work_per_subgoal * count
    visibility = visibility_tables(tables, diagonal)
    spare = budget.bytes_per_cell * (walls.size + 100) - size_of(tables | visibility) - _NODE_BYTES * count
    most_edges = min(spare // _EDGE_BYTES, MAX_CELLS)
    most_links = min(2 * (count + int(budget.loops_per_open_cell * open_cells)), most_edges)
    graph = tuned.indexing.link_subgoals(tables | visibility, most_links, most_work // 16) if spare >= 0 else None
    if graph is None:
        del tables["subgoals"], tables["subgoals_before"]
        return tables | {"regions": components_of(problem_of(walls))[0]}
    cells, contraction = graph[0], tuned.indexing.Contraction(*graph[1:], diagonal)
    del graph
    uncontracted = contraction.run(most_edges, most_work)
    tables |= visibility | contraction.result(cells)
    del contraction
    return tables if uncontracted or not count else _summarised(tables, diagonal, spare, open_cells)


def forest_and_subgoals(walls: WallBytes) -> Tables:
    tables: Tables = tuned.indexing.peel_forest(walls)
    tables |= tuned.indexing.find_subgoals(tables["masks"])
    return tables


def visibility_tables(tables: Tables, diagonal: bool) -> Tables:
    found: Tables = tuned.indexing.find_clearances(tables) if diagonal else tuned.indexing.find_stops(tables)
    return found


def subgoal_count(tables: Tables) -> int:
    return int(tables["subgoals_before"][-1])


def size_of(tables: Tables) -> int:
    return sum(table.nbytes for table in tables.values())


def most_seen(shape: tuple[int, int], diagonal: bool) -> int:
    """The most subgoals that a cell may have in sight before a search from it is quicker than a climb."""
    return budget_for(diagonal).subgoals_always_tried + sum(shape) // 16


def describe(tables: Tables) -> str:
    """What the tables hold, for a `repr`."""
    parts = [f"{len(tables['tree_nodes']):,} cells in trees"] if len(tables["tree_nodes"]) else []
    if "regions" in tables:
        parts.append("no hierarchy, so it searches")
    elif not (count := subgoal_count(tables)):
        parts.append("no subgoals")
    elif "blocks" in tables:
        parts.append(f"{count:,} subgoals with hub labels for every cell")
    elif "table" in tables:
        parts.append(f"a hierarchy of {count:,} subgoals with a table of the top {len(tables['table']):,}")
    else:
        parts.append(f"a hierarchy of {count:,} subgoals with a search of the top {tables['uncontracted'][0]:,}")
    size = size_of(tables)
    return ", ".join([*parts, f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{math.ceil(size / 1e3)} kB"])


def _summarised(tables: Tables, diagonal: bool, spare: int, open_cells: int) -> Tables:
    """The tables with the best summary that fits: block labels, or else landmarks and a table of the top nodes.

    `spare` is the bytes that the hierarchy's edges and its summary may take.
    """
    budget, count, kernels = budget_for(diagonal), subgoal_count(tables), tuned.indexing
    left = spare - tables["edges"].nbytes
    most_edges = min((left - 4 * count) // _EDGE_BYTES, budget.most_label_size * count, MAX_CELLS)
    most_work = min(budget.block_work_per_open_cell * open_cells, _MOST_BLOCK_WORK)
    if most_work and (labels := kernels.label_hubs(tables, diagonal, most_edges)):
        lookup = kernels.Lookup(tables | labels, diagonal, 0)
        blocks: Tables | None = kernels.label_blocks(lookup, min(spare, _MOST_BLOCK_BYTES), most_work)
        if blocks:
            return {name: table for name, table in tables.items() if name not in _HIERARCHY} | blocks
    if _LANDMARK_BYTES * count < left:
        tables, left = tables | kernels.place_landmarks(tables, diagonal), left - _LANDMARK_BYTES * count
    top_bytes = min(left, budget.top_bytes_per_cell * tables["masks"].size)
    top_count = min(math.isqrt(top_bytes // (8 if diagonal else 4)), count, budget.most_top_nodes)
    top: Tables = kernels.tabulate_top(tables, diagonal, top_count)
    return tables | top
