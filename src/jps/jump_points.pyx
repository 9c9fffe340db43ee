"""Shortest 8-connected routes that cut no corner, by jump point search (Harabor and Grastien, 2011 and 2014).

Of all shortest routes it is enough to follow those that take each diagonal step as early as they can. Such a route
leaves a straight run only where a wall beside it has just ended, at a jump point, so A* need queue no other cell:

    . . # # . .        a ray from `s` skips to `j`, where the route may go on, turn up, or turn up and right;
    s - - - j .        a diagonal run sends a ray along each of its two sides from every cell
    . . . . . .

A ray reads its 56 cells from three words (jump_planes.pxd). One that finds nothing in them queues its last cell, so
on open ground the search stays near the route rather than scanning to the edge of the map.

Lengths are integers, so ties are exact. The queue (jump_queue.pxd) orders estimates only to a sixteenth of a step;
a cell that is later reached by a shorter way is queued again, and the search ends once no bucket can beat the goal.
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs

from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport lowest_bit
from jps.jump_planes cimport RIGHT, Plane, bit_of, bits_from, pack_planes
from jps.jump_queue cimport BUCKETS, Node, Queue, clear, pop, push, reserve
from core.memory cimport allocate_zeros, release

import numpy as np


cdef enum:
    # DIAGONAL / STRAIGHT is a convergent of √2, near enough to order the routes of any grid as √2 itself does.
    STRAIGHT = 543339720
    DIAGONAL = 768398401
    BUCKET_SHIFT = 25

    # A step raises an estimate by at most twice its length, so a run and then a ray stay within the queue's SPAN.
    RAY_CELLS = 56
    RUN_CELLS = 32
    MOST_PUSHES = 4 + 4 * 2 * RUN_CELLS

    # Headings 0 to 3 are straight, as in jump_planes.pxd; 4 + h lies between h and the next one clockwise.
    FIRST_DIAGONAL = 4
    NO_HEADING = 8
    HEADING_BITS = 3

cdef int64_t[8] ROW_STEP = [0, 1, 0, -1, 1, 1, -1, -1]
cdef int64_t[8] COL_STEP = [1, 0, -1, 0, 1, -1, -1, 1]
cdef uint64_t BASE_LIMIT = 1ULL << 62  # so a stale label reads as at least -BASE_LIMIT, which is above every true one

# ONWARD[heading of arrival][the 3 x 3 open cells around] has a bit for each heading worth leaving by.
cdef uint8_t[NO_HEADING + 1][512] ONWARD


cdef bint is_open(int around, int heading) noexcept:
    return around >> (4 + 3 * ROW_STEP[heading] + COL_STEP[heading]) & 1


cdef int onward_headings(int arrival, int around) noexcept:
    cdef int legal = 0, wanted = 1 << arrival, one, other, between
    for one in range(4):
        other, between = (one + 1) % 4, FIRST_DIAGONAL + one
        legal |= is_open(around, one) << one
        legal |= (is_open(around, one) and is_open(around, other) and is_open(around, between)) << between
        if arrival == between:
            wanted |= 1 << one | 1 << other
        elif arrival == one and not is_open(around, FIRST_DIAGONAL + other):
            wanted |= 1 << other | 1 << between
        elif arrival == other and not is_open(around, FIRST_DIAGONAL + (one + 3) % 4):
            wanted |= 1 << one | 1 << between
    return legal if arrival == NO_HEADING else legal & wanted


cdef void tabulate_onward() noexcept:
    cdef int arrival, around
    for arrival in range(NO_HEADING + 1):
        for around in range(512):
            ONWARD[arrival][around] = onward_headings(arrival, around)


tabulate_onward()


# A cell's label is its length from the start, shifted, with the heading it was reached by below. It is stored plus
# `base`, which each search moves past all that it stored: older labels then wrap round to huge, and need no cleaning.
ctypedef struct State:
    Plane planes[4]
    uint64_t *labels
    int64_t stride
    uint64_t base
    int64_t goal_row, goal_col
    int64_t goal_bits[4]
    Queue queue


cdef inline uint64_t label_of(const State *state, int64_t row, int64_t col) noexcept nogil:
    return state.labels[row * state.stride + col] - state.base


cdef inline uint64_t estimate(const State *state, int64_t row, int64_t col) noexcept nogil:
    """The length to the goal if there were no walls."""
    cdef int64_t rows = llabs(row - state.goal_row), cols = llabs(col - state.goal_col)
    return (rows + cols) * STRAIGHT - min(rows, cols) * (2 * STRAIGHT - DIAGONAL)


cdef inline bint improve(State *state, int64_t row, int64_t col, uint64_t length, int heading) noexcept nogil:
    """Label the cell, unless it has been reached by a way as short."""
    if label_of(state, row, col) >> HEADING_BITS <= length:
        return False
    state.labels[row * state.stride + col] = state.base + (length << HEADING_BITS | heading)
    return True


cdef inline void enqueue(State *state, int64_t row, int64_t col, uint64_t length, int heading) noexcept nogil:
    push(&state.queue, length + estimate(state, row, col) >> BUCKET_SHIFT, length << HEADING_BITS | heading, row, col)


cdef inline int open_around(const State *state, int64_t row, int64_t col) noexcept nogil:
    """The 3 x 3 cells around one, as 9 bits in reading order."""
    cdef const Plane *plane = &state.planes[RIGHT]
    cdef int64_t bit = bit_of(plane, row, col - 1)
    return bits_from(plane, bit, -1) & 7 | (bits_from(plane, bit, 0) & 7) << 3 | (bits_from(plane, bit, 1) & 7) << 6


cdef inline uint64_t wall_ends(uint64_t line) noexcept nogil:
    return line & ~(line << 1)


cdef inline void cast_ray(State *state, int64_t row, int64_t col, uint64_t length, int heading) noexcept nogil:
    """Queue the first jump point straight ahead, or the goal, unless a wall comes first."""
    cdef const Plane *plane = &state.planes[heading]
    cdef int64_t bit = bit_of(plane, row, col)
    cdef uint64_t ahead = bits_from(plane, bit, 0)
    cdef uint64_t stops = ~ahead | wall_ends(bits_from(plane, bit, -1)) | wall_ends(bits_from(plane, bit, 1))
    cdef uint64_t cells = min(<uint64_t> lowest_bit(stops & ~1ULL | 1ULL << RAY_CELLS),
                              <uint64_t> (state.goal_bits[heading] - bit))
    if ahead >> cells & 1:
        row += <int64_t> cells * ROW_STEP[heading]
        col += <int64_t> cells * COL_STEP[heading]
        length += cells * STRAIGHT
        if improve(state, row, col, length, heading):
            enqueue(state, row, col, length, heading)


cdef inline int run_diagonally(State *state, int64_t row, int64_t col, uint64_t length, int heading) noexcept nogil:
    """Take a diagonal step that is known to be legal, and all that follow it. Returns how many."""
    cdef int steps
    for steps in range(1, RUN_CELLS + 1):
        row += ROW_STEP[heading]
        col += COL_STEP[heading]
        length += DIAGONAL
        if not improve(state, row, col, length, heading):
            break
        if steps == RUN_CELLS:
            enqueue(state, row, col, length, heading)
            break
        cast_ray(state, row, col, length, heading - FIRST_DIAGONAL)
        cast_ray(state, row, col, length, (heading + 1) & 3)
        if not ONWARD[heading][open_around(state, row, col)] >> heading & 1:
            break
    return steps


cdef int explore(State *state, int64_t row, int64_t col, WorkCounter *counter) except -1 nogil:
    """Label cells from the start outward, until the goal's label is final. Returns whether it has one."""
    cdef Node node
    cdef uint64_t length = 0, best
    cdef int arrival = NO_HEADING, onward, heading, work
    clear(&state.queue, estimate(state, row, col) >> BUCKET_SHIFT)
    improve(state, row, col, 0, 0)
    while True:
        reserve(&state.queue, MOST_PUSHES)
        onward, work = ONWARD[arrival][open_around(state, row, col)], 1
        while onward:
            heading = lowest_bit(onward)
            onward &= onward - 1
            if heading < FIRST_DIAGONAL:
                cast_ray(state, row, col, length, heading)
            else:
                work += run_diagonally(state, row, col, length, heading)
        poll_interrupt(counter, 16 * work)
        best = label_of(state, state.goal_row, state.goal_col) >> HEADING_BITS
        while True:
            if not state.queue.waiting or best < state.queue.bucket << BUCKET_SHIFT:
                return best < -BASE_LIMIT >> HEADING_BITS
            node = pop(&state.queue)
            row, col, length, arrival = node.row, node.col, node.label >> HEADING_BITS, node.label & 7
            if node.label == label_of(state, row, col) and length + estimate(state, row, col) < best:
                break


