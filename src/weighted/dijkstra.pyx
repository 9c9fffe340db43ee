"""Dijkstra's search, for steps that have prices: diagonal ones, or those into cells with costs.

The search runs on a padded copy of the grid, in which one number tells all about a cell:

    W W W W W W        W    a wall: minus infinity, which no offer can improve, whatever the price there
    W 0 1 W i W        i    infinity: open, and not reached yet
    W 1 i i i W
    W W W W W W        each row's right border is the next row's left one

It takes a bucket of cells at a time (bucket_queue.pxd). First each cell makes an offer to all its neighbours, with
no branch: every offer is written to a list whose end moves on only if the offer was the best so far. Then the few
that were kept are put in their buckets.

A distance is the sum of its route's prices, added in order from the source, so it does not depend on the order of
the search. Whole prices give exact sums below 2**53. A sum that would overflow stays at the largest finite number.
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, ldexp, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport load_word, prefetch
from weighted.bucket_queue cimport Agenda, Visit, Visits, advance, bucket_of, discard, heap_is_due, schedule, sift_out

import numpy as np


cdef extern from "<math.h>":
    const double WALL "(-INFINITY)"

cdef enum:
    BATCH = 64  # cells that make their offers before any is scheduled
    PIECE = 1 << 16  # cells of a row between two looks at Ctrl-C
    SIDE_BITS = 3
    SAMPLE_EVERY = 17
    OCTAVES = 2048  # the exponents of a double
    RING_OCTAVES = 5  # prices from one bucket's width to 2**5 of them stay in the ring, on a diagonal too

ctypedef fused Price:
    uint8_t
    double

ctypedef fused Distance:
    int32_t
    double

ctypedef struct Ground:
    double *distances
    uint8_t *sides  # for a route, the side that each cell was entered by; otherwise NULL
    int64_t stride
    int64_t offsets[8]  # to the neighbour on each side, as `make_offers` numbers them

ctypedef struct Piece:  # a stretch of one row; start it at zeros
    int64_t row, col, count


cdef inline Visit *offer(
    double *distances, const Price *prices, Visit here, int64_t offset, int side, bint legal, Visit *end
) noexcept nogil:
    """Offer a neighbour the way through `here`, note the offer at `end`, and return the new end."""
    cdef int64_t cell = here.cell + offset
    cdef double step = 1.0 if prices == NULL else prices[cell], known = distances[cell]
    cdef double total = here.distance + (step if side < 4 else step * sqrt(2))
    if Price is double:
        total = min(total, DBL_MAX)
    end[0] = Visit(total, cell << SIDE_BITS | side)
    return end + (legal & (total < known))


cdef inline Visit *make_offers(
    const Ground *ground, const Price *prices, bint diagonal, Visit here, Visit *end
) noexcept nogil:
    cdef double *distances = ground.distances
    cdef int64_t stride = ground.stride
    cdef bint up, left, down, right
    end = offer(distances, prices, here, -stride, 0, True, end)
    end = offer(distances, prices, here, -1, 1, True, end)
    end = offer(distances, prices, here, stride, 2, True, end)
    end = offer(distances, prices, here, 1, 3, True, end)
    if diagonal:
        up, down = distances[here.cell - stride] >= 0, distances[here.cell + stride] >= 0
        left, right = distances[here.cell - 1] >= 0, distances[here.cell + 1] >= 0
        end = offer(distances, prices, here, -stride - 1, 4, up & left, end)
        end = offer(distances, prices, here, stride - 1, 5, down & left, end)
        end = offer(distances, prices, here, stride + 1, 6, down & right, end)
        end = offer(distances, prices, here, -stride + 1, 7, up & right, end)
    return end


cdef inline void fetch_beside(const Ground *ground, const Price *prices, int64_t cell) noexcept nogil:
    """Start loading the rows above and below a cell, so that they are at hand when its turn comes."""
    prefetch(ground.distances + cell - ground.stride)
    prefetch(ground.distances + cell + ground.stride)
    if prices != NULL:
        prefetch(prices + cell - ground.stride)
        prefetch(prices + cell + ground.stride)


cdef int leave(
    const Ground *ground, const Price *prices, bint diagonal, const Visit *visits, int64_t count, Agenda *agenda
) except -1 nogil:
    """Leave up to BATCH cells, and schedule the neighbours that this brings nearer."""
    cdef Visit offers[8 * BATCH]
    cdef Visit *end = offers
    cdef Visit fresh[BATCH]
    cdef int64_t i, cell, kept = 0
    for i in range(count):  # drop the visits that a shorter way has overtaken
        fresh[kept] = visits[i]
        kept += visits[i].distance <= ground.distances[visits[i].cell]
    for i in range(kept):
        end = make_offers(ground, prices, diagonal, fresh[i], end)
    for i in range(end - &offers[0]):
        cell = offers[i].cell >> SIDE_BITS
        if offers[i].distance < ground.distances[cell]:
            ground.distances[cell] = offers[i].distance
            if ground.sides != NULL:
                ground.sides[cell] = offers[i].cell & 7
            schedule(agenda, Visit(offers[i].distance, cell))
            fetch_beside(ground, prices, cell)
    return 0


cdef int spread(
    const Ground *ground, const Price *prices, bint diagonal, Agenda *agenda, const double *bound, WorkCounter *counter
) except -1 nogil:
    """Work through the agenda until every distance up to `bound`, which may fall meanwhile, is final."""
    cdef Visits *bucket = advance(agenda)
    cdef Visit visit
    cdef int64_t first, count
    while bucket != NULL and agenda.current <= bucket_of(agenda, bound[0]):
        first = 0
        while first < bucket.count:
            count = min(bucket.count - first, <int64_t> BATCH)
            leave(ground, prices, diagonal, bucket.items + first, count, agenda)
            poll_interrupt(counter, 2 * count)
            first += count
        bucket.count = 0
        while heap_is_due(agenda, bound[0]):
            visit = sift_out(&agenda.heap)
            if visit.distance == ground.distances[visit.cell]:
                leave(ground, prices, diagonal, &visit, 1, agenda)
            poll_interrupt(counter, 16)
        if agenda.current == bucket_of(agenda, bound[0]):
            break
        bucket = advance(agenda)
    return 0


cdef int64_t survey(double *distances, const Price *prices, int64_t count, int64_t *prices_per_octave) noexcept nogil:
    """Wall off infinite prices, and tally a sample of the rest. Returns the first bad price's place, or -1."""
    cdef int64_t i, bad = 0
    cdef double price
    for i in range(count):
        bad += (distances[i] != WALL) & (not prices[i] > 0)
        if Price is double:
            distances[i] = WALL if prices[i] == INFINITY else distances[i]
    if bad:
        for i in range(count):
            if distances[i] != WALL and not prices[i] > 0:
                return i
    i = 0
    while i < count:
        price = prices[i]
        prices_per_octave[load_word(&price) >> 52 & OCTAVES - 1] += distances[i] != WALL
        i += SAMPLE_EVERY
    return -1


