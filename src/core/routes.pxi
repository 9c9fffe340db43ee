# What is done with a finished route, whichever kernel found it: as cells, or as a byte a move (grid.pxd).


def euclidean_length(const int32_t[:, ::1] cells):
    """Steps of 1 and of √2 are counted and not summed, so the result is that of the exact searches."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef int64_t straight = 0, diagonal = 0
    cdef double others = 0, square, change
    cdef Py_ssize_t step, axis
    with nogil:
        for step in range(1, cells.shape[0]):
            square = 0
            for axis in range(cells.shape[1]):
                change = cells[step, axis] - cells[step - 1, axis]
                square += change * change
            straight += square == 1
            diagonal += square == 2
            if square > 2:
                others += sqrt(square)
            poll_interrupt(&counter, 4)
    return straight + diagonal * sqrt(2) + others


cdef inline bint same_direction(const int64_t *a, const int64_t *b) noexcept nogil:
    """For two vectors of three numbers, neither of them zero."""
    cdef bint parallel = a[0] * b[1] == a[1] * b[0] and a[0] * b[2] == a[2] * b[0] and a[1] * b[2] == a[2] * b[1]
    return parallel and (a[0] * b[0] > 0 or a[1] * b[1] > 0 or a[2] * b[2] > 0)


def turns(const int32_t[:, ::1] cells):
    """The ends, and each cell where the direction changes. A cell that is repeated counts once."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef int64_t[3] before = [0, 0, 0]
    cdef int64_t[3] after = [0, 0, 0]
    cdef Py_ssize_t step, axis
    cdef bint has_moved = False
    kept = np.zeros(cells.shape[0], np.uint8)
    cdef uint8_t[::1] is_kept = kept
    with nogil:
        for step in range(1, cells.shape[0]):
            for axis in range(cells.shape[1]):
                after[axis] = cells[step, axis] - cells[step - 1, axis]
            if after[0] or after[1] or after[2]:
                is_kept[step - 1] = has_moved and not same_direction(before, after)
                before[0], before[1], before[2], has_moved = after[0], after[1], after[2], True
            poll_interrupt(&counter, 4)
    is_kept[0] = is_kept[cells.shape[0] - 1] = True
    return np.asarray(cells).compress(kept, axis=0)


def moves_of(const int32_t[:, ::1] cells):
    """The moves between the cells, as bytes."""
    cdef Py_ssize_t step, size = 0
    cdef int rows, cols
    moves = bytearray(cells.shape[0] - 1)
    cdef uint8_t *target = moves
    for step in range(1, cells.shape[0]):
        rows, cols = cells[step, 0] - cells[step - 1, 0], cells[step, 1] - cells[step - 1, 1]
        if max(abs(rows), abs(cols)) == 1:
            target[size] = direction_of(rows, cols)
        else:
            moves += bytes(sizeof(Cell))
            target = moves
            target[size] = JUMP
            memcpy(target + size + 1, &cells[step, 0], sizeof(Cell))
            size += sizeof(Cell)
        size += 1
    return moves


def fill_cells(
    const int32_t[:, :] starts,
    const int32_t[:] steps,
    const int64_t[:] first_moves,
    const uint8_t[::1] moves,
    int32_t[:, :, ::1] cells,
):
    """Write the cells of each route to its own row, which must be long enough, and -1 after them."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t item, step
    cdef const uint8_t *own_moves
    cdef Cell *row
    cdef Cell here
    with nogil:
        for item in range(steps.shape[0] if cells.shape[1] else 0):
            row, here = <Cell *> &cells[item, 0, 0], Cell(starts[item, 0], starts[item, 1])
            own_moves = &moves[first_moves[item]] if steps[item] > 0 else NULL
            row[0] = here
            for step in range(steps[item]):
                own_moves = take_move(own_moves, &here)
                row[step + 1] = here
                poll_interrupt(&counter, 2)
            for step in range(<Py_ssize_t> steps[item] + 1, cells.shape[1]):
                row[step] = Cell(-1, -1)
            poll_interrupt(&counter, cells.shape[1])


def fill_masks(
    const int32_t[:, :] starts,
    const int32_t[:] steps,
    const int64_t[:] first_moves,
    const uint8_t[::1] moves,
    uint8_t[:, :, ::1] masks,
):
    """Set the cells of each route in its own mask."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef Grid grid = Grid(NULL, masks.shape[1], masks.shape[2])
    cdef Py_ssize_t item, step
    cdef const uint8_t *own_moves
    cdef Cell here
    with nogil:
        for item in range(steps.shape[0]):
            here = Cell(starts[item, 0], starts[item, 1])
            own_moves = &moves[first_moves[item]] if steps[item] > 0 else NULL
            for step in range(<Py_ssize_t> steps[item] + 1):
                if step:
                    own_moves = take_move(own_moves, &here)
                if is_inside(&grid, here):
                    masks[item, here.row, here.col] = 1
                poll_interrupt(&counter, 4)
