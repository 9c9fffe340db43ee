"""The kernels for volumes that go cell by cell. Each part has its own header. Walls hold only 0s and 1s."""

cimport cython
from libc.math cimport INFINITY, frexp, ldexp, round
from libc.stdint cimport INT32_MAX, int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from core.heap cimport Entry, Heap, key_of, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release, resize
from core.steps cimport (
    AVOID, DIRECTION_TO, NUMBER, STRAIGHT_IN_SPACE, Steps, Voxel, cell_of, direction_to, paid, reverse, step_cost,
    steps_in,
)
from simd.intrinsics cimport lowest_bit, prefetch
from volume.labels cimport (
    PLACES, Labels, LabelStore, clear_labels, close_store, labels_at, open_store, own_labels, slot_of, surroundings_of,
)
from volume.radix_heap cimport (
    RadixHeap, clear_radix_heap, drain_radix_heap, find_least, has_ties, radix_pop, radix_push, release_radix_heap,
)
from volume.space cimport (
    ALL_AROUND, STAY, STEPS, STRAIGHT, Space, change_of, index_of, open_boxes_from, shape_space, shifted, stepped,
    walls_among, with_open_boxes,
)

import numpy as np

include "two_way.pxi"
include "beeline.pxi"
include "levels.pxi"
