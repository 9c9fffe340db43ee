# The regular steps (core/steps.pxd) that each cell has, as a set of directions, so that a search needs no bounds check.
#
# The grid is taken as one long row, so that every shape is as quick. A direction is then a loop over bytes: the cells
# at its offset must be open, as must enough of those beside the step, and the cell must not lie on an edge that it
# would cross. A cell that also has steps across a joined edge, or links, is marked IRREGULAR.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from core.steps cimport (
    AVOID, BYTES, CHANGES, CUT, ENTERED, IN_PLANE, Steps, Voxel, beside, cell_at, first_link, is_diagonal, is_regular,
    read_costs,
)
from simd.intrinsics cimport lowest_bit


cdef enum:
    CHUNK = 256  # the most cells of one call
    IRREGULAR = 1 << 11  # which is no direction's bit

cdef enum:  # where a cell lies. For each axis, the bit of its first line is followed by that of its last.
    FIRST_LAYER = 1
    FIRST_ROW = 4
    FIRST_COL = 16
    EVEN_LINE = 64

# The set of each cell takes 1, 2 or 4 bytes. The array has 3 spare bytes at its end.
ctypedef struct StepSets:
    uint8_t *bytes
    int shift
    uint32_t used

ctypedef uint8_t Line[CHUNK + 2]  # with one more cell at each end


cdef inline StepSets sets_for(const Steps *steps) noexcept nogil:
    """Without their bytes."""
    cdef int shift = 2 if steps.directions >> 16 else 1 if steps.directions & ~IN_PLANE or not is_regular(steps) else 0
    return StepSets(NULL, shift, ~0U >> 32 - (8 << shift))


cdef inline uint32_t set_of(const StepSets *sets, size_t cell) noexcept nogil:
    cdef uint32_t word
    if not sets.shift:
        return sets.bytes[cell]
    memcpy(&word, sets.bytes + (cell << sets.shift), 4)
    return word & sets.used


cdef inline int line_of(int direction) noexcept nogil:
    """Which of the 3 x 3 lines round a row holds the neighbour."""
    return 3 * CHANGES[direction][0] + CHANGES[direction][1] + 4


