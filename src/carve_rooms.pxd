# Square rooms, with one door at a random place in each wall between two of them.
#
#     ...#....       No wall lies along the last row or column: the rooms there take that line in. So the far corner
#     ........       is always in a room, and all the open ground is connected.
#     ...#....
#     #.####.#
#     ........

from libc.stdint cimport uint32_t

from carve_board cimport OPEN, WALL, Board, fill_bytes
from interrupt cimport spend
from random_stream cimport below


cdef inline int build_walls(
    Board *board, Py_ssize_t lines, Py_ssize_t line_step, Py_ssize_t length, Py_ssize_t cell_step
) except -1 nogil:
    """Build the walls that run one way, on a grid seen as `lines` lines of `length` cells."""
    cdef Py_ssize_t size = board.room_size, line = size, begin, end, along
    while line < lines - 1:
        for along in range(length):
            board.cells[line * line_step + along * cell_step] = WALL
            spend(&board.pace, 1)
        begin = 0
        while begin < length:
            end = begin + size if begin + size < length - 1 else length
            along = begin + below(&board.stream, <uint32_t> (end - begin))
            board.cells[line * line_step + along * cell_step] = OPEN
            begin = end + 1
            spend(&board.pace, 1)
        line += size + 1
    return 0


cdef inline int square_rooms(Board *board) except -1 nogil:
    fill_bytes(board, board.cells, OPEN, board.rows * board.cols)
    build_walls(board, board.rows, board.cols, board.cols, 1)
    return build_walls(board, board.cols, 1, board.rows, board.cols)
