/* The operations of plain.h in SSE2, which every x86-64 processor has. */

#include <emmintrin.h>

#include "simd/scalar.h"

typedef __m128i Half;

MF_INLINE Half half_load(const void *from) { return _mm_loadu_si128((const Half *)from); }
MF_INLINE void half_store(void *to, Half a) { _mm_storeu_si128((Half *)to, a); }
MF_INLINE Half zip_low(Half a, Half b) { return _mm_unpacklo_epi16(a, b); }
MF_INLINE Half zip_high(Half a, Half b) { return _mm_unpackhi_epi16(a, b); }
MF_INLINE Half half_of(uint16_t value) { return _mm_set1_epi16((short)value); }
MF_INLINE Half half_after_first(Half a, Half b) { return _mm_or_si128(_mm_srli_si128(a, 2), _mm_slli_si128(b, 14)); }
MF_INLINE Half half_before_last(Half a, Half b) { return _mm_or_si128(_mm_srli_si128(a, 14), _mm_slli_si128(b, 2)); }

#include "simd/halves.h"

MF_INLINE void add_to_four(uint64_t *to, const void *from, uint64_t word) {
    Half words = _mm_set1_epi64x((long long)word);
    half_store(to, _mm_add_epi64(half_load(from), words));
    half_store(to + 2, _mm_add_epi64(half_load((const char *)from + 16), words));
}

MF_INLINE uint64_t equal_bits(const uint8_t *bytes, uint8_t value) {
    uint64_t bits = 0;
    for (int i = 0; i < 64; i += 16)
        bits |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(half_load(bytes + i), _mm_set1_epi8(value))) << i;
    return bits;
}

MF_INLINE unsigned nonzero_bits(const uint8_t *bytes) {
    return 0xffff ^ _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)bytes), _mm_setzero_si128()));
}

LANEWISE(lanes_add, _mm_adds_epu16(a, b))
LANEWISE(lanes_excess, _mm_subs_epu16(a, b))
LANEWISE(lanes_times, _mm_mullo_epi16(a, b))
LANEWISE(lanes_min, _mm_sub_epi16(a, _mm_subs_epu16(a, b)))
LANEWISE(lanes_max, _mm_add_epi16(b, _mm_subs_epu16(a, b)))
LANEWISE(lanes_signed_min, _mm_min_epi16(a, b))
LANEWISE(lanes_equal, _mm_cmpeq_epi16(a, b))
LANEWISE(lanes_or, _mm_or_si128(a, b))
LANEWISE(lanes_and, _mm_and_si128(a, b))
LANEWISE(lanes_xor, _mm_xor_si128(a, b))

MF_INLINE Lanes lanes_shift_down(Lanes a, int bits) {
    return lanes_from(_mm_srl_epi16(a.low, _mm_cvtsi32_si128(bits)), _mm_srl_epi16(a.high, _mm_cvtsi32_si128(bits)));
}
MF_INLINE Lanes lanes_widen(const uint8_t *from) {
    Half bytes = half_load(from), zeros = _mm_setzero_si128();
    return lanes_from(_mm_unpacklo_epi8(bytes, zeros), _mm_unpackhi_epi8(bytes, zeros));
}
MF_INLINE void lanes_store_wide(int32_t *to, Lanes a) {
    Half low = _mm_srai_epi16(a.low, 15), high = _mm_srai_epi16(a.high, 15);
    half_store(to, zip_low(a.low, low)), half_store(to + 4, zip_high(a.low, low));
    half_store(to + 8, zip_low(a.high, high)), half_store(to + 12, zip_high(a.high, high));
}
MF_INLINE int lanes_any(Lanes a) {
    return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_or_si128(a.low, a.high), _mm_setzero_si128())) != 0xffff;
}
MF_INLINE uint16_t lanes_least(Lanes a) {
    Half least = lanes_min_half(a.low, a.high);
    least = lanes_min_half(least, _mm_srli_si128(least, 8));
    least = lanes_min_half(least, _mm_srli_si128(least, 4));
    return (uint16_t)_mm_cvtsi128_si32(lanes_min_half(least, _mm_srli_si128(least, 2)));
}
