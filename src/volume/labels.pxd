# What a search from two ends knows of the cells that it has come to, kept in bricks that are made when first written.
#
#     directory    | . . . | 1 . 0 | 2 1 1 | . 2 0 |      A brick is 64 cells, as near a cube as the volume allows. A
#                            |       | | '- surroundings  cell's slot is 64 times its brick's number, plus its place
#                            '-------'-'--- labels        in the brick. A step adds an offset that depends on the place.
#
# So a search pays only for the ground that it visits, and a cell's neighbours mostly share its cache lines. Labels are
# dropped after each search. Which cells are open round each one is kept, and all bricks in empty space share that.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from core.memory cimport allocate_zeros, release, resize
from volume.space cimport ALL_AROUND, STEPS, Space, Voxel, change_of, index_of, open_around, shifted


cdef enum:
    PLACE_BITS = 6
    PLACES = 1 << PLACE_BITS

ctypedef struct Labels:  # one end's, for a brick
    double totals[PLACES]
    uint8_t steps[PLACES]  # that led to each cell
    Voxel corner
    int32_t number  # of the brick

ctypedef struct Surroundings:
    uint32_t open[PLACES]  # the open cells round each one, or 0 if they have not been read

ctypedef struct Listing:  # each is an index, or 0 for none
    int32_t labels[2]
    int32_t surroundings

# Start it zeroed.
ctypedef struct LabelStore:
    Listing *directory
    Labels *labels  # the first stands for all that are not made
    Surroundings *surroundings  # the first is not used, and the second is that of empty space
    Py_ssize_t label_count, label_capacity, surroundings_count, surroundings_capacity
    int bits[3]  # of a place, for each axis
    int64_t strides[3]  # of the directory
    Voxel places[PLACES]  # from a brick's corner
    int64_t offsets[PLACES][STEPS]  # how far each step moves a slot


cdef inline int64_t slot_part(const LabelStore *store, int axis, int64_t at) noexcept nogil:
    """What one coordinate adds to a slot."""
    cdef int shift = (store.bits[1] if axis < 1 else 0) + (store.bits[2] if axis < 2 else 0)
    return (at >> store.bits[axis]) * store.strides[axis] * PLACES + ((at & (1 << store.bits[axis]) - 1) << shift)


cdef inline int64_t slot_of(const LabelStore *store, Voxel voxel) noexcept nogil:
    return slot_part(store, 0, voxel.layer) + slot_part(store, 1, voxel.row) + slot_part(store, 2, voxel.col)


cdef inline int open_store(LabelStore *store, const Space *space) except -1 nogil:
    cdef int64_t[3] sides = [space.layers, space.rows, space.cols]
    cdef int64_t count = 1
    cdef int axis, turn, place, step, spare = PLACE_BITS
    cdef Voxel at
    for turn in range(3 * PLACE_BITS):
        axis = 2 - turn % 3
        if spare and 1 << store.bits[axis] < sides[axis]:
            store.bits[axis] += 1
            spare -= 1
    for axis in range(2, -1, -1):
        store.strides[axis] = count
        count *= (sides[axis] - 1 >> store.bits[axis]) + 1
    for place in range(PLACES >> spare):
        store.places[place] = at = Voxel(
            place >> store.bits[2] + store.bits[1],
            place >> store.bits[2] & (1 << store.bits[1]) - 1,
            place & (1 << store.bits[2]) - 1,
        )
        for step in range(STEPS):
            store.offsets[place][step] = slot_of(store, shifted(at, change_of(step))) - place
    store.directory = <Listing *> allocate_zeros(count * sizeof(Listing))
    add_labels(store, 0, Voxel(0, 0, 0))
    add_surroundings(store)
    add_surroundings(store)
    for place in range(PLACES):
        store.surroundings[1].open[place] = ALL_AROUND
    return 0


cdef inline void close_store(LabelStore *store) noexcept nogil:
    release(store.directory)
    release(store.labels)
    release(store.surroundings)


cdef inline void clear_labels(LabelStore *store) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(1, store.label_count):
        memset(store.directory[store.labels[i].number].labels, 0, 2 * sizeof(int32_t))
    store.label_count = 1


cdef inline int32_t add_labels(LabelStore *store, int32_t number, Voxel corner) except -1 nogil:
    cdef int place
    if store.label_count == store.label_capacity:
        store.labels = <Labels *> resize(store.labels, (2 * store.label_capacity + 32) * sizeof(Labels))
        store.label_capacity = 2 * store.label_capacity + 32
    cdef Labels *labels = store.labels + store.label_count
    for place in range(PLACES):
        labels.totals[place] = INFINITY
    labels.number, labels.corner = number, corner
    store.label_count += 1
    return <int32_t> store.label_count - 1


cdef inline Labels *labels_at(const LabelStore *store, size_t slot, int end) noexcept nogil:
    """For reading. It lasts until the next is made."""
    return store.labels + store.directory[slot // PLACES].labels[end]


cdef inline Labels *own_labels(LabelStore *store, size_t slot, int end, Voxel voxel) except NULL nogil:
    """For writing."""
    cdef Listing *listing = store.directory + slot // PLACES
    cdef Voxel place
    if not listing.labels[end]:
        place = store.places[slot % PLACES]
        voxel = Voxel(voxel.layer - place.layer, voxel.row - place.row, voxel.col - place.col)
        listing.labels[end] = add_labels(store, <int32_t> (slot // PLACES), voxel)
    return store.labels + listing.labels[end]


cdef inline int32_t add_surroundings(LabelStore *store) except -1 nogil:
    if store.surroundings_count == store.surroundings_capacity:
        store.surroundings = <Surroundings *> resize(
            store.surroundings, (2 * store.surroundings_capacity + 32) * sizeof(Surroundings)
        )
        store.surroundings_capacity = 2 * store.surroundings_capacity + 32
    memset(store.surroundings + store.surroundings_count, 0, sizeof(Surroundings))
    store.surroundings_count += 1
    return <int32_t> store.surroundings_count - 1


cdef inline bint is_in_empty_space(const LabelStore *store, const Space *space, Voxel corner) noexcept nogil:
    """Whether the brick with this corner, and a rim of one cell, lie in the volume and hold no wall."""
    cdef Py_ssize_t layers = 1 << store.bits[0], rows = 1 << store.bits[1], cols = 1 << store.bits[2], layer, row, col
    cdef const uint8_t *walls = space.walls + index_of(space, corner)
    cdef uint8_t any_wall = 0
    if min(corner.layer, corner.row, corner.col) == 0:
        return False
    if min(space.layers - corner.layer - layers, space.rows - corner.row - rows, space.cols - corner.col - cols) <= 0:
        return False
    for layer in range(-1, layers + 1):
        for row in range(-1, rows + 1):
            for col in range(-1, cols + 1):
                any_wall |= walls[layer * space.area + row * space.cols + col]
    return not any_wall


cdef inline uint32_t surroundings_of(LabelStore *store, const Space *space, size_t slot, Voxel corner) except 0 nogil:
    """The open cells round an open one, which lies in the brick with this corner."""
    cdef Listing *listing = store.directory + slot // PLACES
    if not listing.surroundings:
        listing.surroundings = 1 if is_in_empty_space(store, space, corner) else add_surroundings(store)
    cdef uint32_t *open = &store.surroundings[listing.surroundings].open[slot % PLACES]
    if not open[0]:
        open[0] = open_around(space, shifted(corner, store.places[slot % PLACES]))
    return open[0]
