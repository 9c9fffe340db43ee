/* The backtracker and Kruskal's algorithm as the textbooks write them, straight on a grid of odd sides. */
#include <stdint.h>

/* One of 0 .. bound - 1, by SplitMix64 as in the generators. */
static inline int below(uint64_t *state, uint32_t bound) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return (int)(((bits ^ bits >> 31) >> 32) * bound >> 32);
}

/* `walls` comes full of 1s, and `stack` has a place for each room. */
void backtracker(uint8_t *walls, int rows, int cols, int32_t *stack, int seed) {
    uint64_t state = seed;
    stack[0] = walls[0] = 0;
    for (int depth = 0; depth >= 0;) {
        int cell = stack[depth], row = cell / cols, col = cell % cols, steps[4], count = 0;
        if (row > 0 && walls[cell - 2 * cols]) steps[count++] = -cols;
        if (col > 0 && walls[cell - 2]) steps[count++] = -1;
        if (row < rows - 1 && walls[cell + 2 * cols]) steps[count++] = cols;
        if (col < cols - 1 && walls[cell + 2]) steps[count++] = 1;
        if (count) {
            int step = steps[below(&state, count)];
            walls[cell + step] = walls[cell + 2 * step] = 0;
            stack[++depth] = cell + 2 * step;
        } else {
            depth--;
        }
    }
}

static inline int find(int32_t *parents, int room) {
    while (parents[room] != room) room = parents[room] = parents[parents[room]];
    return room;
}

/* `walls` comes with only its rooms open, each room as its own parent, and `doors` with every cell between two. */
void kruskal(uint8_t *walls, int rows, int cols, int32_t *parents, int32_t *doors, int seed) {
    uint64_t state = seed;
    for (int width = cols / 2 + 1, count = rows * cols / 2; count;) {
        int item = below(&state, count), door = doors[item], row = door / cols, col = door % cols;
        doors[item] = doors[--count];
        int first = find(parents, row / 2 * width + col / 2);
        int second = find(parents, (row + 1) / 2 * width + (col + 1) / 2);
        if (first != second) parents[first] = second, walls[door] = 0;
    }
}
