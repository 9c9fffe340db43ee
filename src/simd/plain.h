/* The vector operations in plain C: what each means, and what a processor with no header of its own runs. */

#include "simd/scalar.h"

/* to[i] = from[i] + word, for four words. */
MF_INLINE void add_to_four(uint64_t *to, const void *from, uint64_t word) {
    uint64_t words[4];
    memcpy(words, from, 32);
    for (int i = 0; i < 4; i++) to[i] = words[i] + word;
}

/* Bit i of the result says whether bytes[i] == value, for 64 bytes. */
MF_INLINE uint64_t equal_bits(const uint8_t *bytes, uint8_t value) {
    const uint64_t ones = 0x0101010101010101u, low = 0x7f * ones;
    uint64_t bits = 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t other = load_word(bytes + i) ^ value * ones;
        bits |= (~(((other & low) + low) | other | low) >> 7) * 0x0102040810204080u >> 56 << i;
    }
    return bits;
}

/* Bit i of the result says whether bytes[i] != 0, for 16 bytes. */
MF_INLINE unsigned nonzero_bits(const uint8_t *bytes) {
    unsigned bits = 0;
    for (int i = 0; i < 16; i++) bits |= (unsigned)(bytes[i] != 0) << i;
    return bits;
}

typedef struct { uint16_t lane[16]; } Lanes;

#define LANEWISE(name, result) \
    MF_INLINE uint16_t name##_lane(uint16_t a, uint16_t b) { return (uint16_t)(result); } \
    MF_INLINE Lanes name(Lanes a, Lanes b) { \
        for (int i = 0; i < 16; i++) a.lane[i] = name##_lane(a.lane[i], b.lane[i]); \
        return a; \
    }

LANEWISE(lanes_add, a + (b < (uint16_t)~a ? b : (uint16_t)~a))
LANEWISE(lanes_excess, a - (b < a ? b : a))
LANEWISE(lanes_times, (unsigned)a * b)
LANEWISE(lanes_min, a < b ? a : b)
LANEWISE(lanes_max, a < b ? b : a)
LANEWISE(lanes_signed_min, (int16_t)a < (int16_t)b ? a : b)
LANEWISE(lanes_equal, -(a == b))
LANEWISE(lanes_or, a | b)
LANEWISE(lanes_and, a & b)
LANEWISE(lanes_xor, a ^ b)

MF_INLINE Lanes lanes_shift_down(Lanes a, int bits) {
    for (int i = 0; i < 16; i++) a.lane[i] >>= bits;
    return a;
}
MF_INLINE Lanes lanes_from_left(Lanes a) {
    memmove(a.lane + 1, a.lane, 30), a.lane[0] = 0xffff;
    return a;
}
MF_INLINE Lanes lanes_from_right(Lanes a) {
    memmove(a.lane, a.lane + 1, 30), a.lane[15] = 0xffff;
    return a;
}
MF_INLINE Lanes lanes_load(const uint16_t *from) { Lanes a; memcpy(&a, from, 32); return a; }
MF_INLINE void lanes_store(uint16_t *to, Lanes a) { memcpy(to, &a, 32); }
MF_INLINE Lanes lanes_of(uint16_t value) {
    Lanes a;
    for (int i = 0; i < 16; i++) a.lane[i] = value;
    return a;
}
MF_INLINE Lanes lanes_widen(const uint8_t *from) {
    Lanes a;
    for (int i = 0; i < 16; i++) a.lane[i] = from[i];
    return a;
}
MF_INLINE void lanes_store_wide(int32_t *to, Lanes a) {
    for (int i = 0; i < 16; i++) to[i] = (int16_t)a.lane[i];
}
MF_INLINE int lanes_any(Lanes a) {
    uint64_t word[4];
    memcpy(word, &a, 32);
    return (word[0] | word[1] | word[2] | word[3]) != 0;
}
MF_INLINE uint16_t lanes_least(Lanes a) {
    uint16_t least = 0xffff;
    for (int i = 0; i < 16; i++) least = a.lane[i] < least ? a.lane[i] : least;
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
