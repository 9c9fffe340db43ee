# Makes the tables of block_labels.pxd from the subgoals' hub labels, with a vector lane for each cell of a block.
#
#     1  look round from each cell      the subgoals that it sees, and the others that it has a clear route to
#     2  merge the seen ones' labels    each hub gets a row: its least length from each cell
#     3  prune                          a cell needs no hub that is as near by way of a higher one
#     4  cover                          each hub takes the entrance that serves most of its cells, until all are served
#
# The blocks are taken in interleaved passes, each a fair sample of the map. So labels that would pass a budget are
# given up after the first.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from core.grid cimport Cell
from core.heap cimport Entry, Heap, append_entry
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from index.block_labels cimport (
    BLOCK_CELLS,
    BLOCK_SIDE,
    MOST_ENTRANCES,
    MOST_NODES,
    MOST_PLACES,
    UNSEEN,
    Block,
    Entrance,
    Hop,
    Waypoint,
    entry_of,
    short_free_length,
)
from index.forest cimport is_core
from index.graph cimport DIRECT, SHORT_STRAIGHT, STRAIGHT, Edge, EdgeList, cell_at, find_edge, free_length, shortened
from index.hub_labels cimport HubLabels, Label, label_of
from index.unpacking cimport first_subgoal_toward
from index.visibility cimport View, record_nothing, subgoal_number
from simd.intrinsics cimport count_bits, equal_bits


cdef enum:
    PASSES = 17
    MOST_HUBS = 4096  # of one block
    MOST_BLOCK_ENTRIES = 0xFFFF

# What the block in hand knows of a node.
ctypedef struct NodeNotes:
    uint64_t viewers  # the cells with a clear route to it
    uint64_t wanted_by  # the cells that need it as a hub, and have no entry for it yet
    int32_t row  # as a hub, or -1
    int32_t entrance  # or -1
    uint32_t nearest  # the least of its row, or UNSEEN
    bint is_seen  # by some cell, as visibility.pxd means it

# A hub of the block in hand.
ctypedef struct HubRow:
    uint32_t lengths[BLOCK_CELLS]
    int64_t node
    int64_t best_score
    Entry best  # of its candidates

# A candidate for an entry is an Entry. Its key is the cells that it serves, and its item has these three fields.
cdef enum:
    FIELD_BITS = 16  # for each of the hub's row, the entrance's node, and the place in its label


cdef inline void min_plus_row(uint32_t *target, const uint32_t *source, uint32_t length) noexcept nogil:
    cdef uint32_t sums[BLOCK_CELLS]
    cdef int lane
    for lane in range(BLOCK_CELLS):
        sums[lane] = min(target[lane], source[lane] + length)
    for lane in range(BLOCK_CELLS):
        target[lane] = sums[lane]


cdef inline void clear_row(uint32_t *lengths) noexcept nogil:
    cdef int lane
    for lane in range(BLOCK_CELLS):
        lengths[lane] = UNSEEN


cdef inline uint64_t lanes_within(const uint32_t *source, uint32_t length, const uint32_t *most) noexcept nogil:
    """A bit for each lane in which source + length <= most."""
    cdef uint8_t is_within[BLOCK_CELLS]
    cdef int lane
    for lane in range(BLOCK_CELLS):
        is_within[lane] = source[lane] + length <= most[lane]
    return equal_bits(is_within, 1)


cdef inline uint64_t seen_lanes(const uint32_t *lengths) noexcept nogil:
    cdef uint8_t is_seen[BLOCK_CELLS]
    cdef int lane
    for lane in range(BLOCK_CELLS):
        is_seen[lane] = lengths[lane] < <uint32_t> UNSEEN
    return equal_bits(is_seen, 1)


cdef inline uint32_t least_of(const uint32_t *lengths) noexcept nogil:
    cdef uint32_t least = UNSEEN
    cdef int lane
    for lane in range(BLOCK_CELLS):
        least = min(least, lengths[lane])
    return least


