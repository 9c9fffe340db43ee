# Shortest 8-connected routes that cut no corner, by jump point search (Harabor and Grastien, 2011), with the pruning
# of intermediate jump points (2014).
#
# Of all shortest routes it is enough to follow those that take each diagonal step as early as they can. Such a route
# leaves a straight line only at a jump point, where a wall beside it has just ended, and only into the quadrant
# behind that wall. So A* need queue no other cell, and to expand one is to scan that quadrant:
#
#     . . . . | | | . .      The ray from `s` stops at the jump point `j`. From there a diagonal run casts a ray
#     . . . . | | / - -      along both sides of the quadrant at each step. Each ray that hits a jump point gives
#     . . # # | / - - -      a successor of `j`.
#     s - - - j - - - -
#
# A ray reads 56 cells in two loads (planes.pxd), and is recorded without a branch. A ray or run that gets far is cut
# short by a node that carries it on, so on open ground the search stays near the route. Runs are cut at the same
# rows, where those that overlap then merge.
#
# Lengths are integers, so ties are exact. The open list (nodes.pxd) orders estimates only to an eighth of a step,
# and a large search expands several nodes at a time. A cell that is later reached by a shorter way is expanded
# again, and the search ends once no bucket can beat the best way to the goal.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport abs, llabs

from core.grid cimport UP_LEFT, Cell, col_change, row_change
from core.interrupt cimport WorkCounter, poll_interrupt
from jps.nodes cimport (
    NO_NODE, Node, Nodes, can_pop, close, discard, grow_slots, lowest_bucket, pop, push, reserve, start_nodes,
)
from jps.planes cimport Plane, Planes, bit_of, bits_at
from simd.intrinsics cimport load_word, lowest_bit


cdef enum:
    # DIAGONAL / STRAIGHT is a convergent of √2, near enough to order the routes of any grid as √2 itself does.
    STRAIGHT = 543339720
    DIAGONAL = 768398401
    BUCKET_SHIFT = 26
    DIRECTION_BITS = 3

    # A step raises an estimate by at most twice its length, so a run and then a ray stay within the queue's SPAN.
    RAY_CELLS = 56
    RUN_CELLS = 32

    BATCH = 16  # the most nodes expanded at a time
    CLOSED_FOR_ONE_MORE = 128  # so that the nodes expanded in vain stay a small share
    MOST_HITS = 2 * BATCH * (2 * RUN_CELLS + 1)

# A hit is a successor that is not yet queued: from the parent, so many steps along a diagonal, then so many cells
# along a ray. It is one word, so that a scan can count it up. The direction of a ray may be 4 for 0.
cdef enum:
    CELLS_AT = 0
    RAY_AT = 8
    DIAGONAL_AT = 16
    STEPS_AT = 24
    PARENT_AT = 32

ctypedef struct Search:
    const Planes *planes
    Cell change[8]  # by direction
    int64_t offset[8]  # the same, to be added to the bytes of a Cell
    Cell goal
    uint64_t best  # the length of the best way to the goal so far
    uint32_t last  # the node from which that way reaches it
    WorkCounter counter
    Nodes nodes
    uint64_t hits[MOST_HITS + 1]


cdef inline void start_search(Search *search, const Planes *planes) noexcept nogil:
    cdef int direction
    search.planes, search.counter = planes, WorkCounter(0)
    search.nodes.pool, search.nodes.slots = NULL, NULL
    for direction in range(8):
        search.change[direction] = Cell(row_change(direction), col_change(direction))
        search.offset[direction] = row_change(direction) + col_change(direction) * (1LL << 32)


cdef inline uint64_t octile(int64_t rows, int64_t cols) noexcept nogil:
    """The length of a move by so many rows and columns, if there were no walls."""
    rows, cols = llabs(rows), llabs(cols)
    return (rows + cols) * STRAIGHT - min(rows, cols) * (2 * STRAIGHT - DIAGONAL)


cdef inline uint64_t estimate(const Search *search, const Node *node) noexcept nogil:
    return (node.label >> DIRECTION_BITS) + octile(node.cell.row - search.goal.row, node.cell.col - search.goal.col)


