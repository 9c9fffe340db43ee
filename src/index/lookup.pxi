# Answers for pairs of cells, from the tables of an Index, which are trusted.
#
#     start --tree--> root --in view--> subgoal --hierarchy--> subgoal --in view--> root --tree--> goal
#
# Two cells of one tree need only forest.pxd. Two roots may be in plain view of each other, or have a staircase between
# them. Failing those, if there is no hierarchy, or a root sees too many subgoals, the caller must search.

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t

from core.grid cimport NO_ROUTE, Cell
from core.heap cimport Heap
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_big, release
from index.block_labels cimport (
    UNSEEN, BestEntries, Block, BlockLabels, Entrance, Hop, Waypoint, best_entries, first_hop, prefetch_block
)
from index.forest cimport Forest, TreeNode, common_ancestor_depth, tree_node_of
from index.graph cimport DIRECT, EdgeList, Metric, append_edge, cell_at, cost_of, free_length, metric_of, steps_of, widened
from index.hierarchy cimport Climb, Hierarchy, Meeting, meet, trace_meeting
from index.hub_labels cimport BestHub, HubLabels, best_hub, prefetch_labels, trace_to_hub
from index.landmarks cimport Landmarks
from index.staircase cimport draw_staircase, has_staircase
from index.unpacking cimport draw_hops, draw_nodes, draw_rise, draw_to
from index.visibility cimport View, Visibility, is_in_plain_view, is_subgoal, look_around, record_nothing, subgoal_number
from simd.intrinsics cimport prefetch

from mazefast._route import Route


cdef enum:
    UNKNOWN = -2  # only a search can tell
    NEAR = 300  # up to this distance, trying a staircase costs less than climbing the hierarchy
    LOOK_AHEAD = 6  # pairs between a prefetch and its use

NEEDS_SEARCH = <int> UNKNOWN

cdef object ARRAY_TYPE = np.ndarray, INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64)
cdef object ROUTE_TYPE = Route, new_object = object.__new__
cdef frozenset NUMPY_INTEGERS = frozenset([np.dtype(code).type for code in np.typecodes["AllInteger"]])

cdef enum Crossing:
    IN_PLAIN_VIEW
    BY_STAIRCASE
    BY_BLOCKS
    BY_HUB
    BY_CLIMBS

# How a pair of cells is joined.
ctypedef struct Plan:
    int64_t length  # or NO_ROUTE or UNKNOWN
    int32_t start_rise, goal_rise  # the steps that each end takes up its tree
    Crossing crossing  # how the rest goes
    BestEntries entries  # if BY_BLOCKS
    BestHub hub  # if BY_HUB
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


