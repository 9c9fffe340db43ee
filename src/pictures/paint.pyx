"""Paints a maze as one byte a pixel. Each byte is an ink: a place in the picture's palette, where 0 is a wall.

`shade` lays the ground, and `stroke` drags a brush over it through the centres of some cells. A brush is a square
with the ends of its rows cut off, so a straight run of any length is one span a row:

    inset 1   .##.                             .##########.
    inset 0   ####     dragged to the right    ############
    inset 0   ####                             ############
    inset 1   .##.                             .##########.

A stroke has two inks, one for walls and one for the rest, so a line wider than a corridor leaves the walls legible.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from core.interrupt cimport WorkCounter, poll_interrupt

ctypedef fused distance_t:
    int32_t
    double

ctypedef struct Pen:
    uint8_t *pixels
    int64_t height
    int64_t width
    const int32_t *insets
    int64_t size
    uint8_t wall_ink
    uint8_t ink
    WorkCounter counter


cdef inline void shade_plain(const uint8_t *walls, Py_ssize_t cols, uint8_t floor, uint8_t *line) noexcept nogil:
    cdef Py_ssize_t col
    for col in range(cols):
        line[col] = 0 if walls[col] else floor


cdef inline void shade_heat(
    const distance_t *field, Py_ssize_t cols, double inks_per_step, int32_t nearest_ink, uint8_t *line
) noexcept nogil:
    cdef Py_ssize_t col
    cdef int32_t heat, reached
    for col in range(cols):
        heat = <int32_t> (max(field[col], 0) * inks_per_step + 0.5) + nearest_ink
        reached = -((field[col] >= 0) & (line[col] != 0))
        line[col] = (heat & reached) | (line[col] & ~reached)


cdef inline void enlarge(uint8_t *line, Py_ssize_t cols, Py_ssize_t scale) noexcept nogil:
    """Spreads the first `cols` pixels of a line over `scale` lines, from the right so that none is lost."""
    cdef Py_ssize_t col, copy
    for col in range(cols - 1, -1, -1):
        memset(line + col * scale, line[col], scale)
    for copy in range(1, scale):
        memcpy(line + copy * cols * scale, line, cols * scale)


def shade(
    const uint8_t[:, ::1] walls,
    const distance_t[:, ::1] field,
    double farthest,
    uint8_t floor,
    uint8_t nearest_ink,
    uint8_t[:, ::1] pixels,
):
    """Fills `pixels`, a whole multiple of the grid, with walls and floor, and with heat where `field` is not negative.

    Distances from 0 to `farthest` take the inks from `nearest_ink` to 255. The field may be empty. No value in it is
    NaN or over `farthest`.
    """
    cdef Py_ssize_t row, cols = walls.shape[1], scale = pixels.shape[1] // cols
    cdef double inks_per_step = (255 - nearest_ink) / max(farthest, 1e-300)
    cdef uint8_t *line
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for row in range(walls.shape[0]):
            line = &pixels[row * scale, 0]
            shade_plain(&walls[row, 0], cols, floor, line)
            if field.shape[0]:
                shade_heat(&field[row, 0], cols, inks_per_step, nearest_ink, line)
            if scale > 1:
                enlarge(line, cols, scale)
            poll_interrupt(&counter, cols * scale * scale)


cdef inline void recolour(uint8_t *span, int64_t length, uint8_t wall_ink, uint8_t ink) noexcept nogil:
    cdef int64_t x
    for x in range(length):
        span[x] = wall_ink if span[x] <= wall_ink else ink


cdef inline int drag(Pen *pen, int64_t top, int64_t left, int64_t down, int64_t across) except -1 nogil:
    """Paints all that the brush covers as its top left corner moves from (top, left) down or across."""
    cdef int64_t y, brush_row, first, last, middle = pen.size // 2
    for y in range(max(top, 0), min(top + down + pen.size, pen.height)):
        brush_row = min(y - top, max(middle, y - top - down))
        first = max(left + pen.insets[brush_row], 0)
        last = min(left + across + pen.size - pen.insets[brush_row], pen.width)
        if first < last:
            recolour(pen.pixels + y * pen.width + first, last - first, pen.wall_ink, pen.ink)
        poll_interrupt(&pen.counter, 4 + (across + pen.size) // 8)
    return 0


cdef inline int draw_line(Pen *pen, int64_t top, int64_t left, int64_t down, int64_t across) except -1 nogil:
    cdef int64_t step, steps = max(down, -down, across, -across)
    if down == 0 or across == 0:
        return drag(pen, top + min(down, 0), left + min(across, 0), max(down, -down), max(across, -across))
    for step in range(steps + 1):
        drag(pen, top + down * step // steps, left + across * step // steps, 0, 0)
    return 0


def stroke(
    uint8_t[:, ::1] pixels,
    const int32_t[:, ::1] cells,
    int64_t scale,
    const int32_t[::1] insets,
    uint8_t wall_ink,
    uint8_t ink,
):
    """Drags a brush along straight lines through the centres of `cells`; one cell gives one print of the brush.

    Pixels with an ink up to `wall_ink` take that, and the others take `ink`. What falls off the picture is dropped.
    The brush is centred if its size is odd or even as the scale is.
    """
    cdef Pen pen = Pen(
        &pixels[0, 0], pixels.shape[0], pixels.shape[1], &insets[0], insets.shape[0], wall_ink, ink, WorkCounter(0)
    )
    cdef int64_t margin = (scale - pen.size) // 2
    cdef Py_ssize_t here, before
    with nogil:
        for here in range(cells.shape[0]):
            before = max(here - 1, 0)
            poll_interrupt(&pen.counter, 1)
            if here and cells[here, 0] == cells[before, 0] and cells[here, 1] == cells[before, 1]:
                continue
            draw_line(
                &pen,
                cells[before, 0] * scale + margin,
                cells[before, 1] * scale + margin,
                (cells[here, 0] - cells[before, 0]) * scale,
                (cells[here, 1] - cells[before, 1]) * scale,
            )


def turns(const int32_t[:, ::1] cells, int32_t[:, ::1] kept):
    """Copies to `kept` the two ends of a route and each cell where its step changes, and returns their number."""
    cdef Py_ssize_t here, count = 0, last = cells.shape[0] - 1
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for here in range(last + 1):
            kept[count, 0], kept[count, 1] = cells[here, 0], cells[here, 1]
            count += (
                here == 0
                or here == last
                or cells[here, 0] - cells[here - 1, 0] != cells[here + 1, 0] - cells[here, 0]
                or cells[here, 1] - cells[here - 1, 1] != cells[here + 1, 1] - cells[here, 1]
            )
            poll_interrupt(&counter, 1)
    return count
