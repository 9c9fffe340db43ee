# From the pivots of a wide lattice's rooms (wide_search.pxd) to the distances of all its cells, a row at a time.

from libc.stdint cimport int32_t, uint8_t

from unit.wide_lattice cimport Span
from unit.wide_search cimport Room, WideSearch, apart, room_at, visit_rooms
from core.grid cimport FAILED, GAVE_UP, NO_LIMIT, Cell
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_zeros, release


cdef enum:
    CHUNK = 4  # columns that are set at a time

# The pivots of one row of rooms, by column. A door has that of its nearer room.
ctypedef struct Pivots:
    int32_t *rows
    int32_t *distances  # in the pivot's row


cdef inline void spread_pivot(const Room *room, int32_t low, int32_t end, Pivots pivots) noexcept nogil:
    """Set the columns from `low` to `end`, and up to CHUNK more."""
    cdef int32_t distance = room.distance, row = room.pivot.row, col = room.pivot.col
    cdef Py_ssize_t at = low, i
    while True:
        for i in range(CHUNK):
            pivots.rows[at + i] = row
        for i in range(CHUNK):
            pivots.distances[at + i] = distance + apart(<int32_t> at - col, -<int32_t> i)
        at += CHUNK
        if at >= end:
            break


cdef inline void spread_pivots(const WideSearch *search, Py_ssize_t room_row, Pivots pivots) noexcept nogil:
    cdef const Room *room = room_at(search, room_row, 0)
    cdef const Span *lines = search.cols.lines
    cdef int32_t door = 0
    cdef Py_ssize_t col
    for col in range(1, search.cols.count + 1):
        spread_pivot(room + (room[1].distance < room.distance), door, lines[col].low, pivots)
        room, door = room + 1, lines[col].high + 1
        spread_pivot(room, lines[col].low, door, pivots)
    spread_pivot(room, door, search.grid.cols, pivots)


cdef inline void write_wide_row(
    const uint8_t *walls, Py_ssize_t cols, int32_t row, Pivots above, Pivots below, int32_t *field
) noexcept nogil:
    cdef int32_t value
    cdef Py_ssize_t col
    for col in range(cols):
        value = min(
            above.distances[col] + apart(row, above.rows[col]), below.distances[col] + apart(row, below.rows[col])
        )
        field[col] = value & NO_LIMIT | (~value | -<int32_t> walls[col]) >> 31


cdef inline void write_round_source(const WideSearch *search, int32_t *field) noexcept nogil:
    """The source may be in a door, which has no pivot."""
    cdef Cell source = search.source.pivot
    cdef Py_ssize_t row, col
    for row in range(search.first_rows.low, search.first_rows.high + 1):
        for col in range(search.first_cols.low, search.first_cols.high + 1):
            field[row * search.grid.cols + col] = apart(row, source.row) + apart(col, source.col)


cdef inline int wide_field(WideSearch *search, Cell source, int32_t *field, WorkCounter *counter) except FAILED nogil:
    """Fill `field`, or return GAVE_UP."""
    if visit_rooms(search, source, False, counter) == GAVE_UP:
        return GAVE_UP
    cdef Py_ssize_t cols = search.grid.cols, size = cols + 2 * CHUNK, row, spread = 0
    cdef int32_t *block = <int32_t *> allocate_zeros(4 * size * sizeof(int32_t))
    cdef Pivots[2] by_parity = [Pivots(block, block + size), Pivots(block + 2 * size, block + 3 * size)]
    cdef Span rooms
    try:
        for row in range(search.grid.rows):
            rooms = search.rows.rooms[row]
            if spread < rooms.high:
                spread = rooms.high
                spread_pivots(search, spread, by_parity[spread & 1])
            write_wide_row(
                search.grid.walls + row * cols, cols, row, by_parity[rooms.low & 1], by_parity[rooms.high & 1],
                field + row * cols,
            )
            poll_interrupt(counter, cols)
    finally:
        release(block)
    write_round_source(search, field)
    return 0
