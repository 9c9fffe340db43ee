# Splits rows of numbers into one code a cell, and gives no meaning to any of them.
#
#     0 1 200 1.0 0 200     ->   0 1 2 3 0 2     and the tokens  2: "200" (twice), 3: "1.0" (once)
#
# "0" and "1" are codes 0 and 1, and every other token gets the next free code. So each byte is a separator, a
# plain cell, or part of one of a few tokens, which the caller then judges once each.
#
# Costs have any number of different values, so on request each cell becomes its number instead.
#
# Most files are long runs of plain cells with one separator between them, or none. Such a run is checked and copied
# 64 bytes at a time: the bits that say "0 or 1" and the bits that say "separator" must interlock.
#
#     text        0 1 1 0 0 2 1
#     digits      1010101010001     good up to the first place where neither has its bit
#     separators  0101010101010

cdef enum:
    PAIRS = 32  # of a cell and a separator, in a block
    LONGEST_RUN = 1 << 16  # bytes, so that one endless row still reports its work
    LONGEST_TOKEN = 64
    TOKEN_SLOTS = 1024  # in the hash table of at most 254 tokens
    SMALL = 1 << 15  # bytes; below this, giving up the GIL costs more than it saves

cdef enum Kind:
    PART  # of a cell
    BLANK
    COMMA
    NEWLINE

cdef enum Fault:
    NONE
    TOO_MANY_CELLS
    TOO_MANY_VALUES
    LONG_VALUE
    EMPTY_CELL
    SPLIT_ROW
    WRONG_LABEL
    NO_NUMBER

FAULTS = (
    None, "too many cells", "too many values", "long value", "empty cell", "split row", "wrong label", "no number"
)
SLACK = BLOCK  # spare codes that a run may write past its end

cdef uint64_t EVEN_BITS = 0x5555555555555555
cdef uint8_t[256] KINDS
KINDS[:] = [
    BLANK if byte in b" \t\"'" else COMMA if byte in b",;" else NEWLINE if byte in b"\r\n" else PART
    for byte in range(256)
]


cdef inline Py_ssize_t separated_run(const uint8_t *text, Py_ssize_t size, uint8_t *codes) noexcept nogil:
    """Copies plain cells that are each followed by the separator text[1], and returns how many."""
    cdef uint8_t[PAIRS] block
    cdef uint8_t separator = text[1]
    cdef Py_ssize_t done = 0, i
    cdef uint64_t good
    while 2 * done + BLOCK <= size:
        good = (equal_bits(text, c"0") | equal_bits(text, c"1")) & EVEN_BITS | equal_bits(text, separator) & ~EVEN_BITS
        for i in range(PAIRS):
            block[i] = text[2 * i] & 1
        memcpy(codes + done, block, PAIRS)
        if ~good:
            return done + lowest_bit(~good) // 2
        done += PAIRS
        text += BLOCK
    return done


cdef inline Py_ssize_t packed_run(const uint8_t *text, Py_ssize_t size, uint8_t *codes) noexcept nogil:
    """Copies plain cells with nothing between them, and returns how many."""
    cdef uint8_t[BLOCK] block
    cdef Py_ssize_t done = 0, i
    cdef uint64_t good
    while done + BLOCK <= size:
        good = equal_bits(text, c"0") | equal_bits(text, c"1")
        for i in range(BLOCK):
            block[i] = text[i] & 1
        memcpy(codes + done, block, BLOCK)
        if ~good:
            return done + lowest_bit(~good)
        done += BLOCK
        text += BLOCK
    return done


cdef inline bint is_letter(uint8_t byte) noexcept nogil:
    return <uint8_t>((byte | 32) - c"a") < 26


cdef bint parse_float(const uint8_t *token, Py_ssize_t length, double *number) noexcept with gil:
    """The text ends in a NUL, as all bytes do, so that the parser stops within it."""
    cdef char *end
    try:
        number[0] = PyOS_string_to_double(<const char *>token, &end, NULL)
    except ValueError:
        return False
    return end == <const char *>token + length


