"""What all fields share: the caller's `out` array, and totals that must fit."""

import math
import sys
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import blocks, first_in
from .._base.errors import MazeError
from .._native.core import new_route
from .._values.route import Route
from .problem import Problem

_OUT_TYPES: dict[type, tuple[str, str]] = {np.int32: ("int32", "int16"), np.float64: ("float64", "float32")}

# The largest totals that can be reported: exactly in `Route.cost`, and as any float. An overflowed sum is above both.
_MOST_EXACT = 2**53 - 1
_MOST_FLOAT = math.nextafter(sys.float_info.max, 0)

ROUNDING = 1 + 1e-9  # a factor that the order of a route's sums cannot bridge


def result_type(dtype: type, unreached: Any) -> type:
    """That of distances of this type, with `unreached` where there is no route."""
    if type(unreached) is int and unreached == -1:
        return dtype
    if isinstance(unreached, bool) or not isinstance(unreached, Real):
        raise MazeError(f"unreached must be a number, such as -1 or inf, not {unreached!r}")
    return dtype if isinstance(unreached, Integral) else np.float64


def check_unreached(unreached: Any, dtype: np.dtype[Any]) -> None:
    limits = np.iinfo(dtype) if dtype.kind == "i" else np.finfo(dtype)
    value = int(unreached) if isinstance(unreached, Integral) else float(unreached)
    if float(limits.max) < abs(value) < math.inf and value != float(limits.min):
        raise MazeError(f"unreached={unreached} does not fit in the result, which is {dtype.name}; pass inf")


def check_out(out: Any, shape: tuple[int, ...], dtype: type, *inputs: object) -> None:
    """Refuse an `out` that cannot take the result, or that would overwrite one of the `inputs`."""
    if not isinstance(out, np.ndarray):
        raise MazeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.shape != shape:
        raise MazeError(f"out must have shape {shape}, not {out.shape}")
    if out.dtype.name not in (dtypes := _OUT_TYPES[dtype]):
        raise MazeError(f"out must be {' or '.join(dtypes)} for these distances, not {out.dtype}")
    if not out.flags.writeable:
        raise MazeError("out is read-only")
    arrays = [array for given in inputs for array in (given.values() if isinstance(given, Mapping) else [given])]
    if any(isinstance(array, np.ndarray) and np.shares_memory(out, array) for array in arrays):
        raise MazeError("out shares memory with an input, which would be overwritten")


def can_fill(out: NDArray[Any], dtype: type) -> bool:
    """Whether a kernel that writes `dtype` can write straight into `out`."""
    return out.dtype == dtype and out.flags.c_contiguous and out.flags.aligned


def field_for(out: NDArray[Any] | None, shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """The array for a kernel to write `dtype` to, and for `deliver` to hand over."""
    return out if out is not None and can_fill(out, dtype) else np.empty(shape, dtype)


def deliver(
    field: NDArray[Any], dtype: type, out: NDArray[Any] | None = None, unreached: float = -1, first: int = 0
) -> NDArray[Any]:
    """A kernel's field as `dtype`, or copied into `out`. If a distance does not fit, `out` is left as it was.

    `first` is where the two begin along the first axis of the caller's whole result.
    """
    target = out if out is not None else field if field.dtype == dtype else np.empty(field.shape, dtype)
    if target is field and unreached == -1:
        return field
    if target.itemsize < field.itemsize:
        most = np.iinfo(target.dtype).max if target.dtype.kind == "i" else float(np.finfo(target.dtype).max)
        if (place := _place_above(field, most, first)) is not None:
            if target.dtype.name == "int32":
                raise MazeError(f"the distance at {place} does not fit in int32; pass float costs, or set a limit")
            value = field.item(place[0] - first, *place[1:])
            shown = int(value) if dtype is np.int32 else value
            raise MazeError(f"the distance {shown} at {place} does not fit in out, which is {target.dtype.name}")
    for part in blocks(field):
        if target is not field:
            target[part] = field[part]
        if unreached != -1:
            np.putmask(target[part], field[part] < 0, target.dtype.type(unreached))
    return target


def refuse_overflow(field: NDArray[np.float64]) -> None:
    """For a kernel's field in which a sum that overflows stays at the largest float."""
    if (place := _place_above(field, _MOST_FLOAT)) is not None:
        raise MazeError(f"the distance at {place} does not fit in float64; scale the costs down, or set a limit")


def checked_route(cells: NDArray[np.int32], cost: float, problem: Problem) -> Route:
    """A kernel's route, unless its cost does not fit."""
    if cost > _MOST_EXACT and (problem.is_whole or cost > _MOST_FLOAT):
        remedy = "exactly in a float; pass float costs" if problem.is_whole else "in a float; scale the costs down"
        raise MazeError(f"the cost of the route to {tuple(cells[-1].tolist())} does not fit {remedy}")
    return new_route(Route, cells, cost, problem.rules)


def _place_above(field: NDArray[Any], most: float, first: int = 0) -> tuple[int, ...] | None:
    """The place of the highest value in the first block that holds any above `most`."""
    for part in blocks(field):
        if (highest := field[part].max()) > most:
            top, *rest = first_in(part, field[part] == highest)
            return first + top, *rest
    return None
