# Thickens walls by a disc. A cell is closed if the distance from its centre to a wall's square is under the radius.
#
#     . # # # .      1      The cells that one wall closes are a stack of spans, here for a radius of 2. A span's
#     # # # # #      2      `reach` to either side never grows with its distance in rows. So a row of the result is
#     # # W # #      2      made as in Horner's rule: take the nearest row of walls, widen it by the difference
#     # # # # #      2      between its reach and the next, add the next two rows, and so on outwards. A row is a
#     . # # # .      1      bitset, in which each of these is a shift or an OR.
#
# That takes time in proportion to the radius. For a large disc, each column gives only its nearest wall, whose span is
# laid down by a scan from either side.


cdef extern from "simd/bit_bytes.h" nogil:
    void bytes_of_bits(uint8_t *target, uint32_t bits) noexcept


cdef enum:
    MOST_SPANS = 320  # above a wall, for which bitsets beat the scans

ctypedef struct Dilation:
    Grid grid
    const uint64_t *floor  # the same grid as rows of bits
    const int32_t *reaches  # by the distance in rows, for `spans` rows, and then -1
    Py_ssize_t spans
    uint8_t *thick
    WorkCounter counter


cdef inline uint64_t squared_half_cells(uint64_t offset) noexcept nogil:
    """From a centre to the near side of the square that is `offset` cells away."""
    return (2 * offset - 1) * (2 * offset - 1) if offset else 0


cdef Py_ssize_t list_reaches(const Grid *grid, uint64_t limit, int32_t *reaches) noexcept nogil:
    """Returns the number of spans. None is longer, or farther off, than the grid has room for."""
    cdef Py_ssize_t spans = 0, reach = min(grid.cols - 1, <Py_ssize_t> sqrt(<double> limit) // 2 + 1)
    while spans < grid.rows and squared_half_cells(spans) < limit:
        while squared_half_cells(spans) + squared_half_cells(reach) >= limit:
            reach -= 1
        reaches[spans] = <int32_t> reach
        spans += 1
    reaches[spans] = -1
    return spans


cdef inline void widen(const uint64_t *bits, uint64_t *wider, Py_ssize_t words) noexcept nogil:
    """By one cell to either side. `bits` has a word of zeros before it and after it."""
    cdef Py_ssize_t i
    for i in range(words):
        wider[i] = bits[i] | bits[i] << 1 | bits[i] >> 1 | bits[i - 1] >> 63 | bits[i + 1] << 63


cdef inline void unpack_row(const uint64_t *bits, uint8_t *cells, Py_ssize_t count) noexcept nogil:
    cdef uint8_t rest[32]
    cdef Py_ssize_t i, whole = count >> 5
    for i in range(whole):
        bytes_of_bits(cells + 32 * i, <uint32_t> load_word(<const uint8_t *> bits + 4 * i))
    bytes_of_bits(rest, <uint32_t> load_word(<const uint8_t *> bits + 4 * whole))
    memcpy(cells + 32 * whole, rest, count & 31)


cdef int dilate_bits(Dilation *d, uint64_t *bits, uint64_t *spare) except -1 nogil:
    cdef Py_ssize_t rows = d.grid.rows, cols = d.grid.cols, words = words_for(cols), row, away, i, _
    cdef uint64_t in_last_word = ~(<uint64_t> 0) >> (-cols & 63)
    cdef const uint64_t *above
    cdef const uint64_t *below
    for row in range(rows):
        memset(bits, 0, 8 * words)
        for away in range(d.spans):
            # The first and last rows stand in for those off the grid. They came in earlier, and so reach farther.
            above, below = d.floor + max(row - away, 0) * words, d.floor + min(row + away, rows - 1) * words
            for i in range(words):
                bits[i] |= ~(above[i] & below[i])
            for _ in range(d.reaches[away] - max(d.reaches[away + 1], 0)):
                bits[words - 1] &= in_last_word
                widen(bits, spare, words)
                bits, spare = spare, bits
        unpack_row(bits, d.thick + row * cols, cols)
        poll_interrupt(&d.counter, (d.spans + d.reaches[0] + 8) * words)
    return 0


cdef int dilate_by_scans(Dilation *d, int32_t *heights) except -1 nogil:
    """One pass closes what the walls above a row reach, and a second what those below it reach."""
    cdef Py_ssize_t rows = d.grid.rows, cols = d.grid.cols, turn, row, col, end
    cdef int32_t too_far = <int32_t> d.spans
    cdef const uint8_t *walls
    cdef uint8_t *thick
    memset(d.thick, 0, rows * cols)
    for turn in range(2 * rows):
        row = turn if turn < rows else 2 * rows - 1 - turn
        walls, thick = d.grid.walls + row * cols, d.thick + row * cols
        if turn == 0 or turn == rows:
            for col in range(cols):
                heights[col] = too_far
        for col in range(cols):
            heights[col] = (min(heights[col], too_far - 1) + 1) * (walls[col] == 0)
        end = -1
        for col in range(cols):
            end = max(end, col + d.reaches[heights[col]])
            thick[col] |= col <= end
        end = cols
        for col in range(cols - 1, -1, -1):
            end = min(end, col - d.reaches[heights[col]])
            thick[col] |= col >= end
        poll_interrupt(&d.counter, 2 * cols)
    return 0


def dilate(const uint8_t[:, ::1] walls not None, uint64_t limit):
    """The thick walls as bytes, and the floor of `walls` as rows of bits.

    A cell is closed if its squared distance from a wall's square, in half cells, is under `limit`, which is at least 1.
    """
    cdef Py_ssize_t rows = walls.shape[0], cols = walls.shape[1], words = words_for(cols), row
    thick, floor = np.empty((rows, cols), np.uint8), np.empty((rows, words), np.uint64)
    cdef uint8_t[:, ::1] thick_cells = thick
    cdef uint64_t[:, ::1] floor_bits = floor
    cdef int32_t[::1] reaches = np.empty(rows + 1, np.int32), heights
    cdef uint64_t[:, ::1] scratch = np.zeros((2, words + 2), np.uint64)
    cdef Dilation d = Dilation(
        Grid(&walls[0, 0], rows, cols), &floor_bits[0, 0], &reaches[0], 0, &thick_cells[0, 0], WorkCounter(0)
    )
    with nogil:
        d.spans = list_reaches(&d.grid, limit, &reaches[0])
        for row in range(rows):
            pack_row(&walls[row, 0], cols, &floor_bits[row, 0], &d.counter)
    if max(d.spans, reaches[0]) <= MOST_SPANS:
        with nogil:
            dilate_bits(&d, &scratch[0, 1], &scratch[1, 1])
    else:
        heights = np.empty(cols, np.int32)
        with nogil:
            dilate_by_scans(&d, &heights[0])
    return thick, floor
