# Makes a graph into the contraction hierarchy that hierarchy.pxd searches.
#
# Nodes are taken out one at a time, the least important first. Where the only shortest route between two neighbours led
# through the node, a shortcut takes its place. The edges that a node has left when it goes all lead to later ones.
#
#     a --2-- v --3-- b      becomes      a ----5---- b      unless witnesses.pxd finds a witness:
#                                                            another route from a to b of at most 5
#
# Each round sweeps the nodes in reading order, which keeps the searches in the cache, and takes out those that score
# best, no two of them neighbours. Work is counted and not timed, so that the result is the same on every machine. If a
# budget runs out, the nodes that are left stay uncontracted, with their edges in both directions.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, allocate_big, release
from index.graph cimport DIRECT, Edge, EdgeList, metric_of, reserve
from index.witnesses cimport (
    EXACT_BITS,
    MOST_DEGREE,
    MOST_LANES,
    Witnesses,
    begin_search,
    follow_edges,
    has_witness,
    join_routes,
)


cdef enum:
    SCORES = 4096  # higher ones count as equal
    ROUND_SHARE = 8  # a round tries one node in so many

ctypedef struct Adjacency:
    Py_ssize_t first  # of a node's edges, in the pool
    int32_t degree, capacity

ctypedef struct Standing:
    int32_t priority  # when it was last tried
    int32_t level  # the longest climb that ends at it
    int32_t disturbed  # the last round in which a neighbour went


