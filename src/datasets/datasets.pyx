# build: portable and avx2
"""The per-item work of `random_endpoints` and `check_routes`, over a stack or a list of mazes."""

cimport cython
from cpython.buffer cimport PyBUF_ND, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from unit.small_grids cimport LANES, Question, is_small
from core.grid cimport Cell, Grid
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, release
from core.steps cimport steps_in
from datasets.endpoints cimport Sampler, close_sampler, draw_one, take_farthest
from datasets.small_endpoints cimport Fills, draw_eight
from datasets.verdicts cimport Answer, Problem, verdict_on
from generate.random_stream cimport Stream, stream_of

include "cell_lists.pxi"


cdef const void *numbers_in(array, Py_ssize_t *item_size) except NULL:
    """The address of a C-contiguous array of any type, which is good for as long as the array lives."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_ND)
    cdef const void *numbers = view.buf
    item_size[0] = view.itemsize
    PyBuffer_Release(&view)
    return numbers


cdef int set_problem(Problem *problem, const uint8_t[:, ::1] walls, bound, bint is_whole) except -1:
    problem.grid, problem.is_whole = Grid(&walls[0, 0], walls.shape[0], walls.shape[1]), is_whole
    problem.steps = NULL
    if bound is not None:
        problem.steps = steps_in(bound)
    return 0


@cython.final
cdef class Terrains:
    """The mazes of a stack, or a list of (walls, `BoundSteps`, whether totals are whole).

    A list of one serves every item. The steps of a stack, or None, are straight and cost 1.
    """

    cdef object given  # keeps the arrays alive
    cdef Problem *each
    cdef Py_ssize_t count, stack_stride

    def __cinit__(self, given):
        cdef Py_ssize_t item
        self.given, self.count = given, len(given) if isinstance(given, list) else 1
        self.each = <Problem *> allocate(self.count * sizeof(Problem))
        if isinstance(given, list):
            for item in range(self.count):
                walls, bound, is_whole = given[item]
                set_problem(&self.each[item], walls, bound, is_whole)
        elif len(given):
            set_problem(self.each, given[0], None, True)
            self.stack_stride = given[0].size

    def __dealloc__(self):
        release(self.each)

    cdef inline Problem at(self, Py_ssize_t item) noexcept nogil:
        cdef Problem problem = self.each[item if self.count > 1 else 0]
        problem.grid.walls += item * self.stack_stride
        return problem

    def draw(self, Py_ssize_t begin, uint64_t key, uint64_t number, int64_t min_steps, int32_t[:, :, ::1] ends):
        """Fill the (n, 2, 2) `ends` for the mazes from `begin` on. The first of them is item `number` of the seed."""
        cdef Sampler sampler
        cdef Fills fills
        cdef Question questions[LANES]
        cdef Stream streams[LANES]
        cdef Py_ssize_t item = 0, lane, count, small
        cdef int failed
        sampler.fresh, sampler.queue, sampler.capacity, sampler.counter = NULL, NULL, 0, WorkCounter(0)
        try:
            with nogil:
                while item < ends.shape[0]:
                    count, small, failed = min(ends.shape[0] - item, <Py_ssize_t> LANES), 0, 0
                    for lane in range(count):
                        questions[lane].grid = self.at(begin + item + lane).grid
                        streams[lane] = stream_of(key, number + item + lane)
                        small += is_small(&questions[lane].grid)
                    if small == LANES:
                        failed = draw_eight(&fills, questions, streams, min_steps, &sampler.counter)
                    else:
                        for lane in range(count):
                            failed |= draw_one(&sampler, questions + lane, streams + lane, min_steps) << lane
                    for lane in range(count):
                        if failed >> lane & 1:
                            take_farthest(&sampler, questions + lane, min_steps)
                        (<Cell *> &ends[item + lane, 0, 0])[0] = questions[lane].start
                        (<Cell *> &ends[item + lane, 1, 0])[0] = questions[lane].goal
                    item += count
        finally:
            close_sampler(&sampler)

    def judge(
        self,
        Py_ssize_t begin,
        cells,
        const uint8_t[::1] moves,
        const int64_t[:] firsts,
        const int64_t[:] counts,
        const int32_t[:, ::1] starts,
        const int32_t[:, ::1] goals,
        const double[::1] least,
        uint8_t[::1] verdicts,
    ):
        """Judge route i, of counts[i] cells, as item begin + i of the last four arrays.

        `cells` is C-contiguous int32 or int64 pairs, and the route begins at cells[firsts[i]]. Or, if `moves` is not
        None, it begins at cells[i] and goes on by the moves from firsts[i].
        """
        cdef Answer answer
        cdef Problem problem
        cdef const char *numbers = <const char *> numbers_in(cells, &answer.number_size)
        cdef bint by_moves = moves is not None
        cdef WorkCounter counter = WorkCounter(0)
        cdef Py_ssize_t i, item
        with nogil:
            for i in range(counts.shape[0]):
                item = begin + i
                problem = self.at(item)
                problem.least = least[item]
                problem.start, problem.goal = <const Cell *> &starts[item, 0], <const Cell *> &goals[item, 0]
                answer.cells = numbers + 2 * answer.number_size * (i if by_moves else firsts[i])
                answer.moves = &moves[firsts[i]] if by_moves and counts[i] > 1 else NULL
                answer.count = counts[i]
                verdicts[item] = verdict_on(&problem, answer, &counter)
                poll_interrupt(&counter, 16 + counts[i])
