# Loops: list the closed doors of a finished maze, and open an exact share of them.
#
# Doors are drawn one by one, so with the same seed a larger share opens the same doors and more.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from core.interrupt cimport poll_interrupt
from generate.board cimport OPEN, STEP_WORK, Board, scratch
from generate.random_stream cimport below


cdef inline Py_ssize_t list_lattice_doors(Board *board, uint32_t *doors) except -1 nogil:
    """The walls between two rooms."""
    cdef const uint8_t *cells = board.cells
    cdef Py_ssize_t row, col, cell, count = 0
    for row in range(2 * board.height - 1):
        cell = row * board.cols + 1 - row % 2
        for col in range(board.width - 1 + row % 2):
            doors[count] = <uint32_t> (cell + 2 * col)
            count += cells[cell + 2 * col]
            poll_interrupt(&board.counter, 1)
    return count


cdef inline Py_ssize_t list_thin_walls(Board *board, uint32_t *doors) except -1 nogil:
    """The walls with open ground on two opposite sides."""
    cdef const uint8_t *cells = board.cells
    cdef Py_ssize_t rows = board.rows, cols = board.cols, row, col, cell, count = 0
    cdef bint across, down
    for row in range(rows):
        for col in range(cols):
            cell = row * cols + col
            across = 0 < col < cols - 1 and not (cells[cell - 1] | cells[cell + 1])
            down = 0 < row < rows - 1 and not (cells[cell - cols] | cells[cell + cols])
            doors[count] = <uint32_t> cell
            count += cells[cell] & (across | down)
            poll_interrupt(&board.counter, 1)
    return count


cdef inline int add_loops(Board *board, uint64_t share, bint on_lattice) except -1 nogil:
    """`share` is in 2**-32ths."""
    cdef uint32_t *doors = <uint32_t *> scratch(board, board.rows * board.cols * sizeof(uint32_t))
    cdef Py_ssize_t closed = list_lattice_doors(board, doors) if on_lattice else list_thin_walls(board, doors)
    cdef Py_ssize_t kept = closed - <Py_ssize_t> ((closed * share + (1ULL << 31)) >> 32), item
    while closed > kept:
        item = below(&board.stream, <uint32_t> closed)
        board.cells[doors[item]] = OPEN
        closed -= 1
        doors[item] = doors[closed]
        poll_interrupt(&board.counter, 2 * STEP_WORK)
    return 0
