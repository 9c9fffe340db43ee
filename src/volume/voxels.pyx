"""The work on a volume that goes cell by cell. Each part has its own header."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, frexp, ldexp, round
from libc.stdint cimport INT32_MAX, int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from core.bit_rows cimport bits_from, pack_row, words_for
from core.bucket_queue cimport BucketQueue, bucket_of, close_queue, enqueue, heap_is_due, next_bucket
from core.heap cimport Entry, Heap, heap_pop, key_of, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release, resize
from core.union_find cimport number_sets, unite
from simd.intrinsics cimport count_bits, lowest_bit, prefetch
from volume.labels cimport (
    PLACES, Labels, LabelStore, clear_labels, close_store, labels_at, open_store, own_labels, slot_of, surroundings_of,
)
from volume.radix_heap cimport (
    RadixHeap, clear_radix_heap, drain_radix_heap, find_least, has_ties, radix_pop, radix_push, release_radix_heap,
)
from volume.space cimport (
    ALL_AROUND, FACE_DIAGONAL, SPACE_DIAGONAL, STAY, STEPS, STRAIGHT, Space, Voxel, change_of, in_tie_order, index_of,
    inside_around, open_boxes_from, shape_space, shifted, stepped, voxel_at, walls_among, walls_around, with_open_boxes,
)

import numpy as np

include "graph.pxi"
include "dijkstra.pxi"
include "two_way.pxi"
include "levels.pxi"
include "descent.pxi"
include "regions.pxi"
