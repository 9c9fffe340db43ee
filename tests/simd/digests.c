/* Runs each vector operation on the same inputs, and prints a digest of its results. .ci/vectors builds this for each
 * instruction set, and compares what they print. */
#include <stdio.h>

#include "all_headers.h" /* .ci/vectors writes it */

enum { ROUNDS = 4000 };

static union {
    uint8_t bytes[1024];
    uint16_t lanes[512];
    int32_t ints[256];
    uint64_t words[128];
    float floats[256];
    double doubles[128];
} in, out;

static uint64_t state;

static uint64_t draw(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32;
}

/* From round to round: any values, the edges of the ranges, and hardly anything but zeros. */
static void fill(int round) {
    static const uint16_t edges[] = {0, 1, 0xff, 0x100, 0x7ffe, 0x7fff, 0x8000, 0xfffe, 0xffff};
    for (int i = 0; i < 512; i++) {
        uint16_t any = (uint16_t)draw(), edge = edges[draw() % 9];
        in.lanes[i] = round % 3 == 0 ? any : round % 3 == 1 || any % 24 == 0 ? edge : 0;
    }
    memset(&out, 0, sizeof out);
}

#define DIGEST(name, ...) \
    do { \
        uint64_t digest = state = 0; \
        for (int round = 0; round < ROUNDS; round++) { \
            fill(round); \
            __VA_ARGS__; \
            for (int i = 0; i < 128; i++) digest = (digest ^ digest >> 29 ^ out.words[i]) * 0x9e3779b97f4a7c15u; \
        } \
        printf("%s %016llx\n", #name, (unsigned long long)digest); \
    } while (0)

#define A lanes_load(in.lanes + 1)
#define B lanes_load(in.lanes + 17)
#define VALUE(name, ...) DIGEST(name, out.words[0] = (uint64_t)name(__VA_ARGS__))
#define LANES(name, ...) DIGEST(name, lanes_store(out.lanes + 1, name(__VA_ARGS__)))
#define WRITES(name, ...) DIGEST(name, name(__VA_ARGS__))

int main(void) {
    VALUE(count_bits, in.words[0]);
    VALUE(equal_bits, in.bytes + 1, in.bytes[round % 64]);
    DIGEST(pick_bytes, in.words[1] &= 0x0707070707070707u; pick_bytes(out.bytes + 1, in.bytes, in.bytes + 8));
    WRITES(add_to_four, out.words + 1, in.bytes + 1, in.words[9]);

    LANES(lanes_of, in.lanes[0]);
    LANES(lanes_widen, in.bytes + 1);
    LANES(lanes_add, A, B);
    LANES(lanes_excess, A, B);
    LANES(lanes_min, A, B);
    LANES(lanes_max, A, B);
    LANES(lanes_signed_min, A, B);
    LANES(lanes_equal, A, B);
    LANES(lanes_or, A, B);
    LANES(lanes_and, A, B);
    LANES(lanes_xor, A, B);
    LANES(lanes_shift_down, A, round % 16);
    VALUE(lanes_any, A);
    VALUE(lanes_least, A);
    WRITES(lanes_store_wide, out.ints + 1, A);
    WRITES(transpose_16x16, in.lanes + 1, out.lanes + 1);

    WRITES(sixteen_roots, out.floats + 1, in.lanes + 1);
    return 0;
}
