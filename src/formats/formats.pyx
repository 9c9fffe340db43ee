# build: portable and avx2
#
# The work on every cell of a file: splitting text, measuring pictures, and spelling numbers. Python judges the rest.

import numpy as np

cimport cython
from cpython.conversion cimport PyOS_double_to_string, PyOS_string_to_double
from cpython.mem cimport PyMem_Free
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy, memset, strlen

from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, release, resize
from core.union_find cimport number_sets, unite
from simd.intrinsics cimport count_bits, equal_bits, lowest_bit, pick_bytes


cdef enum:
    BLOCK = 64  # bytes that are compared at a time

include "byte_grids.pxi"
include "number_rows.pxi"
include "voxel_lines.pxi"
include "pixel_tones.pxi"
include "masks.pxi"
include "numerals.pxi"