ctypedef struct Steps:
    int64_t straight, diagonal


cdef int trace(const State *state, Steps *steps, int32_t *end, WorkCounter *counter) except -1 nogil:
    """Count the steps back from the goal, and unless `end` is NULL, write the cells backwards from there."""
    cdef int64_t row = state.goal_row, col = state.goal_col
    cdef uint64_t label = label_of(state, row, col), length = label >> HEADING_BITS
    cdef int heading = 0
    steps[0] = Steps(0, 0)
    while True:
        if end != NULL:
            end -= 2
            end[0], end[1] = <int32_t> row, <int32_t> col
        if length == 0:
            return 0
        label = label_of(state, row, col)
        if label >> HEADING_BITS == length:  # otherwise a ray passed over this cell
            heading = label & 7
        row -= ROW_STEP[heading]
        col -= COL_STEP[heading]
        steps.straight += heading < FIRST_DIAGONAL
        steps.diagonal += heading >= FIRST_DIAGONAL
        length -= STRAIGHT if heading < FIRST_DIAGONAL else DIAGONAL
        poll_interrupt(counter, 4)


cdef inline double cost_of(Steps steps) noexcept nogil:
    return steps.straight + steps.diagonal * sqrt(2)


@cython.final
cdef class Planes:
    """A snapshot of the walls, packed. Any number of searches may share it."""

    cdef Plane planes[4]
    cdef int64_t rows, cols

    def __cinit__(self, const uint8_t[:, ::1] walls):
        self.rows, self.cols = walls.shape[0], walls.shape[1]
        with nogil:
            pack_planes(self.planes, &walls[0, 0], self.rows, self.cols)

    def __dealloc__(self):
        for heading in range(4):
            release(self.planes[heading].bits)


