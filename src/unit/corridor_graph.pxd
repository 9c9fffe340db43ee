# The graph that the corridor kernel walks: one byte of exits for each node.
#
# On any grid the nodes are the cells. But most mazes are a lattice of rooms, doors and solid pillars:
#
#       R d R d R       Where every pillar is a wall, a door leads only to the rooms on either side of it.
#       d # d # d       The nodes are then the rooms alone, two steps apart and a quarter as many,
#       R d R d R       with a border of blocked nodes round them. Doors get their distances afterwards.
#
# One pillar may be open: the last cell, if it is a dead end. By that spur an even-sided maze reaches its corner.
#
# On open ground a flood would reach most cells twice. So a walker that came sideways turns up or down only beside a
# wall: elsewhere the cell behind it has already turned, and arrives no later.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from core.interrupt cimport WORK_BUDGET, WorkCounter, poll_interrupt
from simd.intrinsics cimport equal_bits
from core.grid cimport DOWN, LEFT, RIGHT, UP, Cell, Grid, is_open, moved


cdef enum:
    EXIT_UP = 1 << UP
    EXIT_LEFT = 1 << LEFT
    EXIT_DOWN = 1 << DOWN
    EXIT_RIGHT = 1 << RIGHT
    TURN_UP = EXIT_UP << 4  # EXIT_UP for a walker that came sideways
    TURN_DOWN = EXIT_DOWN << 3
    BLOCKED = 0x40
    FRESH = 0x80  # open, and not yet visited

    NO_SPUR = -1

    CHUNK = 32  # nodes are made in whole vectors, so their array needs this many spare bytes at its end
    SPAN = 512  # the most that are made at a time

ctypedef struct Layout:
    int stride  # the steps between nodes: 1, or 2 on a lattice
    int first_row  # of the rooms: 0 or 1
    int first_col
    Py_ssize_t pitch  # nodes a row
    Py_ssize_t count
    int spur  # the way from the spur to its door, UP or LEFT; or NO_SPUR