cdef double best_width(const int64_t *prices_per_octave) noexcept nogil:
    """The widest bucket with which the ring takes the most steps."""
    cdef int64_t within = 0, most = 0
    cdef int octave, best = 1023
    for octave in range(OCTAVES - 2, 0, -1):
        within += prices_per_octave[octave]
        if octave + RING_OCTAVES < OCTAVES:
            within -= prices_per_octave[octave + RING_OCTAVES]
        if within > most:
            most, best = within, octave
    return ldexp(1, best - 1023)


@cython.final
cdef class Flood:
    """One search on a snapshot of the walls. Every cell passed to it must lie on the grid.

    If there are costs, fill in the `price_grid` and `accept_prices`. Then `run` once, and read a `field` or a `route`.
    """

    cdef Ground ground
    cdef Agenda agenda
    cdef WorkCounter counter
    cdef int64_t rows, cols
    cdef double limit
    cdef double[::1] distances
    cdef uint8_t[::1] sides
    cdef const uint8_t *small_prices
    cdef const double *large_prices
    cdef object prices  # owns whichever of those two is not NULL

    def __cinit__(self, const uint8_t[:, ::1] walls):
        cdef int64_t stride = walls.shape[1] + 1, i
        cdef Piece piece = Piece(0, 0, 0)
        cdef const uint8_t *source
        cdef double *line
        self.rows, self.cols = walls.shape[0], walls.shape[1]
        self.distances = np.empty((self.rows + 2) * stride + 1)
        self.ground.distances, self.ground.stride = &self.distances[0], stride
        self.ground.offsets = [-stride, -1, stride, 1, -stride - 1, stride - 1, stride + 1, -stride + 1]
        self.agenda.per_width, self.agenda.current = 1, -1
        with nogil:
            for i in range(stride + 1):
                self.distances[i] = self.distances[(self.rows + 1) * stride + i] = WALL
                poll_interrupt(&self.counter, 2)
            while self.next_piece(&piece):
                line, source = &self.distances[self.cell(piece.row, piece.col)], &walls[piece.row, piece.col]
                for i in range(piece.count):
                    line[i] = INFINITY if source[i] == 0 else WALL
                line[piece.count] = WALL

    def __dealloc__(self):
        discard(&self.agenda)

    cdef inline int64_t cell(self, int64_t row, int64_t col) noexcept nogil:
        return (row + 1) * self.ground.stride + col + 1

    cdef inline int next_piece(self, Piece *piece) except -1 nogil:
        """Move on through the grid in reading order, and return whether any of it was left."""
        piece.col += piece.count
        if piece.col == self.cols:
            piece.row, piece.col = piece.row + 1, 0
        piece.count = min(self.cols - piece.col, <int64_t> PIECE)
        poll_interrupt(&self.counter, piece.count)
        return piece.row < self.rows

    def price_grid(self, bint small):
        """The array, of uint8 if `small` and otherwise of float64, to write each cell's price to."""
        cdef const uint8_t[::1] small_prices
        cdef const double[::1] large_prices
        self.small_prices, self.large_prices = NULL, NULL
        self.prices = np.zeros(self.distances.shape[0], np.uint8 if small else np.float64)
        if small:
            small_prices = self.prices
            self.small_prices = &small_prices[0]
        else:
            large_prices = self.prices
            self.large_prices = &large_prices[0]
        return self.prices[1:].reshape(self.rows + 2, -1)[1:self.rows + 1, :self.cols]

    def accept_prices(self):
        """Make a wall of each infinite price. Returns the first open cell whose price is not positive, or None."""
        cdef Piece piece = Piece(0, 0, 0)
        cdef int64_t[OCTAVES] sample
        cdef int64_t first, bad = -1
        memset(sample, 0, sizeof(sample))
        with nogil:
            while bad < 0 and self.next_piece(&piece):
                first = self.cell(piece.row, piece.col)
                if self.small_prices != NULL:
                    bad = survey(&self.distances[first], self.small_prices + first, piece.count, sample)
                else:
                    bad = survey(&self.distances[first], self.large_prices + first, piece.count, sample)
        self.agenda.per_width = 1 / best_width(sample)
        return None if bad < 0 else (piece.row, piece.col + bad)

    def run(self, const int32_t[:, ::1] sources, bint diagonal, double limit=INFINITY, goal=None):
        """Search as far as `limit`. With a `goal`, search only until its distance is final, and keep the routes."""
        cdef const double *bound = &self.limit
        cdef int64_t i, cell
        self.limit = min(limit, DBL_MAX)
        if goal is not None:
            self.sides = np.empty(self.distances.shape[0], np.uint8)
            self.ground.sides = &self.sides[0]
            cell = self.cell(goal[0], goal[1])
            if self.distances[cell] != WALL:
                bound = &self.distances[cell]
        with nogil:
            for i in range(sources.shape[0]):
                cell = self.cell(sources[i, 0], sources[i, 1])
                if self.distances[cell] != 0:
                    self.distances[cell] = 0
                    schedule(&self.agenda, Visit(0, cell))
                poll_interrupt(&self.counter, 4)
            if self.large_prices != NULL:
                spread(&self.ground, self.large_prices, diagonal, &self.agenda, bound, &self.counter)
            else:
                spread(&self.ground, self.small_prices, diagonal, &self.agenda, bound, &self.counter)

    def first_beyond(self, double most):
        """The first cell whose distance is within the limit but above `most`, or None."""
        cdef Piece piece = Piece(0, 0, 0)
        cdef int64_t i, found = -1
        if self.agenda.current < bucket_of(&self.agenda, most):
            return None
        with nogil:
            while found < 0 and self.next_piece(&piece):
                for i in range(piece.count):
                    if most < self.distances[self.cell(piece.row, piece.col + i)] <= self.limit:
                        found = i
                        break
        return None if found < 0 else (piece.row, piece.col + found)

    def field(self, Distance[:, ::1] field):
        """Write the distances, and -1 for each cell that is not within the limit. They must fit."""
        cdef Piece piece = Piece(0, 0, 0)
        cdef double limit = self.limit
        cdef const double *line
        cdef Distance *target
        cdef int64_t i
        with nogil:
            while self.next_piece(&piece):
                line, target = &self.distances[self.cell(piece.row, piece.col)], &field[piece.row, piece.col]
                for i in range(piece.count):
                    target[i] = <Distance> (line[i] if (line[i] >= 0) & (line[i] <= limit) else -1.0)

    def route(self, int row, int col):
        """After a run with a goal, the (n, 2) cells from the source to a cell and their cost; None if not reached."""
        cdef int64_t end = self.cell(row, col), cell = end, steps = 0, i
        if not 0 <= self.distances[end] <= self.limit:
            return None
        with nogil:
            while self.distances[cell] > 0:
                cell -= self.ground.offsets[self.sides[cell]]
                steps += 1
                poll_interrupt(&self.counter, 4)
        cells = np.empty((steps + 1, 2), np.int32)
        cdef int32_t[:, ::1] view = cells
        with nogil:
            cell = end
            for i in range(steps, -1, -1):
                view[i, 0] = <int32_t> ((cell - 1) // self.ground.stride - 1)
                view[i, 1] = <int32_t> ((cell - 1) % self.ground.stride)
                if i:
                    cell -= self.ground.offsets[self.sides[cell]]
                poll_interrupt(&self.counter, 4)
        return cells, self.distances[end]
