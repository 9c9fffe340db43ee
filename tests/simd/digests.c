/* Runs each vector operation on the same inputs, and prints a digest of its results. .ci/vectors builds this for each
 * instruction set, and compares what they print. Each operation has a function of its own, run_NAME, so that an emulator
 * can count its instructions. */
#include <stdio.h>
#include <stdlib.h>

#include "all_headers.h" /* .ci/vectors writes it */

static union {
    uint8_t bytes[2112];
    uint16_t lanes[1056];
    int32_t ints[528];
    uint64_t words[264];
    float floats[528];
    double doubles[264];
} in, out;

static uint64_t state;

static uint64_t draw(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32;
}

/* From round to round: any values, the edges of the ranges, and hardly anything but zeros. */
static void any_bits(int round) {
    static const uint16_t edges[] = {0, 1, 0xff, 0x100, 0x7ff4, 0x7ffe, 0x7fff, 0x8000, 0xfffe, 0xffff};
    for (int i = 0; i < 264; i++) {
        uint16_t any = (uint16_t)draw(), edge = edges[draw() % 10];
        in.lanes[i] = round % 3 == 0 ? any : round % 3 == 1 || any % 24 == 0 ? edge : 0;
    }
}

static void an_order(int round) {
    any_bits(round);
    in.words[1] &= 0x0707070707070707u;
}

/* What a Row may hold, with many ties. */
static void totals(int round) {
    for (int i = 0; i < 264; i++) in.doubles[i] = draw() % 5 == 0 ? INFINITY : draw() % (round % 2 ? 4 : 1 << 30) / 7.0;
}

#define A lanes_load(in.lanes + 1)
#define B lanes_load(in.lanes + 17)
#define P row_load(in.doubles + 1)
#define Q row_load(in.doubles + 17)
#define VALUE(inputs, name, ...) OPERATION(inputs, name, out.words[0] = (uint64_t)name(__VA_ARGS__))
#define LANES(inputs, name, ...) OPERATION(inputs, name, lanes_store(out.lanes + 1, name(__VA_ARGS__)))
#define ROW(inputs, name, ...) OPERATION(inputs, name, row_store(out.doubles + 1, name(__VA_ARGS__)))
#define WRITES(inputs, name, ...) OPERATION(inputs, name, name(__VA_ARGS__))

#define OPERATIONS \
    VALUE(any_bits, count_bits, in.words[0]) \
    VALUE(any_bits, equal_bits, in.bytes + 1, in.bytes[round & 63]) \
    VALUE(any_bits, nonzero_bits, in.bytes + 1) \
    WRITES(an_order, pick_bytes, out.bytes + 1, in.bytes, in.bytes + 8) \
    WRITES(any_bits, add_to_four, out.words + 1, in.bytes + 1, in.words[9]) \
    LANES(any_bits, lanes_of, in.lanes[0]) \
    LANES(any_bits, lanes_widen, in.bytes + 1) \
    LANES(any_bits, lanes_add, A, B) \
    LANES(any_bits, lanes_excess, A, B) \
    LANES(any_bits, lanes_times, A, B) \
    LANES(any_bits, lanes_from_left, A) \
    LANES(any_bits, lanes_from_right, A) \
    LANES(any_bits, lanes_min, A, B) \
    LANES(any_bits, lanes_max, A, B) \
    LANES(any_bits, lanes_signed_min, A, B) \
    LANES(any_bits, lanes_equal, A, B) \
    LANES(any_bits, lanes_or, A, B) \
    LANES(any_bits, lanes_and, A, B) \
    LANES(any_bits, lanes_xor, A, B) \
    LANES(any_bits, lanes_shift_down, A, round & 15) \
    VALUE(any_bits, lanes_any, A) \
    VALUE(any_bits, lanes_least, A) \
    WRITES(any_bits, lanes_store_wide, out.ints + 1, A) \
    WRITES(any_bits, transpose_16x16, in.lanes + 1, out.lanes + 1) \
    WRITES(any_bits, sixteen_roots, out.floats + 1, in.lanes + 1) \
    ROW(totals, row_of, in.doubles[0]) \
    ROW(totals, row_add, P, Q) \
    ROW(totals, row_times, P, 1.4142135623730951) \
    ROW(totals, row_product, row_min(P, row_of(9)), row_min(Q, row_of(9))) \
    ROW(totals, row_min, P, Q) \
    ROW(totals, row_max, P, Q) \
    ROW(any_bits, row_at_least, P, 0.25) \
    ROW(any_bits, row_if_below, P, Q, Q, row_of(-1)) \
    ROW(totals, row_gather, in.doubles + 1, round & 15) \
    ROW(totals, row_barred, P, round * 40503u & 0xffff) \
    ROW(totals, row_from_left, P) \
    ROW(totals, row_from_right, P) \
    VALUE(totals, row_below, P, Q) \
    OPERATION(totals, row_least, out.doubles[0] = row_least(P)) \
    WRITES(totals, transpose_rows, in.doubles + 1, out.doubles + 1)

#define OPERATION(inputs, name, ...) \
    __attribute__((noipa)) static void run_##name(int round) { __VA_ARGS__; }
OPERATIONS
#undef OPERATION

static void print_digest(const char *name, void (*make_inputs)(int), void (*run)(int), int rounds) {
    uint64_t digest = state = 0;
    for (int round = 0; round < rounds; round++) {
        make_inputs(round);
        memset(&out, 0, sizeof out);
        run(round);
        for (int i = 0; i < 264; i++) digest = (digest ^ digest >> 29 ^ out.words[i]) * 0x9e3779b97f4a7c15u;
    }
    printf("%s %016llx\n", name, (unsigned long long)digest);
}

int main(int count, char **words) {
    int rounds = count > 1 ? atoi(words[1]) : 3000;
#define OPERATION(inputs, name, ...) print_digest(#name, inputs, run_##name, rounds);
    OPERATIONS
    return 0;
}
