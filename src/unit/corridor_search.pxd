# The corridor kernel, for mazes: a breadth-first search whose main loop has no branch that depends on the walls.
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
#
# To find the nearest source, a step adds more than 1, and the bits below it carry the source's number; or a step adds
# nothing. Either way each level of the queue stays in the order of the sources, so the lowest arrives first.

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from unit.corridor_graph cimport (
    EXIT_DOWN, EXIT_LEFT, EXIT_RIGHT, EXIT_UP, FRESH, TURN_DOWN, TURN_UP, Layout, door_axis, is_node, leave_spur,
    make_nodes, node_change, node_of,
)
from unit.dead_ends cimport PADDING
from core.interrupt cimport WORK_BUDGET, WorkCounter, poll_interrupt
from simd.intrinsics cimport add_to_four, prefetch
from core.memory cimport allocate_big, release, resize
from core.grid cimport DOWN, LEFT, RIGHT, UP, Cell, Grid


cdef enum:
    FIELD_BITS = 31
    FIELD_MASK = 0x7FFFFFFF
    HEADING_SHIFT = 62
    MARK_MASK = 0x3F
    GROUP = 4
    CACHED_NODES = 1 << 18  # up to which fetching ahead costs more than it saves
    BATCH = 256  # pops between looks at the queue's capacity

ctypedef struct Children:
    uint64_t change[3]
    uint64_t count

ctypedef struct CorridorSearch:
    Grid grid
    Layout layout
    uint8_t *exits  # the nodes as they were made
    uint8_t *marks  # a copy that the search writes on
    Py_ssize_t node_capacity
    bint made  # whether `exits` is of this grid
    bint logged  # whether the queue still lists every node that `marks` has changed at
    int32_t *rooms  # the distances of a lattice's nodes
    uint64_t *queue
    Py_ssize_t queue_capacity
    uint64_t *head
    uint64_t *tail
    int64_t step  # what one adds to an entry's distance
    int64_t limit
    int64_t popped
    Py_ssize_t crowd  # the fewest waiting entries at which they are popped in groups
    Py_ssize_t pair_crowd  # and in pairs
    Py_ssize_t goals[2]  # the goal's node, or the two rooms of a door
    Cell start  # or in place of the spur, its door
    Cell goal
    bint from_spur
    bint to_spur
    uint8_t onward[4]  # by heading: the exits that a walker may take
    Children children[MARK_MASK + 1]


cdef inline uint64_t entry_of(Py_ssize_t node, int64_t distance, int heading) noexcept nogil:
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
        change = entry_of(node_change(&search.layout, heading), search.layout.stride * search.step, heading)
        for exits in range(1 << bit):
            row = &search.children[exits | 1 << bit]
            row.change[0] = change
            row.change[1] = search.children[exits].change[0]
            row.change[2] = search.children[exits].change[1]
            row.count = search.children[exits].count + 1


cdef inline int open_corridors(
    CorridorSearch *search, const Grid *grid, const Layout *layout, int64_t step, WorkCounter *counter
) except -1 nogil:
    """Get ready for a search, from a zeroed CorridorSearch or from what any earlier search left."""
    cdef Py_ssize_t i, node
    if search.layout.pitch != layout.pitch or search.layout.stride != layout.stride or search.step != step:
        search.made &= search.layout.stride == layout.stride
        search.layout, search.step = layout[0], step
        make_table(search)
    if not search.made:
        if search.node_capacity < layout.count:
            release(search.exits)
            search.exits, search.node_capacity = NULL, 0
            search.exits = <uint8_t *> allocate_big(2 * (layout.count + PADDING))
            search.marks, search.node_capacity = search.exits + layout.count + PADDING, layout.count
        search.grid, search.layout, search.logged = grid[0], layout[0], False
        search.crowd, search.pair_crowd = GROUP, 2
        if layout.stride == 1:  # off a lattice, so small a front is mostly that of one wide corridor, which repeats
            search.pair_crowd = GROUP
        if min(grid.rows, grid.cols) < 32:  # a strip is more predictable
            search.crowd = search.pair_crowd = 4 * GROUP
        make_nodes(grid, layout, search.exits, counter)
        memset(search.exits + layout.count, 0, PADDING)
        memset(search.marks + layout.count, 0, PADDING)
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
    search.logged, search.popped = True, 0
    return 0


cdef inline void close_corridors(CorridorSearch *search) noexcept nogil:
    release(search.exits)
    release(search.rooms)
    release(search.queue)


