# The functions of rows.h. Bit i of any `bits` stands for lane i.


cdef extern from "simd/rows.h" nogil:
    ctypedef struct Row:  # 16 doubles, none negative or NaN
        pass

    Row row_of(double value) noexcept
    Row row_load(const double *source) noexcept
    Row row_gather(const double *source, Py_ssize_t stride) noexcept
    void row_store(double *target, Row a) noexcept
    Row row_add(Row a, Row b) noexcept
    Row row_times(Row a, double factor) noexcept
    Row row_product(Row a, Row b) noexcept
    Row row_min(Row a, Row b) noexcept
    Row row_max(Row a, Row b) noexcept
    Row row_at_least(Row a, double least) noexcept  # this one takes any lane, and makes a NaN `least`
    Row row_if_below(Row a, Row b, Row yes, Row no) noexcept  # takes any lanes, and gives `no` for a NaN
    Row row_barred(Row a, unsigned bits) noexcept  # infinite in those lanes
    Row row_from_left(Row a) noexcept  # lane i - 1 in lane i, and infinity in lane 0
    Row row_from_right(Row a) noexcept  # lane i + 1 in lane i, and infinity in lane 15
    unsigned row_below(Row a, Row b) noexcept  # the bits of the lanes in which a < b
    double row_least(Row a) noexcept
    void transpose_rows(const double *sixteen_rows, double *target) noexcept  # they must not overlap
