/* The searches of a volume that a careful programmer writes first. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"

/* Breadth-first search with six neighbours. `queue` has room for every cell. */
void field(const uint8_t *walls, int layers, int rows, int cols, int source, int32_t *steps, int32_t *queue) {
    const int area = rows * cols, offsets[6] = {-area, -cols, -1, area, cols, 1};
    size_t head = 0, tail = 1;
    memset(steps, 0xff, (size_t)layers * area * sizeof *steps);
    steps[queue[0] = source] = 0;
    while (head < tail) {
        int here = queue[head++], layer = here / area, row = here % area / cols, col = here % area % cols;
        const int inside[6] = {layer > 0, row > 0, col > 0, layer < layers - 1, row < rows - 1, col < cols - 1};
        int32_t next_steps = steps[here] + 1;
        for (int side = 0; side < 6; side++) {
            int next = here + offsets[side];
            if (inside[side] && !walls[next] && steps[next] < 0) steps[queue[tail++] = next] = next_steps;
        }
    }
}

static const double LENGTHS[4] = {0, 1, 1.4142135623730951, 1.7320508075688772};

static double free_distance(int a, int b, int c) {
    a = abs(a), b = abs(b), c = abs(c);
    int least = a < b ? (a < c ? a : c) : (b < c ? b : c), most = a > b ? (a > c ? a : c) : (b > c ? b : c);
    int middle = a + b + c - least - most;
    return LENGTHS[3] * least + LENGTHS[2] * (middle - least) + (most - middle);
}

/* A* with a binary heap and 26 neighbours, where a step needs its whole box open. Returns the length, or -1.
 * `heap` has room for 26 entries a cell. */
double route_length(const uint8_t *walls, int layers, int rows, int cols, int start, int goal, double *totals,
                    uint8_t *states, Entry *heap) {
    enum { NEW, OPEN, CLOSED };
    const int area = rows * cols, goal_layer = goal / area, goal_row = goal % area / cols, goal_col = goal % cols;
    size_t size = 0;
    memset(states, NEW, (size_t)layers * area);
    totals[start] = 0;
    push(heap, size++, (Entry){0, start});
    while (size) {
        int here = pop(heap, --size), layer = here / area, row = here % area / cols, col = here % area % cols;
        if (here == goal) return totals[goal];
        if (states[here] == CLOSED) continue;
        states[here] = CLOSED;
        for (int a = -(layer > 0); a <= (layer < layers - 1); a++)
            for (int b = -(row > 0); b <= (row < rows - 1); b++)
                for (int c = -(col > 0); c <= (col < cols - 1); c++) {
                    int next = here + a * area + b * cols + c;
                    if (walls[next] || states[next] == CLOSED) continue;
                    double total = totals[here] + LENGTHS[abs(a) + abs(b) + abs(c)];
                    if (states[next] == OPEN && totals[next] <= total) continue;
                    if (walls[here + a * area] || walls[here + b * cols] || walls[here + c]) continue;
                    if (walls[next - a * area] || walls[next - b * cols] || walls[next - c]) continue;
                    states[next] = OPEN, totals[next] = total;
                    double rest = free_distance(layer + a - goal_layer, row + b - goal_row, col + c - goal_col);
                    push(heap, size++, (Entry){total + rest, next});
                }
    }
    return -1;
}
