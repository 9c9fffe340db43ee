"""The sweep (src/sweep/driver.pxd), in 16-bit lanes or in float64."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..._base.types import MAX_CELLS, AnyCell, Cells
from ..._native import tuned
from ..._native.core import BoundSteps, ScratchPool
from ..problem import Problem, Sources
from ..results import field_for
from .base import GAVE_UP, Field, Found, Kernel, Router

if TYPE_CHECKING:
    from ..._native.sweep import Sweeper


class F64Sweep(Kernel):
    __slots__ = ("_backwards", "_forwards", "_swept")

    NAME = "f64 sweep"
    IS_U16: ClassVar[bool] = False

    def __init__(self, problem: Problem, variant: str | None):
        self.problem, self.variant = problem, variant
        self._forwards: ScratchPool[Sweeper] | None = None  # which stays None if it must give up
        self._backwards: ScratchPool[Sweeper] | None = None  # until a flow needs it
        if swept := _with_byte_costs(problem) if self.IS_U16 else problem:
            self._swept, steps = swept, swept.steps()
            if variant is not None or tuned.sweep.fills_tiles(steps, self.IS_U16):
                self._forwards = self._pool_for(steps)

    def _pool_for(self, steps: BoundSteps) -> "ScratchPool[Sweeper]":
        return ScratchPool(tuned.sweep.Sweeper, steps, self.IS_U16, self.variant is not None)

    @classmethod
    def accepts(cls, problem: Problem) -> bool:
        return tuned.sweep.has_loop(problem.steps(), cls.IS_U16)

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        return self._forwards.route(start, goal, limit) if self._forwards else GAVE_UP

    def router(self) -> Router:
        return self._forwards.route if self._forwards else self.route

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        if (pool := self._forwards) is None:
            return GAVE_UP
        if backwards:
            pool = self._backwards = self._backwards or self._pool_for(self._swept.steps(True))
        if self.IS_U16 and out is not None and min(sources.highest + self.problem.steps().highest, limit) >= MAX_CELLS:
            out = None
        target = field_for(out, self.problem.bare_walls.shape, np.int32 if self.IS_U16 else np.float64)
        sweeper = pool.borrow()
        field = sweeper.field(sources.cells, sources.initial, limit, target, threads)
        pool.give_back(sweeper)
        return field


class U16Sweep(F64Sweep):
    __slots__ = ()

    NAME = "u16 sweep"
    IS_U16 = True

    def owners(self, sources: Cells) -> Field:
        if self._forwards is None:
            return GAVE_UP
        sweeper = self._forwards.borrow()
        owners = sweeper.owners(sources, np.empty(self.problem.bare_walls.shape, np.int32))
        self._forwards.give_back(sweeper)
        return owners


def _with_byte_costs(problem: Problem) -> Problem | None:
    """The same problem with no float costs, or None if that of some open cell is no whole number."""
    costs = problem.costs
    if costs is None or costs.by_direction or costs.values.itemsize == 1:
        return problem
    if (small := tuned.general.costs_as_bytes(costs.values, problem.walls)) is None:
        return None
    return Problem(problem.walls, costs._replace(values=small, has_infinite=False), problem.moves)
