# build: portable and avx2
"""The plain, 4-connected search (searcher.pxd), for one question or many."""

cimport cython
from libc.stdint cimport int32_t, uint8_t

from bfs.descent cimport follow
from core.interrupt cimport poll_interrupt
from core.memory cimport allocate, release, resize
from bfs.searcher cimport Search, close_search, search_field, search_moves, search_steps, set_grid
from core.grid cimport NO_LIMIT, Cell, Grid

import numpy as np

cdef object empty = np.empty, INT32 = np.dtype(np.int32)

KERNELS = ("automatic", "tiles", "tiles then corridors", "corridors", "corridors by cell")
cdef int forced = 0


def force(str kernel):
    """Make every new Searcher use one of `KERNELS`."""
    global forced
    forced = KERNELS.index(kernel)


cdef inline Grid grid_of(const uint8_t[:, ::1] walls):
    return Grid(&walls[0, 0], walls.shape[0], walls.shape[1])


cdef inline Cell cell_of(const int32_t[:, ::1] cells, Py_ssize_t item) noexcept nogil:
    return Cell(cells[item, 0], cells[item, 1])


@cython.final
cdef class Searcher:
    """Searches a grid, for one thread at a time. Every cell that it is given must lie on the grid.

    After an exception it must be dropped.
    """

    cdef const uint8_t[:, ::1] walls
    cdef Search search
    cdef uint8_t *moves
    cdef Py_ssize_t move_room

    def __cinit__(self, const uint8_t[:, ::1] walls not None):
        self.walls = walls
        self.search.kernel = forced
        set_grid(&self.search, grid_of(walls))

    def __dealloc__(self):
        close_search(&self.search)
        release(self.moves)

    cdef Py_ssize_t keep_moves(self, int32_t steps, Py_ssize_t at) except -1 nogil:
        """Put the last route's moves in `moves` from position `at`, and return where they end."""
        if steps <= 0:
            return at
        if at + steps > self.move_room:
            self.moves = <uint8_t *> resize(self.moves, 2 * at + steps)
            self.move_room = 2 * at + steps
        search_moves(&self.search, steps, self.moves + at)
        return at + steps

    def field(self, const int32_t[:, ::1] sources, int32_t limit, int32_t[:, ::1] field):
        """Fill `field` with the steps from the nearest source."""
        cdef const Cell *cells = <const Cell *> &sources[0, 0] if sources.shape[0] else NULL
        with nogil:
            search_field(&self.search, cells, sources.shape[0], limit, &field[0, 0])

    def tables(self, const int32_t[:, ::1] sources, int32_t[:, :, ::1] fields):
        """Fill one field for each source."""
        cdef Py_ssize_t item
        cdef Cell source
        with nogil:
            for item in range(sources.shape[0]):
                source = cell_of(sources, item)
                search_field(&self.search, &source, 1, NO_LIMIT, &fields[item, 0, 0])

    def route(self, tuple start, tuple goal):
        """The (n, 2) cells of the route, or None."""
        cdef Cell first = Cell(start[0], start[1]), last = Cell(goal[0], goal[1])
        cdef int32_t steps
        with nogil:
            steps = search_steps(&self.search, first, last)
            self.keep_moves(steps, 0)
        if steps < 0:
            return None
        cells = empty((steps + 1, 2), INT32)
        cdef int32_t[:, ::1] view = cells
        follow(first, self.moves, steps, <Cell *> &view[0, 0], &self.search.counter)
        return cells

    def routes(
        self, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals, int32_t[::1] steps, bint with_moves, grids=None
    ):
        """Fill `steps` for each pair of cells, and return the moves of all routes end to end, if wanted.

        `grids` gives each pair a grid of its own, as a stack or a list. The Searcher must be dropped afterwards.
        """
        cdef Py_ssize_t count = steps.shape[0], item, end = 0
        cdef Grid *each = NULL if grids is None else <Grid *> allocate(count * sizeof(Grid))
        cdef const uint8_t[:, :, ::1] stack
        try:
            if isinstance(grids, list):
                for item in range(count):
                    each[item] = grid_of(grids[item])
            elif grids is not None:
                stack = grids
                for item in range(count):
                    each[item] = Grid(&stack[item, 0, 0], stack.shape[1], stack.shape[2])
            with nogil:
                for item in range(count):
                    if each != NULL:
                        set_grid(&self.search, each[item])
                    steps[item] = search_steps(&self.search, cell_of(starts, item), cell_of(goals, item))
                    if with_moves:
                        end = self.keep_moves(steps[item], end)
                    poll_interrupt(&self.search.counter, 256)
        finally:
            release(each)
        return self.moves[:end] if end else b""
