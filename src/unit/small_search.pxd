# Routes through many small grids: a bit-parallel breadth-first search of 8 or 16 at once (small_grids.pxd).
#
# One level of the search is a few shifts and masks for each row, with no queue and no branch:
#
#       grid        0      1      2         reached |= (reached & right) << 1 | reached >> 1 & right
#       row 0     S o #  S # .  S o o                | above & down[row - 1]  | below & down
#       row 1     o # .  o o .  # o #
#
# Even levels toggle what is reached in one plane, and odd levels in another. That leaves each node's level modulo 4 as
# a Gray code, which is enough to tell the neighbours that are one level nearer, and so to backtrack by the tie rule.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from unit.small_grids cimport (
    EVEN_BITS, LANES, MOST_GRIDS, PLANE, SMALL_SIDE, Question, SmallGrids, axis_of, bit_of, column_of, pack_grids,
    word_of,
)
from core.grid cimport NO_ROUTE, Cell, flat_offset, moved
from core.interrupt cimport WorkCounter
from simd.intrinsics cimport Lanes, lanes_and, lanes_load, lanes_of, lanes_or, lanes_store, lanes_xor


cdef enum:
    TRAIL = 32 * 32 + 16

ctypedef struct SmallSearch:  # start it zeroed
    uint32_t goals[PLANE]
    uint32_t reached[PLANE]  # after an even level
    uint32_t between[PLANE]  # and after the odd one before it
    uint32_t even[PLANE]  # the two bits of the Gray code
    uint32_t odd[PLANE]
    SmallGrids grids
    uint64_t back[SMALL_SIDE][LANES]  # each node's way back: a direction's low bit, and 32 bits above it the high one
    uint8_t trails[MOST_GRIDS][TRAIL]  # each route's moves, up against the end
    int32_t rounds[MOST_GRIDS]  # of four levels, before the one that reached the goal


cdef inline void mark(const SmallGrids *grids, uint32_t *plane, int item, Cell cell) noexcept nogil:
    """Set a node, or the open rooms on either side of a door."""
    cdef int axis = axis_of(grids, cell), side
    cdef Cell node
    for side in range(2):
        node = moved(cell, axis ^ 2 * side) if axis else cell
        plane[word_of(grids, item, node)] |= bit_of(grids, item, node)


cdef inline uint32_t spread(const SmallGrids *grids, const uint32_t *reached, Py_ssize_t at, int stride) noexcept nogil:
    return (
        reached[at] | (reached[at] & grids.right[at]) << stride | reached[at] >> stride & grids.right[at]
        | reached[at - LANES] & grids.down[at - LANES] | reached[at + LANES] & grids.down[at]
    )


cdef inline void two_levels(SmallSearch *search, int stride) noexcept nogil:
    cdef Py_ssize_t at, end = search.grids.end & -LANES
    for at in range(LANES, end):
        search.between[at] = spread(&search.grids, search.reached, at, stride)
        search.odd[at] ^= search.between[at]
    for at in range(LANES, end):
        search.even[at] ^= search.reached[at]
        search.reached[at] = spread(&search.grids, search.between, at, stride)


cdef inline Lanes row_of(const uint32_t *plane, Py_ssize_t row) noexcept nogil:
    return lanes_load(<const uint16_t *> (plane + row * LANES))


