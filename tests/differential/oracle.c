/* Dijkstra's search as a textbook has it, on each grid of a stack. It shares no code with the kernels.
 *
 * A grid is `size` costs, which are infinite on a wall and on a border all round. A cell is an index into them. */
#include <math.h>
#include <stdlib.h>

#include "../../benchmarks/baselines/heap.h"

/* A step is allowed if at least `needed` of the `sides` cells beside it are open. */
typedef struct { double length; int32_t offset, needed, sides, beside[7]; } Step;

static double cost_of(const double *costs, int from, const Step *step, int average) {
    int open = 0, to = from + step->offset;
    for (int side = 0; side < step->sides; side++) open += costs[from + step->beside[side]] < INFINITY;
    if (open < step->needed || costs[from] == INFINITY) return INFINITY;
    return step->length * (average ? (costs[from] + costs[to]) / 2 : costs[to]);
}

/* `totals` holds the sources' starting values, and is infinite elsewhere. `inward` measures to the sources. */
void fields(const double *costs, int grids, int size, const Step *steps, int count, int average, int inward,
            double *totals) {
    Entry *heap = malloc((count + 1) * (size_t)size * sizeof *heap);
    for (; grids--; costs += size, totals += size) {
        size_t waiting = 0;
        for (int cell = 0; cell < size; cell++)
            if (totals[cell] < INFINITY) push(heap, waiting++, (Entry){totals[cell], cell});
        while (waiting) {
            double total = heap[0].key;
            int here = pop(heap, --waiting);
            if (total > totals[here]) continue;
            for (const Step *step = steps; step < steps + count; step++) {
                int next = inward ? here - step->offset : here + step->offset;
                if (costs[next] == INFINITY || totals[next] <= total) continue;
                double offered = total + cost_of(costs, inward ? next : here, step, average);
                if (offered < totals[next]) push(heap, waiting++, (Entry){totals[next] = offered, next});
            }
        }
    }
    free(heap);
}

/* The cost of one route in each grid, which is infinite if a step is not allowed. Route i is the cells from
 * firsts[i] up to firsts[i + 1]. */
void route_costs(const double *costs, int grids, int size, const Step *steps, int count, int average,
                 const int64_t *cells, const int64_t *firsts, double *totals) {
    for (int grid = 0; grid < grids; grid++, costs += size) {
        totals[grid] = 0;
        for (int64_t at = firsts[grid] + 1; at < firsts[grid + 1]; at++) {
            const Step *step = steps;
            while (step < steps + count && cells[at - 1] + step->offset != cells[at]) step++;
            totals[grid] += step < steps + count ? cost_of(costs, cells[at - 1], step, average) : INFINITY;
        }
    }
}
