# The steps that the moves allow from each cell, as a byte of directions, so that a search needs no bounds checks.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.string cimport memset

from core.grid cimport DOWN, DOWN_LEFT, DOWN_RIGHT, LEFT, RIGHT, UP, UP_LEFT, UP_RIGHT
from weighted.terrain cimport Terrain, raw_cost


cdef enum:
    CHUNK = 256  # the most cells of one call


cdef inline void read_open(
    const Terrain *terrain, Py_ssize_t row, Py_ssize_t col, Py_ssize_t count, uint8_t *is_open
) noexcept nogil:
    """1 for each open cell of a piece of a row, and of the cell on each side of it. 0 for the others."""
    cdef Py_ssize_t skipped = col == 0, i
    if not 0 <= row < terrain.grid.rows:
        memset(is_open, 0, count + 2)
        return
    cdef Py_ssize_t first = row * terrain.grid.cols + col - 1 + skipped
    cdef Py_ssize_t length = min(count + 2, terrain.grid.cols - col + 1) - skipped
    cdef const uint8_t *walls = terrain.grid.walls + first
    is_open[0] = is_open[count + 1] = 0
    for i in range(length):
        is_open[skipped + i] = walls[i] == 0
    for i in range(length if terrain.has_infinite else 0):
        is_open[skipped + i] &= raw_cost(terrain, first + i) != INFINITY


cdef inline void find_legal_steps(
    const Terrain *terrain, Py_ssize_t row, Py_ssize_t col, Py_ssize_t count, uint8_t *steps
) noexcept nogil:
    """For a piece of a row."""
    cdef uint8_t above[CHUNK + 2]
    cdef uint8_t level[CHUNK + 2]
    cdef uint8_t below[CHUNK + 2]
    cdef uint8_t needed = terrain.corners if terrain.directions == 8 else 3, up, left, down, right
    cdef Py_ssize_t i
    read_open(terrain, row - 1, col, count, above)
    read_open(terrain, row, col, count, level)
    read_open(terrain, row + 1, col, count, below)
    for i in range(count):
        up, left, down, right = above[i + 1], level[i], below[i + 1], level[i + 2]
        steps[i] = (
            bit_if(up, UP) | bit_if(left, LEFT) | bit_if(down, DOWN) | bit_if(right, RIGHT)
            | bit_if(above[i] & (<uint8_t> (up + left) >= needed), UP_LEFT)
            | bit_if(below[i] & (<uint8_t> (down + left) >= needed), DOWN_LEFT)
            | bit_if(below[i + 2] & (<uint8_t> (down + right) >= needed), DOWN_RIGHT)
            | bit_if(above[i + 2] & (<uint8_t> (up + right) >= needed), UP_RIGHT)
        )


cdef inline uint8_t bit_if(uint8_t one_or_zero, int direction) noexcept nogil:
    return <uint8_t> -one_or_zero & <uint8_t> (1 << direction)
