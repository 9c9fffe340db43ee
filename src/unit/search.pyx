# build: portable and avx2
"""The unit-cost, 4-connected search (searcher.pxd), for one question or many."""

cimport cython
from libc.stdint cimport int32_t, uint8_t

from unit.batch cimport Batch, answer_all, close_batch
from unit.closest cimport find_closest
from unit.descent cimport follow
from unit.searcher cimport Search, close_search, search_field, search_moves, search_owners, search_steps, start_search
from unit.small_grids cimport Question
from core.grid cimport GAVE_UP, NO_LIMIT, Cell, Grid
from core.memory cimport allocate, release

include "core/arrays.pxi"


cdef inline Grid grid_of(const uint8_t[:, ::1] walls):
    return Grid(&walls[0, 0], walls.shape[0], walls.shape[1])


cdef inline const Cell *cells_of(const int32_t[:, ::1] cells) noexcept nogil:
    return <const Cell *> &cells[0, 0] if cells.shape[0] else NULL


cdef new_array(Py_ssize_t rows, Py_ssize_t cols, int32_t **values):
    """An int32 array and its data, more quickly than through a memoryview."""
    array = empty((rows, cols), INT32)
    values[0] = <int32_t *> data_of(array)
    return array


cdef route_between(Search *search, Cell start, Cell goal):
    cdef int32_t steps
    cdef int32_t *values
    cdef uint8_t *moves = NULL
    try:
        with nogil:
            steps = search_steps(search, start, goal)
            if steps > 0:
                moves = <uint8_t *> allocate(steps)
                search_moves(search, steps, moves)
        if steps < 0:
            return None
        cells = new_array(<Py_ssize_t> steps + 1, 2, &values)
        follow(start, moves, steps, <Cell *> values, &search.counter)
        return cells
    finally:
        release(moves)


@cython.final
cdef class Searcher:
    """Searches a grid, for one thread at a time. Every cell that it is given must lie on the grid.

    After an exception it must be dropped.
    """

    cdef const uint8_t[:, ::1] walls
    cdef Search search

    def __cinit__(self, const uint8_t[:, ::1] walls not None, int forced=0):
        self.walls = walls
        start_search(&self.search, grid_of(walls), forced)

    def __dealloc__(self):
        close_search(&self.search)

    def field(self, const int32_t[:, ::1] sources, int32_t limit, int32_t[:, ::1] field, int threads=1):
        """Fill `field` with the steps from the nearest source."""
        with nogil:
            search_field(&self.search, cells_of(sources), sources.shape[0], limit, &field[0, 0], threads)

    def owners(self, const int32_t[:, ::1] sources, int32_t[:, ::1] owners):
        """Fill `owners` with the number of the nearest source, the lowest on a tie."""
        with nogil:
            search_owners(&self.search, cells_of(sources), sources.shape[0], &owners[0, 0])

    def tables(self, const int32_t[:, ::1] sources, int32_t[:, :, ::1] fields):
        """Fill one field for each source."""
        cdef Py_ssize_t item
        with nogil:
            for item in range(sources.shape[0]):
                search_field(&self.search, cells_of(sources) + item, 1, NO_LIMIT, &fields[item, 0, 0], 1)

    def route(self, tuple start, tuple goal):
        """The (n, 2) cells of the route, or None."""
        return route_between(&self.search, Cell(start[0], start[1]), Cell(goal[0], goal[1]))

    def closest(self, tuple start, tuple goal):
        """The reachable cell nearest to `goal`, or None if it is quicker to find that in a whole field."""
        cdef Cell first = Cell(start[0], start[1]), last = Cell(goal[0], goal[1])
        cdef int outcome
        with nogil:
            outcome = find_closest(&self.search, first, &last)
        return None if outcome == GAVE_UP else (last.row, last.col)

    def routes(self, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals, int32_t[::1] steps, grids=None):
        """Fill `steps` for each pair of cells, and return the moves of all routes end to end.

        `grids` gives each pair a grid of its own, as a stack or a list. The Searcher must be dropped afterwards.
        """
        cdef Py_ssize_t count = steps.shape[0], item
        cdef Batch batch = Batch(&self.search, NULL, NULL, 0, 0)
        cdef const uint8_t[:, :, ::1] stack = None if isinstance(grids, list) else grids
        cdef Grid grid = self.search.grid
        cdef Question *questions = <Question *> allocate(count * sizeof(Question))
        try:
            for item in range(count):
                if stack is not None:
                    grid = Grid(&stack[item, 0, 0], stack.shape[1], stack.shape[2])
                elif grids is not None:
                    grid = grid_of(grids[item])
                questions[item].grid = grid
                questions[item].start, questions[item].goal = cells_of(starts)[item], cells_of(goals)[item]
            with nogil:
                answer_all(&batch, questions, count, &steps[0] if count else NULL)
            return batch.moves[:batch.length] if batch.length else b""
        finally:
            release(questions)
            close_batch(&batch)


include "quick.pxi"
