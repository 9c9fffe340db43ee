"""`Moves`: which steps are allowed, and how long each is. src/core/steps.pxd gives the arguments their meaning."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._base.cells import whole_numbers
from .._base.checks import flag, is_finite, positive_number
from .._base.errors import MazeError
from .._base.layouts import checked_state
from .._base.types import MAX_CELLS, AnyCell, CellLike
from .._native import core

CORNER_RULES = "avoid", "touch", "cut"
HEXAGONAL_LAYOUTS = "odd-r", "even-r", "odd-q", "even-q", "axial"

Link: TypeAlias = tuple[AnyCell, AnyCell, float]

_DEFAULTS: dict[str, Any] = {
    "diagonal": False,
    "corners": "avoid",
    "diagonal_length": None,
    "spacing": None,
    "average": False,
    "hexagonal": None,
    "wrap": False,
    "links": (),
    "turn_cost": 0,
    "heading": None,
    "allow_zero": False,
}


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
    hexagonal : {"odd-r", "even-r", "odd-q", "even-q", "axial"}, optional
        The cells of a maze are hexagons, with six steps of length 1. In "odd-r" the odd rows stand half a cell to the
        right, and in "odd-q" the odd columns half a cell down. In "axial" each row stands half a cell to the right of
        the one above.
    wrap : bool or sequence of bool, optional
        Join the opposite edges of every axis, or of some. Staggered rows or columns must then be even in number.
    links : sequence of (from, to, cost), optional
        One-way steps between any two open cells, such as portals or stairs. A link costs just its own cost, which may
        be 0. Of parallel steps the cheapest counts, and a link to its own cell does nothing.
    turn_cost : float, optional
        Added for each right angle turned, so half of it for 45°. A cell's distance is its least over all headings.
        For mazes of squares without links, and not for `flow` or `nearest_source`.
    heading : (int, int), optional
        The offset that the start faces, such as (0, 1) for right. With none, the first step turns nothing.
    allow_zero : bool, optional
        A cost of 0 is free. Otherwise it is an error, since other programs mean a wall or no data by it.

    Raises
    ------
    MazeError
        If a length is not above 0, a cost is negative, or two arguments clash.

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
    __slots__ = (
        "_has_jump_points",
        "_is_octile",
        "_is_unit",
        "_is_whole",
        "_length_range",
        "_link_arrays",
        "_row_lengths",
        "_rules",
        "_twins",
        "_values",
    )

    _values: tuple[  # the arguments, in the order of `_DEFAULTS`
        bool, str, float | None, float | tuple[float, ...] | None, bool, str | None, bool | tuple[bool, ...],
        tuple[Link, ...], float, AnyCell | None, bool,
    ]  # fmt: skip
    _is_whole: bool  # every length, link and turn is a whole number by its type
    _is_unit: bool  # straight steps of length 1, and no other rule
    _is_octile: bool  # the same with diagonal steps of √2, which touch no corner
    _has_jump_points: bool  # the same under any corner rule, or with diagonal steps of 1
    _rules: tuple[str, ...]  # for `Route._rules`
    _link_arrays: tuple[NDArray[np.int64], NDArray[np.float64]] | None  # the (n, 2, axes) ends, and the costs
    _row_lengths: NDArray[np.float64] | None  # see `_with_row_lengths`
    _length_range: tuple[float, float]  # of those
    _twins: dict[Any, Moves]  # see `_but`

    def __init__(
        self,
        *,
        diagonal: bool = False,
        corners: str = "avoid",
        diagonal_length: float | None = None,
        spacing: float | Sequence[float] | None = None,
        average: bool = False,
        hexagonal: str | None = None,
        wrap: bool | Sequence[bool] = False,
        links: Iterable[tuple[CellLike, CellLike, float]] = (),
        turn_cost: float = 0,
        heading: CellLike | None = None,
        allow_zero: bool = False,
    ):
        self._values = (
            flag(diagonal, "diagonal"),
            _one_of(CORNER_RULES, corners, "corners"),
            None if diagonal_length is None else positive_number(diagonal_length, "diagonal_length"),
            None if spacing is None else _checked_spacing(spacing),
            flag(average, "average"),
            None if hexagonal is None else _one_of(HEXAGONAL_LAYOUTS, hexagonal, "hexagonal"),
            _checked_wrap(wrap),
            _checked_links(links),
            _checked_turn_cost(turn_cost),
            None if heading is None else _checked_heading(heading),
            flag(allow_zero, "allow_zero"),
        )
        given = self._arguments()
        _refuse_clashes(given)
        sizes = self.spacing if isinstance(self.spacing, tuple) else (self.spacing or 1,)
        numbers = [self.diagonal_length] if self.diagonal else list(sizes)
        numbers += [self.turn_cost, *(cost for _, _, cost in self.links)]
        self._is_whole = all(type(number) is int for number in numbers) and not (self.diagonal and self.turn_cost % 2)
        shaping = given.keys() - {"spacing", "average", "heading", "allow_zero"}
        self._is_unit = set(sizes) == {1} and not shaping
        self._is_octile = set(sizes) == {1} and shaping == {"diagonal"}
        self._has_jump_points = (
            set(sizes) == {1}
            and shaping - {"corners", "diagonal_length"} == {"diagonal"}
            and self.diagonal_length in (None, 1, math.sqrt(2))
        )
        named = {"hexagonal": f"hexagonal={self.hexagonal}", "spacing": f"spacing={','.join(map(repr, sizes))}"}
        self._rules = tuple(named.get(name, name) for name in given if name not in ("diagonal", "corners", "heading"))
        self._row_lengths, self._length_range, self._twins, self._link_arrays = None, (1, 1), {}, None
        if self.links:
            tails, heads, costs = zip(*self.links, strict=True)
            self._link_arrays = np.stack((tails, heads), axis=1, dtype=np.int64), np.array(costs, np.float64)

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

    @property
    def hexagonal(self) -> str | None:
        """The layout of the hexagons, or None for squares."""
        return self._values[5]

    @property
    def wrap(self) -> bool | tuple[bool, ...]:
        """Whether opposite edges are joined, for all axes or for each."""
        return self._values[6]

    @property
    def links(self) -> tuple[Link, ...]:
        """The one-way steps between any two cells, each as (from, to, cost)."""
        return self._values[7]

    @property
    def turn_cost(self) -> float:
        """The cost of turning a right angle."""
        return self._values[8]

    @property
    def heading(self) -> tuple[int, int] | None:
        """The offset that the start faces, if it was given."""
        return self._values[9]

    @property
    def allow_zero(self) -> bool:
        """Whether a cost may be 0."""
        return self._values[10]

    def _lengths(self, dimensions: int = 2) -> dict[AnyCell, float]:
        """The length of each offset that some cell has."""
        return core.step_lengths(self, dimensions)

    def _wraps(self, dimensions: int) -> tuple[bool, ...]:
        return self.wrap if isinstance(self.wrap, tuple) else (self.wrap,) * dimensions

    def _arguments(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        return {name: value for name, value in zip(_DEFAULTS, self._values, strict=True) if value != _DEFAULTS[name]}

    def _but(self, name: str, value: Any) -> Moves:
        """The same with another value for one argument. It is kept, as a call may ask for it each time."""
        if (name, value) not in self._twins:
            twin = Moves(**self._arguments() | {name: value})
            self._twins[name, value] = twin if self._row_lengths is None else twin._with_row_lengths(self._row_lengths)
        return self._twins[name, value]

    def _with_row_lengths(self, lengths: NDArray[np.float64]) -> Moves:
        """The same for a maze in which lengths[row, 1 + i, 1 + j] is the length of the step (i, j) from that row.

        Each step must be as long as the one back.
        """
        twin = Moves(**self._arguments())
        twin._row_lengths = np.array(lengths, np.float64, order="C")
        used = twin._row_lengths[:, *np.add(list(self._lengths()), 1).T]
        if not (np.isfinite(used) & (used > 0)).all():
            raise MazeError("the length of every step must be a finite number above 0")
        twin._length_range = float(used.min()), float(used.max())
        twin._is_whole = twin._is_unit = twin._is_octile = twin._has_jump_points = False
        twin._rules = (*(rule for rule in self._rules if not rule.startswith("spacing")), "spacing")
        return twin

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Moves):
            return NotImplemented
        mine, theirs = self._row_lengths, other._row_lengths
        alike = mine is theirs or (mine is not None and theirs is not None and np.array_equal(mine, theirs))
        return alike and self._values == other._values

    def __hash__(self) -> int:
        return hash(self._values)

    def __reduce__(self) -> tuple[Any, ...]:
        by_row = {} if self._row_lengths is None else {"row_lengths": self._row_lengths}
        return type(self), (), self._arguments() | by_row

    def __setstate__(self, state: dict[str, Any]) -> None:
        moves = Moves(**{name: value for name, value in checked_state(self, state).items() if name != "row_lengths"})
        if "row_lengths" in state:
            moves = moves._with_row_lengths(state["row_lengths"])
        for name in self.__slots__:
            setattr(self, name, getattr(moves, name))

    def __repr__(self) -> str:
        return f"Moves({', '.join(f'{name}={value!r}' for name, value in self._arguments().items())})"


def _one_of(choices: tuple[str, ...], value: Any, name: str) -> str:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(f'"{choice}"' for choice in choices[:-1])
        raise MazeError(f'{name} must be {listed} or "{choices[-1]}", not {value!r}')
    return str(value)


def _is_several(value: Any) -> bool:
    return isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _checked_spacing(spacing: Any) -> float | tuple[float, ...]:
    if _is_several(spacing) and len(spacing) not in (2, 3):
        raise MazeError(f"spacing must have one size for each axis, not {spacing!r}")
    sizes = tuple(positive_number(size, "spacing") for size in (spacing if _is_several(spacing) else [spacing]))
    if not all(1e-150 <= size <= 1e150 for size in sizes):  # whose squares fit in a float
        raise MazeError(f"spacing must lie between 1e-150 and 1e150, not {spacing!r}")
    return sizes if _is_several(spacing) else sizes[0]


def _checked_wrap(wrap: Any) -> bool | tuple[bool, ...]:
    if not _is_several(wrap):
        return flag(wrap, "wrap")
    if len(wrap) not in (2, 3):
        raise MazeError(f"wrap must be a bool, or one for each axis, not {wrap!r}")
    each = tuple(flag(joined, "wrap") for joined in wrap)
    return each if any(each) else False


def _checked_links(links: Any) -> tuple[Link, ...]:
    if not isinstance(links, Iterable) or isinstance(links, str):
        raise MazeError(f"links must be a sequence of (from, to, cost), not {links!r}")
    checked: list[Link] = []
    for item, link in enumerate(links):
        tail, head, cost = None, None, 0
        if _is_several(link) and len(link) == 3:
            dimensions = len(checked[0][0]) if checked else 3 if whole_numbers(link[0], 3) else 2
            tail, head, cost = whole_numbers(link[0], dimensions), whole_numbers(link[1], dimensions), link[2]
        if tail is None or head is None:
            raise MazeError(f"links[{item}] must be (from, to, cost), with cells of whole numbers, not {link!r}")
        for cell in tail, head:
            if not all(0 <= number < MAX_CELLS for number in cell):
                raise MazeError(f"links[{item}] has an end at {cell}, which is outside the grid")
        if not (is_finite(cost) or (isinstance(cost, Real) and cost == math.inf)) or cost < 0:
            raise MazeError(f"links[{item}], from {tail} to {head}, costs {cost!r}; it must be a number of at least 0")
        checked.append((tail, head, _plain(cost)))
    return tuple(checked)


def _checked_turn_cost(cost: Any) -> float:
    if not is_finite(cost) or cost < 0:
        raise MazeError(f"turn_cost must be a finite number of at least 0, not {cost!r}")
    return _plain(cost) or 0


def _plain(number: Any) -> float:
    return int(number) if isinstance(number, Integral) else float(number) + 0.0  # which is not -0.0


def _checked_heading(heading: Any) -> AnyCell:
    offset = whole_numbers(heading, 2)
    if offset is None or max(map(abs, offset)) != 1:
        raise MazeError(f"heading must be the offset of a step, such as (0, 1) for right, not {heading!r}")
    return offset


def _refuse_clashes(given: dict[str, Any]) -> None:
    for name in "diagonal", "corners", "diagonal_length", "spacing", "turn_cost", "heading":
        if name in given and "hexagonal" in given:
            raise MazeError(f"{name} is a rule for squares, and clashes with hexagonal, whose six steps have length 1")
    if "corners" in given and "diagonal" not in given:
        raise MazeError(f"corners={given['corners']!r} is a rule for diagonal steps, so it needs diagonal=True")
    if "diagonal_length" in given and "diagonal" not in given:
        raise MazeError("diagonal_length is the length of a diagonal step, so it needs diagonal=True")
    if "diagonal_length" in given and "spacing" in given:
        raise MazeError("diagonal_length and spacing both set the length of a diagonal step; give only one")
    if "turn_cost" in given and "links" in given:
        raise MazeError("turn_cost clashes with links, which have no heading; give only one")


def half_cells(cells: NDArray[Any], layout: str) -> NDArray[np.int64]:
    """For each of (n, 2) hexagons, its staggered row or column, and its place along that in halves of a cell."""
    lines, along = cells.T[:: -1 if layout.endswith("q") else 1].astype(np.int64)
    shifts = lines if layout == "axial" else (lines + layout.startswith("even")) % 2
    return np.column_stack((lines, 2 * along + shifts))


STRAIGHT, OCTILE = Moves(), Moves(diagonal=True)


def checked_moves(diagonal: Any, moves: object, dimensions: int = 2) -> Moves:
    """The one `Moves` that a call's `diagonal=` and `moves=` stand for."""
    diagonal = diagonal is not False and flag(diagonal, "diagonal")
    if moves is None:
        return OCTILE if diagonal else STRAIGHT
    if not isinstance(moves, Moves):
        raise MazeError(f"moves must be a Moves or None, not {moves!r}")
    if diagonal and not moves.diagonal:
        moves = moves._but("diagonal", True)
    if moves._rules:
        _check_axes(moves, dimensions)
    if moves.heading and all(moves.heading) and not moves.diagonal:
        raise MazeError(f"heading {moves.heading} is a diagonal step, so it needs diagonal=True")
    if dimensions == 3:
        if moves.corners == "touch":
            raise MazeError('corners="touch" has no meaning in a Volume; use "avoid" or "cut"')
        if moves.diagonal_length is not None:
            raise MazeError("diagonal_length has no meaning in a Volume, which has two kinds of diagonal; use spacing")
        for name in {"hexagonal", "turn_cost", "heading"} & moves._arguments().keys():
            raise MazeError(f"{name} is for mazes, and has no meaning in a Volume")
    return moves


def _check_axes(moves: Moves, dimensions: int) -> None:
    for name, each, things in ("spacing", moves.spacing, "sizes"), ("wrap", moves.wrap, "bools"):
        if isinstance(each, tuple) and len(each) != dimensions:
            raise MazeError(f"{name} has {len(each)} {things}, and the grid has {dimensions} axes")
    if moves.links and len(moves.links[0][0]) != dimensions:
        raise MazeError(f"links[0] begins at {moves.links[0][0]}, and the grid has {dimensions} axes")