cdef inline int32_t priority_of(int64_t degree, int64_t shortcuts) noexcept nogil:
    """A node is cheap to take out if it has few edges, and leaves few shortcuts for each."""
    return <int32_t> min(4 * degree + 32 * shortcuts // max(degree, 1), <int64_t> SCORES)


cdef inline int score_of(const Standing *standing) noexcept nogil:
    """The lower, the sooner it goes. The level spreads the removals evenly, which keeps climbs short."""
    return <int> min(standing.priority + 4 * <int64_t> standing.level, <int64_t> SCORES - 1)


@cython.final
cdef class Contraction:
    cdef Adjacency *nodes
    cdef Standing *standings
    cdef EdgeList pool
    cdef int32_t *order  # the nodes that are out, in the order they went
    cdef int32_t *left  # the others
    cdef Py_ssize_t count
    cdef Py_ssize_t out
    cdef int64_t edge_count, most_edges  # the sum of the degrees
    cdef int64_t work_left
    cdef int64_t far
    cdef Witnesses witnesses
    cdef uint8_t needless[MOST_DEGREE]  # for each edge of the node last tried, whether another is as good
    cdef WorkCounter counter

    def __init__(self, indptr_table, edge_table, bint diagonal):
        cdef const int32_t *indptr = <const int32_t *> address(indptr_table)
        cdef const Edge *edges = <const Edge *> address(edge_table)
        cdef Py_ssize_t node, lane
        cdef int32_t degree
        self.count, self.edge_count, self.far = len(indptr_table) - 1, len(edge_table), metric_of(diagonal).far
        self.nodes = <Adjacency *> allocate_big(self.count * sizeof(Adjacency))
        self.standings = <Standing *> allocate_big(self.count * sizeof(Standing))
        self.order = <int32_t *> allocate(self.count * sizeof(int32_t))
        self.left = <int32_t *> allocate(self.count * sizeof(int32_t))
        self.pool.edges = <Edge *> allocate_big(2 * self.edge_count * sizeof(Edge))
        self.pool.count, self.pool.capacity = self.edge_count, 2 * self.edge_count
        self.witnesses.capacity = min(<Py_ssize_t> MOST_LANES, 16 * self.edge_count + 16)
        self.witnesses.rows = <double *> allocate(self.witnesses.capacity * sizeof(double))
        self.witnesses.nodes = <int32_t *> allocate(self.witnesses.capacity // 4 * sizeof(int32_t))
        self.witnesses.row_of = <int32_t *> allocate(self.count * sizeof(int32_t))
        with nogil:
            for lane in range(self.witnesses.capacity):
                self.witnesses.rows[lane] = INFINITY
            for node in range(self.count):
                degree = indptr[node + 1] - indptr[node]
                self.nodes[node] = Adjacency(indptr[node], degree, degree)
                self.standings[node] = Standing(priority_of(degree, 0), 0, 0)
                self.left[node], self.witnesses.row_of[node] = <int32_t> node, -1
                if degree:
                    memcpy(self.pool.edges + indptr[node], edges + indptr[node], degree * sizeof(Edge))
                poll_interrupt(&self.counter, 4 + degree)

    def __dealloc__(self):
        release(self.nodes)
        release(self.standings)
        release(self.order)
        release(self.left)
        release(self.pool.edges)
        release(self.witnesses.rows)
        release(self.witnesses.nodes)
        release(self.witnesses.row_of)

    def run(self, int64_t most_edges, int64_t most_work):
        """Take out as many nodes as `most_edges` and `most_work` allow. Returns the number that are left."""
        cdef int32_t turn = 1
        self.most_edges, self.work_left = most_edges, most_work
        with nogil:
            while self.out < self.count and self.take_round(turn):
                turn += 1
        return self.count - self.out

    cdef bint take_round(self, int32_t turn) except -1 nogil:
        """False if a budget has run out."""
        cdef int pass_mark = self.pass_mark()
        cdef Py_ssize_t kept = 0, item, shortcuts
        cdef bint within = True
        cdef Standing *standing
        cdef int32_t node
        for item in range(self.count - self.out):
            node = self.left[item]
            standing = &self.standings[node]
            self.charge(1)
            if within and standing.disturbed != turn and score_of(standing) <= pass_mark:
                shortcuts = self.try_node(node)
                within = self.work_left >= 0 and self.edge_count + 2 * shortcuts <= self.most_edges
                standing.priority = priority_of(self.nodes[node].degree, shortcuts)
                if within and score_of(standing) <= pass_mark:
                    self.take_out(node, turn)
                    continue
            self.left[kept] = node
            kept += 1
        return within

    cdef inline int charge(self, int64_t work) except -1 nogil:
        self.work_left -= work
        return poll_interrupt(&self.counter, work)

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

    cdef Py_ssize_t try_node(self, int32_t node) except -1 nogil:
        """Seek witnesses round a node, and return the number of shortcuts that it would leave."""
        cdef const Edge *edges = self.pool.edges + self.nodes[node].first
        cdef Py_ssize_t degree = self.nodes[node].degree, shortcuts = 0, one, other
        cdef int64_t lengths = 0, work = 16 + degree * degree * (degree + 16) // 16, excess
        cdef Adjacency neighbour
        if degree > MOST_DEGREE or degree * (degree + 3) > self.witnesses.capacity:
            self.work_left = -1
            return 0
        begin_search(&self.witnesses, edges, degree)
        for one in range(degree):
            lengths |= edges[one].length
            self.needless[one] = False
        if degree > 2 and not lengths >> EXACT_BITS:
            for one in range(degree):
                neighbour = self.nodes[edges[one].to]
                follow_edges(&self.witnesses, one, self.pool.edges + neighbour.first, neighbour.degree, node)
                work += neighbour.degree * (one + 16) // 8
            join_routes(&self.witnesses, degree)
            for one in range(degree):
                for other in range(one):
                    excess = edges[one].length - edges[other].length
                    self.needless[one] |= has_witness(&self.witnesses, one, other, excess)
                    self.needless[other] |= has_witness(&self.witnesses, one, other, -excess)
        for one in range(degree):
            for other in range(one):
                shortcuts += self.needs_shortcut(edges, one, other)
        self.charge(work)
        return shortcuts

    cdef inline bint needs_shortcut(self, const Edge *edges, Py_ssize_t later, Py_ssize_t earlier) noexcept nogil:
        cdef int64_t through = edges[later].length + edges[earlier].length
        cdef bint witnessed = has_witness(&self.witnesses, later, earlier, through)
        return not (self.needless[later] | self.needless[earlier] | witnessed | (through >= self.far))

    cdef int take_out(self, int32_t node, int32_t turn) except -1 nogil:
        """It must be the node last tried."""
        cdef Py_ssize_t first = self.nodes[node].first, degree = self.nodes[node].degree, kept = 0, later, earlier
        cdef Standing *standing
        cdef Edge one, other
        for later in range(degree):
            one = self.pool.edges[first + later]
            self.unlink(one.to, node)
            standing = &self.standings[one.to]
            standing.disturbed = turn
            standing.level = max(standing.level, self.standings[node].level + 1)
            for earlier in range(later):
                if self.needs_shortcut(self.pool.edges + first, later, earlier):
                    other = self.pool.edges[first + earlier]
                    self.link(one.to, Edge(other.to, node, one.length + other.length))
                    self.link(other.to, Edge(one.to, node, one.length + other.length))
        for later in range(degree):
            self.pool.edges[first + kept] = self.pool.edges[first + later]
            kept += not self.needless[later]
        self.nodes[node].degree = <int32_t> kept
        self.edge_count -= 2 * degree - kept
        self.order[self.out] = node
        self.out += 1
        return 0

    cdef inline int unlink(self, int32_t node, int32_t neighbour) except -1 nogil:
        cdef Edge *edges = self.pool.edges + self.nodes[node].first
        cdef Py_ssize_t at = 0
        while edges[at].to != neighbour:
            at += 1
        self.nodes[node].degree -= 1
        edges[at] = edges[self.nodes[node].degree]
        return self.charge(8 + at)

    cdef inline int link(self, int32_t start, Edge edge) except -1 nogil:
        """Add one direction of an edge, or shorten the one that is there."""
        cdef Adjacency *node = &self.nodes[start]
        cdef Py_ssize_t at
        self.charge(8 + node.degree)
        for at in range(node.first, node.first + node.degree):
            if self.pool.edges[at].to == edge.to:
                if edge.length < self.pool.edges[at].length:
                    self.pool.edges[at] = edge
                return 0
        if node.degree == node.capacity:
            self.grow(node)
        self.pool.edges[node.first + node.degree] = edge
        node.degree += 1
        self.edge_count += 1
        return 0

    cdef int grow(self, Adjacency *node) except -1 nogil:
        """Move its edges to the end of the pool, with space for more."""
        node.capacity += node.capacity // 2 + 2
        reserve(&self.pool, node.capacity)
        memcpy(self.pool.edges + self.pool.count, self.pool.edges + node.first, node.degree * sizeof(Edge))
        node.first = self.pool.count
        self.pool.count += node.capacity
        return 0

    def result(self, subgoal_cells):
        """The tables of a Hierarchy, and each subgoal's node in it."""
        tables = {name: np.empty(self.count, np.int32) for name in ("nodes", "cells")}
        tables |= {"indptr": np.zeros(self.count + 1, np.int32), "edges": np.empty((self.edge_count, 2), np.int64)}
        tables["uncontracted"] = np.array([self.count - self.out], np.int32)
        cdef const int32_t *cells_before = <const int32_t *> address(subgoal_cells)
        cdef int32_t *ranks = <int32_t *> address(tables["nodes"])
        cdef int32_t *cells = <int32_t *> address(tables["cells"])
        cdef int32_t *indptr = <int32_t *> address(tables["indptr"])
        cdef Edge *edges = <Edge *> address(tables["edges"])
        cdef Py_ssize_t rank, subgoal, at
        cdef int32_t used = 0
        cdef Edge edge
        with nogil:
            for rank in range(self.count):
                if rank >= self.out:
                    self.order[rank] = self.left[rank - self.out]
                ranks[self.order[rank]] = <int32_t> rank
                poll_interrupt(&self.counter, 4)
            for rank in range(self.count):
                subgoal = self.order[rank]
                cells[rank] = cells_before[subgoal]
                for at in range(self.nodes[subgoal].degree):
                    edge = self.pool.edges[self.nodes[subgoal].first + at]
                    edges[used] = Edge(ranks[edge.to], DIRECT if edge.via == DIRECT else ranks[edge.via], edge.length)
                    used += 1
                indptr[rank + 1] = used
                poll_interrupt(&self.counter, 16 + 4 * self.nodes[subgoal].degree)
        return tables
