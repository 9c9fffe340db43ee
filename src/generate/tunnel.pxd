# Connects the two corners of terrain by opening the fewest walls that can do it: a bidirectional 0-1 search, in which
# open ground is free and a wall costs 1.
#
# A flood spreads from each corner over open ground, and notes the walls it meets as its frontier. Only when it is
# stuck does it pay one wall, and then it goes on from its whole frontier. So a flood that has paid n walls holds the
# first n walls of every way out of its corner, and two floods that have paid a and b without touching prove that
# no way has fewer than a + b:
#
#     a a a A . . B b      a, b  flooded     If two flooded cells touch, that way has a + b walls and is the best.
#     a a A # # B b b      A, B  frontier    If a flood meets the other's frontier, that way has one more. It is the
#     A A # . . . B b                        best once either flood is stuck without having found a better one.
#
# The floods take turns, depth first, each heading for the other along the top and right edges. On ground that is
# mostly open they meet after seeing little of it.

from libc.stdint cimport uint8_t, uint32_t

from core.grid cimport DOWN, LEFT, RIGHT, UP, flat_offset
from core.interrupt cimport poll_interrupt
from generate.board cimport OPEN, STEP_WORK, WALL, Board, scratch


cdef enum:  # while the floods run, a cell holds these above its WALL bit
    NEAR_FLOOD = 1 << 1
    FAR_FLOOD = 1 << 2
    FRONTIER = 1 << 3
    DIRECTION_SHIFT = 4  # the direction in which the flood came

ctypedef struct Flood:
    int mark, other_mark
    uint32_t *base  # one array holds two stacks:   base [ cells to spread from --> top ... frontier <-- walls ] end
    uint32_t *top
    uint32_t *frontier
    uint32_t *end

ctypedef struct Contact:
    bint found, best
    uint32_t here, there  # neighbours, one of each flood


cdef inline Flood start_flood(uint8_t *cells, uint32_t corner, int mark, uint32_t *base, size_t size) noexcept nogil:
    cells[corner], base[0] = <uint8_t> mark, corner
    return Flood(mark, mark ^ (NEAR_FLOOD | FAR_FLOOD), base, base + 1, base + size - 1, base + size - 1)


cdef inline void reach(
    uint8_t *cells, Flood *flood, Contact *contact, uint32_t here, uint32_t there, int direction
) noexcept nogil:
    cdef int state = cells[there]
    if state & flood.other_mark and not contact.best:
        contact[0] = Contact(True, not state & FRONTIER, here, there)
    # Terrain is too random to branch on, so the cell is written to both stacks, and kept by one at most.
    flood.top[0] = flood.frontier[0] = there
    flood.top += state == OPEN
    flood.frontier -= state == WALL
    cells[there] = <uint8_t> (state | (state <= WALL) * (flood.mark | state * FRONTIER | direction << DIRECTION_SHIFT))


cdef inline void spread(Board *board, Flood *flood, Contact *contact) noexcept nogil:
    """Take one cell and reach its neighbours. The one reached last is taken next."""
    flood.top -= 1
    cdef uint32_t cols = <uint32_t> board.cols, cell = flood.top[0], col = cell % cols
    if col > 0:
        reach(board.cells, flood, contact, cell, cell - 1, LEFT)
    if cell >= cols and flood.mark == NEAR_FLOOD:
        reach(board.cells, flood, contact, cell, cell - cols, UP)
    if cell + cols < board.rows * board.cols:
        reach(board.cells, flood, contact, cell, cell + cols, DOWN)
    if col + 1 < cols:
        reach(board.cells, flood, contact, cell, cell + 1, RIGHT)
    if cell >= cols and flood.mark == FAR_FLOOD:
        reach(board.cells, flood, contact, cell, cell - cols, UP)


cdef inline void next_level(uint8_t *cells, Flood *flood) noexcept nogil:
    while flood.frontier < flood.end:
        flood.frontier += 1
        cells[flood.frontier[0]] &= ~FRONTIER
        flood.top[0] = flood.frontier[0]
        flood.top += 1


cdef inline int meet(Board *board, Contact *contact) except -1 nogil:
    # A turn adds two entries to a flood's stacks at most, and both floods have used up a cell for each turn. So
    # neither ever lists much over half of the cells.
    cdef size_t count = board.rows * board.cols, size = count // 2 + 8
    cdef uint32_t *stacks = <uint32_t *> scratch(board, 2 * size * sizeof(uint32_t))
    cdef Flood flood = start_flood(board.cells, 0, NEAR_FLOOD, stacks, size)
    cdef Flood other = start_flood(board.cells, <uint32_t> (count - 1), FAR_FLOOD, stacks + size, size)
    while not contact.best:
        if flood.top == flood.base:
            if contact.found:
                break
            next_level(board.cells, &flood)
        spread(board, &flood, contact)
        flood, other = other, flood
        poll_interrupt(&board.counter, 2 * STEP_WORK)
    return 0


cdef inline int dig_to_corner(Board *board, Py_ssize_t cell) except -1 nogil:
    while 0 < cell < board.rows * board.cols - 1:
        board.cells[cell] &= ~WALL
        cell -= flat_offset(board.cells[cell] >> DIRECTION_SHIFT, board.cols)
        poll_interrupt(&board.counter, STEP_WORK)
    return 0


cdef inline int tunnel(Board *board) except -1 nogil:
    cdef uint8_t *cells = board.cells
    cdef Py_ssize_t cols = board.cols, row, cell
    cdef Contact contact = Contact(False, False, 0, 0)
    if board.rows * cols == 1:
        cells[0] = OPEN
        return 0
    meet(board, &contact)
    dig_to_corner(board, contact.here)
    dig_to_corner(board, contact.there)
    for row in range(board.rows):
        for cell in range(row * cols, (row + 1) * cols):
            cells[cell] &= WALL
        poll_interrupt(&board.counter, cols)
    return 0
