# Whole searches with the tile kernel (tile_search.pxd).
#
# Values have 15 bits, so a search goes in rounds, of up to 32,765 steps if it has no shift. A round ends when the
# values saturate. They are moved to an int32 field, their cells become walls, and the farthest are the next round's
# sources.

from libc.stdint cimport int32_t, uint8_t, uint16_t

from bfs.descent cimport descend
from bfs.tile cimport AREA, FAR, SIDE, WALL
from bfs.tile_output cimport write_round
from bfs.tile_queue cimport start_queue
from bfs.tile_search cimport NARROW_CREDIT, TileSearch, goal_reached, queue_slot, settle_queue
from bfs.tile_store cimport OUTSIDE, UNCLAIMED, Slot, claim_slot, close_store, drop_slots, value_at
from bfs.tile_threads cimport settle_together
from core.grid cimport FAILED, GAVE_UP, NO_LIMIT, NO_ROUTE, Cell, moved
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_big, release


cdef enum:
    MOST_SHIFT = 11  # which leaves a round 14 steps


cdef inline void close_tiles(TileSearch *search) noexcept nogil:
    close_store(&search.store)
    release(search.own_field)


cdef inline void drop_tiles(TileSearch *search) noexcept nogil:
    """Free nearly all, until the next search."""
    drop_slots(&search.store)
    release(search.own_field)
    search.own_field = NULL


cdef inline int last_level(const TileSearch *search) noexcept nogil:
    return (FAR - 1) >> search.shift


cdef inline bint has_last_level(const TileSearch *search, const Slot *slot) noexcept nogil:
    cdef uint16_t low = last_level(search) << search.shift, span = FAR - low, found = 0
    cdef int i
    for i in range(AREA):
        found |= <uint16_t> (slot.tile.cells[i] - low) < span
    return found


cdef inline int is_saturated(const TileSearch *search, WorkCounter *counter) except -1 nogil:
    cdef int32_t number = search.round if search.ran_high else OUTSIDE
    while number != OUTSIDE and not has_last_level(search, search.store.slots + number):
        number = search.store.slots[number].next_in_round
        poll_interrupt(counter, SIDE)
    return number != OUTSIDE


cdef inline void renew(uint16_t *values, int count, uint16_t last, uint16_t drop) noexcept nogil:
    """Turn the values below `last` into walls, and lower the other reached ones by `drop`."""
    cdef int i
    for i in range(count):
        values[i] = <uint16_t> WALL if values[i] < last else <uint16_t> (values[i] - (drop if values[i] < FAR else 0))


cdef inline int start_round(TileSearch *search, int32_t distance, int32_t limit) noexcept nogil:
    """The level for sources that lie at `distance`: as low as can be, but such that values saturate at `limit`."""
    cdef int first = max(1, last_level(search) - (limit - distance))
    search.offset = distance - first
    search.round, search.ran_high = OUTSIDE, search.shift != 0
    return first


cdef inline int next_round(TileSearch *search, int32_t limit, WorkCounter *counter) except -1 nogil:
    cdef int32_t number = search.round
    cdef int first = start_round(search, search.offset + last_level(search), limit)
    cdef uint16_t last = last_level(search) << search.shift, drop = last - (first << search.shift)
    cdef Slot *slot
    while number != OUTSIDE:
        slot = search.store.slots + number
        if has_last_level(search, slot):
            queue_slot(search, slot, first, True)
            search.credit += NARROW_CREDIT if search.shift else 0  # with a shift, rounds are too short to earn any
        renew(slot.tile.cells, AREA, last, drop)
        renew(slot.tile.left, SIDE, last, drop)
        renew(slot.tile.right, SIDE, last, drop)
        number, slot.next_in_round = slot.next_in_round, UNCLAIMED
        poll_interrupt(counter, AREA)
    return 0


cdef inline int run_round(TileSearch *search, WorkCounter *counter) except FAILED nogil:
    if settle_queue(search, counter) == GAVE_UP:
        return GAVE_UP
    return settle_together(search, counter) if search.queue.waiting else 0


cdef inline int run_rounds(
    TileSearch *search, const Cell *sources, Py_ssize_t count, int32_t limit, WorkCounter *counter
) except FAILED nogil:
    """Search from the sources. The last round's values stay in the tiles."""
    cdef int first = start_round(search, 0, limit)
    cdef uint16_t *value
    cdef Py_ssize_t i
    search.written = False
    start_queue(&search.queue)
    for i in range(count):
        queue_slot(search, claim_slot(&search.store, sources[i].row >> 4, sources[i].col >> 4), first, True)
        value = value_at(&search.store, sources[i])
        value[0] = min(value[0], first << search.shift | (i if search.shift else 0))
        poll_interrupt(counter, 4)
    while run_round(search, counter) != GAVE_UP:
        if goal_reached(search) or limit - last_level(search) <= search.offset or not is_saturated(search, counter):
            return 0
        if not (search.has_goal and search.shift):  # which asks only for the nearest source
            if search.field == NULL:
                search.field = search.own_field = <int32_t *> allocate_big(
                    search.store.grid.rows * search.store.grid.cols * sizeof(int32_t)
                )
            write_round(search, counter)
        next_round(search, limit, counter)
    return GAVE_UP


cdef inline int tile_field(
    TileSearch *search, const Cell *sources, Py_ssize_t count, int32_t limit, int32_t *field, WorkCounter *counter
) except FAILED nogil:
    """Fill `field`, or return GAVE_UP."""
    search.has_goal, search.field = False, field
    if run_rounds(search, sources, count, limit, counter) == GAVE_UP:
        return GAVE_UP
    return write_round(search, counter)


cdef inline int32_t tile_reach(
    TileSearch *search, const Cell *sources, Py_ssize_t count, Cell goal, WorkCounter *counter
) except FAILED nogil:
    """The steps to the goal, or with a shift the number of its nearest source; NO_ROUTE; or GAVE_UP."""
    search.has_goal, search.goal, search.field = True, goal, search.own_field
    if run_rounds(search, sources, count, NO_LIMIT, counter) == GAVE_UP:
        return GAVE_UP
    cdef int32_t value = value_at(&search.store, goal)[0]
    return NO_ROUTE if value >= FAR else value & (1 << search.shift) - 1 if search.shift else value + search.offset


cdef inline int tile_moves(TileSearch *search, int32_t steps, uint8_t *moves, WorkCounter *counter) except -1 nogil:
    """The moves of the route that `tile_reach` has just found."""
    cdef Cell here = search.goal
    cdef int direction
    if search.written:
        write_round(search, counter)
        descend(search.field, search.store.grid.rows, search.store.grid.cols, &here, steps, moves, counter)
        return 0
    while steps:
        steps -= 1
        for direction in range(4):
            if value_at(&search.store, moved(here, direction))[0] + search.offset == steps:
                break
        moves[steps] = direction ^ 2
        here = moved(here, direction)
    return 0
