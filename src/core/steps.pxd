# What a step is, in two or three dimensions. Every kernel takes its rules from here.
#
# A maze is a volume of one layer. A step goes in one of up to 26 directions, numbered in the order of the tie rule:
#
#     previous layer   this layer   next layer      `direction ^ 2` is the opposite one, and a set of directions has
#       20 12 25         4  0  7     26 18 23       the bits `1 << direction`. The first eight are those of grid.pxd.
#       13  8 17         1  .  3     19 10 15       9 and 11 lead nowhere.
#       21 16 24         5  2  6     27 14 22
#
# A step costs its length times a cost, which is read at the cell that it enters or leaves, or is the mean of both. The
# steps against the direction of travel are just another `Steps`, so no kernel needs to know which way it runs.
#
# A regular step moves a flat index by its direction's offset. The others cross a joined edge, or are links.
#
# Every kernel adds the same step costs in float64, in order from the source. Rounded addition is monotone, so they all
# reach the same fixed point, whatever their order of work: their fields agree to the last bit.
#
# The arrays may be the caller's own. Whatever is read as a cost is raised to `least`, so a search always ends.

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport abs

from simd.intrinsics cimport lowest_bit


cdef extern from * nogil:
    """
    static const int8_t STEP_CHANGES[28][3] = {
        {0, -1, 0},   {0, 0, -1},  {0, 1, 0},   {0, 0, 1},  {0, -1, -1}, {0, 1, -1},  {0, 1, 1},   {0, -1, 1},
        {-1, 0, 0},   {0, 0, 0},   {1, 0, 0},   {0, 0, 0},  {-1, -1, 0}, {-1, 0, -1}, {1, 1, 0},   {1, 0, 1},
        {-1, 1, 0},   {-1, 0, 1},  {1, -1, 0},  {1, 0, -1}, {-1, -1, -1}, {-1, 1, -1}, {1, 1, 1},  {1, -1, 1},
        {-1, 1, 1},   {-1, -1, 1}, {1, -1, -1}, {1, 1, -1},
    };
    static const uint8_t STEP_DIRECTIONS[27] = {
        20, 12, 25, 13, 8, 17, 21, 16, 24,  4, 0, 7, 1, 9, 3, 5, 2, 6,  26, 18, 23, 19, 10, 15, 27, 14, 22,
    };
    #define TIE 1e-12
    """
    const int8_t CHANGES "STEP_CHANGES"[28][3]  # of the layer, the row and the column
    const uint8_t DIRECTION_TO "STEP_DIRECTIONS"[27]  # each of the 3 x 3 x 3 cells, in reading order
    const double TIE  # float totals within this share of each other differ only by the order of their sums

cdef enum:
    DIRECTIONS = 28
    NOWHERE = 9

cdef enum:  # sets of directions
    STRAIGHT_IN_PLANE = 0x0F
    IN_PLANE = 0xFF
    STRAIGHT_IN_SPACE = 0x50F
    IN_SPACE = 0xFFFF5FF

cdef enum:  # how many of the cells beside a diagonal step must be open: none, one, or all
    CUT, TOUCH, AVOID

cdef enum:  # whose cost a step pays
    ENTERED, LEFT_BEHIND, BOTH

cdef enum:  # how costs are stored. The last three are also the size of one.
    NUMBER = 0
    FLAGS = 2  # a byte each: 0 forbids the step, and anything else is a cost of 1
    BYTES = 1
    FLOATS = 4
    DOUBLES = 8

ctypedef struct Voxel:
    int32_t layer, row, col

ctypedef struct Costs:
    int kind
    const void *values  # for each cell, unless it is one `number`
    double number

ctypedef struct Link:
    int64_t tail, head  # flat indices of open cells, which differ
    double cost  # finite

ctypedef struct Steps:
    const uint8_t *walls  # C-contiguous, and non-zero on a wall
    int ndim  # the numbers in a cell, as callers see it
    Py_ssize_t layers, rows, cols, size
    bint wraps[3]  # whether each axis has its ends joined

    uint32_t directions  # all that some cell has
    uint32_t staggered[2]  # those of an even and of an odd line, which differ only among hexagons
    int stagger_axis  # 1 if those lines are rows, and 2 if they are columns
    int corners
    Py_ssize_t offsets[DIRECTIONS]
    double lengths[DIRECTIONS]
    const double *row_lengths  # NULL, or in place of `lengths` 3 x 3 for each row, the same there and back
    double shortest, longest

    Costs costs[DIRECTIONS]  # all alike, unless `by_direction`
    bint by_direction  # an infinite cost then forbids one step. Otherwise it makes its cell a wall.
    bint has_infinite  # whether any cell is such a wall
    int pays
    double least, most  # of the finite costs

    const Link *links  # sorted by tail
    const Link *reversed_links
    Py_ssize_t link_count
    double cheapest_link, dearest_link

    double turn_cost  # of a right angle
    int heading  # that of a source, or NOWHERE


