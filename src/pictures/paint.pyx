"""Paints a maze as one byte a pixel. Each byte is an index into the picture's palette, where 0 is a wall.

`shade` lays the ground, and `stroke` drags a brush over it through the centres of some cells. A brush is a square
with the ends of its rows cut off, so a straight run of any length is one span a row:

    inset 1   .##.                             .##########.
    inset 0   ####     dragged to the right    ############
    inset 0   ####                             ############
    inset 1   .##.                             .##########.

A stroke has two colours, one for walls and one for the rest, so a line wider than a corridor leaves the walls legible.
"""

import numpy as np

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
    uint8_t wall_colour
    uint8_t colour
    WorkCounter counter


cdef inline void shade_plain(const uint8_t *walls, Py_ssize_t cols, uint8_t floor, uint8_t *line) noexcept nogil:
    cdef Py_ssize_t col
    for col in range(cols):
        line[col] = 0 if walls[col] else floor


cdef inline void shade_heat(
    const distance_t *field, Py_ssize_t cols, double shades_per_step, int32_t nearest_shade, uint8_t *line
) noexcept nogil:
    cdef Py_ssize_t col
    cdef int32_t heat, reached
    for col in range(cols):
        heat = <int32_t> (max(field[col], 0) * shades_per_step + 0.5) + nearest_shade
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
    uint8_t nearest_shade,
    uint8_t[:, ::1] pixels,
):
    """Fills `pixels`, a whole multiple of the grid, with walls and floor, and with heat where `field` is not negative.

    Distances from 0 to `farthest` take the colours from `nearest_shade` to 255. The field may be empty. No value in it
    is NaN or over `farthest`.
    """
    cdef Py_ssize_t row, cols = walls.shape[1], scale = pixels.shape[1] // cols
    cdef double shades_per_step = (255 - nearest_shade) / max(farthest, 1e-300)
    cdef uint8_t *line
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for row in range(walls.shape[0]):
            line = &pixels[row * scale, 0]
            shade_plain(&walls[row, 0], cols, floor, line)
            if field.shape[0]:
                shade_heat(&field[row, 0], cols, shades_per_step, nearest_shade, line)
            if scale > 1:
                enlarge(line, cols, scale)
            poll_interrupt(&counter, cols * scale * scale)


cdef inline void recolour(uint8_t *span, int64_t length, uint8_t wall_colour, uint8_t colour) noexcept nogil:
    cdef int64_t x
    for x in range(length):
        span[x] = wall_colour if span[x] <= wall_colour else colour


cdef inline int drag(Pen *pen, int64_t top, int64_t left, int64_t down, int64_t across) except -1 nogil:
    """Paints all that the brush covers as its top left corner moves from (top, left) down or across."""
    cdef int64_t y, brush_row, first, last, middle = pen.size // 2
    for y in range(max(top, 0), min(top + down + pen.size, pen.height)):
        brush_row = min(y - top, max(middle, y - top - down))
        first = max(left + pen.insets[brush_row], 0)
        last = min(left + across + pen.size - pen.insets[brush_row], pen.width)
        if first < last:
            recolour(pen.pixels + y * pen.width + first, last - first, pen.wall_colour, pen.colour)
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
    uint8_t wall_colour,
    uint8_t colour,
):
    """Drags a brush along straight lines through the centres of `cells`; one cell gives one print of the brush.

    Pixels up to `wall_colour` take that, and the others take `colour`. What falls off the picture is dropped.
    The brush is centred if its size is odd or even as the scale is.
    """
    cdef Pen pen = Pen(
        &pixels[0, 0], pixels.shape[0], pixels.shape[1], &insets[0], len(insets), wall_colour, colour, WorkCounter(0)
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


cdef inline int64_t steps_between(const int32_t *a, const int32_t *b) noexcept nogil:
    return max(b[0] - a[0], a[0] - b[0], b[1] - a[1], a[1] - b[1])


cdef inline int32_t part_way(int64_t begin, int64_t end, int64_t step, int64_t steps) noexcept nogil:
    """`step / steps` of the way, to the nearest whole number."""
    return (begin * (steps - step) + end * step + steps // 2) // steps


def trace(const int32_t[:, ::1] points):
    """The cells along straight lines through `points`, each a neighbour of the last: Bresenham's line, by division.

    Each cell is one that the line passes through or touches, so it is open if the two ends see each other.
    """
    cdef Py_ssize_t here, count = 1
    cdef int64_t step, steps
    cdef int32_t[:, ::1] cells
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for here in range(1, points.shape[0]):
            count += steps_between(&points[here - 1, 0], &points[here, 0])
            poll_interrupt(&counter, 1)
    cells = result = np.empty((count, 2), np.int32)
    with nogil:
        cells[0, 0], cells[0, 1], count = points[0, 0], points[0, 1], 1
        for here in range(1, points.shape[0]):
            steps = steps_between(&points[here - 1, 0], &points[here, 0])
            for step in range(1, steps):
                cells[count, 0] = part_way(points[here - 1, 0], points[here, 0], step, steps)
                cells[count, 1] = part_way(points[here - 1, 1], points[here, 1], step, steps)
                count += 1
                poll_interrupt(&counter, 4)
            if steps:
                cells[count, 0], cells[count, 1] = points[here, 0], points[here, 1]
                count += 1
            poll_interrupt(&counter, 1)
    return result
