# Finds a core's subgoals, and joins each two that see each other. visibility.pxd explains both.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from core.bit_rows cimport bits_from, is_set, words_for
from core.grid cimport DOWN, LEFT, RIGHT, UP
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from core.neighbour_mask cimport WAY_DOWN, WAY_LEFT, WAY_RIGHT, WAY_UP
from index.forest cimport is_core
from index.graph cimport Edge, EdgeList, cell_at
from index.parallelograms cimport Clearances, clearance_before
from index.rectangles cimport BAND, Stops
from index.visibility cimport View, Visibility, look_around, record_nothing
from simd.intrinsics cimport count_bits, equal_bits, lowest_bit


cdef inline uint8_t is_at_a_corner(uint8_t mask, uint8_t above, uint8_t below) noexcept nogil:
    """Whether a core cell can step sideways where its neighbour above or below cannot."""
    above = above if mask & WAY_UP else 0xFF
    below = below if mask & WAY_DOWN else 0xFF
    return is_core(mask) & (mask & (WAY_LEFT | WAY_RIGHT) & ~(above & below) != 0)


cdef inline const uint8_t *sixty_four(
    const uint8_t *masks, Py_ssize_t cells, Py_ssize_t first, uint8_t *spare
) noexcept nogil:
    """The masks from `first` on, with walls for those off the grid."""
    cdef Py_ssize_t bit
    if 0 <= first <= cells - 64:
        return masks + first
    for bit in range(64):
        spare[bit] = masks[first + bit] if 0 <= first + bit < cells else 0
    return spare


def find_subgoals(masks):
    """Bitsets of the core and of its subgoals, and the subgoals before each word. Each ends in a spare word."""
    cdef Py_ssize_t cells = masks.size, cols = masks.shape[1], words = words_for(cells) + 1, word, bit
    tables = {"core": np.empty(words, np.uint64), "subgoals": np.empty(words, np.uint64)}
    tables["subgoals_before"] = np.empty(words, np.int32)
    cdef const uint8_t *flat = <const uint8_t *> address(masks)
    cdef uint64_t *core = <uint64_t *> address(tables["core"])
    cdef uint64_t *subgoals = <uint64_t *> address(tables["subgoals"])
    cdef int32_t *before = <int32_t *> address(tables["subgoals_before"])
    cdef const uint8_t *rows[3]
    cdef uint8_t spare[3][64]
    cdef uint8_t in_core[64]
    cdef uint8_t at_corner[64]
    cdef int32_t count = 0
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for word in range(words):
            for bit in range(3):
                rows[bit] = sixty_four(flat, cells, 64 * word + (bit - 1) * cols, spare[bit])
            for bit in range(64):
                in_core[bit] = is_core(rows[1][bit])
                at_corner[bit] = is_at_a_corner(rows[1][bit], rows[0][bit], rows[2][bit])
            core[word], subgoals[word], before[word] = equal_bits(in_core, 1), equal_bits(at_corner, 1), count
            count += count_bits(subgoals[word])
            poll_interrupt(&counter, 16)
    return tables


