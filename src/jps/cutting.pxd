# The successors of a jump point where a step may cut or touch a corner (Harabor and Grastien, 2011).
#
# A route turns one cell sooner than in avoiding.pxd: beside the wall's last cell, by a diagonal step round it. A
# diagonal run can pass a wall too, and turns there in the same way:
#
#     . . . . | | /          \ . . . /
#     . . . . | / -          . \ | / -       Each diagonal run starts with a step, and casts two rays after each.
#     . . # # / - -          . # j - -
#     s - - j - - -          . / . . .

from libc.stdint cimport int64_t, uint32_t, uint64_t

from core.grid cimport UP_LEFT, Cell
from jps.planes cimport Planes, bit_of, bits_at
from jps.scans cimport (
    DIAGONAL_AT, PARENT_AT, RAY_AT, RUN_CELLS, STEPS_AT, Search, cast_ray, continue_ray, try_goal_of_run,
)


cdef inline uint64_t *scan_run(Search *search, uint32_t item, int first, uint64_t *hits) noexcept nogil:
    """Add the hits of the diagonal run between the straight direction `first` and the next one."""
    cdef int second = (first + 1) & 3, diagonal = UP_LEFT + first
    cdef const Planes *planes = search.planes
    cdef Planes bits
    bits.blocked, bits.forced, bits.squeezes = planes.blocked, planes.forced, planes.squeezes
    cdef Cell cell = search.nodes.pool[item].cell
    cdef int64_t one = bit_of(&planes.of[first], cell), one_step = planes.of[first].per_step[diagonal]
    cdef int64_t two = bit_of(&planes.of[second], cell), two_step = planes.of[second].per_step[diagonal]
    cdef uint64_t hit = <uint64_t> item << PARENT_AT | diagonal << DIAGONAL_AT | first << RAY_AT
    cdef uint64_t most_steps = RUN_CELLS - (cell.row * search.change[diagonal].row & RUN_CELLS - 1)
    cdef uint64_t last_hit = hit + (most_steps << STEPS_AT), one_forced, two_forced
    cdef uint64_t one_blocked = bits_at(bits.blocked, one), two_blocked = bits_at(bits.blocked, two)
    while not (bits_at(bits.blocked, one + one_step - 1) | one_blocked & two_blocked & ~bits.squeezes) & 1:
        hit += 1 << STEPS_AT
        one += one_step
        two += two_step
        one_forced, two_forced = bits_at(bits.forced, one), bits_at(bits.forced, two)
        if (one_forced | two_forced) & 1 | (hit == last_hit):
            hits[0] = hit
            hits += 1
            break
        one_blocked, two_blocked = bits_at(bits.blocked, one), bits_at(bits.blocked, two)
        hits = cast_ray(hits, hit, one_blocked, one_forced >> 1)
        hits = cast_ray(hits, hit + (1 << RAY_AT), two_blocked, two_forced >> 1)
    try_goal_of_run(search, item, first, hit >> STEPS_AT & 0xFF)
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
