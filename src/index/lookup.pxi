"""Answers for pairs of cells, from the tables of an Index.

    start --tree--> root --sight--> corner --hierarchy--> corner --sight--> root --tree--> goal

Two cells of one tree need only forest.pxd. Two roots may have a clear rectangle or a staircase between them. Failing
those, if there is no hierarchy, or a root sees too many corners, the caller must search. The tables are trusted.
"""

import numpy as np

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from index.couples cimport Couples, append, first_of, second_of
from index.forest cimport Forest, Twig, fork_depth, twig_of
from index.hierarchy cimport (
    DIRECT,
    Climb,
    Edge,
    Hierarchy,
    Meeting,
    ascend,
    edge_between,
    edge_toward,
    meet,
    reach,
    restart,
)
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport prefetch
from core.memory cimport allocate_zeros, release
from index.visibility cimport Sight, corner_at, is_clear, look_around, sight_of
from index.staircase cimport draw_staircase, has_staircase
from core.neighbour_mask cimport WAY_DOWN, WAY_LEFT, WAY_RIGHT, WAY_UP


cdef enum:
    NO_ROUTE = -1
    UNKNOWN = -2  # only a search can tell
    NEAR = 300  # up to this distance, trying a staircase costs less than the hierarchy
    LOOK_AHEAD = 6  # pairs between a prefetch and its use

NEEDS_SEARCH = <int> UNKNOWN

cdef object ARRAY_TYPE = np.ndarray
cdef frozenset NUMPY_INTEGERS = frozenset([np.dtype(code).type for code in np.typecodes["AllInteger"]])

cdef enum Crossing:
    STRAIGHT
    BY_HIERARCHY
    BY_STAIRCASE

# How a pair of cells is joined.
ctypedef struct Plan:
    int64_t steps
    int32_t start_rise, goal_rise  # the steps that each end takes up its tree
    Crossing crossing  # how the rest goes
    Meeting meeting  # if BY_HIERARCHY

# A route being written from its start.
ctypedef struct Pen:
    int32_t *last  # the (row, col) written last
    Py_ssize_t cols
    WorkCounter counter


@cython.final
@cython.internal
cdef class Scratch:
    """What one thread needs to search a hierarchy. Nothing in it has to be cleaned, even after an error."""

    cdef Climb one, other
    cdef Couples start_side, goal_side  # the corners in sight, and later a route's nodes

    def __cinit__(self, Py_ssize_t nodes):
        self.one.visits = self.other.visits = <int32_t *> allocate_zeros(nodes * sizeof(int32_t))

    def __dealloc__(self):
        release_lists(&self.one)
        release_lists(&self.other)
        release(self.one.visits)
        release(self.start_side.items)
        release(self.goal_side.items)


cdef void release_lists(Climb *climb) noexcept:
    release(climb.nodes.items)
    release(climb.steps.items)
    release(climb.tops.items)
    release(climb.waiting.items)


cdef const void *address(table) except? NULL:
    cdef const uint8_t[::1] raw = table.reshape(-1).view(np.uint8)
    return &raw[0] if len(raw) else NULL


cdef inline int64_t coordinate(number) except? -1:
    """-1 unless it is a whole number that fits."""
    cdef int overflow
    if type(number) is int or type(number) in NUMPY_INTEGERS:
        return PyLong_AsLongLongAndOverflow(number, &overflow)
    return -1


cdef inline int draw_to(Pen *pen, Py_ssize_t cell) except -1 nogil:
    """Cross a clear rectangle: first along the column, and then along the row."""
    cdef int32_t row = pen.last[0], col = pen.last[1]
    cdef int32_t end_row = <int32_t> cell // <int32_t> pen.cols, end_col = <int32_t> cell % <int32_t> pen.cols
    while row != end_row or col != end_col:
        if row != end_row:
            row += 1 if row < end_row else -1
        else:
            col += 1 if col < end_col else -1
        pen.last += 2
        pen.last[0], pen.last[1] = row, col
        poll_interrupt(&pen.counter, 1)
    return 0


