# The steps of one problem (steps.pxd) as a Python object, which keeps its arrays alive.

cimport cython
from libc.math cimport INFINITY

from core.steps cimport (
    BYTES, CHANGES, DIRECTIONS, DOUBLES, ENTERED, FLAGS, FLOATS, LEFT_BEHIND, NUMBER, TIE, Costs, Link, Steps,
    cheapest_step, highest_total, read_moves, reverse,
)

TIED_SHARE = TIE


cdef Costs costs_from(given) except *:
    if type(given) is not ndarray:
        return Costs(NUMBER, NULL, given)
    cdef int size = given.itemsize
    cdef int kind = DOUBLES if size == 8 else FLOATS if size == 4 else FLAGS if given.dtype == BOOL else BYTES
    return Costs(kind, data_of(given), 0)


cdef tuple offset_of(int direction, int ndim):
    return (CHANGES[direction][0], CHANGES[direction][1], CHANGES[direction][2])[3 - ndim:]


def step_lengths(moves, int ndim):
    """The length of each offset that the moves have, in the order of the tie rule."""
    cdef Steps steps
    steps.ndim, steps.layers, steps.rows, steps.cols, steps.wraps[0] = ndim, ndim - 1, 1, 1, False
    read_moves(&steps, moves)
    return {offset_of(each, ndim): steps.lengths[each] for each in range(DIRECTIONS) if steps.directions >> each & 1}


@cython.final
cdef class BoundSteps:
    """From C-contiguous walls of one byte, a checked `Costs` or None, and a `Moves` that suits both.

    `links` is None, or two arrays of `Link`: as given and reversed, each sorted by tail. `backwards` steps lead against
    the direction of travel.
    """

    cdef Steps steps
    cdef object arrays
    cdef readonly size_t address

    def __cinit__(self, walls, costs, moves, links, bint backwards):
        cdef Steps *steps = &self.steps
        cdef tuple shape = walls.shape
        self.arrays, self.address = (walls, costs, moves, links), <size_t> steps
        steps.walls, steps.ndim = <const uint8_t *> data_of(walls), len(shape)
        steps.layers = shape[0] if steps.ndim == 3 else 1
        steps.rows, steps.cols = shape[steps.ndim - 2], shape[steps.ndim - 1]
        steps.size = steps.layers * steps.rows * steps.cols
        steps.by_direction = costs is not None and type(costs[0]) is dict
        read_moves(steps, moves)
        if moves._row_lengths is not None:
            steps.row_lengths = <const double *> data_of(moves._row_lengths)
            steps.shortest, steps.longest = moves._length_range
        self.read_costs(costs)
        self.read_links(links)
        if backwards:
            reverse(steps)
        if costs is None:
            steps.pays = ENTERED

    cdef read_costs(self, costs):
        cdef Steps *steps = &self.steps
        cdef int direction
        values, _, steps.least, steps.most, steps.has_infinite = (1, True, 1, 1, False) if costs is None else costs
        cdef Costs alike = costs_from(1 if steps.by_direction else values)
        for direction in range(DIRECTIONS):
            steps.costs[direction] = alike
            if steps.by_direction and steps.directions >> direction & 1:
                steps.costs[direction], steps.pays = costs_from(values[offset_of(direction, steps.ndim)]), LEFT_BEHIND

    cdef read_links(self, links):
        cdef Steps *steps = &self.steps
        cdef Py_ssize_t i
        steps.cheapest_link = INFINITY
        if links is not None:
            steps.links, steps.reversed_links = <const Link *> data_of(links[0]), <const Link *> data_of(links[1])
            steps.link_count = len(links[0])
        for i in range(steps.link_count):
            steps.cheapest_link = min(steps.cheapest_link, steps.links[i].cost)
            steps.dearest_link = max(steps.dearest_link, steps.links[i].cost)

    @property
    def cheapest(self):
        """No step costs less."""
        return cheapest_step(&self.steps)

    @property
    def highest(self):
        """No cheapest route costs more."""
        return highest_total(&self.steps)
