"""What this processor can run."""

cdef extern from "simd/cpu.h":
    bint cpu_has_avx2()


def has_avx2():
    return cpu_has_avx2()
