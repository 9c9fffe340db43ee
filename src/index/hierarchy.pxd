# Shortest routes in a contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008). contract.pyx makes it.
#
# Nodes are numbered by importance, and each keeps only its edges to higher ones. With the shortcuts among those, some
# shortest route between any two nodes first only climbs, and then only descends.
#
#     top       o======o            The highest nodes have a table of all their distances, so a climb ends where it
#              /        \           reaches them. The two climbs meet at a node that both reach, or through the table.
#             o    o     o
#            / \ /  \   /
#       start o      o goal

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t

from index.couples cimport Couples, append, first_of, pop_least, push, second_of


cdef enum:
    DIRECT = -1

ctypedef struct Edge:
    int32_t to
    int32_t steps
    int32_t via  # the lower node that a shortcut passes, or DIRECT

ctypedef struct Hierarchy:
    const int32_t *cells  # by node
    const int32_t *firsts  # a node's edges are those from firsts[node] up to firsts[node + 1]
    const Edge *edges
    const uint32_t *table  # [top_count][top_count], INT32_MAX without a route
    Py_ssize_t first_top, top_count

# What a climb has reached. A visit is a place in the first two lists.
ctypedef struct Climb:
    Couples nodes  # (node, the visit that it was reached from, or its own)
    Couples steps  # (0, steps)
    Couples tops  # (node - first_top, visit)
    Couples waiting  # a heap of (node, visit)
    int32_t *visits  # by node. Never cleared: an entry counts only if `nodes` confirms it.

# The best way from one climb to the other.
ctypedef struct Meeting:
    int64_t steps  # INT32_MAX without a route
    Py_ssize_t one, other  # a visit of each


cdef inline Py_ssize_t visit_to(const Climb *climb, int32_t node) noexcept nogil:
    cdef Py_ssize_t visit = climb.visits[node]
    return visit if visit < climb.nodes.count and first_of(climb.nodes.items[visit]) == node else -1


cdef inline void restart(Climb *climb) noexcept nogil:
    climb.nodes.count = climb.steps.count = climb.tops.count = climb.waiting.count = 0


cdef inline int reach(
    const Hierarchy *hierarchy, Climb *climb, int32_t node, uint64_t steps, Py_ssize_t parent
) except -1 nogil:
    """Offer a way to `node` from the visit `parent`, or with -1 from outside the graph."""
    cdef Py_ssize_t visit = visit_to(climb, node)
    if visit >= 0:
        if steps < climb.steps.items[visit]:
            climb.steps.items[visit] = steps
            climb.nodes.items[visit] = <uint64_t> node << 32 | parent
    elif steps < INT32_MAX:
        visit = climb.nodes.count
        climb.visits[node] = <int32_t> visit
        append(&climb.nodes, node, visit if parent < 0 else parent)
        append(&climb.steps, 0, steps)
        if node < hierarchy.first_top:
            push(&climb.waiting, node, visit)
        else:
            append(&climb.tops, node - hierarchy.first_top, visit)
    return 0


cdef inline int ascend(const Hierarchy *hierarchy, Climb *climb) except -1 nogil:
    """Follow every edge up to the top. Lowest first, a node's steps are final when its turn comes."""
    cdef Py_ssize_t node, visit, at
    cdef uint64_t lowest, steps
    while climb.waiting.count:
        lowest = pop_least(&climb.waiting)
        node, visit = first_of(lowest), second_of(lowest)
        steps = climb.steps.items[visit]
        if not is_nearer_from_above(hierarchy, climb, node, steps):
            for at in range(hierarchy.firsts[node], hierarchy.firsts[node + 1]):
                reach(hierarchy, climb, hierarchy.edges[at].to, steps + hierarchy.edges[at].steps, visit)
    drop_needless_tops(hierarchy, climb)
    return 0


cdef inline bint is_nearer_from_above(
    const Hierarchy *hierarchy, const Climb *climb, Py_ssize_t node, uint64_t steps
) noexcept nogil:
    """If so, the climb came to `node` by a detour, and no shortest route goes on from there."""
    cdef Py_ssize_t at, visit
    for at in range(hierarchy.firsts[node], hierarchy.firsts[node + 1]):
        visit = visit_to(climb, hierarchy.edges[at].to)
        if visit >= 0 and climb.steps.items[visit] + hierarchy.edges[at].steps < steps:
            return True
    return False


cdef inline void drop_needless_tops(const Hierarchy *hierarchy, Climb *climb) noexcept nogil:
    """Keep only the top nodes that are not as near by way of a nearer one."""
    cdef uint64_t *tops = climb.tops.items
    cdef const uint64_t *steps = climb.steps.items
    cdef Py_ssize_t kept = 0, item, nearest, left
    cdef const uint32_t *onward
    cdef uint64_t top
    while kept < climb.tops.count:
        nearest = kept
        for item in range(kept + 1, climb.tops.count):
            if steps[second_of(tops[item])] < steps[second_of(tops[nearest])]:
                nearest = item
        top = tops[nearest]
        tops[kept], tops[nearest] = top, tops[kept]
        onward = hierarchy.table + first_of(top) * hierarchy.top_count
        kept = left = kept + 1
        for item in range(kept, climb.tops.count):
            tops[left] = tops[item]
            left += steps[second_of(tops[item])] < steps[second_of(top)] + onward[first_of(tops[item])]
        climb.tops.count = left


cdef inline Meeting meet(const Hierarchy *hierarchy, const Climb *one, const Climb *other) noexcept nogil:
    """`other` must be the later climb, as the two share `visits`."""
    cdef Meeting best = Meeting(INT32_MAX, 0, 0)
    cdef Py_ssize_t visit, other_visit, top, other_top
    cdef const uint32_t *from_top
    cdef int64_t steps
    for visit in range(one.nodes.count):
        other_visit = visit_to(other, first_of(one.nodes.items[visit]))
        if other_visit >= 0:
            steps = one.steps.items[visit] + other.steps.items[other_visit]
            if steps < best.steps:
                best = Meeting(steps, visit, other_visit)
    for top in range(one.tops.count):
        from_top = hierarchy.table + first_of(one.tops.items[top]) * hierarchy.top_count
        visit = second_of(one.tops.items[top])
        for other_top in range(other.tops.count):
            other_visit = second_of(other.tops.items[other_top])
            steps = one.steps.items[visit] + other.steps.items[other_visit]
            steps += from_top[first_of(other.tops.items[other_top])]
            if steps < best.steps:
                best = Meeting(steps, visit, other_visit)
    return best


cdef inline const Edge *edge_between(const Hierarchy *hierarchy, int32_t one, int32_t other) noexcept nogil:
    cdef const Edge *edge = hierarchy.edges + hierarchy.firsts[min(one, other)]
    while edge.to != max(one, other):
        edge += 1
    return edge


cdef inline const Edge *edge_toward(const Hierarchy *hierarchy, int32_t low, int32_t high) noexcept nogil:
    """The first edge of a shortest route from a top node to a higher one."""
    cdef const uint32_t *from_high = hierarchy.table + (high - hierarchy.first_top) * hierarchy.top_count
    cdef const Edge *edge = hierarchy.edges + hierarchy.firsts[low]
    while edge.steps + from_high[edge.to - hierarchy.first_top] != from_high[low - hierarchy.first_top]:
        edge += 1
    return edge