cdef inline bint end_round(SmallSearch *search, int stride) noexcept nogil:
    """Count a round for each grid that is short of its goal. Returns whether any of those is still growing."""
    cdef Lanes at_goals = lanes_of(0), news = lanes_of(0), between
    cdef uint32_t arrived[LANES]
    cdef uint32_t growing[LANES]
    cdef uint32_t waiting = 0, bits, is_short
    cdef Py_ssize_t row, half, lane
    for row in range(1, search.grids.end // LANES):
        between = row_of(search.between, row)
        at_goals = lanes_or(at_goals, lanes_and(between, row_of(search.goals, row)))
        news = lanes_or(news, lanes_xor(between, row_of(search.reached, row)))
    lanes_store(<uint16_t *> arrived, at_goals)
    lanes_store(<uint16_t *> growing, news)
    for half in range(stride):
        bits = 0xFFFFFFFFU if stride == 1 else <uint32_t> EVEN_BITS << half
        for lane in range(LANES):
            is_short = not arrived[lane] & bits
            search.rounds[half * LANES + lane] += is_short
            waiting |= growing[lane] & bits & -is_short
    return waiting != 0


cdef inline void run_levels(SmallSearch *search, int stride) noexcept nogil:
    memset(search.rounds, 0, sizeof(search.rounds))
    while True:
        two_levels(search, stride)
        two_levels(search, stride)
        if not end_round(search, stride):
            break


cdef inline uint32_t follows(uint32_t even, uint32_t odd, uint32_t even_before, uint32_t odd_before) noexcept nogil:
    """Where one Gray code is the next after another. Levels 0 to 3 have (even, odd) = 00, 10, 11 and 01."""
    return (even ^ odd_before) & ~(odd ^ even_before)


cdef inline void point_back(SmallSearch *search) noexcept nogil:
    """Fill `back` by the tie rule, for the nodes in `between`."""
    cdef const uint32_t *reached = search.between
    cdef const uint32_t *even = search.even
    cdef const uint32_t *odd = search.odd
    cdef uint64_t *back = <uint64_t *> search.back
    cdef uint32_t up, left, down
    cdef int stride = search.grids.stride
    cdef Py_ssize_t at, above, below
    for at in range(LANES, search.grids.end & -LANES):
        above, below = at - LANES, at + LANES
        up = search.grids.down[above] & reached[above] & follows(even[at], odd[at], even[above], odd[above])
        down = search.grids.down[at] & reached[below] & follows(even[at], odd[at], even[below], odd[below])
        left = (search.grids.right[at] & reached[at]) << stride
        left &= follows(even[at], odd[at], even[at] << stride, odd[at] << stride)
        back[above] = ~up & (left | ~down) | <uint64_t> ~(up | left) << 32


cdef inline int level_of(const SmallSearch *search, int item, Cell node) noexcept nogil:
    """Modulo 4, or -1 for a node that was not reached."""
    cdef int at = word_of(&search.grids, item, node)
    cdef uint32_t bit = bit_of(&search.grids, item, node)
    cdef bint even = search.even[at] & bit != 0, odd = search.odd[at] & bit != 0
    return 2 * odd + (even ^ odd) if search.between[at] & bit else -1


cdef inline Cell last_node(SmallSearch *search, int item, Cell goal) noexcept nogil:
    """The goal, or if that is a door, the room that the route comes from. The move between them ends the trail."""
    cdef int axis = axis_of(&search.grids, goal)
    if not axis:
        return goal
    cdef int first = level_of(search, item, moved(goal, axis ^ 2)), second = level_of(search, item, moved(goal, axis))
    axis ^= 2 * ((first < 0) | (second >= 0) & ((first - second) & 3 == 1))
    search.trails[item][TRAIL - 1] = axis
    return moved(goal, axis ^ 2)


cdef inline void walk_back(
    const SmallSearch *search, const uint32_t *firsts, uint8_t *trails, int longest
) noexcept nogil:
    """Write 8 routes' moves, backwards from their ends. They go in step, and one that has arrived wanders on."""
    cdef uint32_t places[LANES]
    cdef uint32_t changes[4]
    cdef uint16_t twice[4]
    cdef uint64_t way
    cdef Py_ssize_t lane, stride = search.grids.stride
    memcpy(places, firsts, sizeof(places))
    for way in range(4):
        changes[way] = flat_offset(way, SMALL_SIDE) * (stride if way & 1 else 1)
        twice[way] = 0x101 * (way ^ 2)
    for _ in range(longest // stride):
        for lane in range(LANES):
            way = search.back[places[lane] // SMALL_SIDE % SMALL_SIDE][lane] >> places[lane] % SMALL_SIDE
            way = way & 1 | way >> 31 & 2
            memcpy(trails + lane * TRAIL - 2, twice + way, 2)
            places[lane] += changes[way]
        trails -= stride


cdef inline void backtrack(SmallSearch *search, int first, const Question *questions, int32_t *steps) noexcept nogil:
    """Find the routes of 8 grids. A trail's last byte is kept for a move to a door."""
    cdef const SmallGrids *grids = &search.grids
    cdef int item, level, axis, longest = 0
    cdef uint32_t places[MOST_GRIDS]
    cdef Cell nodes[MOST_GRIDS]
    cdef Cell start, goal
    for item in range(first, first + LANES):
        nodes[item] = goal = last_node(search, item, questions[item].goal)
        level = level_of(search, item, goal)
        steps[item] = NO_ROUTE if level < 0 else grids.stride * (4 * search.rounds[item] + level)
        longest = max(longest, steps[item])
        places[item] = SMALL_SIDE * (word_of(grids, item, goal) // LANES - 1) + column_of(grids, item, goal)
    walk_back(search, places + first, search.trails[first] + TRAIL - 1, longest)
    for item in range(first, first + LANES):
        start, goal = questions[item].start, questions[item].goal
        axis = axis_of(grids, start)
        if start.row == goal.row and start.col == goal.col:
            steps[item] = 0
        elif steps[item] != NO_ROUTE:
            start = moved(start, axis)  # a door's two rooms have different colours on the lattice's chessboard
            level = nodes[item].row + nodes[item].col + steps[item] - start.row - start.col
            search.trails[item][TRAIL - 2 - steps[item]] = axis ^ level & 2
            steps[item] += (axis != 0) + (axis_of(grids, goal) != 0)


cdef inline int small_steps(
    SmallSearch *search, const Question *questions, int count, int32_t *steps, WorkCounter *counter
) except -1 nogil:
    """Find the steps, or NO_ROUTE, for the first 8 or 16 of at least 8 questions. Returns how many."""
    cdef SmallGrids *grids = &search.grids
    cdef int item
    pack_grids(grids, questions, count, counter)
    memset(search.goals, 0, grids.end * sizeof(uint32_t))
    memset(search.reached, 0, grids.end * sizeof(uint32_t))
    memset(search.even, 0, grids.end * sizeof(uint32_t))
    memset(search.odd, 0, grids.end * sizeof(uint32_t))
    for item in range(grids.count):
        mark(grids, search.reached, item, questions[item].start)
        mark(grids, search.goals, item, questions[item].goal)
    if grids.stride == 1:  # each with a constant shift
        run_levels(search, 1)
    else:
        run_levels(search, 2)
    point_back(search)
    for item in range(grids.count // LANES):
        backtrack(search, item * LANES, questions, steps)
    return grids.count


cdef inline const uint8_t *small_moves(const SmallSearch *search, int item, Cell goal, int32_t steps) noexcept nogil:
    """The moves of a route that `small_steps` has just found."""
    return search.trails[item] + TRAIL - steps - (axis_of(&search.grids, goal) == 0)
