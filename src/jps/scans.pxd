# The state of a jump point search, and the parts of a scan that every corner rule shares.
#
# A ray reads 56 cells in two loads (planes.pxd), and is recorded without a branch. A ray or diagonal run that gets far
# is cut short by a node that carries it on, so on open ground the search stays near the route. Runs are cut at the
# same rows, where those that overlap then merge.

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport abs, llabs

from core.grid cimport UP_LEFT, Cell, col_change, row_change
from core.interrupt cimport WorkCounter
from jps.nodes cimport Node, Nodes
from jps.planes cimport Plane, Planes, bit_of, bits_at
from simd.intrinsics cimport lowest_bit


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
    MOST_HITS = 3 * BATCH * (2 * RUN_CELLS + 1)

# A hit is a successor that is not yet queued: from the parent, so many steps along a diagonal, then so many cells
# along a ray. It is one word, so that a scan can count it up. The direction of a ray may be 4 for 0.
cdef enum:
    CELLS_AT = 0
    RAY_AT = 8
    DIAGONAL_AT = 16
    STEPS_AT = 24
    PARENT_AT = 32

# A diagonal run, which casts a ray in each of two straight directions.
ctypedef struct Run:
    int64_t one, two  # its cell's bit in the plane of each
    int64_t one_step, two_step
    uint64_t hit, last_hit  # of its cell, and of the cell where it is cut short

ctypedef struct Search:
    const Planes *planes
    uint64_t diagonal  # the length of such a step: DIAGONAL or STRAIGHT
    Cell change[8]  # by direction
    int64_t offset[8]  # the same, to be added to the bytes of a Cell
    Cell goal
    uint64_t best  # the length of the best way to the goal so far
    uint32_t last  # the node from which that way reaches it
    int64_t budget  # the work that may yet be done
    WorkCounter counter
    Nodes nodes
    uint64_t hits[MOST_HITS + 1]


cdef inline void start_search(Search *search, const Planes *planes, bint has_unit_diagonals) noexcept nogil:
    cdef int direction
    search.diagonal = STRAIGHT if has_unit_diagonals else DIAGONAL
    search.planes, search.counter = planes, WorkCounter(0)
    search.nodes.pool, search.nodes.slots = NULL, NULL
    for direction in range(8):
        search.change[direction] = Cell(row_change(direction), col_change(direction))
        search.offset[direction] = row_change(direction) + col_change(direction) * (1LL << 32)


cdef inline uint64_t free_length(uint64_t diagonal, int64_t rows, int64_t cols) noexcept nogil:
    """The length of a move by so many rows and columns, if there were no walls."""
    rows, cols = llabs(rows), llabs(cols)
    return (rows + cols) * STRAIGHT - min(rows, cols) * (2 * STRAIGHT - diagonal)


cdef inline uint64_t estimate(const Search *search, const Node *node) noexcept nogil:
    cdef int64_t rows = node.cell.row - search.goal.row, cols = node.cell.col - search.goal.col
    return (node.label >> DIRECTION_BITS) + free_length(search.diagonal, rows, cols)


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


cdef inline Run start_run(const Search *search, uint32_t item, int first) noexcept nogil:
    """The run from a node, between the straight direction `first` and the next one."""
    cdef int diagonal = UP_LEFT + first
    cdef const Plane *one = &search.planes.of[first]
    cdef const Plane *two = &search.planes.of[(first + 1) & 3]
    cdef Cell cell = search.nodes.pool[item].cell
    cdef uint64_t hit = <uint64_t> item << PARENT_AT | diagonal << DIAGONAL_AT | first << RAY_AT
    cdef uint64_t most_steps = RUN_CELLS - (cell.row * search.change[diagonal].row & RUN_CELLS - 1)
    cdef uint64_t last_hit = hit + (most_steps << STEPS_AT)
    return Run(bit_of(one, cell), bit_of(two, cell), one.per_step[diagonal], two.per_step[diagonal], hit, last_hit)


cdef inline void take_step(Run *run) noexcept nogil:
    run.hit += 1 << STEPS_AT
    run.one += run.one_step
    run.two += run.two_step


cdef inline void try_goal_of_run(Search *search, uint32_t item, int first, uint64_t steps) noexcept nogil:
    """Try the ray that would reach the goal from a node's diagonal run of that many steps."""
    cdef Cell cell = search.nodes.pool[item].cell
    if min(abs(cell.row - search.goal.row), abs(cell.col - search.goal.col)) > RUN_CELLS:
        return
    cdef int64_t along_one = goal_ahead(search, cell, first), along_two = goal_ahead(search, cell, (first + 1) & 3)
    cdef const Plane *plane = &search.planes.of[first if along_one > along_two else (first + 1) & 3]
    cdef int64_t run = min(along_one, along_two)
    cdef int64_t ray = llabs(along_one - along_two)
    if <uint64_t> run <= steps:
        try_goal(search, item, bit_of(plane, cell) + run * plane.per_step[UP_LEFT + first], ray)


cdef inline uint64_t *continue_ray(Search *search, uint32_t item, int direction, uint64_t *hits) noexcept nogil:
    cdef const Planes *planes = search.planes
    cdef int64_t bit = bit_of(&planes.of[direction], search.nodes.pool[item].cell)
    try_goal(search, item, bit, bit_of(&planes.of[direction], search.goal) - bit)
    cdef uint64_t hit = <uint64_t> item << PARENT_AT | direction << RAY_AT
    return cast_ray(hits, hit, bits_at(planes.blocked, bit), bits_at(planes.forced, bit) >> planes.cuts)
