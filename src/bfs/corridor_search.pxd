# The corridor kernel, for mazes: a breadth-first queue whose main loop has no branch that depends on the walls.
#
# A textbook search loses its time to mispredicted branches, about one a cell. Here a queue entry is one word,
#
#       heading: 2 bits | distance: 31 bits | node: 31 bits
#
# and nodes (corridor_graph.pxd) are marked when they are popped. The node's exits, less the way back, pick a row of a
# table that holds what to add to the entry for each child. All three are stored, and the tail moves on by the row's
# count. A node that was visited before picks the empty row.
#
# On the way to a goal, a visited node holds its distance modulo 64. Neighbours differ by at most 2, so that is enough
# to backtrack, and a route needs no field.

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from bfs.corridor_graph cimport (
    CHUNK, EXIT_DOWN, EXIT_LEFT, EXIT_RIGHT, EXIT_UP, FRESH, NO_SPUR, TURN_DOWN, TURN_UP, Layout, door_axis, is_node,
    leave_spur, make_nodes, node_change, node_of, write_lattice, write_spur,
)
from core.interrupt cimport WORK_BUDGET, WorkCounter, poll_interrupt
from simd.intrinsics cimport add_to_four, prefetch
from core.memory cimport allocate_big, release, resize
from core.grid cimport DOWN, FAILED, LEFT, NO_LIMIT, NO_ROUTE, RIGHT, UP, Cell, Grid, fill_unreached


cdef enum:
    FIELD_BITS = 31
    FIELD_MASK = 0x7FFFFFFF
    HEADING_SHIFT = 62
    MARK_MASK = 0x3F
    GROUP = 4
    BATCH = 256  # pops between looks at the queue's room

ctypedef struct Children:
    uint64_t change[3]
    uint64_t count

ctypedef struct CorridorSearch:
    Grid grid
    Layout layout
    uint8_t *exits  # the nodes as they were made
    uint8_t *marks  # a copy that the search writes on
    Py_ssize_t node_room
    bint made  # whether `exits` is of this grid
    bint logged  # whether the queue still lists every node that `marks` has changed at
    int32_t *rooms  # the distances of a lattice's nodes
    uint64_t *queue
    Py_ssize_t queue_room
    uint64_t *head
    uint64_t *tail
    int64_t limit
    Py_ssize_t crowd  # the fewest waiting entries at which they are popped in groups
    Py_ssize_t goals[2]  # the goal's node, or the two rooms of a door
    Cell start  # or in place of the spur, its door
    Cell goal
    bint from_spur
    bint to_spur
    uint8_t onward[4]  # by heading: the exits that a walker may take
    Children children[MARK_MASK + 1]


cdef inline uint64_t entry_of(Py_ssize_t node, int distance, int heading) noexcept nogil:
    """A queue entry. With a negative `node` it is a change, to be added to an entry that has no heading."""
    return <uint64_t> node + (<uint64_t> distance << FIELD_BITS) + (<uint64_t> heading << HEADING_SHIFT)


cdef inline void make_table(CorridorSearch *search) noexcept nogil:
    cdef int[6] heading_of_bit = [UP, LEFT, DOWN, RIGHT, UP, DOWN]
    cdef Children *row
    cdef int bit, exits, heading
    cdef uint64_t change
    search.onward[UP] = EXIT_UP | EXIT_LEFT | EXIT_RIGHT
    search.onward[DOWN] = EXIT_DOWN | EXIT_LEFT | EXIT_RIGHT
    search.onward[LEFT] = EXIT_LEFT | TURN_UP | TURN_DOWN
    search.onward[RIGHT] = EXIT_RIGHT | TURN_UP | TURN_DOWN
    memset(search.children, 0, sizeof(Children))
    for bit in range(6):
        heading = heading_of_bit[bit]
        change = entry_of(node_change(&search.layout, heading), search.layout.stride, heading)
        for exits in range(1 << bit):
            row = &search.children[exits | 1 << bit]
            row.change[0] = change
            row.change[1] = search.children[exits].change[0]
            row.change[2] = search.children[exits].change[1]
            row.count = search.children[exits].count + 1


