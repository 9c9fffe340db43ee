"""The passes of numbers: which values are walls, which are marks, and whether 0 and 1 are the other way round."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.advice import option
from ..._base.arrays import blocks, first_in
from ..._base.errors import FormatError
from ..._base.types import Cell, WallBytes
from ..._native import tuned
from ..._native.formats import Patches
from ..infer.polarity import View, is_turned, keep_in_doubt, vote_of_marks
from ..infer.rectangle import Box, count_runs, ends_of_numbers, whole
from ..marks import MARK_LETTERS, marks_among
from ..plain import LEAST_SIDE
from ..reading import Marks, Reading
from ..request import WALL, Request
from ..table import Value, is_cell
from ..text import quoted, tallied

# "01" is no number: a separator has gone missing.
NUMBER = r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
OUTER_WALL = 0.85  # of a border; a floor seldom covers so much of it
LEAST_SHARE, MOST_SHARE = 0.4, 0.75  # of the cells within a maze are floor; with marks, less will do
_TRUTHS = {"false": 0.0, "true": 1.0}
_COLLECTIBLE = "C"  # floor, between the P and the E of a so_long map


def value_of(token: str) -> Value:
    return float(token) if re.fullmatch(NUMBER, token) else _TRUTHS.get(token.lower(), token)


def is_stray(token: bytes) -> bool:
    """Whether a token is no number, and cannot be a mark."""
    value = value_of(token.decode(errors="replace"))
    return isinstance(value, str) and value not in MARK_LETTERS and value != _COLLECTIBLE


def named_values(wall: tuple[str, ...] | None) -> set[Value]:
    return {value_of(word) for item in wall or () for word in re.split(r"[,;\s]+", item) if word}


def heed_legend(reading: Reading) -> None:
    """What the file says of its walls counts, unless the caller has said too."""
    request = reading.request
    for statement in reading.table.statements:
        if statement.subject == "wall" and request.wall is None:
            request.wall = ("0",)
            request.note("alphabet", f"0 is the wall, as {statement.source}", f"{WALL} gives others")


def find_walls(reading: Reading) -> None:
    table, request = reading.table, reading.request
    if table.symbols:
        _decode(reading)
    elif request.wall:
        reading.walls = matching(table.values, request)
    elif request.costs:
        reading.walls = np.zeros(table.values.shape, np.uint8)
    else:
        (_split_shades if table.kind == "shades" else _take_non_zero)(reading)
    if table.no_data is not None:
        reading.walls |= table.no_data
    if request.costs:
        table.costs = table.values


def check_polarity(reading: Reading) -> None:
    walls, marks, request = reading.walls, reading.marks, reading.request
    stated = [end for end in reading.ends or () if is_cell(end) and whole(walls).holds(end)]
    if request.wall or reading.table.kind != "numbers" or reading.table.no_data is not None:
        return
    if reading.ends and not (len(stated) == 2 and all(map(walls.item, stated))):
        return
    ring = whole(walls).ring(walls) or walls.tobytes()
    ones, has_marks = ring.count(1), bool(marks and marks.is_pair)
    has_corners = not (walls.item(0) or walls.item(-1))
    gaps = [] if stated or has_corners else _own_ends(walls)
    if not stated and (gaps or ones >= OUTER_WALL * len(ring)):
        if gaps and not marks and _are_specks(walls, gaps):
            keep_in_doubt(reading, "by the route, 0 ", (1, 0), has_ends=True)
        return
    has_thin_gaps = min(walls.shape) >= LEAST_SIDE and ones <= 2 and ones == count_runs(ring)
    if has_corners and not (has_marks or has_thin_gaps or stated):
        return
    ends = [marks.starts[0], marks.goals[0]] if marks and has_marks else stated
    if (vote := vote_of_marks([_round(walls, cell) for cell in ends if has_marks])) > 0:
        return
    other = walls ^ np.uint8(1)
    for cell in [*marks.starts, *marks.goals] if marks else ():
        other[cell] = 0
    is_other_framed = has_thin_gaps and _is_like_a_maze(other, has_marks)
    usual = View(walls, 0, ends)
    if has_corners and not ends:  # a route between them would only run along the 0s
        if is_other_framed:
            keep_in_doubt(reading, "by the frame, 0 ", (1, 0), has_ends=True)
        return
    if is_turned(reading, usual, View(other, is_other_framed, ends or _own_ends(other)), (1, 0), vote):
        reading.walls = other


def _round(walls: WallBytes, cell: Cell) -> WallBytes:
    """The neighbours of an open cell, in no order."""
    block = walls[Box(*cell, *cell).grown(1, walls).slices].tobytes()
    return np.frombuffer(block.replace(b"\0", b"", 1), np.uint8)


def _own_ends(walls: WallBytes) -> list[Cell]:
    return [end for end in ends_of_numbers(walls) if is_cell(end)]


def _are_specks(walls: WallBytes, gaps: list[Cell]) -> bool:
    """Whether two gaps are only some of the 0s that are strewn over a floor of 1s, which joins the corners."""
    inner = walls[1:-1, 1:-1]
    if np.count_nonzero(inner) <= (1 - LEAST_SHARE) * inner.size:
        return False
    regions = Patches(walls, False, diagonal=False)
    first, second = regions.at(gaps)
    if first == second or regions.area[[first, second]].sum() >= MOST_SHARE * regions.area.sum():
        return False
    return View(walls ^ np.uint8(1), 0, [(0, 0), whole(walls)[2:]]).connection() == (True, True)


def _is_like_a_maze(walls: WallBytes, has_marks: bool) -> bool:
    """Whether the floor within an outer wall hangs together as corridors do, and is no maze in a margin."""
    inner = walls[1:-1, 1:-1]
    floor, ring = 1 - np.count_nonzero(inner) / inner.size, whole(inner).ring(inner)
    is_in_margin = count_runs(ring) <= 2 and ring.count(1) <= 4 and floor <= MOST_SHARE
    fits = floor >= LEAST_SHARE - 0.1 and not is_in_margin if has_marks else LEAST_SHARE <= floor <= MOST_SHARE
    return bool(fits) and View(walls, 1, []).connection(2)[1]


def matching(array: NDArray[Any], request: Request) -> WallBytes:
    """The cells that have a listed value. That is compared in the array's dtype, as -9999.9 is no float32."""
    walls = np.zeros(array.shape, np.bool_)
    for value in _listed(request, []):
        is_found = False
        for part in blocks(array) if isinstance(value, float) or value.lower() == "nan" else ():
            with np.errstate(over="ignore"):
                same = array[part] == (array.dtype.type(value) if array.dtype.kind == "f" else value)
            same = np.isnan(array[part]) if isinstance(value, str) else same
            walls[part] |= same
            is_found = is_found or bool(same.any())
        if not is_found:
            request.note("alphabet", f"no cell is {_shown(value)}, which {WALL} lists", "")
    return walls.view(np.uint8)


