# The sweep: a label-correcting search whose nodes are tiles of cells. This is the part that all inner loops share.
#
#       . . . . .       The driver takes the waiting tile with the lowest key (queue.pxd). An inner loop settles that
#       . w w . .       tile with vector instructions, and queues each neighbour that its edges improve, under the
#       w s s w .       lowest total that comes in.
#       s s s w .
#
# Totals only fall, and each is that of a real route, so the field is exact once no tile waits. Towards a goal, a key
# also counts the least that the rest of the way can cost, as in A*, and a tile whose key is above the goal's total is
# dropped. Every cell of every cheapest route is then exact, and no other is too low, which is all that the tie rule
# needs.
#
# A twisting corridor takes a pass for every turn. So a sweep has a work budget: a new tile adds about what the next
# kernel would spend on it, each visit takes its own work off, and the sweep gives up when nothing is left.
#
# A sweep may lay its tiles along any order of the grid's axes. Cells and directions are in its own order, unless a
# function says otherwise.

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from core.grid cimport FAILED, GAVE_UP
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, release
from core.steps cimport CHANGES, Steps, Voxel
from sweep.queue cimport Queue, dequeue, enqueue, start_queue
from sweep.store cimport (
    Store, Tile, allocate_tile, clear_store, close_store, list_tile, open_store, place_at, place_beside,
)


cdef enum:
    SIDE = 16
    AREA = SIDE * SIDE
    LAST_LINE = AREA - SIDE
    BACKWARD = 8  # the directions to the previous layer and the next
    FORWARD = 10
    STRIP = 4  # tiles, whose walls are packed together
    BUCKET_STEPS = 8  # keys that are closer than this many of the cheapest steps need no order
    BLOCK = 8  # tiles along the side of a thread's task

# What an inner loop tells the driver.
ctypedef struct Loop:
    Voxel extents
    size_t tile_size
    void (*start)(Sweep *sweep, Tile *tile) noexcept nogil  # make a new tile's cells unreached; or NULL
    int (*visit)(Sweep *sweep, Tile *tile) except -1 nogil  # returns its work, in about processor cycles
    int (*lower)(Sweep *sweep, Voxel cell, double total) except -1 nogil  # if that is a gain, and queue its tile
    double (*total)(const Sweep *sweep, Voxel cell) noexcept nogil  # infinity if unreached

# No way across some layers, rows and columns costs less than this.
ctypedef struct Heuristic:
    double per_layer, per_row, per_col
    double saving  # of a diagonal step over two straight ones

cdef struct Sweep "Sweep":  # start it zeroed
    Loop loop
    Store store
    Queue *queue
    const uint8_t *walls
    Py_ssize_t strides[3]  # of the walls, the costs and the field
    Py_ssize_t size
    uint16_t *strips  # walls.pxd
    uint8_t *is_packed
    Py_ssize_t strips_a_band, strip_count
    const Steps *steps  # which the unit loop does without
    int axes[3]  # the grid's, in the sweep's order
    int (*take_irregular_steps)(Sweep *sweep, const Tile *tile) except -1 nogil  # or NULL
    int32_t *first_links  # irregular.pxi

    double cheapest, dearest  # of the steps
    double bound  # no tile with a higher key need be visited
    Tile **goal_place  # or NULL
    Voxel goal
    Heuristic heuristic
    int64_t budget, most_budget
    int threads
    int64_t crowd  # the waiting tiles that are worth sharing among them
    int64_t *offers  # in a thread's task: the lowest key that it has given to the block in each direction
    Voxel block  # and the corner of its own

    # For the u16 loops (u16_tile.pxd)
    int shift
    int32_t source, offset
    const void *shared_planes  # u16_loop.pxi

    # For the f64 loops (f64_cells.pxi)
    double *field
    double beyond


cdef inline int open_sweep(
    Sweep *sweep, Loop loop, const uint8_t *walls, Voxel shape, const int *axes
) except -1 nogil:
    """For C-contiguous walls. `close_sweep` must follow, after an error too."""
    cdef Py_ssize_t[3] strides = [<Py_ssize_t> shape.row * shape.col, shape.col, 1]
    cdef int axis
    for axis in range(3):
        sweep.axes[axis], sweep.strides[axis] = axes[axis], strides[axes[axis]]
    sweep.loop, sweep.size = loop, shape.layer * strides[0]
    open_store(&sweep.store, turned(sweep, shape), loop.extents, loop.tile_size)
    sweep.strips_a_band = (sweep.store.counts[2] - 1) // STRIP + 1
    sweep.strip_count = sweep.store.sides[0] * sweep.store.counts[1] * sweep.strips_a_band * (loop.extents.col == SIDE)
    sweep.queue = <Queue *> allocate(sizeof(Queue) + sweep.strip_count * (STRIP * SIDE * sizeof(uint16_t) + 1))
    sweep.strips = <uint16_t *> (sweep.queue + 1)
    sweep.is_packed = <uint8_t *> (sweep.strips + sweep.strip_count * STRIP * SIDE)
    set_walls(sweep, walls)
    return 0


