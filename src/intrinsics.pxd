# The functions of intrinsics.h.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "intrinsics.h" nogil:
    int lowest_bit(uint64_t word) noexcept  # word must not be 0
    int highest_bit(uint64_t word) noexcept  # word must not be 0
    int count_bits(uint64_t word) noexcept
    uint64_t reverse_bytes(uint64_t word) noexcept
    void prefetch(const void *address) noexcept
    bint cpu_has_avx2() noexcept
    uint64_t load_word(const void *source) noexcept
    void store_word(void *target, uint64_t word) noexcept
    uint64_t equal_bits(const uint8_t *sixty_four_bytes, uint8_t value) noexcept
