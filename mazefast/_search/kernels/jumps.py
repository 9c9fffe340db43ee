"""Routes by diagonal steps without costs, in one layer: jump point search."""

import math

import numpy as np

from ..._base.types import AnyCell, Cells
from ..._native import tuned
from ..problem import Problem
from .base import Batch, Found, Kernel
from .unit import has_diagonal_steps

# The work budget of a route, in about nanoseconds: for each cell, a little under what a field takes in the open.
_LEAST_WORK, _WORK_A_CELL = 50_000, 3


class JumpPoints(Kernel):
    __slots__ = ("_packed",)

    NAME = "jump points"

    def __init__(self, problem: Problem, variant: str | None):
        super().__init__(problem, variant)
        walls, moves = problem.walls, problem.moves
        budget = _LEAST_WORK + _WORK_A_CELL * walls.size if variant is None else 2**62
        layer = walls.reshape(walls.shape[-2:])
        self._packed = tuned.jump_points.PackedWalls(layer, moves.corners, moves.diagonal_length == 1, budget)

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

    def routes(self, starts: Cells, goals: Cells) -> Batch:
        steps, costs = np.empty(len(starts), np.int32), np.empty(len(starts))
        count, moves = self._packed.routes(starts, goals, steps, costs)
        return Batch(steps[:count], costs[:count], moves)
