# Draws a start among the open cells, and then a goal among those that are far enough from it.
#
# The queue of a breadth-first search lists the cells in order of distance, so those far enough are its tail:
#
#     queue    s | 1 1 | 2 2 2 | 3 3 | 4       min_steps = 3
#                                ^------^      the goal is one of these
#
# A draw is a number below the count of the candidates, which stand in reading order. A seed keeps its endpoints for
# ever, so that rule and the order of the draws may never change.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from unit.small_grids cimport Question
from core.grid cimport Cell, Grid, flat_offset
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate_big, release
from generate.random_stream cimport Stream, below
from simd.intrinsics cimport load_word


cdef enum:
    STARTS_TRIED = 8
    FRESH = 1
    FAR = 2
    PIECE = 1 << 12  # cells between two polls

ctypedef struct Sampler:
    uint8_t *fresh  # FRESH on each open cell that is not in the queue, inside a border of 0s
    uint32_t *queue  # of places in `fresh`
    int64_t capacity, stride, size
    WorkCounter counter

ctypedef struct Sweep:  # the queue after a search
    int64_t count
    int64_t first_far  # the first cell that is far enough, or else `count`
    int64_t first_last  # the first cell of the last level


cdef inline void close_sampler(Sampler *sampler) noexcept nogil:
    release(sampler.fresh)
    release(sampler.queue)
    sampler.fresh, sampler.queue, sampler.capacity = NULL, NULL, 0


cdef inline int copy_grid(Sampler *sampler, const Grid *grid) except -1 nogil:
    """One column of the border serves both sides."""
    cdef int64_t cols = grid.cols, stride = cols + 1, size = ((grid.rows + 2) * stride + 7) // 8 * 8, col
    if size > sampler.capacity:
        close_sampler(sampler)
        sampler.fresh = <uint8_t *> allocate_big(size)
        sampler.queue = <uint32_t *> allocate_big(size * sizeof(uint32_t))
        sampler.capacity = size
    sampler.stride, sampler.size = stride, size
    cdef const uint8_t *walls = grid.walls
    cdef uint8_t *line = sampler.fresh + stride
    memset(sampler.fresh, 0, stride)
    for _ in range(grid.rows):
        for col in range(cols):
            line[col] = walls[col] == 0
        line[cols] = 0
        walls += cols
        line += stride
        poll_interrupt(&sampler.counter, stride)
    memset(line, 0, sampler.fresh + size - line)
    return 0


