"""The small compiled helpers of `Route`, `Routes` and the argument checks."""

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t

from core.grid cimport Cell, Grid, direction_of, is_inside, moved
from core.interrupt cimport WorkCounter, poll_interrupt

include "arrays.pxi"
include "routes.pxi"


def are_open_pairs(walls, start, goal, /):
    """Whether both are tuples of two ints on open ground, the usual case, which then needs no check in Python."""
    cdef Grid grid
    cdef Cell cell
    if start is None or goal is None or not read_grid(walls, &grid):
        return False
    return read_cell(&grid, start, &cell) and read_cell(&grid, goal, &cell)