cdef inline int has_solid_pillars(const Grid *grid, int first_row, int first_col, WorkCounter *counter) except -1 nogil:
    """But for the last cell."""
    cdef Py_ssize_t size = grid.rows * grid.cols, row, at, end
    cdef uint64_t pillars
    for row in range(1 - first_row, grid.rows, 2):
        at, end = row * grid.cols + 1 - first_col, min((row + 1) * grid.cols, size - 1)
        while at < end and at + 64 <= size:
            pillars = 0x5555555555555555ULL if end - at >= 64 else 0x5555555555555555ULL & ((1ULL << (end - at)) - 1)
            if equal_bits(grid.walls + at, 0) & pillars:
                return False
            at += 64
        while at < end:
            if not grid.walls[at]:
                return False
            at += 2
        poll_interrupt(counter, grid.cols // 16 + 1)
    return True


cdef inline Layout cell_layout(const Grid *grid) noexcept nogil:
    return Layout(1, 0, 0, grid.cols, grid.rows * grid.cols, NO_SPUR)


cdef inline Cell last_cell(const Grid *grid) noexcept nogil:
    return Cell(grid.rows - 1, grid.cols - 1)


cdef inline int find_layout(const Grid *grid, Layout *layout, WorkCounter *counter) except -1 nogil:
    """The lattice if the grid is one, else the cells. On a thin grid the lattice's border would outweigh its gain."""
    cdef Cell last = last_cell(grid)
    cdef Py_ssize_t pitch, rows
    cdef int offsets, first_row, first_col, spur
    layout[0] = cell_layout(grid)
    if min(grid.rows, grid.cols) < 5 or grid.cols > 4 * WORK_BUDGET:  # Ctrl-C waits for a whole row
        return 0
    for offsets in range(4):
        first_row, first_col, spur = offsets >> 1, offsets & 1, NO_SPUR
        if (last.row ^ first_row) & (last.col ^ first_col) & 1 and is_open(grid, last):
            spur = UP if is_open(grid, moved(last, UP)) else LEFT
            if is_open(grid, moved(last, LEFT)) == (spur == UP):
                continue
        if has_solid_pillars(grid, first_row, first_col, counter):
            pitch, rows = (grid.cols + 1 - first_col) // 2 + 1, (grid.rows + 1 - first_row) // 2 + 2
            layout[0] = Layout(2, first_row, first_col, pitch, rows * pitch + 1, spur)
            break
    return 0


cdef inline bint leave_spur(const Grid *grid, const Layout *layout, Cell *cell) noexcept nogil:
    """If `cell` is the spur, move it to the spur's door."""
    if layout.spur == NO_SPUR or cell.row != grid.rows - 1 or cell.col != grid.cols - 1:
        return False
    cell[0] = moved(cell[0], layout.spur)
    return True


cdef inline bint is_node(const Layout *layout, Cell cell) noexcept nogil:
    return layout.stride == 1 or not ((cell.row ^ layout.first_row) | (cell.col ^ layout.first_col)) & 1


cdef inline Py_ssize_t node_of(const Layout *layout, Cell cell) noexcept nogil:
    """The node of a cell. For a door, that of the room above it or to its left, which may be in the border."""
    if layout.stride == 1:
        return cell.row * layout.pitch + cell.col
    return ((cell.row + 2 - layout.first_row) >> 1) * layout.pitch + ((cell.col + 2 - layout.first_col) >> 1)


cdef inline int door_axis(const Layout *layout, Cell door) noexcept nogil:
    """DOWN or RIGHT: the way from a door's first room to its second."""
    return DOWN if (door.row ^ layout.first_row) & 1 else RIGHT


cdef inline Py_ssize_t node_change(const Layout *layout, int direction) noexcept nogil:
    cdef Py_ssize_t size = 1 if direction & 1 else layout.pitch
    return size if direction & 2 else -size


cdef inline const uint8_t *window(const Grid *grid, Py_ssize_t at, Py_ssize_t length, uint8_t *spare) noexcept nogil:
    """`length` bytes from a flat position, where anything before or after the grid is wall."""
    cdef Py_ssize_t size = grid.rows * grid.cols
    if at >= 0 and at + length <= size:
        return grid.walls + at
    cdef Py_ssize_t begin = max(at, 0), end = min(at + length, size)
    memset(spare, 1, length)
    if begin < end:
        memcpy(spare + begin - at, grid.walls + begin, end - begin)
    return spare


cdef inline uint8_t if_open(uint8_t wall, uint8_t bits) noexcept nogil:
    return 0 if wall else bits


cdef inline void make_span(
    const Grid *grid, Py_ssize_t at, Py_ssize_t count, int stride, uint8_t *nodes
) noexcept nogil:
    """The nodes of up to SPAN cells, `stride` apart from a flat position. A row wraps round into the next."""
    cdef uint8_t spare[3][2 * SPAN + 2]
    count = (min(count, <Py_ssize_t> SPAN) + CHUNK - 1) & -CHUNK
    cdef const uint8_t *above = window(grid, at - 1 - grid.cols, stride * count + 2, spare[0])
    cdef const uint8_t *level = window(grid, at - 1, stride * count + 2, spare[1])
    cdef const uint8_t *below = window(grid, at - 1 + grid.cols, stride * count + 2, spare[2])
    cdef uint8_t up, down, exits
    cdef Py_ssize_t i, left
    for i in range(count):
        left = stride * i
        up, down = if_open(above[left + 1], EXIT_UP | TURN_UP), if_open(below[left + 1], EXIT_DOWN | TURN_DOWN)
        if stride == 1:
            up &= ~if_open(above[left] | above[left + 2], TURN_UP)
            down &= ~if_open(below[left] | below[left + 2], TURN_DOWN)
        exits = FRESH | up | down | if_open(level[left], EXIT_LEFT) | if_open(level[left + 2], EXIT_RIGHT)
        nodes[i] = <uint8_t> BLOCKED if level[left + 1] else exits


cdef inline int make_cell_nodes(const Grid *grid, uint8_t *nodes, WorkCounter *counter) except -1 nogil:
    cdef Py_ssize_t size = grid.rows * grid.cols, span, row
    for span in range((size + SPAN - 1) // SPAN):
        make_span(grid, SPAN * span, size - SPAN * span, 1, nodes + SPAN * span)
        poll_interrupt(counter, SPAN // 4)
    for row in range(grid.rows):
        nodes[row * grid.cols] &= ~EXIT_LEFT
        nodes[(row + 1) * grid.cols - 1] &= ~EXIT_RIGHT
        poll_interrupt(counter, 1)
    return 0


cdef inline int make_room_nodes(
    const Grid *grid, const Layout *layout, uint8_t *nodes, WorkCounter *counter
) except -1 nogil:
    """An exit that wraps round a row leads into the border, where it ends."""
    cdef Py_ssize_t rooms = layout.pitch - 1, row, room
    memset(nodes, BLOCKED, layout.pitch)
    for row in range(layout.first_row, grid.rows, 2):
        nodes += layout.pitch
        nodes[0] = BLOCKED
        room = 0
        while room < rooms:
            make_span(grid, row * grid.cols + layout.first_col + 2 * room, rooms - room, 2, nodes + 1 + room)
            poll_interrupt(counter, min(rooms, <Py_ssize_t> SPAN))
            room += SPAN
    memset(nodes + layout.pitch, BLOCKED, layout.pitch + 1)
    return 0


cdef inline int make_nodes(
    const Grid *grid, const Layout *layout, uint8_t *nodes, WorkCounter *counter
) except -1 nogil:
    if layout.stride == 1:
        return make_cell_nodes(grid, nodes, counter)
    return make_room_nodes(grid, layout, nodes, counter)
