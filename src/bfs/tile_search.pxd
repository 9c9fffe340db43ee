# The tile kernel, for open and wide ground: a label-correcting search whose nodes are tiles. It settles one (tile.pxd),
# then queues each neighbour that its edges improve.
#
# Values only fall, and each is the length of a real route, so the field is exact once the queue is empty. Towards a
# goal, a tile's key also counts the Manhattan distance still to go, as in A*, and a tile whose key passes the goal's
# level is dropped. Every cell of every shortest route is then exact, and no other cell is too low, which is all that
# the tie rule needs.
#
#       value = level << shift | source        Mostly `shift` is 0. Otherwise the low bits carry the number of the
#                                              nearest source along, and the lowest wins a tie.
#
# Corridors take a sweep for every turn. So each new tile earns credit, each sweep spends some, and the search gives up
# when it has none left. Little can be saved up, so easy ground early on never pays for long on hard ground.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t

from bfs.tile cimport AREA, FAR, SIDE, Tile, edge_of, entered, read_walls, settle
from bfs.tile_queue cimport TileQueue, dequeue, enqueue
from bfs.tile_store cimport UNCLAIMED, Slot, TileStore, claim_slot, slot_number, value_at
from core.grid cimport DOWN, FAILED, GAVE_UP, LEFT, RIGHT, UP, Cell, col_change, row_change
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport (
    Lanes, lanes_add, lanes_any, lanes_equal, lanes_excess, lanes_least, lanes_load, lanes_min, lanes_of, lanes_or,
    lanes_shift_down, lanes_widen,
)


cdef enum:
    # The sweeps that a new tile earns: about what the corridor kernel would spend on it.
    WIDE_CREDIT = 36
    NARROW_CREDIT = 6
    AIMED_CREDIT = 44  # on wide ground towards a goal, where that kernel would also visit more tiles

    BLOCK = 8  # tiles along the side of a thread's task

ctypedef struct TileSearch:  # start it zeroed
    TileStore store
    TileQueue queue
    int shift
    int32_t round  # the first of the slots that were settled in this round
    bint ran_high  # whether a value may have come near FAR
    int32_t offset  # distance = level + offset
    int32_t *field  # where the values of past rounds are
    int32_t *own_field  # the field of a route that takes several rounds
    bint written  # whether every cell of `field` has been set
    bint has_goal
    Cell goal
    int64_t credit
    int64_t most_credit
    int threads
    int32_t crowd  # `settle_queue` pauses when this many tiles wait

    # Within one block (tile_threads.pxd), a tile outside it is not queued. Its key is noted in both of these.
    int64_t *block_keys  # by side; NULL if the search covers the whole grid
    uint16_t *tile_keys  # for each tile: with news from the left or right, and from above or below


cdef inline void add_walls(TileSearch *search, Slot *slot) noexcept nogil:
    cdef Py_ssize_t top = SIDE * <Py_ssize_t> slot.row, left = SIDE * <Py_ssize_t> slot.col
    cdef bint wide = read_walls(&slot.tile, &search.store.grid, top, left)
    cdef int earned = NARROW_CREDIT if not wide else AIMED_CREDIT if search.has_goal else WIDE_CREDIT
    search.credit = min(search.credit + earned, search.most_credit)
    slot.has_walls = True


cdef inline void queue_slot(TileSearch *search, Slot *slot, int64_t key, bint vertical) noexcept nogil:
    slot.vertical |= vertical
    enqueue(&search.queue, &slot.link, key)


cdef inline int64_t gap(int64_t low, int64_t high, int64_t target) noexcept nogil:
    """How far `target` lies outside low..high."""
    return max(low - target, 0) + max(target - high, 0)