@cython.final
cdef class Lookup:
    cdef dict tables  # keeps alive what the pointers below point into
    cdef Py_ssize_t rows, cols
    cdef Forest forest
    cdef const uint64_t *core
    cdef const int32_t *labels  # of the regions; only where there is no hierarchy
    cdef Sight sight
    cdef const int32_t *nodes  # by corner
    cdef Hierarchy hierarchy
    cdef Py_ssize_t most_seen  # from a cell that sees more corners than this, a search is quicker
    cdef list spare_scratch

    def __cinit__(self, dict tables not None, Py_ssize_t most_seen):
        self.tables = tables.copy()
        self.most_seen, self.spare_scratch = most_seen, []
        self.rows, self.cols = tables["ways"].shape
        self.forest.ways = <const uint8_t *> address(tables["ways"])
        self.forest.places = <const int32_t *> address(tables["places"])
        self.forest.twigs = <const Twig *> address(tables["twigs"])
        self.forest.spans = <const int32_t *> address(tables["spans"])
        self.forest.blocks = tables["spans"].shape[1]
        self.core = <const uint64_t *> address(tables["core"])
        if "labels" in tables:
            self.labels = <const int32_t *> address(tables["labels"])
            return
        self.sight = sight_of(tables["stops"], tables["bands"], tables["corners"], tables["corners_before"], self.cols)
        self.nodes = <const int32_t *> address(tables["nodes"])
        self.hierarchy.cells = <const int32_t *> address(tables["cells"])
        self.hierarchy.firsts = <const int32_t *> address(tables["firsts"])
        self.hierarchy.edges = <const Edge *> address(tables["edges"])
        self.hierarchy.table = <const uint32_t *> address(tables["table"])
        self.hierarchy.top_count = len(tables["table"])
        self.hierarchy.first_top = len(tables["nodes"]) - len(tables["table"])

    # Endpoints

    cdef inline bint is_open(self, int64_t row, int64_t col) noexcept nogil:
        return 0 <= row < self.rows and 0 <= col < self.cols and self.forest.ways[row * self.cols + col] != 0

    cdef inline Py_ssize_t flat(self, cell) except -2:
        """The index of a tuple, list or array of two whole numbers that is an open cell, or else -1."""
        cdef int64_t row = -1, col = -1
        if type(cell) is ARRAY_TYPE and cell.shape == (2,):
            cell = cell.tolist()
        if type(cell) is list and len(<list> cell) == 2:
            cell = tuple(<list> cell)
        if type(cell) is tuple and len(<tuple> cell) == 2:
            row, col = coordinate((<tuple> cell)[0]), coordinate((<tuple> cell)[1])
        if not self.is_open(row, col):
            return -1
        if self.forest.blocks:
            prefetch(self.forest.places + row * self.cols + col)
        return row * self.cols + col

    cdef inline Py_ssize_t index_of(self, const int32_t *cell) noexcept nogil:
        return cell[0] * self.cols + cell[1]

    def open_cells(self, const int64_t[:, :] cells):
        """A copy of the (n, 2) cells as int32, or None if any is not an open cell."""
        cdef Py_ssize_t item, good = 0
        cdef WorkCounter counter = WorkCounter(0)
        cdef int64_t row, col
        result = np.empty((len(cells), 2), np.int32)
        cdef int32_t[:, ::1] copied = result
        with nogil:
            for item in range(cells.shape[0]):
                row, col = cells[item, 0], cells[item, 1]
                good += self.is_open(row, col)
                copied[item, 0], copied[item, 1] = <int32_t> row, <int32_t> col
                poll_interrupt(&counter, 4)
        return result if good == len(cells) else None

    # Steps

    cdef inline Scratch borrow_scratch(self):
        """None where there is no node to climb to."""
        if not self.nodes:
            return None
        try:
            return self.spare_scratch.pop()
        except IndexError:
            return Scratch(self.hierarchy.first_top + self.hierarchy.top_count)

    cdef inline int give_back(self, Scratch scratch) except -1:
        if scratch is not None:
            self.spare_scratch.append(scratch)
        return 0

    cdef bint look_from(self, Py_ssize_t cell, Couples *seen, WorkCounter *counter) except -1 nogil:
        """Find the corners where a route from `cell` can enter the graph. False if they are too many."""
        cdef Py_ssize_t corner = corner_at(&self.sight, cell // self.cols, cell % self.cols)
        seen.count = 0
        if corner < 0:
            poll_interrupt(counter, look_around(&self.sight, cell, seen))
        else:
            append(seen, corner, 0)
        return seen.count <= self.most_seen

    cdef int climb_from(self, const Couples *seen, Climb *climb, WorkCounter *counter) except -1 nogil:
        cdef Py_ssize_t item
        restart(climb)
        for item in range(seen.count):
            reach(&self.hierarchy, climb, self.nodes[first_of(seen.items[item])], second_of(seen.items[item]), -1)
        ascend(&self.hierarchy, climb)
        return poll_interrupt(counter, climb.nodes.count * (16 + climb.tops.count))

    cdef int64_t cross(
        self, Py_ssize_t start, Py_ssize_t goal, Plan *plan, Scratch scratch, WorkCounter *counter
    ) except? -3 nogil:
        """The steps between two different core cells, or NO_ROUTE or UNKNOWN. Notes in the plan how they go."""
        cdef int64_t manhattan = llabs(start // self.cols - goal // self.cols)
        manhattan += llabs(start % self.cols - goal % self.cols)
        poll_interrupt(counter, manhattan)
        if self.labels and self.labels[start] != self.labels[goal]:
            return NO_ROUTE
        if not self.labels and is_clear(&self.sight, start, goal):
            return manhattan
        plan.crossing = BY_STAIRCASE
        if manhattan <= NEAR and has_staircase(self.core, self.cols, start, goal, counter):
            return manhattan
        if not self.labels and not self.nodes:
            return NO_ROUTE
        if (
            self.nodes
            and self.look_from(start, &scratch.start_side, counter)
            and self.look_from(goal, &scratch.goal_side, counter)
        ):
            self.climb_from(&scratch.start_side, &scratch.one, counter)
            self.climb_from(&scratch.goal_side, &scratch.other, counter)
            plan.crossing, plan.meeting = BY_HIERARCHY, meet(&self.hierarchy, &scratch.one, &scratch.other)
            return plan.meeting.steps if plan.meeting.steps < INT32_MAX else NO_ROUTE
        return manhattan if manhattan > NEAR and has_staircase(self.core, self.cols, start, goal, counter) else UNKNOWN

    cdef inline int plan(
        self, Py_ssize_t start, Py_ssize_t goal, Plan *plan, Scratch scratch, WorkCounter *counter
    ) except -1 nogil:
        cdef Twig one = twig_of(&self.forest, start), other = twig_of(&self.forest, goal)
        cdef int32_t fork = 0
        cdef int64_t across = 0
        plan.crossing = STRAIGHT
        if one.root == other.root:
            fork = one.depth if start == goal else fork_depth(&self.forest, start, goal)
        else:
            across = self.cross(one.root, other.root, plan, scratch, counter)
        plan.start_rise, plan.goal_rise = one.depth - fork, other.depth - fork
        plan.steps = across if across < 0 else across + plan.start_rise + plan.goal_rise
        return poll_interrupt(counter, 16)

    def one_pair(self, start, goal):
        """The steps between two cells, or if that takes a search, the two as an array.

        None unless both are plainly open cells.
        """
        cdef Py_ssize_t one = self.flat(start), other = self.flat(goal)
        cdef WorkCounter counter = WorkCounter(0)
        cdef Plan plan
        if one < 0 or other < 0:
            return None
        cdef Scratch scratch = self.borrow_scratch()
        if self.nodes or self.labels:
            with nogil:
                self.plan(one, other, &plan, scratch, &counter)
        else:  # quicker than giving up the GIL
            self.plan(one, other, &plan, scratch, &counter)
        self.give_back(scratch)
        if plan.steps == UNKNOWN:
            return np.array((divmod(one, self.cols), divmod(other, self.cols)), np.int32)
        return plan.steps

    def pairs(self, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals, int32_t[::1] steps):
        """Fill `steps` for checked cells. Returns how many are UNKNOWN."""
        cdef Scratch scratch = self.borrow_scratch()
        cdef Py_ssize_t item, soon, later, end, cell, unknown = 0
        cdef WorkCounter counter = WorkCounter(0)
        cdef Plan plan
        with nogil:
            for item in range(steps.shape[0]):
                # An answer from the forest is mostly two waits for memory: a cell's place, and then its twig.
                soon, later = item + LOOK_AHEAD, item + 2 * LOOK_AHEAD
                if self.forest.blocks and later < steps.shape[0]:
                    for end in range(2):
                        cell = self.index_of(&goals[later, 0] if end else &starts[later, 0])
                        prefetch(self.forest.ways + cell)
                        prefetch(self.forest.places + cell)
                        cell = self.index_of(&goals[soon, 0] if end else &starts[soon, 0])
                        prefetch(self.forest.twigs + self.forest.places[cell])
                self.plan(self.index_of(&starts[item, 0]), self.index_of(&goals[item, 0]), &plan, scratch, &counter)
                steps[item] = <int32_t> plan.steps
                unknown += plan.steps == UNKNOWN
        self.give_back(scratch)
        return unknown

    # Routes

    def route(self, start_cell, goal_cell):
        """The (n, 2) cells of a shortest route, or NO_ROUTE or UNKNOWN. None unless both are plainly open cells."""
        cdef Py_ssize_t start = self.flat(start_cell), goal = self.flat(goal_cell)
        if start < 0 or goal < 0:
            return None
        cdef Scratch scratch = self.borrow_scratch()
        cdef Pen pen = Pen(NULL, self.cols, WorkCounter(0))
        cdef int32_t[:, ::1] cells
        cdef Plan plan
        with nogil:
            self.plan(start, goal, &plan, scratch, &pen.counter)
        result = plan.steps
        if plan.steps >= 0:
            cells = result = np.empty((plan.steps + 1, 2), np.int32)
            with nogil:
                start = self.draw_rise(start, plan.start_rise, &cells[0, 0], 2, &pen.counter)
                goal = self.draw_rise(goal, plan.goal_rise, &cells[plan.steps, 0], -2, &pen.counter)
                pen.last = &cells[plan.start_rise, 0]
                if plan.crossing == BY_HIERARCHY:
                    self.list_waypoints(&plan.meeting, scratch)
                    self.draw_waypoints(&scratch.goal_side, &pen)
                if plan.crossing == BY_STAIRCASE:
                    draw_staircase(self.core, self.cols, start, goal, pen.last, &pen.counter)
                else:
                    draw_to(&pen, goal)
        self.give_back(scratch)
        return result

    cdef Py_ssize_t draw_rise(
        self, Py_ssize_t cell, Py_ssize_t steps, int32_t *cells, Py_ssize_t stride, WorkCounter *counter
    ) except -1 nogil:
        """Write `cell` and its next `steps` ancestors, `stride` apart. Returns the last."""
        cdef Py_ssize_t row = cell // self.cols, col = cell % self.cols, down, right, step
        cdef const uint8_t *ways = self.forest.ways
        cdef Py_ssize_t cols = self.cols
        cells[0], cells[1] = <int32_t> row, <int32_t> col
        for step in range(1, steps + 1):
            down = (ways[cell] & WAY_DOWN != 0) - (ways[cell] & WAY_UP != 0)
            right = (ways[cell] & WAY_RIGHT != 0) - (ways[cell] & WAY_LEFT != 0)
            row, col, cell = row + down, col + right, cell + down * cols + right
            cells[step * stride], cells[step * stride + 1] = <int32_t> row, <int32_t> col
            poll_interrupt(counter, 1)
        return cell

    cdef int list_waypoints(self, const Meeting *meeting, Scratch scratch) except -1 nogil:
        """Make `scratch.goal_side` the nodes of the route, each an edge from the next, with the goal's end first."""
        cdef Couples *goal_side = &scratch.goal_side
        cdef Couples *start_side = &scratch.start_side
        cdef int32_t one = trace(&scratch.one, meeting.one, start_side)
        cdef int32_t other = trace(&scratch.other, meeting.other, goal_side)
        cdef Py_ssize_t item
        while one != other:
            if one < other:
                one = edge_toward(&self.hierarchy, one, other).to
                append(start_side, 0, one)
            else:
                other = edge_toward(&self.hierarchy, other, one).to
                append(goal_side, 0, other)
        for item in range(start_side.count - 2, -1, -1):
            append(goal_side, 0, start_side.items[item])
        return 0

    cdef int draw_waypoints(self, Couples *stack, Pen *pen) except -1 nogil:
        """Go to each node on the stack in turn. Where the edge to it is a shortcut, its middle comes first."""
        cdef int32_t here = -1, onward, via
        while stack.count:
            onward = second_of(stack.items[stack.count - 1])
            via = DIRECT if here < 0 else edge_between(&self.hierarchy, here, onward).via
            if via == DIRECT:
                draw_to(pen, self.hierarchy.cells[onward])
                here = onward
                stack.count -= 1
            else:
                append(stack, 0, via)
            poll_interrupt(&pen.counter, 16)
        return 0


cdef int32_t trace(const Climb *climb, Py_ssize_t last, Couples *nodes) except -1 nogil:
    """Make `nodes` those of the climb that led to the visit `last`, lowest first. Returns the highest."""
    cdef Py_ssize_t visit = last, before = -1, item
    nodes.count = 0
    while visit != before:
        append(nodes, 0, first_of(climb.nodes.items[visit]))
        before, visit = visit, second_of(climb.nodes.items[visit])
    for item in range(nodes.count // 2):
        nodes.items[item], nodes.items[nodes.count - 1 - item] = nodes.items[nodes.count - 1 - item], nodes.items[item]
    return first_of(climb.nodes.items[last])
