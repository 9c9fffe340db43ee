/* What mazefast asks of a machine and a compiler. */
#ifndef MAZEFAST_COMPILER_H
#define MAZEFAST_COMPILER_H

#include <stdint.h>

#if UINTPTR_MAX != UINT64_MAX || (defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
#error "mazefast needs a 64-bit, little-endian machine, and a 64-bit Python"
#endif

#if defined(_MSC_VER)
#pragma fp_contract(off) /* a fused multiply-add rounds differently; for other compilers, setup.py forbids it */
#endif

#endif
