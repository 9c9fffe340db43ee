# The walls packed for block-based scanning (Harabor and Grastien, 2014): a plane of bits for each straight direction,
# turned so that a step that way is a step to the next higher bit. One routine then scans all four ways.
#
#     maze      RIGHT      DOWN       UP         LEFT
#     a b c     a b c 0    a d 0      0 f c      0 f e d      UP is DOWN read backwards,
#     d e f     d e f 0    b e 0      0 e b      0 c b a      and LEFT is RIGHT read backwards
#                          c f 0      0 d a
#
# A plane is kept as two bits a cell, both about the step to the next cell. Each is a few shifts of the open cells.
#
#     cells      . # # . . . .
#                . . . . . # .   <- this line
#     blocked    0 0 0 0 1 1 1      this cell or the next is a wall
#     forced     0 0 1 0 0 0 0      a wall beside this cell ends beside the next, which is then a jump point
#
# Where steps may pass corners, `blocked` tells of the next cell alone, and the jump point is this one.
#
# Each line is whole bytes and ends in a wall, and walls surround each plane, so a scan needs no bounds check.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from core.bit_rows cimport pack_row
from core.grid cimport DOWN, LEFT, RIGHT, UP, Cell, Grid, col_change, row_change
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_zeros
from simd.intrinsics cimport count_bits, load_word, reverse_bytes, store_word


cdef enum:
    BLOCKS = 4  # of 64 x 64 cells, transposed side by side so that the compiler can use vectors
    MARGIN = 8 * BLOCKS  # bytes that may be read past a line
    PIECE = 1 << 12  # words between two polls
    SAMPLE = 13  # one word in so many is counted

ctypedef struct Plane:
    int64_t origin, per_row, per_col  # see `bit_of`
    int64_t per_step[8]  # how far a step in each direction moves a bit

ctypedef struct Planes:
    uint8_t *blocked  # the four planes end to end; it owns the memory
    uint8_t *forced
    bint cuts  # a diagonal step may pass one wall
    bint squeezes  # or between two
    Plane of[4]
    int64_t wall_ends  # about how many cells of a plane are `forced`


cdef inline int64_t bit_of(const Plane *plane, Cell cell) noexcept nogil:
    return plane.origin + cell.row * plane.per_row + cell.col * plane.per_col


cdef inline uint64_t bits_at(const uint8_t *bits, int64_t bit) noexcept nogil:
    """At least 57 cells from `bit` onward, in one load."""
    return load_word(bits + (bit >> 3)) >> (bit & 7)


cdef inline void set_plane(Plane *plane, int64_t origin, int64_t per_row, int64_t per_col) noexcept nogil:
    cdef int direction
    plane.origin, plane.per_row, plane.per_col = origin, per_row, per_col
    for direction in range(8):
        plane.per_step[direction] = row_change(direction) * per_row + col_change(direction) * per_col


