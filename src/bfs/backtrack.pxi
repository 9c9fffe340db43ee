# The route down a distance field that a caller has kept.


cdef bint is_level(const int32_t[:, ::1] field, Cell cell) noexcept nogil:
    """Whether each neighbour of a cell is unreached or within one step of it, as in any field of step counts."""
    cdef Grid grid = Grid(NULL, field.shape[0], field.shape[1])
    cdef int64_t here = field[cell.row, cell.col], there
    cdef int direction
    cdef Cell neighbour
    for direction in range(4):
        neighbour = moved(cell, direction)
        if is_inside(&grid, neighbour):
            there = field[neighbour.row, neighbour.col]
            if there != -1 and not max(here - 1, 0) <= there <= here + 1:
                return False
    return True


def down_field(const int32_t[:, ::1] field, int32_t row, int32_t col, int32_t[:, ::1] cells):
    """Fill `cells` with the route to (row, col). Returns None, or a cell at which the field is no step count."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef Cell at = Cell(row, col)
    cdef Cell *route = <Cell *> &cells[0, 0]
    cdef int32_t steps = cells.shape[0] - 1
    cdef Py_ssize_t step
    cdef bint sound
    cdef uint8_t *moves = <uint8_t *> allocate(steps)
    try:
        with nogil:
            sound = descend(&field[0, 0], field.shape[0], field.shape[1], &at, steps, moves, &counter) == 0
            if sound:
                follow(at, moves, steps, route, &counter)
                for step in range(cells.shape[0]):
                    at = route[step]
                    if not is_level(field, at):
                        sound = False
                        break
                    poll_interrupt(&counter, 1)
    finally:
        release(moves)
    return None if sound else (at.row, at.col)
