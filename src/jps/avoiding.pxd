# The successors of a jump point where no corner may be touched (Harabor and Grastien, 2012), with the pruning of
# intermediate jump points (2014).
#
# A route leaves a straight line only where a wall beside it has just ended, and only into the quadrant behind that
# wall. So to expand a node is to scan that quadrant:
#
#     . . . . | | | . .      The ray from `s` stops at the jump point `j`. From there a diagonal run casts a ray
#     . . . . | | / - -      along both sides of the quadrant at each step. Each ray that hits a jump point gives
#     . . # # | / - - -      a successor of `j`.
#     s - - - j - - - -

from libc.stdint cimport int64_t, uint32_t, uint64_t

from core.grid cimport Cell
from jps.planes cimport Plane, Planes, bit_of, bits_at
from jps.scans cimport RAY_AT, STEPS_AT, Run, Search, cast_ray, start_run, take_step, try_goal_of_run


cdef inline uint64_t *scan_quadrant(Search *search, uint32_t item, int first, uint64_t *hits) noexcept nogil:
    """Add the hits between the straight direction `first` and the next one."""
    cdef Planes bits
    bits.blocked, bits.forced = search.planes.blocked, search.planes.forced
    cdef Run run = start_run(search, item, first)
    cdef uint64_t one_blocked, two_blocked
    while True:
        one_blocked, two_blocked = bits_at(bits.blocked, run.one), bits_at(bits.blocked, run.two)
        if run.hit == run.last_hit:
            hits[0] = run.hit
            hits += ~(one_blocked & two_blocked) & 1
            break
        hits = cast_ray(hits, run.hit, one_blocked, bits_at(bits.forced, run.one))
        hits = cast_ray(hits, run.hit + (1 << RAY_AT), two_blocked, bits_at(bits.forced, run.two))
        if (one_blocked | two_blocked) & 1:
            break
        take_step(&run)

    try_goal_of_run(search, item, first, run.hit >> STEPS_AT & 0xFF)
    return hits


cdef inline int forced_sides(const Planes *planes, Cell cell, int direction) noexcept nogil:
    """Where a wall has just ended for a ray that arrives at a cell: 2 on its left, and 1 on its right."""
    cdef const Plane *across = &planes.of[(direction + 1) & 3]
    cdef int64_t right_side = bit_of(across, cell) - 1
    return ~bits_at(planes.blocked, right_side) & bits_at(planes.blocked, right_side - across.per_step[direction]) & 3