cdef inline int reserve_batch(CorridorSearch *search) except -1 nogil:
    """Make space for a batch of pops. A search that fills the queue has paid for copying all the marks afresh."""
    cdef Py_ssize_t waiting = search.tail - search.head, capacity
    if search.tail - search.queue + 4 * BATCH <= search.queue_capacity:
        return 0
    if search.head != search.queue:
        memmove(search.queue, search.head, waiting * sizeof(uint64_t))
        search.logged = False
    if 2 * waiting + 4 * BATCH > search.queue_capacity:
        capacity = max(2 * waiting, search.layout.count // 256) + 8 * BATCH
        search.queue = <uint64_t *> resize(search.queue, capacity * sizeof(uint64_t))
        search.queue_capacity = capacity
    search.head, search.tail = search.queue, search.queue + waiting
    return 0


cdef inline void push(CorridorSearch *search, Py_ssize_t node, int64_t distance, int heading) noexcept nogil:
    search.tail[0] = entry_of(node, distance, heading)
    search.tail += 1


cdef inline int seed(
    CorridorSearch *search, const Cell *sources, Py_ssize_t count, WorkCounter *counter
) except -1 nogil:
    """Queue in order of distance, and then of source: source nodes, the rooms beside source doors, the next nodes."""
    cdef const Layout *layout = &search.layout
    cdef Py_ssize_t i, node, number
    cdef int distance, way, to_rooms
    cdef Cell source
    for distance in range(3):
        for i in range(count):
            reserve_batch(search)
            source, number = sources[i], 0 if search.step == 1 else i
            to_rooms = 1 + leave_spur(&search.grid, layout, &source)
            node = node_of(layout, source)
            if not is_node(layout, source):
                if distance == to_rooms:
                    way = door_axis(layout, source)
                    push(search, node, distance * search.step + number, way ^ 2)
                    push(search, node + node_change(layout, way), distance * search.step + number, way)
            elif distance == 0:
                push(search, node, number, UP)
            elif distance == 2:
                for way in range(4):
                    if search.exits[node] & 1 << way:
                        push(search, node + node_change(layout, way), layout.stride * search.step + number, way)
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


cdef inline void pop_groups(
    CorridorSearch *search, uint64_t *end, int32_t *field, bint has_field, int size, bint is_large
) noexcept nogil:
    """Pop while the queue holds a whole group of `size`, and for pairs, no larger one.

    A processor holds back loads until it knows where earlier stores go, and the tail is known only after a node has
    been read. So all nodes of a group are visited before any of their children are pushed.
    """
    cdef uint64_t *head = search.head
    cdef uint64_t *tail = search.tail
    cdef uint8_t *marks = search.marks
    cdef const Children *table = search.children
    cdef int64_t exits[GROUP]
    cdef Py_ssize_t pitch = search.layout.pitch, node, fewest = search.crowd if size == GROUP else search.pair_crowd
    cdef int i
    while head < end and head + fewest <= tail and distance_of(head[size - 1]) <= search.limit:
        if size < GROUP and head + search.crowd <= tail:
            break
        for i in range(size):
            node = head[i] & FIELD_MASK
            exits[i] = visit(search, marks, head[i], field, has_field)
            if is_large:
                prefetch(marks + node + 2 * pitch)
                prefetch(marks + node - 2 * pitch)
            if is_large and has_field:
                prefetch(field + node + pitch)
                prefetch(field + node - pitch)
        for i in range(size):
            tail = push_children(tail, head[i], table + exits[i])
        if not has_field and not marks[search.goals[0]] & marks[search.goals[1]] & FRESH:
            for i in range(size):
                stop_at_goal(search, head[i])
        head += size
    search.head, search.tail = head, tail


cdef inline void pop_singly(CorridorSearch *search, uint64_t *end, int32_t *field, bint has_field) noexcept nogil:
    """Pop by branches until the queue holds a pair. With little to overlap, guessing beats waiting for the table."""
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
        if head + search.pair_crowd <= tail:
            break
    search.head, search.tail = head, tail


cdef inline bint is_waiting(const CorridorSearch *search) noexcept nogil:
    return search.head < search.tail and distance_of(search.head[0]) <= search.limit


cdef inline int pop_batch(CorridorSearch *search, int32_t *field, bint has_field, WorkCounter *counter) except -1 nogil:
    reserve_batch(search)
    cdef uint64_t *end = search.head + BATCH
    cdef uint64_t *head
    while search.head < end and is_waiting(search):
        if search.layout.count > CACHED_NODES:  # each call with a constant
            pop_groups(search, end, field, has_field, GROUP, True)
        else:
            pop_groups(search, end, field, has_field, GROUP, False)
        head = search.head
        pop_groups(search, end, field, has_field, 2, False)
        if search.head == head or search.head + 1 == search.tail:
            pop_singly(search, end, field, has_field)
    search.popped += BATCH - (end - search.head)
    return poll_interrupt(counter, BATCH)
