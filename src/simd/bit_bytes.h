/* Bits back into bytes: the reverse of `equal_bits`. */
#ifndef MAZEFAST_BIT_BYTES_H
#define MAZEFAST_BIT_BYTES_H

#include "simd/intrinsics.h"

/* to[i] = bit i, for 32 bits. Each byte of them is copied eight times, and each copy keeps its own bit. */
MF_INLINE void bytes_of_bits(uint8_t *to, uint32_t bits) {
    const uint64_t ones = 0x0101010101010101, own_bits = 0x8040201008040201;
#if defined(MF_AVX2)
    __m256i copies = _mm256_shuffle_epi8(_mm256_set1_epi32(bits), _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones));
    __m256i kept = _mm256_and_si256(copies, _mm256_set1_epi64x(own_bits));
    _mm256_storeu_si256((__m256i *)to, _mm256_min_epu8(kept, _mm256_set1_epi8(1)));
#else
    for (int i = 0; i < 4; i++) {
        uint64_t kept = (bits >> 8 * i & 0xFF) * ones & own_bits;
        store_word(to + 8 * i, (kept + 0x7F * ones) >> 7 & ones);
    }
#endif
}

#endif
