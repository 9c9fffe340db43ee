# Finds a lattice (corridor_graph.pxd) whose rooms and walls are several cells wide.
#
#       R R d R R        Equal rows side by side are one run, and so are equal columns. Along each axis, runs of rooms
#       R R d R R        and runs of doors take turns, and wherever two runs of doors cross there must be wall.
#       d d # d d        The runs may have any widths.

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcmp, memset

from core.grid cimport Grid
from core.interrupt cimport WORK_BUDGET, WorkCounter, poll_interrupt
from core.memory cimport allocate, allocate_zeros, release


cdef enum:
    SAMPLE = 32  # rows

ctypedef struct Span:
    int32_t low
    int32_t high

# Rooms are numbered from 1. Rooms 0 and `count` + 1 are a border, off the grid.
ctypedef struct Axis:
    Py_ssize_t count
    Span *lines  # by room: its first and last row or column
    Span *rooms  # by row or column: its room twice, or the rooms on either side of it


cdef inline bint is_new_row(const Grid *grid, Py_ssize_t row) noexcept nogil:
    return row == 0 or memcmp(grid.walls + (row - 1) * grid.cols, grid.walls + row * grid.cols, grid.cols) != 0


cdef inline int mark_runs(const Grid *grid, uint8_t *new_rows, uint8_t *new_cols, WorkCounter *counter) except -1 nogil:
    """Set each line that starts a run, in zeroed arrays."""
    cdef const uint8_t *walls = grid.walls
    cdef Py_ssize_t row, col, cols = grid.cols
    new_cols[0] = True
    for row in range(grid.rows):
        new_rows[row] = is_new_row(grid, row)
        if new_rows[row]:
            for col in range(1, cols):
                new_cols[col] |= walls[col] ^ walls[col - 1]
        walls += cols
        poll_interrupt(counter, cols // 16 + 1)
    return 0


cdef inline int seems_wide(const Grid *grid, WorkCounter *counter) except -1 nogil:
    """Whether the middle rows suggest rooms that are 3 to 16 cells apart. Wider ones are open ground."""
    if min(grid.rows, grid.cols) < 2 * SAMPLE or grid.cols > WORK_BUDGET // SAMPLE:
        return False
    cdef Grid sample = Grid(grid.walls + grid.rows // 2 * grid.cols, SAMPLE, grid.cols)
    cdef Py_ssize_t row, col, runs = 0, cols = grid.cols
    for row in range(SAMPLE):
        runs += is_new_row(&sample, row)
    if not SAMPLE // 8 <= runs <= 3 * SAMPLE // 4:
        return False
    cdef uint8_t *new_rows = <uint8_t *> allocate_zeros(SAMPLE + cols)
    cdef uint8_t *new_cols = new_rows + SAMPLE
    cdef const uint8_t *walls
    cdef uint8_t gaps = 0  # of the four cells where runs meet, one is a pillar
    try:
        mark_runs(&sample, new_rows, new_cols, counter)
        for row in range(1, SAMPLE):
            walls = sample.walls + (row - 1) * cols
            for col in range(1, cols if new_rows[row] else 0):
                gaps |= new_cols[col] & -<uint8_t> (
                    not walls[col - 1] | walls[col] | walls[cols + col - 1] | walls[cols + col]
                )
        return not gaps
    finally:
        release(new_rows)


cdef inline void mark_parity(uint8_t *starts, Py_ssize_t count) noexcept nogil:
    """Replace the starts of runs by 0 in the first run, 1 in the second, and so on by turns."""
    cdef uint8_t parity = 1
    cdef Py_ssize_t line
    for line in range(count):
        parity ^= starts[line] != 0
        starts[line] = parity


cdef inline int has_wide_pillars(
    const Grid *grid, const uint8_t *odd_rows, const uint8_t *odd_cols, uint8_t room_row, uint8_t room_col,
    WorkCounter *counter,
) except -1 nogil:
    """Whether all pillars are solid, if the runs of rooms have these parities."""
    cdef const uint8_t *walls = grid.walls
    cdef Py_ssize_t row, col, cols = grid.cols
    cdef uint8_t gaps = 0
    for row in range(grid.rows):
        if odd_rows[row] != room_row and (row == 0 or odd_rows[row - 1] == room_row):
            for col in range(cols):
                gaps |= <uint8_t> (not walls[col]) & (odd_cols[col] ^ room_col)
            if gaps:
                return False
            poll_interrupt(counter, cols // 16 + 1)
        walls += cols
    return True


cdef inline int make_axis(Axis *axis, const uint8_t *odd, Py_ssize_t length, uint8_t room_parity) except -1 nogil:
    cdef Py_ssize_t line, room = 0
    axis.rooms = <Span *> allocate((length + length // 2 + 3) * sizeof(Span))
    axis.lines = axis.rooms + length
    for line in range(length):
        if odd[line] == room_parity:
            if line == 0 or odd[line - 1] != room_parity:
                room += 1
                axis.lines[room].low = line
            axis.lines[room].high = line
        axis.rooms[line] = Span(room, room + (odd[line] != room_parity))
    axis.count = room
    return 0


cdef inline bint holds(Span span, int32_t line) noexcept nogil:
    return (span.low <= line) & (line <= span.high)


cdef inline Span run_of(const Axis *axis, int32_t line, Py_ssize_t length) noexcept nogil:
    """The lines of the room or door that holds `line`."""
    cdef Span rooms = axis.rooms[line]
    if rooms.low == rooms.high:
        return axis.lines[rooms.low]
    return Span(
        axis.lines[rooms.low].high + 1 if rooms.low else 0,
        axis.lines[rooms.high].low - 1 if rooms.high <= axis.count else length - 1,
    )


cdef inline void close_axis(Axis *axis) noexcept nogil:
    release(axis.rooms)
    memset(axis, 0, sizeof(Axis))


cdef inline int find_wide_lattice(const Grid *grid, Axis *rows, Axis *cols, WorkCounter *counter) except -1 nogil:
    """Whether the grid is one. If so, it fills the two closed axes."""
    cdef uint8_t *odd_rows = <uint8_t *> allocate_zeros(grid.rows + grid.cols)
    cdef uint8_t *odd_cols = odd_rows + grid.rows
    cdef int parities
    try:
        mark_runs(grid, odd_rows, odd_cols, counter)
        mark_parity(odd_rows, grid.rows)
        mark_parity(odd_cols, grid.cols)
        for parities in range(4):
            if has_wide_pillars(grid, odd_rows, odd_cols, parities >> 1, parities & 1, counter):
                make_axis(rows, odd_rows, grid.rows, parities >> 1)
                make_axis(cols, odd_cols, grid.cols, parities & 1)
                return True
        return False
    finally:
        release(odd_rows)
