/* Lanes as two registers of 128 bits, for sse2.h and neon.h. Each first defines Half, half_load, half_store, half_of,
 * zip_low, zip_high, and half_after_first and half_before_last, which are as their namesakes for a Vector in rows.h. */

typedef struct { Half low, high; } Lanes;

MF_INLINE Lanes lanes_from(Half low, Half high) { Lanes a = {low, high}; return a; }
MF_INLINE Lanes lanes_load(const uint16_t *from) { return lanes_from(half_load(from), half_load(from + 8)); }
MF_INLINE void lanes_store(uint16_t *to, Lanes a) { half_store(to, a.low), half_store(to + 8, a.high); }
MF_INLINE Lanes lanes_of(uint16_t value) { return lanes_from(half_of(value), half_of(value)); }
MF_INLINE Lanes lanes_from_left(Lanes a) { return lanes_from(half_before_last(half_of(0xffff), a.low), half_before_last(a.low, a.high)); }
MF_INLINE Lanes lanes_from_right(Lanes a) { return lanes_from(half_after_first(a.low, a.high), half_after_first(a.high, half_of(0xffff))); }

#define LANEWISE(name, result) \
    MF_INLINE Half name##_half(Half a, Half b) { return result; } \
    MF_INLINE Lanes name(Lanes a, Lanes b) { return lanes_from(name##_half(a.low, b.low), name##_half(a.high, b.high)); }

/* Three rounds of zipping row i with row i + 4 transpose an 8 x 8 block. */
MF_INLINE void zip_rows(const Half *from, Half *to) {
    for (int i = 0; i < 4; i++) to[2 * i] = zip_low(from[i], from[i + 4]), to[2 * i + 1] = zip_high(from[i], from[i + 4]);
}

MF_INLINE void transpose_8x8(const uint16_t *from, uint16_t *to) {
    Half a[8], b[8];
    for (int i = 0; i < 8; i++) a[i] = half_load(from + 16 * i);
    zip_rows(a, b), zip_rows(b, a), zip_rows(a, b);
    for (int i = 0; i < 8; i++) half_store(to + 16 * i, b[i]);
}

MF_INLINE void transpose_16x16(const uint16_t *from, uint16_t *to) {
    transpose_8x8(from, to), transpose_8x8(from + 8, to + 128);
    transpose_8x8(from + 128, to + 8), transpose_8x8(from + 136, to + 136);
}