def find_stops(dict tables):
    """The tables of a Stops."""
    cdef Py_ssize_t rows = tables["masks"].shape[0], cols = tables["masks"].shape[1], words = words_for(cols), row, word
    found = {"stops": np.empty((rows, words), np.uint64), "bands": np.zeros(((rows - 1) // BAND + 1, words), np.uint64)}
    cdef const uint64_t *core = <const uint64_t *> address(tables["core"])
    cdef const uint64_t *subgoals = <const uint64_t *> address(tables["subgoals"])
    cdef uint64_t *stops = <uint64_t *> address(found["stops"])
    cdef uint64_t *bands = <uint64_t *> address(found["bands"])
    cdef WorkCounter counter = WorkCounter(0)
    cdef uint64_t bits
    with nogil:
        for row in range(rows):
            for word in range(words):  # no look reads the bits past a row's end
                bits = ~bits_from(core, row * cols + 64 * word) | bits_from(subgoals, row * cols + 64 * word)
                stops[row * words + word] = bits
                bands[row // BAND * words + word] |= bits
                poll_interrupt(&counter, 4)
    return found


cdef inline void find_clearance(
    const uint8_t *masks, const uint64_t *subgoals, Py_ssize_t cell, int direction, Py_ssize_t offset,
    uint8_t *clearances
) noexcept nogil:
    cdef bint can_step = masks[cell] >> direction & is_core(masks[cell])
    cdef Py_ssize_t ahead = cell + can_step * offset
    clearances[4 * cell + direction] = clearance_before(
        can_step, is_set(subgoals, ahead), clearances[4 * ahead + direction]
    )


def find_clearances(dict tables):
    """The table of a Clearances."""
    cdef Py_ssize_t cells = tables["masks"].size, cols = tables["masks"].shape[1], cell
    found = {"clearances": np.zeros((cells, 4), np.uint8)}
    cdef const uint8_t *masks = <const uint8_t *> address(tables["masks"])
    cdef const uint64_t *subgoals = <const uint64_t *> address(tables["subgoals"])
    cdef uint8_t *clearances = <uint8_t *> address(found["clearances"])
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for cell in range(cells):
            find_clearance(masks, subgoals, cell, UP, -cols, clearances)
            find_clearance(masks, subgoals, cell, LEFT, -1, clearances)
            find_clearance(masks, subgoals, cells - 1 - cell, DOWN, cols, clearances)
            find_clearance(masks, subgoals, cells - 1 - cell, RIGHT, 1, clearances)
            poll_interrupt(&counter, 4)
    return found


cdef Visibility visibility_of(dict tables):
    cdef Py_ssize_t rows = tables["masks"].shape[0], cols = tables["masks"].shape[1]
    cdef const uint64_t *subgoals = <const uint64_t *> address(tables["subgoals"])
    cdef const uint64_t *stops = <const uint64_t *> address(tables.get("stops"))
    return Visibility(
        subgoals,
        <const int32_t *> address(tables["subgoals_before"]),
        "clearances" in tables,
        Stops(stops, <const uint64_t *> address(tables.get("bands")), subgoals, rows, cols, words_for(cols)),
        Clearances(<const uint8_t *> address(tables.get("clearances")), subgoals, cols),
    )


cdef object edge_table(const EdgeList *found):
    """A copy of the edges, two int64 to each."""
    table = np.empty((found.count, 2), np.int64)
    cdef Edge *edges = <Edge *> address(table)
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t part, first
    with nogil:
        for part in range((found.count + 0xFFFF) >> 16):
            first = part << 16
            memcpy(edges + first, found.edges + first, min(found.count - first, 0x10000) * sizeof(Edge))
            poll_interrupt(&counter, 0x10000)
    return table


def link_subgoals(dict tables, int64_t most_edges, int64_t most_work):
    """The subgoal graph, as its cells, indptr and edges, with each edge at both its ends.

    None if that takes over `most_edges` or `most_work`.
    """
    cdef Visibility visibility = visibility_of(tables)
    cdef Py_ssize_t words = len(tables["subgoals"]), count = visibility.subgoals_before[words - 1], subgoal = 0, word
    graph = np.empty(count, np.int32), np.zeros(count + 1, np.int32)
    cdef int32_t *cells = <int32_t *> address(graph[0])
    cdef int32_t *indptr = <int32_t *> address(graph[1])
    cdef EdgeList seen = EdgeList(NULL, 0, 0)
    cdef WorkCounter counter = WorkCounter(0)
    cdef int64_t work
    cdef uint64_t bits
    cdef View view
    record_nothing(&view)
    try:
        with nogil:
            for word in range(words):
                bits = visibility.subgoals[word]
                while bits:
                    cells[subgoal] = <int32_t> (64 * word + lowest_bit(bits))
                    work = look_around(&visibility, cell_at(cells[subgoal], visibility.stops.cols), &seen, &view)
                    most_work -= work
                    if most_work < 0 or seen.count > most_edges:
                        with gil:
                            return None
                    subgoal += 1
                    indptr[subgoal] = <int32_t> seen.count
                    bits &= bits - 1
                    poll_interrupt(&counter, 4 * work)
                poll_interrupt(&counter, 1)
        return graph[0], graph[1], edge_table(&seen)
    finally:
        release(seen.edges)
