# Line of sight on a grid: the supercover of a segment, which is every cell whose closed square the segment touches.
#
#     a x . . .       From the centre of a to the centre of b. The segment meets its i-th line between columns at
#     . x x x .       t = (2i + 1) / 2C and its j-th line between rows at t = (2j + 1) / 2R, where C and R are the
#     . . . x b       columns and rows that it spans. So the sign of (2j + 1) C - (2i + 1) R says which comes first.
#
# This is the traversal of Amanatides and Woo (1987) with that one integer as its state, so nothing is rounded. Zero
# means that the segment passes through a corner, and then the cells on both sides of it count.
#
# A disc of radius r needs more. Each point of the segment is within √½ of the centre of a cell that it touches, and if
# that cell is open in the inflated maze, every real wall is at least r from there. The ends are clear, so the disc can
# only meet a corner of a wall, and only one that lies between r - √½ and r from the segment: in one of two thin strips.


cdef enum:
    CELLS_BETWEEN_POLLS = 1 << 12

ctypedef struct Sight:
    Grid grid
    const uint64_t *real_floor  # of an inflated maze, as rows of bits
    double radius  # 0 unless it is inflated
    WorkCounter counter

ctypedef struct Ray:
    Py_ssize_t at  # the cell that it has come to
    Py_ssize_t row_step, col_step
    int64_t rows, cols  # R and C
    int64_t lead  # (2j + 1) C - (2i + 1) R


cdef inline Sight sight_of(const uint8_t[:, ::1] walls, const uint64_t[:, ::1] real_floor, double radius):
    cdef Sight sight = Sight(Grid(&walls[0, 0], walls.shape[0], walls.shape[1]), NULL, 0, WorkCounter(0))
    if real_floor is not None:
        sight.real_floor, sight.radius = &real_floor[0, 0], min(radius, 2.0 * INT32_MAX)
    return sight


cdef inline Ray ray_between(const Grid *grid, Cell a, Cell b) noexcept nogil:
    cdef int64_t rows = b.row - a.row, cols = b.col - a.col
    cdef Py_ssize_t row_step = grid.cols if rows > 0 else -grid.cols, col_step = 1 if cols > 0 else -1
    rows, cols = max(rows, -rows), max(cols, -cols)
    return Ray(a.row * grid.cols + a.col, row_step, col_step, rows, cols, cols - rows)


cdef inline void advance(Ray *ray) noexcept nogil:
    cdef int64_t sideways = -(ray.lead > 0)
    ray.at += ray.row_step + (sideways & (ray.col_step - ray.row_step))
    ray.lead += 2 * ray.cols - (sideways & (2 * ray.cols + 2 * ray.rows))


cdef inline bint is_wall_corner(const Sight *sight, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    """Whether a real wall has a corner at (row + ½, col + ½)."""
    cdef Py_ssize_t r, c
    for r in range(max(row, 0), min(row + 2, sight.grid.rows)):
        for c in range(max(col, 0), min(col + 2, sight.grid.cols)):
            if not is_set(sight.real_floor + r * words_for(sight.grid.cols), c):
                return True
    return False


cdef int disc_is_clear(Sight *sight, Cell a, Cell b) except -1 nogil:
    """For a segment that touches no thick wall. The axis along which it spans more is u, and the other is v."""
    cdef bint is_steep = abs(b.row - a.row) > abs(b.col - a.col)
    if is_steep:
        a, b = Cell(a.col, a.row), Cell(b.col, b.row)
    if a.col > b.col:
        a, b = b, a
    cdef double span_u = b.col - a.col, span_v = b.row - a.row, square = span_u * span_u + span_v * span_v
    cdef double length = sqrt(square), slope = span_v / span_u, width = length / span_u  # in v, of a strip 1 wide
    cdef double radius = sight.radius, size_u = sight.grid.rows if is_steep else sight.grid.cols
    cdef double offset, first_u, middle, du, dv, across
    cdef Py_ssize_t side, u, v
    for side in range(-1, 2, 2):
        offset = side * (radius - 0.375)  # of the middle of the strip, which reaches 0.4 either way
        first_u = a.col - offset * span_v / length - 1
        for u in range(<Py_ssize_t> max(floor(first_u), -1.0), <Py_ssize_t> min(first_u + span_u + 3, size_u)):
            du = u + 0.5 - a.col
            middle = a.row - 0.5 + du * slope + offset * width
            for v in range(<Py_ssize_t> ceil(middle - 0.4 * width), <Py_ssize_t> floor(middle + 0.4 * width) + 1):
                if is_wall_corner(sight, u if is_steep else v, v if is_steep else u):
                    dv = v + 0.5 - a.row
                    across = du * span_v - dv * span_u
                    if 0 < du * span_u + dv * span_v < square and across * across < radius * radius * square:
                        return False
            poll_interrupt(&sight.counter, 8)
    return True


cdef inline int sees(Sight *sight, Cell a, Cell b) except -1 nogil:
    """Whether the segment touches no wall, and the disc of an inflated maze overlaps no real one."""
    cdef const uint8_t *walls = sight.grid.walls
    cdef Ray ray = ray_between(&sight.grid, a, b)
    cdef int64_t left
    poll_interrupt(&sight.counter, 8 + (ray.rows + ray.cols) % CELLS_BETWEEN_POLLS)
    for left in range(ray.rows + ray.cols, 0, -1):
        if walls[ray.at] or (ray.lead == 0 and walls[ray.at + ray.col_step]):
            return False
        advance(&ray)
        if left & (CELLS_BETWEEN_POLLS - 1) == 0:
            poll_interrupt(&sight.counter, CELLS_BETWEEN_POLLS)
    if walls[ray.at]:
        return False
    # Along a row or a column, a disc is nearest to any wall at one of the centres.
    return sight.radius == 0 or ray.rows == 0 or ray.cols == 0 or disc_is_clear(sight, a, b)


def sees_one(const uint8_t[:, ::1] walls not None, const uint64_t[:, ::1] real_floor, double radius,
             int32_t a_row, int32_t a_col, int32_t b_row, int32_t b_col):
    """Whether one cell of the grid sees another."""
    cdef Sight sight = sight_of(walls, real_floor, radius)
    cdef bint seen
    with nogil:
        seen = sees(&sight, Cell(a_row, a_col), Cell(b_row, b_col))
    return seen


def sees_each(const uint8_t[:, ::1] walls not None, const uint64_t[:, ::1] real_floor, double radius,
              const int32_t[:, :] a not None, const int32_t[:, :] b not None, uint8_t[::1] seen not None):
    """Fills `seen` for pairs of cells of the grid."""
    cdef Sight sight = sight_of(walls, real_floor, radius)
    cdef Py_ssize_t pair
    with nogil:
        for pair in range(seen.shape[0]):
            seen[pair] = sees(&sight, Cell(a[pair, 0], a[pair, 1]), Cell(b[pair, 0], b[pair, 1]))