cdef inline int open_corridors(
    CorridorSearch *search, const Grid *grid, const Layout *layout, WorkCounter *counter
) except -1 nogil:
    """Get ready for a search, from a zeroed CorridorSearch or from what any earlier search left."""
    cdef Py_ssize_t i, node
    if not search.made:
        if search.node_room < layout.count:
            release(search.exits)
            search.exits, search.node_room = NULL, 0
            search.exits = <uint8_t *> allocate_big(2 * (layout.count + CHUNK))
            search.marks, search.node_room = search.exits + layout.count + CHUNK, layout.count
        if search.layout.pitch != layout.pitch or search.layout.stride != layout.stride:
            search.layout = layout[0]
            make_table(search)
        search.grid, search.layout, search.logged = grid[0], layout[0], False
        search.crowd = GROUP if min(grid.rows, grid.cols) >= 32 else 4 * GROUP  # a strip is more predictable
        make_nodes(grid, layout, search.exits, counter)
        search.made = True
    if search.logged:
        for i in range(search.tail - search.queue):
            node = search.queue[i] & FIELD_MASK
            search.marks[node] = search.exits[node]
    else:
        node = 0
        while node < layout.count:
            i = min(layout.count - node, <Py_ssize_t> WORK_BUDGET)
            memcpy(search.marks + node, search.exits + node, i)
            poll_interrupt(counter, i // 16)
            node += i
    search.head = search.tail = search.queue
    search.logged = True
    return 0


cdef inline void close_corridors(CorridorSearch *search) noexcept nogil:
    release(search.exits)
    release(search.rooms)
    release(search.queue)


cdef inline int make_room(CorridorSearch *search) except -1 nogil:
    """Make room for a batch of pops. A search that fills the queue has paid for copying all the marks afresh."""
    cdef Py_ssize_t waiting = search.tail - search.head, room
    if search.tail - search.queue + 4 * BATCH <= search.queue_room:
        return 0
    if search.head != search.queue:
        memmove(search.queue, search.head, waiting * sizeof(uint64_t))
        search.logged = False
    if 2 * waiting + 4 * BATCH > search.queue_room:
        room = max(2 * waiting, search.layout.count // 256) + 8 * BATCH
        search.queue = <uint64_t *> resize(search.queue, room * sizeof(uint64_t))
        search.queue_room = room
    search.head, search.tail = search.queue, search.queue + waiting
    return 0


cdef inline void push(CorridorSearch *search, Py_ssize_t node, int distance, int heading) noexcept nogil:
    search.tail[0] = entry_of(node, distance, heading)
    search.tail += 1


cdef inline int seed(CorridorSearch *search, const Cell *sources, Py_ssize_t count, WorkCounter *counter) except -1 nogil:
    """Queue in order of distance: source nodes as if heading up, the rooms beside source doors, the nodes below."""
    cdef const Layout *layout = &search.layout
    cdef Py_ssize_t i, node
    cdef int distance, axis, to_rooms
    cdef Cell source
    for distance in range(3):
        for i in range(count):
            make_room(search)
            source = sources[i]
            to_rooms = 1 + leave_spur(&search.grid, layout, &source)
            node = node_of(layout, source)
            if not is_node(layout, source):
                if distance == to_rooms:
                    axis = door_axis(layout, source)
                    push(search, node, distance, axis ^ 2)
                    push(search, node + node_change(layout, axis), distance, axis)
            elif distance == 0:
                push(search, node, 0, UP)
            elif distance == 2 and search.exits[node] & EXIT_DOWN:
                push(search, node + layout.pitch, layout.stride, DOWN)
            poll_interrupt(counter, 1)
    return 0


cdef inline int64_t distance_of(uint64_t entry) noexcept nogil:
    return entry << 2 >> FIELD_BITS + 2


cdef inline void stop_at_goal(CorridorSearch *search, uint64_t entry) noexcept nogil:
    """Let the search end with the level on which it reaches the goal."""
    cdef Py_ssize_t node = entry & FIELD_MASK
    if (node == search.goals[0] or node == search.goals[1]) and search.exits[node] & FRESH:
        search.limit = min(search.limit, distance_of(entry))


cdef inline int64_t visit(
    CorridorSearch *search, uint8_t *marks, uint64_t entry, int32_t *field, bint has_field
) noexcept nogil:
    """Mark an entry's node and return the exits to take, which are none if it was visited before."""
    cdef Py_ssize_t node = entry & FIELD_MASK
    cdef int64_t distance = distance_of(entry), mark = <int8_t> marks[node]
    cdef int64_t fresh = mark >> 8  # all ones or all zeros
    if has_field:
        marks[node] = 0
        field[node] &= distance | ~fresh  # a fresh node holds -1, all ones
    else:
        marks[node] = mark ^ ((mark ^ (distance & MARK_MASK)) & fresh)
        mark &= fresh
    return mark & search.onward[entry >> HEADING_SHIFT]


cdef inline uint64_t *push_children(uint64_t *tail, uint64_t entry, const Children *children) noexcept nogil:
    add_to_four(tail, children, entry << 2 >> 2)  # the fourth word is scrap
    return tail + children.count


cdef inline uint64_t *push_if(
    const CorridorSearch *search, uint64_t *tail, uint64_t bare, int wanted, int exit
) noexcept nogil:
    if not wanted:
        return tail
    tail[0] = bare + search.children[exit].change[0]
    return tail + 1


cdef inline void pop_groups(CorridorSearch *search, uint64_t *end, int32_t *field, bint has_field) noexcept nogil:
    """Pop while the queue holds a whole group.

    A processor holds back loads until it knows where earlier stores go, and the tail is known only after a node has
    been read. So all nodes of a group are visited before any of their children are pushed.
    """
    cdef uint64_t *head = search.head
    cdef uint64_t *tail = search.tail
    cdef uint8_t *marks = search.marks
    cdef const Children *table = search.children
    cdef int64_t exits[GROUP]
    cdef Py_ssize_t pitch = search.layout.pitch, node
    cdef int i
    while head < end and head + search.crowd <= tail and distance_of(head[GROUP - 1]) <= search.limit:
        for i in range(GROUP):
            node = head[i] & FIELD_MASK
            exits[i] = visit(search, marks, head[i], field, has_field)
            prefetch(marks + node + 2 * pitch)
            prefetch(marks + node - 2 * pitch)
            if has_field:
                prefetch(field + node + pitch)
                prefetch(field + node - pitch)
        for i in range(GROUP):
            tail = push_children(tail, head[i], table + exits[i])
        if not has_field and not marks[search.goals[0]] & marks[search.goals[1]] & FRESH:
            for i in range(GROUP):
                stop_at_goal(search, head[i])
        head += GROUP
    search.head, search.tail = head, tail


cdef inline void pop_singly(CorridorSearch *search, uint64_t *end, int32_t *field, bint has_field) noexcept nogil:
    """Pop by branches until the queue holds a group. With little to overlap, guessing beats waiting for the table."""
    cdef uint64_t *head = search.head
    cdef uint64_t *tail = search.tail
    cdef uint8_t *marks = search.marks
    cdef uint64_t entry
    cdef Py_ssize_t node
    cdef int exits
    while head < end and head < tail and distance_of(head[0]) <= search.limit:
        entry = head[0]
        head += 1
        node = entry & FIELD_MASK
        if not marks[node] & FRESH:
            continue
        exits = marks[node] & search.onward[entry >> HEADING_SHIFT]
        marks[node] = 0 if has_field else distance_of(entry) & MARK_MASK
        if has_field:
            field[node] = distance_of(entry)
        else:
            stop_at_goal(search, entry)
        entry = entry << 2 >> 2
        tail = push_if(search, tail, entry, exits & EXIT_LEFT, EXIT_LEFT)
        tail = push_if(search, tail, entry, exits & EXIT_RIGHT, EXIT_RIGHT)
        tail = push_if(search, tail, entry, exits & (EXIT_UP | TURN_UP), EXIT_UP)
        tail = push_if(search, tail, entry, exits & (EXIT_DOWN | TURN_DOWN), EXIT_DOWN)
        if head + search.crowd <= tail:
            break
    search.head, search.tail = head, tail


cdef inline int pop_all(CorridorSearch *search, int32_t *field, bint has_field, WorkCounter *counter) except -1 nogil:
    cdef uint64_t *end
    while search.head < search.tail and distance_of(search.head[0]) <= search.limit:
        make_room(search)
        end = search.head + BATCH
        while search.head < min(end, search.tail) and distance_of(search.head[0]) <= search.limit:
            pop_groups(search, end, field, has_field)
            pop_singly(search, end, field, has_field)
        poll_interrupt(counter, BATCH)
    return 0


cdef inline int corridor_field(
    CorridorSearch *search, const Cell *sources, Py_ssize_t count, int32_t limit, int32_t *field, WorkCounter *counter
) except -1 nogil:
    cdef int32_t *distances = field
    cdef Py_ssize_t i
    if search.layout.stride == 2:
        if search.rooms == NULL:
            search.rooms = <int32_t *> allocate_big(search.layout.count * sizeof(int32_t))
        distances = search.rooms
    fill_unreached(distances, search.layout.count, counter)
    search.limit = limit
    seed(search, sources, count, counter)
    pop_all(search, distances, True, counter)
    if search.layout.stride == 2:
        write_lattice(&search.grid, &search.layout, distances, limit, field, counter)
        for i in range(count):
            field[sources[i].row * search.grid.cols + sources[i].col] = 0
            poll_interrupt(counter, 1)
        if search.layout.spur != NO_SPUR:
            write_spur(&search.grid, &search.layout, limit, field)
    return 0


cdef inline int32_t corridor_steps(CorridorSearch *search, Cell start, Cell goal, WorkCounter *counter) except FAILED nogil:
    """The length of the route between two different cells, or NO_ROUTE."""
    cdef const Layout *layout = &search.layout
    search.from_spur, search.to_spur = leave_spur(&search.grid, layout, &start), leave_spur(&search.grid, layout, &goal)
    if start.row == goal.row and start.col == goal.col:
        return 1
    cdef bint at_door = not is_node(layout, goal)
    search.start, search.goal, search.limit = start, goal, NO_LIMIT
    search.goals[0] = node_of(layout, goal)
    search.goals[1] = search.goals[0] + (node_change(layout, door_axis(layout, goal)) if at_door else 0)
    seed(search, &start, 1, counter)
    pop_all(search, NULL, False, counter)
    return NO_ROUTE if search.limit == NO_LIMIT else search.from_spur + search.limit + at_door + search.to_spur


cdef inline int corridor_moves(CorridorSearch *search, Py_ssize_t steps, uint8_t *moves, WorkCounter *counter) except -1 nogil:
    """The moves of the route that `corridor_steps` has just found."""
    cdef const Layout *layout = &search.layout
    cdef const uint8_t *marks = search.marks
    cdef const uint8_t *exits = search.exits
    cdef Py_ssize_t node = search.goals[0], pitch = layout.pitch, stride = layout.stride, stop
    cdef uint8_t ways, nearer, move = UP
    if search.to_spur:
        steps -= 1
        moves[steps] = layout.spur ^ 2
    if search.from_spur:
        moves[0] = layout.spur
        steps, moves = steps - 1, moves + 1
    if steps and not is_node(layout, search.goal):
        steps -= 1
        moves[steps] = door_axis(layout, search.goal)
        if marks[node] != steps & MARK_MASK:
            node = search.goals[1]
            moves[steps] ^= 2
    while steps >= stride:
        stop = max(steps - WORK_BUDGET, stride - 1)
        poll_interrupt(counter, steps - stop)
        while steps > stop:
            steps -= stride
            nearer, ways = steps & MARK_MASK, exits[node]
            if ways & EXIT_UP and marks[node - pitch] == nearer:
                node, move = node - pitch, DOWN
            elif ways & EXIT_LEFT and marks[node - 1] == nearer:
                node, move = node - 1, RIGHT
            elif ways & EXIT_DOWN and marks[node + pitch] == nearer:
                node, move = node + pitch, UP
            elif ways & EXIT_RIGHT:
                node, move = node + 1, LEFT
            moves[steps] = move
            if stride == 2:
                moves[steps + 1] = move
    if steps:
        moves[0] = door_axis(layout, search.start) ^ (2 if node == node_of(layout, search.start) else 0)
    return 0
