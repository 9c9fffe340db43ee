"""Routes by diagonal steps without costs, in one layer: jump point search."""

import math

import numpy as np

from ..._base.types import AnyCell, Cells
from ..._native import core, tuned
from ..problem import Problem
from .base import Batch, Found, Kernel
from .unit import has_diagonal_steps

# A route's work budget, in about nanoseconds, is under half of what a field takes. That grows with the ends of walls.
_LEAST_WORK = 30_000
_WORK_A_CELL_AND_A_WALL_END = (1.2, 12), (0.45, 1.5)  # with diagonal steps of √2, and of 1


class JumpPoints(Kernel):
    __slots__ = ("_packed",)

    NAME = "jump points"

    def __init__(self, problem: Problem, variant: str | None):
        super().__init__(problem, variant)
        walls, moves = problem.walls, problem.moves
        layer = walls.reshape(walls.shape[-2:])
        self._packed = tuned.jump_points.PackedWalls(layer, moves.corners, moves.diagonal_length == 1)
        if variant is None:
            a_cell, an_end = _WORK_A_CELL_AND_A_WALL_END[moves.diagonal_length == 1]
            self._packed.budget = int(_LEAST_WORK + a_cell * walls.size + an_end * self._packed.wall_ends)

    @staticmethod
    def accepts(problem: Problem) -> bool:
        moves, shape = problem.moves, problem.bare_walls.shape
        if problem.costs is not None or not moves.diagonal or math.prod(shape[:-2]) > 1:
            return False
        return moves._has_jump_points and has_diagonal_steps(problem)

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        if len(start) == 2:
            return self._packed.route(start, goal, limit)
        found = self._packed.route(start[1:], goal[1:], limit)
        return (np.insert(found[0], 0, 0, axis=1), found[1]) if isinstance(found, tuple) else found

    def cost_of(self, cells: Cells, total: float) -> float:
        return total if self.problem.moves.diagonal_length == 1 else core.euclidean_length(cells)

    def routes(self, starts: Cells, goals: Cells) -> Batch:
        steps, costs = np.empty(len(starts), np.int32), np.empty(len(starts))
        count, moves = self._packed.routes(starts, goals, steps, costs)
        return Batch(steps[:count], costs[:count], moves)