cdef inline int64_t key_towards_goal(const TileSearch *search, const Slot *slot, int side, Lanes levels) noexcept nogil:
    """The least of level + Manhattan distance to the goal, over the cells just outside one side of a tile."""
    cdef int64_t top = SIDE * <int64_t> slot.row, left = SIDE * <int64_t> slot.col
    cdef int64_t first = top if side & 1 else left, target = search.goal.row if side & 1 else search.goal.col
    cdef int64_t line = (left if side & 1 else top) + (SIDE if side & 2 else -1)
    cdef Lanes lanes = lanes_widen(<const uint8_t *> b"\0\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17")
    cdef Lanes nearest = lanes_of(min(max(target - first, 0), SIDE - 1))
    return (
        lanes_least(lanes_add(levels, lanes_or(lanes_excess(lanes, nearest), lanes_excess(nearest, lanes))))
        + gap(first, first + SIDE - 1, target)
        + gap(line, line, search.goal.col if side & 1 else search.goal.row)
    )


cdef inline void wake(TileSearch *search, const Slot *slot, const Tile *neighbour, int side, Lanes step) noexcept nogil:
    """Queue the neighbour on one side of a settled tile, if it has anything to gain."""
    cdef Lanes theirs = lanes_load(edge_of(neighbour, side ^ 2))
    cdef Lanes offers = entered(theirs, lanes_load(edge_of(&slot.tile, side)), step)
    cdef Lanes gains = lanes_excess(theirs, offers)
    if not lanes_any(gains):
        return
    search.ran_high |= lanes_any(lanes_min(gains, lanes_excess(offers, lanes_of(FAR - 2 * AREA))))
    cdef Lanes levels = lanes_or(lanes_shift_down(offers, search.shift), lanes_equal(gains, lanes_of(0)))
    cdef int64_t key = key_towards_goal(search, slot, side, levels) if search.has_goal else lanes_least(levels)
    cdef int32_t row = slot.row + row_change(side), col = slot.col + col_change(side)
    cdef uint16_t *noted
    if search.block_keys != NULL and ((row ^ slot.row) | (col ^ slot.col)) >= BLOCK:
        noted = search.tile_keys + 2 * (row * search.store.cols + col) + (not side & 1)
        noted[0], search.block_keys[side] = min(noted[0], key), min(search.block_keys[side], key)
    else:
        queue_slot(search, claim_slot(&search.store, row, col), key, not side & 1)


cdef inline bint goal_reached(const TileSearch *search) noexcept nogil:
    return search.has_goal and value_at(&search.store, search.goal)[0] < FAR


cdef inline int settle_queue(TileSearch *search, WorkCounter *counter) except FAILED nogil:
    """Settle tiles until none waits, or a crowd does. Returns 0 or GAVE_UP."""
    cdef Tile *around[4]
    cdef Slot *slots = search.store.slots
    cdef Slot *slot
    cdef const int32_t *number
    cdef Py_ssize_t pitch = search.store.cols + 1
    cdef Lanes step = lanes_of(1 << search.shift)
    cdef int sweeps
    while 0 < search.queue.waiting < search.crowd:
        slot = <Slot *> dequeue(&search.queue)
        if goal_reached(search) and slot.link.key > value_at(&search.store, search.goal)[0] >> search.shift:
            continue
        number = slot_number(&search.store, slot.row, slot.col)
        if slot.next_in_round == UNCLAIMED:
            slot.next_in_round, search.round = search.round, number[0]
        around[UP], around[DOWN] = &slots[number[-pitch]].tile, &slots[number[pitch]].tile
        around[LEFT], around[RIGHT] = &slots[(number - 1)[0]].tile, &slots[number[1]].tile
        if not slot.has_walls:
            add_walls(search, slot)
        sweeps = settle(&slot.tile, around, slot.vertical, step)
        slot.vertical = False
        wake(search, slot, around[UP], UP, step)
        wake(search, slot, around[LEFT], LEFT, step)
        wake(search, slot, around[DOWN], DOWN, step)
        wake(search, slot, around[RIGHT], RIGHT, step)
        search.credit -= sweeps
        if search.credit < 0:
            return GAVE_UP
        poll_interrupt(counter, 16 * sweeps)
    return 0
