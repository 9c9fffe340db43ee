"""The small compiled helpers: of `Route` and `Routes`, of the steps, of the kernels' Python side, and of `tuned`."""

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memcpy

from core.grid cimport JUMP, Cell, Grid, direction_of, is_inside, take_move
from core.interrupt cimport WorkCounter, poll_interrupt


cdef extern from "simd/cpu.h":
    bint cpu_has_avx2()

include "arrays.pxi"
include "bound_steps.pxi"
include "pool.pxi"
include "routes.pxi"
include "window_object.pxi"


def has_avx2():
    return cpu_has_avx2()


def open_pair(walls, start, goal, /):
    """Both as tuples, if they are plainly open cells of a maze, which then need no check in Python. Otherwise None."""
    cdef Grid grid
    cdef Cell first, last
    if start is None or goal is None or not read_grid(walls, &grid):
        return None
    if not read_cell(&grid, start, &first) or not read_cell(&grid, goal, &last):
        return None
    return (first.row, first.col), (last.row, last.col)


def open_source(walls, given, /):
    """A (1, 2) int32 array of what is plainly one open cell of a maze. Otherwise None."""
    cdef Grid grid
    cdef Cell cell
    if type(given) is not tuple or not read_grid(walls, &grid) or not read_cell(&grid, given, &cell):
        return None
    cells = empty((1, 2), INT32)
    (<Cell *> data_of(cells))[0] = cell
    return cells


def new_route(kind, cells, cost, rules=(), /):
    """A route that takes over a kernel's array of cells, unchecked."""
    route = object.__new__(kind)
    cells.setflags(False)
    route._cells, route._cost, route._shaped_by = cells, cost, rules
    return route