cdef Hierarchy hierarchy_of(dict tables, bint diagonal):
    cdef Py_ssize_t top_count = len(tables["table"]) if "table" in tables else tables["uncontracted"][0]
    return Hierarchy(
        graph_of(tables["indptr"], tables["edges"]),
        metric_of(diagonal),
        <const int32_t *> address(tables["cells"]),
        tables["masks"].shape[1],
        len(tables["nodes"]) - top_count,
        top_count,
        address(tables.get("table")),
        Landmarks(<const uint16_t *> address(tables.get("landmarks")), tables.get("landmark_shift", [0])[0]),
    )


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
    cdef HubLabels labels
    cdef BlockLabels blocks  # in place of the nodes, the hierarchy and its labels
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
            self.labels = HubLabels(graph_of(tables.get("label_indptr"), tables.get("label_edges")), self.node_count - 1)

    # Endpoints

    cdef inline Py_ssize_t open_index(self, int64_t row, int64_t col) noexcept nogil:
        """The flat index of an open cell, or else -1."""
        if 0 <= row < self.rows and 0 <= col < self.cols and self.forest.masks[row * self.cols + col]:
            return row * self.cols + col
        return -1

    cdef inline Py_ssize_t flat(self, cell) except -2:
        """The index of a tuple, list or array of two whole numbers that is an open cell, or else -1."""
        cdef Py_ssize_t index = -1
        if type(cell) is ARRAY_TYPE and cell.shape == (2,):
            cell = cell.tolist()
        if type(cell) is list and len(<list> cell) == 2:
            cell = tuple(<list> cell)
        if type(cell) is tuple and len(<tuple> cell) == 2:
            index = self.open_index(coordinate((<tuple> cell)[0]), coordinate((<tuple> cell)[1]))
        if self.forest.blocks and index >= 0:
            prefetch(self.forest.places + index)
        return index

    def indices(self, cells):
        """The flat indices of a list or (n, 2) integer array of cells, or None unless all are plainly open cells."""
        cdef Py_ssize_t item, worst = 0
        cdef WorkCounter counter = WorkCounter(0)
        cdef const int64_t[:, :] pairs
        cdef int32_t[::1] indices
        if type(cells) is list:
            indices = result = np.empty(len(cells), INT32)
            for item in range(indices.shape[0]):
                indices[item] = <int32_t> self.flat(cells[item])
                if indices[item] < 0:
                    return None
                poll_interrupt(&counter, 32)
            return result
        if type(cells) is not ARRAY_TYPE or cells.shape[1:] != (2,) or cells.dtype.kind not in "iu":
            return None
        pairs = cells if cells.dtype is INT64 and cells.flags.aligned else cells.astype(INT64)
        indices = result = np.empty(pairs.shape[0], INT32)
        with nogil:
            for item in range(pairs.shape[0]):
                indices[item] = <int32_t> self.open_index(pairs[item, 0], pairs[item, 1])
                worst |= indices[item]
                poll_interrupt(&counter, 4)
        return result if worst >= 0 else None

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
            return Scratch(self.node_count * (1 if self.labels.rows.edges else 2), self.metric.far)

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

    cdef int64_t cross_hierarchy(self, Cell start, Cell goal, Plan *plan, Scratch scratch, WorkCounter *counter) except? -3 nogil:
        cdef EdgeList *seen = scratch.seen
        cdef Cell[2] ends = [start, goal]
        cdef int side
        cdef View view
        record_nothing(&view)
        for side in range(2):
            seen[side].count = 0
            poll_interrupt(counter, self.look_from(ends[side].row * self.cols + ends[side].col, &seen[side], &view))
            if self.labels.rows.edges:
                poll_interrupt(counter, prefetch_labels(&self.labels, &seen[side]))
            elif seen[side].count > self.most_seen:
                return UNKNOWN
        if self.labels.rows.edges:
            plan.crossing, plan.hub = BY_HUB, best_hub(&self.labels, &seen[0], &seen[1], scratch.lengths, self.metric.far)
            return plan.hub.length if plan.hub.length < self.metric.far else NO_ROUTE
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
        cdef bint staircase_first = not self.diagonal and not self.labels.rows.edges and least <= NEAR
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

    def one_pair(self, start, goal, bint as_cost):
        """The steps or the cost between two cells, or NO_ROUTE or UNKNOWN. None unless both are plainly open cells."""
        cdef Py_ssize_t one = self.flat(start), other = self.flat(goal)
        cdef WorkCounter counter = WorkCounter(0)
        cdef Plan plan
        if one < 0 or other < 0:
            return None
        cdef Scratch scratch = self.borrow_scratch()
        if self.nodes or self.regions:
            with nogil:
                self.plan(one, other, &plan, scratch, &counter)
        else:  # quicker than giving up the GIL
            self.plan(one, other, &plan, scratch, &counter)
        self.give_back(scratch)
        if as_cost:
            return cost_of(&self.metric, plan.length)
        return steps_of(&self.metric, plan.length)

    def pairs(self, const int32_t[::1] starts, const int32_t[::1] goals, result):
        """Fill an array with int32 steps or float64 costs, for checked indices. Returns how many are UNKNOWN."""
        cdef Scratch scratch = self.borrow_scratch()
        cdef bint as_cost = result.dtype != INT32
        cdef void *answers = address(result)
        cdef Py_ssize_t count = len(result), item, side, cell, unknown = 0
        cdef WorkCounter counter = WorkCounter(0)
        cdef Plan plan
        with nogil:
            for item in range(count):
                # An answer from the forest is mostly two waits for memory: a cell's place, and then its tree node.
                if self.forest.blocks and item + 2 * LOOK_AHEAD < count:
                    for side in range(2):
                        cell = goals[item + 2 * LOOK_AHEAD] if side else starts[item + 2 * LOOK_AHEAD]
                        prefetch(self.forest.masks + cell)
                        prefetch(self.forest.places + cell)
                        cell = goals[item + LOOK_AHEAD] if side else starts[item + LOOK_AHEAD]
                        prefetch(self.forest.tree_nodes + self.forest.places[cell])
                self.plan(starts[item], goals[item], &plan, scratch, &counter)
                if as_cost:
                    (<double *> answers)[item] = cost_of(&self.metric, plan.length)
                else:
                    (<int32_t *> answers)[item] = <int32_t> steps_of(&self.metric, plan.length)
                unknown += plan.length == UNKNOWN
        self.give_back(scratch)
        return unknown

    # Routes

    def route(self, start_cell, goal_cell):
        """A shortest Route, or NO_ROUTE or UNKNOWN. None unless both are plainly open cells."""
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
        route = new_object(ROUTE_TYPE)
        route._cells, route._cost = ARRAY_TYPE((steps + 1, 2), INT32, block), cost_of(&self.metric, plan.length)
        return route

    cdef inline void draw_to_hub(self, int entry, Cell *last, Py_ssize_t stride) noexcept nogil:
        draw_hops(&self.blocks, first_hop(&self.blocks, &self.visibility, last[0], entry), last, stride)

    cdef int draw_crossing(
        self, Py_ssize_t start, Py_ssize_t goal, const Plan *plan, Cell *last, Scratch scratch, WorkCounter *counter
    ) except -1 nogil:
        cdef const BestHub *hub = &plan.hub
        if plan.crossing == BY_STAIRCASE:
            return draw_staircase(self.core, self.cols, start, goal, last, counter)
        if plan.crossing == BY_HUB:
            trace_to_hub(&self.labels, &scratch.seen[0], hub.hub, hub.start_length, &scratch.nodes[0])
            trace_to_hub(&self.labels, &scratch.seen[1], hub.hub, hub.length - hub.start_length, &scratch.nodes[1])
        elif plan.crossing == BY_CLIMBS:
            trace_meeting(&self.hierarchy, plan.meeting, scratch.climbs, scratch.nodes)
        if plan.crossing != IN_PLAIN_VIEW:
            last = draw_nodes(&self.hierarchy, &scratch.nodes[0], &scratch.nodes[1], last, counter)
        draw_to(last, cell_at(goal, self.cols), self.diagonal, 1)
        return 0
