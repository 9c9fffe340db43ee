/* The binary min-heap of the A* baselines. The caller gives it room, and keeps its size. */
#include <stddef.h>
#include <stdint.h>

typedef struct { double key; int32_t cell; } Entry;

static inline void push(Entry *heap, size_t size, Entry entry) {
    for (; size && heap[(size - 1) / 2].key > entry.key; size = (size - 1) / 2) heap[size] = heap[(size - 1) / 2];
    heap[size] = entry;
}

/* `size` is what is left afterwards. The gap sinks to the bottom without a branch, and the last entry rises. */
static inline int32_t pop(Entry *heap, size_t size) {
    int32_t cell = heap[0].cell;
    size_t gap = 0;
    for (size_t child; (child = 2 * gap + 1) < size; gap = child) {
        child += heap[child + 1].key < heap[child].key;
        heap[gap] = heap[child];
    }
    if (gap < size) push(heap, gap, heap[size]);
    return cell;
}
