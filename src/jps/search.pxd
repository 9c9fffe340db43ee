# Shortest 8-connected routes without costs, by jump point search (Harabor and Grastien, 2011).
#
# Of all shortest routes it is enough to follow those that take each diagonal step as early as they can. Such a route
# turns only at a jump point, by the end of a wall, so A* need queue no other cell. The corner rule says which cells
# those are: avoiding.pxd or cutting.pxd. Both hold for diagonal steps of 1 as for √2, since a step is left out only
# where a straight one reaches its cell as soon, or some other way sooner.
#
# Lengths are integers, so ties are exact. The open list (nodes.pxd) orders estimates only to an eighth of a step,
# and a large search expands several nodes at a time. A cell that is later reached by a shorter way is expanded
# again, and the search ends once no bucket can beat the best way to the goal.
#
# Among scattered walls every ray ends in a jump point, and a long detour would take far longer than a whole field. So
# the search has a work budget, and gives up when that is spent.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from core.grid cimport GAVE_UP, UP_LEFT, Cell
from core.interrupt cimport poll_interrupt
from jps.avoiding cimport forced_sides, scan_quadrant
from jps.cutting cimport expand_cutting, scan_run
from jps.nodes cimport (
    NO_NODE, Node, Nodes, can_pop, close, discard, grow_slots, lowest_bucket, pop, push, reserve, start_nodes,
)
from jps.scans cimport (
    BATCH, BUCKET_SHIFT, CELLS_AT, CLOSED_FOR_ONE_MORE, DIAGONAL_AT, DIRECTION_BITS, PARENT_AT, RAY_AT, STEPS_AT,
    STRAIGHT, Search, continue_ray, estimate, free_length,
)
from simd.intrinsics cimport load_word


cdef enum:  # in about nanoseconds
    HIT_WORK = 22
    NODE_WORK = 20


cdef inline int queue_hits(Search *search, const uint64_t *end) except -1 nogil:
    cdef const uint64_t *hits = search.hits
    cdef const Node *parent
    cdef uint64_t hit, steps, diagonal, cells, ray, cell, length, total, label, per_diagonal = search.diagonal
    cdef int64_t goal_row = search.goal.row, goal_col = search.goal.col
    reserve(&search.nodes, end - hits)
    poll_interrupt(&search.counter, 64 + 4 * (end - hits))
    search.budget -= HIT_WORK * (end - hits)
    while hits < end:
        hit = hits[0]
        parent = search.nodes.pool + (hit >> PARENT_AT)
        steps, diagonal = hit >> STEPS_AT & 0xFF, hit >> DIAGONAL_AT & 0xFF
        cells, ray = hit >> CELLS_AT & 0xFF, hit >> RAY_AT & 3
        cell = load_word(&parent.cell) + steps * search.offset[diagonal] + cells * search.offset[ray]
        length = (parent.label >> DIRECTION_BITS) + steps * per_diagonal + cells * STRAIGHT
        total = length + free_length(per_diagonal, <int32_t> cell - goal_row, <int64_t> (cell >> 32) - goal_col)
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
        if search.planes.cuts:
            hits = expand_cutting(search, <uint32_t> item, hits)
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


cdef inline int find_route(Search *search, Cell start, Cell goal, double limit, int64_t budget) except -1 nogil:
    """Whether two open cells have a route within the limit, or GAVE_UP. `release_nodes` must follow."""
    cdef Nodes *nodes = &search.nodes
    cdef uint64_t *hits = search.hits
    cdef int direction
    search.goal, search.last, search.budget = goal, NO_NODE, budget
    search.best = <uint64_t> (limit + 1) * STRAIGHT + STRAIGHT if limit < 4e9 else ~0ULL
    start_nodes(nodes, free_length(search.diagonal, start.row - goal.row, start.col - goal.col) >> BUCKET_SHIFT)
    reserve(nodes, 1)
    push(nodes, nodes.bucket, 0, load_word(&start), NO_NODE)
    cdef uint32_t root = pop(nodes)
    close(nodes, root, 0)
    for direction in range(4):
        if search.planes.cuts:
            hits = scan_run(search, root, direction, continue_ray(search, root, direction, hits))
        else:
            hits = scan_quadrant(search, root, direction, hits)
    while True:
        queue_hits(search, hits)
        if not nodes.open_count or search.best < lowest_bucket(nodes) << BUCKET_SHIFT:
            return search.last != NO_NODE
        if search.budget < NODE_WORK * nodes.closed_count:
            return GAVE_UP
        grow_slots(nodes, &search.counter)
        hits = expand_some(search)
