"""`Moves`: which steps are allowed, and how long each is."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._base.checks import flag, positive_number
from .._base.errors import MazeError

CORNER_RULES = ("avoid", "touch", "cut")


class Moves:
    """The steps that a search may take. A step costs its length times the cost of the cell entered.

    It compares by value, hashes and pickles, and has each argument as a read-only attribute.

    Parameters
    ----------
    diagonal : bool, optional
        Allow diagonal steps: 8 neighbours in a maze, and 26 in a volume.
    corners : {"avoid", "touch", "cut"}, optional
        Of the two cells beside a diagonal step, "avoid" needs both open, "touch" one and "cut" neither.
    diagonal_length : float, optional
        The length of a diagonal step, in place of √2: 1 gives a king's moves.
    spacing : sequence of float, or float, optional
        The size of a cell along each axis, or along all.
    average : bool, optional
        A step pays the mean of its two cells' costs.

    Raises
    ------
    MazeError
        If a length is not above 0, or two arguments clash.

    Examples
    --------
    >>> import mazefast
    >>> king = Moves(diagonal=True, corners="cut", diagonal_length=1)
    >>> mazefast.distances([[0, 1, 0],
    ...                     [1, 0, 0]], (0, 0), moves=king)
    array([[ 0, -1,  2],
           [-1,  1,  2]], dtype=int32)
    """

    __module__ = "mazefast"
    __slots__ = ("_is_octile", "_is_unit", "_is_whole", "_planar_lengths", "_values")

    _values: tuple[bool, str, float | None, float | tuple[float, ...] | None, bool]
    _is_whole: bool  # every length is a whole number by its type
    _is_unit: bool  # straight steps only, each of length 1
    _is_octile: bool  # lengths of 1 and √2, and no corner touched
    _planar_lengths: tuple[float, ...]  # in a maze: of a step up, one to the left, and any diagonal one

    def __init__(
        self,
        *,
        diagonal: bool = False,
        corners: str = "avoid",
        diagonal_length: float | None = None,
        spacing: float | Sequence[float] | None = None,
        average: bool = False,
    ):
        diagonal, average = flag(diagonal, "diagonal"), flag(average, "average")
        if not isinstance(corners, str) or corners not in CORNER_RULES:
            raise MazeError(f'corners must be "avoid", "touch" or "cut", not {corners!r}')
        if corners != "avoid" and not diagonal:
            raise MazeError(f"corners={corners!r} is a rule for diagonal steps, so it needs diagonal=True")
        if diagonal_length is not None:
            diagonal_length = positive_number(diagonal_length, "diagonal_length")
            if not diagonal:
                raise MazeError("diagonal_length is the length of a diagonal step, so it needs diagonal=True")
            if spacing is not None:
                raise MazeError("diagonal_length and spacing both set the length of a diagonal step; give only one")
        checked = None if spacing is None else _checked_spacing(spacing)
        sizes = checked if isinstance(checked, tuple) else (checked or 1,)
        self._values = diagonal, str(corners), diagonal_length, checked, average
        self._is_whole = type(diagonal_length) is int if diagonal else all(type(size) is int for size in sizes)
        self._is_unit = not diagonal and set(sizes) == {1}
        self._is_octile = diagonal and set(sizes) == {1} and corners == "avoid" and diagonal_length is None
        self._planar_lengths = tuple(map(self._length, ((1, 0), (0, 1), (1, 1))[: 2 + diagonal] * (len(sizes) < 3)))

    @property
    def diagonal(self) -> bool:
        """Whether diagonal steps are allowed."""
        return self._values[0]

    @property
    def corners(self) -> str:
        """The rule for the cells beside a diagonal step."""
        return self._values[1]

    @property
    def diagonal_length(self) -> float | None:
        """The length of a diagonal step, if it was given."""
        return self._values[2]

    @property
    def spacing(self) -> float | tuple[float, ...] | None:
        """The size of a cell, if it was given."""
        return self._values[3]

    @property
    def average(self) -> bool:
        """Whether a step pays the mean of its two cells' costs."""
        return self._values[4]

    def _length(self, step: Sequence[int]) -> float:
        """The length of a step to a neighbour, from its change along each axis."""
        if self.diagonal_length is not None and sum(map(abs, step)) > 1:
            return float(self.diagonal_length)
        sizes = self.spacing if isinstance(self.spacing, tuple) else (self.spacing or 1,) * len(step)
        parts = [float(size) for size, change in zip(sizes, step, strict=True) if change]
        return parts[0] if len(parts) == 1 else math.sqrt(sum(part * part for part in parts))

    def _arguments(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        names = "diagonal", "corners", "diagonal_length", "spacing", "average"
        return {name: value for name, value in zip(names, self._values, strict=True) if value and value != "avoid"}

    def __eq__(self, other: object) -> bool:
        return self._values == other._values if isinstance(other, Moves) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._values)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self._arguments()

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        Moves.__init__(self, **arguments)

    def __repr__(self) -> str:
        return f"Moves({', '.join(f'{name}={value!r}' for name, value in self._arguments().items())})"


def _checked_spacing(spacing: Any) -> float | tuple[float, ...]:
    several = isinstance(spacing, tuple | list) or (isinstance(spacing, np.ndarray) and spacing.ndim > 0)
    if several and len(spacing) not in (2, 3):
        raise MazeError(f"spacing must have one size for each axis, not {spacing!r}")
    sizes = tuple(positive_number(size, "spacing") for size in (spacing if several else [spacing]))
    if not all(1e-150 <= size <= 1e150 for size in sizes):  # whose squares fit in a float
        raise MazeError(f"spacing must lie between 1e-150 and 1e150, not {spacing!r}")
    return sizes if several else sizes[0]


STRAIGHT, OCTILE = Moves(), Moves(diagonal=True)


def checked_moves(diagonal: Any, moves: Any, dimensions: int = 2) -> Moves:
    """The one `Moves` that a call's `diagonal=` and `moves=` stand for."""
    diagonal = diagonal is not False and flag(diagonal, "diagonal")
    if moves is None:
        return OCTILE if diagonal else STRAIGHT
    if not isinstance(moves, Moves):
        raise MazeError(f"moves must be a Moves or None, not {moves!r}")
    if diagonal:
        raise MazeError("diagonal=True is short for moves=Moves(diagonal=True); give only one of diagonal and moves")
    if isinstance(moves.spacing, tuple) and len(moves.spacing) != dimensions:
        raise MazeError(f"spacing has {len(moves.spacing)} sizes, and the grid has {dimensions} axes")
    if dimensions == 3 and moves.corners == "touch":
        raise MazeError('corners="touch" has no meaning in a Volume; use "avoid" or "cut"')
    if dimensions == 3 and moves.diagonal_length is not None:
        raise MazeError("diagonal_length has no meaning in a Volume, which has two kinds of diagonal; use spacing")
    return moves
