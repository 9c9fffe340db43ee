"""The per-item work of `random_endpoints` and `check_routes`, over a stack or a list of mazes."""

cimport cython
from cpython.buffer cimport PyBUF_ND, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from core.grid cimport Cell, Grid
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, release
from datasets.endpoints cimport Sampler, close_sampler, draw_endpoints
from datasets.verdicts cimport Question, Rules, Terrain, verdict_on
from generate.random_stream cimport stream_of

include "cell_lists.pxi"


cdef int set_terrain(Terrain *terrain, const uint8_t[:, ::1] walls, costs, bint is_whole) except -1:
    """The addresses are good for as long as the arrays live."""
    cdef Py_buffer view
    terrain.grid = Grid(&walls[0, 0], walls.shape[0], walls.shape[1])
    terrain.costs, terrain.cost_size, terrain.is_whole = NULL, 0, is_whole
    if costs is not None:
        PyObject_GetBuffer(costs, &view, PyBUF_ND)
        terrain.costs, terrain.cost_size = view.buf, view.itemsize
        PyBuffer_Release(&view)
    return 0


@cython.final
cdef class Terrains:
    """The mazes of a stack, under whole lengths, or a list of (walls, costs or None, whether totals are whole).

    A list of one serves every item. Costs are C-contiguous uint8, float32 or float64, in the shape of their walls.
    """

    cdef object given  # keeps the arrays alive
    cdef Terrain *each
    cdef Py_ssize_t count, stack_stride

    def __cinit__(self, given):
        cdef Py_ssize_t item
        self.given, self.count = given, len(given) if isinstance(given, list) else 1
        self.each = <Terrain *> allocate(self.count * sizeof(Terrain))
        if isinstance(given, list):
            for item in range(self.count):
                walls, costs, is_whole = given[item]
                set_terrain(&self.each[item], walls, costs, is_whole)
        elif len(given):
            set_terrain(self.each, given[0], None, True)
            self.stack_stride = given[0].size

    def __dealloc__(self):
        release(self.each)

    cdef inline Terrain at(self, Py_ssize_t item) noexcept nogil:
        cdef Terrain terrain = self.each[item if self.count > 1 else 0]
        terrain.grid.walls += item * self.stack_stride
        return terrain

    def draw(self, Py_ssize_t begin, uint64_t key, uint64_t number, int64_t min_steps, int32_t[:, :, ::1] ends):
        """Fill the (n, 2, 2) `ends` for the mazes from `begin` on. The first of them is item `number` of the seed."""
        cdef Sampler sampler
        cdef Terrain terrain
        cdef Py_ssize_t item
        sampler.fresh, sampler.queue, sampler.capacity, sampler.counter = NULL, NULL, 0, WorkCounter(0)
        try:
            with nogil:
                for item in range(ends.shape[0]):
                    terrain, sampler.stream = self.at(begin + item), stream_of(key, number + item)
                    draw_endpoints(&sampler, &terrain.grid, min_steps, <Cell *> &ends[item, 0, 0])
        finally:
            close_sampler(&sampler)

    def judge(
        self,
        Py_ssize_t begin,
        const double[::1] lengths,
        int open_corners,
        bint average,
        const int32_t[:, ::1] cells,
        const int64_t[::1] bounds,
        const int32_t[:, ::1] starts,
        const int32_t[:, ::1] goals,
        const double[::1] least,
        uint8_t[::1] verdicts,
    ):
        """Judge cells[bounds[i]:bounds[i + 1]] as item begin + i of the last four arrays. See `Rules` for the rest."""
        cdef Rules rules = Rules(&lengths[0], open_corners, average)
        cdef const Cell *route = <const Cell *> &cells[0, 0] if cells.shape[0] else NULL
        cdef WorkCounter counter = WorkCounter(0)
        cdef Question question
        cdef Py_ssize_t i, item
        with nogil:
            for i in range(bounds.shape[0] - 1):
                item = begin + i
                question.terrain, question.least = self.at(item), least[item]
                question.start, question.goal = <const Cell *> &starts[item, 0], <const Cell *> &goals[item, 0]
                verdicts[item] = verdict_on(&question, &rules, route + bounds[i], bounds[i + 1] - bounds[i], &counter)
                poll_interrupt(&counter, 16 + bounds[i + 1] - bounds[i])
