# Whole searches in u16 tiles.
#
# Values have 15 bits, so a search goes in rounds, of some 32,000 levels if it has no shift. A round ends when the
# values saturate, and all below that are then exact. They are moved to a field of int32. The high ones, from which a
# step may have been lost, are lowered to start the next round, and the other cells become walls.
#
#       round 1    32763  32764  32765  32766   FAR    FAR
#       round 2      #      #      #      0      1      2        offset + 32766
#
# A round's offset is chosen so that the values saturate at the limit, if that comes first.

from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint16_t, uint32_t

from core.grid cimport FAILED, GAVE_UP
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_big
from core.steps cimport NOWHERE, Voxel
from simd.intrinsics cimport highest_bit
from sweep.driver cimport AREA, SIDE, Sweep, enqueue_tile, restart
from sweep.store cimport Tile, end_of_list, forget_listed
from sweep.threads cimport settle_queue
from sweep.u16_output cimport write_round
from sweep.u16_tile cimport (
    FAR, FROM_INSIDE, PLANE, WALL, cells_of, first_high_value, has_high_value, last_level, total_u16,
)


cdef enum:
    MOST_STEP = 1 << 11  # as a value, which leaves a round room for 14 of them
    RENEWAL_WORK = 384  # what a tile earns if it starts a round with a shift, which is too short to earn much


cdef inline int bits_for(Py_ssize_t sources) noexcept nogil:
    """The shift that makes room for a source's number. None is all ones, which in the last level is FAR."""
    return highest_bit(sources | 1) + 1


cdef inline void start_round(Sweep *sweep, int64_t total, int64_t limit) noexcept nogil:
    """For a round in which no cell is below `total`."""
    sweep.offset = <int32_t> min(total, limit - last_level(sweep))


cdef inline void restart_u16(Sweep *sweep, const Voxel *goal, int32_t limit, int shift) noexcept nogil:
    """Begin a search. Its sources are then to be lowered, each after `sweep.source` is set if there is a shift."""
    restart(sweep, goal, limit)
    sweep.shift, sweep.source = shift, 0
    start_round(sweep, 0, limit)


cdef inline int next_round(Sweep *sweep, int32_t limit, WorkCounter *counter) except -1 nogil:
    cdef uint16_t high = first_high_value(sweep), value
    cdef int32_t offset = sweep.offset, total = offset + (high >> sweep.shift)
    cdef Tile *following = forget_listed(&sweep.store)
    cdef Tile *tile
    cdef uint16_t *cells
    cdef int i
    start_round(sweep, total, limit)
    cdef uint16_t drop = sweep.offset - offset << sweep.shift
    while following != end_of_list(&sweep.store):
        tile, following = following, following.next_listed
        tile.next_listed, cells = NULL, cells_of(tile)
        if has_high_value(sweep, tile):
            tile.news[0] = <uint32_t> FROM_INSIDE * ((1U << sweep.store.extents[0]) - 1)
            enqueue_tile(sweep, tile, total, NOWHERE)
            sweep.budget += RENEWAL_WORK * sweep.store.extents[0] if sweep.shift else 0
        for i in range(PLANE * sweep.store.extents[0]):
            value = cells[i]
            cells[i] = <uint16_t> WALL if value < high else <uint16_t> (value - (drop if value < FAR else 0))
        poll_interrupt(counter, AREA * sweep.store.extents[0])
    return 0


cdef inline int has_run_high(const Sweep *sweep, WorkCounter *counter) except -1 nogil:
    cdef const Tile *tile = sweep.store.listed
    while tile != end_of_list(&sweep.store) and not has_high_value(sweep, tile):
        tile = tile.next_listed
        poll_interrupt(counter, SIDE)
    return tile != end_of_list(&sweep.store)


cdef inline int run_rounds(Sweep *sweep, int32_t limit, int32_t **field, WorkCounter *counter) except FAILED nogil:
    """Search on from the sources. Returns GAVE_UP, or whether the totals or owners are in `field`.

    Without a goal they always are. With one, they stay in the tiles if there is a shift or only one round. Otherwise
    `field` is allocated if it is NULL. A `limit` of INT32_MAX is none, and a total that does not fit is then GAVE_UP.
    """
    cdef bint is_written = False, goes_on
    while settle_queue(sweep, counter) != GAVE_UP:
        if sweep.goal_place == NULL:
            goes_on, is_written = write_round(sweep, field[0], not is_written, counter), True
        else:
            goes_on = total_u16(sweep, sweep.goal) == INFINITY
        goes_on = goes_on and has_run_high(sweep, counter)
        if goes_on and sweep.offset == limit - last_level(sweep):
            if limit == INT32_MAX:
                break
            goes_on = False
        if sweep.goal_place != NULL and not sweep.shift and (goes_on or is_written):
            if field[0] == NULL:
                field[0] = <int32_t *> allocate_big(sweep.size * sizeof(int32_t))
            write_round(sweep, field[0], not is_written, counter)
            is_written = True
        if not goes_on:
            return is_written
        next_round(sweep, limit, counter)
    return GAVE_UP
