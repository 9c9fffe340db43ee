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

ctypedef struct Level:
    int64_t *entries  # a cell << 8 | its ways
    Py_ssize_t count, capacity


cdef inline int reserve(Level *level, Py_ssize_t more) except -1 nogil:
    if level.count + more > level.capacity:
        level.entries = <int64_t *> resize(level.entries, (level.capacity * 3 // 2 + 256) * sizeof(int64_t))
        level.capacity = level.capacity * 3 // 2 + 256
    return 0


cdef inline int32_t unreached_label(const uint8_t *wall, uint8_t closed, const Py_ssize_t *sides) noexcept nogil:
    """`closed` has a bit for each side that leads out of the volume, and `sides` has 0 for the offset to it."""
    cdef int side
    for side in range(6):
        closed |= wall[sides[side]] << side
    return (closed - 128) | -wall[0]


cdef int mark_ways(const Space *space, int32_t *labels, WorkCounter *counter) except -1 nogil:
    cdef const uint8_t *walls = space.walls
    cdef Py_ssize_t layer, row, begin, col, last = space.cols - 1
    cdef Py_ssize_t sides[6]
    cdef uint8_t edges
    for layer in range(space.layers):
        for row in range(space.rows):
            edges = (row == 0) << 2 | (row == space.rows - 1) << 3
            edges |= (layer == 0) << 4 | (layer == space.layers - 1) << 5
            sides[2], sides[3] = 0 if edges & 4 else -space.cols, 0 if edges & 8 else space.cols
            sides[4], sides[5] = 0 if edges & 16 else -space.area, 0 if edges & 32 else space.area
            sides[0], sides[1] = 0, last > 0
            labels[0] = unreached_label(walls, edges | 1 | (last == 0) << 1, sides)
            sides[0], sides[1] = -1, 1
            for begin in range(1, last, 65536):
                for col in range(begin, min(begin + 65536, last)):
                    labels[col] = unreached_label(walls + col, edges, sides)
                poll_interrupt(counter, min(last - begin, 65536))
            sides[1] = 0
            if last:
                labels[last] = unreached_label(walls + last, edges | 2, sides)
            poll_interrupt(counter, 8)
            walls += space.cols
            labels += space.cols
    return 0


cdef inline Py_ssize_t claim(
    int32_t *labels, Py_ssize_t cell, int32_t label, int back, int64_t *entry
) noexcept nogil:
    """Label a cell and write its entry, without a branch. Returns whether it was new."""
    cdef int32_t before = labels[cell], is_new = before < -1
    labels[cell] = before ^ (before ^ label) & -is_new
    entry[0] = cell << 8 | ~(before | back) & 63
    return is_new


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
    cdef Py_ssize_t i, begin, cell, count, last = -1 if goal is None else index_of(&space, voxel_of(goal))
    cdef int64_t steps = 0
    cdef int32_t label
    cdef int ways, side
    try:
        with nogil:
            mark_ways(&space, labels, &counter)
            for i in range(sources.shape[0]):
                reserve(&level, 1)
                cell = index_of(&space, (<const Voxel *> &sources[i, 0])[0])
                level.count += claim(labels, cell, <int32_t> i * by_source, 0, level.entries + level.count)
                poll_interrupt(&counter, 8)
            while level.count and steps < limit and (last < 0 or labels[last] < 0):
                steps += 1
                following.count = 0
                for i in range(level.count):
                    reserve(&following, 6)
                    cell, ways, count = level.entries[i] >> 8, level.entries[i] & 63, following.count
                    label = labels[cell] if by_source else <int32_t> steps
                    while ways:
                        side = lowest_bit(ways)
                        ways &= ways - 1
                        count += claim(labels, cell + offsets[side], label, 1 << (side ^ 1), following.entries + count)
                    following.count = count
                    poll_interrupt(&counter, 8)
                level, following = following, level
            for begin in range(0, space.size, 65536):
                for i in range(begin, min(begin + 65536, space.size)):
                    labels[i] = max(labels[i], -1)
                poll_interrupt(&counter, 65536)
    finally:
        release(level.entries)
        release(following.entries)
