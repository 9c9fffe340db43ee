"""Builds the tables that an `Index` answers from, within fixed budgets of memory and work."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._native import contract, peel, subgoal_graph
from .._search.regions import components
from .._types import WallBytes

Tables: TypeAlias = dict[str, NDArray[Any]]

# Raise this with any change to what a table means, so that pickles of the old tables rebuild themselves.
LAYOUT = 1

BYTES_PER_CELL = 33  # of the promised 40; the rest is for the Maze and the scratch space of its searches
TOP_BYTES_PER_CELL = 8  # for the table between the top nodes
MOST_TOP_NODES = 4096
# In all about 250 textbook searches, which also take longer where the walls have more corners.
WORK_PER_OPEN_CELL = 250
WORK_PER_CORNER = 1200
LOOPS_PER_OPEN_CELL = 0.2  # beyond this the work would run out, so it is not begun
CORNERS_ALWAYS_TRIED = 64
SMALL_MAP_ALLOWANCE = 50_000  # cells added to the budgets of work and loops, which would else starve a small map

_NODE_BYTES = 16  # its number, cell and first edge, and its slot in a query's scratch space
_EDGE_BYTES = 12
_MOST_EDGES = 2**30 - 1  # at both their ends, they are counted in an int32


def build(walls: WallBytes) -> Tables:
    """The forest of dead ends, with the hierarchy of the core if that is affordable, or else the regions' labels."""
    forest: Tables = dict(zip(("ways", "places", "twigs", "spans"), peel.plant(walls), strict=True))
    forest["core"] = peel.core_bits(forest["ways"])
    open_cells = walls.size - int(np.count_nonzero(walls)) + SMALL_MAP_ALLOWANCE
    room = BYTES_PER_CELL * walls.size - sum(table.nbytes for table in forest.values())
    return forest | (_hierarchy(forest["ways"], open_cells, room) or {"labels": components(walls)[0]})


def most_seen(shape: tuple[int, int]) -> int:
    """The most corners that a cell may have in sight before a search from it is quicker than the hierarchy."""
    return CORNERS_ALWAYS_TRIED + sum(shape) // 16


def _hierarchy(ways: NDArray[np.uint8], open_cells: int, room: int) -> Tables | None:
    sight, count = subgoal_graph.find(ways)
    room -= sum(table.nbytes for table in sight) + _NODE_BYTES * count
    most_edges = min(room // _EDGE_BYTES, _MOST_EDGES)
    most_work = WORK_PER_OPEN_CELL * open_cells + WORK_PER_CORNER * count
    most_links = min(count + int(LOOPS_PER_OPEN_CELL * open_cells), most_edges)
    graph = subgoal_graph.link(sight, ways.shape[1], count, 2 * most_links, most_work // 8) if room >= 0 else None
    if graph is None:
        return None
    corner_cells, contraction = graph[0], contract.Contraction(*graph[1:])
    del graph
    if not contraction.run(most_edges, most_work):
        return None
    nodes, cells, firsts, edges = contraction.result(corner_cells)
    top_bytes = min(room - edges.nbytes, TOP_BYTES_PER_CELL * ways.size)
    table = contract.tabulate(firsts, edges, min(math.isqrt(top_bytes // 4), count, MOST_TOP_NODES))
    tables = {"nodes": nodes, "cells": cells, "firsts": firsts, "edges": edges, "table": table}
    return tables | dict(zip(("stops", "bands", "corners", "corners_before"), sight, strict=True))
