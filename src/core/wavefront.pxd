# Shares a label-correcting search among threads, as tasks of one block of the grid each.
#
# A block waits under a key: the lowest value that its neighbours have offered it. A thread takes the lowest block that
# touches no running one, settles it, and offers its edges to the blocks round it.
#
#       . . R w .       R  running
#       . R . . w       w  waiting, for the running block beside it, which may have more to offer
#       . . . . .
#
# Blocks that run together never touch, so a task may read its neighbours' cells with no lock, and there are no
# barriers. Values only fall, so every order ends in the same field. To spare work that would be done again, a block
# also waits for a neighbour with a lower key, and while it is over `lead` ahead of the lowest.

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t
from libc.string cimport memmove

from core.grid cimport FAILED, GAVE_UP, flat_offset
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, allocate_zeros, release
from core.team cimport lock, run_team, shared_add, shared_load, shared_swap, unlock, wait_while


# Settles a block, and lowers `offers[direction]` for each neighbour that has something to gain. Returns 0, or GAVE_UP
# to end the search. It runs on any member of a team (team.pxd).
ctypedef int (*BlockTask)(
    void *shared, int32_t row, int32_t col, int64_t *offers, WorkCounter *counter
) except FAILED nogil

ctypedef struct Wavefront:  # start it zeroed
    Py_ssize_t pitch  # blocks are numbered with a border round them
    int directions  # in which blocks touch: 4 or 8
    int64_t lead
    BlockTask task
    void *shared
    int64_t *keys  # INT64_MAX unless the block waits
    uint8_t *is_running
    Py_ssize_t *order  # the waiting blocks, lowest key first
    Py_ssize_t waiting, running
    int64_t held  # the lock on all of the above
    int64_t finished  # tasks
    int64_t gave_up


cdef inline int open_wavefront(
    Wavefront *front, Py_ssize_t rows, Py_ssize_t cols, int directions, int64_t lead
) except -1 nogil:
    """For that many blocks. `close_wavefront` must follow, after an error too."""
    cdef Py_ssize_t count = (rows + 2) * (cols + 2), block
    front.pitch, front.directions, front.lead = cols + 2, directions, lead
    front.keys = <int64_t *> allocate(count * sizeof(int64_t))
    front.is_running = <uint8_t *> allocate_zeros(count)
    front.order = <Py_ssize_t *> allocate(count * sizeof(Py_ssize_t))
    for block in range(count):
        front.keys[block] = INT64_MAX
    return 0


cdef inline void close_wavefront(Wavefront *front) noexcept nogil:
    release(front.keys)
    release(front.is_running)
    release(front.order)


cdef inline void lower_key(Wavefront *front, Py_ssize_t block, int64_t key) noexcept nogil:
    cdef Py_ssize_t place = front.waiting
    if key >= front.keys[block]:
        return
    if front.keys[block] == INT64_MAX:
        front.waiting += 1
    else:
        place -= 1
        while front.order[place] != block:
            place -= 1
    while place and front.keys[front.order[place - 1]] > key:
        front.order[place] = front.order[place - 1]
        place -= 1
    front.order[place], front.keys[block] = block, key


cdef inline void offer_block(Wavefront *front, int32_t row, int32_t col, int64_t key) noexcept nogil:
    """Make a block wait, before `run_wavefront`."""
    lower_key(front, (row + 1) * front.pitch + col + 1, key)


cdef inline bint can_run(const Wavefront *front, Py_ssize_t block) noexcept nogil:
    cdef Py_ssize_t neighbour
    cdef int direction
    for direction in range(front.directions):
        neighbour = block + flat_offset(direction, front.pitch)
        if front.is_running[neighbour] or direction < 4 and front.keys[neighbour] < front.keys[block]:
            return False
    return True


cdef inline Py_ssize_t start_block(Wavefront *front) noexcept nogil:
    """The lowest block that can run, or 0."""
    cdef Py_ssize_t place, block
    for place in range(front.waiting):
        block = front.order[place]
        if front.keys[block] - front.keys[front.order[0]] > front.lead:
            break
        if can_run(front, block):
            front.waiting, front.running = front.waiting - 1, front.running + 1
            memmove(front.order + place, front.order + place + 1, (front.waiting - place) * sizeof(Py_ssize_t))
            front.keys[block], front.is_running[block] = INT64_MAX, True
            return block
    return 0


cdef inline void finish_block(Wavefront *front, Py_ssize_t block, const int64_t *offers) noexcept nogil:
    cdef int direction
    for direction in range(front.directions):
        lower_key(front, block + flat_offset(direction, front.pitch), offers[direction])
    front.is_running[block] = False
    front.running -= 1
    shared_add(&front.finished, 1)


cdef inline int take_blocks(void *shared, int64_t *stopped, WorkCounter *counter) except -1 nogil:
    cdef Wavefront *front = <Wavefront *> shared
    cdef Py_ssize_t block = 0
    cdef int64_t finished
    cdef int64_t offers[8]
    cdef bint over = False
    cdef int direction
    while not over and not shared_load(stopped):
        lock(&front.held)
        if block:
            finish_block(front, block, offers)
        block = start_block(front)
        over, finished = not front.running, shared_load(&front.finished)
        unlock(&front.held)
        if block:
            for direction in range(8):
                offers[direction] = INT64_MAX
            if front.task(front.shared, block // front.pitch - 1, block % front.pitch - 1, offers, counter) == GAVE_UP:
                shared_swap(&front.gave_up, True)
                shared_swap(stopped, True)
        else:
            while not over and shared_load(&front.finished) == finished and not shared_load(stopped):
                wait_while(&front.finished, finished)
                poll_interrupt(counter, 256)
    return 0


cdef inline int run_wavefront(
    Wavefront *front, int threads, BlockTask task, void *shared, WorkCounter *counter
) except FAILED nogil:
    """Run tasks until no block waits. Returns 0 or GAVE_UP."""
    front.task, front.shared = task, shared
    run_team(threads, take_blocks, front, counter)
    return GAVE_UP if front.gave_up else 0
