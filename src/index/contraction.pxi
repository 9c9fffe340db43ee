"""Makes a graph into the hierarchy that hierarchy.pxd searches.

Nodes are taken out one at a time, the least important first. Where the only shortest route between two neighbours led
through the node, a shortcut takes its place. The edges that a node has left when it goes all lead to later ones.

    a --2-- v --3-- b      becomes      a ----5---- b      unless a small search finds a witness:
                                                           another route from a to b of at most 5 steps

Each round sweeps the nodes in reading order, which keeps the searches in the cache, and takes out those that score
best, no two of them neighbours. Work is counted and not timed, so that the result is the same on every machine.
"""

import numpy as np

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from index.couples cimport Couples, append, first_of, pop_least, push, second_of
from index.hierarchy cimport DIRECT, Edge
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, allocate_zeros, release, resize


cdef enum:
    SCORES = 4096  # higher ones count as equal
    ROUND_SHARE = 8  # a round tries one node in so many
    WITNESS_SETTLES = 200  # a witness that is missed costs a needless shortcut, never a wrong answer

ctypedef struct Node:
    Py_ssize_t first  # of its edges, in the pool
    int32_t degree, room
    int32_t steps  # from the source of the witness search, INT32_MAX where that has not come
    int32_t wanted  # the most steps that a witness to this node may have, 0 if none is sought

ctypedef struct Standing:
    int32_t price  # of taking it out, when that was last tried
    int32_t level  # the longest climb that ends at it
    int32_t disturbed  # the last round in which a neighbour went
    int32_t rank


