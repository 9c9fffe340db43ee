"""The `endpoints` pass of the formats that are not pictures.

Marks come first, then coordinates that the file holds as data, and last a guess from the corners or the gaps in the
outer wall. A guess is withdrawn if anything else in the file could as well be the endpoint.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeGuard

import numpy as np

from .._base.types import Cell, WallBytes
from .._search.single import distances
from .infer.endpoints import End, Ends, Unknown
from .marks import SPARE_GOALS, Marks
from .request import Request, Statement
from .text import quoted

AT_GAP = 2  # steps from its middle
MOST_SYMBOLS = 3  # that a message lists
OVERRIDE = "--start and --goal name others"


class Hints(NamedTuple):
    """What may stand in for a missing mark."""

    gaps: Sequence[Cell] = ()
    symbols: Mapping[str, Cell] = {}  # that occur once, and are no known marks

    def end(self, name: str, others: Sequence[Cell], request: Request, cause: str) -> End:
        """The one gap at which the other endpoint does not stand, or else a spare goal; but never one of two."""
        gaps = [gap for gap in self.gaps if not _is_near(gap, others)]
        symbols = {symbol: cell for symbol, cell in self.symbols.items() if cell not in others}
        if getattr(request.query, name):
            return Unknown(cause)
        if len(gaps) == 1 and len(self.gaps) <= 2 and (not symbols or _is_near(gaps[0], symbols.values())):
            end, what = gaps[0], f"the {'only' if len(self.gaps) == 1 else 'other'} gap in the outer wall"
        elif name == "goal" and not gaps and len(symbols) == 1 and min(symbols) in SPARE_GOALS and not request.literal:
            end, what = min(symbols.values()), f"at the only {quoted(min(symbols))}"
        else:
            return Unknown(cause + listed(symbols))
        request.note("endpoints", f"the {name} is {end}, {what}", f"--{name} names another")
        return end


def listed(symbols: Mapping[str, Cell]) -> str:
    places = " and ".join(f"{quoted(symbol)} at {cell}" for symbol, cell in symbols.items())
    return f", though there is {places}" if 0 < len(symbols) <= MOST_SYMBOLS else ""


def marked_ends(walls: WallBytes, request: Request, marks: Marks, hints: Hints) -> Ends:
    query = request.query
    start: End = Unknown(marks.start_doubt) if marks.start_doubt else next(iter(marks.starts), None)
    start = start or hints.end(
        "start", [query.goal] if query.goal else marks.goals, request, "the file marks only a goal"
    )
    origin = query.start or start
    if marks.goal_doubt:
        return start, Unknown(marks.goal_doubt)
    if not marks.goals:
        others = [query.start] if query.start else marks.starts
        return start, hints.end("goal", others, request, "the file marks only a start")
    if len(marks.goals) == 1:
        return start, marks.goals[0]
    if origin is None or isinstance(origin, Unknown):
        return start, Unknown(f"the file marks {len(marks.goals):,} goals, and no start to be nearest to")
    if not is_open(walls, origin):  # which the search will report
        return start, marks.goals[0]
    steps = distances(walls, origin, diagonal=query.diagonal)[tuple(np.transpose(marks.goals))]
    goal = marks.goals[np.where(steps < 0, np.inf, steps).argmin()]
    if not query.goal:
        request.note("marks", f"{goal} is the nearest of {len(marks.goals):,} goals", "--goal names another")
    return start, goal


def unmarked_ends(walls: WallBytes, request: Request, guess: Ends, hints: Hints) -> Ends:
    """`guess` is two gaps or corners, or says why there are none."""
    query, (start, goal) = request.query, guess
    if request.statements and (stated := stated_ends(walls, request)):
        return stated
    if not hints.gaps or query.has_ends:
        pass
    elif query.start and is_cell(other := hints.end("goal", [query.start], request, "")):
        start, goal = None, other
    elif is_cell(other := hints.end("start", [query.goal] if query.goal else [], request, "")):
        start, goal = other, goal if len(hints.gaps) == 1 else None
    elif is_cell(start):
        request.note("endpoints", f"{start} and {goal} are the gaps in the outer wall", OVERRIDE)
    if start is goal and (symbols := listed(hints.symbols)):
        start = goal = Unknown(f"no known mark names it{symbols}")
    if request.statements and (statement := _contradiction(walls, (start, goal), request.statements)):
        request.notes[:] = [note for note in request.notes if not note.startswith("endpoints")]
        start = goal = Unknown(f"{statement.source}, which is not read")
    return start, goal


def stated_ends(walls: WallBytes, request: Request, place: Callable[[Cell], Cell] = lambda cell: cell) -> Ends | None:
    """The endpoints that the file holds as data. A bare pair is read whichever way round gives open cells."""
    stated = {statement.end: statement for statement in request.statements if statement.order}
    if not stated:
        return None
    as_given = {end: place(numbers) for end, numbers, _, _ in stated.values()}
    turned = as_given | {end: place((b, a)) for end, (a, b), _, order in stated.values() if order == "either"}
    usable = [reading for reading in (as_given, turned) if all(is_open(walls, cell) for cell in reading.values())]
    source = " and ".join(statement.source for statement in stated.values())
    if not usable or usable[0] != usable[-1]:
        doubt = Unknown(f"{source}, which could be row, col or x, y" if usable else f"{source}, which is no open cell")
        return doubt, doubt
    if as_given != turned:
        order = "row, col" if usable[0] is as_given else "x, y"
        request.note("endpoints", f"{source}, which names open cells only as {order}", OVERRIDE)
    unread = (statement.source for statement in request.statements if statement.end not in ("", *stated))
    absent = Unknown(next(unread, "the file gives only the other endpoint"))
    return usable[0].get("start", absent), usable[0].get("goal", absent)


def _contradiction(walls: WallBytes, guess: Ends, statements: list[Statement]) -> Statement | None:
    """A caption's numbers are not taken in place of a guess: it does not say which is the row, nor where counts start.

    Pairs without a name count if there are just two that could be cells and are not the size.
    """
    shape = sorted(walls.shape)
    pairs = [(statement, sorted(statement.numbers)) for statement in statements if not statement.end]
    sizes = shape, [side // 2 for side in shape]
    if pairs and pairs[0][1] in sizes:
        del pairs[0]
    unnamed = [statement for statement, pair in pairs if pair[0] <= shape[0] and pair[1] <= shape[1]]
    for statement in [statement for statement in statements if statement.end] + unnamed * (len(unnamed) == 2):
        meant = [guess[0]] if statement.end == "start" else [guess[1]] if statement.end else guess
        cells = [sorted(end) for end in meant if isinstance(end, tuple) and not isinstance(end, Unknown)]
        readings = cells + [[at + 1 for at in cell] for cell in cells]
        if (cells or not any(map(is_cell, guess))) and sorted(statement.numbers) not in readings:
            return statement
    return None


def is_cell(end: End) -> TypeGuard[Cell]:
    return type(end) is tuple


def is_open(walls: WallBytes, cell: Cell) -> bool:
    return 0 <= cell[0] < walls.shape[0] and 0 <= cell[1] < walls.shape[1] and not walls.item(cell)


def _is_near(cell: Cell, others: Iterable[Cell]) -> bool:
    return any(abs(cell[0] - row) + abs(cell[1] - col) <= AT_GAP for row, col in others)
