# Many routes in one call. Small grids go 8 or 16 at a time (small_search.pxd), and the rest one by one.

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy

from unit.searcher cimport AUTOMATIC, Search, search_moves, search_steps, set_grid
from unit.small_grids cimport LANES, MOST_GRIDS, Question, is_small
from unit.small_search cimport SmallSearch, small_moves, small_steps
from core.interrupt cimport poll_interrupt
from core.memory cimport allocate_zeros, release, resize


ctypedef struct Batch:
    Search *search
    SmallSearch *small
    uint8_t *moves  # of the routes so far, end to end
    Py_ssize_t length, capacity


cdef inline void close_batch(Batch *batch) noexcept nogil:
    release(batch.small)
    release(batch.moves)


cdef inline uint8_t *reserve(Batch *batch, Py_ssize_t steps) except NULL nogil:
    """The place for that many more moves."""
    if batch.length + steps > batch.capacity:
        batch.capacity = 2 * batch.length + steps
        batch.moves = <uint8_t *> resize(batch.moves, batch.capacity)
    batch.length += steps
    return batch.moves + batch.length - steps


cdef inline int answer_one(Batch *batch, const Question *question, int32_t *steps) except -1 nogil:
    set_grid(batch.search, question.grid)
    steps[0] = search_steps(batch.search, question.start, question.goal)
    if steps[0] > 0:
        search_moves(batch.search, steps[0], reserve(batch, steps[0]))
    return 1


cdef inline int answer_small(Batch *batch, const Question *questions, int count, int32_t *steps) except -1 nogil:
    """Returns how many it has answered."""
    cdef const uint8_t *moves
    cdef int item
    if batch.small == NULL:
        batch.small = <SmallSearch *> allocate_zeros(sizeof(SmallSearch))
    count = small_steps(batch.small, questions, count, steps, &batch.search.counter)
    for item in range(count):
        if steps[item] > 0:
            moves = small_moves(batch.small, item, questions[item].goal, steps[item])
            memcpy(reserve(batch, steps[item]), moves, steps[item])
    return count


cdef inline int answer_all(Batch *batch, const Question *questions, Py_ssize_t count, int32_t *steps) except -1 nogil:
    cdef Py_ssize_t done = 0, small
    while done < count:
        small = 0
        while small < min(count - done, <Py_ssize_t> MOST_GRIDS) and is_small(&questions[done + small].grid):
            small += 1
        if small >= LANES and batch.search.kernel == AUTOMATIC:
            done += answer_small(batch, questions + done, small, steps + done)
        else:
            done += answer_one(batch, questions + done, steps + done)
        poll_interrupt(&batch.search.counter, 1024)
    return 0
