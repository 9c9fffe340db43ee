# Breadth-first search with six neighbours, a level at a time: for corridors, and for shapes too thin for bricks.
#
# It runs in the result itself. A wall is -1 from the start, and a cell that is not reached yet holds its open sides,
# as a number below -1. So one load tells whether a neighbour is new and where to go from there, with no bounds check,
# and a corridor's cell has just one way to try:
#
#     result    0   1   2  ~(ways)  ~(ways)  -1       level    [ cell, its ways but the one back ] ...
#
# For the nearest source, a cell takes the label of the one that reaches it first. Each level then stays sorted by
# source, so the lowest number wins a tie without a comparison.

cdef enum:
    STRETCH = 4096  # cells that are marked together
    CACHED_LEVEL = 1024  # cells, above which a level's surroundings are fetched ahead
    FEW = 64  # cells in a level
    LOOKAHEAD = 8  # by so many cells

ctypedef struct Level:
    int64_t *entries  # a cell << 8 | its ways
    Py_ssize_t count, capacity


cdef int grow(Level *level) except -1 nogil:
    level.entries = <int64_t *> resize(level.entries, (level.capacity * 3 // 2 + 256) * sizeof(int64_t))
    level.capacity = level.capacity * 3 // 2 + 256
    return 0


cdef inline void close_faces(
    uint8_t *closed, Py_ssize_t count, Py_ssize_t phase, Py_ssize_t period, Py_ssize_t width, int side
) noexcept nogil:
    """Close a side of `width` cells in every `period`. The first of the `count` cells is `phase` into its period."""
    cdef Py_ssize_t begin = -phase, i
    while begin < count:
        for i in range(max(begin, 0), min(begin + width, count)):
            closed[i] |= 1 << side
        begin += period


cdef Py_ssize_t mark_ways(
    const Space *space, const Py_ssize_t *offsets, int32_t *labels, WorkCounter *counter
) except -1 nogil:
    """Returns the number of open cells. The volume is taken as one long row, so that any shape is as quick."""
    cdef Py_ssize_t[3] periods = [space.cols, space.area, space.size]
    cdef Py_ssize_t stretch, begin, count, offset, period, i, open_count = space.size
    cdef uint16_t wall_count
    cdef const uint8_t *walls
    cdef uint8_t closed[STRETCH]
    cdef uint8_t faces[2 * STRETCH]  # those that come round in a stretch, which repeat after `repeat` cells
    cdef Py_ssize_t repeat = space.area if space.area <= STRETCH else space.cols if space.cols <= STRETCH else 1
    cdef int side
    count = min(space.size, <Py_ssize_t> STRETCH) + repeat
    memset(faces, 0, count)
    for side in range(6):
        period = periods[side // 2]
        if period <= repeat:
            close_faces(faces, count, max(offsets[side], 0) % period, period, offsets[side | 1], side)
    for stretch in range((space.size - 1) // STRETCH + 1):
        begin = stretch * STRETCH
        count, walls = min(space.size - begin, <Py_ssize_t> STRETCH), space.walls + begin
        memcpy(closed, faces + begin % repeat, count)
        for side in range(6):
            offset, period = offsets[side], periods[side // 2]
            if period == offsets[side | 1]:  # the axis is one cell long
                close_faces(closed, count, 0, count, count, side)
                continue
            for i in range(max(-offset - begin, 0), min(space.size - offset - begin, count)):
                closed[i] |= -walls[i + offset] & 1 << side
            if period > repeat:
                close_faces(closed, count, (begin + max(offset, 0)) % period, period, offsets[side | 1], side)
        for i in range(count):
            labels[begin + i] = <int8_t> (closed[i] | 128 | -walls[i])
        wall_count = 0
        for i in range(count):
            wall_count += walls[i]
        open_count -= wall_count
        poll_interrupt(counter, count)
    return open_count


cdef inline int new_sides(const int32_t *label, int ways, const Py_ssize_t *offsets) noexcept nogil:
    """Those of a reached cell's ways that lead to a cell not reached. For any other side, it reads its own label."""
    cdef int side, new = 0
    if not ways & ways - 1:
        return ways * (label[offsets[lowest_bit(ways | 32)] if ways else 0] < -1)
    for side in range(6):
        new |= (label[offsets[side] if ways >> side & 1 else 0] < -1) << side
    return new


cdef inline int64_t claim(int32_t *labels, Py_ssize_t cell, int32_t label, int back) noexcept nogil:
    """Label a cell that is not reached, and return its entry."""
    cdef int64_t entry = cell << 8 | ~(labels[cell] | back) & 63
    labels[cell] = label
    return entry


cdef inline int advance_few(
    const Level *level, Level *following, int32_t *labels, const Py_ssize_t *offsets, int32_t steps
) except -1 nogil:
    """As `advance`, with a branch for each side. Along a rod those soon repeat."""
    cdef const int64_t *entry = level.entries
    cdef const int64_t *end = entry + level.count
    cdef Py_ssize_t cell, rows = offsets[3], layers = offsets[5]
    cdef int32_t label
    cdef int sides, side
    while following.capacity < 6 * FEW:
        grow(following)
    cdef int64_t *found = following.entries
    while entry < end:
        cell, sides, entry = entry[0] >> 8, entry[0] & 63, entry + 1
        label = labels[cell] if steps < 0 else steps
        if not sides & sides - 1:  # in a corridor
            side = lowest_bit(sides | 32)
            found = try_side(found, labels, cell + offsets[side], label, sides, side)
            continue
        found = try_side(found, labels, cell - 1, label, sides, 0)
        found = try_side(found, labels, cell + 1, label, sides, 1)
        found = try_side(found, labels, cell - rows, label, sides, 2)
        found = try_side(found, labels, cell + rows, label, sides, 3)
        found = try_side(found, labels, cell - layers, label, sides, 4)
        found = try_side(found, labels, cell + layers, label, sides, 5)
    following.count = found - following.entries
    return 0


cdef inline int64_t *try_side(
    int64_t *found, int32_t *labels, Py_ssize_t cell, int32_t label, int sides, int side
) noexcept nogil:
    if not sides >> side & 1 or labels[cell] >= -1:
        return found
    found[0] = claim(labels, cell, label, 1 << (side ^ 1))
    return found + 1


cdef inline int advance(
    const Level *level, Level *following, int32_t *labels, const Py_ssize_t *offsets, int32_t steps,
    WorkCounter *counter,
) except -1 nogil:
    """Find the following level, and label it with `steps`. For -1, each cell passes its own label on."""
    if level.count <= FEW:
        advance_few(level, following, labels, offsets, steps)
        return poll_interrupt(counter, 8 * level.count)
    cdef const int64_t *entry = level.entries
    cdef const int64_t *end = entry + level.count
    cdef Py_ssize_t cell, count = 0
    cdef int32_t label
    cdef int sides, side
    while entry < end:
        if count + 6 > following.capacity:
            grow(following)
        if level.count > CACHED_LEVEL and end - entry > LOOKAHEAD:
            for side in range(1, 6):
                prefetch(<const void *> (<size_t> labels + 4 * ((entry[LOOKAHEAD] >> 8) + offsets[side])))
        cell = entry[0] >> 8
        label = labels[cell] if steps < 0 else steps
        sides = new_sides(labels + cell, entry[0] & 63, offsets)
        while sides:
            side = lowest_bit(sides)
            following.entries[count] = claim(labels, cell + offsets[side], label, 1 << (side ^ 1))
            count, sides = count + 1, sides & sides - 1
        entry += 1
        poll_interrupt(counter, 8)
    following.count = count
    return 0


def level_field(
    const uint8_t[:, :, ::1] walls,
    const int32_t[:, ::1] sources,
    int32_t[:, :, ::1] result,
    *,
    int64_t limit=INT32_MAX,
    goal=None,
    bint by_source=False,
):
    """Write each cell's steps from the nearest source, or `by_source` that source's number.

    The rest is -1, as are the cells that are farther than `limit` or than `goal`.
    """
    cdef Space space
    shape_space(&space, &walls[0, 0, 0], walls.shape)
    cdef Py_ssize_t[6] offsets = [-1, 1, -space.cols, space.cols, -space.area, space.area]
    cdef int32_t *labels = &result[0, 0, 0]
    cdef WorkCounter counter = WorkCounter(0)
    cdef Level level = Level(NULL, 0, 0), following = Level(NULL, 0, 0)
    cdef Py_ssize_t i, begin, cell, unreached, last = -1 if goal is None else index_of(&space, cell_of(goal))
    cdef int64_t steps = 0
    try:
        with nogil:
            unreached = mark_ways(&space, offsets, labels, &counter)
            for i in range(sources.shape[0]):
                if level.count == level.capacity:
                    grow(&level)
                cell = index_of(&space, (<const Voxel *> &sources[i, 0])[0])
                if labels[cell] < -1:
                    level.entries[level.count] = claim(labels, cell, <int32_t> i * by_source, 0)
                    level.count += 1
                poll_interrupt(&counter, 8)
            while level.count and steps < limit and (last < 0 or labels[last] < 0):
                steps, unreached = steps + 1, unreached - level.count
                advance(&level, &following, labels, offsets, -1 if by_source else <int32_t> steps, &counter)
                level, following = following, level
            for begin in range(0, space.size if unreached > level.count else 0, 65536):
                for i in range(begin, min(begin + 65536, space.size)):
                    labels[i] = max(labels[i], -1)
                poll_interrupt(&counter, 65536)
    finally:
        release(level.entries)
        release(following.entries)
