/* Everything compiler- or CPU-specific that the kernels use. intrinsics.pxd declares it for Cython.
 * A module built for AVX2 gets the vector form of each function; any other build gets the portable one. */
#ifndef MAZEFAST_INTRINSICS_H
#define MAZEFAST_INTRINSICS_H

#include <stdint.h>
#include <string.h>

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define MF_SSE2
#endif

/* Bits and the CPU */

#if defined(_MSC_VER)
#include <intrin.h>
#define MF_INLINE static __forceinline
MF_INLINE int lowest_bit(uint64_t word) { unsigned long at; _BitScanForward64(&at, word); return (int)at; }
MF_INLINE int highest_bit(uint64_t word) { unsigned long at; _BitScanReverse64(&at, word); return (int)at; }
MF_INLINE uint64_t reverse_bytes(uint64_t word) { return _byteswap_uint64(word); }
MF_INLINE void prefetch(const void *address) { (void)address; }
#else
#define MF_INLINE static inline __attribute__((always_inline))
MF_INLINE int lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
MF_INLINE int highest_bit(uint64_t word) { return 63 - __builtin_clzll(word); }
MF_INLINE uint64_t reverse_bytes(uint64_t word) { return __builtin_bswap64(word); }
MF_INLINE void prefetch(const void *address) { __builtin_prefetch(address); }
#endif

MF_INLINE int count_bits(uint64_t word) {
#if defined(__AVX2__)
    return (int)_mm_popcnt_u64(word);
#else
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (int)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
#endif
}

MF_INLINE int cpu_has_avx2(void) {
#if defined(_M_X64)
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6 && (extended[1] & 0x128) == 0x128;
#elif defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
    return 0;
#endif
}

/* Unaligned words. Every platform that mazefast builds on is little-endian. */

MF_INLINE uint64_t load_word(const void *from) { uint64_t word; memcpy(&word, from, 8); return word; }
MF_INLINE void store_word(void *to, uint64_t word) { memcpy(to, &word, 8); }

/* Bit i of the result says whether bytes[i] == value, for 64 bytes. */
MF_INLINE uint64_t equal_bits(const uint8_t *bytes, uint8_t value) {
    uint64_t bits = 0;
#if defined(__AVX2__)
    for (int i = 0; i < 64; i += 32) {
        __m256i same = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)(bytes + i)), _mm256_set1_epi8(value));
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(same) << i;
    }
#elif defined(MF_SSE2)
    for (int i = 0; i < 64; i += 16) {
        __m128i same = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(bytes + i)), _mm_set1_epi8(value));
        bits |= (uint64_t)_mm_movemask_epi8(same) << i;
    }
#else
    const uint64_t ones = 0x0101010101010101u, low = 0x7f * ones;
    for (int i = 0; i < 64; i += 8) {
        uint64_t other = load_word(bytes + i) ^ value * ones;
        bits |= (~(((other & low) + low) | other | low) >> 7) * 0x0102040810204080u >> 56 << i;
    }
#endif
    return bits;
}

#endif
