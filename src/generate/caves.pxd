# Caves: random rock, smoothed by a cellular automaton. In each generation a cell becomes rock if at least five of
# the nine cells around and including it are rock. All beyond the edge is rock.
#
# The count is the sum of three rows of counts of three, and keeping those lets a generation overwrite the last.

from libc.stdint cimport uint8_t

from core.interrupt cimport poll_interrupt
from generate.board cimport WALL, Board, fill_bytes, scratch
from generate.random cimport scatter_walls
from generate.tunnel cimport tunnel


cdef enum:
    ROCK_PERCENT = 48
    GENERATIONS = 5


cdef inline int count_threes(Board *board, Py_ssize_t row, uint8_t *counts) except -1 nogil:
    """For each cell of a row, on the grid or off it, the rock in it and its two neighbours in that row."""
    cdef Py_ssize_t last = board.cols - 1, col
    if not 0 <= row < board.rows:
        return fill_bytes(board, counts, 3 * WALL, board.cols)
    cdef const uint8_t *line = board.cells + row * board.cols
    for col in range(1, last):
        counts[col] = line[col - 1] + line[col] + line[col + 1]
    counts[0] = WALL + line[0] + (line[1] if last else WALL)
    counts[last] = WALL + line[last] + (line[last - 1] if last else WALL)
    return poll_interrupt(&board.counter, board.cols)


cdef inline int smooth(Board *board) except -1 nogil:
    cdef Py_ssize_t cols = board.cols, row, col
    cdef uint8_t *above = <uint8_t *> scratch(board, 3 * cols)
    cdef uint8_t *level = above + cols
    cdef uint8_t *beneath = level + cols
    cdef uint8_t *line
    count_threes(board, -1, above)
    count_threes(board, 0, level)
    for row in range(board.rows):
        count_threes(board, row + 1, beneath)
        line = board.cells + row * cols
        for col in range(cols):
            line[col] = <uint8_t> (above[col] + level[col] + beneath[col]) >= 5
        above, level, beneath = level, beneath, above
    return 0


cdef inline int caves(Board *board) except -1 nogil:
    scatter_walls(board, (1ULL << 32) * ROCK_PERCENT // 100)
    for _ in range(GENERATIONS):
        smooth(board)
    return tunnel(board)
