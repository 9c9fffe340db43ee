# Several grids of up to 32 x 32 cells as planes of bits, for small_search.pxd.
#
# A row of a grid is one 32-bit word, and the same row of 8 grids lies side by side, so a vector holds a row of them
# all. If all are lattices (corridor_graph.pxd), only the rooms are nodes. That halves the rows and the levels of a
# search, and frees every other bit for the rooms of 8 grids more:
#
#       grid 0     a . b . c
#       grid 8     x . y . z       lane 0     a x b y c z

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from core.bit_rows cimport pack_row
from core.grid cimport DOWN, RIGHT, Cell, Grid
from core.interrupt cimport WorkCounter
from simd.intrinsics cimport load_word


cdef enum:
    LANES = 8
    MOST_GRIDS = 16
    SMALL_SIDE = 32
    PACKED = 4 * 32 + 8  # bytes for a grid's bits, and a word more
    PLANE = 8 * (32 + 3)  # words: the rows, and empty ones round them
    EVEN_BITS = 0x55555555

ctypedef struct Question:
    Grid grid
    Cell start
    Cell goal

# In a plane, row r of a grid is word (r + 1) * LANES + lane.
ctypedef struct SmallGrids:  # start it zeroed
    uint32_t right[PLANE]  # by rows of nodes: those that are joined to the next in their row
    uint32_t down[PLANE]
    uint32_t open[2][PLANE]  # by rows of cells, for each 8 grids
    int count, stride, first_row, first_col
    int end  # the word after the last row of nodes


cdef inline bint is_small(const Grid *grid) noexcept nogil:
    return grid.rows <= SMALL_SIDE and grid.cols <= SMALL_SIDE


cdef inline int pack_eight(uint32_t *open, const Question *questions, WorkCounter *counter) except -1 nogil:
    """Returns the most rows of any grid."""
    cdef uint8_t bits[LANES][PACKED]
    cdef Py_ssize_t lane, row, rows = 0, cols
    cdef uint32_t mask
    memset(open, 0, PLANE * sizeof(uint32_t))
    for lane in range(LANES):
        pack_row(questions[lane].grid.walls, questions[lane].grid.rows * questions[lane].grid.cols, bits[lane], counter)
    for lane in range(LANES):
        rows, cols = max(rows, questions[lane].grid.rows), questions[lane].grid.cols
        mask = (1ULL << cols) - 1
        for row in range(questions[lane].grid.rows):
            open[(row + 1) * LANES + lane] = load_word(bits[lane] + (row * cols >> 3)) >> (row * cols & 7) & mask
    return rows


cdef inline int lattices_of(const uint32_t *open) noexcept nogil:
    """A bit for each place of the first room, 2 * row + col, with which all pillars of 8 grids are solid."""
    cdef uint32_t either[2 * LANES]
    cdef uint32_t in_rows[2]
    cdef Py_ssize_t i, row
    cdef int places = 0
    memset(either, 0, sizeof(either))
    for row in range(0, SMALL_SIDE, 2):
        for i in range(2 * LANES):
            either[i] |= open[(row + 1) * LANES + i]
    in_rows[0] = in_rows[1] = 0
    for i in range(LANES):
        in_rows[0] |= either[i]
        in_rows[1] |= either[LANES + i]
    for i in range(4):
        places |= (not in_rows[1 - i // 2] & <uint32_t> EVEN_BITS << 1 - i % 2) << i
    return places


cdef inline void join_nodes(SmallGrids *grids, int half) noexcept nogil:
    """Add 8 grids to `right` and `down`."""
    cdef const uint32_t *open = grids.open[half] + (grids.first_row + 1) * LANES
    cdef int stride = grids.stride, first = grids.first_col
    cdef uint32_t nodes = 0xFFFFFFFFU if stride == 1 else EVEN_BITS, here
    cdef uint32_t right[LANES]
    cdef uint32_t down[LANES]
    cdef Py_ssize_t row, lane
    for row in range(1, grids.end // LANES):
        for lane in range(LANES):
            here = open[lane]
            right[lane] = ((here & here >> 1 & here >> stride) >> first & nodes) << half
            down[lane] = ((here & open[LANES + lane] & open[stride * LANES + lane]) >> first & nodes) << half
        for lane in range(LANES):
            grids.right[row * LANES + lane] |= right[lane]
            grids.down[row * LANES + lane] |= down[lane]
        open += stride * LANES


cdef inline int pack_grids(
    SmallGrids *grids, const Question *questions, int count, WorkCounter *counter
) except -1 nogil:
    """Take 8 or 16 grids of the `count`, which is at least 8."""
    cdef int rows = pack_eight(grids.open[0], questions, counter), places = lattices_of(grids.open[0]), place = 0
    grids.count, grids.stride = LANES, 2 if places else 1
    if places and count >= MOST_GRIDS:
        rows = max(rows, pack_eight(grids.open[1], questions + LANES, counter))
        if places & lattices_of(grids.open[1]):
            grids.count, places = MOST_GRIDS, places & lattices_of(grids.open[1])
    while places and not places >> place & 1:
        place += 1
    grids.first_row, grids.first_col = place // 2, place % 2
    grids.end = LANES * (1 + (rows - grids.first_row + grids.stride - 1) // grids.stride)
    memset(grids.right, 0, grids.end * sizeof(uint32_t))
    memset(grids.down, 0, grids.end * sizeof(uint32_t))
    for place in range(grids.count // LANES):
        join_nodes(grids, place)
    return 0


cdef inline int axis_of(const SmallGrids *grids, Cell cell) noexcept nogil:
    """DOWN or RIGHT, the way from a door's first room to its second; or 0 for a node."""
    return (grids.stride - 1) * (DOWN * ((cell.row ^ grids.first_row) & 1) | RIGHT * ((cell.col ^ grids.first_col) & 1))


cdef inline int word_of(const SmallGrids *grids, int item, Cell node) noexcept nogil:
    return (((node.row - grids.first_row) >> (grids.stride - 1)) + 1) * LANES + item % LANES


cdef inline int column_of(const SmallGrids *grids, int item, Cell node) noexcept nogil:
    return node.col - grids.first_col + item // LANES


cdef inline uint32_t bit_of(const SmallGrids *grids, int item, Cell node) noexcept nogil:
    """0 for a wall, or for a node just off the grid."""
    cdef uint32_t cells = grids.open[item // LANES][(node.row + 1) * LANES + item % LANES]
    return <uint32_t> ((<unsigned long long> cells >> (node.col & 63) & 1) << (column_of(grids, item, node) & 63))
