# The route by straight steps that needs no search.
#
# From the goal, it takes the first open neighbour that is nearer to the start by Manhattan distance. If that arrives,
# no route is shorter, and each neighbour passed over was a wall or farther, so it is the route of the tie rule.

cdef int[6] IN_TIE_ORDER = [STAY - 3, STAY - 1, STAY + 3, STAY + 1, STAY - 9, STAY + 9]


def beeline(const uint8_t[:, :, ::1] walls, start, goal):
    """Its cells, or None."""
    cdef Space space
    shape_space(&space, &walls[0, 0, 0], walls.shape)
    cdef WorkCounter counter = WorkCounter(0)
    cdef Voxel end = cell_of(start), here = cell_of(goal), gaps = gaps_between(here, end)
    cdef Py_ssize_t left = <Py_ssize_t> gaps.layer + gaps.row + gaps.col
    cdef uint32_t nearer
    cdef int rank
    route = np.empty((left + 1, 3), np.int32)
    cdef int32_t[:, ::1] cells = route
    with nogil:
        while True:
            (<Voxel *> &cells[left, 0])[0] = here
            nearer = (
                (end.layer < here.layer) << STAY - 9 | (end.layer > here.layer) << STAY + 9
                | (end.row < here.row) << STAY - 3 | (end.row > here.row) << STAY + 3
                | (end.col < here.col) << STAY - 1 | (end.col > here.col) << STAY + 1
            )
            nearer ^= walls_among(&space, index_of(&space, here), nearer)
            if not nearer:
                break
            rank = 0
            while not nearer >> IN_TIE_ORDER[rank] & 1:
                rank += 1
            here, left = stepped(here, IN_TIE_ORDER[rank]), left - 1
            poll_interrupt(&counter, 8)
    return None if left else route
