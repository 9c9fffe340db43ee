/* Square roots in vectors. Compilers leave a loop of sqrtf scalar, as it may have to set errno.
 * Every form rounds correctly, so all give the same bits. */
#ifndef MAZEFAST_SQUARE_ROOTS_H
#define MAZEFAST_SQUARE_ROOTS_H

#include <math.h>

#include "simd/intrinsics.h"

/* to[i] = sqrt(from[i]), for 16 values. */
MF_INLINE void sixteen_roots(float *to, const uint16_t *from) {
#if defined(MF_AVX2)
    for (int i = 0; i < 16; i += 8) {
        __m256i wide = _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(from + i)));
        _mm256_storeu_ps(to + i, _mm256_sqrt_ps(_mm256_cvtepi32_ps(wide)));
    }
#elif defined(MF_SSE2)
    for (int i = 0; i < 16; i += 4) {
        __m128i wide = _mm_unpacklo_epi16(_mm_loadl_epi64((const __m128i *)(from + i)), _mm_setzero_si128());
        _mm_storeu_ps(to + i, _mm_sqrt_ps(_mm_cvtepi32_ps(wide)));
    }
#elif defined(MF_NEON)
    for (int i = 0; i < 16; i += 4) vst1q_f32(to + i, vsqrtq_f32(vcvtq_f32_u32(vmovl_u16(vld1_u16(from + i)))));
#else
    for (int i = 0; i < 16; i++) to[i] = sqrtf(from[i]);
#endif
}

/* The same from doubles: each root is taken as a double, and then rounded to a float. */
MF_INLINE void sixteen_double_roots(float *to, const double *from) {
#if defined(MF_AVX2)
    for (int i = 0; i < 16; i += 4) _mm_storeu_ps(to + i, _mm256_cvtpd_ps(_mm256_sqrt_pd(_mm256_loadu_pd(from + i))));
#elif defined(MF_SSE2)
    for (int i = 0; i < 16; i += 2) _mm_storel_pi((__m64 *)(to + i), _mm_cvtpd_ps(_mm_sqrt_pd(_mm_loadu_pd(from + i))));
#else
    for (int i = 0; i < 16; i++) to[i] = (float)sqrt(from[i]);
#endif
}

#endif
