/* The operations of plain.h in NEON, which every 64-bit Arm processor has. */

#include <arm_neon.h>

typedef uint16x8_t Half;

MF_INLINE Half half_load(const uint16_t *from) { return vld1q_u16(from); }
MF_INLINE void half_store(uint16_t *to, Half a) { vst1q_u16(to, a); }
MF_INLINE Half zip_low(Half a, Half b) { return vzip1q_u16(a, b); }
MF_INLINE Half zip_high(Half a, Half b) { return vzip2q_u16(a, b); }
MF_INLINE Half half_of(uint16_t value) { return vdupq_n_u16(value); }
MF_INLINE Half half_after_first(Half a, Half b) { return vextq_u16(a, b, 1); }
MF_INLINE Half half_before_last(Half a, Half b) { return vextq_u16(a, b, 7); }

#include "simd/halves.h"

MF_INLINE int count_bits(uint64_t word) { return vaddv_u8(vcnt_u8(vcreate_u8(word))); }

MF_INLINE void pick_bytes(uint8_t *__restrict to, const uint8_t *from, const uint8_t *order) {
    vst1_u8(to, vtbl1_u8(vld1_u8(from), vld1_u8(order)));
}

MF_INLINE void add_to_four(uint64_t *to, const void *from, uint64_t word) {
    uint64x2_t low = vreinterpretq_u64_u8(vld1q_u8((const uint8_t *)from));
    uint64x2_t high = vreinterpretq_u64_u8(vld1q_u8((const uint8_t *)from + 16));
    vst1q_u64(to, vaddq_u64(low, vdupq_n_u64(word))), vst1q_u64(to + 2, vaddq_u64(high, vdupq_n_u64(word)));
}

/* NEON cannot gather a bit from each byte. So each byte keeps the bit of its place, and neighbours are added up. */
MF_INLINE uint64_t equal_bits(const uint8_t *bytes, uint8_t value) {
    uint8x16_t places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u)), bits[4];
    for (int i = 0; i < 4; i++) bits[i] = vandq_u8(vceqq_u8(vld1q_u8(bytes + 16 * i), vdupq_n_u8(value)), places);
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

MF_INLINE unsigned nonzero_bits(const uint8_t *bytes) {
    uint8x16_t values = vld1q_u8(bytes);
    uint8x16_t bits = vandq_u8(vtstq_u8(values, values), vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u)));
    return vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8;
}

LANEWISE(lanes_add, vqaddq_u16(a, b))
LANEWISE(lanes_excess, vqsubq_u16(a, b))
LANEWISE(lanes_times, vmulq_u16(a, b))
LANEWISE(lanes_min, vminq_u16(a, b))
LANEWISE(lanes_max, vmaxq_u16(a, b))
LANEWISE(lanes_signed_min, vreinterpretq_u16_s16(vminq_s16(vreinterpretq_s16_u16(a), vreinterpretq_s16_u16(b))))
LANEWISE(lanes_equal, vceqq_u16(a, b))
LANEWISE(lanes_or, vorrq_u16(a, b))
LANEWISE(lanes_and, vandq_u16(a, b))
LANEWISE(lanes_xor, veorq_u16(a, b))

MF_INLINE Lanes lanes_shift_down(Lanes a, int bits) {
    return lanes_from(vshlq_u16(a.low, vdupq_n_s16((int16_t)-bits)), vshlq_u16(a.high, vdupq_n_s16((int16_t)-bits)));
}
MF_INLINE Lanes lanes_widen(const uint8_t *from) {
    uint8x16_t bytes = vld1q_u8(from);
    return lanes_from(vmovl_u8(vget_low_u8(bytes)), vmovl_high_u8(bytes));
}
MF_INLINE void lanes_store_wide(int32_t *to, Lanes a) {
    int16x8_t low = vreinterpretq_s16_u16(a.low), high = vreinterpretq_s16_u16(a.high);
    vst1q_s32(to, vmovl_s16(vget_low_s16(low))), vst1q_s32(to + 4, vmovl_high_s16(low));
    vst1q_s32(to + 8, vmovl_s16(vget_low_s16(high))), vst1q_s32(to + 12, vmovl_high_s16(high));
}
MF_INLINE int lanes_any(Lanes a) {
    Half either = vorrq_u16(a.low, a.high);
    return vgetq_lane_u64(vreinterpretq_u64_u16(vpmaxq_u16(either, either)), 0) != 0;
}
MF_INLINE uint16_t lanes_least(Lanes a) { return vminvq_u16(vminq_u16(a.low, a.high)); }
