# The inner loop for straight steps that cost 1, in a maze: fast sweeping (Zhao, 2005) of a u16 tile.
#
# A pass runs `row[i] = min(row[i], row[i - 1] + 1)` down the tile and up it, starting from the edges of the
# neighbouring tiles. The sideways pass is the same on the transposed tile. They alternate until one has nothing to
# do, so the work grows with the turns that shortest routes take inside the tile, and not with its cells:
#
#       5 6 7 8 <- above
#       . . # .          6 7 # 9           6 7 # 9
#       . . . .   down   7 8 . 10  across  7 8 9 10
#       # # . #   --->   # # . #    --->   # # . #   ---> down again ...
#
# `signed_min(value, step)` is the cost of entering a cell: 0xFFFF on a wall, and elsewhere a step, unless the cell is
# below that and has nothing to gain.

from libc.stdint cimport uint16_t

from core.grid cimport DOWN, LEFT, RIGHT, UP
from simd.intrinsics cimport (
    Lanes, lanes_add, lanes_any, lanes_equal, lanes_excess, lanes_least, lanes_load, lanes_max, lanes_min, lanes_of,
    lanes_or, lanes_shift_down, lanes_signed_min, lanes_store, transpose_16x16,
)
from sweep.driver cimport LAST_LINE, SIDE, Sweep, enqueue_tile, has_beside, tile_beside
from sweep.store cimport Tile
from sweep.u16_tile cimport FOR_ROWS, cells_of, edge_of, facing
from sweep.window cimport lane_numbers


cdef extern from *:
    """
    /* A visit inlines all that it calls, which makes each side of the tile a constant. */
    #if defined(__GNUC__)
    struct Sweep;
    struct Tile;
    __attribute__((flatten)) static inline int visit_loaded_unit(struct Sweep *, struct Tile *);
    #endif
    """

cdef enum:
    PASS_WORK = 64


cdef inline Lanes entered(Lanes cells, Lanes neighbours, Lanes step) noexcept nogil:
    """What `cells` would hold if they were reached from `neighbours`."""
    return lanes_add(neighbours, lanes_signed_min(cells, step))


cdef inline bint needs_pass(const uint16_t *cells, Lanes before, Lanes after, Lanes step) noexcept nogil:
    """Whether a pass would lower anything. Unlike the pass, no row waits for another.

    Inside the tile, that is whether two open cells, one above the other, differ by more than a step.
    """
    cdef Lanes here = lanes_load(cells), following, lower, gaps = lanes_of(0)
    cdef Lanes gains = lanes_excess(here, entered(here, before, step))
    cdef int row
    for row in range(1, SIDE):
        following = lanes_load(cells + SIDE * row)
        lower = lanes_signed_min(here, following)  # a wall, if either is one
        gaps = lanes_max(gaps, lanes_excess(lanes_max(here, following), lower))
        here = following
    gains = lanes_or(gains, lanes_excess(here, entered(here, after, step)))
    return lanes_any(lanes_or(gains, lanes_excess(gaps, step)))


cdef inline Lanes lower_row(uint16_t *row, Lanes neighbours, Lanes step) noexcept nogil:
    cdef Lanes cells = lanes_load(row)
    cells = lanes_min(cells, entered(cells, neighbours, step))
    lanes_store(row, cells)
    return cells


cdef inline void make_pass(uint16_t *cells, Lanes before, Lanes after, Lanes step) noexcept nogil:
    cdef int row
    for row in range(SIDE):
        before = lower_row(cells + SIDE * row, before, step)
        after = lower_row(cells + LAST_LINE - SIDE * row, after, step)


cdef inline int settle(Tile *tile, const Lanes *outside, Lanes step) noexcept nogil:
    """Lower the tile as far as its own cells and its four neighbours allow. Returns the passes."""
    cdef Lanes space[SIDE]  # which is aligned
    cdef uint16_t *turned = <uint16_t *> space
    cdef uint16_t *cells = cells_of(tile)
    cdef Lanes above = outside[<int> UP], left = outside[<int> LEFT]
    cdef Lanes below = outside[<int> DOWN], right = outside[<int> RIGHT]
    cdef int passes = 1
    if tile.news[0]:
        make_pass(cells, above, below, step)
    while True:
        transpose_16x16(cells, turned)
        passes += 1
        if not (passes == 2 and not tile.news[0] or needs_pass(turned, left, right, step)):  # the news is from a side
            break
        make_pass(turned, left, right, step)
        transpose_16x16(turned, cells)
        passes += 1
        if not needs_pass(cells, above, below, step):
            break
        make_pass(cells, above, below, step)
    lanes_store(edge_of(tile, LEFT), lanes_load(turned))
    lanes_store(edge_of(tile, RIGHT), lanes_load(turned + LAST_LINE))
    return passes


cdef inline int relax_side(Sweep *sweep, Tile *tile, int side, const Lanes *outside, Lanes step) except -1 nogil:
    """Queue the neighbour on one side of a settled tile, if it has anything to gain."""
    cdef Lanes theirs = outside[side], offers = entered(theirs, lanes_load(edge_of(tile, side)), step)
    cdef Lanes gains = lanes_excess(theirs, offers), nearest
    if not lanes_any(gains) or not has_beside(sweep, tile, side):
        return 0
    cdef Lanes levels = lanes_or(lanes_shift_down(offers, sweep.shift), lanes_equal(gains, lanes_of(0)))
    if sweep.goal_place != NULL and sweep.heuristic.per_row:  # the estimate starts from the lane nearest to the goal
        nearest = lanes_of(
            min(max(sweep.goal.row - tile.corner.row if side & 1 else sweep.goal.col - tile.corner.col, 0), SIDE - 1)
        )
        nearest = lanes_or(lanes_excess(lane_numbers(), nearest), lanes_excess(nearest, lane_numbers()))
        levels = lanes_add(levels, nearest)
    tile = tile_beside(sweep, tile, side)
    tile.news[0] |= 0 if side & 1 else FOR_ROWS
    enqueue_tile(sweep, tile, lanes_least(levels) + sweep.offset, side)
    return 0


cdef inline int visit_loaded_unit "visit_loaded_unit"(Sweep *sweep, Tile *tile) except -1 nogil:
    """The `visit` of a `Loop`, once the tile has its walls."""
    cdef Lanes step = lanes_of(1 << sweep.shift)
    cdef Lanes[4] outside = [
        facing(sweep, tile, UP), facing(sweep, tile, LEFT), facing(sweep, tile, DOWN), facing(sweep, tile, RIGHT)
    ]
    cdef int passes = settle(tile, outside, step)
    tile.news[0] = 0
    relax_side(sweep, tile, UP, outside, step)
    relax_side(sweep, tile, LEFT, outside, step)
    relax_side(sweep, tile, DOWN, outside, step)
    relax_side(sweep, tile, RIGHT, outside, step)
    return PASS_WORK * passes