def _listed(request: Request, values: list[Value]) -> set[Value]:
    listed = named_values(request.wall)
    if not any(isinstance(value, float) or value in (*values, "nan") for value in listed):
        raise FormatError(f"the cells are numbers, and {option('wall', ','.join(request.wall or ())[:20])} lists none")
    return listed


def _split_shades(reading: Reading) -> None:
    """The lower half of the range that the values span is wall."""
    values, no_data = reading.table.values, reading.table.no_data
    known = values if no_data is None or no_data.all() else values[~no_data]
    low, high = float(known.min()), float(known.max())
    if not np.isfinite(low + high):
        raise FormatError(f"cell {first_in((slice(0, None),) * 3, ~np.isfinite(values))} is not finite")
    middle = np.float64((low + high) / 2 if low < high else 128 if values.dtype == np.uint8 else 0.5)
    reading.walls = np.empty(values.shape, np.uint8)
    for part in blocks(values):
        np.less(values[part], middle, out=reading.walls[part].view(bool))


def _take_non_zero(reading: Reading) -> None:
    """In an array. Values other than 0 and 1 may be rooms, or a pair of marks."""
    table, request = reading.table, reading.request
    array = table.values if table.no_data is None else np.where(table.no_data, True, table.values)
    walls, is_binary = np.empty(array.shape, np.bool_), True
    for part in blocks(array):
        piece = array[part].view(np.uint8) if array.dtype.kind == "b" else array[part]
        np.not_equal(piece, 0, out=walls[part])
        if array.dtype.kind != "b" and np.count_nonzero(piece == 1) < np.count_nonzero(walls[part]):
            is_binary = False
            if array.dtype.kind == "f" and np.isnan(piece).any():
                raise FormatError(f"cell {first_in(part, np.isnan(piece))} is NaN, which is neither open nor a wall")
    reading.walls = walls.view(np.uint8)
    if is_binary or request.literal or array.ndim == 3:
        return
    if table.format in ("asc", "tiff"):
        check_raster_walls(array[walls if table.no_data is None else walls > table.no_data])
        return
    from ..rooms.sides import inferred_sides

    could_be_rooms = array.min() >= 0 and array.max() < 16 and not (array % 1).any()
    if could_be_rooms and (sides := inferred_sides(array.astype(np.uint8), request)):
        table.kind, reading.walls = "rooms", sides.table(request).values
        return
    others = walls & (array != 1)
    if np.count_nonzero(others) == 2 and np.count_nonzero(walls) > 4:
        (start, first), (goal, second) = sorted((array[r, c], (r, c)) for r, c in np.argwhere(others).tolist())
        if start != goal:
            walls[others], reading.marks = False, Marks([first], [second])
            _note_marks(start, goal, request)
            return
    request.note("alphabet", "the values other than 0 and 1 are walls", f"{WALL} lists the walls")


