"""The table of generators, and the loop that fills a stack of mazes with one. Each has its own file."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from generate.backtracker cimport backtracker
from generate.binary_tree cimport binary_tree
from generate.board cimport OPEN, Board, Carve, clear_rooms, close_board, fill_bytes, open_board, paint
from generate.caves cimport caves
from generate.division cimport division
from generate.eller cimport eller
from generate.growing_tree cimport growing_tree
from generate.hunt_and_kill cimport hunt_and_kill
from generate.kruskal cimport kruskal
from generate.loops cimport add_loops
from generate.prim cimport prim
from generate.random cimport random_walls
from generate.random_stream cimport coin, stream_of
from generate.rooms cimport square_rooms
from generate.sidewinder cimport sidewinder
from generate.uniform cimport aldous_broder, wilson

include "random_routes.pxi"


@cython.final
cdef class Algorithm:
    cdef Carve carve
    cdef bint perfect

    def fill(
        self,
        uint8_t[:, :, ::1] stack,
        uint64_t key,
        uint64_t first,
        uint64_t loops,
        uint64_t density=0,
        Py_ssize_t room_size=1,
    ):
        """Make mazes first, first + 1, ... of the seed `key`. `loops` and `density` are in 2**-32ths."""
        cdef Board board
        cdef Py_ssize_t item
        open_board(&board, (stack.shape[1] + 1) // 2, (stack.shape[2] + 1) // 2)
        board.rows, board.cols = stack.shape[1], stack.shape[2]
        board.density, board.room_size = density, room_size
        try:
            with nogil:
                for item in range(stack.shape[0]):
                    board.cells, board.stream = &stack[item, 0, 0], stream_of(key, first + item)
                    if self.perfect:
                        make_perfect(&board, self.carve)
                    else:
                        self.carve(&board)
                    if loops:
                        add_loops(&board, loops, self.perfect)
        finally:
            close_board(&board)


cdef int make_perfect(Board *board, Carve carve) except -1 nogil:
    if board.rows == 1 or board.cols == 1:
        return fill_bytes(board, board.cells, OPEN, board.rows * board.cols)
    clear_rooms(board)
    carve(board)
    paint(board)
    open_far_corner(board)
    return 0


cdef void open_far_corner(Board *board) noexcept nogil:
    """On an even side the corner lies beyond the last room. Join it to that room alone, so that no loop forms."""
    cdef Py_ssize_t corner = board.rows * board.cols - 1
    board.cells[corner] = OPEN
    if board.rows % 2 == 0 and board.cols % 2 == 0:
        board.cells[corner - (1 if coin(&board.stream) else board.cols)] = OPEN


cdef Algorithm perfect(Carve carve):
    """An algorithm that joins the FRESH rooms of a lattice into one tree."""
    cdef Algorithm algorithm = Algorithm()
    algorithm.carve, algorithm.perfect = carve, True
    return algorithm


cdef Algorithm terrain(Carve carve):
    """An algorithm that writes every cell, and leaves the two corners open and connected."""
    cdef Algorithm algorithm = Algorithm()
    algorithm.carve = carve
    return algorithm


ALGORITHMS = {
    "backtracker": perfect(backtracker),
    "kruskal": perfect(kruskal),
    "prim": perfect(prim),
    "wilson": perfect(wilson),
    "aldous-broder": perfect(aldous_broder),
    "eller": perfect(eller),
    "hunt-and-kill": perfect(hunt_and_kill),
    "growing-tree": perfect(growing_tree),
    "sidewinder": perfect(sidewinder),
    "binary-tree": perfect(binary_tree),
    "division": perfect(division),
    "random": terrain(random_walls),
    "rooms": terrain(square_rooms),
    "caves": terrain(caves),
}
