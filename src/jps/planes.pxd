# A maze's open cells as bits, four times over: once for each straight heading, turned so that a move in that
# heading is a move to the next higher bit. One routine then scans all four ways, a word at a time.
#
#     maze      RIGHT      DOWN       LEFT       UP
#     a b c     a b c 0    a d 0      0 f e d    0 f c        LEFT is RIGHT read backwards,
#     d e f     d e f 0    b e 0      0 c b a    0 e b        and UP is DOWN read backwards
#                          c f 0                 0 d a
#
# Each line is whole bytes and ends in a 0, and zeros surround each plane, so a scan needs no bounds check.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport equal_bits, load_word, reverse_bytes, store_word
from core.memory cimport allocate_zeros


cdef enum:
    RIGHT, DOWN, LEFT, UP

ctypedef struct Plane:
    uint8_t *bits
    int64_t size  # in bytes, a multiple of 8
    int64_t line  # bytes from a line to the next
    int64_t origin, per_row, per_col  # see `bit_of`


cdef inline int64_t bit_of(const Plane *plane, int64_t row, int64_t col) noexcept nogil:
    return plane.origin + row * plane.per_row + col * plane.per_col


cdef inline uint64_t bits_from(const Plane *plane, int64_t bit, int64_t lines_aside) noexcept nogil:
    """At least 57 cells from `bit` onward, on its own line (0) or the one beside it (-1 or 1)."""
    return load_word(plane.bits + (bit >> 3) + lines_aside * plane.line) >> (bit & 7)


cdef inline int lay_out(Plane *plane, int64_t lines, int64_t length) except -1 nogil:
    """Make a plane of walls whose lines are the rows. It has room for whole blocks of 8 lines."""
    plane.line = length // 8 + 1
    plane.size = (((lines + 7) // 8 * 8 + 2) * plane.line + 31) // 8 * 8
    plane.origin, plane.per_row, plane.per_col = 8 * (plane.line + 8), 8 * plane.line, 1
    plane.bits = <uint8_t *> allocate_zeros(plane.size)
    return 0


cdef inline int pack_rows(Plane *plane, const uint8_t *walls, int64_t rows, int64_t cols, WorkCounter *counter) except -1 nogil:
    cdef int64_t row, block, col
    cdef uint8_t *line
    lay_out(plane, rows, cols)
    for row in range(rows):
        line = plane.bits + bit_of(plane, row, 0) // 8
        for block in range(cols // 64):
            store_word(line + 8 * block, equal_bits(walls + 64 * block, 0))
            poll_interrupt(counter, 8)
        for col in range(cols // 64 * 64, cols):
            line[col >> 3] |= (walls[col] == 0) << (col & 7)
        poll_interrupt(counter, 64)
        walls += cols
    return 0


cdef inline uint64_t swap_bits(uint64_t word, uint64_t mask, int distance) noexcept nogil:
    """Exchange the bits under `mask` with those `distance` above them."""
    cdef uint64_t differ = (word ^ word >> distance) & mask
    return word ^ differ ^ differ << distance


cdef inline int transpose(Plane *plane, const Plane *source, int64_t rows, int64_t cols, WorkCounter *counter) except -1 nogil:
    """Make the plane whose lines are the columns, 8 x 8 cells at a time."""
    cdef int64_t band, stack, i, source_line = source.line
    cdef uint64_t block
    cdef const uint8_t *read
    cdef uint8_t *write
    lay_out(plane, cols, rows)
    plane.per_row, plane.per_col = plane.per_col, plane.per_row
    cdef int64_t line = plane.line
    for band in range((rows + 7) // 8):
        for stack in range((cols + 7) // 8):
            read = source.bits + bit_of(source, 8 * band, 8 * stack) // 8
            write = plane.bits + bit_of(plane, 8 * band, 8 * stack) // 8
            block = 0
            for i in range(8):
                block |= <uint64_t> read[i * source_line] << 8 * i
            block = swap_bits(block, 0x00AA00AA00AA00AAULL, 7)
            block = swap_bits(block, 0x0000CCCC0000CCCCULL, 14)
            block = swap_bits(block, 0x00000000F0F0F0F0ULL, 28)
            for i in range(8):
                write[i * line] = <uint8_t> (block >> 8 * i)
            poll_interrupt(counter, 16)
    return 0


cdef inline int reverse(Plane *plane, const Plane *source, WorkCounter *counter) except -1 nogil:
    cdef int64_t i
    cdef uint64_t word
    plane.size, plane.line = source.size, source.line
    plane.origin, plane.per_row, plane.per_col = 8 * source.size - 1 - source.origin, -source.per_row, -source.per_col
    plane.bits = <uint8_t *> allocate_zeros(plane.size)
    for i in range(plane.size // 8):
        word = reverse_bytes(load_word(source.bits + source.size - 8 - 8 * i))
        word = swap_bits(word, 0x0F0F0F0F0F0F0F0FULL, 4)
        word = swap_bits(word, 0x3333333333333333ULL, 2)
        store_word(plane.bits + 8 * i, swap_bits(word, 0x5555555555555555ULL, 1))
        poll_interrupt(counter, 4)
    return 0


cdef inline int pack_planes(Plane *planes, const uint8_t *walls, int64_t rows, int64_t cols) except -1 nogil:
    """Fill four zeroed planes. The caller releases their `bits`, after an error too."""
    cdef WorkCounter counter = WorkCounter(0)
    pack_rows(&planes[RIGHT], walls, rows, cols, &counter)
    transpose(&planes[DOWN], &planes[RIGHT], rows, cols, &counter)
    reverse(&planes[LEFT], &planes[RIGHT], &counter)
    reverse(&planes[UP], &planes[DOWN], &counter)
    return 0
