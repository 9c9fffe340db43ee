# The open cell nearest in a straight line: rows are scanned outwards until none can hold a nearer one.


def nearest_open(const uint8_t[:, ::1] walls not None, Py_ssize_t row, Py_ssize_t col):
    """The open cell nearest to one on the grid, the first in reading order of several; None if there is none."""
    cdef Py_ssize_t rows = walls.shape[0], cols = walls.shape[1], turn, down, across, at, place, best = -1
    cdef int64_t least = INT64_MAX, square
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for turn in range(2 * rows):  # the rows 0, -1, 1, -2, 2 ... from the cell's
            down = (turn + 1) // 2
            at = row - down if turn & 1 else row + down
            if down * down > least:
                break
            for across in range(max(col + 1, cols - col) if 0 <= at < rows else 0):
                square = down * down + across * across
                if square > least:
                    break
                poll_interrupt(&counter, 1)
                if across <= col and not walls[at, col - across]:
                    place = at * cols + col - across
                elif col + across < cols and not walls[at, col + across]:
                    place = at * cols + col + across
                else:
                    continue
                if square < least or place < best:
                    least, best = square, place
    return None if best < 0 else (best // cols, best % cols)
