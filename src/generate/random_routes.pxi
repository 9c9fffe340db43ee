# A random self-avoiding route, and a perfect maze around any such route.
#
# The walk steps to a random neighbour that it has never entered, and backs up when there is none. Each cell keeps
# the door by which it was entered, so the route is the chain of doors from the last cell back to the first:
#
#     S < < . .
#     x x ^ . .      x  entered, and backed out of
#     x x ^ < <
#
# A cell is entered once and backed out of once at most, so the time is linear. Left to run, the walk would enter
# every cell, so it always meets the last column.

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from core.grid cimport Cell, moved
from core.interrupt cimport poll_interrupt
from generate.board cimport (
    FRESH, ROOT, STEP_WORK, Board, clear_rooms, close_board, enter, fresh_neighbours, open_board, paint,
    random_direction, room_at, room_list,
)
from generate.growing_tree cimport grow_from
from generate.random_stream cimport shuffle_in, stream_of
from simd.intrinsics cimport lowest_bit

import numpy as np


ctypedef struct Walker:
    Cell cell
    Py_ssize_t steps


cdef inline void back_up(const Board *board, Walker *walker) noexcept nogil:
    walker.cell = moved(walker.cell, lowest_bit(board.rooms[room_at(board, walker.cell.row, walker.cell.col)]))
    walker.steps -= 1


cdef int walk_to_last_column(Board *board, Walker *walker) except -1 nogil:
    cdef Py_ssize_t room
    cdef int directions, direction
    board.rooms[room_at(board, walker.cell.row, walker.cell.col)] = ROOT
    while walker.cell.col < board.width - 1:
        room = room_at(board, walker.cell.row, walker.cell.col)
        directions = fresh_neighbours(board.rooms, room, board.stride)
        if directions:
            direction = random_direction(board, directions)
            enter(board, room, direction)
            walker.cell = moved(walker.cell, direction)
            walker.steps += 1
        else:
            back_up(board, walker)
        poll_interrupt(&board.counter, STEP_WORK)
    return 0


cdef int retrace(Board *board, Walker *walker, int32_t[:, ::1] cells) except -1 nogil:
    while True:
        cells[walker.steps, 0], cells[walker.steps, 1] = walker.cell.row, walker.cell.col
        if not walker.steps:
            return 0
        back_up(board, walker)
        poll_interrupt(&board.counter, STEP_WORK)


def walk(Py_ssize_t rows, Py_ssize_t cols, int32_t row, int32_t col, uint64_t key):
    """The (n, 2) cells of a random route from (row, col) to the last column."""
    cdef Board board
    cdef Walker walker = Walker(Cell(row, col), 0)
    cdef int32_t[:, ::1] view
    open_board(&board, rows, cols)
    board.stream = stream_of(key, 0)
    try:
        with nogil:
            clear_rooms(&board)
            walk_to_last_column(&board, &walker)
        view = cells = np.empty((walker.steps + 1, 2), np.int32)
        with nogil:
            retrace(&board, &walker, view)
        return cells
    finally:
        close_board(&board)


cdef Py_ssize_t lay_route(Board *board, const int32_t[:, ::1] route, uint32_t *laid) except -1 nogil:
    """Join the route's rooms and list them in a random order. Return how many come before the first bad one."""
    cdef Py_ssize_t item, row, col, room, previous = 0
    cdef int direction
    for item in range(route.shape[0]):
        row, col = route[item, 0], route[item, 1]
        if not (0 <= row < board.height and 0 <= col < board.width):
            return item
        room = room_at(board, row, col)
        if board.rooms[room] != FRESH:
            return item
        if item == 0:
            board.rooms[room] = ROOT
        else:
            for direction in range(4):
                if previous + board.offset[direction] == room:
                    enter(board, previous, direction)
                    break
            else:
                return item
        shuffle_in(&board.stream, laid, <uint32_t> item, <uint32_t> room)
        previous = room
        poll_interrupt(&board.counter, 2 * STEP_WORK)
    return route.shape[0]


def build_around(const int32_t[:, ::1] route, uint8_t[:, ::1] walls, uint64_t key):
    """Fill `walls`, whose sides are odd, with a tree that holds the route, and return None; or the first bad cell."""
    cdef Board board
    cdef uint32_t *active
    cdef Py_ssize_t good
    open_board(&board, (walls.shape[0] + 1) // 2, (walls.shape[1] + 1) // 2)
    board.cells, board.rows, board.cols = &walls[0, 0], walls.shape[0], walls.shape[1]
    board.stream = stream_of(key, 0)
    try:
        with nogil:
            clear_rooms(&board)
            active = room_list(&board)
            good = lay_route(&board, route, active)
            if good == route.shape[0]:
                grow_from(&board, active, good)
                paint(&board)
        return None if good == route.shape[0] else good
    finally:
        close_board(&board)
