"""The textbook algorithms that only the benchmarks need. The C files here are compiled on first use.

Nothing is checked: walls are C-contiguous with one byte a cell, and cells are open. The breadth-first search in two
dimensions is `mazefast._bench.textbook`, since `mazefast bench` needs it too.
"""

import ctypes
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np


def compiled(*sources):
    """The C files as one loaded library."""
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "library.so")
        flags = "-O3", "-ffp-contract=off", "-shared", "-fPIC"
        subprocess.run([os.environ.get("CC", "cc"), *flags, *sources, "-o", library], check=True)
        return ctypes.CDLL(library)


def call(function, *arguments):
    """Calls a C function with arrays as pointers, and all else as ints."""
    return function(*(ctypes.c_void_p(a.ctypes.data) if isinstance(a, np.ndarray) else int(a) for a in arguments))


@cache
def _library():
    library = compiled(*Path(__file__).parent.glob("*.c"))
    library.octile_length.restype = library.route_length.restype = ctypes.c_double
    return library


def _flat(cell, shape):
    place = 0
    for index, length in zip(cell, shape, strict=True):
        place = place * length + int(index)
    return place


def router(walls):
    """A* with diagonals that touch no corner, in two or three dimensions: f(start, goal) gives the length, or -1."""
    search = _library().octile_length if walls.ndim == 2 else _library().route_length
    scratch = np.empty(walls.size), np.empty(walls.size, np.uint8), np.empty((3**walls.ndim * walls.size, 2))
    return lambda *ends: call(search, walls, *walls.shape, *(_flat(cell, walls.shape) for cell in ends), *scratch)


def octile_lengths(walls, starts, goals):
    """What `router` gives for each pair."""
    return np.array(list(map(router(walls), starts.tolist(), goals.tolist())))


def weighted_searcher(walls, costs, diagonal):
    """f(start) gives Dijkstra's field, with inf where unreached. f(start, goal) runs A* as far as that cell."""
    costs = np.ones(walls.shape) if costs is None else costs.astype(float)
    ground = walls, costs, np.array([costs.min()]), *walls.shape, diagonal
    scratch = np.empty(walls.size, np.uint8), np.empty((8 * walls.size, 2))

    def search(start, goal=None):
        totals, ends = np.empty(walls.shape), (_flat(start, walls.shape), _flat(goal, walls.shape) if goal else -1)
        call(_library().weighted_totals, *ground, *ends, totals, *scratch)
        return totals

    return search


def volume_field(walls, source):
    """Breadth-first search with six neighbours."""
    steps, queue = np.empty(walls.shape, np.int32), np.empty(walls.size, np.int32)
    call(_library().field, walls, *walls.shape, _flat(source, walls.shape), steps, queue)
    return steps


def stack_steps(stack):
    """The steps from corner to corner in each grid, or -1: the search alone, in a loop that stays in C."""
    steps, scratch = np.empty(len(stack), np.int32), np.empty((2, stack[0].size), np.int32)
    call(_library().stack_steps, stack, *stack.shape, *scratch, steps)
    return steps


def backtracker(rows, cols, seed):
    walls = np.ones((rows, cols), np.uint8)
    call(_library().backtracker, walls, rows, cols, np.empty(walls[::2, ::2].size, np.int32), seed)
    return walls


def kruskal(rows, cols, seed):
    walls = np.ones((rows, cols), np.uint8)
    walls[::2, ::2] = 0
    parents, doors = np.arange(walls[::2, ::2].size, dtype=np.int32), np.arange(1, walls.size, 2, dtype=np.int32)
    call(_library().kruskal, walls, rows, cols, parents, doors, seed)
    return walls
