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

#if defined(__linux__)
#include <sys/mman.h>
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

/* A big block costs far fewer page faults in huge pages, which Linux gives only on request. */
MF_INLINE void prefer_huge_pages(void *block, size_t size) {
#if defined(MADV_HUGEPAGE)
    size_t skipped = -(uintptr_t)block % 4096;
    if (size >= 4u << 20) madvise((char *)block + skipped, size - skipped, MADV_HUGEPAGE);
#endif
}

/* Unaligned words. Every platform that mazefast builds on is little-endian. */

MF_INLINE uint64_t load_word(const void *from) { uint64_t word; memcpy(&word, from, 8); return word; }
MF_INLINE void store_word(void *to, uint64_t word) { memcpy(to, &word, 8); }

/* to[i] = from[i] + word, for four words. */
MF_INLINE void add_to_four(uint64_t *to, const void *from, uint64_t word) {
#if defined(__AVX2__)
    __m256i sums = _mm256_add_epi64(_mm256_loadu_si256((const __m256i *)from), _mm256_set1_epi64x((long long)word));
    _mm256_storeu_si256((__m256i *)to, sums);
#else
    uint64_t words[4];
    memcpy(words, from, 32);
    for (int i = 0; i < 4; i++) to[i] = words[i] + word;
#endif
}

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

/* to[i] = from[order[i]], for eight bytes. Each of order is below 8. */
MF_INLINE void pick_bytes(uint8_t *__restrict to, const uint8_t *from, const uint8_t *order) {
#if defined(__AVX2__)
    __m128i picked = _mm_shuffle_epi8(_mm_loadl_epi64((const __m128i *)from), _mm_loadl_epi64((const __m128i *)order));
    _mm_storel_epi64((__m128i *)to, picked);
#else
    for (int i = 0; i < 8; i++) to[i] = from[order[i]];
#endif
}

/* Lanes: 16 uint16 side by side. Each operation is given for AVX2, for each half in SSE2, and for each lane in C. */

#if defined(__AVX2__)
typedef __m256i Lanes;
#define LANEWISE(name, avx2, sse2, plain) MF_INLINE Lanes name(Lanes a, Lanes b) { return avx2; }
#elif defined(MF_SSE2)
typedef struct { __m128i low, high; } Lanes;
#define LANEWISE(name, avx2, sse2, plain) \
    MF_INLINE __m128i name##_half(__m128i a, __m128i b) { return sse2; } \
    MF_INLINE Lanes name(Lanes a, Lanes b) { return (Lanes){name##_half(a.low, b.low), name##_half(a.high, b.high)}; }
#else
typedef struct { uint16_t lane[16]; } Lanes;
#define LANEWISE(name, avx2, sse2, plain) \
    MF_INLINE uint16_t name##_lane(uint16_t a, uint16_t b) { return (uint16_t)(plain); } \
    MF_INLINE Lanes name(Lanes a, Lanes b) { \
        for (int i = 0; i < 16; i++) a.lane[i] = name##_lane(a.lane[i], b.lane[i]); \
        return a; \
    }
#endif

LANEWISE(lanes_add, _mm256_adds_epu16(a, b), _mm_adds_epu16(a, b), a + (b < (uint16_t)~a ? b : (uint16_t)~a))
LANEWISE(lanes_excess, _mm256_subs_epu16(a, b), _mm_subs_epu16(a, b), a - (b < a ? b : a))
LANEWISE(lanes_min, _mm256_min_epu16(a, b), _mm_sub_epi16(a, _mm_subs_epu16(a, b)), a < b ? a : b)
LANEWISE(lanes_max, _mm256_max_epu16(a, b), _mm_add_epi16(b, _mm_subs_epu16(a, b)), a < b ? b : a)
LANEWISE(lanes_signed_min, _mm256_min_epi16(a, b), _mm_min_epi16(a, b), (int16_t)a < (int16_t)b ? a : b)
LANEWISE(lanes_equal, _mm256_cmpeq_epi16(a, b), _mm_cmpeq_epi16(a, b), -(a == b))
LANEWISE(lanes_or, _mm256_or_si256(a, b), _mm_or_si128(a, b), a | b)

#if defined(__AVX2__)

MF_INLINE Lanes lanes_load(const uint16_t *from) { return _mm256_loadu_si256((const __m256i *)from); }
MF_INLINE void lanes_store(uint16_t *to, Lanes a) { _mm256_storeu_si256((__m256i *)to, a); }
MF_INLINE Lanes lanes_of(uint16_t value) { return _mm256_set1_epi16((short)value); }
MF_INLINE Lanes lanes_widen(const uint8_t *from) { return _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)from)); }
MF_INLINE void lanes_store_wide(int32_t *to, Lanes a) {
    _mm256_storeu_si256((__m256i *)to, _mm256_cvtepi16_epi32(_mm256_castsi256_si128(a)));
    _mm256_storeu_si256((__m256i *)to + 1, _mm256_cvtepi16_epi32(_mm256_extracti128_si256(a, 1)));
}
MF_INLINE int lanes_any(Lanes a) { return !_mm256_testz_si256(a, a); }
MF_INLINE uint16_t lanes_least(Lanes a) {
    __m128i half = _mm_min_epu16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(half));
}

