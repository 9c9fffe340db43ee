# The functions of intrinsics.h.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t


cdef extern from "simd/intrinsics.h" nogil:
    int lowest_bit(uint64_t word) noexcept  # word must not be 0
    int highest_bit(uint64_t word) noexcept  # word must not be 0
    int count_bits(uint64_t word) noexcept
    uint64_t reverse_bytes(uint64_t word) noexcept
    void prefetch(const void *address) noexcept
    void prefetch_far(const void *address) noexcept  # only into the second-level cache
    void prefer_huge_pages(void *block, size_t size) noexcept
    uint64_t load_word(const void *source) noexcept
    void store_word(void *target, uint64_t word) noexcept
    void add_to_four(uint64_t *target, const void *four_words, uint64_t word) noexcept
    uint64_t equal_bits(const uint8_t *sixty_four_bytes, uint8_t value) noexcept
    unsigned nonzero_bits(const uint8_t *sixteen_bytes) noexcept
    void pick_bytes(uint8_t *target, const uint8_t *eight_bytes, const uint8_t *order) noexcept

    ctypedef struct Lanes:  # 16 uint16
        pass

    Lanes lanes_of(uint16_t value) noexcept
    Lanes lanes_load(const uint16_t *source) noexcept
    Lanes lanes_widen(const uint8_t *sixteen_bytes) noexcept
    void lanes_store(uint16_t *target, Lanes a) noexcept
    void lanes_store_wide(int32_t *target, Lanes a) noexcept  # each lane read as signed
    Lanes lanes_add(Lanes a, Lanes b) noexcept  # stops at 0xFFFF
    Lanes lanes_excess(Lanes a, Lanes b) noexcept  # a - b, stops at 0
    Lanes lanes_times(Lanes a, Lanes b) noexcept  # the low 16 bits
    Lanes lanes_min(Lanes a, Lanes b) noexcept
    Lanes lanes_max(Lanes a, Lanes b) noexcept
    Lanes lanes_signed_min(Lanes a, Lanes b) noexcept
    Lanes lanes_equal(Lanes a, Lanes b) noexcept  # 0xFFFF or 0
    Lanes lanes_or(Lanes a, Lanes b) noexcept
    Lanes lanes_and(Lanes a, Lanes b) noexcept
    Lanes lanes_xor(Lanes a, Lanes b) noexcept
    Lanes lanes_shift_down(Lanes a, int bits) noexcept  # within each lane
    Lanes lanes_from_left(Lanes a) noexcept  # lane i - 1 in lane i, and 0xFFFF in lane 0
    Lanes lanes_from_right(Lanes a) noexcept  # lane i + 1 in lane i, and 0xFFFF in lane 15
    bint lanes_any(Lanes a) noexcept
    uint16_t lanes_least(Lanes a) noexcept
    void transpose_16x16(const uint16_t *source, uint16_t *target) noexcept  # they must not overlap