@cython.final
cdef class Search:
    """The scratch space for one thread's searches on one maze. Every cell passed to it must lie on the grid."""

    cdef Planes maze
    cdef State state

    def __cinit__(self, Planes maze not None):
        self.maze = maze
        self.state.planes = maze.planes
        self.state.stride = maze.cols | 1  # a power of two would put a whole column in one cache set

    def __dealloc__(self):
        release(self.state.labels)
        release(self.state.queue.nodes)

    cdef int forget(self) except -1 nogil:
        """Make every label stale."""
        cdef State *state = &self.state
        cdef uint64_t spent = (state.queue.bucket + BUCKETS) << BUCKET_SHIFT + HEADING_BITS
        if state.labels != NULL and spent < BASE_LIMIT - state.base:
            state.base += spent
            return 0
        release(state.labels)
        state.labels, state.base = NULL, 1
        state.labels = <uint64_t *> allocate_zeros(self.maze.rows * state.stride * sizeof(uint64_t))
        return 0

    cdef int find(self, int row, int col, int goal_row, int goal_col, Steps *steps, WorkCounter *counter) except -1 nogil:
        """Whether there is a route; if so, `steps` counts it."""
        cdef State *state = &self.state
        cdef int heading
        if not open_around(state, row, col) & open_around(state, goal_row, goal_col) & 0b000_010_000:
            return False
        self.forget()
        state.goal_row, state.goal_col = goal_row, goal_col
        for heading in range(4):
            state.goal_bits[heading] = bit_of(&state.planes[heading], goal_row, goal_col)
        if not explore(state, row, col, counter):
            return False
        trace(state, steps, NULL, counter)
        return True

    def route(self, int row, int col, int goal_row, int goal_col):
        """The (n, 2) cells of a shortest route and its length, or None."""
        cdef WorkCounter counter = WorkCounter(0)
        cdef Steps steps
        cdef bint found
        with nogil:
            found = self.find(row, col, goal_row, goal_col, &steps, &counter)
        if not found:
            return None
        cells = np.empty((steps.straight + steps.diagonal + 1, 2), np.int32)
        cdef int32_t[:, ::1] view = cells
        with nogil:
            trace(&self.state, &steps, &view[0, 0] + 2 * view.shape[0], &counter)
        return cells, cost_of(steps)

    def measure(self, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals, double[::1] lengths):
        """Write the length of each shortest route, or -1 if there is none or an end is on a wall."""
        cdef WorkCounter counter = WorkCounter(0)
        cdef Steps steps
        cdef Py_ssize_t i
        with nogil:
            for i in range(lengths.shape[0]):
                if self.find(starts[i, 0], starts[i, 1], goals[i, 0], goals[i, 1], &steps, &counter):
                    lengths[i] = cost_of(steps)
                else:
                    lengths[i] = -1
                poll_interrupt(&counter, 64)
