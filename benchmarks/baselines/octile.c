/* A* as the textbooks give it, for 8 neighbours and no corner cutting. */
#include <stdlib.h>
#include <string.h>

#include "heap.h"

enum { UNSEEN, SEEN, DONE };
static const double ROOT_2 = 1.4142135623730951;

static double unobstructed(int down, int across) {
    down = abs(down), across = abs(across);
    int fewer = down < across ? down : across;
    return down + across - 2 * fewer + fewer * ROOT_2;
}

/* Returns the length, or -1. `heap` has room for 8 entries a cell. */
double octile_length(const uint8_t *walls, int rows, int cols, int start, int goal, double *lengths, uint8_t *marks,
                     Entry *heap) {
    const int goal_row = goal / cols, goal_col = goal % cols;
    size_t size = 0;
    memset(marks, UNSEEN, (size_t)rows * cols);
    lengths[start] = 0;
    push(heap, size++, (Entry){0, start});
    while (size) {
        int cell = pop(heap, --size), row = cell / cols, col = cell % cols;
        if (cell == goal) return lengths[cell];
        if (marks[cell] == DONE) continue;
        marks[cell] = DONE;
        for (int r = row - (row > 0); r <= row + (row < rows - 1); r++)
            for (int c = col - (col > 0); c <= col + (col < cols - 1); c++) {
                int to = r * cols + c;
                if (walls[to] || marks[to] == DONE || walls[r * cols + col] || walls[row * cols + c]) continue;
                double length = lengths[cell] + (r == row || c == col ? 1 : ROOT_2);
                if (marks[to] == SEEN && lengths[to] <= length) continue;
                marks[to] = SEEN, lengths[to] = length;
                push(heap, size++, (Entry){length + unobstructed(goal_row - r, goal_col - c), to});
            }
    }
    return -1;
}
