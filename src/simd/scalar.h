/* Two operations in plain C, for plain.h and for sse2.h, which has no instruction for them. */

MF_INLINE int count_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (int)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
}

/* to[i] = from[order[i]], for eight bytes. Each of order is below 8. */
MF_INLINE void pick_bytes(uint8_t *__restrict to, const uint8_t *from, const uint8_t *order) {
    for (int i = 0; i < 8; i++) to[i] = from[order[i]];
}
