/* A Row: 16 doubles side by side, for the f64 loops. rows.pxd declares it for Cython.
 * It is made of Vectors, which hold four doubles in AVX2, two in SSE2 and NEON, and one in plain C. None is NaN. */
#ifndef MAZEFAST_ROWS_H
#define MAZEFAST_ROWS_H

#include <math.h>
#include <stddef.h>

#include "simd/intrinsics.h"

#if defined(MF_AVX2)

enum { VECTOR = 4 };
typedef __m256d Vector;
MF_INLINE Vector vector_load(const double *from) { return _mm256_loadu_pd(from); }
MF_INLINE void vector_store(double *to, Vector a) { _mm256_storeu_pd(to, a); }
MF_INLINE Vector vector_of(double value) { return _mm256_set1_pd(value); }
MF_INLINE Vector vector_add(Vector a, Vector b) { return _mm256_add_pd(a, b); }
MF_INLINE Vector vector_times(Vector a, Vector b) { return _mm256_mul_pd(a, b); }
MF_INLINE Vector vector_min(Vector a, Vector b) { return _mm256_min_pd(a, b); }
MF_INLINE Vector vector_max(Vector a, Vector b) { return _mm256_max_pd(a, b); }
MF_INLINE unsigned vector_below(Vector a, Vector b) { return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ)); }
MF_INLINE Vector vector_if_below(Vector a, Vector b, Vector yes, Vector no) { return _mm256_blendv_pd(no, yes, _mm256_cmp_pd(a, b, _CMP_LT_OQ)); }
MF_INLINE Vector vector_gather(const double *from, ptrdiff_t stride) { return _mm256_setr_pd(from[0], from[stride], from[2 * stride], from[3 * stride]); }
/* From a and b laid end to end: all of a but its first, and then one of b; and one of a, then all of b but its last. */
MF_INLINE Vector vector_after_first(Vector a, Vector b) { return _mm256_shuffle_pd(a, _mm256_permute2f128_pd(a, b, 0x21), 5); }
MF_INLINE Vector vector_before_last(Vector a, Vector b) { return _mm256_shuffle_pd(_mm256_permute2f128_pd(a, b, 0x21), b, 5); }
MF_INLINE void transpose_block(const double *from, double *to) {
    for (int col = 0; col < 4; col += 2) {
        Vector even = _mm256_loadu2_m128d(from + 32 + col, from + col);
        Vector odd = _mm256_loadu2_m128d(from + 48 + col, from + 16 + col);
        vector_store(to + 16 * col, _mm256_unpacklo_pd(even, odd));
        vector_store(to + 16 * col + 16, _mm256_unpackhi_pd(even, odd));
    }
}

#elif defined(MF_SSE2)

enum { VECTOR = 2 };
typedef __m128d Vector;
MF_INLINE Vector vector_load(const double *from) { return _mm_loadu_pd(from); }
MF_INLINE void vector_store(double *to, Vector a) { _mm_storeu_pd(to, a); }
MF_INLINE Vector vector_of(double value) { return _mm_set1_pd(value); }
MF_INLINE Vector vector_add(Vector a, Vector b) { return _mm_add_pd(a, b); }
MF_INLINE Vector vector_times(Vector a, Vector b) { return _mm_mul_pd(a, b); }
MF_INLINE Vector vector_min(Vector a, Vector b) { return _mm_min_pd(a, b); }
MF_INLINE Vector vector_max(Vector a, Vector b) { return _mm_max_pd(a, b); }
MF_INLINE unsigned vector_below(Vector a, Vector b) { return _mm_movemask_pd(_mm_cmplt_pd(a, b)); }
MF_INLINE Vector vector_if_below(Vector a, Vector b, Vector yes, Vector no) {
    Vector is_below = _mm_cmplt_pd(a, b);
    return _mm_or_pd(_mm_and_pd(is_below, yes), _mm_andnot_pd(is_below, no));
}
MF_INLINE Vector vector_gather(const double *from, ptrdiff_t stride) { return _mm_setr_pd(from[0], from[stride]); }
MF_INLINE Vector vector_after_first(Vector a, Vector b) { return _mm_shuffle_pd(a, b, 1); }
MF_INLINE Vector vector_before_last(Vector a, Vector b) { return _mm_shuffle_pd(a, b, 1); }
MF_INLINE void transpose_block(const double *from, double *to) {
    Vector even = vector_load(from), odd = vector_load(from + 16);
    vector_store(to, _mm_unpacklo_pd(even, odd)), vector_store(to + 16, _mm_unpackhi_pd(even, odd));
}

