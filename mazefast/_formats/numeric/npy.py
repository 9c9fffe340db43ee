"""`npy` and `npz`: NumPy arrays, with the endpoints and the costs that stand beside them."""

from ..._base.advice import option
from ..._base.errors import FormatError
from ..archive import MAGIC
from ..request import SELECT, Request
from ..selection import Choice, choose, number_of
from ..statements import legends_in, stated_in
from ..table import Statement, Table
from ..text import quoted
from . import saved
from .arrays import Stored, stored_arrays


def parse(data: bytes, request: Request) -> Table:
    arrays, format = stored_arrays(data), "npz" if data.startswith(MAGIC) else "npy"
    grids = {name: array for name, array in arrays.items() if len(array.shape) in (2, 3) and array.dtype.kind in "buif"}
    if saved.LAYOUT_KEY in arrays and "walls" in grids:
        choose([Choice("walls", str(grids["walls"]))], request)
        return saved.table_of(arrays, request)
    name = _chosen(arrays, grids, request)
    if len(grids[name].shape) == 3 and (item := _item_of_stack(arrays, name, request)) is not None:
        table = Table(
            format, "numbers", grids[name].load(request, item), statements=_ends_of_item(arrays, item, request)
        )
    else:
        item, table = None, Table(format, "numbers", grids[name].load(request))
        cells = {
            key: array.load(request).tolist() for key, array in arrays.items() if _is_cell(array, table.values.ndim)
        }
        table.statements = [*stated_in(cells, "row, col"), *legends_in(name, {})] if name else ()
        if table.values.ndim == 3:
            table.ends = cells.get("start", ...) or None, cells.get("goal", ...) or None
    if name == "costs" and "walls" in grids and grids["walls"].shape == grids[name].shape:
        table.no_data = grids["walls"].load(request, item) != 0
    elif name != "costs" and "costs" in grids and (name == "walls" or table.values.ndim == 3):
        table.costs = grids["costs"].load(request, item)
    return table


def _chosen(arrays: dict[str, Stored], grids: dict[str, Stored], request: Request) -> str:
    """Arrays named `walls` and `costs` are one maze, and those with two columns may be lists of cells."""
    own = "costs" if request.costs else "walls"
    stacks = [name for name, array in grids.items() if len(array.shape) == 3]
    wide = [name for name, array in grids.items() if name not in stacks and array.shape[1] != 2]
    if own in grids and (own in stacks or request.costs or not set(wide) - {"walls", "costs"}):
        names = [own] if request.select not in grids else [str(request.select)]
    else:
        stacks = [name for name in stacks if name != "costs"] or stacks
        names = (stacks if request.dimensions == 3 else wide) or stacks or list(grids)
    if not names:
        raise _no_grid(arrays, request)
    if len(names) == 1 and names[0] in stacks and request.dimensions != 3:
        return names[0]  # `select` counts its mazes
    return names[choose([Choice(name, str(arrays[name])) for name in names], request)]


def _no_grid(arrays: dict[str, Stored], request: Request) -> FormatError:
    wanted = f"{request.dimensions or 2}-D array of numbers or bools"
    if len(arrays) != 1:
        found = ", ".join(f"{quoted(name)} ({array})" for name, array in list(arrays.items())[:4])
        return FormatError(f"the .npz holds no {wanted}: it has {found or 'none at all'}")
    (array,) = arrays.values()
    if array.dtype.hasobject:
        array.load(request)
    return FormatError(f"expected a {wanted}, not a {len(array.shape)}-D one of {array.dtype}")


def _is_cell(array: Stored, dimensions: int) -> bool:
    return (array.shape == (dimensions,) and array.dtype.kind in "iu") or array.shape == (0,)


def _item_of_stack(arrays: dict[str, Stored], name: str, request: Request) -> int | None:
    """Which maze of a dataset to read, or None if the 3-D array is a volume."""
    count, rows, cols = arrays[name].shape
    is_set = any(arrays[key].shape[1:] == (2,) for key in arrays.keys() & {"starts", "goals"})
    if request.dimensions == 3 and is_set:
        raise FormatError(f"the archive is a set of 2-D mazes with their endpoints; load reads one, with {SELECT}")
    if request.dimensions == 3 or (request.dimensions is None and not is_set and request.select in (None, name)):
        return None
    if not 1 <= number_of(request.select) <= count:
        advice = f"pick one of its {count:,} mazes of {rows} x {cols} with {option('select', 1)} and so on"
        other = "" if is_set else "; if it is one maze in three dimensions, use load_volume"
        raise FormatError(f"{quoted(name) if name else 'this'} is a 3-D array: {advice}{other}")
    return number_of(request.select) - 1


def _ends_of_item(arrays: dict[str, Stored], item: int, request: Request) -> list[Statement]:
    statements = []
    for end in "start", "goal":
        cells = arrays.get(f"{end}s")
        if cells and cells.shape[1:] == (2,) and item < cells.shape[0] and cells.dtype.kind in "iu":
            row, col = cells.load(request, item).tolist()
            statements.append(Statement(end, (row, col), f"its {end} is {row, col}", "row, col"))
    return statements
