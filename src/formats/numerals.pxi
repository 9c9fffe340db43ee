# Spells arrays of numbers as text, a piece at a time.
#
# Each function fills a buffer sized for the longest spelling of every number, so the caller bounds the memory and the
# time of a call by the size of the piece that it passes.

cdef enum:
    LONGEST_WHOLE = 11  # -2147483648
    LONGEST_REAL = 24  # -2.2250738585072014e-308

ctypedef fused number:
    uint8_t
    int32_t
    double


cdef inline char *put_whole(char *end, int32_t value, int width) noexcept nogil:
    """Append `value` as printf's %*d does, and return the new end."""
    cdef char backwards[LONGEST_WHOLE]
    cdef int count = 0
    cdef uint32_t rest = <uint32_t>0 - <uint32_t>value if value < 0 else <uint32_t>value
    while rest or not count:
        backwards[count] = <char>(c"0" + rest % 10)
        rest //= 10
        count += 1
    if value < 0:
        backwards[count] = c"-"
        count += 1
    while width > count:
        end[0] = c" "
        end += 1
        width -= 1
    while count:
        count -= 1
        end[0] = backwards[count]
        end += 1
    return end


cdef inline char *put_text(char *end, const char *text, size_t size) noexcept nogil:
    memcpy(end, text, size)
    return end + size


cdef inline char *put_real(char *end, double value) except NULL:
    """Append the shortest digits that read back as `value`."""
    if -1e9 < value < 1e9 and value == <int32_t>value:
        return put_whole(end, <int32_t>value, 0)
    cdef char *digits = PyOS_double_to_string(value, c"r", 0, 0, NULL)
    end = put_text(end, digits, strlen(digits))
    PyMem_Free(digits)
    return end


def table(const number[::1] values, Py_ssize_t col, Py_ssize_t cols, uint8_t width, bytes row_end):
    """Part of a table of `cols` columns, beginning in column `col`, with whole numbers padded to `width`.

    A blank follows each value, but `row_end` follows the last of a row.
    """
    cdef const char *ending = row_end
    cdef size_t ending_size = len(row_end)
    cdef char *text = <char *>allocate(values.shape[0] * (LONGEST_REAL + width + ending_size + 1))
    cdef char *end = text
    cdef Py_ssize_t item
    try:
        for item in range(values.shape[0]):
            if number is double:
                end = put_real(end, values[item])
            else:
                end = put_whole(end, values[item], width)
            col += 1
            if col == cols:
                col = 0
                end = put_text(end, ending, ending_size)
            else:
                end = put_text(end, b" ", 1)
        return text[:end - text].decode("ascii")
    finally:
        release(text)


def cells(const int32_t[:, ::1] cells, bytes before, bytes between, bytes after):
    """Each row of an array as `before`, its numbers with `between` them, and `after`."""
    if cells.shape[1] < 1:
        raise ValueError("a cell has at least one number")
    cdef size_t longest = cells.shape[1] * (LONGEST_WHOLE + len(between)) + len(before) + len(after)
    cdef char *text = <char *>allocate(cells.shape[0] * longest)
    cdef char *end = text
    cdef Py_ssize_t item, axis
    try:
        for item in range(cells.shape[0]):
            end = put_whole(put_text(end, before, len(before)), cells[item, 0], 0)
            for axis in range(1, cells.shape[1]):
                end = put_whole(put_text(end, between, len(between)), cells[item, axis], 0)
            end = put_text(end, after, len(after))
        return text[:end - text].decode("ascii")
    finally:
        release(text)