#elif defined(MF_NEON)

enum { VECTOR = 2 };
typedef float64x2_t Vector;
MF_INLINE Vector vector_load(const double *from) { return vld1q_f64(from); }
MF_INLINE void vector_store(double *to, Vector a) { vst1q_f64(to, a); }
MF_INLINE Vector vector_of(double value) { return vdupq_n_f64(value); }
MF_INLINE Vector vector_add(Vector a, Vector b) { return vaddq_f64(a, b); }
MF_INLINE Vector vector_times(Vector a, Vector b) { return vmulq_f64(a, b); }
MF_INLINE Vector vector_min(Vector a, Vector b) { return vminq_f64(a, b); }
MF_INLINE Vector vector_max(Vector a, Vector b) { return vmaxq_f64(a, b); }
MF_INLINE unsigned vector_below(Vector a, Vector b) {
    static const uint64_t bits[2] = {1, 2};
    return (unsigned)vaddvq_u64(vandq_u64(vcltq_f64(a, b), vld1q_u64(bits)));
}
MF_INLINE Vector vector_if_below(Vector a, Vector b, Vector yes, Vector no) { return vbslq_f64(vcltq_f64(a, b), yes, no); }
MF_INLINE Vector vector_gather(const double *from, ptrdiff_t stride) { return vcombine_f64(vld1_f64(from), vld1_f64(from + stride)); }
MF_INLINE Vector vector_after_first(Vector a, Vector b) { return vextq_f64(a, b, 1); }
MF_INLINE Vector vector_before_last(Vector a, Vector b) { return vextq_f64(a, b, 1); }
MF_INLINE void transpose_block(const double *from, double *to) {
    Vector even = vector_load(from), odd = vector_load(from + 16);
    vector_store(to, vzip1q_f64(even, odd)), vector_store(to + 16, vzip2q_f64(even, odd));
}

#else

enum { VECTOR = 1 };
typedef double Vector;
MF_INLINE Vector vector_load(const double *from) { return *from; }
MF_INLINE void vector_store(double *to, Vector a) { *to = a; }
MF_INLINE Vector vector_of(double value) { return value; }
MF_INLINE Vector vector_add(Vector a, Vector b) { return a + b; }
MF_INLINE Vector vector_times(Vector a, Vector b) { return a * b; }
MF_INLINE Vector vector_min(Vector a, Vector b) { return a < b ? a : b; }
MF_INLINE Vector vector_max(Vector a, Vector b) { return a > b ? a : b; }
MF_INLINE unsigned vector_below(Vector a, Vector b) { return a < b; }
MF_INLINE Vector vector_if_below(Vector a, Vector b, Vector yes, Vector no) { return a < b ? yes : no; }
MF_INLINE Vector vector_gather(const double *from, ptrdiff_t stride) { (void)stride; return *from; }
MF_INLINE Vector vector_after_first(Vector a, Vector b) { (void)a; return b; }
MF_INLINE Vector vector_before_last(Vector a, Vector b) { (void)b; return a; }
MF_INLINE void transpose_block(const double *from, double *to) { *to = *from; }

#endif

/* As vector_max, but a NaN gives `least`. NEON's FMAXNM would let a signalling one through. */
#if defined(MF_NEON)
MF_INLINE Vector vector_at_least(Vector a, Vector least) { return vector_if_below(least, a, a, least); }
#else
MF_INLINE Vector vector_at_least(Vector a, Vector least) { return vector_max(a, least); }
#endif

