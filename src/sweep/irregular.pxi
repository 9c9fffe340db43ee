# The steps that cross a joined edge or follow a link. After a tile's visit the driver takes those that leave it, cell
# by cell, so no inner loop knows of them. The sweep must have the grid's own order of axes, and one thread.


cdef int chain_links(Sweep *sweep) except -1 nogil:
    """`first_links` gets a list of links for each place in the table: its first, and after those the next of each.

    A link is known by its place plus 1, so 0 ends a list.
    """
    cdef const Steps *steps = sweep.steps
    cdef Py_ssize_t places = sweep.store.places, link, place
    sweep.first_links = <int32_t *> allocate_zeros((places + steps.link_count) * sizeof(int32_t))
    for link in range(steps.link_count):
        place = place_of(sweep, cell_at(steps, steps.links[link].tail)) - sweep.store.table
        sweep.first_links[places + link], sweep.first_links[place] = sweep.first_links[place], link + 1
    return 0


cdef int cross_edge(Sweep *sweep, const Tile *tile, int axis, int way) except -1 nogil:
    """Take the steps that go this way along an axis, from the cells of a tile that lie on the grid's edge there."""
    cdef const Steps *steps = sweep.steps
    cdef int32_t[3] low = [tile.corner.layer, tile.corner.row, tile.corner.col]
    cdef int32_t[3] count = [inside(sweep, tile, 0), inside(sweep, tile, 1), inside(sweep, tile, 2)]
    cdef int32_t edge = 0 if way < 0 else sweep.store.sides[axis] - 1, layer, row, col
    cdef uint32_t crossing = 0, rest
    cdef Voxel here, there
    cdef double total
    cdef int direction
    low[axis], count[axis] = edge, 1
    for direction in range(DIRECTIONS):
        crossing |= <uint32_t> (CHANGES[direction][axis] == way) << direction
    for layer in range(low[0], low[0] + count[0]):
        for row in range(low[1], low[1] + count[1]):
            for col in range(low[2], low[2] + count[2]):
                here = Voxel(layer, row, col)
                total = sweep.loop.total(sweep, here)
                rest = crossing & steps.directions if total < INFINITY else 0
                while rest:
                    direction, there, rest = lowest_bit(rest), here, rest & rest - 1
                    if move(steps, &there, direction) and total < sweep.loop.total(sweep, there):
                        sweep.loop.lower(sweep, there, total + step_cost(steps, here, direction))
    return 0


cdef int take_irregular_steps(Sweep *sweep, const Tile *tile) except -1 nogil:
    cdef const Steps *steps = sweep.steps
    cdef int32_t number = sweep.first_links[tile.place - sweep.store.table] if steps.link_count else 0
    cdef const Link *link
    cdef double total
    cdef int axis, first
    for axis in range(3):
        first = (<const int32_t *> &tile.corner)[axis]
        if steps.wraps[axis] and first == 0:
            cross_edge(sweep, tile, axis, -1)
        if steps.wraps[axis] and sweep.store.sides[axis] - first <= sweep.store.extents[axis]:
            cross_edge(sweep, tile, axis, 1)
    while number:
        link, number = steps.links + number - 1, sweep.first_links[sweep.store.places + number - 1]
        total = sweep.loop.total(sweep, cell_at(steps, link.tail))
        sweep.loop.lower(sweep, cell_at(steps, link.head), total + link.cost)
    return 0
