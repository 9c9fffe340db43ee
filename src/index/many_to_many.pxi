# The lengths from many sources to many goals, by sweeps over a restricted hierarchy (RPHAST: Delling, Goldberg and
# Werneck, 2011).
#
# Only the nodes that some source or goal can climb to are kept. Each holds a vector, with a lane for each of a batch of
# sources. A sweep upward makes all their climbs at once, and a sweep downward gives every node its distances.
#
#              o             up:    vector[higher] = min(vector[higher], vector[node] + edge), from the nodes reached
#           /  |  \          down:  vector[node] = min(vector[node], vector[higher] + edge), for all
#          o   o   o
#         / \ / \ / \        The goals are the lowest nodes of all, with an edge to each subgoal that they see.
#        s   g   g   g
#
# That leaves two kinds of pair, which are mended row by row. For the goals in plain view of a source, they are sorted
# by their roots' rows. For those in its own tree, they are then sorted in preorder, so that the depth of the lowest
# common ancestor is a running minimum from the source's place outward.

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from core.grid cimport NO_ROUTE, Cell
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, allocate_big, allocate_zeros, release
from index.forest cimport IN_TREE, TreeNode, common_ancestor_depth, tree_node_of
from index.graph cimport Edge, EdgeList, Graph, append_edge, cell_at, cost_of, free_length
from index.rectangles cimport Window
from index.visibility cimport View, is_in_view, look_around, is_subgoal, record_nothing


cdef enum:
    VECTOR_BYTES = 64
    MOST_SOURCES = 16  # in a vector, at four bytes each

# A source or a goal.
ctypedef struct End:
    int32_t cell, depth
    Cell root

# What one thread needs for a batch of sources.
ctypedef struct Batch:
    void *vectors  # by node
    uint8_t *is_reached  # by node
    void *row  # by goal
    EdgeList seen
    View view
    WorkCounter counter