cdef inline int marks_in_eight(const uint8_t *marks, int mark) noexcept nogil:
    return (load_word(marks) // mark & 0x0101010101010101ULL) * 0x0101010101010101ULL >> 56


cdef inline int64_t count_open(const Sampler *sampler) noexcept nogil:
    cdef int64_t word, count = 0
    for word in range(sampler.size // 8):
        count += marks_in_eight(sampler.fresh + 8 * word, FRESH)
    return count


cdef inline int64_t draw_place(const Sampler *sampler, Stream *stream, int mark, int64_t count) noexcept nogil:
    """One of the `count` places that have a mark."""
    cdef const uint8_t *marks = sampler.fresh
    cdef int64_t number = below(stream, <uint32_t> count)
    while number >= marks_in_eight(marks, mark):
        number -= marks_in_eight(marks, mark)
        marks += 8
    while number or marks[0] != mark:
        number -= marks[0] == mark
        marks += 1
    return marks - sampler.fresh


cdef inline int sweep_from(Sampler *sampler, int64_t place, int64_t min_steps, Sweep *sweep) except -1 nogil:
    """Queue a cell's whole region. Each neighbour is stored, and kept only if it is fresh, so nothing branches."""
    cdef uint8_t *fresh = sampler.fresh
    cdef uint32_t *queue = sampler.queue
    cdef int64_t stride = sampler.stride, head = 0, tail = 1, pause, neighbour
    cdef int64_t level = 0, level_begin = 0, level_end = 1, near = 0
    cdef int direction
    cdef bint is_new_level
    queue[0], fresh[place] = <uint32_t> place, 0
    while head < tail:
        pause = head + PIECE
        while head < min(tail, pause):
            is_new_level = head == level_end
            level += is_new_level
            level_begin = head if is_new_level else level_begin
            level_end = tail if is_new_level else level_end
            near += level < min_steps
            place = queue[head]
            head += 1
            for direction in range(4):
                neighbour = place + flat_offset(direction, stride)
                queue[tail] = <uint32_t> neighbour
                tail += fresh[neighbour]
                fresh[neighbour] = 0
        poll_interrupt(&sampler.counter, 4 * (head + PIECE - pause))
    sweep[0] = Sweep(tail, near, level_begin)
    return 0


cdef inline int mark_queue(Sampler *sampler, int64_t begin, int64_t end, uint8_t mark) except -1 nogil:
    cdef uint8_t *marks = sampler.fresh
    cdef const uint32_t *queue = sampler.queue
    cdef int64_t item
    while begin < end:
        for item in range(begin, min(begin + PIECE, end)):
            marks[queue[item]] = mark
        poll_interrupt(&sampler.counter, min(end - begin, <int64_t> PIECE))
        begin += PIECE
    return 0


cdef inline int64_t first_farthest(const Sampler *sampler, const Sweep *sweep) noexcept nogil:
    cdef uint32_t first = sampler.queue[sweep.first_last]
    cdef int64_t item
    for item in range(sweep.first_last, sweep.count):
        first = min(first, sampler.queue[item])
    return first


cdef inline int64_t largest_region(Sampler *sampler) except -1 nogil:
    """The first cell of the first of the largest. No cell is fresh afterwards."""
    cdef int64_t place, first = 0, most = 0
    cdef Sweep sweep
    for place in range(sampler.size):
        if sampler.fresh[place]:
            sweep_from(sampler, place, 0, &sweep)
            if sweep.count > most:
                first, most = place, sweep.count
        poll_interrupt(&sampler.counter, 1)
    return first


cdef inline Cell cell_at(const Sampler *sampler, int64_t place) noexcept nogil:
    return Cell(<int32_t> (place // sampler.stride - 1), <int32_t> (place % sampler.stride))


cdef inline int take_farthest(Sampler *sampler, Question *question, int64_t min_steps) except -1 nogil:
    """Set the pair that `farthest` gives, by the same double sweep, or (-1, -1) for both if that is too near."""
    cdef Sweep sweep
    question.start = question.goal = Cell(-1, -1)
    copy_grid(sampler, &question.grid)
    if count_open(sampler) <= min_steps:
        return 0
    cdef int64_t first = largest_region(sampler), one, other
    copy_grid(sampler, &question.grid)
    sweep_from(sampler, first, 0, &sweep)
    one = first_farthest(sampler, &sweep)
    mark_queue(sampler, 0, sweep.count, FRESH)
    sweep_from(sampler, one, min_steps, &sweep)
    other = first_farthest(sampler, &sweep)
    if sweep.first_far < sweep.count:
        question.start, question.goal = cell_at(sampler, min(one, other)), cell_at(sampler, max(one, other))
    return 0


cdef inline bint draw_one(Sampler *sampler, Question *question, Stream *stream, int64_t min_steps) except -1 nogil:
    """Set the endpoints of a question. Returns whether its starts all failed."""
    cdef Sweep sweep
    copy_grid(sampler, &question.grid)
    cdef int64_t open_count = count_open(sampler), start, goal
    for _ in range(STARTS_TRIED if open_count > min_steps else 0):
        start = draw_place(sampler, stream, FRESH, open_count)
        sweep_from(sampler, start, min_steps, &sweep)
        if sweep.first_far < sweep.count:
            mark_queue(sampler, sweep.first_far, sweep.count, FAR)
            goal = draw_place(sampler, stream, FAR, sweep.count - sweep.first_far)
            question.start, question.goal = cell_at(sampler, start), cell_at(sampler, goal)
            return False
        mark_queue(sampler, 0, sweep.count, FRESH)
    return True
