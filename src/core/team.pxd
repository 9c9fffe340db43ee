# Several threads inside one kernel: the calling thread, and helpers that live only as long as the job.
#
# A helper never touches Python, so what it runs must not raise or allocate, and its counter never runs out. Only the
# calling thread lets Ctrl-C in. It then sets `stopped`, and waits while each helper ends its piece of work.
#
# No work is set aside for any member, so one that starts late, or cannot be started, holds nobody up.

from libc.stdint cimport INT64_MIN, int64_t

from core.interrupt cimport WorkCounter


cdef extern from "simd/atomics.h" nogil:
    int64_t shared_add(int64_t *word, int64_t change) noexcept  # returns the old value
    int64_t shared_swap(int64_t *word, int64_t value) noexcept
    int64_t shared_load(int64_t *word) noexcept
    void yield_core() noexcept

cdef extern from "pythread.h":
    unsigned long PYTHREAD_INVALID_THREAD_ID
    unsigned long PyThread_start_new_thread(void (*function)(void *) noexcept nogil, void *argument)


cdef enum:
    SPINS = 1 << 10  # looks at a word before a waiting thread offers its core to others

ctypedef int (*Job)(void *shared, int64_t *stopped, WorkCounter *counter) except -1 nogil
ctypedef int (*Task)(void *shared, Py_ssize_t item, WorkCounter *counter) except -1 nogil

ctypedef struct Team:
    Job job
    void *shared
    int64_t helpers  # that have not yet ended
    int64_t stopped

ctypedef struct Items:
    Task task
    void *shared
    int64_t taken
    int64_t count


cdef inline void wait_while(int64_t *word, int64_t value) noexcept nogil:
    """Wait a moment for a word to change. It may not have."""
    for _ in range(SPINS):
        if shared_load(word) != value:
            return
    yield_core()


cdef inline void lock(int64_t *held) noexcept nogil:
    while shared_swap(held, True):
        wait_while(held, True)


cdef inline void unlock(int64_t *held) noexcept nogil:
    shared_swap(held, False)


cdef inline void run_helper(void *argument) noexcept nogil:
    cdef Team *team = <Team *> argument
    cdef WorkCounter endless = WorkCounter(INT64_MIN)
    team.job(team.shared, &team.stopped, &endless)
    shared_add(&team.helpers, -1)


cdef inline void start_helpers(Team *team, int count) noexcept with gil:
    for _ in range(count):
        shared_add(&team.helpers, 1)
        if PyThread_start_new_thread(run_helper, team) == PYTHREAD_INVALID_THREAD_ID:
            shared_add(&team.helpers, -1)
            break


cdef inline int run_team(int threads, Job job, void *shared, WorkCounter *counter) except -1 nogil:
    """Run `job` on up to that many threads. It should return soon after `stopped` is set, by any of them."""
    cdef Team team = Team(job, shared, 0, False)
    if threads > 1:
        start_helpers(&team, threads - 1)
    try:
        return job(shared, &team.stopped, counter)
    finally:
        shared_swap(&team.stopped, True)
        while shared_load(&team.helpers):
            yield_core()


cdef inline int take_items(void *shared, int64_t *stopped, WorkCounter *counter) except -1 nogil:
    cdef Items *items = <Items *> shared
    cdef int64_t item
    while not shared_load(stopped):
        item = shared_add(&items.taken, 1)
        if item >= items.count:
            break
        items.task(items.shared, item, counter)
    return 0


cdef inline int for_each(int threads, Py_ssize_t count, Task task, void *shared, WorkCounter *counter) except -1 nogil:
    """Run `task` on each item from 0 to `count`, on up to that many threads."""
    cdef Items items = Items(task, shared, 0, count)
    return run_team(min(threads, count), take_items, &items, counter)
