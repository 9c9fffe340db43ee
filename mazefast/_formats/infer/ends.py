"""The `endpoints` pass of the formats that are not pictures.

Marks come first, then coordinates that the file holds as data, and last a guess from the corners or the gaps in the
outer wall. A guess is withdrawn if anything else in the file could as well be the endpoint.
"""

from collections.abc import Mapping, Sequence

from ..._base.advice import option
from ..._base.types import Cell, WallBytes
from ..._search.doubts import nearest
from ..._values.unsettled import Spares
from ..reading import NO_SPARES, Marks, Reading, is_open
from ..request import ENDS
from ..table import End, Ends, Statement, Unknown, is_cell
from ..text import quoted
from .rectangle import box_outline, ends_of_numbers, whole

MOST_SYMBOLS = 3  # that a message lists
OVERRIDE = f"{ENDS} name others"


def find_gaps(reading: Reading) -> None:
    """The gaps in the border of a grid that has no outside."""
    walls, marks = reading.walls, reading.marks
    if reading.ends or (marks and marks.is_pair):
        return
    if reading.table.kind == "numbers" and not marks:
        start, goal = reading.gap_ends = ends_of_numbers(walls)
        if is_cell(start) and is_cell(goal):
            reading.spares = NO_SPARES if _has_open_corners(walls) else Spares([start, goal])
            return
    if outline := box_outline(walls, whole(walls)):
        reading.spares = reading.spares._replace(gaps=outline.gaps)
        if reading.table.kind != "numbers":
            reading.gap_ends = outline.ends


def choose_ends(reading: Reading) -> None:
    if reading.ends is None and reading.walls.ndim == 2:
        reading.ends = _marked(reading, reading.marks) if reading.marks else _unmarked(reading)


def _has_open_corners(walls: WallBytes) -> bool:
    return not walls.item(0) and not walls.item(-1)


def _spare(reading: Reading, name: str, taken: Sequence[Cell], cause: str) -> End:
    if found := reading.spares.other(name, taken):
        reading.request.note("endpoints", f"the {name} is {found[0]}, {found[1]}", f"{option(name)} names another")
        return found[0]
    return Unknown(cause + _listed(reading.spares.symbols))


def _listed(symbols: Mapping[str, Cell]) -> str:
    places = " and ".join(f"{quoted(symbol)} at {cell}" for symbol, cell in symbols.items())
    return f", though there is {places}" if 0 < len(symbols) <= MOST_SYMBOLS else ""


def _marked(reading: Reading, marks: Marks) -> Ends:
    start: End = Unknown(marks.start_doubt) if marks.start_doubt else next(iter(marks.starts), None)
    start = start or _spare(reading, "start", marks.goals, "the file marks only a goal")
    if not marks.goals:
        return start, _spare(reading, "goal", marks.starts, "the file marks only a start")
    reading.spares = NO_SPARES
    if marks.goal_doubt or len(marks.goals) == 1:
        return start, Unknown(marks.goal_doubt) if marks.goal_doubt else marks.goals[0]
    reading.goals = marks.goals
    if not is_cell(start) or not is_open(reading.walls, start):
        return start, Unknown(f"the file marks {len(marks.goals):,} goals, and no start to be nearest to")
    goal = nearest(reading.walls, start, marks.goals)
    reading.request.note(
        "marks", f"{goal} is the nearest of {len(marks.goals):,} goals", f"{option('goal')} names another"
    )
    return start, goal


def _unmarked(reading: Reading) -> Ends:
    walls, spares, notes = reading.walls, reading.spares, reading.request.notes
    statements = [statement for statement in reading.table.statements if statement.subject != "wall"]
    if statements and (stated := _stated(reading, statements)):
        reading.spares = NO_SPARES
        return stated
    (start, goal), noted = reading.gap_ends, len(notes)
    if reading.request.costs:
        start, goal = (0, 0), (walls.shape[0] - 1, walls.shape[1] - 1)
    elif reading.table.kind == "numbers" and _has_open_corners(walls):
        start, goal = ends_of_numbers(walls)
    elif len(spares.gaps) == 1 and is_cell(only := _spare(reading, "start", [], "")):
        start = only
    elif spares.gaps and is_cell(start):
        reading.request.note("endpoints", f"{start} and {goal} are the gaps in the outer wall", OVERRIDE)
    if start is goal and (symbols := _listed(spares.symbols)):
        start = goal = Unknown(f"no known mark names it{symbols}")
    if statements and (statement := _contradiction(walls, (start, goal), statements)):
        del notes[noted:]
        reading.spares, start = NO_SPARES, Unknown(f"{statement.source}, which is not read")
        return start, start
    return start, goal


def _stated(reading: Reading, statements: list[Statement]) -> Ends | None:
    """The endpoints that the file holds as data. A bare pair is read whichever way round gives open cells."""

    def place(row: int, col: int) -> Cell:
        return (2 * row + 1, 2 * col + 1) if reading.table.kind == "rooms" else (row, col)

    stated = {statement.subject: statement for statement in statements if statement.order}
    if not stated:
        return None
    as_given = {end: place(*numbers) for end, numbers, _, _ in stated.values()}
    turned = as_given | {end: place(b, a) for end, (a, b), _, order in stated.values() if order == "either"}
    usable = [ends for ends in (as_given, turned) if all(is_open(reading.walls, cell) for cell in ends.values())]
    source = " and ".join(statement.source for statement in stated.values())
    if not usable or usable[0] != usable[-1]:
        doubt = Unknown(f"{source}, which could be row, col or x, y" if usable else f"{source}, which is no open cell")
        return doubt, doubt
    if as_given != turned:
        order = "row, col" if usable[0] is as_given else "x, y"
        reading.request.note("endpoints", f"{source}, which names open cells only as {order}", OVERRIDE)
    unread = (statement.source for statement in statements if statement.subject not in ("", *stated))
    absent = Unknown(next(unread, "the file gives only the other endpoint"))
    return usable[0].get("start", absent), usable[0].get("goal", absent)


def _contradiction(walls: WallBytes, guess: Ends, statements: list[Statement]) -> Statement | None:
    """A caption's numbers are not taken in place of a guess: it does not say which is the row, nor where counts start.

    Pairs without a name count if there are just two that could be cells and are not the size.
    """
    shape = sorted(walls.shape)
    pairs = [(statement, sorted(statement.numbers)) for statement in statements if not statement.subject]
    sizes = shape, [side // 2 for side in shape]
    if pairs and pairs[0][1] in sizes:
        del pairs[0]
    unnamed = [statement for statement, pair in pairs if pair[0] <= shape[0] and pair[1] <= shape[1]]
    for statement in [statement for statement in statements if statement.subject] + unnamed * (len(unnamed) == 2):
        meant = [guess[0]] if statement.subject == "start" else [guess[1]] if statement.subject else guess
        cells = [sorted(end) for end in meant if isinstance(end, tuple) and not isinstance(end, Unknown)]
        readings = cells + [[at + 1 for at in cell] for cell in cells]
        if (cells or not any(map(is_cell, guess))) and sorted(statement.numbers) not in readings:
            return statement
    return None
