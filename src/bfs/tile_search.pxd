# The tile kernel, for open and wide ground: settle a tile (tile.pxd), then queue each neighbour that its edges improve.
#
# Values only fall, and each is the length of a real route, so the field is exact once the queue is empty. Towards a
# goal, a tile's key also counts the Manhattan distance still to go, as in A*, and a tile whose key passes the goal's
# value is dropped. Every cell of every shortest route is then exact, and no other cell is too low, which is all that
# the tie rule needs.
#
# Values have 15 bits, so a search goes in rounds of up to 32,765 steps. A round ends when the flood saturates. Its
# values are moved to an int32 field, its cells become walls, and its farthest cells are the next round's sources.
#
# Tiles are read from the walls when first settled, so a search pays only for the ground that it visits.
#
# Corridors take a sweep for every turn. So each new tile earns credit, each sweep spends some, and the search gives up
# when it has none left. Little can be saved up, so easy ground early on never pays for long on hard ground.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uintptr_t
from libc.string cimport memcpy

from bfs.descent cimport descend
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport (
    Lanes, lanes_add, lanes_any, lanes_equal, lanes_excess, lanes_least, lanes_load, lanes_min, lanes_of, lanes_or,
    lanes_widen, prefetch,
)
from core.memory cimport allocate_big, allocate_zeros, release
from core.grid cimport (
    DOWN, FAILED, GAVE_UP, LEFT, NO_LIMIT, NO_ROUTE, RIGHT, UP, Cell, Grid, col_change, fill_unreached, moved,
    row_change,
)
from bfs.tile cimport (
    AREA, FAR, SIDE, WALL, Tile, add_row, edge_of, entered, fill_tile, prefetch_walls, read_walls, settle, write_row,
)
from bfs.tile_queue cimport Link, TileQueue, detach, offer, start_queue, take


cdef enum:
    UNCLAIMED = 0  # the slot that stands for every tile not yet queued: all FAR
    OUTSIDE = 1  # and for every tile round the grid: all WALL
    FIRST_SLOT = 2

    # The sweeps that a new tile earns: about what the corridor kernel would spend on it.
    WIDE_CREDIT = 28
    NARROW_CREDIT = 6
    AIMED_CREDIT = 38  # on wide ground towards a goal, where that kernel would also visit more tiles

cdef struct Slot:
    Link link  # first, so that a Link from the queue is its Slot
    Slot *next_in_round  # NULL until it is settled in this round
    int32_t row  # in tiles
    int32_t col
    bint has_walls
    bint vertical  # whether it waits with news from above, below or inside
    uint8_t padding[16]  # to whole cache lines
    Tile tile

ctypedef struct TileSearch:
    Grid grid
    int32_t *slot_at  # for each tile and a border of tiles round them
    Py_ssize_t pitch  # of slot_at
    void *block
    Slot *slots
    int32_t used
    TileQueue queue
    Slot *round  # the tiles settled in this round; the list ends at the UNCLAIMED slot
    bint ran_high  # whether a value came within a tile's reach of FAR, so that the flood may have saturated
    int32_t offset  # distance = value + offset
    int32_t *field  # where the values of past rounds are
    int32_t *own_field  # the field of a route that takes several rounds
    bint written  # whether every cell of `field` has been set
    bint has_goal
    Cell goal
    int64_t credit
    int64_t most_credit


cdef inline int open_tiles(TileSearch *search, const Grid *grid) except -1 nogil:
    """Make the scratch space for grids of this shape, in a zeroed TileSearch."""
    cdef Py_ssize_t rows = (grid.rows + SIDE - 1) // SIDE, cols = (grid.cols + SIDE - 1) // SIDE, i
    search.grid = grid[0]
    if search.slots != NULL:
        return 0
    search.pitch = cols + 1  # one border column serves both sides
    if search.slot_at == NULL:
        search.slot_at = <int32_t *> allocate_zeros((rows + 2) * search.pitch * sizeof(int32_t))
        for i in range(search.pitch):
            search.slot_at[i] = search.slot_at[(rows + 1) * search.pitch + i] = OUTSIDE
        for i in range(rows + 1):
            search.slot_at[i * search.pitch] = OUTSIDE
    search.block = allocate_big((FIRST_SLOT + rows * cols) * sizeof(Slot) + 64)
    search.slots = <Slot *> (<char *> search.block + (-<uintptr_t> search.block & 63))
    search.used = FIRST_SLOT
    fill_tile(&search.slots[UNCLAIMED].tile, FAR)
    fill_tile(&search.slots[OUTSIDE].tile, WALL)
    return 0