def check_raster_walls(non_zero: NDArray[Any]) -> None:
    """A mask may be of 0 and 255, but a raster of heights is no maze."""
    if non_zero.size and np.ptp(non_zero) > 0:
        advice = f"{option('costs', True)} reads them as costs, and {WALL} lists those that are walls"
        raise FormatError(f"the raster has several values other than 0; {advice}")


def _decode(reading: Reading) -> None:
    """In a text. A value that is neither 0, a wall nor a mark is an error, unless the walls are listed."""
    codes, symbols, request = reading.table.values, reading.table.symbols, reading.request
    if len(symbols) == 2 and request.wall is None:
        return
    values = [symbol.value for symbol in symbols]
    walls: set[Value] = {1.0} if request.wall is None else _listed(request, values)
    others: Counter[Value] = Counter()
    for value, uses, _ in symbols:
        if value not in (0, 1) and value not in walls:
            others[value] += uses

    def cells_of(value: Value) -> list[Cell]:
        return [divmod(place, codes.shape[1]) for place in np.flatnonzero(codes == values.index(value)).tolist()]

    singles = [value for value, count in others.items() if count == 1 and isinstance(value, float)]
    if len(singles) == 1 and 1.0 not in walls and values.count(1.0) == np.count_nonzero(codes == 1) == 1:
        singles.append(1.0)  # where 1 is no wall, it may be a mark
    reading.marks = _letter_marks(others, cells_of)
    if not reading.marks and len(singles) == 2 and not request.literal:
        start, goal = sorted(singles)
        del others[start], others[goal]
        _note_marks(start, goal, request)
        reading.marks = Marks(cells_of(start), cells_of(goal))
    if request.wall is not None:  # any other number or letter is open, and so is any word once the walls are words
        are_numbers = all(isinstance(value, float) for value in walls)
        others = Counter({value: uses for value, uses in others.items() if isinstance(value, str) and are_numbers})
        if others and all(len(str(value)) == 1 and str(value).isalpha() for value in others):
            request.note("alphabet", f"{tallied(Counter({_shown(v): n for v, n in others.items()}))} are open", "")
            others.clear()
    if others:
        stray = next((value for value in others if isinstance(value, str)), next(iter(others)))
        raise symbols[values.index(stray)].error(_objection(stray, _counts(codes, values), request))
    if absent := [_shown(value) for value in walls if value not in values]:
        request.note("alphabet", f"no cell is {' or '.join(sorted(absent))}, which {WALL} lists", "")
    tuned.formats.select(codes, bytes(code for code, value in enumerate(values) if value in walls), codes)


def _letter_marks(others: Counter[Value], cells_of: Callable[[Value], list[Cell]]) -> Marks | None:
    """A start and its goals, which leave `others`. Only S, E and G are marks on their own."""
    marks = marks_among({value: n for value, n in others.items() if isinstance(value, str) and value != "."}, cells_of)
    if marks is None or marks.start_doubt or marks.goal_doubt:
        return None
    if not (marks.starts and marks.goals) and (marks.letters not in "SEG" or len(marks.goals) > 1 or len(others) > 1):
        return None
    for letter in marks.letters + _COLLECTIBLE * (marks.letters == "PE"):
        del others[letter]
    return marks


def _note_marks(start: float, goal: float, request: Request) -> None:
    what = f"{start:g} is the start and {goal:g} the goal, as each occurs once"
    request.note("marks", what, f"{WALL} makes them walls")


def _counts(codes: WallBytes, values: list[Value]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for code, count in tuned.formats.census(codes)[0].items():
        counts[_shown(values[code])] += count
    return counts


def _shown(value: Value) -> str:
    return quoted(value) if isinstance(value, str) else f"{value:.15g}"


def _objection(value: Value, counts: Counter[str], request: Request) -> str:
    shown = _shown(value)
    if isinstance(value, float):
        what = "0 or 1" if request.literal else "0, 1 or one of a pair of marks"
        return f"{shown} is not {what}; the cells are {tallied(counts)}: list those that are walls with {WALL}"
    objection = f"{shown} is not a number or one of a pair of marks"
    if len(value) > 1:
        return objection
    as_text = option("format", "ascii")
    advice = (
        f"{as_text} leaves it open" if request.wall else f"list the walls with {WALL}, and if it is none, {as_text}"
    )
    return f"{objection}; the cells are {tallied(counts)}: {advice}"