@cython.final
cdef class Rows:
    """What `scan` found. Rows count from 0, and places are offsets into the text."""

    cdef readonly Py_ssize_t cells, rows, width
    cdef readonly Py_ssize_t uneven_row, uneven_cells, uneven_end  # the first not `width` long, or -1
    cdef readonly Py_ssize_t breaks, first_break_row, first_break  # empty lines or comments between rows
    cdef readonly Py_ssize_t stop  # where the scan ended
    cdef readonly bint has_fractions  # whether a number is written as more than a sign and 15 digits
    cdef Fault _fault
    cdef double *numbers
    cdef const uint8_t *text
    cdef Py_ssize_t end, indent
    cdef int known  # codes in use
    cdef uint8_t[TOKEN_SLOTS] slots
    cdef Py_ssize_t[256] firsts, counts
    cdef uint8_t[256] lengths

    @property
    def fault(self):
        """Why the scan stopped early, or None."""
        return FAULTS[<int>self._fault]

    @property
    def tokens(self):
        """(first offset, length, count) for codes 2 and up."""
        return [(self.firsts[code], self.lengths[code], self.counts[code]) for code in range(2, self.known)]

    cdef inline int code_of(self, Py_ssize_t at, Py_ssize_t length) noexcept nogil:
        """The code of a token, or -1 if none is left."""
        cdef const uint8_t *token = self.text + at
        cdef uint32_t slot = 0
        cdef Py_ssize_t i
        cdef int code
        if length == 1 and token[0] | 1 == c"1":
            return token[0] & 1
        for i in range(length):
            slot = slot * 31 + token[i]
        while self.slots[slot % TOKEN_SLOTS]:
            code = self.slots[slot % TOKEN_SLOTS]
            if self.lengths[code] == length and memcmp(self.text + self.firsts[code], token, length) == 0:
                self.counts[code] += 1
                return code
            slot += 1
        if self.known == 256:
            return -1
        code = self.slots[slot % TOKEN_SLOTS] = self.known
        self.firsts[code], self.lengths[code], self.counts[code] = at, length, 1
        self.known += 1
        return code

    cdef inline bint read_number(self, Py_ssize_t start, Py_ssize_t end, double *number) noexcept nogil:
        """Up to 15 digits and a power of ten are both exact, so their quotient is rounded rightly (Clinger, 1990)."""
        cdef bint is_negative = self.text[start] == c"-"
        cdef Py_ssize_t at = start + is_negative, digits = 0
        cdef int64_t mantissa = 0, scale = 0
        while at < end and digits < 15:
            if c"0" <= self.text[at] <= c"9":
                mantissa, scale, digits = 10 * mantissa + self.text[at] - c"0", 10 * scale, digits + 1
            elif self.text[at] == c"." and not scale:
                scale = 1
            else:
                break
            at += 1
        self.has_fractions |= scale > 0 or at < end
        number[0] = <double>(-mantissa if is_negative else mantissa) / max(scale, 1)
        return (at == end and digits > 0) or parse_float(self.text + start, end - start, number)

    cdef inline Py_ssize_t value_end(self, Py_ssize_t at) noexcept nogil:
        cdef Py_ssize_t last = min(self.end, at + LONGEST_TOKEN + 1)
        while at < last and KINDS[self.text[at]] == PART:
            at += 1
        return at

    cdef inline bint is_number(self, Py_ssize_t at, Py_ssize_t end, int64_t number) noexcept nogil:
        while end > at and self.text[end - 1] == c"0" + number % 10:
            end -= 1
            number //= 10
        return end == at and number == 0

    cdef inline Py_ssize_t after_comment(self, Py_ssize_t start) noexcept nogil:
        """The end of the line if it is `#` or `//` and then words, else `start`. `#N/A,0,1` is a row."""
        cdef Py_ssize_t at = start + 1
        cdef bint words = False, digits = False
        if self.text[start] != c"#" and self.text[start] != c"/":
            return start
        while at < self.end and KINDS[self.text[at]] != NEWLINE:
            words |= is_letter(self.text[at - 1]) and is_letter(self.text[at])
            digits |= c"0" <= self.text[at] <= c"1"
            at += 1
        return at if words and (not digits or self.text[start + 1] in b" \t#/") else start

    cdef inline Py_ssize_t after_newline(self, Py_ssize_t start) noexcept nogil:
        """Steps over LF, CR, CR LF or CR CR LF."""
        cdef Py_ssize_t at = start
        while at < min(self.end, start + 2) and self.text[at] == c"\r":
            at += 1
        return at + 1 if at < self.end and self.text[at] == c"\n" else start + 1

    cdef inline int fail(self, Fault fault, Py_ssize_t at) noexcept nogil:
        self._fault, self.stop = fault, at
        return 0

    cdef inline int read_row(self, bint packed, int64_t label, uint8_t *codes, Py_ssize_t capacity,
                             WorkCounter *counter) except -1 nogil:
        """Reads from `stop` to the end of its line. `label` is the number that comes first in it, or negative."""
        cdef const uint8_t *text = self.text
        cdef Py_ssize_t at = self.stop, cells = self.cells, commas = 0, end, run, reach
        cdef Py_ssize_t last_end = -1  # of the cell before, in this row
        cdef int code
        while at < self.end and KINDS[text[at]] != NEWLINE:
            poll_interrupt(counter, 1)
            if KINDS[text[at]] != PART:
                commas += KINDS[text[at]] == COMMA
                at += 1
                continue
            if last_end < 0 and self.rows == 0:
                self.indent = commas  # a spreadsheet's empty columns
            if commas != self.indent if last_end < 0 else commas > 1:
                return self.fail(EMPTY_CELL, at - 1 if commas else at)
            if packed and 0 <= last_end < at:
                return self.fail(SPLIT_ROW, last_end)
            if cells >= capacity:
                return self.fail(TOO_MANY_CELLS, at)
            commas = 0

            run, reach = 0, min(self.end - at, LONGEST_RUN)
            if label < 0 and reach >= BLOCK and text[at] | 1 == c"1" and not self.numbers:
                if packed:
                    run = packed_run(text + at, min(reach, capacity - cells + BLOCK - 1), codes + cells)
                    at = last_end = at + run
                elif text[at + 2] | 1 == c"1" and BLANK <= KINDS[text[at + 1]] <= COMMA:
                    commas = KINDS[text[at + 1]] == COMMA
                    run = separated_run(text + at, min(reach, 2 * (capacity - cells) + BLOCK - 1), codes + cells)
                    at = last_end = at + 2 * run
            if run:
                cells += run
                poll_interrupt(counter, run // 8)
                continue

            end = at + 1 if packed else self.value_end(at)
            if end - at > LONGEST_TOKEN:
                return self.fail(LONG_VALUE, at)
            if label >= 0:
                if not self.is_number(at, end, label):
                    return self.fail(WRONG_LABEL, at)
                label = -1
            elif self.numbers:
                if not self.read_number(at, end, self.numbers + cells):
                    return self.fail(NO_NUMBER, at)
                cells += 1
            else:
                code = self.code_of(at, end - at)
                if code < 0:
                    return self.fail(TOO_MANY_VALUES, at)
                codes[cells] = code
                cells += 1
            at = last_end = end
        if cells > capacity:
            return self.fail(TOO_MANY_CELLS, at)
        self.stop, self.cells = at, cells
        return 0

    cdef inline void count_row(self, Py_ssize_t start, Py_ssize_t cells, bint after_break) noexcept nogil:
        if self.width == 0:
            self.width = cells
        if cells != self.width and self.uneven_row < 0:
            self.uneven_row, self.uneven_cells, self.uneven_end = self.rows, cells, self.stop
        if after_break and self.rows:
            if self.breaks == 0:
                self.first_break_row, self.first_break = self.rows, start
            self.breaks += 1
        self.rows += 1

    cdef int read(self, bint packed, int64_t first_label, uint8_t *codes, Py_ssize_t capacity) except -1 nogil:
        cdef WorkCounter counter = WorkCounter(0)
        cdef Py_ssize_t start, before
        cdef bint after_break = False
        while self.stop < self.end:
            start, before = self.stop, self.cells
            self.stop = self.after_comment(start)
            if self.stop == start:
                self.read_row(packed, first_label + self.rows if first_label >= 0 else -1, codes, capacity, &counter)
                if self._fault != NONE:
                    break
                if self.cells > before:
                    self.count_row(start, self.cells - before, after_break)
            after_break = self.cells == before
            if self.stop < self.end:
                self.stop = self.after_newline(self.stop)
            poll_interrupt(&counter, 4)
        return 0


def scan(bytes text not None, Py_ssize_t start, Py_ssize_t end, uint8_t[::1] codes not None,
         bint packed, int64_t first_label, Py_ssize_t width, double[::1] numbers=None):
    """Fills `codes`, all but its last SLACK, from text[start:end]; or else `numbers`, which is as long.

    In `packed` rows every byte is a cell. Rows begin with labels that count from `first_label`, unless that is
    negative. `width` is the length that rows should have, or 0 for that of the first.
    """
    if not 0 <= start <= end <= len(text) or codes.shape[0] < BLOCK:
        raise ValueError("the span lies outside the text, or the codes have no slack")
    cdef Rows rows = Rows.__new__(Rows)
    cdef Py_ssize_t capacity = codes.shape[0] - BLOCK
    if numbers is not None:
        rows.numbers, capacity = &numbers[0], min(capacity, numbers.shape[0])
    rows.text, rows.stop, rows.end = text, start, end
    rows.width, rows.uneven_row, rows.known = width, -1, 2
    if end - start < SMALL or rows.numbers:  # whose parser may need the GIL for each
        rows.read(packed, first_label, &codes[0], capacity)
    else:
        with nogil:
            rows.read(packed, first_label, &codes[0], capacity)
    return rows
