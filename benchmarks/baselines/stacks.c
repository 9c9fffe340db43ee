/* The textbook breadth-first search on each grid of a stack, from the first cell to the last, with no backtrack. */
#include <stdint.h>
#include <string.h>

#define VISIT(inside, next) \
    if ((inside) && !walls[next] && field[next] < 0) field[next] = field[cell] + 1, queue[tail++] = (next)

void stack_steps(const uint8_t *walls, int count, int rows, int cols, int32_t *field, int32_t *queue, int32_t *steps) {
    int size = rows * cols;
    for (int item = 0; item < count; item++, walls += size) {
        memset(field, 0xff, size * sizeof *field);
        queue[0] = field[0] = 0;
        for (int head = 0, tail = 1; head < tail && queue[head] != size - 1; head++) {
            int cell = queue[head], row = cell / cols, col = cell - row * cols;
            VISIT(row > 0, cell - cols);
            VISIT(col > 0, cell - 1);
            VISIT(row < rows - 1, cell + cols);
            VISIT(col < cols - 1, cell + 1);
        }
        steps[item] = field[size - 1];
    }
}
