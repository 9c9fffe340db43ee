# A row of cells as a bitset, so that one instruction handles 64 cells.
#
#     cells    . . # . # # . .      Cell i is bit i % 64 of word i // 64, so a move to the right is a shift to the
#     bits     1 1 0 1 0 0 1 1      left. An open cell is a 1, and the bits past the row's end are 0, like walls.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport equal_bits, highest_bit, lowest_bit, store_word


cdef inline Py_ssize_t words_for(Py_ssize_t cells) noexcept nogil:
    return (cells + 63) >> 6


cdef inline uint64_t open_bits(const uint8_t *walls, Py_ssize_t count) noexcept nogil:
    """The first 64 of `count` cells. It reads no byte past them."""
    cdef uint8_t padded[64]
    if count >= 64:
        return equal_bits(walls, 0)
    memset(padded, 1, 64)
    memcpy(padded, walls, count)
    return equal_bits(padded, 0)


cdef inline int pack_row(const uint8_t *walls, Py_ssize_t count, void *words, WorkCounter *counter) except -1 nogil:
    """Write `words_for(count)` words, which need not be aligned."""
    cdef uint8_t *target = <uint8_t *> words
    cdef Py_ssize_t word, whole = count >> 6, rest = count & 63
    for word in range(whole):
        store_word(target + 8 * word, equal_bits(walls + 64 * word, 0))
        if word & 0xFFF == 0xFFF:
            poll_interrupt(counter, 8 * 0x1000)
    if rest and whole:
        store_word(target + 8 * whole, equal_bits(walls + count - 64, 0) >> (64 - rest))
    elif rest:
        store_word(target, open_bits(walls, rest))
    return poll_interrupt(counter, 8 * (whole & 0xFFF) + 8)


cdef inline bint is_set(const uint64_t *bits, Py_ssize_t bit) noexcept nogil:
    return bits[bit >> 6] >> (bit & 63) & 1


cdef inline uint64_t bits_from(const uint64_t *bits, Py_ssize_t first) noexcept nogil:
    """The 64 bits from `first` on. It always reads the next word too, so a bitset needs a spare one at its end."""
    return bits[first >> 6] >> (first & 63) | bits[(first >> 6) + 1] << 1 << (~first & 63)


cdef inline Py_ssize_t first_set(const uint64_t *bits, Py_ssize_t low, Py_ssize_t high) noexcept nogil:
    """The first set bit from `low` on. If none is at `high` or before, any number above `high`."""
    cdef Py_ssize_t word = low >> 6
    cdef uint64_t found = bits[word] >> (low & 63) << (low & 63)
    while not found and word < high >> 6:
        word += 1
        found = bits[word]
    return 64 * word + lowest_bit(found) if found else high + 1


cdef inline Py_ssize_t last_set(const uint64_t *bits, Py_ssize_t low, Py_ssize_t high) noexcept nogil:
    """The last set bit up to `high`. If none is at `low` or after, any number below `low`."""
    cdef Py_ssize_t word = high >> 6
    cdef uint64_t found = bits[word] << (~high & 63) >> (~high & 63)
    while not found and word > low >> 6:
        word -= 1
        found = bits[word]
    return 64 * word + highest_bit(found) if found else low - 1


cdef inline uint64_t fill_right(uint64_t seeds, uint64_t open) noexcept nogil:
    """The cells that open `seeds` reach by moving right. An addition carries each along until it meets a wall."""
    return ((seeds + open) ^ open | seeds) & open
