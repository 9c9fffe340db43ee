# A grid as one byte a cell that says which neighbours can be stepped to, so that a walk needs no bounds checks.

from libc.stdint cimport uint8_t

from core.interrupt cimport WorkCounter, poll_interrupt


cdef enum:
    WAY_UP = 1
    WAY_LEFT = 2
    WAY_DOWN = 4
    WAY_RIGHT = 8
    ALL_WAYS = 15
    IS_OPEN = 16  # a wall is 0


cdef inline Py_ssize_t offset_of(int way, Py_ssize_t cols) noexcept nogil:
    """How far a step along `way` moves a flat index."""
    cdef Py_ssize_t length = cols if way & (WAY_UP | WAY_DOWN) else 1
    return -length if way & (WAY_UP | WAY_LEFT) else length


cdef inline int opposite(int way) noexcept nogil:
    return (way << 2 | way >> 2) & ALL_WAYS


cdef inline int find_ways(const uint8_t *walls, Py_ssize_t rows, Py_ssize_t cols, uint8_t *ways) except -1 nogil:
    """Fill `ways`. None leads off the grid, even if `walls` changes meanwhile."""
    cdef const uint8_t *above
    cdef const uint8_t *below
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t row, begin, col
    cdef uint8_t inside
    for row in range(rows):
        above = walls - cols if row else walls
        below = walls + cols if row < rows - 1 else walls
        inside = IS_OPEN | WAY_LEFT | WAY_RIGHT | WAY_UP * (row > 0) | WAY_DOWN * (row < rows - 1)
        for begin in range(1, cols - 1, 4096):
            for col in range(begin, min(begin + 4096, cols - 1)):
                ways[col] = inside & ways_between(walls[col], above[col], walls[col - 1], below[col], walls[col + 1])
            poll_interrupt(&counter, 4096)
        col = cols - 1
        ways[0] = inside & ways_between(walls[0], above[0], 1, below[0], walls[1] if col else 1)
        ways[col] = inside & ways_between(walls[col], above[col], walls[col - 1] if col else 1, below[col], 1)
        poll_interrupt(&counter, 2)
        walls += cols
        ways += cols
    return 0


cdef inline uint8_t ways_between(uint8_t wall, uint8_t up, uint8_t left, uint8_t down, uint8_t right) noexcept nogil:
    cdef uint8_t ways = WAY_UP * (not up) | WAY_LEFT * (not left) | WAY_DOWN * (not down) | WAY_RIGHT * (not right)
    return 0 if wall else ways | IS_OPEN