enum { VECTORS = 16 / VECTOR };
typedef struct { Vector part[VECTORS]; } Row;

#if defined(__GNUC__)
#define FOR_EACH_VECTOR _Pragma("GCC unroll 16") for (int i = 0; i < VECTORS; i++)
#else
#define FOR_EACH_VECTOR for (int i = 0; i < VECTORS; i++)
#endif
#define ROW_OF(expression) { Row row; FOR_EACH_VECTOR row.part[i] = expression; return row; }

#define BARRIER(bits, bit) (bits >> bit & 1 ? INFINITY : 0.0)
#define BARRIERS(bits) {BARRIER(bits, 0), BARRIER(bits, 1), BARRIER(bits, 2), BARRIER(bits, 3)}
static const double barriers[16][4] = {
    BARRIERS(0), BARRIERS(1), BARRIERS(2), BARRIERS(3), BARRIERS(4), BARRIERS(5), BARRIERS(6), BARRIERS(7),
    BARRIERS(8), BARRIERS(9), BARRIERS(10), BARRIERS(11), BARRIERS(12), BARRIERS(13), BARRIERS(14), BARRIERS(15),
};

MF_INLINE Row row_load(const double *from) ROW_OF(vector_load(from + VECTOR * i))
MF_INLINE Row row_gather(const double *from, ptrdiff_t stride) ROW_OF(vector_gather(from + VECTOR * i * stride, stride))
MF_INLINE Row row_of(double value) ROW_OF(vector_of(value))
MF_INLINE Row row_add(Row a, Row b) ROW_OF(vector_add(a.part[i], b.part[i]))
MF_INLINE Row row_times(Row a, double factor) ROW_OF(vector_times(a.part[i], vector_of(factor)))
MF_INLINE Row row_product(Row a, Row b) ROW_OF(vector_times(a.part[i], b.part[i]))
MF_INLINE Row row_min(Row a, Row b) ROW_OF(vector_min(a.part[i], b.part[i]))
MF_INLINE Row row_max(Row a, Row b) ROW_OF(vector_max(a.part[i], b.part[i]))
MF_INLINE Row row_at_least(Row a, double least) ROW_OF(vector_at_least(a.part[i], vector_of(least)))
MF_INLINE Row row_if_below(Row a, Row b, Row yes, Row no) ROW_OF(vector_if_below(a.part[i], b.part[i], yes.part[i], no.part[i]))
MF_INLINE Row row_barred(Row a, unsigned bits) ROW_OF(vector_max(a.part[i], vector_load(barriers[bits >> VECTOR * i & 15])))
MF_INLINE Row row_from_left(Row a) ROW_OF(vector_before_last(i ? a.part[i - !!i] : vector_of(INFINITY), a.part[i]))
MF_INLINE Row row_from_right(Row a)
    ROW_OF(vector_after_first(a.part[i], i + 1 < VECTORS ? a.part[(i + 1) % VECTORS] : vector_of(INFINITY)))

MF_INLINE void row_store(double *to, Row a) { FOR_EACH_VECTOR vector_store(to + VECTOR * i, a.part[i]); }

MF_INLINE unsigned row_below(Row a, Row b) {
    unsigned bits = 0;
    FOR_EACH_VECTOR bits |= vector_below(a.part[i], b.part[i]) << VECTOR * i;
    return bits;
}

MF_INLINE double row_least(Row a) {
    double lanes[VECTOR];
    Vector least = a.part[0];
    FOR_EACH_VECTOR least = vector_min(least, a.part[i]);
    vector_store(lanes, least);
    for (int i = 1; i < VECTOR; i++) lanes[0] = lanes[i] < lanes[0] ? lanes[i] : lanes[0];
    return lanes[0];
}

MF_INLINE void transpose_rows(const double *__restrict from, double *__restrict to) {
    for (const double *end = to + 16; to < end; from += 16 * VECTOR, to += VECTOR)
        FOR_EACH_VECTOR transpose_block(from + VECTOR * i, to + 16 * VECTOR * i);
}

#endif
