# Random terrain: each cell is a wall by its own chance.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from core.interrupt cimport poll_interrupt
from generate.board cimport Board
from generate.random_stream cimport draw
from generate.tunnel cimport tunnel


cdef inline int scatter_walls(Board *board, uint64_t density) except -1 nogil:
    """`density` is in 2**-32ths, so one draw decides two cells."""
    cdef uint8_t *cells = board.cells
    cdef Py_ssize_t count = board.rows * board.cols, pair
    cdef uint64_t bits
    for pair in range(count // 2):
        bits = draw(&board.stream)
        cells[2 * pair], cells[2 * pair + 1] = bits >> 32 < density, <uint32_t> bits < density
        poll_interrupt(&board.counter, 2)
    if count % 2:
        cells[count - 1] = draw(&board.stream) >> 32 < density
    return 0


cdef inline int random_walls(Board *board) except -1 nogil:
    scatter_walls(board, board.density)
    return tunnel(board)
