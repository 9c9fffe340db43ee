/* The operations of plain.h in AVX2, where Lanes is one register. */

#include <immintrin.h>

MF_INLINE int count_bits(uint64_t word) { return (int)_mm_popcnt_u64(word); }

MF_INLINE void pick_bytes(uint8_t *__restrict to, const uint8_t *from, const uint8_t *order) {
    __m128i picked = _mm_shuffle_epi8(_mm_loadl_epi64((const __m128i *)from), _mm_loadl_epi64((const __m128i *)order));
    _mm_storel_epi64((__m128i *)to, picked);
}

MF_INLINE void add_to_four(uint64_t *to, const void *from, uint64_t word) {
    __m256i sums = _mm256_add_epi64(_mm256_loadu_si256((const __m256i *)from), _mm256_set1_epi64x((long long)word));
    _mm256_storeu_si256((__m256i *)to, sums);
}

MF_INLINE uint64_t equal_bits(const uint8_t *bytes, uint8_t value) {
    uint64_t bits = 0;
    for (int i = 0; i < 64; i += 32) {
        __m256i same = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)(bytes + i)), _mm256_set1_epi8(value));
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(same) << i;
    }
    return bits;
}

MF_INLINE unsigned nonzero_bits(const uint8_t *bytes) {
    return 0xffff ^ _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)bytes), _mm_setzero_si128()));
}

typedef __m256i Lanes;

MF_INLINE Lanes lanes_add(Lanes a, Lanes b) { return _mm256_adds_epu16(a, b); }
MF_INLINE Lanes lanes_excess(Lanes a, Lanes b) { return _mm256_subs_epu16(a, b); }
MF_INLINE Lanes lanes_times(Lanes a, Lanes b) { return _mm256_mullo_epi16(a, b); }
MF_INLINE Lanes lanes_min(Lanes a, Lanes b) { return _mm256_min_epu16(a, b); }
MF_INLINE Lanes lanes_max(Lanes a, Lanes b) { return _mm256_max_epu16(a, b); }
MF_INLINE Lanes lanes_signed_min(Lanes a, Lanes b) { return _mm256_min_epi16(a, b); }
MF_INLINE Lanes lanes_equal(Lanes a, Lanes b) { return _mm256_cmpeq_epi16(a, b); }
MF_INLINE Lanes lanes_or(Lanes a, Lanes b) { return _mm256_or_si256(a, b); }
MF_INLINE Lanes lanes_and(Lanes a, Lanes b) { return _mm256_and_si256(a, b); }
MF_INLINE Lanes lanes_xor(Lanes a, Lanes b) { return _mm256_xor_si256(a, b); }
MF_INLINE Lanes lanes_shift_down(Lanes a, int bits) { return _mm256_srl_epi16(a, _mm_cvtsi32_si128(bits)); }

MF_INLINE Lanes lanes_load(const uint16_t *from) { return _mm256_loadu_si256((const __m256i *)from); }
MF_INLINE void lanes_store(uint16_t *to, Lanes a) { _mm256_storeu_si256((__m256i *)to, a); }
MF_INLINE Lanes lanes_of(uint16_t value) { return _mm256_set1_epi16((short)value); }
MF_INLINE Lanes lanes_from_left(Lanes a) { return _mm256_alignr_epi8(a, _mm256_permute2x128_si256(lanes_of(0xffff), a, 0x21), 14); }
MF_INLINE Lanes lanes_from_right(Lanes a) { return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, lanes_of(0xffff), 0x21), a, 2); }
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
