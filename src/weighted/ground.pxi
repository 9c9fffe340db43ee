# A Terrain as a Python object, which keeps its arrays alive.

cimport cython
from libc.math cimport INFINITY

from core.grid cimport Cell
from weighted.terrain cimport (
    AVOID, BOTH, CUT, ENTERED, LEFT_BEHIND, TOUCH, Terrain, cheapest_step, cost_at, highest_total,
)


ctypedef struct Sources:
    const Cell *cells
    const double *initial  # or NULL for zeros
    Py_ssize_t count


@cython.final
cdef class Ground:
    """From the walls, a `Costs` or None, the lengths of the steps, and the other rules.

    `lengths` has those of a step up and a step to the left, and that of a diagonal one if it is allowed. A search on
    `reverse` ground runs against the direction of travel.
    """

    cdef Terrain terrain
    cdef object walls, costs

    def __cinit__(self, walls, costs, tuple lengths, str corners, bint average, bint reverse):
        cdef Terrain *terrain = &self.terrain
        cdef int direction
        if not read_grid(walls, &terrain.grid):
            raise ValueError("the walls must be a C-contiguous grid")
        self.walls = walls
        terrain.least = terrain.most = 1
        if costs is not None:
            self.costs, _, terrain.least, terrain.most, terrain.has_infinite = costs
            terrain.costs, terrain.cost_size = data_of(self.costs), self.costs.itemsize
            terrain.pays = BOTH if average else LEFT_BEHIND if reverse else ENTERED
        terrain.directions = 4 if len(lengths) == 2 else 8
        terrain.corners = AVOID if corners == "avoid" else TOUCH if corners == "touch" else CUT
        for direction in range(terrain.directions):
            terrain.lengths[direction] = lengths[direction & 1 if direction < 4 else 2]

    @property
    def step_range(self):
        """No step costs less than the first number, and no route more than the second."""
        return cheapest_step(&self.terrain), highest_total(&self.terrain)

    cdef bint is_open(self, Cell cell) noexcept:
        return cost_at(&self.terrain, cell) < INFINITY

    cdef new_field(self, dtype):
        return empty((self.terrain.grid.rows, self.terrain.grid.cols), dtype)


cdef Sources sources_of(cells, initial) except *:
    """From C-contiguous arrays, which the caller must keep: (n, 2) of int32, and None or (n,) of float64."""
    cdef Sources sources = Sources(<Cell *> data_of(cells), NULL, len(cells))
    if initial is not None:
        sources.initial = <double *> data_of(initial)
    return sources