cdef inline void set_walls(Sweep *sweep, const uint8_t *walls) noexcept nogil:
    """Of the same shape. What has been packed of them serves every search until the next call."""
    sweep.walls = walls
    memset(sweep.is_packed, False, sweep.strip_count)


cdef inline void close_sweep(Sweep *sweep) noexcept nogil:
    close_store(&sweep.store)
    release(sweep.queue)
    release(sweep.first_links)
    sweep.queue, sweep.first_links = NULL, NULL


cdef inline void restart(Sweep *sweep, const Voxel *goal, double limit) noexcept nogil:
    """Begin a search. The goal is NULL, or in the grid's own order."""
    clear_store(&sweep.store)
    start_queue(sweep.queue, BUCKET_STEPS * sweep.cheapest)
    sweep.bound, sweep.goal_place = limit, NULL
    if goal != NULL:
        sweep.goal = turned(sweep, goal[0])
        sweep.goal_place = place_of(sweep, sweep.goal)


# Where things are

cdef inline Voxel turned(const Sweep *sweep, Voxel cell) noexcept nogil:
    """From the grid's order of axes to the sweep's."""
    cdef int32_t[3] given = [cell.layer, cell.row, cell.col]
    return Voxel(given[sweep.axes[0]], given[sweep.axes[1]], given[sweep.axes[2]])


cdef inline Py_ssize_t index_in(const Sweep *sweep, Voxel cell) noexcept nogil:
    return cell.layer * sweep.strides[0] + cell.row * sweep.strides[1] + cell.col * sweep.strides[2]


cdef inline int inside(const Sweep *sweep, const Tile *tile, int axis) noexcept nogil:
    """How many of a tile's layers, rows or columns lie on the grid."""
    return min(sweep.store.sides[axis] - (<const int32_t *> &tile.corner)[axis], sweep.store.extents[axis])


