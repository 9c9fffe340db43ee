# Checks every cost, and finds their range, about as quickly as memory can be read.
#
# Read as signed integers, floats keep their order above 0, and what is wrong lies at the two ends:
#
#     negative ... -0.0 | 0 | least ... most | inf | NaN
#
# So a minimum and a maximum of integers, which compilers vectorise, tell all. A piece is read a second time, with
# its walls, only if it holds a 0 or something wrong, which on a wall does not count.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memchr, memcpy, memset

from core.heap cimport key_of, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport Costs, at_least, read_costs
from simd.rows cimport Row, row_add, row_least, row_load, row_max, row_min, row_store


cdef enum:
    SURVEY_PIECE = 4096

ctypedef fused CostBits:
    uint8_t
    int32_t
    int64_t

ctypedef struct BitRange:
    int64_t least, most, most_finite


cdef inline void widen_range(
    BitRange *found, const CostBits *bits, const uint8_t *walls, Py_ssize_t count, CostBits infinity
) noexcept nogil:
    """Take in the values that are not on `walls`, or all if that is NULL."""
    cdef CostBits least = infinity, most = 0, most_finite = 0, value, kept
    cdef Py_ssize_t i
    for i in range(count):
        kept = <CostBits> -(walls == NULL or walls[i] == 0)
        value = bits[i] & kept
        least, most = min(least, <CostBits> (value | infinity & ~kept)), max(most, value)
        if CostBits is not uint8_t:
            most_finite = max(most_finite, <CostBits> (value & -<CostBits> (value < infinity)))
    found.least, found.most = min(found.least, <int64_t> least), max(found.most, <int64_t> most)
    found.most_finite = found.most if CostBits is uint8_t else max(found.most_finite, <int64_t> most_finite)


cdef inline bint widen_by_doubles(BitRange *found, const double *costs) noexcept nogil:
    """Take in a whole piece if all are finite, which is quicker than by 64-bit integers. The sum shows any NaN."""
    cdef Row least = row_load(costs), most = least, total = least, row
    cdef double lanes[2][16]
    cdef int64_t low, high = 0
    cdef int i
    for i in range(16, SURVEY_PIECE, 16):
        row = row_load(costs + i)
        least, most, total = row_min(least, row), row_max(most, row), row_add(total, row)
    row_store(lanes[0], most)
    row_store(lanes[1], total)
    for i in range(16):
        if not lanes[1][i] < INFINITY:
            return False
        high = max(high, <int64_t> key_of(lanes[0][i]))
    low = key_of(row_least(least))
    found[0] = BitRange(min(found.least, low), max(found.most, high), max(found.most_finite, high))
    return True


cdef Py_ssize_t survey_bits(
    BitRange *found, const CostBits *bits, const uint8_t *walls, Py_ssize_t count, CostBits infinity
) except -2 nogil:
    """Fill `found`. Returns the first open cell whose cost is wrong, or -1."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t begin = 0, length, i
    cdef BitRange widened
    cdef bint needs_walls = False
    found[0] = BitRange(infinity, 0, 0)
    while begin < count:
        length, widened = min(count - begin, <Py_ssize_t> SURVEY_PIECE), found[0]
        if needs_walls:
            widen_range(&widened, bits + begin, walls + begin, length, infinity)
        elif not (
            CostBits is int64_t and length == SURVEY_PIECE and found.most < infinity
            and widen_by_doubles(&widened, <const double *> bits + begin)
        ):
            widen_range(&widened, bits + begin, NULL, length, infinity)
        if widened.least >= (not needs_walls) and widened.most <= infinity:
            found[0] = widened
        elif not needs_walls:
            needs_walls = True
            continue
        else:
            for i in range(begin, begin + length):
                if not walls[i] and not 0 <= bits[i] <= infinity:
                    return i
        begin += length
        poll_interrupt(&counter, length // 4)
    return -1


cdef double cost_from_bits(int64_t bits, int size) noexcept nogil:
    cdef float narrow
    memcpy(&narrow, &bits, 4)
    return bits if size == 1 else narrow if size == 4 else value_of(bits)


def survey_costs(costs, walls, /):
    """For C-contiguous uint8, float32 or float64 costs: (the first wrong cell or -1, least, most, whether any is inf).

    Each open cell's cost is inf or lies from `least` to `most`, which are finite and not negative. -0.0 is wrong.
    """
    cdef const uint8_t *barred = <const uint8_t *> data_of(walls)
    cdef Py_ssize_t count = walls.size
    cdef const void *values = data_of(costs)
    cdef int size = costs.itemsize
    cdef BitRange found
    cdef Py_ssize_t wrong
    with nogil:
        if size == 1:
            wrong = survey_bits[uint8_t](&found, <const uint8_t *> values, barred, count, 255)
        elif size == 4:
            wrong = survey_bits[int32_t](&found, <const int32_t *> values, barred, count, 0x7F800000)
        else:
            wrong = survey_bits[int64_t](&found, <const int64_t *> values, barred, count, 0x7FFLL << 52)
    if found.least and not found.most_finite:
        return wrong, 1.0, 1.0, found.most > 0
    least, most = cost_from_bits(found.least, size), cost_from_bits(found.most_finite, size)
    return wrong, least, most, found.most > found.most_finite


def costs_as_bytes(costs, walls, /):
    """Surveyed float costs as uint8, or None as soon as that of an open cell is no whole number below 256."""
    small = empty(costs.shape, UINT8)
    cdef Costs given = Costs(costs.itemsize, data_of(costs), 0)
    cdef const uint8_t *barred = <const uint8_t *> data_of(walls)
    cdef uint8_t *target = <uint8_t *> data_of(small)
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t count = walls.size, begin = 0, length, i
    cdef double values[256]
    cdef int64_t differ = 0
    cdef int32_t whole
    with nogil:
        while begin < count and not differ:
            length = min(count - begin, 256)
            if memchr(barred + begin, 0, length) == NULL:  # as in the margin of many maps
                memset(target + begin, 1, length)
            else:
                read_costs(&given, begin, length, values)
                for i in range(length):
                    whole = <int32_t> min(at_least(values[i], 0), 255.0)
                    differ |= (whole != values[i]) & (barred[begin + i] == 0)
                    target[begin + i] = <uint8_t> whole
            begin += length
            poll_interrupt(&counter, length)
    return None if differ else small
