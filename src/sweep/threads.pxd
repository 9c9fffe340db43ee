# One field of a maze on several threads, as tasks of one block of 8 x 8 tiles each.
#
# A sweep starts on one thread, and is shared once its front is wide enough. A block then waits under the lowest key
# that its tiles have. A thread takes the lowest block that touches no running one, and sweeps it with its own queue.
#
#       . . R w .       R  running
#       R . . . w       w  waiting, for the running block beside it, which may have more to offer
#       . . . . .
#
# A task reads and writes its block and the ring of tiles round it. Blocks that run together do not touch even at a
# corner, so their rings do not meet: tiles need no lock, and there are no barriers. Totals only fall, so every order
# ends in the same field. To spare work that would be done again, a block also waits for a neighbour with a lower key,
# and while it is over LEAD ahead of the lowest.

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memmove, memset

from core.grid cimport FAILED, GAVE_UP, NO_LIMIT
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, allocate_zeros, release
from core.steps cimport Voxel
from core.team cimport for_each, lock, run_team, shared_add, shared_load, shared_swap, unlock, wait_while
from sweep.driver cimport BLOCK, BUCKET_STEPS, SIDE, Sweep, block_key, visit_tiles
from sweep.queue cimport Queue, dequeue, enqueue, start_queue
from sweep.store cimport Store, Tile, end_of_list, forget_listed, next_block, place_at


cdef enum:
    LEAD = 2 * BLOCK * SIDE  # of the dearest steps
    TOUCHED = 1 << 22  # bytes
    AROUND = 9  # the blocks from the one above left to the one below right, in reading order

ctypedef struct Wavefront:
    Sweep *sweep
    Py_ssize_t pitch  # blocks are numbered with a border round them
    int64_t *keys  # INT64_MAX unless the block waits
    uint8_t *is_running
    Py_ssize_t *order  # the waiting blocks, lowest key first
    Py_ssize_t waiting, running
    int64_t held  # the lock on all of the above
    int64_t finished  # tasks