cdef inline int64_t goal_ahead(const Search *search, Cell cell, int direction) noexcept nogil:
    """How far the goal lies from a cell, along the axis of a straight direction."""
    cdef Cell change = search.change[direction]
    return (search.goal.row - cell.row) * change.row + (search.goal.col - cell.col) * change.col


cdef inline void try_goal(Search *search, uint32_t item, int64_t bit, uint64_t cells) noexcept nogil:
    """The goal is that many cells along the ray from `bit`, in the scan from a node. Take that way if it is open."""
    if cells > RAY_CELLS or bits_at(search.planes.blocked, bit) & (1ULL << cells) - 1:
        return
    cdef const Node *node = search.nodes.pool + item
    cdef uint64_t length = estimate(search, node)
    if length < search.best:
        search.best, search.last = length, item


cdef inline uint64_t *cast_ray(uint64_t *hits, uint64_t hit, uint64_t blocked, uint64_t forced) noexcept nogil:
    """Add a hit for the first jump point or the ray's last cell, unless a wall comes first."""
    cdef uint64_t stops = forced | 1ULL << RAY_CELLS - 1
    hits[0] = hit + <uint32_t> lowest_bit(stops) + 1
    return hits + (blocked & (stops ^ stops - 1) == 0)


cdef inline uint64_t *scan_quadrant(Search *search, uint32_t item, int first, uint64_t *hits) noexcept nogil:
    """Add the hits between the straight direction `first` and the next one."""
    cdef int second = (first + 1) & 3, diagonal = UP_LEFT + first
    cdef const Planes *planes = search.planes
    cdef Planes bits
    bits.blocked, bits.forced = planes.blocked, planes.forced
    cdef Cell cell = search.nodes.pool[item].cell
    cdef int64_t one = bit_of(&planes.of[first], cell), one_step = planes.of[first].per_step[diagonal]
    cdef int64_t two = bit_of(&planes.of[second], cell), two_step = planes.of[second].per_step[diagonal]
    cdef uint64_t hit = <uint64_t> item << PARENT_AT | diagonal << DIAGONAL_AT | first << RAY_AT
    cdef uint64_t most_steps = RUN_CELLS - (cell.row * search.change[diagonal].row & RUN_CELLS - 1)
    cdef uint64_t last_hit = hit + (most_steps << STEPS_AT), one_blocked, two_blocked
    while True:
        one_blocked, two_blocked = bits_at(bits.blocked, one), bits_at(bits.blocked, two)
        if hit == last_hit:
            hits[0] = hit
            hits += ~(one_blocked & two_blocked) & 1
            break
        hits = cast_ray(hits, hit, one_blocked, bits_at(bits.forced, one))
        hits = cast_ray(hits, hit + (1 << RAY_AT), two_blocked, bits_at(bits.forced, two))
        if (one_blocked | two_blocked) & 1:
            break
        hit += 1 << STEPS_AT
        one += one_step
        two += two_step

    if min(abs(cell.row - search.goal.row), abs(cell.col - search.goal.col)) > RUN_CELLS:
        return hits
    cdef int64_t along_one = goal_ahead(search, cell, first), along_two = goal_ahead(search, cell, second)
    cdef int64_t steps_past = <int64_t> (hit >> STEPS_AT & 0xFF) - min(along_one, along_two)
    if <uint64_t> min(along_one, along_two) <= hit >> STEPS_AT & 0xFF:
        one = one - steps_past * one_step if along_one > along_two else two - steps_past * two_step
        try_goal(search, item, one, llabs(along_one - along_two))
    return hits


cdef inline uint64_t *continue_ray(Search *search, uint32_t item, int direction, uint64_t *hits) noexcept nogil:
    cdef const Planes *planes = search.planes
    cdef int64_t bit = bit_of(&planes.of[direction], search.nodes.pool[item].cell)
    try_goal(search, item, bit, bit_of(&planes.of[direction], search.goal) - bit)
    cdef uint64_t hit = <uint64_t> item << PARENT_AT | direction << RAY_AT
    return cast_ray(hits, hit, bits_at(planes.blocked, bit), bits_at(planes.forced, bit))


