# The tile kernel on several threads: a wavefront (core/wavefront.pxd) of blocks of 8 x 8 tiles.
#
# A search starts on one thread, and comes here once its front is wide enough to share. Each task is the same search,
# with a queue of its own, kept to one block. All that tasks have in common is the credit, the count of slots in use and
# the list of this round's tiles, and each task touches those once.

from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport memset

from bfs.tile cimport SIDE
from bfs.tile_queue cimport dequeue, start_queue
from bfs.tile_search cimport BLOCK, TileSearch, queue_slot, settle_queue
from bfs.tile_store cimport OUTSIDE, UNCLAIMED, Slot, TileStore, claim_slot, slot_number
from core.grid cimport FAILED, NO_LIMIT
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, release
from core.team cimport shared_add, shared_load, shared_swap
from core.wavefront cimport Wavefront, close_wavefront, offer_block, open_wavefront, run_wavefront


cdef enum:
    NO_KEY = 0xFFFF
    LEAD = 4 * BLOCK * SIDE

ctypedef struct Shared:
    const TileSearch *search  # which no task changes
    uint16_t *tile_keys
    int64_t credit, used, round, ran_high


ctypedef struct Block:
    int32_t top, left, bottom, right  # in tiles


cdef inline void claim_block(TileStore *store, Block block, int64_t *used) noexcept nogil:
    """Give each tile of a block a slot, from one stretch."""
    cdef int32_t row, col, unclaimed = 0
    for row in range(block.top, block.bottom):
        for col in range(block.left, block.right):
            unclaimed += slot_number(store, row, col)[0] == UNCLAIMED
    if unclaimed:
        store.used = shared_add(used, unclaimed)
        for row in range(block.top, block.bottom):
            for col in range(block.left, block.right):
                claim_slot(store, row, col)


cdef inline void queue_noted(TileSearch *search, Block block) noexcept nogil:
    cdef int32_t row, col
    cdef uint16_t *keys
    for row in range(block.top, block.bottom):
        for col in range(block.left, block.right):
            keys = search.tile_keys + 2 * (row * search.store.cols + col)
            if keys[0] & keys[1] != NO_KEY:
                queue_slot(search, claim_slot(&search.store, row, col), min(keys[0], keys[1]), keys[1] != NO_KEY)
                keys[0] = keys[1] = NO_KEY


cdef inline void join_round(const TileSearch *search, int64_t *round) noexcept nogil:
    """Put a task's list of tiles in front of the shared one."""
    cdef Slot *last = search.store.slots + search.round
    if search.round != OUTSIDE:
        while last.next_in_round != OUTSIDE:
            last = search.store.slots + last.next_in_round
        last.next_in_round = <int32_t> shared_swap(round, search.round)


cdef inline int settle_block(
    void *argument, int32_t row, int32_t col, int64_t *offers, WorkCounter *counter
) except FAILED nogil:
    cdef Shared *shared = <Shared *> argument
    cdef TileSearch search = shared.search[0]
    cdef Block block = Block(
        BLOCK * row, BLOCK * col, min(BLOCK * (row + 1), search.store.rows), min(BLOCK * (col + 1), search.store.cols)
    )
    cdef int64_t credit = shared_load(&shared.credit)
    search.credit, search.round, search.crowd = credit, OUTSIDE, NO_LIMIT
    search.block_keys, search.tile_keys = offers, shared.tile_keys
    start_queue(&search.queue)
    claim_block(&search.store, block, &shared.used)
    queue_noted(&search, block)
    cdef int outcome = settle_queue(&search, counter)
    shared_add(&shared.credit, search.credit - credit)
    join_round(&search, &shared.round)
    if search.ran_high:
        shared_swap(&shared.ran_high, True)
    return outcome


cdef inline int settle_together(TileSearch *search, WorkCounter *counter) except FAILED nogil:
    """As `settle_queue`, until no tile waits."""
    cdef TileStore *store = &search.store
    cdef Shared shared = Shared(search, NULL, search.credit, store.used, search.round, search.ran_high)
    cdef Py_ssize_t size = 2 * store.rows * store.cols * sizeof(uint16_t)
    cdef Wavefront front
    cdef Slot *slot
    memset(&front, 0, sizeof(Wavefront))
    try:
        shared.tile_keys = <uint16_t *> allocate(size)
        memset(shared.tile_keys, 0xFF, size)
        open_wavefront(&front, (store.rows + BLOCK - 1) // BLOCK, (store.cols + BLOCK - 1) // BLOCK, 4, LEAD)
        while search.queue.waiting:
            slot = <Slot *> dequeue(&search.queue)
            shared.tile_keys[2 * (slot.row * store.cols + slot.col)] = slot.link.key
            offer_block(&front, slot.row // BLOCK, slot.col // BLOCK, slot.link.key)
            poll_interrupt(counter, 16)
        return run_wavefront(&front, search.threads, settle_block, &shared, counter)
    finally:
        search.credit, store.used = shared.credit, shared.used
        search.round, search.ran_high = <int32_t> shared.round, shared.ran_high
        release(shared.tile_keys)
        close_wavefront(&front)
