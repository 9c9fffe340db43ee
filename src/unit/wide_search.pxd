# The search of a wide lattice (wide_lattice.pxd) that has no loop: breadth-first by rooms, and not by cells.
#
# With one way into each room, a shortest route to any of its cells can pass through one cell, its pivot: the nearest
# to the pivot of the room before. A cell's distance is the pivot's plus the Manhattan distance between them, and the
# same holds in the doors that lead on. The search gives up at the first loop.
#
#       0 . . 3 .        0 1 2 3 4
#       . . . . .   ->   1 2 3 4 5
#       # # # . .        # # # 5 6
#       # # # 6 .        # # # 6 7

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memset

from unit.wide_lattice cimport Axis, Span, close_axis, find_wide_lattice, holds, run_of
from core.grid cimport DOWN, FAILED, GAVE_UP, LEFT, NO_LIMIT, NO_ROUTE, RIGHT, UP, Cell, Grid, moved
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_big, release
from simd.intrinsics cimport lowest_bit, prefetch


cdef enum:
    CELLS_A_ROOM = 7  # the fewest, which keeps a search within 8 bytes a cell
    IS_OPEN = 1 << 4
    NO_WAY = 5  # back, from a room that is entered straight from the source

ctypedef struct Room:
    int32_t distance  # of the pivot, less 2 ** 31. So a real one is negative, and 0 is farther than all of them.
    Cell pivot
    uint8_t exits  # IS_OPEN, and a bit for each open door
    uint8_t back  # the way to the room before
    uint8_t is_first

ctypedef struct WideSearch:  # start it zeroed
    Grid grid
    Axis rows, cols
    Py_ssize_t pitch
    Room *rooms  # NULL unless the grid is a wide lattice in which no loop has been met
    Cell *queue  # of rooms
    Cell *tail
    Room source  # as a pivot
    Span first_rows, first_cols  # of the room or door that holds the source
    Cell goal


cdef inline void close_wide(WideSearch *search) noexcept nogil:
    close_axis(&search.rows)
    close_axis(&search.cols)
    release(search.rooms)
    search.rooms = NULL


