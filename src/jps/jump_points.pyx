# build: portable and avx2
"""Diagonal routes without costs: jump point search (search.pxd) over the packed walls (planes.pxd)."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

from core.grid cimport GAVE_UP, NO_ROUTE, Cell, Grid
from core.memory cimport release, resize
from jps.legs cimport Steps, count_steps, length_of, write_cells, write_moves
from jps.nodes cimport release_nodes
from jps.planes cimport Planes, pack_planes
from jps.scans cimport Search, start_search
from jps.search cimport find_route

import numpy as np

cdef object ndarray = np.ndarray, INT32 = np.dtype(np.int32)

cdef enum:
    SHORT_ROUTE = 1 << 12  # steps, which are written in less time than it takes to let go of the GIL

ctypedef struct Moves:
    uint8_t *data
    Py_ssize_t count, capacity


cdef uint8_t *extend(Moves *moves, Py_ssize_t count) except NULL nogil:
    """The place for that many more."""
    moves.count += count
    if moves.count >= moves.capacity:
        moves.capacity = 2 * moves.count + 1
        moves.data = <uint8_t *> resize(moves.data, moves.capacity)
    return moves.data + moves.count - count


@cython.final
cdef class PackedWalls:
    """A snapshot of the walls, which any number of threads may search at once. Each endpoint must be an open cell."""

    cdef Planes planes
    cdef bint has_unit_diagonals  # or else of √2
    cdef public int64_t budget  # the work of one search, in about nanoseconds

    def __cinit__(self, const uint8_t[:, ::1] walls not None, str corners, bint has_unit_diagonals):
        cdef Grid grid = Grid(&walls[0, 0], walls.shape[0], walls.shape[1])
        self.planes.cuts, self.planes.squeezes = corners != "avoid", corners == "cut"
        self.has_unit_diagonals, self.budget = has_unit_diagonals, 1LL << 62
        with nogil:
            pack_planes(&self.planes, &grid)

    def __dealloc__(self):
        release(self.planes.blocked)

    @property
    def wall_ends(self):
        """About how many cells lie beside the end of a wall, as seen in one direction."""
        return self.planes.wall_ends

    def route(self, tuple start not None, tuple goal not None, double limit):
        """The read-only (n, 2) cells of a shortest route and its length, None, or NotImplemented on giving up."""
        cdef Cell first = Cell(start[0], start[1]), last = Cell(goal[0], goal[1])
        cdef Search search
        cdef int found
        cdef Steps steps
        cdef Cell *cells
        start_search(&search, &self.planes, self.has_unit_diagonals)
        try:
            with nogil:
                found = find_route(&search, first, last, limit, self.budget)
                steps = count_steps(&search)
            if found <= 0:
                return NotImplemented if found == GAVE_UP else None
            memory = PyBytes_FromStringAndSize(NULL, (steps.all + 1) * sizeof(Cell))
            cells = <Cell *> PyBytes_AS_STRING(memory)
            if steps.all <= SHORT_ROUTE:
                write_cells(&search, cells, steps.all)
            else:
                with nogil:
                    write_cells(&search, cells, steps.all)
        finally:
            release_nodes(&search.nodes)
        return ndarray((steps.all + 1, 2), INT32, memory), length_of(steps, self.has_unit_diagonals)

    def routes(self, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals, int32_t[::1] steps, double[::1] costs):
        """Fill `steps` and `costs` for each pair, with -1 if there is no route, until the search gives up on one.

        Returns the number of pairs done, and all their moves end to end.
        """
        cdef Search search
        cdef Moves moves = Moves(NULL, 0, 0)
        cdef Steps count
        cdef Py_ssize_t i = 0
        cdef int found
        start_search(&search, &self.planes, self.has_unit_diagonals)
        try:
            with nogil:
                while i < steps.shape[0]:
                    steps[i], costs[i] = NO_ROUTE, NO_ROUTE
                    found = find_route(
                        &search, Cell(starts[i, 0], starts[i, 1]), Cell(goals[i, 0], goals[i, 1]), INFINITY, self.budget
                    )
                    if found == GAVE_UP:
                        break
                    if found:
                        count = count_steps(&search)
                        steps[i], costs[i] = <int32_t> count.all, length_of(count, self.has_unit_diagonals)
                        write_moves(&search, extend(&moves, count.all), count.all)
                    release_nodes(&search.nodes)
                    i += 1
            return i, PyBytes_FromStringAndSize(<char *> moves.data, moves.count)
        finally:
            release_nodes(&search.nodes)
            release(moves.data)
