/* Everything compiler- or CPU-specific that the kernels use. intrinsics.pxd declares it for Cython.
 *
 * The vector operations are written once for each instruction set: avx2.h, sse2.h, neon.h, and plain.h, which is the
 * definition. A build gets the best that its flags allow, or plain C if MF_PLAIN is defined. */
#ifndef MAZEFAST_INTRINSICS_H
#define MAZEFAST_INTRINSICS_H

#include <stdint.h>
#include <string.h>

#include "simd/compiler.h"

#if defined(__linux__)
#include <sys/mman.h>
#endif

#if defined(MF_PLAIN)
#elif defined(__AVX2__)
#define MF_AVX2
#elif defined(__SSE2__) || defined(_M_X64)
#define MF_SSE2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define MF_NEON
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#include <stdlib.h>
#define MF_INLINE static __forceinline
MF_INLINE int lowest_bit(uint64_t word) { unsigned long at; _BitScanForward64(&at, word); return (int)at; }
MF_INLINE int highest_bit(uint64_t word) { unsigned long at; _BitScanReverse64(&at, word); return (int)at; }
MF_INLINE uint64_t reverse_bytes(uint64_t word) { return _byteswap_uint64(word); }
#if defined(_M_ARM64)
MF_INLINE void prefetch(const void *address) { __prefetch(address); }
MF_INLINE void prefetch_far(const void *address) { __prefetch(address); }
#else
MF_INLINE void prefetch(const void *address) { _mm_prefetch((const char *)address, _MM_HINT_T0); }
MF_INLINE void prefetch_far(const void *address) { _mm_prefetch((const char *)address, _MM_HINT_T1); }
#endif
#else
#define MF_INLINE static inline __attribute__((always_inline))
MF_INLINE int lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
MF_INLINE int highest_bit(uint64_t word) { return 63 - __builtin_clzll(word); }
MF_INLINE uint64_t reverse_bytes(uint64_t word) { return __builtin_bswap64(word); }
/* Without the empty statement, GCC deletes a loop or a call that does nothing but prefetch. */
MF_INLINE void prefetch(const void *address) { __builtin_prefetch(address); __asm__ volatile(""); }
MF_INLINE void prefetch_far(const void *address) { __builtin_prefetch(address, 0, 2); __asm__ volatile(""); }
#endif

/* A big block costs far fewer page faults in huge pages, which Linux gives only on request. */
MF_INLINE void prefer_huge_pages(void *block, size_t size) {
#if defined(MADV_HUGEPAGE)
    size_t skipped = -(uintptr_t)block % 4096;
    if (size >= 4u << 20) madvise((char *)block + skipped, size - skipped, MADV_HUGEPAGE);
#endif
}

/* Unaligned words. The machine is little-endian. */
MF_INLINE uint64_t load_word(const void *from) { uint64_t word; memcpy(&word, from, 8); return word; }
MF_INLINE void store_word(void *to, uint64_t word) { memcpy(to, &word, 8); }

#if defined(MF_AVX2)
#include "simd/avx2.h"
#elif defined(MF_SSE2)
#include "simd/sse2.h"
#elif defined(MF_NEON)
#include "simd/neon.h"
#else
#include "simd/plain.h"
#endif

#endif
