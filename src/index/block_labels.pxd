# Shortest routes by hub labels for every core cell, with eight neighbours. block_labelling.pxi makes them.
#
# A cell's label is the union of the labels of the subgoals that it sees, less each hub that a higher one serves as
# well. Neighbours have nearly the same, so a block of 8 x 8 cells shares one, as in Euclidean hub labelling (Du, Shen
# and Cheema, 2023). Its lengths count from an entrance: a subgoal, with a bit for each cell that has a clear route to
# it, diagonal first.
#
#     +-------+                        entrances   a: for 1 and 2     b: for 2
#     | 1     |--- a ------- h         entries     (h, a, 7)  (k, b, 5)
#     |     2 |----- b ----- k         label of 1  h is 7 beyond a
#     +-------+                        label of 2  h is 7 beyond a, and k is 5 beyond b
#
# Every entry stands for a real route, and each cell keeps all the hubs that it needs, so the best common hub is exact.
# A query reads two runs of memory, and neither looks round nor searches. Each entry also names its place in the
# entrance's own label. There a hop leads to the next subgoal, and its place in that one's label, and so on to the hub.

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs

from core.grid cimport Cell
from index.graph cimport SHORT_DIAGONAL, SHORT_STRAIGHT
from index.visibility cimport Visibility, subgoal_number
from simd.intrinsics cimport prefetch


cdef enum:
    BLOCK_SIDE = 8
    BLOCK_CELLS = 64
    UNSEEN = 1 << 30  # longer than any route through a hub

# An entry is one word. From its lowest bit: the hub, the entrance, the place in that one's label, and a short length.
cdef enum:
    ENTRANCE_AT = 16
    PLACE_AT = 26
    LENGTH_AT = 35
    MOST_NODES = 1 << ENTRANCE_AT
    MOST_ENTRANCES = 1 << PLACE_AT - ENTRANCE_AT  # of one block
    MOST_PLACES = 1 << LENGTH_AT - PLACE_AT

# Where a block's entrances and entries lie in their tables.
ctypedef struct Block:
    int32_t first_entrance, first_entry
    uint16_t entrance_count, hub_count
    int32_t entry_count  # of which the first `hub_count` name each hub once

ctypedef struct Entrance:
    uint16_t row, col
    uint32_t viewers[2]  # a bit for each cell of the block, in reading order

ctypedef struct Waypoint:
    uint16_t row, col
    int32_t first_hop  # it has one for each place in its label

ctypedef struct Hop:
    uint16_t subgoal, place  # in place 0, a subgoal is the hub itself

ctypedef struct BlockLabels:
    const Block *blocks
    Py_ssize_t blocks_across
    const Entrance *entrances
    const uint64_t *entries
    const Waypoint *waypoints  # by subgoal
    const Hop *hops

ctypedef struct BestEntries:
    uint32_t length  # UNSEEN or more without a route
    uint16_t entries[2]  # in the start's block, and in the goal's


cdef inline uint64_t entry_of(uint64_t hub, uint64_t entrance, uint64_t place, uint64_t length) noexcept nogil:
    return hub | entrance << ENTRANCE_AT | place << PLACE_AT | length << LENGTH_AT


cdef inline Py_ssize_t entrance_in(uint64_t entry) noexcept nogil:
    return entry >> ENTRANCE_AT & MOST_ENTRANCES - 1


cdef inline uint32_t short_free_length(int32_t rows, int32_t cols) noexcept nogil:
    """The octile distance across so many rows and columns, of either sign."""
    rows, cols = abs(rows), abs(cols)
    return SHORT_STRAIGHT * max(rows, cols) + (SHORT_DIAGONAL - SHORT_STRAIGHT) * min(rows, cols)


cdef inline Block block_of(const BlockLabels *labels, Cell cell) noexcept nogil:
    return labels.blocks[<uint32_t> cell.row // BLOCK_SIDE * labels.blocks_across + <uint32_t> cell.col // BLOCK_SIDE]


cdef inline int place_in_block(Cell cell) noexcept nogil:
    return (cell.row & BLOCK_SIDE - 1) * BLOCK_SIDE + (cell.col & BLOCK_SIDE - 1)


cdef inline void prefetch_block(const BlockLabels *labels, Cell cell) noexcept nogil:
    cdef Block block = block_of(labels, cell)
    cdef Py_ssize_t at
    for at in range(0, block.entrance_count + 4, 5):
        prefetch(labels.entrances + block.first_entrance + at)
    for at in range(0, block.entry_count + 7, 8):
        prefetch(labels.entries + block.first_entry + at)


cdef inline void measure_entrances(const BlockLabels *labels, Block block, Cell cell, uint32_t *lengths) noexcept nogil:
    """The length from a cell to each entrance of its block, or UNSEEN."""
    cdef const Entrance *entrances = labels.entrances + block.first_entrance
    cdef int place = place_in_block(cell), half = place >> 5
    cdef uint32_t is_hidden
    cdef Py_ssize_t at
    for at in range(block.entrance_count):
        is_hidden = ~entrances[at].viewers[half] >> (place & 31) & 1
        lengths[at] = short_free_length(entrances[at].row - cell.row, entrances[at].col - cell.col) + is_hidden * UNSEEN


cdef inline BestEntries best_entries(const BlockLabels *labels, Cell start, Cell goal, uint64_t *by_hub) noexcept nogil:
    """Each item of `by_hub` must be UNSEEN << 32, and stays so."""
    cdef Block one = block_of(labels, start), other = block_of(labels, goal)
    cdef uint32_t to_start[MOST_ENTRANCES]
    cdef uint32_t to_goal[MOST_ENTRANCES]
    cdef const uint64_t *entries = labels.entries + one.first_entry
    cdef const uint64_t *goal_entries = labels.entries + other.first_entry
    cdef uint64_t best = <uint64_t> UNSEEN << 32, length
    cdef Py_ssize_t at
    cdef BestEntries found
    measure_entrances(labels, one, start, to_start)
    measure_entrances(labels, other, goal, to_goal)
    # The high half of a word is a length, and its low half the number of a start's entry, and then that of a goal's.
    for at in range(one.entry_count):
        length = (entries[at] >> LENGTH_AT) + to_start[entrance_in(entries[at])]
        by_hub[<uint16_t> entries[at]] = min(by_hub[<uint16_t> entries[at]], length << 32 | at << 16)
    for at in range(other.entry_count):
        length = (goal_entries[at] >> LENGTH_AT) + to_goal[entrance_in(goal_entries[at])]
        best = min(best, by_hub[<uint16_t> goal_entries[at]] + (length << 32 | at))
    for at in range(one.hub_count):
        by_hub[<uint16_t> entries[at]] = <uint64_t> UNSEEN << 32
    found.length, found.entries[0], found.entries[1] = best >> 32, <uint16_t> (best >> 16), <uint16_t> best
    return found


cdef inline Hop first_hop(
    const BlockLabels *labels, const Visibility *visibility, Cell cell, int number
) noexcept nogil:
    """Where one of its block's entries leads a cell."""
    cdef Block block = block_of(labels, cell)
    cdef uint64_t entry = labels.entries[block.first_entry + number]
    cdef const Entrance *entrance = labels.entrances + block.first_entrance + entrance_in(entry)
    cdef int32_t subgoal = subgoal_number(visibility, entrance.row * visibility.clearances.cols + entrance.col)
    return Hop(<uint16_t> subgoal, entry >> PLACE_AT & MOST_PLACES - 1)
