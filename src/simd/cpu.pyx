"""What this processor can run."""

from simd.intrinsics cimport cpu_has_avx2


def has_avx2():
    return cpu_has_avx2()