cdef inline void close_tiles(TileSearch *search) noexcept nogil:
    release(search.slot_at)
    release(search.block)
    release(search.own_field)


cdef inline int32_t *slot_number(const TileSearch *search, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return search.slot_at + (row + 1) * search.pitch + col + 1


cdef inline void unclaim_slots(TileSearch *search) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(FIRST_SLOT, search.used):
        slot_number(search, search.slots[i].row, search.slots[i].col)[0] = UNCLAIMED
    search.used = FIRST_SLOT


cdef inline void drop_slots(TileSearch *search) noexcept nogil:
    """Free all but the small table, until the next `open_tiles`."""
    if search.slots != NULL:
        unclaim_slots(search)
        release(search.block)
        release(search.own_field)
        search.block, search.slots, search.own_field = NULL, NULL, NULL


cdef inline uint16_t *value_at(const TileSearch *search, Cell cell) noexcept nogil:
    """The value of a cell on the grid or one step off it."""
    cdef Slot *slot = search.slots + slot_number(search, cell.row >> 4, cell.col >> 4)[0]
    return slot.tile.cells + (cell.row & 15) * SIDE + (cell.col & 15)


cdef inline Slot *claim_slot(TileSearch *search, int32_t row, int32_t col) noexcept nogil:
    """The slot of a tile that is about to be queued. Its walls are fetched while it waits."""
    cdef int32_t *number = slot_number(search, row, col)
    cdef Slot *slot
    if number[0] != UNCLAIMED:
        return search.slots + number[0]
    number[0] = search.used
    slot = search.slots + search.used
    search.used += 1
    slot.row, slot.col, slot.next_in_round, slot.has_walls, slot.vertical = row, col, NULL, False, False
    detach(&slot.link)
    fill_tile(&slot.tile, FAR)
    prefetch_walls(&search.grid, SIDE * <Py_ssize_t> row, SIDE * <Py_ssize_t> col)
    return slot


cdef inline void add_walls(TileSearch *search, Slot *slot) noexcept nogil:
    cdef bint wide = read_walls(&slot.tile, &search.grid, SIDE * <Py_ssize_t> slot.row, SIDE * <Py_ssize_t> slot.col)
    cdef int earned = NARROW_CREDIT if not wide else AIMED_CREDIT if search.has_goal else WIDE_CREDIT
    search.credit = min(search.credit + earned, search.most_credit)
    slot.has_walls = True


cdef inline void queue_slot(TileSearch *search, Slot *slot, int64_t key, bint vertical) noexcept nogil:
    slot.vertical |= vertical
    offer(&search.queue, &slot.link, key)


cdef inline int64_t gap(int64_t low, int64_t high, int64_t target) noexcept nogil:
    """How far `target` lies outside low..high."""
    return max(low - target, 0) + max(target - high, 0)


cdef inline int64_t key_towards_goal(const TileSearch *search, const Slot *slot, int side, Lanes offers) noexcept nogil:
    """The least of value + Manhattan distance to the goal, over the cells just outside one side of a tile."""
    cdef int64_t top = SIDE * <int64_t> slot.row, left = SIDE * <int64_t> slot.col
    cdef int64_t first = top if side & 1 else left, target = search.goal.row if side & 1 else search.goal.col
    cdef int64_t line = (left if side & 1 else top) + (SIDE if side & 2 else -1)
    cdef Lanes lanes = lanes_widen(<const uint8_t *> b"\0\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17")
    cdef Lanes nearest = lanes_of(min(max(target - first, 0), SIDE - 1))
    return (
        lanes_least(lanes_add(offers, lanes_or(lanes_excess(lanes, nearest), lanes_excess(nearest, lanes))))
        + gap(first, first + SIDE - 1, target)
        + gap(line, line, search.goal.col if side & 1 else search.goal.row)
    )


cdef inline void wake(TileSearch *search, const Slot *slot, const Tile *neighbour, int side) noexcept nogil:
    """Queue the neighbour on one side of a settled tile, if it has anything to gain."""
    cdef Lanes theirs = lanes_load(edge_of(neighbour, side ^ 2))
    cdef Lanes offers = entered(theirs, lanes_load(edge_of(&slot.tile, side))), gains = lanes_excess(theirs, offers)
    if not lanes_any(gains):
        return
    search.ran_high |= lanes_any(lanes_min(gains, lanes_excess(offers, lanes_of(FAR - 2 * AREA))))
    offers = lanes_or(offers, lanes_equal(gains, lanes_of(0)))
    cdef int64_t key = key_towards_goal(search, slot, side, offers) if search.has_goal else lanes_least(offers)
    queue_slot(search, claim_slot(search, slot.row + row_change(side), slot.col + col_change(side)), key, not side & 1)


cdef inline bint goal_reached(const TileSearch *search) noexcept nogil:
    return search.has_goal and value_at(search, search.goal)[0] < FAR


cdef inline int run_round(TileSearch *search, WorkCounter *counter) except FAILED nogil:
    cdef Tile *around[4]
    cdef Slot *slot
    cdef const int32_t *number
    cdef int sweeps
    while search.queue.waiting:
        slot = <Slot *> take(&search.queue)
        if goal_reached(search) and slot.link.key > value_at(search, search.goal)[0]:
            continue
        if slot.next_in_round == NULL:
            slot.next_in_round, search.round = search.round, slot
        number = slot_number(search, slot.row, slot.col)
        around[UP], around[DOWN] = &search.slots[number[-search.pitch]].tile, &search.slots[number[search.pitch]].tile
        around[LEFT], around[RIGHT] = &search.slots[(number - 1)[0]].tile, &search.slots[number[1]].tile
        if not slot.has_walls:
            add_walls(search, slot)
        sweeps = settle(&slot.tile, around, slot.vertical)
        slot.vertical = False
        wake(search, slot, around[UP], UP)
        wake(search, slot, around[LEFT], LEFT)
        wake(search, slot, around[DOWN], DOWN)
        wake(search, slot, around[RIGHT], RIGHT)
        search.credit -= sweeps
        if search.credit < 0:
            return GAVE_UP
        poll_interrupt(counter, 16 * sweeps)
    return 0


cdef inline int write_all(TileSearch *search, WorkCounter *counter) except -1 nogil:
    """Set every cell of the field, from the first round."""
    cdef Py_ssize_t cols = search.grid.cols, whole = cols // SIDE, band, top, height, row, col
    cdef const int32_t *numbers
    cdef const uint16_t *cells
    cdef const uint16_t *coming
    cdef int32_t *target
    cdef uint16_t zero = -search.offset
    cdef int32_t last[SIDE]
    for band in range((search.grid.rows + SIDE - 1) // SIDE):
        top, numbers = SIDE * band, slot_number(search, band, 0)
        height = min(<Py_ssize_t> SIDE, search.grid.rows - top)
        for col in range(search.pitch - 1):
            cells, target = search.slots[numbers[col]].tile.cells, search.field + top * cols + SIDE * col
            coming = search.slots[numbers[min(col + 4, search.pitch - 1)]].tile.cells
            if col < whole and height == SIDE:
                for row in range(SIDE):
                    prefetch(coming + SIDE * row)
                    write_row(cells + SIDE * row, zero, target + cols * row)
            else:
                for row in range(height):
                    write_row(cells + SIDE * row, zero, last)
                    memcpy(target + cols * row, last, (SIDE if col < whole else cols % SIDE) * sizeof(int32_t))
            poll_interrupt(counter, AREA // 4)
    search.written = True
    return 0


cdef inline int write_round(TileSearch *search, WorkCounter *counter) except -1 nogil:
    """Add this round's values to the field."""
    cdef Slot *slot = search.round
    cdef int32_t *target
    cdef Py_ssize_t top, left, row
    if not search.written:
        if search.used * 16 > search.grid.rows * search.grid.cols // AREA:
            return write_all(search, counter)
        fill_unreached(search.field, search.grid.rows * search.grid.cols, counter)
        search.written = True
    while slot != search.slots:
        top, left = SIDE * <Py_ssize_t> slot.row, SIDE * <Py_ssize_t> slot.col
        for row in range(min(<Py_ssize_t> SIDE, search.grid.rows - top)):
            target = search.field + (top + row) * search.grid.cols + left
            if left + SIDE <= search.grid.cols:  # a constant count, for the compiler to vectorise
                add_row(slot.tile.cells + SIDE * row, SIDE, search.offset, target)
            else:
                add_row(slot.tile.cells + SIDE * row, search.grid.cols - left, search.offset, target)
        slot = slot.next_in_round
        poll_interrupt(counter, AREA)
    return 0


cdef inline bint renew(uint16_t *values, int count, uint16_t first) noexcept nogil:
    """Turn the last value into `first` and lower ones into walls. Returns whether there was a last value."""
    cdef uint16_t found = 0, value
    cdef int i
    for i in range(count):
        value = values[i]
        found |= value == FAR - 1
        values[i] = first if value == FAR - 1 else <uint16_t> WALL if value < FAR else value
    return found


cdef inline uint16_t start_round(TileSearch *search, int32_t distance, int32_t limit) noexcept nogil:
    """The value for sources that lie at `distance`: as low as can be, but such that the flood saturates at `limit`."""
    cdef uint16_t first = max(1, FAR - 1 - (limit - distance))
    search.offset = distance - first
    search.round, search.ran_high = search.slots, False
    return first


cdef inline int next_round(TileSearch *search, int32_t limit, WorkCounter *counter) except -1 nogil:
    cdef Slot *slot = search.round
    cdef Slot *done
    cdef uint16_t first = start_round(search, search.offset + FAR - 1, limit)
    while slot != search.slots:
        renew(slot.tile.left, SIDE, first)
        renew(slot.tile.right, SIDE, first)
        if renew(slot.tile.cells, AREA, first):
            queue_slot(search, slot, first, True)
        done, slot = slot, slot.next_in_round
        done.next_in_round = NULL
        poll_interrupt(counter, AREA)
    return 0


cdef inline int flood(
    TileSearch *search, const Cell *sources, Py_ssize_t count, int32_t limit, WorkCounter *counter
) except FAILED nogil:
    """Search from the sources. The last round's values stay in the tiles."""
    cdef Py_ssize_t i
    cdef Slot *slot
    unclaim_slots(search)
    search.written = False
    start_queue(&search.queue)
    cdef uint16_t first = start_round(search, 0, limit)
    for i in range(count):
        slot = claim_slot(search, sources[i].row >> 4, sources[i].col >> 4)
        value_at(search, sources[i])[0] = first
        queue_slot(search, slot, first, True)
        poll_interrupt(counter, 4)
    while run_round(search, counter) != GAVE_UP:
        if goal_reached(search) or limit - FAR < search.offset or not search.ran_high:
            return 0
        if search.field == NULL:
            search.own_field = <int32_t *> allocate_big(search.grid.rows * search.grid.cols * sizeof(int32_t))
            search.field = search.own_field
        write_round(search, counter)
        next_round(search, limit, counter)
    return GAVE_UP


cdef inline int tile_field(
    TileSearch *search, const Cell *sources, Py_ssize_t count, int32_t limit, int32_t *field, WorkCounter *counter
) except FAILED nogil:
    """Fill `field`, or return GAVE_UP."""
    search.has_goal, search.field = False, field
    if flood(search, sources, count, limit, counter) == GAVE_UP:
        return GAVE_UP
    return write_round(search, counter)


cdef inline int32_t tile_steps(TileSearch *search, Cell start, Cell goal, WorkCounter *counter) except FAILED nogil:
    """The length of the route, NO_ROUTE or GAVE_UP."""
    search.has_goal, search.goal, search.field = True, goal, search.own_field
    if flood(search, &start, 1, NO_LIMIT, counter) == GAVE_UP:
        return GAVE_UP
    return value_at(search, goal)[0] + search.offset if goal_reached(search) else NO_ROUTE


cdef inline int tile_moves(TileSearch *search, int32_t steps, uint8_t *moves, WorkCounter *counter) except -1 nogil:
    """The moves of the route that `tile_steps` has just found."""
    cdef Cell here = search.goal
    cdef int direction
    if search.written:
        write_round(search, counter)
        descend(search.field, search.grid.rows, search.grid.cols, &here, steps, moves, counter)
        return 0
    while steps:
        steps -= 1
        for direction in range(4):
            if value_at(search, moved(here, direction))[0] + search.offset == steps:
                break
        moves[steps] = direction ^ 2
        here = moved(here, direction)
    return 0