cdef inline const Steps *steps_in(bound) except NULL:
    """Those of a `core.BoundSteps`, which the caller must keep."""
    return <const Steps *> <size_t> bound.address


# From a `Moves` to the table

cdef inline int read_moves(Steps *steps, moves) except -1:
    """Fill in all that does not depend on the costs, given the shape and `by_direction`."""
    cdef double[3] sizes = [1, 1, 1]
    cdef int direction, axis, first = 3 - steps.ndim
    cdef uint32_t rest
    diagonal, corners, diagonal_length, spacing, average, hexagonal, wrap, _, turn_cost, heading, _ = moves._values
    for axis in range(first, 3):
        steps.wraps[axis] = wrap[axis - first] if type(wrap) is tuple else wrap
        sizes[axis] = 1 if spacing is None else spacing[axis - first] if type(spacing) is tuple else spacing
    steps.directions = IN_SPACE if diagonal else STRAIGHT_IN_SPACE
    if steps.layers == 1 and not (steps.wraps[0] and steps.by_direction):  # a step round to its own layer gains nothing
        steps.directions, steps.wraps[0] = steps.directions & IN_PLANE, False
    steps.corners = AVOID if corners == "avoid" else TOUCH if corners == "touch" else CUT
    steps.pays = BOTH if average else ENTERED
    steps.staggered[0] = steps.staggered[1] = steps.directions
    if hexagonal is not None:
        read_hexagons(steps, hexagonal)
        diagonal_length = 1
    steps.turn_cost, steps.heading = turn_cost, NOWHERE if heading is None else direction_to(0, heading[0], heading[1])
    steps.shortest, steps.longest, rest = INFINITY, 0, steps.directions
    while rest:
        direction, rest = lowest_bit(rest), rest & rest - 1
        steps.offsets[direction] = index_of(steps, change_of(direction))
        is_given = diagonal_length is not None and is_diagonal(direction)
        steps.lengths[direction] = diagonal_length if is_given else length_of(direction, sizes)
        steps.shortest = min(steps.shortest, steps.lengths[direction])
        steps.longest = max(steps.longest, steps.lengths[direction])
    return 0


cdef inline int read_hexagons(Steps *steps, str layout) except -1:
    """A line that is shifted by half a cell has the two diagonal steps towards the shift, and the others the rest.

        "odd-r"    a b c       "odd-q"    a   c       "axial"    a b c
                    d e f                 d b f                   d e f
                   g h i                  g e i                    g h i
    """
    cdef bint shifted = layout.startswith("odd")
    steps.corners, steps.stagger_axis = CUT, 2 if layout.endswith("q") else 1
    if layout == "axial":
        steps.staggered[0] = steps.staggered[1] = STRAIGHT_IN_PLANE | 1 << 5 | 1 << 7
    else:
        steps.staggered[shifted] = STRAIGHT_IN_PLANE | 1 << 6 | (1 << 7 if steps.stagger_axis == 1 else 1 << 5)
        steps.staggered[not shifted] = STRAIGHT_IN_PLANE | IN_PLANE & ~steps.staggered[shifted]
    steps.directions = steps.staggered[0] | steps.staggered[1]
    return 0


cdef inline double length_of(int direction, const double *sizes) noexcept nogil:
    cdef double square = 0, total = 0
    cdef int axis
    for axis in range(3):
        if CHANGES[direction][axis]:
            square, total = square + sizes[axis] * sizes[axis], total + sizes[axis]
    return sqrt(square) if is_diagonal(direction) else total


cdef inline void reverse(Steps *steps) noexcept nogil:
    """Make each step lead the other way, at the same cost. Turns have no reverse."""
    cdef int direction
    steps.pays = ENTERED if steps.pays == LEFT_BEHIND else LEFT_BEHIND if steps.pays == ENTERED else BOTH
    steps.links, steps.reversed_links = steps.reversed_links, steps.links
    for direction in range(DIRECTIONS if steps.by_direction else 0):
        if direction & 2:
            steps.costs[direction], steps.costs[direction ^ 2] = steps.costs[direction ^ 2], steps.costs[direction]


# Cells and directions

cdef inline Voxel change_of(int direction) noexcept nogil:
    return Voxel(CHANGES[direction][0], CHANGES[direction][1], CHANGES[direction][2])


cdef inline int direction_to(int layers, int rows, int cols) noexcept nogil:
    """From changes of -1, 0 or 1."""
    return DIRECTION_TO[9 * layers + 3 * rows + cols + 13]


