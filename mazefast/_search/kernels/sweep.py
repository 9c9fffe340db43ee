"""The sweep (src/sweep/driver.pxd), in 16-bit lanes or in float64."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..._base.types import MAX_CELLS, AnyCell, Cells
from ..._native import tuned
from ..._native.core import ScratchPool
from ..problem import Problem, Sources
from ..results import field_for
from .base import GAVE_UP, Field, Found, Kernel, Router

if TYPE_CHECKING:
    from ..._native.sweep import Sweeper


class F64Sweep(Kernel):
    __slots__ = ("_pools",)

    NAME = "f64 sweep"
    IS_U16: ClassVar[bool] = False

    def __init__(self, problem: Problem, variant: str | None):
        super().__init__(problem, variant)
        self._pools: list[ScratchPool[Sweeper]] = []  # forwards and backwards, or none if it must give up
        swept = _with_byte_costs(problem) if self.IS_U16 else problem
        if swept is not None and (variant is not None or tuned.sweep.fills_tiles(swept.steps(), self.IS_U16)):
            self._pools = [ScratchPool(_sweeper, swept, way, self.IS_U16, variant is not None) for way in (False, True)]

    @classmethod
    def accepts(cls, problem: Problem) -> bool:
        return tuned.sweep.has_loop(problem.steps(), cls.IS_U16)

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        return self._pools[0].route(start, goal, limit) if self._pools else GAVE_UP

    def router(self) -> Router:
        return self._pools[0].route if self._pools else self.route

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        if not self._pools:
            return GAVE_UP
        if self.IS_U16 and out is not None and min(sources.highest + self.problem.steps().highest, limit) >= MAX_CELLS:
            out = None
        target = field_for(out, self.problem.bare_walls.shape, np.int32 if self.IS_U16 else np.float64)
        sweeper = self._pools[backwards].borrow()
        field = sweeper.field(sources.cells, sources.initial, limit, target, threads)
        self._pools[backwards].give_back(sweeper)
        return field


class U16Sweep(F64Sweep):
    __slots__ = ()

    NAME = "u16 sweep"
    IS_U16 = True

    def owners(self, sources: Cells) -> Field:
        if not self._pools:
            return GAVE_UP
        sweeper = self._pools[0].borrow()
        owners = sweeper.owners(sources, np.empty(self.problem.bare_walls.shape, np.int32))
        self._pools[0].give_back(sweeper)
        return owners


def _sweeper(problem: Problem, backwards: bool, is_u16: bool, is_forced: bool) -> "Sweeper":
    return tuned.sweep.Sweeper(problem.steps(backwards), is_u16, is_forced)


def _with_byte_costs(problem: Problem) -> Problem | None:
    """The same problem with no float costs, or None if that of some open cell is no whole number."""
    costs = problem.costs
    if costs is None or costs.by_direction or costs.values.itemsize == 1:
        return problem
    if (small := tuned.general.costs_as_bytes(costs.values, problem.walls)) is None:
        return None
    return Problem(problem.walls, costs._replace(values=small, has_infinite=False), problem.moves)
