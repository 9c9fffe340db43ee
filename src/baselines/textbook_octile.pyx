"""A* as the textbooks give it, for 8 neighbours and no corner cutting: the baseline of the diagonal benchmarks."""

from libc.math cimport sqrt
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memset

from core.heap cimport Heap, heap_pop, heap_push, key_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release

import numpy as np


cdef enum:
    UNSEEN, SEEN, DONE

ctypedef struct Board:
    const uint8_t *walls
    int rows, cols
    double *lengths  # meaningful unless UNSEEN
    uint8_t *marks
    Heap heap


cdef inline double unobstructed(int down, int across) noexcept nogil:
    cdef int fewer = min(abs(down), abs(across))
    return max(abs(down), abs(across)) - fewer + fewer * sqrt(2)


cdef double search(Board *board, const int32_t *start, const int32_t *goal, WorkCounter *counter) except -2 nogil:
    cdef int rows = board.rows, cols = board.cols, goal_row = goal[0], goal_col = goal[1]
    cdef int cell = start[0] * cols + start[1], row, col, to_row, to_col, to
    cdef const uint8_t *walls = board.walls
    cdef double *lengths = board.lengths
    cdef uint8_t *marks = board.marks
    cdef double length
    memset(marks, UNSEEN, <size_t> rows * cols)
    lengths[cell], board.heap.count = 0, 0
    heap_push(&board.heap, 0, cell)
    while board.heap.count:
        cell = <int> heap_pop(&board.heap).item
        if marks[cell] == DONE:
            continue
        marks[cell] = DONE
        row, col = cell // cols, cell % cols
        if row == goal_row and col == goal_col:
            return lengths[cell]
        for to_row in range(max(row - 1, 0), min(row + 2, rows)):
            for to_col in range(max(col - 1, 0), min(col + 2, cols)):
                to = to_row * cols + to_col
                if walls[to] or marks[to] == DONE or walls[to_row * cols + col] or walls[row * cols + to_col]:
                    continue
                length = lengths[cell] + (1 if to_row == row or to_col == col else sqrt(2))
                if marks[to] == UNSEEN or length < lengths[to]:
                    marks[to], lengths[to] = SEEN, length
                    heap_push(&board.heap, key_of(length + unobstructed(goal_row - to_row, goal_col - to_col)), to)
        poll_interrupt(counter, 8)
    return -1


def lengths(const uint8_t[:, ::1] walls, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals):
    """The length of a shortest route for each pair of open cells, or -1."""
    cdef double[::1] known = np.empty(walls.size), found = np.empty(starts.shape[0])
    cdef uint8_t[::1] marks = np.empty(walls.size, np.uint8)
    cdef Board board = Board(&walls[0, 0], walls.shape[0], walls.shape[1], &known[0], &marks[0], Heap(NULL, 0, 0))
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t i
    try:
        with nogil:
            for i in range(starts.shape[0]):
                found[i] = search(&board, &starts[i, 0], &goals[i, 0], &counter)
    finally:
        release(board.heap.entries)
    return found.base
