"""`Kernel`: what the plan asks of a row."""

from collections.abc import Callable
from types import NotImplementedType
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._base.types import AnyCell, Cells
from ..problem import Problem, Sources

GAVE_UP: NotImplementedType = NotImplemented  # which compiled kernels can give without an import

Found: TypeAlias = tuple[Cells, float] | NotImplementedType | None  # a route's cells and its cost
Router: TypeAlias = Callable[[AnyCell, AnyCell, float], Found]
Field: TypeAlias = NDArray[Any] | NotImplementedType


class Batch(NamedTuple):
    """Some routes, as `Routes` stores them."""

    steps: NDArray[np.int32]  # -1 where there is no route
    costs: NDArray[np.float64] | None  # None if they equal the steps
    moves: bytes  # of all the routes, end to end, as in src/core/grid.pxd
    sizes: NDArray[np.int64] | None = None  # the bytes of each route's moves, or None if that is one a step


class Kernel:
    """An accelerator for the problems that it accepts, with whatever it has prepared. Many threads may share one.

    It overrides the jobs that it can do. Each may give up, by returning GAVE_UP, and the next row of the plan
    then starts afresh. Every cell that it is given is open, unless a job says otherwise.
    """

    __slots__ = ("problem", "variant")

    NAME: ClassVar[str]
    VARIANTS: ClassVar[tuple[str, ...]] = ()  # the ways in which it can be forced, if there are several

    def __init__(self, problem: Problem, variant: str | None):
        """`variant` is None unless the kernel is forced. It then has no work budget, and takes grids of any size."""
        self.problem, self.variant = problem, variant

    @staticmethod
    def accepts(problem: Problem) -> bool:
        raise NotImplementedError

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        """A cheapest route, or None. One that costs more than `limit` may be missed."""
        raise NotImplementedError

    def router(self) -> Router:
        """The quickest way to call `route`, which counts where that takes a microsecond."""
        return self.route

    def cost_of(self, cells: Cells, total: float) -> float:
        """What `route` would give for a route that another kernel has found, with the sum of its steps."""
        return total

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        """The total from the nearest source, or `backwards` to it; -1 beyond `limit` and if unreached.

        The result is int32 or float64, whichever suits the kernel. It may be `out` itself, if `results.can_fill`
        allows, but only when every total is sure to fit. `results.deliver` makes it what the caller asked for.
        """
        raise NotImplementedError

    def owners(self, sources: Cells) -> Field:
        """The index of the source that gives each cell its total, the lowest on a tie, or -1."""
        raise NotImplementedError

    def routes(self, starts: Cells, goals: Cells) -> Batch:
        """`route` for the pairs of cells of a maze, up to the first on which it gives up."""
        raise NotImplementedError

    def tables(self, sources: Cells, tables: NDArray[Any]) -> NotImplementedType | None:
        """Write each source's own field to its table."""
        raise NotImplementedError

    def closest(self, start: AnyCell, goal: AnyCell) -> AnyCell:
        """The cell that `closest=True` settles for, where the goal is a wall."""
        raise NotImplementedError
