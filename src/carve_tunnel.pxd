# Connects the two corners of terrain by opening the fewest walls that can do it.
#
# A flood from the top left takes all the open ground it can reach, and queues the walls it meets. Only when it is
# stuck does it enter the oldest of those. So cells are reached in order of the walls on the way to them (a 0-1
# breadth-first search), and the way by which the far corner is first reached has the fewest.
#
# A cell is listed once at most, so the two lists share one array:
#
#     [ open cells, a stack -->          <-- walls, a queue ]

from libc.stdint cimport uint8_t, uint32_t

from carve_board cimport DOWN, LEFT, RIGHT, STEP_WORK, UP, WALL, Board, scratch
from interrupt cimport spend


cdef enum:  # while the flood runs, a cell holds these above its WALL bit
    REACHED = 1 << 1
    WAY_SHIFT = 2  # the way by which the flood came

ctypedef struct Flood:
    uint8_t *cells
    uint32_t *open_end
    uint32_t *walls_end


cdef inline void reach(Flood *flood, uint32_t cell, int way) noexcept nogil:
    """List a cell unless it has been reached. Terrain is too random to branch on: write to both lists, keep one."""
    cdef uint8_t state = flood.cells[cell]
    flood.open_end[0] = flood.walls_end[0] = cell
    flood.open_end += state == 0
    flood.walls_end -= state == WALL
    flood.cells[cell] = state | (state < REACHED) * (REACHED | way << WAY_SHIFT)


cdef inline int flood_to_far_corner(Board *board) except -1 nogil:
    cdef uint32_t cols = <uint32_t> board.cols, last = <uint32_t> (board.rows * board.cols - 1), cell = 0, col
    cdef uint32_t *lists = <uint32_t *> scratch(board, (<size_t> last + 2) * sizeof(uint32_t))
    cdef uint32_t *oldest_wall = lists + last + 1
    cdef Flood flood = Flood(board.cells, lists, oldest_wall)
    flood.cells[0] |= REACHED
    while flood.cells[last] < REACHED:
        col = cell % cols
        if cell >= cols:
            reach(&flood, cell - cols, UP)
        if col > 0:
            reach(&flood, cell - 1, LEFT)
        if cell + cols <= last:
            reach(&flood, cell + cols, DOWN)
        if col + 1 < cols:
            reach(&flood, cell + 1, RIGHT)
        if flood.open_end > lists:
            flood.open_end -= 1
            cell = flood.open_end[0]
        else:
            cell = oldest_wall[0]
            oldest_wall -= 1
        spend(&board.pace, STEP_WORK)
    return 0


cdef inline int tunnel(Board *board) except -1 nogil:
    cdef uint8_t *cells = board.cells
    cdef Py_ssize_t cols = board.cols, cell = board.rows * cols - 1, row
    cdef Py_ssize_t[4] step
    step[UP], step[LEFT], step[DOWN], step[RIGHT] = -cols, -1, cols, 1
    flood_to_far_corner(board)
    cells[0] &= ~WALL
    while cell:
        cells[cell] &= ~WALL
        cell -= step[cells[cell] >> WAY_SHIFT]
        spend(&board.pace, STEP_WORK)
    for row in range(board.rows):
        for cell in range(row * cols, (row + 1) * cols):
            cells[cell] &= WALL
        spend(&board.pace, cols)
    return 0
