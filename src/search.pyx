# build: portable and avx2
"""The breadth-first search."""

from libc.stdint cimport int32_t, uint8_t

from memory cimport allocate, release


def fill(const uint8_t[:, ::1] walls, const int32_t[:, ::1] sources, int limit, int32_t[:, ::1] field):
    cdef Py_ssize_t rows = walls.shape[0], cols = walls.shape[1], head = 0, tail = 0, i, r, c, row, col
    cdef int32_t *queue = <int32_t *> allocate(rows * cols * 4)
    with nogil:
        field[:, :] = -1
        for i in range(sources.shape[0]):
            if field[sources[i, 0], sources[i, 1]]:
                field[sources[i, 0], sources[i, 1]] = 0
                queue[tail] = sources[i, 0] * cols + sources[i, 1]
                tail += 1
        while head < tail:
            row, col = queue[head] // cols, queue[head] % cols
            head += 1
            if field[row, col] == limit:
                break
            for i in range(4):
                r, c = row + (i == 2) - (i == 0), col + (i == 3) - (i == 1)
                if 0 <= r < rows and 0 <= c < cols and not walls[r, c] and field[r, c] < 0:
                    field[r, c] = field[row, col] + 1
                    queue[tail] = r * cols + c
                    tail += 1
    release(queue)


def descend(const int32_t[:, ::1] field, int row, int col, int32_t[:, ::1] cells):
    cdef int steps, i, r, c
    for steps in range(field[row, col], -1, -1):
        cells[steps, 0], cells[steps, 1] = row, col
        for i in range(4):
            r, c = row + (i == 2) - (i == 0), col + (i == 3) - (i == 1)
            if 0 <= r < field.shape[0] and 0 <= c < field.shape[1] and field[r, c] == steps - 1:
                row, col = r, c
                break