cdef inline Room *room_at(const WideSearch *search, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return search.rooms + row * search.pitch + col


cdef inline void make_rooms(const WideSearch *search, Py_ssize_t row) noexcept nogil:
    """One row of them. A door that would be off the grid is read from the room itself, and leads into the border."""
    cdef const Grid *grid = &search.grid
    cdef Span rows = search.rows.lines[row], cols
    cdef const uint8_t *level = grid.walls + rows.low * grid.cols
    cdef const uint8_t *above = grid.walls + max(rows.low - 1, 0) * grid.cols
    cdef const uint8_t *below = grid.walls + min(rows.high + 1, grid.rows - 1) * grid.cols
    cdef const Span *lines = search.cols.lines
    cdef Room *rooms = room_at(search, row, 0)
    cdef Room unreached = Room(0, Cell(0, 0), 0, 0, False)
    cdef Py_ssize_t col, last = grid.cols - 1, count = search.cols.count
    cdef int exits, is_left_open = False
    rooms[0] = rooms[count + 1] = unreached
    for col in range(1, count + 1):
        cols = lines[col]
        exits = (not above[cols.low]) << UP | is_left_open << LEFT | (not below[cols.low]) << DOWN
        is_left_open = not level[min(cols.high + 1, last)]
        rooms[col] = unreached
        rooms[col].exits = exits | is_left_open << RIGHT | (not level[cols.low]) * IS_OPEN


cdef inline int open_wide(WideSearch *search, const Grid *grid, bint any_size, WorkCounter *counter) except -1 nogil:
    """Set up a closed search, if the grid is a wide lattice."""
    if not find_wide_lattice(grid, &search.rows, &search.cols, counter):
        return 0
    cdef Py_ssize_t pitch = search.cols.count + 2, count = (search.rows.count + 2) * pitch, row
    if not any_size and count * CELLS_A_ROOM > grid.rows * grid.cols:
        return 0
    search.grid, search.pitch = grid[0], pitch
    search.rooms = <Room *> allocate_big(count * (sizeof(Room) + sizeof(Cell)))
    search.queue = search.tail = <Cell *> (search.rooms + count)
    memset(search.rooms, 0, pitch * sizeof(Room))
    memset(search.rooms + count - pitch, 0, pitch * sizeof(Room))
    for row in range(1, search.rows.count + 1):
        make_rooms(search, row)
        poll_interrupt(counter, pitch)
    return 0


cdef inline int32_t apart(int32_t one, int32_t other) noexcept nogil:
    return abs(one - other)


cdef inline int64_t through(const Room *room, Cell cell) noexcept nogil:
    return <int64_t> room.distance + apart(cell.row, room.pivot.row) + apart(cell.col, room.pivot.col)


cdef inline bint is_with_source(const WideSearch *search, Cell cell) noexcept nogil:
    return holds(search.first_rows, cell.row) and holds(search.first_cols, cell.col)


cdef inline Cell nearer_room(const WideSearch *search, Cell cell) noexcept nogil:
    """A cell's room, or for a door the one that it is reached from."""
    cdef Span rows = search.rows.rooms[cell.row], cols = search.cols.rooms[cell.col]
    if room_at(search, rows.high, cols.high).distance < room_at(search, rows.low, cols.low).distance:
        return Cell(rows.high, cols.high)
    return Cell(rows.low, cols.low)


cdef inline int64_t goal_distance(const WideSearch *search) noexcept nogil:
    cdef Cell place = nearer_room(search, search.goal)
    if is_with_source(search, search.goal):
        return through(&search.source, search.goal)
    return through(room_at(search, place.row, place.col), search.goal)


cdef inline void enter(const WideSearch *search, Room *room, Cell place, const Room *before, int back) noexcept nogil:
    cdef Span rows = search.rows.lines[place.row], cols = search.cols.lines[place.col]
    cdef Cell pivot = Cell(
        min(max(before.pivot.row, rows.low), rows.high), min(max(before.pivot.col, cols.low), cols.high)
    )
    room.distance, room.pivot, room.back = <int32_t> through(before, pivot), pivot, back
    room.is_first = before == &search.source


cdef inline void enter_from_source(WideSearch *search, Cell place, int back) noexcept nogil:
    cdef Room *room = room_at(search, place.row, place.col)
    if room.exits & IS_OPEN and not room.distance:
        enter(search, room, place, &search.source, back)
        search.tail[0] = place
        search.tail += 1


cdef inline void start_at(WideSearch *search, Cell source) noexcept nogil:
    """Forget the last search, and queue the source's room or those on either side of its door."""
    cdef Span rows = search.rows.rooms[source.row], cols = search.cols.rooms[source.col]
    cdef int way = DOWN if rows.low != rows.high else RIGHT if cols.low != cols.high else NO_WAY
    while search.tail > search.queue:
        search.tail -= 1
        room_at(search, search.tail.row, search.tail.col).distance = 0
    search.source.distance, search.source.pivot = -NO_LIMIT - 1, source
    search.first_rows = run_of(&search.rows, source.row, search.grid.rows)
    search.first_cols = run_of(&search.cols, source.col, search.grid.cols)
    enter_from_source(search, Cell(rows.low, cols.low), way)
    enter_from_source(search, Cell(rows.high, cols.high), way ^ 2)


cdef inline int visit_rooms(WideSearch *search, Cell source, bint has_goal, WorkCounter *counter) except FAILED nogil:
    """Returns 0 or GAVE_UP. With a goal it goes on through every nearer room, which shows that no loop is shorter."""
    start_at(search, source)
    cdef Cell goal = search.goal if has_goal else source, place, beyond
    cdef Span rows = search.rows.rooms[goal.row], cols = search.cols.rooms[goal.col]
    cdef const Room *one = room_at(search, rows.low, cols.low) if has_goal else NULL
    cdef const Room *other = room_at(search, rows.high, cols.high) if has_goal else NULL
    cdef Room *room
    cdef Room *following
    cdef Cell *tail = search.tail
    cdef int64_t limit = goal_distance(search) if has_goal else 0
    cdef Py_ssize_t head = 0
    cdef int exits, way
    while search.queue + head < tail:
        place = search.queue[head]
        room = room_at(search, place.row, place.col)
        if room == one or room == other:
            limit = goal_distance(search)
        exits = room.exits & 15 & ~(1 << room.back) if room.distance < limit else 0
        while exits:
            way = lowest_bit(exits)
            exits &= exits - 1
            beyond = moved(place, way)
            following = room_at(search, beyond.row, beyond.col)
            if following.distance:
                close_wide(search)
                return GAVE_UP
            if following.exits & IS_OPEN:
                enter(search, following, beyond, room, way ^ 2)
                prefetch(following - search.pitch)
                prefetch(following + search.pitch)
                tail[0] = beyond
                tail += 1
        head += 1
        if not head & 1023:
            poll_interrupt(counter, 8 * 1024)
    search.tail = tail
    return 0


cdef inline int32_t wide_steps(WideSearch *search, Cell start, Cell goal, WorkCounter *counter) except FAILED nogil:
    """The length of the route, NO_ROUTE or GAVE_UP."""
    search.goal = goal
    if visit_rooms(search, start, True, counter) == GAVE_UP:
        return GAVE_UP
    cdef int64_t distance = goal_distance(search)
    return distance - search.source.distance if distance < 0 else NO_ROUTE


cdef inline uint8_t *walk_back(Cell *here, Cell pivot, Span rows, Span cols, uint8_t *moves) noexcept nogil:
    """Go over open ground towards a pivot, by the tie rule, until within those lines. Write the moves backwards."""
    cdef int32_t row = here.row, col = here.col
    while not holds(rows, row) & holds(cols, col):
        moves -= 1
        if row > pivot.row:
            row, moves[0] = row - 1, DOWN
        elif col > pivot.col:
            col, moves[0] = col - 1, RIGHT
        elif row < pivot.row:
            row, moves[0] = row + 1, UP
        else:
            col, moves[0] = col + 1, LEFT
    here[0] = Cell(row, col)
    return moves


cdef inline int wide_moves(
    const WideSearch *search, int32_t steps, uint8_t *moves, WorkCounter *counter
) except -1 nogil:
    """The moves of the route that `wide_steps` has just found."""
    cdef Cell here = search.goal, place = nearer_room(search, here), source = search.source.pivot
    cdef const Room *room
    cdef bint is_near = is_with_source(search, here)
    moves += steps
    while not is_near:
        room = room_at(search, place.row, place.col)
        moves = walk_back(&here, room.pivot, search.rows.lines[place.row], search.cols.lines[place.col], moves)
        is_near, place = room.is_first, moved(place, room.back)
        poll_interrupt(counter, 8)
    walk_back(&here, source, Span(source.row, source.row), Span(source.col, source.col), moves)
    return 0
