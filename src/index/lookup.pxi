# Answers for pairs of cells, from the tables of an Index, which are trusted.
#
#     start --tree--> root --in view--> subgoal --hierarchy--> subgoal --in view--> root --tree--> goal
#
# Two cells of one tree need only forest.pxd. Two roots may be in plain view of each other, or have a staircase between
# them. Failing those, if there is no hierarchy, or a root sees too many subgoals, the caller must search.

cimport cython
from cpython.buffer cimport PyBUF_STRIDED_RO, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from core.grid cimport NO_ROUTE, Cell
from core.heap cimport Heap
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_big, release
from index.block_labels cimport (
    UNSEEN, BestEntries, Block, BlockLabels, Entrance, Hop, Waypoint, best_entries, first_hop, prefetch_block
)
from index.forest cimport Forest, TreeNode, common_ancestor_depth, tree_node_of
from index.graph cimport (
    DIRECT, EdgeList, Metric, append_edge, cell_at, cost_of, free_length, metric_of, steps_of, widened
)
from index.hierarchy cimport Climb, Hierarchy, Meeting, meet, trace_meeting
from index.staircase cimport draw_staircase, has_staircase
from index.unpacking cimport draw_hops, draw_nodes, draw_rise, draw_to
from index.visibility cimport (
    View, Visibility, is_in_plain_view, is_subgoal, look_around, record_nothing, subgoal_number
)
from simd.intrinsics cimport load_word, prefetch


cdef enum:
    UNKNOWN = -2  # only a search can tell
    NEAR = 300  # up to this distance, trying a staircase costs less than climbing the hierarchy
    LOOK_AHEAD = 6  # pairs between a prefetch and its use
    FEW_PAIRS = 2000  # too few to share among threads, if labels or trees answer them

NEEDS_SEARCH = <int> UNKNOWN

cdef object ARRAY_TYPE = np.ndarray, INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64), FLOAT64 = np.dtype(float)
cdef object new_object = object.__new__, new_array = np.empty
cdef frozenset NUMPY_INTEGERS = frozenset([np.dtype(code).type for code in np.typecodes["AllInteger"]])

cdef enum Crossing:
    IN_PLAIN_VIEW
    BY_STAIRCASE
    BY_BLOCKS
    BY_CLIMBS

# How a pair of cells is joined.
ctypedef struct Plan:
    int64_t length  # or NO_ROUTE or UNKNOWN
    int32_t start_rise, goal_rise  # the steps that each end takes up its tree
    Crossing crossing  # how the rest goes
    BestEntries entries  # if BY_BLOCKS
    Meeting meeting  # if BY_CLIMBS


@cython.final
@cython.internal
cdef class Scratch:
    """What one thread needs to search a hierarchy. Each array has the start's side, and then the goal's."""

    cdef int64_t *lengths  # `far` between queries
    cdef EdgeList seen[2]
    cdef Climb climbs[2]
    cdef Heap nodes[2]

    def __cinit__(self, Py_ssize_t length_count, int64_t far):
        cdef Py_ssize_t at
        with nogil:
            self.lengths = <int64_t *> allocate_big(length_count * sizeof(int64_t))
            for at in range(length_count):
                self.lengths[at] = far
        self.climbs[0].lengths, self.climbs[1].lengths = self.lengths, self.lengths + 1

    def __dealloc__(self):
        cdef int side
        release(self.lengths)
        for side in range(2):
            release(self.seen[side].edges)
            release(self.climbs[side].visits.edges)
            release(self.climbs[side].tops.edges)
            release(self.climbs[side].waiting.entries)
            release(self.nodes[side].entries)


cdef inline int64_t coordinate(number) except? -1:
    """-1 unless it is a whole number that fits."""
    cdef int overflow
    if type(number) is int or type(number) in NUMPY_INTEGERS:
        return PyLong_AsLongLongAndOverflow(number, &overflow)
    return -1


cdef inline int64_t integer_at(const char *place, Py_ssize_t size) noexcept nogil:
    """Of four bytes or eight, which need not be aligned."""
    cdef int32_t narrow
    if size == 8:
        return load_word(place)
    memcpy(&narrow, place, 4)
    return narrow


