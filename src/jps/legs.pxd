# Reads the route out of a finished search. From each node to the next it is one leg: a diagonal run, then a ray.

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memset

from core.grid cimport Cell, direction_of
from core.interrupt cimport poll_interrupt
from jps.nodes cimport NO_NODE
from jps.scans cimport Search


ctypedef struct Leg:
    Cell first
    uint32_t earlier  # the node at which the leg before begins
    int32_t rows, cols  # how many it crosses
    int32_t down, right  # 1 or -1

ctypedef struct Steps:
    int64_t all, diagonal


cdef inline Leg at_goal(const Search *search) noexcept nogil:
    """What `step_back` begins with."""
    cdef Leg leg
    leg.first, leg.earlier = search.goal, search.last
    return leg


cdef inline bint step_back(const Search *search, Leg *leg) noexcept nogil:
    """Move to the leg before, if there is one."""
    if leg.earlier == NO_NODE:
        return False
    cdef Cell last = leg.first
    leg.first, leg.earlier = search.nodes.pool[leg.earlier].cell, search.nodes.pool[leg.earlier].parent
    leg.rows, leg.down = abs(last.row - leg.first.row), 1 if last.row > leg.first.row else -1
    leg.cols, leg.right = abs(last.col - leg.first.col), 1 if last.col > leg.first.col else -1
    return True


cdef inline Steps count_steps(const Search *search) noexcept nogil:
    cdef Steps steps = Steps(0, 0)
    cdef Leg leg = at_goal(search)
    while step_back(search, &leg):
        steps.all += max(leg.rows, leg.cols)
        steps.diagonal += min(leg.rows, leg.cols)
    return steps


cdef inline double length_of(Steps steps, bint has_unit_diagonals) noexcept nogil:
    return steps.all if has_unit_diagonals else steps.all - steps.diagonal + steps.diagonal * sqrt(2)


cdef inline int write_cells(Search *search, Cell *cells, int64_t steps) except -1 nogil:
    """Write the steps + 1 cells of the route."""
    cdef Leg leg = at_goal(search)
    cdef int32_t count, i
    cells[steps] = search.goal
    while step_back(search, &leg):
        count = max(leg.rows, leg.cols)
        steps -= count
        for i in range(count):
            cells[steps + i].row = leg.first.row + leg.down * min(i, leg.rows)
            cells[steps + i].col = leg.first.col + leg.right * min(i, leg.cols)
        poll_interrupt(&search.counter, 16 + count)
    return 0


cdef inline int write_moves(Search *search, uint8_t *moves, int64_t steps) except -1 nogil:
    """Write the direction of each step."""
    cdef Leg leg = at_goal(search)
    cdef int32_t run, count
    cdef int ray
    while step_back(search, &leg):
        run, count = min(leg.rows, leg.cols), max(leg.rows, leg.cols)
        ray = direction_of(leg.down, 0) if leg.rows > leg.cols else direction_of(0, leg.right)
        steps -= count
        memset(moves + steps, direction_of(leg.down, leg.right), run)
        memset(moves + steps + run, ray, count - run)
        poll_interrupt(&search.counter, 32)
    return 0