/* Three rounds of zipping row i with row i + 4 transpose an 8 x 8 block, here one in each half. */
MF_INLINE void zip_rows(const Lanes *from, Lanes *to) {
    for (int i = 0; i < 4; i++) {
        to[2 * i] = _mm256_unpacklo_epi16(from[i], from[i + 4]);
        to[2 * i + 1] = _mm256_unpackhi_epi16(from[i], from[i + 4]);
    }
}

MF_INLINE void transpose_16x16(const uint16_t *from, uint16_t *to) {
    for (int col = 0; col < 16; col += 8) {
        Lanes a[8], b[8];
        for (int i = 0; i < 8; i++) {
            const __m128i *top = (const __m128i *)(from + 16 * i + col);
            a[i] = _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(top)), _mm_loadu_si128(top + 16), 1);
        }
        zip_rows(a, b), zip_rows(b, a), zip_rows(a, b);
        for (int i = 0; i < 8; i++) lanes_store(to + 16 * (col + i), b[i]);
    }
}

#else

MF_INLINE Lanes lanes_load(const uint16_t *from) { Lanes a; memcpy(&a, from, 32); return a; }
MF_INLINE void lanes_store(uint16_t *to, Lanes a) { memcpy(to, &a, 32); }
MF_INLINE Lanes lanes_of(uint16_t value) {
    uint16_t lane[16];
    for (int i = 0; i < 16; i++) lane[i] = value;
    return lanes_load(lane);
}
MF_INLINE Lanes lanes_widen(const uint8_t *from) {
    uint16_t lane[16];
    for (int i = 0; i < 16; i++) lane[i] = from[i];
    return lanes_load(lane);
}
MF_INLINE void lanes_store_wide(int32_t *to, Lanes a) {
    int16_t lane[16];
    memcpy(lane, &a, 32);
    for (int i = 0; i < 16; i++) to[i] = lane[i];
}
MF_INLINE int lanes_any(Lanes a) {
    uint64_t word[4];
    memcpy(word, &a, 32);
    return (word[0] | word[1] | word[2] | word[3]) != 0;
}
MF_INLINE uint16_t lanes_least(Lanes a) {
    uint16_t lane[16], least = 0xffff;
    lanes_store(lane, a);
    for (int i = 0; i < 16; i++) least = lane[i] < least ? lane[i] : least;
    return least;
}

/* Four rounds of zipping the first half with the second transpose 16 x 16, in a form that compilers vectorise. */
MF_INLINE void zip_halves(const uint16_t *__restrict from, uint16_t *__restrict to) {
    for (int i = 0; i < 128; i++) to[2 * i] = from[i], to[2 * i + 1] = from[i + 128];
}

MF_INLINE void transpose_16x16(const uint16_t *from, uint16_t *to) {
    uint16_t between[256];
    zip_halves(from, between), zip_halves(between, to), zip_halves(to, between), zip_halves(between, to);
}

#endif

#endif