cdef inline Py_ssize_t count_of(cells) except -2:
    """The length of a list or of a 2-D integer array, and -1 for all else."""
    if type(cells) is list or type(cells) is ARRAY_TYPE and cells.ndim == 2 and cells.dtype.kind in "iu":
        return len(cells)
    return -1


cdef Hierarchy hierarchy_of(dict tables, bint diagonal):
    cdef Hierarchy hierarchy
    hierarchy.graph, hierarchy.metric = graph_of(tables["indptr"], tables["edges"]), metric_of(diagonal)
    hierarchy.cells, hierarchy.cols = <const int32_t *> address(tables["cells"]), tables["masks"].shape[1]
    hierarchy.top_count = len(tables["table"]) if "table" in tables else tables["uncontracted"][0]
    hierarchy.first_top, hierarchy.table = len(tables["nodes"]) - hierarchy.top_count, address(tables.get("table"))
    hierarchy.landmarks.lengths = <const uint16_t *> address(tables.get("landmarks"))
    hierarchy.landmarks.shift = tables.get("landmark_shift", [0])[0]
    return hierarchy


cdef BlockLabels block_labels_of(dict tables):
    return BlockLabels(
        <const Block *> address(tables["blocks"]),
        tables["blocks"].shape[1],
        <const Entrance *> address(tables["entrances"]),
        <const uint64_t *> address(tables["block_entries"]),
        <const Waypoint *> address(tables["waypoints"]),
        <const Hop *> address(tables["hops"]),
    )