cdef inline Py_ssize_t block_beside(const Wavefront *front, Py_ssize_t block, int around) noexcept nogil:
    return block + (around // 3 - 1) * front.pitch + around % 3 - 1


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


cdef inline bint can_run(const Wavefront *front, Py_ssize_t block) noexcept nogil:
    cdef Py_ssize_t neighbour
    cdef int around
    for around in range(AROUND):
        neighbour = block_beside(front, block, around)
        if front.is_running[neighbour] or around & 1 and front.keys[neighbour] < front.keys[block]:
            return False
    return True


cdef inline Py_ssize_t start_task(Wavefront *front, Sweep *task) noexcept nogil:
    """The lowest block that can run, or 0. The task is a copy of the sweep."""
    cdef Py_ssize_t place, block
    for place in range(front.waiting):
        block = front.order[place]
        if front.keys[block] - front.keys[front.order[0]] > LEAD:
            break
        if can_run(front, block):
            front.waiting, front.running = front.waiting - 1, front.running + 1
            memmove(front.order + place, front.order + place + 1, (front.waiting - place) * sizeof(Py_ssize_t))
            front.keys[block], front.is_running[block] = INT64_MAX, True
            task[0] = front.sweep[0]
            task.block = Voxel(0, BLOCK * SIDE * (block // front.pitch - 1), BLOCK * SIDE * (block % front.pitch - 1))
            return block
    return 0


cdef inline int run_task(Sweep *task, WorkCounter *counter) except FAILED nogil:
    cdef Py_ssize_t top = task.block.row // SIDE, left = task.block.col // SIDE, row, col
    cdef Tile *tile
    start_queue(task.queue, BUCKET_STEPS * task.cheapest)
    forget_listed(&task.store)
    for row in range(top, min(top + BLOCK, task.store.counts[1])):
        for col in range(left, min(left + BLOCK, task.store.counts[2])):
            tile = place_at(&task.store, 0, row, col)[0]
            if tile != NULL and tile.node.key < INFINITY:
                enqueue(task.queue, &tile.node, tile.node.key)
    return visit_tiles(task, INT64_MAX, counter)


cdef inline void finish_task(
    Wavefront *front, Py_ssize_t block, const Sweep *task, int64_t budget, Py_ssize_t allocated
) noexcept nogil:
    """Add what a task has done to the sweep, which had that `budget` and so many tiles when the task began."""
    cdef Store *store = &front.sweep.store
    cdef Tile *last = task.store.listed
    cdef int around
    for around in range(AROUND):
        lower_key(front, block_beside(front, block, around), task.offers[around])
    if task.store.listed_count:
        while last.next_listed != end_of_list(store):
            last = last.next_listed
        last.next_listed, store.listed = store.listed, task.store.listed
    store.listed_count += task.store.listed_count
    store.allocated += task.store.allocated - allocated
    front.sweep.budget += task.budget - budget
    front.is_running[block] = False
    front.running -= 1
    shared_add(&front.finished, 1)


cdef inline int take_tasks(void *shared, int64_t *stopped, WorkCounter *counter) except -1 nogil:
    cdef Wavefront *front = <Wavefront *> shared
    cdef Py_ssize_t block = 0, allocated = 0
    cdef int64_t finished, budget = 0
    cdef int64_t offers[AROUND]
    cdef Sweep task
    cdef Queue queue
    cdef bint over = False
    cdef int around
    while not over and not shared_load(stopped):
        lock(&front.held)
        if block:
            finish_task(front, block, &task, budget, allocated)
        block = start_task(front, &task)
        over, finished = not front.running, shared_load(&front.finished)
        unlock(&front.held)
        if block:
            for around in range(AROUND):
                offers[around] = INT64_MAX
            task.queue, task.offers, budget, allocated = &queue, &offers[0], task.budget, task.store.allocated
            if run_task(&task, counter) == GAVE_UP:
                shared_swap(stopped, True)
        else:
            while not over and shared_load(&front.finished) == finished and not shared_load(stopped):
                wait_while(&front.finished, finished)
                poll_interrupt(counter, 256)
    return 0


cdef inline int touch(void *shared, Py_ssize_t part, WorkCounter *counter) except -1 nogil:
    """Have the system clear a part of the store. Tasks would meet in a huge page, and each clear it."""
    cdef const Store *store = <const Store *> shared
    cdef Py_ssize_t at = part * TOUCHED, end = min(at + TOUCHED, <Py_ssize_t> (store.pitches[0] * store.tile_size))
    while at < end:
        store.fixed[at], at = 0, at + 4096
    return poll_interrupt(counter, TOUCHED // 16)


cdef inline int settle_queue(Sweep *sweep, WorkCounter *counter) except FAILED nogil:
    """Visit tiles until none waits, on `sweep.threads`. Returns 0 or GAVE_UP."""
    cdef int outcome = visit_tiles(sweep, sweep.crowd if sweep.threads > 1 else INT64_MAX, counter)
    if outcome == GAVE_UP or not sweep.queue.count:
        return outcome
    cdef Store *store = &sweep.store
    cdef Py_ssize_t pitch = (store.counts[2] - 1) // BLOCK + 3
    cdef Py_ssize_t count = ((store.counts[1] - 1) // BLOCK + 3) * pitch, block
    cdef Wavefront front
    cdef Tile *tile
    cdef double key = 0
    memset(&front, 0, sizeof(Wavefront))
    try:
        if store.fixed == NULL:  # helpers may not allocate
            store.fixed = next_block(store, store.pitches[0])
            if sweep.bound >= NO_LIMIT:
                for_each(sweep.threads, (store.pitches[0] * store.tile_size - 1) // TOUCHED + 1, touch, store, counter)
        front.sweep, front.pitch = sweep, pitch
        front.keys = <int64_t *> allocate(count * sizeof(int64_t))
        front.is_running = <uint8_t *> allocate_zeros(count)
        front.order = <Py_ssize_t *> allocate(count * sizeof(Py_ssize_t))
        for block in range(count):
            front.keys[block] = INT64_MAX
        while sweep.queue.count:
            tile = <Tile *> dequeue(sweep.queue, &key)
            tile.node.key = key
            block = (tile.corner.row // (BLOCK * SIDE) + 1) * pitch + tile.corner.col // (BLOCK * SIDE) + 1
            lower_key(&front, block, block_key(sweep, key))
            poll_interrupt(counter, 16)
        run_team(sweep.threads, take_tasks, &front, counter)
        return GAVE_UP if front.running else 0
    finally:
        release(front.keys)
        release(front.is_running)
        release(front.order)