cdef inline uint32_t greatest_seen(const uint32_t *lengths) noexcept nogil:
    """Of lengths that are at most UNSEEN."""
    cdef uint32_t greatest = 0
    cdef int lane
    for lane in range(BLOCK_CELLS):
        greatest = max(greatest, lengths[lane] & <uint32_t> (UNSEEN - 1))
    return greatest


@cython.final
@cython.internal
cdef class BlockLabelling:
    cdef Lookup lookup
    cdef HubLabels labels
    cdef dict arrays  # keeps alive what the pointers point into
    cdef Entrance *entrances
    cdef uint64_t *entries
    cdef Py_ssize_t entrance_count, entry_count
    cdef uint32_t *short_lengths  # by edge of the subgoals' labels
    cdef NodeNotes *notes
    cdef HubRow *rows
    cdef Py_ssize_t row_count
    cdef EdgeList seen
    cdef Heap in_sight, candidates  # plain lists
    cdef int64_t work
    cdef WorkCounter counter

    def __init__(self, Lookup lookup, Py_ssize_t most_bytes):
        """The tables have space for `most_bytes` each, and then for one block."""
        cdef Py_ssize_t node
        self.lookup, self.arrays = lookup, {}
        self.labels.rows = graph_of(lookup.tables["label_indptr"], lookup.tables["label_edges"])
        self.labels.highest = lookup.node_count - 1
        self.entrances = <Entrance *> self.keep(
            "entrances", np.empty((most_bytes // sizeof(Entrance) + MOST_ENTRANCES, 3), np.uint32)
        )
        self.entries = <uint64_t *> self.keep("entries", np.empty(most_bytes // 8 + MOST_BLOCK_ENTRIES, np.uint64))
        self.short_lengths = <uint32_t *> self.keep("lengths", np.empty(len(lookup.tables["label_edges"]), np.uint32))
        self.notes = <NodeNotes *> self.keep("notes", np.empty((lookup.node_count, sizeof(NodeNotes)), np.uint8))
        self.rows = <HubRow *> self.keep("rows", np.empty(min(lookup.node_count, MOST_HUBS) * sizeof(HubRow), np.uint8))
        for node in range(lookup.node_count):
            self.forget(node)

    def __dealloc__(self):
        release(self.seen.edges)
        release(self.in_sight.entries)
        release(self.candidates.entries)

    cdef void *keep(self, name, array) except NULL:
        self.arrays[name] = array
        return address(array)

    cdef inline void forget(self, Py_ssize_t node) noexcept nogil:
        self.notes[node] = NodeNotes(0, 0, -1, -1, UNSEEN, False)

    cdef inline int charge(self, int64_t work) except -1 nogil:
        self.work += work
        return poll_interrupt(&self.counter, work)

    cdef bint shorten_labels(self) except -1 nogil:
        """False if a route through some hub might be too long for a short length."""
        cdef const Edge *edges = self.labels.rows.edges
        cdef Cell corner = Cell(<int32_t> self.lookup.rows, <int32_t> self.lookup.cols)
        cdef int64_t most = <int64_t> STRAIGHT * (UNSEEN // 2 // SHORT_STRAIGHT)
        cdef Py_ssize_t at
        most -= free_length(&self.lookup.metric, Cell(-BLOCK_SIDE, -BLOCK_SIDE), corner)
        for at in range(self.labels.rows.indptr[self.lookup.node_count]):
            if edges[at].length >= most:
                return False
            self.short_lengths[at] = shortened(edges[at].length)
            poll_interrupt(&self.counter, 4)
        return True

    cdef int look_from_block(self, Cell corner) except -1 nogil:
        """List the nodes that its cells have a clear route to."""
        cdef Py_ssize_t place, row, col, cell, at, node
        cdef View view
        record_nothing(&view)
        view.rays.is_wide, self.in_sight.count = True, 0
        for place in range(BLOCK_CELLS):
            row, col = corner.row + place // BLOCK_SIDE, corner.col + place % BLOCK_SIDE
            cell = self.lookup.open_index(row, col)
            if cell >= 0 and is_core(self.lookup.forest.masks[cell]):
                self.seen.count = 0
                self.charge(8 * self.lookup.look_from(cell, &self.seen, &view) + 8 * self.seen.count)
                for at in range(self.seen.count):
                    node = self.seen.edges[at].to
                    if not self.notes[node].viewers:
                        append_entry(&self.in_sight, 0, node)
                    self.notes[node].viewers |= <uint64_t> 1 << place
                    self.notes[node].is_seen |= self.seen.edges[at].via == DIRECT
        return 0

    cdef inline Cell cell_of(self, Py_ssize_t node) noexcept nogil:
        return cell_at(self.lookup.hierarchy.cells[node], self.lookup.cols)

    cdef void measure_viewers(self, Cell corner, Py_ssize_t node, uint32_t *lengths) noexcept nogil:
        """The length to a node from each cell that sees it, and UNSEEN or more from the others."""
        cdef Cell cell = self.cell_of(node)
        cdef uint32_t hidden
        cdef int row, col
        for row in range(BLOCK_SIDE):
            hidden = <uint32_t> (~self.notes[node].viewers >> row * BLOCK_SIDE)
            for col in range(BLOCK_SIDE):
                lengths[row * BLOCK_SIDE + col] = (hidden >> col & 1) * UNSEEN + short_free_length(
                    corner.row + row - cell.row, corner.col + col - cell.col
                )

    cdef inline const uint32_t *lengths_of(self, Label label) noexcept nogil:
        return self.short_lengths + (label.edges - self.labels.rows.edges)

    cdef bint merge_labels(self, Cell corner) except -1 nogil:
        """False if the block has too many hubs."""
        cdef uint32_t to_node[BLOCK_CELLS]
        cdef Py_ssize_t item, at, hub
        cdef Label label
        for item in range(self.in_sight.count):
            if not self.notes[self.in_sight.entries[item].item].is_seen:
                continue
            self.measure_viewers(corner, self.in_sight.entries[item].item, to_node)
            label = label_of(&self.labels, self.in_sight.entries[item].item)
            for at in range(label.count):
                hub = label.edges[at].to
                if self.notes[hub].row < 0:
                    if self.row_count == MOST_HUBS:
                        return False
                    self.notes[hub].row, self.rows[self.row_count].node = <int32_t> self.row_count, hub
                    clear_row(self.rows[self.row_count].lengths)
                    self.row_count += 1
                min_plus_row(self.rows[self.notes[hub].row].lengths, to_node, self.lengths_of(label)[at])
            self.charge(64 + 12 * label.count)
        return True

    cdef int prune_hubs(self) except -1 nogil:
        cdef Py_ssize_t at
        for at in range(self.row_count):
            self.notes[self.rows[at].node].nearest = least_of(self.rows[at].lengths)
        for at in range(self.row_count):
            self.prune_hub(self.rows + at)
        return 0

    cdef inline int prune_hub(self, const HubRow *row) except -1 nogil:
        """Find the cells that want it. Most higher hubs are too far from the whole block to need a look at its row."""
        cdef Label label = label_of(&self.labels, row.node)
        cdef const uint32_t *onward = self.lengths_of(label)
        cdef uint32_t farthest = greatest_seen(row.lengths)
        cdef uint64_t wanted_by = seen_lanes(row.lengths)
        cdef const NodeNotes *higher
        cdef Py_ssize_t at = 1
        while wanted_by and at < label.count:
            higher = self.notes + label.edges[at].to
            if higher.nearest + onward[at] <= farthest:
                wanted_by &= ~lanes_within(self.rows[higher.row].lengths, onward[at], row.lengths)
            at += 1
        self.notes[row.node].wanted_by = wanted_by
        return self.charge(64 + 6 * at)

    cdef int list_candidates(self, Cell corner) except -1 nogil:
        cdef uint32_t to_node[BLOCK_CELLS]
        cdef int64_t item, place, node, row
        cdef uint64_t served
        cdef Label label
        self.candidates.count = 0
        for item in range(self.in_sight.count):
            node = self.in_sight.entries[item].item
            label = label_of(&self.labels, node)
            self.measure_viewers(corner, node, to_node)
            for place in range(label.count):
                row = self.notes[label.edges[place].to].row
                served = self.notes[label.edges[place].to].wanted_by & self.notes[node].viewers
                if served:
                    served &= lanes_within(to_node, self.lengths_of(label)[place], self.rows[row].lengths)
                if served:
                    append_entry(&self.candidates, served, (place << FIELD_BITS | node) << FIELD_BITS | row)
            self.charge(64 + 6 * label.count)
        return 0

    cdef Py_ssize_t pick_candidates(self) except -1 nogil:
        """Give each hub its best candidate, and drop those that serve no cell any more. Returns the number left."""
        cdef Py_ssize_t at, kept = 0
        cdef const NodeNotes *notes
        cdef Entry candidate
        cdef int64_t score
        cdef HubRow *row
        for at in range(self.row_count):
            self.rows[at].best_score = 0
        for at in range(self.candidates.count):
            candidate = self.candidates.entries[at]
            row, notes = self.rows + <uint16_t> candidate.item, self.notes + <uint16_t> (candidate.item >> FIELD_BITS)
            candidate.key &= self.notes[row.node].wanted_by
            score = count_bits(candidate.key) << 8 | (notes.entrance >= 0) << 7 | count_bits(notes.viewers)
            if candidate.key:
                self.candidates.entries[kept] = candidate
                kept += 1
                if score > row.best_score:
                    row.best_score, row.best = score, candidate
        self.charge(4 * self.candidates.count + self.row_count)
        self.candidates.count = kept
        return kept

    cdef bint cover_hubs(self, Block *block) except -1 nogil:
        """Append the block's entrances and entries. False if it has too many."""
        cdef Py_ssize_t at, node, place
        cdef uint32_t length
        cdef HubRow *row
        block[0] = Block(<int32_t> self.entrance_count, <int32_t> self.entry_count, 0, 0, 0)
        while self.pick_candidates():
            for at in range(self.row_count):
                row = self.rows + at
                if not row.best_score:
                    continue
                if block.entrance_count == MOST_ENTRANCES or block.entry_count == MOST_BLOCK_ENTRIES:
                    return False
                node, place = <uint16_t> (row.best.item >> FIELD_BITS), row.best.item >> 2 * FIELD_BITS
                if self.notes[node].entrance < 0:
                    self.append_entrance(node, block)
                self.notes[row.node].wanted_by &= ~row.best.key
                length = self.lengths_of(label_of(&self.labels, node))[place]
                self.entries[self.entry_count] = entry_of(row.node, self.notes[node].entrance, place, length)
                self.entry_count += 1
                block.entry_count += 1
            block.hub_count = block.hub_count or <uint16_t> block.entry_count
        return True

    cdef inline void append_entrance(self, Py_ssize_t node, Block *block) noexcept nogil:
        cdef Entrance *entrance = self.entrances + self.entrance_count
        cdef NodeNotes *notes = self.notes + node
        cdef Cell cell = self.cell_of(node)
        entrance.row, entrance.col = <uint16_t> cell.row, <uint16_t> cell.col
        entrance.viewers[0], entrance.viewers[1] = <uint32_t> notes.viewers, <uint32_t> (notes.viewers >> 32)
        notes.entrance = block.entrance_count
        block.entrance_count += 1
        self.entrance_count += 1

    cdef int link_hops(self, Waypoint *waypoints, Hop *hops) except -1 nogil:
        """A hub of a node is a hub of every subgoal on the way to it too."""
        cdef const HubLabels *labels = &self.labels
        cdef const int32_t *cells = self.lookup.hierarchy.cells
        cdef int32_t node, onward, first
        cdef const Edge *edge
        cdef Py_ssize_t place
        cdef Label label
        cdef Cell cell
        for node in range(self.lookup.node_count):
            label, cell = label_of(labels, node), self.cell_of(node)
            first = <int32_t> (label.edges - labels.rows.edges)
            waypoints[subgoal_number(&self.lookup.visibility, cells[node])] = Waypoint(cell.row, cell.col, first)
            for place in range(1, label.count):
                onward = first_subgoal_toward(&self.lookup.hierarchy.graph, node, label.edges[place].via)
                edge = find_edge(&labels.rows, labels.highest - onward, label.edges[place].to)
                hops[first + place].subgoal = subgoal_number(&self.lookup.visibility, cells[onward])
                hops[first + place].place = edge - label_of(labels, onward).edges
            poll_interrupt(&self.counter, 64 * label.count)
        return 0

    cdef bint label_block(self, Cell corner, Block *block) except -1 nogil:
        """False if it has too many hubs, entrances or entries."""
        cdef Py_ssize_t at
        self.look_from_block(corner)
        if not self.merge_labels(corner):
            return False
        self.prune_hubs()
        self.list_candidates(corner)
        if not self.cover_hubs(block):
            return False
        for at in range(self.in_sight.count):
            self.forget(self.in_sight.entries[at].item)
        for at in range(self.row_count):
            self.forget(self.rows[at].node)
        self.row_count = 0
        self.charge(BLOCK_CELLS)
        return True

    cdef bint label_all(
        self, Block *blocks, Py_ssize_t down, Py_ssize_t across, double most_bytes, double most_work
    ) except -1 nogil:
        """False as soon as the labels look set to pass a limit."""
        cdef Py_ssize_t turn, row, col
        cdef double share
        for turn in range(PASSES):
            share = min((turn + 1.25) / PASSES, 1.0) if down * across > PASSES * PASSES else 1  # errs toward going on
            for row in range(down):
                col = (turn + 4 * row) % PASSES
                while col < across:
                    if (
                        not self.label_block(Cell(row * BLOCK_SIDE, col * BLOCK_SIDE), blocks + row * across + col)
                        or self.entrance_count * sizeof(Entrance) + self.entry_count * 8 > share * most_bytes
                        or self.work > share * most_work
                    ):
                        return False
                    col += PASSES
        return True


def label_blocks(Lookup lookup not None, Py_ssize_t most_bytes, int64_t most_work):
    """The tables of a BlockLabels, from a Lookup with diagonals and hub labels. None if they would pass a limit."""
    cdef Py_ssize_t down = (lookup.rows - 1) // BLOCK_SIDE + 1, across = (lookup.cols - 1) // BLOCK_SIDE + 1
    tables = {
        "blocks": np.empty((down, across, 4), np.int32),
        "waypoints": np.empty((lookup.node_count, 2), np.int32),
        "hops": np.zeros((len(lookup.tables["label_edges"]), 2), np.uint16),
    }
    most_bytes -= sum([table.nbytes for table in tables.values()])
    if most_bytes < 0 or lookup.node_count > MOST_NODES or np.diff(lookup.tables["label_indptr"]).max() > MOST_PLACES:
        return None
    cdef BlockLabelling labelling = BlockLabelling(lookup, most_bytes)
    cdef Block *blocks = <Block *> address(tables["blocks"])
    cdef Waypoint *waypoints = <Waypoint *> address(tables["waypoints"])
    cdef Hop *hops = <Hop *> address(tables["hops"])
    with nogil:
        if not labelling.shorten_labels() or not labelling.label_all(blocks, down, across, most_bytes, most_work):
            with gil:
                return None
        labelling.link_hops(waypoints, hops)
    tables["entrances"] = labelling.arrays["entrances"][: labelling.entrance_count].copy()
    tables["block_entries"] = labelling.arrays["entries"][: labelling.entry_count].copy()
    return tables