@cython.final
cdef class Lookup:
    cdef dict tables  # keeps alive what the pointers below point into
    cdef Py_ssize_t rows, cols
    cdef readonly bint diagonal
    cdef Metric metric
    cdef Forest forest
    cdef const uint64_t *core
    cdef const int32_t *regions  # only where there is no hierarchy
    cdef Visibility visibility
    cdef const int32_t *nodes  # by subgoal
    cdef Py_ssize_t node_count
    cdef Hierarchy hierarchy
    cdef BlockLabels blocks  # in place of the nodes and the hierarchy
    cdef Py_ssize_t most_seen  # from a cell that sees more subgoals than this, a search is quicker than a climb
    cdef list spare_scratch

    def __cinit__(self, dict tables not None, bint diagonal, Py_ssize_t most_seen):
        self.tables, self.diagonal, self.metric = tables.copy(), diagonal, metric_of(diagonal)
        self.most_seen, self.spare_scratch = most_seen, []
        self.rows, self.cols = tables["masks"].shape
        self.forest = Forest(
            <const uint8_t *> address(tables["masks"]),
            <const int32_t *> address(tables["places"]),
            <const TreeNode *> address(tables["tree_nodes"]),
            <const int32_t *> address(tables["spans"]),
            tables["spans"].shape[1],
        )
        self.core = <const uint64_t *> address(tables["core"])
        self.regions = <const int32_t *> address(tables.get("regions"))
        if self.regions:
            return
        self.visibility = visibility_of(tables)
        self.node_count = tables["subgoals_before"][len(tables["subgoals_before"]) - 1]
        if "blocks" in tables:
            self.blocks = block_labels_of(tables)
        else:
            self.nodes, self.hierarchy = <const int32_t *> address(tables["nodes"]), hierarchy_of(tables, diagonal)

    # Endpoints

    cdef inline Py_ssize_t open_index(self, int64_t row, int64_t col) noexcept nogil:
        """The flat index of an open cell, or else -1."""
        if 0 <= row < self.rows and 0 <= col < self.cols and self.forest.masks[row * self.cols + col]:
            return row * self.cols + col
        return -1

    cdef inline Py_ssize_t flat(self, cell) except -2:
        """The index of a tuple, list or array of two whole numbers that is an open cell, or else -1."""
        cdef Py_ssize_t index = -1
        if type(cell) is ARRAY_TYPE and cell.ndim == 1 and len(cell) == 2:
            cell = cell.tolist()
        if type(cell) is list and len(<list> cell) == 2:
            cell = tuple(<list> cell)
        if type(cell) is tuple and len(<tuple> cell) == 2:
            index = self.open_index(coordinate((<tuple> cell)[0]), coordinate((<tuple> cell)[1]))
        if self.forest.blocks and index >= 0:
            prefetch(self.forest.places + index)
        return index

    cdef bint read_cells(self, cells, int32_t *indices, Py_ssize_t count) except -1:
        """Write the flat indices of so many cells, as `count_of` found. False unless all are plainly open cells."""
        cdef WorkCounter counter = WorkCounter(0)
        cdef Py_ssize_t item
        cdef Py_buffer view
        cdef const char *row
        if type(cells) is list:
            for item in range(count):
                indices[item] = <int32_t> self.flat(cells[item])
                if indices[item] < 0:
                    return False
                poll_interrupt(&counter, 32)
            return True
        if cells.dtype is not INT64 and cells.dtype is not INT32:
            cells = cells.astype(INT64)
        PyObject_GetBuffer(cells, &view, PyBUF_STRIDED_RO)
        try:
            if view.ndim != 2 or view.shape[0] != count or view.shape[1] != 2:
                return False
            with nogil:
                for item in range(count):
                    row = <const char *> view.buf + item * view.strides[0]
                    indices[item] = <int32_t> self.open_index(
                        integer_at(row, view.itemsize), integer_at(row + view.strides[1], view.itemsize)
                    )
                    if indices[item] < 0:
                        return False
                    poll_interrupt(&counter, 4)
            return True
        finally:
            PyBuffer_Release(&view)

    def indices(self, cells):
        """The flat indices of a list or (n, 2) integer array of cells, or None unless all are plainly open cells."""
        cdef Py_ssize_t count = count_of(cells)
        if count < 0:
            return None
        result = new_array(count, INT32)
        return result if self.read_cells(cells, <int32_t *> address(result), count) else None

    # Lengths

    cdef inline Scratch borrow_scratch(self):
        """None where there is no node to climb to. One whose call fails is never given back."""
        if not self.node_count:
            return None
        try:
            return self.spare_scratch.pop()
        except IndexError:
            if self.blocks.blocks:
                return Scratch(self.node_count, <int64_t> UNSEEN << 32)
            return Scratch(2 * self.node_count, self.metric.far)

    cdef inline int give_back(self, Scratch scratch) except -1:
        if scratch is not None:
            self.spare_scratch.append(scratch)
        return 0

    cdef int64_t look_from(self, Py_ssize_t cell, EdgeList *seen, View *view) except -1 nogil:
        """Append an edge to each node at which a route from a core cell can enter the hierarchy. Returns the work."""
        cdef Py_ssize_t first = seen.count, item
        cdef int64_t work = 1
        if is_subgoal(&self.visibility, cell):
            append_edge(seen, subgoal_number(&self.visibility, cell), DIRECT, 0)
        else:
            work = look_around(&self.visibility, cell_at(cell, self.cols), seen, view)
        for item in range(first, seen.count):
            seen.edges[item].to = self.nodes[seen.edges[item].to]
        return work

    cdef int64_t cross_hierarchy(
        self, Cell start, Cell goal, Plan *plan, Scratch scratch, WorkCounter *counter
    ) except? -3 nogil:
        cdef EdgeList *seen = scratch.seen
        cdef Cell ends[2]
        cdef int side
        cdef View view
        record_nothing(&view)
        ends[0], ends[1] = start, goal
        for side in range(2):
            seen[side].count = 0
            poll_interrupt(counter, self.look_from(ends[side].row * self.cols + ends[side].col, &seen[side], &view))
            if seen[side].count > self.most_seen:
                return UNKNOWN
        plan.crossing = BY_CLIMBS
        meet(&self.hierarchy, ends, seen, scratch.climbs, &plan.meeting, counter)
        return plan.meeting.length if plan.meeting.length < self.metric.far else NO_ROUTE

    cdef inline int64_t cross_blocks(self, Cell start, Cell goal, Plan *plan, Scratch scratch) noexcept nogil:
        prefetch_block(&self.blocks, start)
        prefetch_block(&self.blocks, goal)
        if is_in_plain_view(&self.visibility, start, goal):
            return free_length(&self.metric, start, goal)
        plan.crossing = BY_BLOCKS
        plan.entries = best_entries(&self.blocks, start, goal, <uint64_t *> scratch.lengths)
        return widened(plan.entries.length) if plan.entries.length < UNSEEN else NO_ROUTE

    cdef int64_t cross_core(
        self, Py_ssize_t start, Py_ssize_t goal, Plan *plan, Scratch scratch, WorkCounter *counter
    ) except? -3 nogil:
        """The length between two different core cells, or NO_ROUTE or UNKNOWN. Notes in the plan how it goes."""
        cdef Cell one = cell_at(start, self.cols), other = cell_at(goal, self.cols)
        cdef int64_t least = free_length(&self.metric, one, other), length = UNKNOWN
        cdef bint staircase_first = not self.diagonal and least <= NEAR
        poll_interrupt(counter, least >> 30 if self.diagonal else least)
        if self.blocks.blocks:
            poll_interrupt(counter, 256)
            return self.cross_blocks(one, other, plan, scratch)
        if self.regions and self.regions[start] != self.regions[goal]:
            return NO_ROUTE
        if not self.regions and is_in_plain_view(&self.visibility, one, other):
            return least
        if not self.regions and not self.nodes:
            return NO_ROUTE
        plan.crossing = BY_STAIRCASE
        if staircase_first and has_staircase(self.core, self.cols, start, goal, counter):
            return least
        if self.nodes:
            length = self.cross_hierarchy(one, other, plan, scratch, counter)
        if length == UNKNOWN and not self.diagonal and not staircase_first:
            return least if has_staircase(self.core, self.cols, start, goal, counter) else UNKNOWN
        return length

    cdef inline int plan(
        self, Py_ssize_t start, Py_ssize_t goal, Plan *plan, Scratch scratch, WorkCounter *counter
    ) except -1 nogil:
        cdef TreeNode one = tree_node_of(&self.forest, start), other = tree_node_of(&self.forest, goal)
        cdef int32_t ancestor_depth = 0
        plan.crossing, plan.length = IN_PLAIN_VIEW, 0
        if one.root == other.root:
            ancestor_depth = common_ancestor_depth(&self.forest, start, goal)
        else:
            plan.length = self.cross_core(one.root, other.root, plan, scratch, counter)
        plan.start_rise, plan.goal_rise = one.depth - ancestor_depth, other.depth - ancestor_depth
        if plan.length >= 0:
            plan.length += self.metric.straight * plan.start_rise + self.metric.straight * plan.goal_rise
        return poll_interrupt(counter, 16)

    def answer(self, starts, goals, bint as_cost):
        """What `Index.steps` or `Index.costs` gives, by a quick way for small jobs on plainly open cells, or else None.

        For a single pair, it may also be the object NEEDS_SEARCH.
        """
        cdef Py_ssize_t start = self.flat(starts), goal = self.flat(goals)
        if start < 0 or goal < 0:
            return self.few_pairs(starts, goals, as_cost) if not self.nodes and not self.regions else None
        cdef Scratch scratch = self.borrow_scratch()
        cdef WorkCounter counter = WorkCounter(0)
        cdef Plan plan
        if self.nodes or self.regions:
            with nogil:
                self.plan(start, goal, &plan, scratch, &counter)
        else:  # quicker than giving up the GIL
            self.plan(start, goal, &plan, scratch, &counter)
        self.give_back(scratch)
        if plan.length == UNKNOWN:
            return NEEDS_SEARCH
        if as_cost:
            return cost_of(&self.metric, plan.length)
        return steps_of(&self.metric, plan.length)

    cdef object few_pairs(self, starts, goals, bint as_cost):
        cdef int32_t first[FEW_PAIRS]
        cdef int32_t last[FEW_PAIRS]
        cdef Py_ssize_t count = count_of(starts)
        if not 0 <= count <= FEW_PAIRS or count != count_of(goals):
            return None
        if not self.read_cells(starts, first, count) or not self.read_cells(goals, last, count):
            return None
        result = new_array(count, FLOAT64 if as_cost else INT32)
        self.measure_pairs(first, last, count, address(result), as_cost)
        return result

    def pairs(self, starts, goals, result):
        """Fill an array with int32 steps or float64 costs, for checked indices. Returns how many are UNKNOWN."""
        return self.measure_pairs(
            <int32_t *> address(starts), <int32_t *> address(goals), len(result), address(result), result.dtype != INT32
        )

    cdef Py_ssize_t measure_pairs(
        self, const int32_t *starts, const int32_t *goals, Py_ssize_t count, void *answers, bint as_cost
    ) except -1:
        cdef Scratch scratch = self.borrow_scratch()
        cdef Py_ssize_t item, unknown = 0
        cdef WorkCounter counter = WorkCounter(0)
        cdef Plan plan
        with nogil:
            for item in range(count):
                if item + 2 * LOOK_AHEAD < count:
                    self.look_ahead(starts + item)
                    self.look_ahead(goals + item)
                self.plan(starts[item], goals[item], &plan, scratch, &counter)
                if as_cost:
                    (<double *> answers)[item] = cost_of(&self.metric, plan.length)
                else:
                    (<int32_t *> answers)[item] = <int32_t> steps_of(&self.metric, plan.length)
                unknown += plan.length == UNKNOWN
        self.give_back(scratch)
        return unknown

    cdef inline void look_ahead(self, const int32_t *cells) noexcept nogil:
        """Fetch what later pairs will wait for: a cell's place and then its tree node, or its block's label."""
        if self.blocks.blocks:
            prefetch(self.visibility.clearances.bytes + 4 * <Py_ssize_t> cells[2])
            prefetch_block(&self.blocks, cell_at(cells[1], self.cols))
        elif self.forest.blocks:
            prefetch(self.forest.masks + cells[2 * LOOK_AHEAD])
            prefetch(self.forest.places + cells[2 * LOOK_AHEAD])
            prefetch(self.forest.tree_nodes + self.forest.places[cells[LOOK_AHEAD]])

    # Routes

    def route(self, start_cell, goal_cell, route_type):
        """A shortest route, or NO_ROUTE or UNKNOWN. None unless both are plainly open cells."""
        cdef Py_ssize_t start = self.flat(start_cell), goal = self.flat(goal_cell), steps
        if start < 0 or goal < 0:
            return None
        cdef Scratch scratch = self.borrow_scratch()
        cdef WorkCounter counter = WorkCounter(0)
        cdef Cell *cells
        cdef Plan plan
        with nogil:
            self.plan(start, goal, &plan, scratch, &counter)
        if plan.length < 0:
            self.give_back(scratch)
            return plan.length
        steps = steps_of(&self.metric, plan.length)
        block = PyBytes_FromStringAndSize(NULL, (steps + 1) * sizeof(Cell))
        cells = <Cell *> PyBytes_AS_STRING(block)
        with nogil:
            start = draw_rise(self.forest.masks, self.cols, start, plan.start_rise, cells, 1, &counter)
            goal = draw_rise(self.forest.masks, self.cols, goal, plan.goal_rise, cells + steps, -1, &counter)
            if plan.crossing == BY_BLOCKS:
                self.draw_to_hub(plan.entries.entries[0], cells + plan.start_rise, 1)
                self.draw_to_hub(plan.entries.entries[1], cells + steps - plan.goal_rise, -1)
            else:
                self.draw_crossing(start, goal, &plan, cells + plan.start_rise, scratch, &counter)
        self.give_back(scratch)
        route = new_object(route_type)
        route._cells, route._cost = ARRAY_TYPE((steps + 1, 2), INT32, block), cost_of(&self.metric, plan.length)
        return route

    cdef inline void draw_to_hub(self, int entry, Cell *last, Py_ssize_t stride) noexcept nogil:
        draw_hops(&self.blocks, first_hop(&self.blocks, &self.visibility, last[0], entry), last, stride)

    cdef int draw_crossing(
        self, Py_ssize_t start, Py_ssize_t goal, const Plan *plan, Cell *last, Scratch scratch, WorkCounter *counter
    ) except -1 nogil:
        if plan.crossing == BY_STAIRCASE:
            return draw_staircase(self.core, self.cols, start, goal, last, counter)
        if plan.crossing == BY_CLIMBS:
            trace_meeting(&self.hierarchy, plan.meeting, scratch.climbs, scratch.nodes)
        if plan.crossing != IN_PLAIN_VIEW:
            last = draw_nodes(&self.hierarchy, &scratch.nodes[0], &scratch.nodes[1], last, counter)
        draw_to(last, cell_at(goal, self.cols), self.diagonal, 1)
        return 0
