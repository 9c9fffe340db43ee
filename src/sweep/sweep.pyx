# build: portable and avx2
"""The sweep (driver.pxd) along any `Steps` that one of its inner loops takes."""

cimport cython
from libc.math cimport INFINITY, floor, nextafter
from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from core.grid cimport DOWN, GAVE_UP, LEFT, RIGHT, UP
from core.heap cimport key_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_big, allocate_zeros, release
from core.steps cimport (
    AVOID, BOTH, BYTES, CHANGES, CUT, DIRECTION_TO, DIRECTIONS, DOUBLES, ENTERED, FLAGS, FLOATS, IN_PLANE, LEFT_BEHIND,
    NOWHERE, NUMBER, STRAIGHT_IN_SPACE, TOUCH, Costs, Link, Steps, Voxel, at_least, cell_at, cell_from, cell_of,
    direction_to, highest_total, index_of, is_regular, length_from, move, read_costs, step_cost, steps_in, store_cell,
    stored_cost,
)
from core.team cimport for_each
from simd.intrinsics cimport (
    Lanes, count_bits, highest_bit, lanes_add, lanes_and, lanes_any, lanes_equal, lanes_excess, lanes_from_left,
    lanes_from_right, lanes_least, lanes_load, lanes_max, lanes_min, lanes_of, lanes_or, lanes_signed_min, lanes_store,
    lanes_times, lanes_widen, lanes_xor, lowest_bit, nonzero_bits, prefetch, prefetch_far, transpose_16x16,
)
from simd.rows cimport (
    Row, row_add, row_at_least, row_barred, row_below, row_from_left, row_from_right, row_gather, row_if_below,
    row_least, row_load, row_max, row_min, row_of, row_product, row_store, row_times, transpose_rows,
)
from sweep.driver cimport (
    AREA, BACKWARD, FORWARD, LAST_LINE, SIDE, STRIP, Heuristic, Loop, Sweep, close_sweep, earn, enqueue_tile,
    has_beside, index_in, inside, open_sweep, place_of, restart, spot_of, tile_beside, tile_of, turned, unless_blank,
)
from sweep.queue cimport likely_next
from sweep.store cimport Tile, place_at, place_beside
from sweep.threads cimport settle_queue
from sweep.u16_rounds cimport MOST_STEP, bits_for, restart_u16, run_rounds
from sweep.u16_tile cimport (
    FAR, FOR_ROWS, PLANE, WALL, U16Tile, cells_of, edge_of, facing, edge_at, or_unreached, load_walls, lower_u16,
    start_u16, total_u16, value_in,
)
from sweep.unit_loop cimport entered, visit_loaded_unit
from sweep.walls cimport lanes_of_bits, pack_all, prefetch_walls, wall_bits
from sweep.window cimport Window, line_of, nonzero, prefetch_window, window_at

include "core/always_inline.pxi"
include "core/arrays.pxi"
include "general/walk.pxi"
include "headings.pxi"
include "irregular.pxi"
include "u16_loop.pxi"
include "f64_cells.pxi"
include "u16_bricks.pxi"
include "f64_loop.pxi"
include "f64_bricks.pxi"
include "choice.pxi"
include "sweeper.pxi"
