# Grids of one byte a cell, such as lines of characters or a palette image: lay them out, count them, find the walls.
#
#     "#S#\n# \n###"  --pad-->  #S#  --census-->  # 6 times, S once at (0, 1)...  --select "#"-->  101
#                               #..                                                                100
#                               ###                                                                111
#
# A maze is nearly all two or three different bytes. `census` compares 64 cells at a time with those, and looks
# singly only at what is left over.

cdef enum:
    PIECE = 1 << 20  # cells of one row between reports of work
    COMMON = 3  # bytes that are counted a block at a time
    SAMPLES = 251
    SLOTS = 512  # in the hash table of at most 128 characters
    VARIATION_SELECTOR = 0x8FB8EF  # U+FE0F, which follows some emoji and takes no cell

ctypedef struct Line:
    Py_ssize_t length  # without its CRs and LF
    Py_ssize_t stride  # with them

ctypedef struct Characters:
    uint32_t[128] sequences  # of UTF-8, the first byte lowest
    uint8_t[SLOTS] slots
    int count

ctypedef struct Tally:
    Py_ssize_t[256] counts
    Py_ssize_t[256] firsts

# For each byte, the places of its set bits and then of the others.
cdef uint8_t[256][8] BIT_PLACES = [
    [bit for value in (1, 0) for bit in range(8) if byte >> bit & 1 == value] for byte in range(256)
]


cdef inline Line line_at(const uint8_t *text, Py_ssize_t size) noexcept nogil:
    cdef const uint8_t *newline = <const uint8_t *>memchr(text, c"\n", size)
    cdef Py_ssize_t length = size if newline == NULL else newline - text
    cdef Py_ssize_t stride = length + 1
    while length and text[length - 1] == c"\r":
        length -= 1
    return Line(length, stride)


