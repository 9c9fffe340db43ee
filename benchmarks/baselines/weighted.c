/* Dijkstra's search, and A*, as the textbooks give them, with costs and no corner cutting. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"

/* Fills `totals`, as far as `goal` unless that is -1. `heap` has room for 8 entries a cell. */
void weighted_totals(const uint8_t *walls, const double *costs, const double *least_cost, int rows, int cols,
                     int diagonal, int start, int goal, double *totals, uint8_t *done, Entry *heap) {
    const double per_step = goal < 0 ? 0 : *least_cost, saving = diagonal ? 2 - M_SQRT2 : 0;
    const int goal_row = goal / cols, goal_col = goal % cols;
    size_t size = 0;
    for (size_t cell = 0; cell < (size_t)rows * cols; cell++) totals[cell] = INFINITY;
    memset(done, 0, (size_t)rows * cols);
    totals[start] = 0;
    push(heap, size++, (Entry){0, start});
    while (size) {
        int cell = pop(heap, --size), row = cell / cols, col = cell % cols;
        if (cell == goal) return;
        if (done[cell]) continue;
        done[cell] = 1;
        for (int r = row - (row > 0); r <= row + (row < rows - 1); r++)
            for (int c = col - (col > 0); c <= col + (col < cols - 1); c++) {
                int to = r * cols + c, slanted = r != row && c != col;
                if (slanted && (!diagonal || walls[r * cols + col] || walls[row * cols + c])) continue;
                if (walls[to] || done[to]) continue;
                double total = totals[cell] + (slanted ? M_SQRT2 * costs[to] : costs[to]);
                if (total >= totals[to]) continue;
                int down = abs(goal_row - r), across = abs(goal_col - c);
                totals[to] = total;
                push(heap, size++, (Entry){total + per_step * (down + across - saving * (down < across ? down : across)), to});
            }
    }
}
