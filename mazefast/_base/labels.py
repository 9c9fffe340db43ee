"""Recognises the arrays of Dask and xarray. Neither is imported: whoever holds one has done that."""

from collections.abc import Mapping
from sys import modules
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import MazeError

_PLACING = "crs", "grid_mapping", "res", "transform"  # the attributes that hold for any grid on the same ground
_PLAIN = frozenset((type(None), np.ndarray, tuple, list))  # the usual arguments, which are told apart first


def is_labelled(grid: object) -> bool:
    return isinstance(grid, getattr(modules.get("xarray"), "DataArray", ()))


def is_lazy(grid: Any) -> bool:
    """Whether it is a Dask array, or a DataArray of one."""
    if "dask.array" not in modules:
        return False
    if is_labelled(grid):
        return grid.chunks is not None
    return isinstance(grid, getattr(modules["dask.array"], "Array", ()))


def has_lazy(maze: object, costs: object) -> bool:
    if "dask.array" not in modules or (type(maze) in _PLAIN and type(costs) in _PLAIN):
        return False
    return any(map(is_lazy, _named(maze, costs).values()))


def refuse_lazy(grid: object, name: str) -> None:
    if type(grid) not in _PLAIN and is_lazy(grid):
        raise MazeError(
            f"{name} is a Dask array, which this call would load whole. Only distances and solve take walls and costs "
            "a chunk at a time; if it fits in memory, pass its .compute()"
        )


def labels_of(maze: object, costs: object = None, mask: Any = None) -> Any:
    """The first of a call's grids that is a DataArray, or None. Any others must line up with it."""
    if "xarray" not in modules or (type(maze) in _PLAIN and type(costs) in _PLAIN and type(mask) in _PLAIN):
        return None
    grids = {name: grid for name, grid in _named(maze, costs).items() if is_labelled(grid) and grid.ndim}
    if is_labelled(mask) and mask.dtype == bool:
        grids["the mask"] = mask
    if not grids:
        return None
    (first_name, first), *others = grids.items()
    for name, grid in others:
        for back, dim in enumerate(reversed(grid.dims)):  # from the end, as one may be a stack
            if dim not in first.dims:
                continue
            if first.dims[::-1].index(dim) != back:
                raise MazeError(
                    f"{name} has the dimensions {grid.dims}, and {first_name} has {first.dims}; "
                    f"pass its .transpose{first.dims}"
                )
            if dim in first.indexes and dim in grid.indexes and not first.indexes[dim].equals(grid.indexes[dim]):
                raise MazeError(
                    f"{name} does not line up with {first_name}: their coordinates along {dim!r} differ; "
                    "align them first, as reindex_like does"
                )
    return first


def labelled(values: NDArray[Any], labels: Any, stacked: str | None = None) -> NDArray[Any]:
    """A result on the grid that `labels_of` gave. `stacked` names a further dimension, which comes first."""
    if labels is None:
        return values
    dims = labels.dims if stacked is None else (stacked, *labels.dims)
    attrs = {name: value for name, value in labels.attrs.items() if name in _PLACING}
    return modules["xarray"].DataArray(values, labels.coords, dims, attrs=attrs).rename(None)  # type: ignore[no-any-return]


def unlabelled(grid: Any) -> Any:
    """The values of a DataArray, masked where it has no data: at NaN, and at a `_FillValue` that is not yet decoded."""
    if type(grid) in _PLAIN or not is_labelled(grid):
        return grid
    fill = grid.attrs.get("_FillValue") if grid.dtype.kind != "b" else None
    if fill is None and grid.dtype.kind != "f":
        return grid.data
    if is_lazy(grid):
        return grid.data.map_blocks(_masked, fill, meta=np.empty((0,) * grid.ndim, grid.dtype))
    return _masked(grid.values, fill)


def _masked(values: NDArray[Any], fill: Any) -> NDArray[Any]:
    missing = np.isnan(values) if fill is None else np.isnan(values) | (values == fill)
    return np.ma.masked_array(values, missing) if missing.any() else values


def _named(maze: object, costs: object) -> dict[str, Any]:
    by_name = {f"costs[{key}]": grid for key, grid in costs.items()} if isinstance(costs, Mapping) else {"costs": costs}
    return {"the maze": maze, **by_name}
