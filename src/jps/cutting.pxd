# The successors of a jump point where a step may cut or touch a corner (Harabor and Grastien, 2011).
#
# A route turns one cell sooner than in avoiding.pxd: beside the wall's last cell, by a diagonal step round it. A
# diagonal run can pass a wall too, and turns there in the same way:
#
#     . . . . | | /          \ . . . /
#     . . . . | / -          . \ | / -       Each diagonal run starts with a step, and casts two rays after each.
#     . . # # / - -          . # j - -
#     s - - j - - -          . / . . .

from libc.stdint cimport uint32_t, uint64_t

from core.grid cimport UP_LEFT, Cell
from jps.planes cimport Planes, bit_of, bits_at
from jps.scans cimport RAY_AT, STEPS_AT, Run, Search, cast_ray, continue_ray, start_run, take_step, try_goal_of_run


cdef inline uint64_t *scan_run(Search *search, uint32_t item, int first, uint64_t *hits) noexcept nogil:
    """Add the hits of the diagonal run between the straight direction `first` and the next one."""
    cdef Planes bits
    bits.blocked, bits.forced, bits.squeezes = search.planes.blocked, search.planes.forced, search.planes.squeezes
    cdef Run run = start_run(search, item, first)
    cdef uint64_t one_forced, two_forced
    cdef uint64_t one_blocked = bits_at(bits.blocked, run.one), two_blocked = bits_at(bits.blocked, run.two)
    while not (bits_at(bits.blocked, run.one + run.one_step - 1) | one_blocked & two_blocked & ~bits.squeezes) & 1:
        take_step(&run)
        one_forced, two_forced = bits_at(bits.forced, run.one), bits_at(bits.forced, run.two)
        if (one_forced | two_forced) & 1 | (run.hit == run.last_hit):
            hits[0] = run.hit
            hits += 1
            break
        one_blocked, two_blocked = bits_at(bits.blocked, run.one), bits_at(bits.blocked, run.two)
        hits = cast_ray(hits, run.hit, one_blocked, one_forced >> 1)
        hits = cast_ray(hits, run.hit + (1 << RAY_AT), two_blocked, two_forced >> 1)
    try_goal_of_run(search, item, first, run.hit >> STEPS_AT & 0xFF)
    return hits


cdef inline bint has_wall(const Planes *planes, Cell cell, int direction) noexcept nogil:
    return bits_at(planes.blocked, bit_of(&planes.of[direction & 3], cell)) & 1


cdef inline uint64_t *expand_cutting(Search *search, uint32_t item, uint64_t *hits) noexcept nogil:
    cdef Cell cell = search.nodes.pool[item].cell
    cdef int first = search.nodes.pool[item].label & 3, left = first
    if search.nodes.pool[item].label & UP_LEFT:
        left = (first + 1) & 3
        hits = scan_run(search, item, first, continue_ray(search, item, left, hits))
    if has_wall(search.planes, cell, left + 1):
        hits = scan_run(search, item, left, hits)
    if has_wall(search.planes, cell, first - 1):
        hits = scan_run(search, item, (first - 1) & 3, hits)
    return continue_ray(search, item, first, hits)