cdef inline Py_ssize_t line_offset(const Steps *steps, int line) noexcept nogil:
    return ((line // 3 - 1) * steps.rows + line % 3 - 1) * steps.cols


cdef inline uint32_t lines_used(const Steps *steps) noexcept nogil:
    return 0b111111111 if steps.directions >> 16 else 0b010111010 if steps.directions & ~IN_PLANE else 0b000111000


cdef void bar_infinite(
    const Steps *steps, int direction, Py_ssize_t first, Py_ssize_t count, uint8_t *allowed
) noexcept nogil:
    """Clear the byte of each cell from `first` on that lies on the grid and has an infinite cost."""
    cdef Py_ssize_t begin = min(max(-first, 0), count), end = max(min(steps.size - first, count), begin), i
    cdef double costs[CHUNK + 2]
    read_costs(&steps.costs[direction], first + begin, end - begin, costs + begin)
    for i in range(begin, end):
        allowed[i] &= -(costs[i] != INFINITY)


cdef void read_open(const Steps *steps, Py_ssize_t first, Py_ssize_t count, uint8_t *is_open) noexcept nogil:
    """255 for each open cell from `first` on, and 0 for a wall or a place off the grid."""
    cdef Py_ssize_t begin = min(max(-first, 0), count), end = max(min(steps.size - first, count), begin), i
    cdef const uint8_t *walls = steps.walls
    memset(is_open, 0, begin)
    memset(is_open + end, 0, count - end)
    for i in range(begin, end):
        is_open[i] = -(walls[first + i] == 0)
    if steps.has_infinite:
        bar_infinite(steps, 0, first, count, is_open)


cdef inline void find_places(const Steps *steps, Py_ssize_t first, Py_ssize_t count, uint8_t *places) noexcept nogil:
    cdef Voxel cell = cell_at(steps, first)
    cdef Py_ssize_t done = 0, length, i
    cdef uint8_t place
    while done < count:
        length = min(count - done, steps.cols - cell.col)
        place = FIRST_LAYER * ((cell.layer == 0) + 2 * (cell.layer == steps.layers - 1))
        place |= FIRST_ROW * ((cell.row == 0) + 2 * (cell.row == steps.rows - 1))
        if steps.stagger_axis == 2:
            for i in range(length):
                places[done + i] = place | EVEN_LINE << (cell.col + i & 1)
        else:
            memset(places + done, place | EVEN_LINE << (cell.row & 1), length)
        places[done] |= FIRST_COL * (cell.col == 0)
        places[done + length - 1] |= 2 * FIRST_COL * (cell.col + length == steps.cols)
        done, cell.col, cell.row = done + length, 0, cell.row + 1
        if cell.row == steps.rows:
            cell.layer, cell.row = cell.layer + 1, 0


cdef inline uint8_t places_without(const Steps *steps, int direction) noexcept nogil:
    """The places from which a direction has no regular step."""
    cdef uint8_t places = 0
    cdef int axis
    for axis in range(3):
        places |= ((CHANGES[direction][axis] < 0) + 2 * (CHANGES[direction][axis] > 0)) << 2 * axis
    for axis in range(2):
        places |= (~steps.staggered[axis] >> direction & 1) * EVEN_LINE << axis
    return places


cdef inline const uint8_t *neighbours(const Line *lines, int direction) noexcept nogil:
    return &lines[line_of(direction)][1 + CHANGES[direction][2]]


cdef inline void apply_corners(
    const Steps *steps, const Line *lines, int direction, Py_ssize_t count, uint8_t *allowed
) noexcept nogil:
    cdef uint32_t rest = beside(direction)
    cdef uint8_t flip = 0 if steps.corners == AVOID else 255  # "one is open" is "not all are walls"
    cdef uint8_t all_are[CHUNK]
    cdef const uint8_t *others
    cdef Py_ssize_t i
    memset(all_are, 255, CHUNK)
    while rest:
        others, rest = neighbours(lines, lowest_bit(rest)), rest & rest - 1
        for i in range(count):
            all_are[i] &= others[i] ^ flip
    for i in range(count):
        allowed[i] &= all_are[i] ^ flip


cdef void find_legal_steps(
    const Steps *steps, Py_ssize_t first, Py_ssize_t count, int shift, uint8_t *sets
) noexcept nogil:
    """Write the sets of some consecutive cells. That of a wall is empty."""
    cdef Line lines[9]
    cdef uint8_t places[CHUNK]
    cdef uint8_t allowed[CHUNK]
    cdef uint8_t planes[4][CHUNK]
    cdef const uint8_t *ahead
    cdef uint32_t rest = lines_used(steps)
    cdef uint8_t barring, bit
    cdef Py_ssize_t i
    cdef int line, direction
    while rest:
        line, rest = lowest_bit(rest), rest & rest - 1
        read_open(steps, first + line_offset(steps, line) - 1, count + 2, lines[line])
    find_places(steps, first, count, places)
    memset(planes, 0, CHUNK << shift)
    rest = steps.directions
    while rest:
        direction, rest = lowest_bit(rest), rest & rest - 1
        ahead, barring, bit = neighbours(lines, direction), places_without(steps, direction), 1 << (direction & 7)
        for i in range(count):
            allowed[i] = lines[4][i + 1] & ahead[i] & bit & -(places[i] & barring == 0)
        if steps.corners != CUT and is_diagonal(direction):
            apply_corners(steps, lines, direction, count, allowed)
        if steps.by_direction and steps.costs[direction].kind != BYTES:
            bar_infinite(steps, direction, first + steps.offsets[direction] * (steps.pays == ENTERED), count, allowed)
        for i in range(count):
            planes[direction >> 3][i] |= allowed[i]
    if not is_regular(steps):
        mark_irregular(steps, first, count, &lines[4][1], places, planes[1])
    if shift == 0:
        memcpy(sets, planes[0], count)
    for i in range(count if shift == 1 else 0):
        sets[2 * i], sets[2 * i + 1] = planes[0][i], planes[1][i]
    for i in range(count if shift == 2 else 0):
        sets[4 * i], sets[4 * i + 1] = planes[0][i], planes[1][i]
        sets[4 * i + 2], sets[4 * i + 3] = planes[2][i], planes[3][i]


cdef inline void mark_irregular(
    const Steps *steps, Py_ssize_t first, Py_ssize_t count, const uint8_t *is_open, const uint8_t *places,
    uint8_t *plane,
) noexcept nogil:
    cdef uint8_t joined = 3 * (FIRST_LAYER * steps.wraps[0] + FIRST_ROW * steps.wraps[1] + FIRST_COL * steps.wraps[2])
    cdef Py_ssize_t i
    for i in range(count):
        plane[i] |= is_open[i] & IRREGULAR >> 8 & -(places[i] & joined != 0)
    i = first_link(steps.links, steps.link_count, first)
    while i < steps.link_count and steps.links[i].tail < first + count:
        plane[steps.links[i].tail - first] |= IRREGULAR >> 8
        i += 1