cdef inline Tile **place_of(const Sweep *sweep, Voxel cell) noexcept nogil:
    cdef const uint32_t *extents = <const uint32_t *> sweep.store.extents
    if extents[0] == 1:  # as in a maze, which spares the divisions
        return place_at(&sweep.store, 0, cell.row >> 4, cell.col >> 4)
    return place_at(&sweep.store, cell.layer // extents[0], cell.row // extents[1], cell.col // extents[2])


cdef inline int spot_of(Voxel cell) noexcept nogil:
    """Where a cell lies in a tile of 16 x 16."""
    return SIDE * (cell.row & 15) + (cell.col & 15)


cdef inline bint has_beside(const Sweep *sweep, const Tile *tile, int direction) noexcept nogil:
    """Whether the grid goes on past a tile whose planes are 16 x 16."""
    cdef int layers = sweep.store.extents[0] * CHANGES[direction][0]
    return (
        (<uint32_t> tile.corner.layer + layers < <uint32_t> sweep.store.sides[0])
        & (<uint32_t> tile.corner.row + SIDE * CHANGES[direction][1] < <uint32_t> sweep.store.sides[1])
        & (<uint32_t> tile.corner.col + SIDE * CHANGES[direction][2] < <uint32_t> sweep.store.sides[2])
    )


cdef inline Tile *new_tile(Sweep *sweep, Tile **place, Voxel corner) except NULL nogil:
    cdef Tile *tile = allocate_tile(&sweep.store, place, corner)
    list_tile(&sweep.store, tile)
    if sweep.loop.start != NULL:
        sweep.loop.start(sweep, tile)
    return tile


cdef inline const Tile *unless_blank(const Sweep *sweep, const Tile *tile) noexcept nogil:
    """NULL for a tile that has no cells yet: a loop with no `start` gives them when it loads the walls."""
    if sweep.loop.start == NULL and tile != NULL and not tile.is_loaded:
        return NULL
    return tile


cdef inline Tile *tile_of(Sweep *sweep, Voxel cell) except NULL nogil:
    """The tile of a cell, which is allocated if need be."""
    cdef Tile **place = place_of(sweep, cell)
    cdef const int32_t *extents = sweep.store.extents
    if place[0] != NULL:
        return place[0]
    cell.layer -= cell.layer % extents[0]
    cell.row -= cell.row % extents[1]
    cell.col -= cell.col % extents[2]
    return new_tile(sweep, place, cell)


cdef inline Tile *tile_beside(Sweep *sweep, const Tile *tile, int direction) except NULL nogil:
    """Likewise, for a tile that `has_beside` it another."""
    cdef Tile **place = place_beside(&sweep.store, tile, direction)
    cdef Voxel corner = tile.corner
    if place[0] != NULL:
        return place[0]
    corner.layer += sweep.store.extents[0] * CHANGES[direction][0]
    corner.row += SIDE * CHANGES[direction][1]
    corner.col += SIDE * CHANGES[direction][2]
    return new_tile(sweep, place, corner)


# The queue

cdef inline int64_t gap(int64_t target, int64_t first, int64_t extent, int change) noexcept nogil:
    """Along one axis, how far `target` is from the cells of a tile that a step with this change can enter."""
    cdef int64_t low = first + (extent - 1) * (change < 0), high = low + (extent - 1) * (change == 0)
    return max(low - target, 0) + max(target - high, 0)


cdef inline double estimate(const Sweep *sweep, const Tile *tile, int direction) noexcept nogil:
    """A loop whose planes are not 16 x 16 has a heuristic of zeros."""
    cdef const Heuristic *costs = &sweep.heuristic
    cdef int64_t rows = gap(sweep.goal.row, tile.corner.row, SIDE, CHANGES[direction][1])
    cdef int64_t cols = gap(sweep.goal.col, tile.corner.col, SIDE, CHANGES[direction][2])
    cdef double total = rows * costs.per_row + cols * costs.per_col
    cdef int64_t layers
    if costs.per_layer:
        layers = gap(sweep.goal.layer, tile.corner.layer, sweep.store.extents[0], CHANGES[direction][0])
        total += layers * costs.per_layer
    return total - min(rows, cols) * costs.saving if costs.saving else total


cdef inline int64_t block_key(const Sweep *sweep, double key) noexcept nogil:
    return <int64_t> min(key / sweep.dearest, 1e18)


cdef inline void enqueue_tile(Sweep *sweep, Tile *tile, double total, int direction) noexcept nogil:
    """Queue a tile that a step in this direction, or NOWHERE, has entered at `total` or more."""
    cdef double key = total if sweep.goal_place == NULL else total + estimate(sweep, tile, direction)
    cdef int rows, cols
    if key >= tile.node.key:
        return
    list_tile(&sweep.store, tile)
    if sweep.offers != NULL and (tile.corner.row ^ sweep.block.row | tile.corner.col ^ sweep.block.col) >= BLOCK * SIDE:
        rows = (tile.corner.row - sweep.block.row + BLOCK * SIDE) // (BLOCK * SIDE)
        cols = (tile.corner.col - sweep.block.col + BLOCK * SIDE) // (BLOCK * SIDE)
        tile.node.key = key
        sweep.offers[3 * rows + cols] = min(sweep.offers[3 * rows + cols], block_key(sweep, key))
    else:
        enqueue(sweep.queue, &tile.node, key)


cdef inline void earn(Sweep *sweep, int64_t work) noexcept nogil:
    sweep.budget = min(sweep.budget + work, sweep.most_budget)


cdef inline int visit_tiles(Sweep *sweep, int64_t crowd, WorkCounter *counter) except FAILED nogil:
    """Visit tiles until none waits, or a crowd does. Returns 0 or GAVE_UP."""
    cdef Tile *tile
    cdef double key = 0
    cdef int work
    while 0 < sweep.queue.count < crowd:
        tile = <Tile *> dequeue(sweep.queue, &key)
        if key > sweep.bound * (1 + 1e-9):  # a margin for the rounding of an estimate
            continue
        work = sweep.loop.visit(sweep, tile)
        if sweep.take_irregular_steps != NULL:
            sweep.take_irregular_steps(sweep, tile)
        if tile.place == sweep.goal_place:
            sweep.bound = min(sweep.bound, sweep.loop.total(sweep, sweep.goal))
        sweep.budget -= work
        if sweep.budget < 0:
            return GAVE_UP
        poll_interrupt(counter, work >> 3)
    return 0