cdef inline void min_plus_lanes(Length *target, const Length *source, Length length) noexcept nogil:
    cdef Length sums[MOST_SOURCES]
    cdef size_t lane
    for lane in range(VECTOR_BYTES // sizeof(Length)):
        sums[lane] = min(target[lane], source[lane] + length)
    for lane in range(VECTOR_BYTES // sizeof(Length)):
        target[lane] = sums[lane]


@cython.final
cdef class ManyToMany:
    """Many threads may fill rows at once. Its nodes are the goals, then the sources, and then the hierarchy's."""

    cdef Lookup lookup
    cdef Py_ssize_t goal_count, end_count, node_count
    cdef End *ends
    cdef int64_t *keys  # by goal, ascending
    cdef int32_t *columns  # by goal: its place in the matrix
    cdef int32_t *ancestor_depths  # by goal: with the goal before, if they have one root
    cdef int32_t *indptr
    cdef EdgeList edges

    def __init__(self, Lookup lookup not None, const int32_t[::1] sources, const int32_t[::1] goals):
        """The cells are checked flat indices, and the lookup has a finished hierarchy."""
        cdef Py_ssize_t goal
        self.lookup, self.goal_count, self.end_count = lookup, len(goals), len(goals) + len(sources)
        self.ends = <End *> allocate(self.end_count * sizeof(End))
        self.keys = <int64_t *> allocate(self.goal_count * sizeof(int64_t))
        self.columns = <int32_t *> allocate(self.goal_count * sizeof(int32_t))
        self.ancestor_depths = <int32_t *> allocate_zeros((self.goal_count + 1) * sizeof(int32_t))
        self.indptr = <int32_t *> allocate_zeros((self.end_count + lookup.node_count + 1) * sizeof(int32_t))
        for goal, (key, column) in enumerate(sorted([(self.key_of(goals[goal]), goal) for goal in range(len(goals))])):
            self.keys[goal], self.columns[goal] = key, column
        with nogil:
            self.link_ends(sources, goals)
            self.restrict_hierarchy()

    def __dealloc__(self):
        release(self.ends)
        release(self.keys)
        release(self.columns)
        release(self.ancestor_depths)
        release(self.indptr)
        release(self.edges.edges)

    cdef inline int64_t key_of(self, Py_ssize_t cell) noexcept nogil:
        """Sorts cells by their roots, and then in preorder."""
        cdef int64_t place = self.lookup.forest.places[cell] if self.lookup.forest.masks[cell] & IN_TREE else 0
        return <int64_t> tree_node_of(&self.lookup.forest, cell).root << 32 | place

    cdef inline Py_ssize_t first_goal_from(self, int64_t key) noexcept nogil:
        cdef Py_ssize_t low = 0, high = self.goal_count, middle
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.keys[middle] < key else (low, middle)
        return low

    cdef int link_ends(self, const int32_t[::1] sources, const int32_t[::1] goals) except -1 nogil:
        cdef WorkCounter counter = WorkCounter(0)
        cdef Py_ssize_t end, at
        cdef TreeNode tree_node
        cdef int32_t cell
        cdef View view
        record_nothing(&view)
        for end in range(self.end_count):
            cell = goals[self.columns[end]] if end < self.goal_count else sources[end - self.goal_count]
            tree_node = tree_node_of(&self.lookup.forest, cell)
            self.ends[end].cell, self.ends[end].depth = cell, tree_node.depth
            self.ends[end].root = cell_at(tree_node.root, self.lookup.cols)
            if 0 < end < self.goal_count and self.keys[end - 1] >> 32 == tree_node.root:
                self.ancestor_depths[end] = common_ancestor_depth(&self.lookup.forest, self.ends[end - 1].cell, cell)
            if self.lookup.nodes:
                poll_interrupt(&counter, self.lookup.look_from(tree_node.root, &self.edges, &view))
            for at in range(self.indptr[end], self.edges.count):
                self.edges.edges[at].length += self.lookup.metric.straight * tree_node.depth
            self.indptr[end + 1] = <int32_t> self.edges.count
        return 0

    cdef int restrict_hierarchy(self) except -1 nogil:
        """Append the nodes that the ends can climb to, in their order, and number them anew."""
        cdef Graph graph = self.lookup.hierarchy.graph
        cdef int32_t *numbers = <int32_t *> allocate_zeros(self.lookup.node_count * sizeof(int32_t))
        cdef WorkCounter counter = WorkCounter(0)
        cdef Py_ssize_t node, at
        try:
            for at in range(self.edges.count):
                numbers[self.edges.edges[at].to] = True
            self.node_count = self.end_count
            for node in range(self.lookup.node_count):
                if numbers[node]:
                    numbers[node] = <int32_t> self.node_count
                    for at in range(graph.indptr[node], graph.indptr[node + 1]):
                        numbers[graph.edges[at].to] = True
                        append_edge(&self.edges, graph.edges[at].to, graph.edges[at].via, graph.edges[at].length)
                        poll_interrupt(&counter, 4)
                    self.node_count += 1
                    self.indptr[self.node_count] = <int32_t> self.edges.count
            for at in range(self.edges.count):
                self.edges.edges[at].to = numbers[self.edges.edges[at].to]
                poll_interrupt(&counter, 2)
        finally:
            release(numbers)
        return 0

    def fill(self, Py_ssize_t first, rows):
        """Fill rows of the matrix, from that of source `first` on: float64 with diagonals, and else int32."""
        cdef Py_ssize_t count = len(rows), most_steps = min(self.lookup.rows, self.lookup.cols)
        cdef void *out = address(rows)
        cdef Batch batch
        memset(&batch, 0, sizeof(batch))
        try:
            batch.vectors = allocate_big((self.node_count + 1) * VECTOR_BYTES)
            batch.is_reached = <uint8_t *> allocate(self.node_count)
            batch.row = allocate(self.goal_count * sizeof(int64_t))
            if self.lookup.diagonal:
                batch.view.rays.lengths = <int32_t *> allocate(8 * most_steps * sizeof(int32_t))
                with nogil:
                    fill_rows[int64_t](self, &batch, first, count, <int64_t *> out)
            else:
                batch.view.windows.by_row = <Window *> allocate(self.lookup.rows * sizeof(Window))
                with nogil:
                    fill_rows[uint32_t](self, &batch, first, count, <uint32_t *> out)
        finally:
            release(batch.vectors)
            release(batch.is_reached)
            release(batch.row)
            release(batch.seen.edges)
            release(batch.view.rays.lengths)
            release(batch.view.windows.by_row)


cdef int sweep_hierarchy(
    ManyToMany table, Batch *batch, Py_ssize_t first, Py_ssize_t count, Length *vectors
) except -1 nogil:
    """Give each goal its lengths through the hierarchy, from `count` ends that begin with `first`."""
    cdef Py_ssize_t lanes = VECTOR_BYTES // sizeof(Length), node, at, lane
    cdef const Edge *edges = table.edges.edges
    cdef const int32_t *indptr = table.indptr
    cdef Length far = <Length> table.lookup.metric.far
    cdef Length own[MOST_SOURCES]
    for at in range(table.node_count * lanes):
        vectors[at] = far
    memset(batch.is_reached, False, table.node_count)
    for lane in range(count):
        vectors[(first + lane) * lanes + lane], batch.is_reached[first + lane] = 0, True
    for node in range(first, table.node_count):
        if batch.is_reached[node]:
            for at in range(indptr[node], indptr[node + 1]):
                min_plus_lanes(vectors + edges[at].to * lanes, vectors + node * lanes, <Length> edges[at].length)
                batch.is_reached[edges[at].to] = True
            poll_interrupt(&batch.counter, indptr[node + 1] - indptr[node])
    for node in range(table.node_count - 1, -1, -1):
        if table.goal_count <= node < table.end_count:
            continue
        for lane in range(lanes):
            own[lane] = vectors[node * lanes + lane]
        for at in range(indptr[node], indptr[node + 1]):
            min_plus_lanes(&own[0], vectors + edges[at].to * lanes, <Length> edges[at].length)
        for lane in range(lanes):
            vectors[node * lanes + lane] = own[lane]
        poll_interrupt(&batch.counter, 4 + indptr[node + 1] - indptr[node])
    return 0


cdef int mend_in_view(ManyToMany table, Batch *batch, End source, Length *row) except -1 nogil:
    cdef const Visibility *visibility = &table.lookup.visibility
    cdef Py_ssize_t cols = table.lookup.cols, goal
    cdef Metric metric = table.lookup.metric
    cdef View *view = &batch.view
    cdef End end
    if is_subgoal(visibility, source.root.row * cols + source.root.col):
        return 0
    batch.seen.count = 0
    poll_interrupt(&batch.counter, look_around(visibility, source.root, &batch.seen, view))
    for goal in range(
        table.first_goal_from(<int64_t> max(view.top, 0) * cols << 32),
        table.first_goal_from(<int64_t> min(view.bottom + 1, table.lookup.rows) * cols << 32),
    ):
        end = table.ends[goal]
        if is_in_view(visibility, view, source.root, end.root):
            row[goal] = <Length> (
                free_length(&metric, source.root, end.root) + metric.straight * (<int64_t> source.depth + end.depth)
            )
    return 0


cdef void mend_in_tree(ManyToMany table, End source, Length *row) noexcept nogil:
    cdef int64_t key = table.key_of(source.cell), depth = source.depth, step = table.lookup.metric.straight
    cdef Py_ssize_t begin = table.first_goal_from(key >> 32 << 32), middle = table.first_goal_from(key), goal
    cdef Py_ssize_t end = table.first_goal_from((key >> 32) + 1 << 32)
    cdef const int32_t *ancestor_depths = table.ancestor_depths
    cdef const End *goals = table.ends
    cdef int64_t least
    if middle < end:
        least = common_ancestor_depth(&table.lookup.forest, source.cell, goals[middle].cell)
        for goal in range(middle, end):
            row[goal] = <Length> (step * (depth + goals[goal].depth - 2 * least))
            least = min(least, ancestor_depths[goal + 1])
    if begin < middle:
        least = common_ancestor_depth(&table.lookup.forest, source.cell, goals[middle - 1].cell)
        for goal in range(middle - 1, begin - 1, -1):
            row[goal] = <Length> (step * (depth + goals[goal].depth - 2 * least))
            least = min(least, ancestor_depths[goal])


cdef int fill_rows(ManyToMany table, Batch *batch, Py_ssize_t first, Py_ssize_t count, Length *out) except -1 nogil:
    """`out` takes doubles in place of 64-bit lengths."""
    cdef Py_ssize_t lanes = VECTOR_BYTES // sizeof(Length), goal_count = table.goal_count, item, goal
    cdef Length *vectors = <Length *> (<char *> batch.vectors + -<size_t> batch.vectors % VECTOR_BYTES)
    cdef Length *row = <Length *> batch.row
    cdef Metric metric = table.lookup.metric
    cdef const int32_t *columns = table.columns
    first += goal_count
    for item in range(count):
        if item % lanes == 0:
            sweep_hierarchy(table, batch, first + item, min(lanes, count - item), vectors)
        for goal in range(goal_count):
            row[goal] = vectors[goal * lanes + item % lanes]
        mend_in_view(table, batch, table.ends[first + item], row)
        mend_in_tree(table, table.ends[first + item], row)
        for goal in range(goal_count):
            if Length is int64_t:
                (<double *> out)[columns[goal]] = cost_of(&metric, row[goal] if row[goal] != metric.far else NO_ROUTE)
            else:
                out[columns[goal]] = row[goal] if row[goal] != INT32_MAX else <uint32_t> NO_ROUTE
        out += goal_count
        poll_interrupt(&batch.counter, 4 * goal_count)
    return 0
