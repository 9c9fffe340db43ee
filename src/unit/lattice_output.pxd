# From the values of a lattice's rooms (corridor_graph.pxd) to those of all its cells.
#
#       4 . 6        4 5 6        A door is one step past the nearer of its rooms. Read as unsigned,
#       . # #   ->   5 # #        the -1 of an unreached room is the farther.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from unit.corridor_graph cimport Layout, node_of
from core.grid cimport UP, Cell, Grid
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport prefetch


cdef enum:
    CHUNK = 64  # pairs of cells between two prefetches
    AHEAD = 1024  # cells

ctypedef struct Scale:
    uint32_t step  # what one adds to a value
    uint32_t limit  # the highest value


cdef inline uint32_t door_value(uint32_t wall, uint32_t one_room, uint32_t other, Scale scale) noexcept nogil:
    """It works on signs, since compilers would narrow the results of comparisons and widen them again."""
    cdef uint32_t nearer = min(one_room, other)
    return (nearer + scale.step) | <int32_t> (-wall | nearer | (scale.limit - 1 - nearer)) >> 31


cdef inline uint32_t wall_pair(const uint8_t *walls) noexcept nogil:
    """Two cells in one load, which vectorises better than every other byte."""
    cdef uint16_t pair
    memcpy(&pair, walls, 2)
    return pair


cdef inline void fetch_ahead(const int32_t *field) noexcept nogil:
    cdef int line
    for line in range(2 * CHUNK // 16):
        prefetch(field + AHEAD + 16 * line)


cdef inline void write_room_row(
    const uint8_t *walls, const int32_t *rooms, Py_ssize_t pairs, Scale scale, int32_t *field
) noexcept nogil:
    cdef Py_ssize_t chunk, i
    for chunk in range((pairs + CHUNK - 1) // CHUNK):
        fetch_ahead(field + 2 * CHUNK * chunk)
        for i in range(CHUNK * chunk, min(CHUNK * (chunk + 1), pairs)):
            field[2 * i] = rooms[i]
            field[2 * i + 1] = door_value(wall_pair(walls + 2 * i) & 0xFF00, rooms[i], rooms[i + 1], scale)


cdef inline void write_door_row(
    const uint8_t *walls, const int32_t *above, const int32_t *below, Py_ssize_t pairs, Scale scale, int32_t *field
) noexcept nogil:
    cdef Py_ssize_t chunk, i
    for chunk in range((pairs + CHUNK - 1) // CHUNK):
        fetch_ahead(field + 2 * CHUNK * chunk)
        for i in range(CHUNK * chunk, min(CHUNK * (chunk + 1), pairs)):
            field[2 * i] = door_value(wall_pair(walls + 2 * i) & 0xFF, above[i], below[i], scale)
            field[2 * i + 1] = -1


cdef inline int write_lattice(
    const Grid *grid, const Layout *layout, const int32_t *rooms, Scale scale, int32_t *field, WorkCounter *counter
) except -1 nogil:
    cdef Py_ssize_t first = layout.first_col, pairs = (grid.cols - first) // 2, last = grid.cols - 1, row
    cdef bint ends_in_room = (grid.cols - first) & 1
    cdef const uint8_t *walls = grid.walls
    cdef const int32_t *above
    cdef const int32_t *below
    for row in range(grid.rows):
        above = rooms + node_of(layout, Cell(row, first))
        if (row ^ layout.first_row) & 1:
            below = above + layout.pitch
            field[0] = -1
            write_door_row(walls + first, above, below, pairs, scale, field + first)
            if ends_in_room:
                field[last] = door_value(walls[last], above[pairs], below[pairs], scale)
        else:
            field[0] = door_value(walls[0], (above - 1)[0], above[0], scale)
            write_room_row(walls + first, above, pairs, scale, field + first)
            if ends_in_room:
                field[last] = above[pairs]
        walls += grid.cols
        field += grid.cols
        poll_interrupt(counter, grid.cols // 2)
    return 0


cdef inline void write_spur(const Grid *grid, const Layout *layout, Scale scale, int32_t *field) noexcept nogil:
    """Join the spur to its door, in a field that is complete but for that step."""
    cdef uint32_t *spur = <uint32_t *> field + grid.rows * grid.cols - 1
    cdef uint32_t *door = spur - (grid.cols if layout.spur == UP else 1)
    door[0] = min(door[0], door_value(0, spur[0], spur[0], scale))
    spur[0] = min(spur[0], door_value(0, door[0], door[0], scale))
