# Square rooms, with one door at a random place in each wall between two of them.
#
#     ...#....       No wall lies along the last row or column: the rooms there take that line in. So the far corner
#     ........       is always in a room, and all the open ground is connected.
#     ...#....
#     #.####.#
#     ........

from libc.stdint cimport uint8_t, uint32_t

from core.interrupt cimport poll_interrupt
from generate.board cimport OPEN, WALL, Board, fill_bytes
from generate.random_stream cimport below


cdef inline int build_walls(Board *board) except -1 nogil:
    """Row by row, since a walk down each upright wall would miss the cache at every cell."""
    cdef Py_ssize_t size = board.room_size, row, col
    cdef uint8_t *cells
    for row in range(board.rows):
        cells = board.cells + row * board.cols
        if row % (size + 1) == size and row < board.rows - 1:
            fill_bytes(board, cells, WALL, board.cols)
            continue
        fill_bytes(board, cells, OPEN, board.cols)
        col = size
        while col < board.cols - 1:
            cells[col] = WALL
            col += size + 1
            poll_interrupt(&board.counter, 1)
    return 0


cdef inline int open_doors(
    Board *board, Py_ssize_t lines, Py_ssize_t line_step, Py_ssize_t length, Py_ssize_t cell_step
) except -1 nogil:
    """The doors of the walls that run one way, on a grid seen as `lines` lines of `length` cells."""
    cdef Py_ssize_t size = board.room_size, line = size, begin, end, along
    while line < lines - 1:
        begin = 0
        while begin < length:
            end = begin + size if begin + size < length - 1 else length
            along = begin + below(&board.stream, <uint32_t> (end - begin))
            board.cells[line * line_step + along * cell_step] = OPEN
            begin = end + 1
            poll_interrupt(&board.counter, 1)
        line += size + 1
    return 0


cdef inline int square_rooms(Board *board) except -1 nogil:
    build_walls(board)
    open_doors(board, board.rows, board.cols, board.cols, 1)
    return open_doors(board, board.cols, 1, board.rows, board.cols)
