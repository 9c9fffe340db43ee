# Tries each kernel that suits the ground, quickest first, until one does not give up.
#
#     narrow tiles    straight steps of length 1, and costs of one byte    gives up on twisting ground, or past 16 bits
#     wide tiles      totals that cannot overflow                          gives up on twisting ground
#     cells           anything                                             never gives up

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport floor
from libc.stdint cimport int32_t, int64_t

from core.grid cimport Cell
from weighted.terrain cimport BOTH, Terrain, cheapest_step, highest_total


cdef enum:
    AUTOMATIC, NARROW, WIDE, CELLS

cdef enum:
    NARROW_TOTALS = 60_000  # of the 65,535 that fit, so that a search can still set out from there
    LEAST_SIDE = 6  # of a grid that is worth tiles
    THREAD_CELLS = 1 << 20  # of a field, for each thread that is worth starting

KERNELS = ("automatic", "narrow tiles", "wide tiles", "cells")
cdef int forced = AUTOMATIC


def force(str kernel):
    """For tests, while no search runs: try one of `KERNELS` first, with no limit on its credit or its threads."""
    global forced
    forced = KERNELS.index(kernel)


cdef bint fills_tiles(int64_t rows, int64_t cols) noexcept:
    """Whether the grid fills its tiles well enough. A small one may leave more of them empty."""
    return min(rows, cols) >= LEAST_SIDE and (rows + 15 & ~15) * (cols + 15 & ~15) <= max(1.25 * rows * cols, 65536.0)


cdef int first_kernel(const Terrain *terrain, double highest_start, bint starts_are_whole) noexcept:
    if forced == CELLS or cheapest_step(terrain) < 1e-290 or highest_start + highest_total(terrain) > 1e290:
        return CELLS
    if forced == AUTOMATIC and not fills_tiles(terrain.grid.rows, terrain.grid.cols):
        return CELLS
    cdef bint unit_steps = terrain.directions == 4 and terrain.lengths[0] == terrain.lengths[1] == 1
    cdef bint byte_costs = terrain.cost_size <= 1 and terrain.pays != BOTH
    cdef bint low_starts = starts_are_whole and highest_start < NARROW_TOTALS
    return NARROW if unit_steps and byte_costs and low_starts and forced != WIDE else WIDE


cdef int kernel_after(Tiles tiles) noexcept:
    """Ground that twists too much for narrow tiles does so for wide ones too."""
    return WIDE if tiles.grid.is_narrow and tiles.grid.credit >= 0 else CELLS


@cython.final
cdef class Searcher:
    """Searches one ground, for one caller at a time, and keeps its scratch space. Drop it after an exception."""

    cdef readonly Ground ground
    cdef list kept  # the object of each kernel, or None

    def __cinit__(self, Ground ground not None):
        self.ground, self.kept = ground, [None] * (CELLS + 1)

    cdef Tiles tiles_of(self, int kernel):
        if self.kept[kernel] is None:
            self.kept[kernel] = Tiles.__new__(Tiles, self.ground, kernel == NARROW, forced != AUTOMATIC, False)
        return self.kept[kernel]

    cdef route_between(self, Cell start, Cell goal):
        cdef int kernel = first_kernel(&self.ground.terrain, 0, True)
        while kernel != CELLS:
            found = self.tiles_of(kernel).route(start, goal)
            if found is not NotImplemented:
                return found
            kernel = kernel_after(self.kept[kernel])
        return NotImplemented

    cdef Tiles settle(self, Sources sources, double limit, int threads):
        cdef const Terrain *terrain = &self.ground.terrain
        cdef double highest_start = 0
        cdef bint starts_are_whole = True
        cdef Py_ssize_t i
        cdef Tiles tiles
        for i in range(0 if sources.initial == NULL else sources.count):
            highest_start = max(highest_start, sources.initial[i])
            starts_are_whole &= floor(sources.initial[i]) == sources.initial[i]
        if forced == AUTOMATIC:
            threads = max(min(terrain.grid.rows * terrain.grid.cols // THREAD_CELLS, <int64_t> threads), 1)
        cdef int kernel = first_kernel(terrain, highest_start, starts_are_whole)
        while kernel != CELLS:
            tiles, self.kept[kernel] = self.tiles_of(kernel), None
            if tiles.spread(sources, limit, threads):
                self.kept[kernel] = tiles if threads == 1 else None
                tiles.highest = min(highest_start + highest_total(terrain), limit)
                return tiles
            kernel, tiles = kernel_after(tiles), None  # before the next kernel takes its own memory
        return None

    def route(self, tuple start, tuple goal):
        """The (n, 2) cells of a cheapest route and its cost, or None if there is none."""
        return self.route_between(Cell(start[0], start[1]), Cell(goal[0], goal[1]))

    def settled_tiles(self, sources, initial, double limit, int threads):
        """Tiles that hold a field until the next search, or None if it is for the search by cells."""
        return self.settle(sources_of(sources, initial), min(limit, DBL_MAX), threads)

    def nearest_source(self, sources):
        """The owner of each cell, or None unless narrow tiles can find them."""
        cdef Sources given = sources_of(sources, None)
        if first_kernel(&self.ground.terrain, given.count, True) != NARROW:  # their numbers must fit as totals do
            return None
        cdef Tiles tiles = Tiles.__new__(Tiles, self.ground, True, forced != AUTOMATIC, True)
        if not tiles.spread(given, DBL_MAX, 1):
            return None
        tiles.find_owners(given)
        owners = self.ground.new_field(INT32)
        tiles.write(owners)
        return owners
