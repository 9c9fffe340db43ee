/* Words that threads share. Each operation also orders the reads and writes round it. */
#ifndef MAZEFAST_ATOMICS_H
#define MAZEFAST_ATOMICS_H

#include "simd/intrinsics.h"

#if defined(_MSC_VER)
MF_INLINE int64_t shared_add(int64_t *word, int64_t change) { return _InterlockedExchangeAdd64(word, change); }
MF_INLINE int64_t shared_swap(int64_t *word, int64_t value) { return _InterlockedExchange64(word, value); }
MF_INLINE int64_t shared_load(int64_t *word) { return _InterlockedCompareExchange64(word, 0, 0); }
#else
MF_INLINE int64_t shared_add(int64_t *word, int64_t change) { return __atomic_fetch_add(word, change, __ATOMIC_ACQ_REL); }
MF_INLINE int64_t shared_swap(int64_t *word, int64_t value) { return __atomic_exchange_n(word, value, __ATOMIC_ACQ_REL); }
MF_INLINE int64_t shared_load(int64_t *word) { return __atomic_load_n(word, __ATOMIC_ACQUIRE); }
#endif

#if defined(_WIN32)
__declspec(dllimport) int __stdcall SwitchToThread(void); /* <windows.h> would also define FAR, FAILED and more */
MF_INLINE void yield_core(void) { SwitchToThread(); }
#else
#include <sched.h>
MF_INLINE void yield_core(void) { sched_yield(); }
#endif

#endif
