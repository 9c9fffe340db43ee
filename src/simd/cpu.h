/* Whether this processor can run the AVX2 build: every feature that the compiler may use under its flags. */
#ifndef MAZEFAST_CPU_H
#define MAZEFAST_CPU_H

#if defined(_M_X64) || defined(__x86_64__)

#if defined(_MSC_VER)
#include <intrin.h>
static void ask_cpu(unsigned leaf, unsigned *answer) { __cpuidex((int *)answer, (int)leaf, 0); }
static unsigned saved_registers(void) { return (unsigned)_xgetbv(0); }
#else
#include <cpuid.h>
static void ask_cpu(unsigned leaf, unsigned *answer) { __cpuid_count(leaf, 0, answer[0], answer[1], answer[2], answer[3]); }
static unsigned saved_registers(void) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

enum { CPU_EAX, CPU_EBX, CPU_ECX, CPU_EDX };

static int cpu_has(unsigned leaf, int place, unsigned features) {
    unsigned answer[4];
    ask_cpu(leaf & 0x80000000u, answer); /* the highest leaf of its kind */
    if (answer[CPU_EAX] < leaf) return 0;
    ask_cpu(leaf, answer);
    return (answer[place] & features) == features;
}

/* MSVC's /arch:AVX2 also allows FMA and MOVBE. */
static int cpu_has_avx2(void) {
    enum { SSE3 = 1, SSSE3 = 1 << 9, FMA = 1 << 12, SSE41 = 1 << 19, SSE42 = 1 << 20, MOVBE = 1 << 22, POPCNT = 1 << 23 };
    enum { OSXSAVE = 1 << 27, AVX = 1 << 28, BMI1 = 1 << 3, AVX2 = 1 << 5, BMI2 = 1 << 8, LZCNT = 1 << 5, XMM_AND_YMM = 6 };
    return cpu_has(1, CPU_ECX, SSE3 | SSSE3 | FMA | SSE41 | SSE42 | MOVBE | POPCNT | OSXSAVE | AVX)
        && cpu_has(7, CPU_EBX, BMI1 | AVX2 | BMI2)
        && cpu_has(0x80000001u, CPU_ECX, LZCNT)
        && (saved_registers() & XMM_AND_YMM) == XMM_AND_YMM;
}

#else
static int cpu_has_avx2(void) { return 0; }
#endif

#endif