cdef inline int forced_sides(const Planes *planes, Cell cell, int direction) noexcept nogil:
    """Where a wall has just ended for a ray that arrives at a cell: 2 on its left, and 1 on its right."""
    cdef const Plane *across = &planes.of[(direction + 1) & 3]
    cdef int64_t right_side = bit_of(across, cell) - 1
    return ~bits_at(planes.blocked, right_side) & bits_at(planes.blocked, right_side - across.per_step[direction]) & 3


cdef inline int queue_hits(Search *search, const uint64_t *end) except -1 nogil:
    cdef const uint64_t *hits = search.hits
    cdef const Node *parent
    cdef uint64_t hit, steps, diagonal, cells, ray, cell, length, total, label
    cdef int64_t goal_row = search.goal.row, goal_col = search.goal.col
    reserve(&search.nodes, end - hits)
    poll_interrupt(&search.counter, 64 + 4 * (end - hits))
    while hits < end:
        hit = hits[0]
        parent = search.nodes.pool + (hit >> PARENT_AT)
        steps, diagonal = hit >> STEPS_AT & 0xFF, hit >> DIAGONAL_AT & 0xFF
        cells, ray = hit >> CELLS_AT & 0xFF, hit >> RAY_AT & 3
        cell = load_word(&parent.cell) + steps * search.offset[diagonal] + cells * search.offset[ray]
        length = (parent.label >> DIRECTION_BITS) + steps * DIAGONAL + cells * STRAIGHT
        total = length + octile(<int32_t> cell - goal_row, <int64_t> (cell >> 32) - goal_col)
        label = length << DIRECTION_BITS | (ray if cells else diagonal)
        push(&search.nodes, total >> BUCKET_SHIFT, label, cell, <uint32_t> (hit >> PARENT_AT))
        hits += 1
    return 0


cdef inline uint64_t *expand_some(Search *search) noexcept nogil:
    """Expand a batch of the best nodes, and return the end of their hits."""
    cdef Nodes *nodes = &search.nodes
    cdef uint64_t *hits = search.hits
    cdef uint64_t quadrants[2 * BATCH + 1]  # each a node times 4, plus its first direction
    cdef int64_t wanted = min(1 + nodes.closed_count // CLOSED_FOR_ONE_MORE, <int64_t> BATCH), count = 0, i
    cdef uint64_t item
    cdef const Node *node
    cdef int direction, sides
    while wanted and can_pop(nodes):
        wanted -= 1
        item = pop(nodes)
        node = nodes.pool + item
        if (
            search.last != NO_NODE and estimate(search, node) >= search.best
            or not close(nodes, <uint32_t> item, (1 << DIRECTION_BITS) - 1)
        ):
            discard(nodes, <uint32_t> item)
            continue
        direction = node.label & 3
        sides = 2 if node.label & UP_LEFT else forced_sides(search.planes, node.cell, direction)
        quadrants[count] = 4 * item + direction
        count += sides >> 1
        quadrants[count] = 4 * item + ((direction - 1) & 3)
        count += sides & 1
        if not sides:
            hits = continue_ray(search, <uint32_t> item, direction, hits)
    for i in range(count):
        hits = scan_quadrant(search, <uint32_t> (quadrants[i] // 4), quadrants[i] % 4, hits)
    return hits


cdef inline int find_route(Search *search, Cell start, Cell goal) except -1 nogil:
    """Whether two open cells have a route. Needs `release_nodes` afterwards, even if it fails."""
    cdef Nodes *nodes = &search.nodes
    cdef uint64_t *hits = search.hits
    cdef int direction
    search.goal, search.best, search.last = goal, ~0ULL, NO_NODE
    start_nodes(nodes, octile(start.row - goal.row, start.col - goal.col) >> BUCKET_SHIFT)
    reserve(nodes, 1)
    push(nodes, nodes.bucket, 0, load_word(&start), NO_NODE)
    cdef uint32_t root = pop(nodes)
    close(nodes, root, 0)
    for direction in range(4):
        hits = scan_quadrant(search, root, direction, hits)
    while True:
        queue_hits(search, hits)
        if not nodes.open_count or search.best < lowest_bucket(nodes) << BUCKET_SHIFT:
            return search.last != NO_NODE
        grow_slots(nodes, &search.counter)
        hits = expand_some(search)
