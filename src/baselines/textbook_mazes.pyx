"""The backtracker and Kruskal's algorithm as the textbooks write them: the baselines of the generators' benchmarks.

Both work straight on a grid of odd sides, with bounds checks and no tuning.
"""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from generate.random_stream cimport Stream, below, stream_of

import numpy as np


cdef void depth_first(uint8_t *walls, int rows, int cols, int32_t *stack, Stream stream) noexcept nogil:
    cdef int[4] steps
    cdef int depth = 0, cell, row, col, count, step
    stack[0], walls[0] = 0, 0
    while depth >= 0:
        cell, count = stack[depth], 0
        row, col = cell // cols, cell % cols
        if row > 0 and walls[cell - 2 * cols]:
            steps[count], count = -cols, count + 1
        if col > 0 and walls[cell - 2]:
            steps[count], count = -1, count + 1
        if row < rows - 1 and walls[cell + 2 * cols]:
            steps[count], count = cols, count + 1
        if col < cols - 1 and walls[cell + 2]:
            steps[count], count = 1, count + 1
        if count:
            step = steps[below(&stream, count)]
            walls[cell + step] = walls[cell + 2 * step] = 0
            depth += 1
            stack[depth] = cell + 2 * step
        else:
            depth -= 1


def backtracker(int rows, int cols, uint64_t seed):
    cdef uint8_t[:, ::1] walls
    cdef int32_t[::1] stack = np.empty((rows // 2 + 1) * (cols // 2 + 1), np.int32)
    walls = result = np.ones((rows, cols), np.uint8)
    depth_first(&walls[0, 0], rows, cols, &stack[0], stream_of(seed, 0))
    return result


cdef inline int find(int32_t *parents, int room) noexcept nogil:
    while parents[room] != room:
        parents[room] = parents[parents[room]]
        room = parents[room]
    return room


def kruskal(int rows, int cols, uint64_t seed):
    cdef int width = cols // 2 + 1, count = rows * cols // 2, item, door, row, col, first, second
    cdef int32_t[::1] parents = np.arange((rows // 2 + 1) * width, dtype=np.int32)
    cdef int32_t[::1] doors = np.arange(1, rows * cols, 2, dtype=np.int32)  # with odd sides, every other cell
    cdef Stream stream = stream_of(seed, 0)
    cdef uint8_t[:, ::1] walls
    walls = result = np.ones((rows, cols), np.uint8)
    result[::2, ::2] = 0
    while count:
        item = below(&stream, count)
        count -= 1
        door, doors[item] = doors[item], doors[count]
        row, col = door // cols, door % cols
        first = find(&parents[0], row // 2 * width + col // 2)
        second = find(&parents[0], (row + 1) // 2 * width + (col + 1) // 2)
        if first != second:
            parents[first], walls[row, col] = second, 0
    return result