cdef inline void swap_quarters(uint64_t *words, int side, uint64_t low_columns) noexcept nogil:
    """In each square of 2 * side bits, exchange the upper right quarter with the lower left one."""
    cdef int i
    cdef uint64_t differ
    for _ in range(32 // side):
        for i in range(side * BLOCKS):
            differ = (words[i] >> side ^ words[i + side * BLOCKS]) & low_columns
            words[i] ^= differ << side
            words[i + side * BLOCKS] ^= differ
        words += 2 * side * BLOCKS


cdef inline void transpose_blocks(uint64_t *words) noexcept nogil:
    """words[BLOCKS * row + block] becomes words[BLOCKS * col + block]."""
    swap_quarters(words, 32, 0x00000000FFFFFFFFULL)
    swap_quarters(words, 16, 0x0000FFFF0000FFFFULL)
    swap_quarters(words, 8, 0x00FF00FF00FF00FFULL)
    swap_quarters(words, 4, 0x0F0F0F0F0F0F0F0FULL)
    swap_quarters(words, 2, 0x3333333333333333ULL)
    swap_quarters(words, 1, 0x5555555555555555ULL)


cdef inline int transpose(
    const uint8_t *by_row, uint8_t *by_col, int64_t rows, int64_t cols, WorkCounter *counter
) except -1 nogil:
    """Fill the zeroed lines `by_col`. A word can reach past its line, with zeros, so it is merged and not stored."""
    cdef uint64_t words[64 * BLOCKS]
    cdef int64_t row_bytes = line_bytes(cols), col_bytes = line_bytes(rows), band, stack, top, left, i, block
    cdef uint8_t *target
    for band in range((rows + 63) // 64):
        for stack in range((cols + 64 * BLOCKS - 1) // (64 * BLOCKS)):
            top, left = 64 * band, 64 * BLOCKS * stack
            for i in range(64):
                for block in range(BLOCKS):
                    words[BLOCKS * i + block] = (
                        load_word(by_row + (top + i) * row_bytes + left // 8 + 8 * block) if top + i < rows else 0
                    )
            transpose_blocks(words)
            for block in range(BLOCKS):
                for i in range(min(64, cols - left - 64 * block)):
                    target = by_col + (left + 64 * block + i) * col_bytes + top // 8
                    store_word(target, load_word(target) | words[BLOCKS * i + block])
            poll_interrupt(counter, 512)
    return 0


cdef inline int64_t line_bytes(int64_t cells) noexcept nogil:
    return cells // 8 + 1


cdef inline uint64_t swap_bits(uint64_t word, uint64_t mask, int distance) noexcept nogil:
    """Exchange the bits under `mask` with the others, which lie `distance` above them."""
    return (word & mask) << distance | word >> distance & mask


cdef inline int mirror(uint8_t *bits, int64_t size, WorkCounter *counter) except -1 nogil:
    """Follow `size` bytes with their bits in reverse order."""
    cdef int64_t piece, i
    cdef uint64_t word
    for piece in range(size // 8 // PIECE + 1):
        for i in range(piece * PIECE, min((piece + 1) * PIECE, size // 8)):
            word = swap_bits(reverse_bytes(load_word(bits + size - 8 - 8 * i)), 0x0F0F0F0F0F0F0F0FULL, 4)
            word = swap_bits(word, 0x3333333333333333ULL, 2)
            store_word(bits + size + 8 * i, swap_bits(word, 0x5555555555555555ULL, 1))
        poll_interrupt(counter, PIECE)
    return 0


cdef inline uint64_t next_cells(const uint8_t *line) noexcept nogil:
    return load_word(line) >> 1 | load_word(line + 1) << 7


cdef inline uint64_t wall_ends(const uint8_t *line) noexcept nogil:
    return next_cells(line) & ~load_word(line)


cdef inline int mark_steps(
    const Planes *planes, int64_t first, int64_t size, int64_t line, WorkCounter *counter
) except -1 nogil:
    """Turn one plane of open cells, which `blocked` holds at first, into its two bits a cell."""
    cdef uint8_t *blocked = planes.blocked + first
    cdef uint8_t *forced = planes.forced + first
    cdef uint64_t ignored = -<uint64_t> planes.cuts
    cdef int64_t piece, i, inner = size - 2 * line - 8
    for piece in range(inner // 8 // PIECE + 1):
        for i in range(piece * PIECE, min((piece + 1) * PIECE, inner // 8)):
            store_word(forced + line + 8 * i, wall_ends(blocked + 8 * i) | wall_ends(blocked + 2 * line + 8 * i))
        poll_interrupt(counter, PIECE)
    for piece in range(size // 8 // PIECE + 1):
        for i in range(piece * PIECE, min((piece + 1) * PIECE, size // 8)):
            store_word(blocked + 8 * i, ~((load_word(blocked + 8 * i) | ignored) & next_cells(blocked + 8 * i)))
        poll_interrupt(counter, PIECE)
    return 0


cdef inline int pack_planes(Planes *planes, const Grid *grid) except -1 nogil:
    """The corner rule must be set. The caller releases `planes.blocked`, after an error too."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef int64_t row_bytes = line_bytes(grid.cols), col_bytes = line_bytes(grid.rows), row, word
    cdef int64_t across = ((grid.rows + 2) * row_bytes + 2 * MARGIN + 7) // 8 * 8
    cdef int64_t down = ((grid.cols + 2) * col_bytes + 2 * MARGIN + 7) // 8 * 8
    cdef int64_t half = across + down, first_row = MARGIN + row_bytes, first_col = across + MARGIN + col_bytes
    cdef uint8_t *bits = <uint8_t *> allocate_zeros(4 * half)
    planes.blocked, planes.forced = bits, bits + 2 * half
    set_plane(&planes.of[RIGHT], 8 * first_row, 8 * row_bytes, 1)
    set_plane(&planes.of[DOWN], 8 * first_col, 1, 8 * col_bytes)
    set_plane(&planes.of[UP], 16 * half - 1 - 8 * first_col, -1, -8 * col_bytes)
    set_plane(&planes.of[LEFT], 16 * half - 1 - 8 * first_row, -8 * row_bytes, -1)

    for row in range(grid.rows):
        pack_row(grid.walls + row * grid.cols, grid.cols, bits + first_row + row * row_bytes, &counter)
    transpose(bits + first_row, bits + first_col, grid.rows, grid.cols, &counter)
    mirror(bits, half, &counter)
    mark_steps(planes, 0, across, row_bytes, &counter)
    mark_steps(planes, across, down, col_bytes, &counter)
    mark_steps(planes, half, down, col_bytes, &counter)
    mark_steps(planes, half + down, across, row_bytes, &counter)
    planes.wall_ends = 0
    for word in range(half // 8 // SAMPLE):
        planes.wall_ends += count_bits(load_word(planes.forced + 8 * SAMPLE * word))
    planes.wall_ends = planes.wall_ends * SAMPLE // 2
    return 0