cdef inline int32_t price_of(int64_t degree, int64_t shortcuts) noexcept nogil:
    """A node is cheap to take out if it has few edges, and leaves few shortcuts for each."""
    return <int32_t> min(4 * degree + 32 * shortcuts // max(degree, 1), <int64_t> SCORES)


cdef inline int score_of(const Standing *standing) noexcept nogil:
    """The lower, the sooner it goes. The level spreads the removals evenly, which keeps climbs short."""
    return <int> min(standing.price + 4 * <int64_t> standing.level, <int64_t> SCORES - 1)


@cython.final
cdef class Contraction:
    cdef Node *nodes
    cdef Standing *standings
    cdef Edge *pool
    cdef int32_t *order  # the nodes that are out, in the order they went
    cdef int32_t *left  # the others
    cdef Py_ssize_t count, out, pool_used, pool_room
    cdef int64_t edge_count, most_edges  # each counted once
    cdef int64_t work_left
    cdef Couples heap, reached, shortcuts
    cdef WorkCounter counter

    def __init__(self, const int32_t[::1] firsts, const int32_t[:, ::1] edges):
        cdef Py_ssize_t node, at
        cdef int32_t degree
        self.count, self.pool_used, self.edge_count = len(firsts) - 1, len(edges), len(edges) // 2
        self.pool_room = 2 * self.pool_used
        self.nodes = <Node *> allocate(self.count * sizeof(Node))
        self.standings = <Standing *> allocate_zeros(self.count * sizeof(Standing))
        self.order = <int32_t *> allocate(self.count * sizeof(int32_t))
        self.left = <int32_t *> allocate(self.count * sizeof(int32_t))
        self.pool = <Edge *> allocate(self.pool_room * sizeof(Edge))
        with nogil:
            for node in range(self.count):
                degree = firsts[node + 1] - firsts[node]
                self.nodes[node] = Node(firsts[node], degree, degree, INT32_MAX, 0)
                self.standings[node].price = price_of(degree, 0)
                self.left[node] = <int32_t> node
                for at in range(firsts[node], firsts[node + 1]):
                    self.pool[at] = Edge(edges[at, 0], edges[at, 1], DIRECT)
                poll_interrupt(&self.counter, 4 + degree)

    def __dealloc__(self):
        release(self.nodes)
        release(self.standings)
        release(self.order)
        release(self.left)
        release(self.pool)
        release(self.heap.items)
        release(self.reached.items)
        release(self.shortcuts.items)

    def run(self, int64_t most_edges, int64_t most_work):
        """Take out every node. False if that takes over `most_edges` or `most_work`."""
        cdef int32_t turn = 0
        cdef bint within = True
        self.most_edges, self.work_left = most_edges, most_work
        with nogil:
            while within and self.out < self.count:
                turn += 1
                within = self.take_round(turn)
        return within

    cdef bint take_round(self, int32_t turn) except -1 nogil:
        cdef int pass_mark = self.pass_mark()
        cdef Py_ssize_t kept = 0, tried = 0, item
        cdef int64_t work_before = self.work_left
        cdef Standing *standing
        cdef int32_t node
        for item in range(self.count - self.out):
            node = self.left[item]
            standing = &self.standings[node]
            self.charge(1)
            if standing.disturbed != turn and score_of(standing) <= pass_mark:
                self.find_shortcuts(node)
                tried += 1
                if self.is_over_budget():
                    return False
                standing.price = price_of(self.nodes[node].degree, self.shortcuts.count)
                if score_of(standing) <= pass_mark:
                    self.take_out(node, turn)
                    continue
            self.left[kept] = node
            kept += 1
        # Nodes grow dearer as the graph grows denser. If even today's rate is too much for the rest, stop now.
        return kept == 0 or (work_before - self.work_left) // max(tried, <Py_ssize_t> 1) <= self.work_left // kept

    cdef inline int charge(self, int64_t work) except -1 nogil:
        self.work_left -= work
        return poll_interrupt(&self.counter, work)

    cdef inline bint is_over_budget(self) noexcept nogil:
        return self.work_left < 0 or self.edge_count + self.shortcuts.count > self.most_edges

    cdef int pass_mark(self) except -1 nogil:
        """The score that the best part of the nodes left had when they were last tried."""
        cdef int32_t counts[SCORES]
        cdef Py_ssize_t item, wanted = (self.count - self.out) // ROUND_SHARE
        cdef int score = 0
        memset(counts, 0, sizeof(counts))
        for item in range(self.count - self.out):
            counts[score_of(&self.standings[self.left[item]])] += 1
            poll_interrupt(&self.counter, 1)
        while counts[score] <= wanted:
            wanted -= counts[score]
            score += 1
        return score

    cdef int find_shortcuts(self, int32_t node) except -1 nogil:
        """Fill `shortcuts` with the couples of the node's edges that have no witness."""
        cdef const Edge *edges = self.pool + self.nodes[node].first
        cdef Py_ssize_t degree = self.nodes[node].degree, one, other
        cdef int64_t through
        self.shortcuts.count = 0
        self.nodes[node].steps = 0  # no search can improve on that, so none passes through
        for one in range(degree - 1):
            for other in range(one + 1, degree):
                through = <int64_t> edges[one].steps + edges[other].steps
                self.nodes[edges[other].to].wanted = <int32_t> through if through < INT32_MAX else 0
            if degree > 2:
                self.seek_witnesses(edges[one].to, edges + one + 1, degree - one - 1)
            for other in range(one + 1, degree):
                if self.nodes[edges[other].to].wanted:
                    self.nodes[edges[other].to].wanted = 0
                    append(&self.shortcuts, one, other)
            self.charge(degree)
            if self.is_over_budget():
                break
        self.nodes[node].steps = INT32_MAX
        return 0

    cdef inline int32_t most_wanted(self, const Edge *targets, Py_ssize_t count) noexcept nogil:
        cdef int32_t most = 0
        cdef Py_ssize_t item
        for item in range(count):
            most = max(most, self.nodes[targets[item].to].wanted)
        return most

    cdef int seek_witnesses(self, int32_t source, const Edge *targets, Py_ssize_t count) except -1 nogil:
        """A short Dijkstra search, which clears `wanted` at each target that it reaches in time."""
        cdef int64_t limit = self.most_wanted(targets, count), steps, work = 0
        cdef Py_ssize_t settled = 0, at
        cdef const Edge *edges
        cdef uint64_t nearest
        cdef Node *here
        cdef Node *there
        self.heap.count = self.reached.count = 0
        self.nodes[source].steps = 0
        append(&self.heap, 0, source)
        append(&self.reached, 0, source)
        while self.heap.count and settled < WITNESS_SETTLES:
            nearest = pop_least(&self.heap)
            here = &self.nodes[second_of(nearest)]
            if first_of(nearest) >= limit:
                break
            if first_of(nearest) > here.steps:
                continue
            settled += 1
            work += 8 + here.degree
            edges = self.pool + here.first
            for at in range(here.degree):
                there = &self.nodes[edges[at].to]
                steps = <int64_t> first_of(nearest) + edges[at].steps
                if (steps < there.steps) & (steps <= limit):
                    there.steps = <int32_t> steps
                    append(&self.reached, 0, edges[at].to)
                    push(&self.heap, steps, edges[at].to)
                    work += 4
                    if steps <= there.wanted:
                        steps, there.wanted = there.wanted, 0
                        if steps == limit:
                            limit = self.most_wanted(targets, count)
        for at in range(self.reached.count):
            self.nodes[self.reached.items[at]].steps = INT32_MAX
        return self.charge(work)

    cdef int take_out(self, int32_t node, int32_t turn) except -1 nogil:
        cdef Py_ssize_t first = self.nodes[node].first, item
        cdef Standing *standing
        cdef Edge one, other
        for item in range(self.nodes[node].degree):
            one = self.pool[first + item]
            self.unlink(one.to, node)
            standing = &self.standings[one.to]
            standing.disturbed = turn
            standing.level = max(standing.level, self.standings[node].level + 1)
        for item in range(self.shortcuts.count):
            one = self.pool[first + first_of(self.shortcuts.items[item])]
            other = self.pool[first + second_of(self.shortcuts.items[item])]
            self.link(one.to, Edge(other.to, one.steps + other.steps, node))
            self.edge_count += self.link(other.to, Edge(one.to, one.steps + other.steps, node))
        self.standings[node].rank = <int32_t> self.out
        self.order[self.out] = node
        self.out += 1
        return 0

    cdef inline int unlink(self, int32_t node, int32_t neighbour) except -1 nogil:
        cdef Edge *edges = self.pool + self.nodes[node].first
        cdef Py_ssize_t at = 0
        while edges[at].to != neighbour:
            at += 1
        self.nodes[node].degree -= 1
        edges[at] = edges[self.nodes[node].degree]
        return self.charge(8 + at)

    cdef inline int link(self, int32_t start, Edge edge) except -1 nogil:
        """Add one direction of an edge, or shorten the one that is there. Returns how many were added."""
        cdef Node *node = &self.nodes[start]
        cdef Py_ssize_t at
        self.charge(8 + node.degree)
        for at in range(node.first, node.first + node.degree):
            if self.pool[at].to == edge.to:
                if edge.steps < self.pool[at].steps:
                    self.pool[at] = edge
                return 0
        if node.degree == node.room:
            self.move_to_more_room(node)
        self.pool[node.first + node.degree] = edge
        node.degree += 1
        return 1

    cdef int move_to_more_room(self, Node *node) except -1 nogil:
        node.room += node.room // 2 + 2
        if self.pool_used + node.room > self.pool_room:
            self.pool_room += self.pool_room // 2 + node.room
            self.pool = <Edge *> resize(self.pool, self.pool_room * sizeof(Edge))
        memcpy(self.pool + self.pool_used, self.pool + node.first, node.degree * sizeof(Edge))
        node.first = self.pool_used
        self.pool_used += node.room
        return 0

    def result(self, const int32_t[::1] corner_cells):
        """After a full run, each corner's node, and the hierarchy's cells, firsts and edges."""
        cdef int32_t[::1] ranks = np.empty(self.count, np.int32), cells = np.empty(self.count, np.int32)
        cdef int32_t[::1] firsts = np.zeros(self.count + 1, np.int32)
        cdef int32_t[:, ::1] edges = np.empty((self.edge_count, 3), np.int32)
        cdef Py_ssize_t rank, corner, at
        cdef int32_t used = 0
        cdef Edge edge
        with nogil:
            for rank in range(self.count):
                corner = self.order[rank]
                ranks[corner], cells[rank] = <int32_t> rank, corner_cells[corner]
                for at in range(self.nodes[corner].degree):
                    edge = self.pool[self.nodes[corner].first + at]
                    edges[used, 0], edges[used, 1] = self.standings[edge.to].rank, edge.steps
                    edges[used, 2] = DIRECT if edge.via == DIRECT else self.standings[edge.via].rank
                    used += 1
                firsts[rank + 1] = used
                poll_interrupt(&self.counter, 16 + 4 * self.nodes[corner].degree)
        return np.asarray(ranks), np.asarray(cells), np.asarray(firsts), np.asarray(edges)


def tabulate(const int32_t[::1] firsts, const int32_t[:, ::1] edges, Py_ssize_t count):
    """The distances between the highest `count` nodes.

    A shortest route to a higher node starts with an edge upward, so each row follows from the rows of higher nodes.
    """
    cdef uint32_t[:, ::1] table = np.empty((count, count), np.uint32)
    cdef Py_ssize_t first_top = len(firsts) - 1 - count, top, higher, at
    cdef WorkCounter counter = WorkCounter(0)
    cdef uint32_t *own
    cdef const uint32_t *above
    cdef uint32_t steps
    with nogil:
        for top in range(count - 1, -1, -1):
            own = &table[top, 0]
            own[top] = 0
            for higher in range(top + 1, count):
                own[higher] = INT32_MAX
            for at in range(firsts[first_top + top], firsts[first_top + top + 1]):
                above, steps = &table[edges[at, 0] - first_top, 0], edges[at, 1]
                for higher in range(top + 1, count):
                    own[higher] = min(own[higher], above[higher] + steps)
                poll_interrupt(&counter, count)
            for higher in range(top + 1, count):
                table[higher, top] = own[higher]
            poll_interrupt(&counter, count)
    return np.asarray(table)