cdef inline bint is_diagonal(int direction) noexcept nogil:
    return not STRAIGHT_IN_SPACE >> direction & 1


cdef inline Py_ssize_t index_of(const Steps *steps, Voxel cell) noexcept nogil:
    return (cell.layer * steps.rows + cell.row) * steps.cols + cell.col


cdef inline Voxel cell_at(const Steps *steps, Py_ssize_t index) noexcept nogil:
    cdef uint32_t line = <uint32_t> index // <uint32_t> steps.cols
    return Voxel(line // <uint32_t> steps.rows, line % <uint32_t> steps.rows, <uint32_t> index % <uint32_t> steps.cols)


cdef inline Voxel cell_from(const Steps *steps, const int32_t *numbers) noexcept nogil:
    """From `ndim` numbers."""
    return Voxel(numbers[0] if steps.ndim == 3 else 0, numbers[steps.ndim - 2], numbers[steps.ndim - 1])


cdef inline void store_cell(const Steps *steps, Voxel cell, int32_t *numbers) noexcept nogil:
    numbers[0] = cell.layer
    numbers[steps.ndim - 2], numbers[steps.ndim - 1] = cell.row, cell.col


cdef inline Voxel cell_of(cell) except *:
    """From a tuple of two or three numbers."""
    return Voxel(0, cell[0], cell[1]) if len(cell) == 2 else Voxel(cell[0], cell[1], cell[2])


cdef inline bint move_along(int32_t *at, int change, Py_ssize_t length, bint wraps) noexcept nogil:
    at[0] += change
    if 0 <= at[0] < length:
        return True
    at[0] = <int32_t> length - 1 if change < 0 else 0
    return wraps


cdef inline bint move(const Steps *steps, Voxel *cell, int direction) noexcept nogil:
    """Move to a neighbour, across a joined edge if need be. Returns False if there is none."""
    return (
        move_along(&cell.row, CHANGES[direction][1], steps.rows, steps.wraps[1])
        and move_along(&cell.col, CHANGES[direction][2], steps.cols, steps.wraps[2])
        and (direction < 8 or move_along(&cell.layer, CHANGES[direction][0], steps.layers, steps.wraps[0]))
    )


cdef inline uint32_t directions_at(const Steps *steps, Voxel cell) noexcept nogil:
    return steps.staggered[(cell.row if steps.stagger_axis == 1 else cell.col) & 1]


cdef inline uint32_t beside(int direction) noexcept nogil:
    """The directions of the other cells in the box that a diagonal step spans."""
    cdef const int8_t *change = CHANGES[direction]
    cdef uint32_t found = 0
    cdef int part
    if direction < 8:
        return 1 << (direction & 3) | 1 << (direction + 1 & 3)
    for part in range(1, 7):
        found |= 1U << direction_to(change[0] * (part >> 2), change[1] * (part >> 1 & 1), change[2] * (part & 1))
    return found & ~(1U << direction | 1U << NOWHERE)


# What a step costs

cdef inline double stored_cost(const Costs *costs, Py_ssize_t index) noexcept nogil:
    if costs.kind == BYTES:
        return (<const uint8_t *> costs.values)[index]
    if costs.kind == DOUBLES:
        return (<const double *> costs.values)[index]
    if costs.kind == FLOATS:
        return (<const float *> costs.values)[index]
    if costs.kind == FLAGS:
        return 1 if (<const uint8_t *> costs.values)[index] else INFINITY
    return costs.number


cdef inline void read_costs(const Costs *costs, Py_ssize_t first, Py_ssize_t count, double *target) noexcept nogil:
    """`stored_cost` for consecutive cells."""
    cdef Py_ssize_t i
    if costs.kind == DOUBLES:
        for i in range(count):
            target[i] = (<const double *> costs.values)[first + i]
    elif costs.kind == FLOATS:
        for i in range(count):
            target[i] = (<const float *> costs.values)[first + i]
    elif costs.kind == BYTES:
        for i in range(count):
            target[i] = (<const uint8_t *> costs.values)[first + i]
    else:
        for i in range(count):
            target[i] = stored_cost(costs, first + i)


cdef inline double at_least(double cost, double least) noexcept nogil:
    return cost if cost > least else least


cdef inline double mean_of(double one, double other) noexcept nogil:
    return 0.5 * one + 0.5 * other


cdef inline double paid(const Steps *steps, int direction, Py_ssize_t left, Py_ssize_t entered) noexcept nogil:
    """What the length of a step between these two cells is multiplied by."""
    cdef const Costs *costs = &steps.costs[direction]
    cdef double cost = at_least(stored_cost(costs, left if steps.pays == LEFT_BEHIND else entered), steps.least)
    return mean_of(at_least(stored_cost(costs, left), steps.least), cost) if steps.pays == BOTH else cost


cdef inline double length_from(const Steps *steps, Py_ssize_t row, int direction) noexcept nogil:
    if steps.row_lengths == NULL:
        return steps.lengths[direction]
    return steps.row_lengths[9 * row + 3 * CHANGES[direction][1] + CHANGES[direction][2] + 4]


cdef inline bint can_stand(const Steps *steps, Py_ssize_t index) noexcept nogil:
    return not steps.walls[index] and not (steps.has_infinite and stored_cost(&steps.costs[0], index) == INFINITY)


cdef inline bint clears_corners(const Steps *steps, Voxel cell, int direction) noexcept nogil:
    """For a step that has a cell to go to."""
    if steps.corners == CUT or not is_diagonal(direction):
        return True
    cdef uint32_t rest = beside(direction)
    cdef Voxel other
    while rest:
        other = cell
        move(steps, &other, lowest_bit(rest))
        if can_stand(steps, index_of(steps, other)) == (steps.corners == TOUCH):
            return steps.corners == TOUCH
        rest &= rest - 1
    return steps.corners == AVOID


cdef inline double step_cost(const Steps *steps, Voxel cell, int direction) noexcept nogil:
    """That of a step from an open cell, or infinity if it is not allowed."""
    cdef Voxel there = cell
    if not directions_at(steps, cell) >> direction & 1 or not move(steps, &there, direction):
        return INFINITY
    cdef Py_ssize_t entered = index_of(steps, there)
    if not can_stand(steps, entered) or not clears_corners(steps, cell, direction):
        return INFINITY
    return length_from(steps, cell.row, direction) * paid(steps, direction, index_of(steps, cell), entered)


cdef inline double cost_of_turn(const Steps *steps, int before, int after) noexcept nogil:
    """Between two directions in the plane. From NOWHERE it is 0."""
    cdef int eighths = abs(2 * (before & 3) + (before >> 2) - 2 * (after & 3) - (after >> 2))
    return 0 if before == NOWHERE else steps.turn_cost * (0.5 * min(eighths, 8 - eighths))


cdef inline Py_ssize_t first_link(const Link *links, Py_ssize_t count, Py_ssize_t tail) noexcept nogil:
    """The place of the first of these sorted links whose tail is this cell or a later one."""
    cdef Py_ssize_t low = 0, middle
    while low < count:
        middle = (low + count) // 2
        low, count = (middle + 1, count) if links[middle].tail < tail else (low, middle)
    return low


# Bounds

cdef inline bint is_regular(const Steps *steps) noexcept nogil:
    """Whether every step is."""
    return not (steps.link_count or steps.wraps[0] or steps.wraps[1] or steps.wraps[2])


cdef inline double cheapest_step(const Steps *steps) noexcept nogil:
    return min(steps.least * steps.shortest, steps.cheapest_link)


cdef inline double highest_total(const Steps *steps) noexcept nogil:
    """No cheapest route costs more."""
    return (max(steps.most * steps.longest, steps.dearest_link) + 2 * steps.turn_cost) * steps.size


# The irregular steps from one cell, one at a time

ctypedef struct Exits:
    Voxel cell
    Py_ssize_t tail, next_link
    uint32_t rest

    # The latest
    Py_ssize_t head
    double cost
    int direction  # NOWHERE for a link


cdef inline Exits irregular_exits(const Steps *steps, Py_ssize_t index) noexcept nogil:
    cdef Exits exits
    exits.cell, exits.tail = cell_at(steps, index), index
    exits.rest, exits.next_link = steps.directions, first_link(steps.links, steps.link_count, index)
    return exits


cdef inline bint next_exit(const Steps *steps, Exits *exits) noexcept nogil:
    """Move on to the next, if there is one."""
    cdef Voxel there
    while exits.rest:
        exits.direction, exits.rest, there = lowest_bit(exits.rest), exits.rest & exits.rest - 1, exits.cell
        if move(steps, &there, exits.direction) and has_wrapped(exits.cell, there, exits.direction):
            exits.head, exits.cost = index_of(steps, there), step_cost(steps, exits.cell, exits.direction)
            if exits.cost < INFINITY:
                return True
    if exits.next_link == steps.link_count or steps.links[exits.next_link].tail != exits.tail:
        return False
    exits.head, exits.cost = steps.links[exits.next_link].head, steps.links[exits.next_link].cost
    exits.direction, exits.next_link = NOWHERE, exits.next_link + 1
    return True


cdef inline bint has_wrapped(Voxel before, Voxel after, int direction) noexcept nogil:
    cdef Voxel change = change_of(direction)
    return (
        after.layer - before.layer != change.layer or after.row - before.row != change.row
        or after.col - before.col != change.col
    )