def measure(const uint8_t[::1] text not None):
    """(lines, shortest, longest, stride). The stride is from each line to the next, or 0 if that varies."""
    cdef Py_ssize_t at = 0, lines = 0, shortest = text.shape[0], longest = 0, stride = 0
    cdef WorkCounter counter = WorkCounter(0)
    cdef Line line
    with nogil:
        while at < text.shape[0]:
            line = line_at(&text[at], text.shape[0] - at)
            at += line.stride
            if lines == 0:
                stride = line.stride
            elif line.stride != stride and at < text.shape[0]:
                stride = 0
            shortest, longest = min(shortest, line.length), max(longest, line.length)
            lines += 1
            poll_interrupt(&counter, 4 + line.stride // 16)
    return lines, shortest, longest, stride


def pad(const uint8_t[::1] text not None, uint8_t[:, ::1] grid not None):
    """Copies each line to its row of the grid, and fills the row up with blanks."""
    cdef Py_ssize_t at = 0, row, length, cols = grid.shape[1]
    cdef WorkCounter counter = WorkCounter(0)
    cdef Line line
    with nogil:
        for row in range(grid.shape[0] if cols else 0):
            memset(&grid[row, 0], c" ", cols)
            if at < text.shape[0]:
                line = line_at(&text[at], text.shape[0] - at)
                length = min(line.length, cols)
                memcpy(&grid[row, 0], &text[at], length)
                at += line.stride
            poll_interrupt(&counter, 4 + cols // 16)


cdef inline void tally_bits(Tally *tally, uint8_t byte, uint64_t bits, Py_ssize_t index) noexcept nogil:
    if tally.counts[byte] == 0 and bits:
        tally.firsts[byte] = index + lowest_bit(bits)
    tally.counts[byte] += count_bits(bits)


cdef inline void tally_rest(Tally *tally, const uint8_t *block, uint64_t rest, Py_ssize_t index) noexcept nogil:
    while rest:
        tally_bits(tally, block[lowest_bit(rest)], 1, index + lowest_bit(rest))
        rest &= rest - 1


cdef inline void tally_cells(Tally *tally, const uint8_t *common, const uint8_t *cells, Py_ssize_t count,
                             Py_ssize_t index) noexcept nogil:
    """Counts a row of cells, the first of which has this flat index."""
    cdef uint8_t one = common[0], two = common[1], three = common[2]
    cdef Py_ssize_t at = 0, start, ones = 0, twos = 0, threes = 0
    cdef uint64_t wanted, is_one, is_two, is_three
    while at < count and count >= BLOCK:
        start = min(at, count - BLOCK)  # the last block overlaps the one before
        wanted = ~<uint64_t>0 << (at - start)
        is_one = equal_bits(cells + start, one) & wanted
        is_two = equal_bits(cells + start, two) & wanted & ~is_one
        wanted &= ~(is_one | is_two)
        ones += count_bits(is_one)
        twos += count_bits(is_two)
        if wanted:
            is_three = equal_bits(cells + start, three) & wanted
            threes += count_bits(is_three)
            tally_rest(tally, cells + start, wanted & ~is_three, index + start)
        at += BLOCK
    tally.counts[one] += ones
    tally.counts[two] += twos
    tally.counts[three] += threes
    for start in range(at, count):
        tally_bits(tally, cells[start], 1, index + start)


cdef inline int check_rows(const uint8_t[:, :] grid) except -1:
    if grid.shape[0] == 0 or grid.shape[1] == 0 or (grid.shape[1] > 1 and grid.strides[1] != 1):
        raise ValueError("the grid needs cells, and contiguous rows")
    return 0


def census(const uint8_t[:, :] grid not None):
    """{byte: count} and {byte: flat index}. The index is that of the byte's only cell, if it has just one."""
    check_rows(grid)
    cdef Py_ssize_t rows = grid.shape[0], cols = grid.shape[1], row, col, piece, i
    cdef WorkCounter counter = WorkCounter(0)
    cdef Tally tally
    cdef int[256] votes
    cdef uint8_t[COMMON] common
    cdef int byte, best
    memset(&tally, 0, sizeof(tally))
    memset(votes, 0, sizeof(votes))
    for i in range(SAMPLES if cols >= BLOCK else 0):
        row, col = i * rows // SAMPLES, i * 7919 % cols
        votes[grid[row, col]] += 1
        tally.firsts[grid[row, col]] = row * cols + col
    for i in range(COMMON):
        best = grid[0, 0] if i == 0 else common[i - 1]
        for byte in range(256):
            if votes[byte] > votes[best]:
                best = byte
        common[i], votes[best] = best, 0
    with nogil:
        for row in range(rows):
            for piece in range((cols + PIECE - 1) // PIECE):
                col = piece * PIECE
                tally_cells(&tally, common, &grid[row, col], min(PIECE, cols - col), row * cols + col)
                poll_interrupt(&counter, 4 + min(PIECE, cols - col) // 4)
    counts = {byte: tally.counts[byte] for byte in range(256) if tally.counts[byte]}
    return counts, {byte: tally.firsts[byte] for byte in counts}


cdef inline void select_cells(const uint8_t *cells, Py_ssize_t count, const uint8_t *chosen, Py_ssize_t choices,
                              const uint8_t *table, uint8_t *out) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint8_t one, two, three, four
    if choices == 1:
        one = chosen[0]
        for i in range(count):
            out[i] = cells[i] == one
    elif 1 < choices <= 4:
        one, two, three, four = chosen[0], chosen[1], chosen[choices - 2], chosen[choices - 1]
        for i in range(count):
            out[i] = (cells[i] == one) | (cells[i] == two) | (cells[i] == three) | (cells[i] == four)
    else:
        for i in range(count):
            out[i] = table[cells[i]]


def select(const uint8_t[:, :] grid not None, bytes chosen not None, uint8_t[:, ::1] out not None):
    """Sets `out` to 1 where the grid has one of the chosen bytes, and to 0 elsewhere."""
    check_rows(grid)
    if out.shape[0] != grid.shape[0] or out.shape[1] != grid.shape[1]:
        raise ValueError("the grids differ in shape")
    cdef Py_ssize_t cols = grid.shape[1], choices = len(chosen), row, col, piece
    cdef const uint8_t *choice = chosen
    cdef WorkCounter counter = WorkCounter(0)
    cdef uint8_t[256] table
    memset(table, 0, sizeof(table))
    for col in range(choices):
        table[choice[col]] = 1
    with nogil:
        for row in range(grid.shape[0]):
            for piece in range((cols + PIECE - 1) // PIECE):
                col = piece * PIECE
                select_cells(&grid[row, col], min(PIECE, cols - col), choice, choices, table, &out[row, col])
                poll_interrupt(&counter, 4 + min(PIECE, cols - col) // 4)


cdef inline int code_of(Characters *known, uint32_t character) noexcept nogil:
    """The code of a character beyond ASCII, or -1 if none is left."""
    cdef uint32_t slot = character * <uint32_t>2654435761U >> 23
    while known.slots[slot] and known.sequences[known.slots[slot] - 128] != character:
        slot = (slot + 1) % SLOTS
    if known.slots[slot] == 0:
        if known.count == 128:
            return -1
        known.sequences[known.count], known.slots[slot] = character, 128 + known.count
        known.count += 1
    return known.slots[slot]


cdef inline Py_ssize_t narrow_run(const uint8_t *text, Py_ssize_t size, uint32_t character, uint8_t code, uint8_t *out,
                                  Py_ssize_t *written) noexcept nogil:
    """Narrows ASCII and one three-byte character, such as a full block, up to any other. Returns the bytes taken."""
    cdef uint8_t[BLOCK] narrowed
    cdef uint64_t leads, tails, others, kept, carried = 0  # the tails that lie in the next block
    cdef uint8_t *to = out + written[0]
    cdef Py_ssize_t at = 0
    cdef int i
    while at + BLOCK + 2 <= size:
        for i in range(BLOCK):
            narrowed[i] = code if text[at + i] >= 128 else text[at + i]
        leads = equal_bits(text + at, character & 255) & equal_bits(text + at + 1, character >> 8 & 255)
        leads &= equal_bits(text + at + 2, character >> 16)
        tails = leads << 1 | leads << 2 | carried
        others = equal_bits(narrowed, code) & ~(leads | tails)
        kept = ~tails & ((others & (~others + 1)) - 1)
        for i in range(BLOCK // 8):  # past the last, this writes scraps that later characters overwrite
            pick_bytes(to, &narrowed[8 * i], BIT_PLACES[kept & 255])
            to += count_bits(kept & 255)
            kept >>= 8
        if others:
            at, carried = at + lowest_bit(others), 0
            break
        at, carried = at + BLOCK, leads >> 63 | leads >> 62
    written[0] = to - out
    return at + count_bits(carried)


def narrow(const uint8_t[::1] text not None, uint8_t[::1] out not None):
    """Rewrites UTF-8 as one byte a character: ASCII stays, and other characters count up from 128.

    Returns the length written and the bytes of those characters, or None if there are over 128 of them.
    """
    if out.shape[0] < text.shape[0]:
        raise ValueError("the output is shorter than the text")
    cdef Py_ssize_t at = 0, size = text.shape[0], written = 0, taken = 0
    cdef WorkCounter counter = WorkCounter(0)
    cdef Characters known
    cdef uint32_t character
    cdef int code = 0, shift
    memset(&known, 0, sizeof(known))
    with nogil:
        while at < size and code >= 0:
            poll_interrupt(&counter, 1)
            code = character = text[at]
            at += 1
            if character >= 128:
                shift = 8
                while shift < 32 and at < size and text[at] >> 6 == 2:
                    character |= <uint32_t>text[at] << shift
                    shift += 8
                    at += 1
                if character == VARIATION_SELECTOR:
                    continue
                code = code_of(&known, character)
            out[written] = code & 255
            written += 1
            if character >> 23 == 1 and character & 0xF0 == 0xE0 and code >= 0:
                taken = narrow_run(&text[0] + at, min(size - at, PIECE), character, code, &out[0], &written)
                at += taken
                poll_interrupt(&counter, taken // 4)
    if code < 0:
        return None
    return written, [int(known.sequences[code]).to_bytes(4, "little").rstrip(b"\0") for code in range(known.count)]
