# The body of a Moving AI `.3dmap`: a line `x y z` for each wall.

cdef inline bint is_blank(uint8_t byte) noexcept nogil:
    return byte == c' ' or byte == c'\t' or byte == c'\r' or byte == c','


cdef inline Py_ssize_t after_blanks(const uint8_t[::1] text, Py_ssize_t at) noexcept nogil:
    while at < text.shape[0] and is_blank(text[at]):
        at += 1
    return at


def mark_walls(const uint8_t[::1] text, Py_ssize_t at, uint8_t[:, :, ::1] walls):
    """Set the cell of each line from offset `at` on. Empty lines and comments, from `#`, are skipped.

    Returns the offset of the first line that is anything else, or lies outside `walls`; or -1.
    """
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t end = text.shape[0], line = -1, first
    cdef int64_t cell[3]
    cdef int count
    with nogil:
        while at < end:
            line, count = at, 0
            at = after_blanks(text, at)
            while count < 3:
                first, cell[count] = at, 0
                while at < end and c'0' <= text[at] <= c'9' and cell[count] < walls.shape[count]:
                    cell[count] = 10 * cell[count] + text[at] - c'0'
                    at += 1
                if at == first or cell[count] >= walls.shape[count]:
                    at = first
                    break
                at, count = after_blanks(text, at), count + 1
            if at < end and text[at] == c'#':
                while at < end and text[at] != c'\n':
                    at += 1
            if count % 3 or at < end and text[at] != c'\n':
                break
            if count:
                walls[cell[0], cell[1], cell[2]] = 1
            poll_interrupt(&counter, at + 1 - line)
            at, line = at + 1, -1
    return line
