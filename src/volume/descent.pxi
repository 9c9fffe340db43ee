# From a field to routes. Of the neighbours that a cell's total can have come from, the first in the tie order is taken.

cdef inline int step_nearer(const Space *space, const int32_t *counts, Py_ssize_t cell) noexcept nogil:
    """The first straight step to a cell that is one nearer, or STAY; -1 if the neighbours are no step counts."""
    cdef uint32_t inside = inside_around(space, voxel_at(space, cell))
    cdef int64_t here = counts[cell], there
    cdef int rank, step, found = STAY
    for rank in range(5, -1, -1):
        step = in_tie_order(rank)
        there = counts[cell + space.offsets[step]] if inside >> step & 1 else -1
        if there != -1:
            if not max(here - 1, 0) <= there <= here + 1:
                return -1
            found = step if there < here else found
    return found


def backtrack(const int32_t[:, :, ::1] counts, goal, int32_t[:, ::1] cells):
    """Fill `cells`, one more than the goal's count, with its route. Returns None, or a cell where that is no count."""
    cdef Space space
    shape_space(&space, NULL, counts.shape)
    cdef WorkCounter counter = WorkCounter(0)
    cdef Voxel here = voxel_of(goal)
    cdef Py_ssize_t left = cells.shape[0] - 1
    cdef int step
    with nogil:
        while left >= 0:
            (<Voxel *> &cells[left, 0])[0] = here
            step = step_nearer(&space, &counts[0, 0, 0], index_of(&space, here))
            if step < 0 or (step == STAY) != (left == 0):
                break
            here, left = stepped(here, step), left - 1
            poll_interrupt(&counter, 16)
    return None if left < 0 else (here.layer, here.row, here.col)


def beeline(const uint8_t[:, :, ::1] walls, start, goal):
    """The route by straight steps that needs no search, or None.

    From the goal, it takes the first open neighbour that is nearer to the start by Manhattan distance. If that arrives,
    no route is shorter, and each neighbour passed over was a wall or farther, so it is the route of the tie rule.
    """
    cdef Space space
    shape_space(&space, &walls[0, 0, 0], walls.shape)
    cdef WorkCounter counter = WorkCounter(0)
    cdef Voxel end = voxel_of(start), here = voxel_of(goal), gaps = gaps_between(here, end)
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
            while not nearer >> in_tie_order(rank) & 1:
                rank += 1
            here, left = stepped(here, in_tie_order(rank)), left - 1
            poll_interrupt(&counter, 8)
    return None if left else route


@cython.final
cdef class Descent:
    """The way down a C-contiguous int32 or float64 field of totals to some targets. Many threads may share one.

    `ends` has the sorted flat indices of cells that stay put even though a step from them would cost no more.
    """

    cdef Graph graph
    cdef const uint8_t[::1] field
    cdef bint is_whole
    cdef const int64_t[::1] ends

    def __cinit__(self, Graph graph, field, const int64_t[::1] ends):
        self.graph, self.ends = graph, ends
        self.field, self.is_whole = field.reshape(-1).view(np.uint8), field.itemsize == 4

    cdef inline double total_at(self, Py_ssize_t cell) noexcept nogil:
        return (<const int32_t *> &self.field[0])[cell] if self.is_whole else (<const double *> &self.field[0])[cell]

    cdef inline bint is_end(self, Py_ssize_t cell) noexcept nogil:
        cdef Py_ssize_t low = 0, high = self.ends.shape[0], middle
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.ends[middle] < cell else (low, middle)
        return low < self.ends.shape[0] and self.ends[low] == cell

    cdef int step_from(self, Voxel voxel) noexcept nogil:
        cdef const Steps *steps = &self.graph.steps
        cdef Py_ssize_t cell = index_of(&steps.space, voxel), near
        cdef double total = self.total_at(cell)
        cdef Origin origin
        cdef int rank, step
        if total <= 0 or self.is_end(cell):
            return STAY
        cdef uint32_t ways = legal_steps(steps, cell, inside_around(&steps.space, voxel))
        for rank in range(26 if steps.diagonal else 6):
            step = in_tie_order(rank)
            near = cell + steps.space.offsets[step]
            if ways >> step & 1 and 0 <= self.total_at(near) < total:
                origin = origin_at(steps, near, self.total_at(near), True)
                if total_after(steps, &origin, STEPS - 1 - step) == total:
                    return step
        return STAY

    cdef Py_ssize_t walk(self, Voxel here, Voxel *cells, WorkCounter *counter) except -1 nogil:
        """The number of steps down from a cell. The cells are written unless `cells` is NULL."""
        cdef Py_ssize_t count = 0
        cdef int step
        while True:
            if cells != NULL:
                cells[count] = here
            step = self.step_from(here)
            if step == STAY:
                return count
            here, count = stepped(here, step), count + 1
            poll_interrupt(counter, 32)

    def advance(self, int32_t[:, ::1] cells):
        cdef WorkCounter counter = WorkCounter(0)
        cdef Voxel *voxel
        cdef Py_ssize_t i
        with nogil:
            for i in range(cells.shape[0]):
                voxel = <Voxel *> &cells[i, 0]
                voxel[0] = stepped(voxel[0], self.step_from(voxel[0]))
                poll_interrupt(&counter, 32)

    def route(self, start):
        cdef WorkCounter counter = WorkCounter(0)
        cdef Voxel first = voxel_of(start)
        cdef Py_ssize_t count
        cdef double cost
        with nogil:
            count = self.walk(first, NULL, &counter)
        route = np.empty((count + 1, 3), np.int32)
        cdef int32_t[:, ::1] cells = route
        with nogil:
            self.walk(first, <Voxel *> &cells[0, 0], &counter)
            cost = route_cost(&self.graph.steps, <Voxel *> &cells[0, 0], count, &counter)
        return route, cost

    def fill_directions(self, int8_t[:, :, :, ::1] directions):
        cdef WorkCounter counter = WorkCounter(0)
        cdef int32_t layer, row, col
        cdef int8_t *direction = &directions[0, 0, 0, 0]
        cdef Voxel change
        with nogil:
            for layer in range(directions.shape[0]):
                for row in range(directions.shape[1]):
                    for col in range(directions.shape[2]):
                        change = change_of(self.step_from(Voxel(layer, row, col)))
                        direction[0], direction[1], direction[2] = change.layer, change.row, change.col
                        direction += 3
                        poll_interrupt(&counter, 32)
