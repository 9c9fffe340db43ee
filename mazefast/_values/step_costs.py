"""`step_costs`: costs by direction, from a rule about the two cells of a step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.arrays import is_masked, numeric_array
from .._base.errors import MazeError
from .._base.labels import labelled, labels_of, unlabelled
from .._base.types import AnyCell
from .moves import Moves, checked_moves

Rule = Callable[[Any, Any, AnyCell, Any], Any]


def step_costs(
    grid: ArrayLike, rule: Rule, *, diagonal: bool = False, moves: Moves | None = None
) -> dict[AnyCell, Any]:
    """Costs by direction, for the `costs=` of any search under the same moves.

    Parameters
    ----------
    grid : array_like
        A value for each cell, such as its height. Further axes may hold several layers of data. It is taken for a
        volume if `moves` has three axes, or if the rule's result keeps three. No step leaves or enters a masked cell.
    rule : callable
        ``rule(here, there, offset, length)`` is called for each offset, with whole read-only arrays of the values that
        the steps leave and enter. Integers come as int64, so that a difference cannot wrap round. It gives a grid or
        one number: the cost of each step for a unit of its length, or True to allow it and False to forbid it.
        What it gives for a step that is not there, into a wall or off the grid, is ignored.
    diagonal, moves : optional
        As in `solve`.

    Returns
    -------
    dict
        The rule's result for each offset.

    Raises
    ------
    MazeError
        If `grid` is no grid of numbers, or a result is neither a number nor a grid of its shape.

    Examples
    --------
    >>> heights = [[0, 1, 3],
    ...            [1, 2, 2]]
    >>> climbs = step_costs(heights, lambda here, there, offset, length: there <= here + 1)
    >>> distances(None, (0, 0), costs=climbs)
    array([[0, 1, 4],
           [1, 2, 3]], dtype=int32)
    """
    labels, grid = labels_of(grid), unlabelled(grid)
    values = numeric_array(grid, "grid")
    if values.ndim < 2 or values.dtype.kind not in "buif" or not values.size:
        raise MazeError(f"grid must hold numbers on two axes or more, not {values.dtype} of shape {values.shape}")
    if not callable(rule):
        raise MazeError(f"rule must be a function of (here, there, offset, length), not {rule!r}")
    if values.dtype.kind in "iu" and (np.can_cast(values.dtype, np.int64) or values.max() < 2**63):
        values = values.astype(np.int64, copy=False)
    mask = np.ma.getmaskarray(grid) if is_masked(grid) else None
    stated = _stated_dimensions(moves)
    if (stated or 2) > values.ndim:
        raise MazeError(f"moves has {stated} axes, and the grid has {values.ndim}")
    try:
        return _by_offset(values, mask, labels, rule, checked_moves(diagonal, moves, stated or 2), stated or 2)
    except _ShapeError as error:
        if stated or values.ndim < 3 or error.shape != values.shape[:3]:
            raise MazeError(str(error)) from None
    return _by_offset(values, mask, labels, rule, checked_moves(diagonal, moves, 3), 3)


class _ShapeError(MazeError):
    shape: tuple[int, ...]


def _stated_dimensions(moves: Any) -> int | None:
    if not isinstance(moves, Moves):
        return None
    hints = moves.spacing, moves.wrap, moves.heading, moves.links[0][0] if moves.links else None
    return next((len(hint) for hint in hints if isinstance(hint, tuple)), 2 if moves.hexagonal else None)


def _by_offset(
    values: NDArray[Any], mask: NDArray[np.bool_] | None, labels: Any, rule: Rule, moves: Moves, dimensions: int
) -> dict[AnyCell, Any]:
    shape, wraps, costs = values.shape[:dimensions], moves._wraps(dimensions), {}
    shifted = _shifter(values, wraps)
    masked = None if mask is None else _shifter(mask.reshape(*shape, -1).max(axis=-1), wraps)
    here = (0,) * dimensions
    if labels is not None:
        labels = labels.isel(dict.fromkeys(labels.dims[dimensions:], 0), drop=True)
    for offset, length in moves._lengths(dimensions).items():
        by_row = moves._row_lengths
        lengths = length if by_row is None else by_row[:, 1 + offset[0], 1 + offset[1], None]
        result = rule(shifted(here), shifted(offset), offset, lengths)
        array = np.asanyarray(result)
        if array.shape not in (shape, ()) or array.dtype.kind not in "buif":
            found = f"{array.dtype} of shape {array.shape}" if array.ndim else repr(result)
            error = _ShapeError(
                f"the rule must give a number or a grid of shape {shape}, and for {offset} gave {found}"
            )
            error.shape = array.shape
            raise error
        if masked is not None:
            result = np.where(masked(here) | masked(offset), False if array.dtype == bool else np.inf, array)
        costs[offset] = labelled(result, labels) if np.ndim(result) else result
    return costs


def _shifter(values: NDArray[Any], wraps: tuple[bool, ...]) -> Callable[[AnyCell], NDArray[Any]]:
    """What gives each cell's neighbour by an offset. Past an edge that is not joined, it is the nearest cell."""
    shape = values.shape
    for axis, joined in enumerate(wraps):
        widths = [(int(other == axis),) * 2 for other in range(values.ndim)]
        values = np.pad(values, widths, "wrap" if joined else "edge")
    values.setflags(write=False)
    return lambda offset: values[tuple(slice(1 + d, 1 + d + n) for d, n in zip(offset, shape, strict=False))]
