# A Terrain as a Python object, which keeps its arrays alive.

cimport cython
from libc.stdint cimport uint8_t

from core.grid cimport Grid
from weighted.terrain cimport AVOID, BOTH, CUT, ENTERED, LEFT_BEHIND, TOUCH, Terrain


@cython.final
cdef class Ground:
    """From the walls, a `Costs` or None, the lengths of the steps, and the other rules.

    `lengths` has those of a step up and a step to the left, and that of a diagonal one if it is allowed. A search on
    `reverse` ground runs against the direction of travel.
    """

    cdef Terrain terrain
    cdef const uint8_t[:, ::1] walls
    cdef const uint8_t[:, ::1] cost_bytes

    def __cinit__(self, const uint8_t[:, ::1] walls, costs, tuple lengths, str corners, bint average, bint reverse):
        cdef Terrain *terrain = &self.terrain
        cdef int direction
        self.walls, terrain.grid = walls, Grid(&walls[0, 0], walls.shape[0], walls.shape[1])
        terrain.least = terrain.most = 1
        if costs is not None:
            values, _, terrain.least, terrain.most, terrain.has_infinite = costs
            self.cost_bytes = values.view(BYTE)
            terrain.costs, terrain.cost_size = &self.cost_bytes[0, 0], values.itemsize
            terrain.pays = BOTH if average else LEFT_BEHIND if reverse else ENTERED
        terrain.directions = 4 if len(lengths) == 2 else 8
        terrain.corners = AVOID if corners == "avoid" else TOUCH if corners == "touch" else CUT
        for direction in range(terrain.directions):
            terrain.lengths[direction] = lengths[direction & 1 if direction < 4 else 2]
