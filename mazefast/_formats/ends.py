"""The `endpoints` pass of the formats that are not pictures.

Marks come first, then coordinates that the file holds as data, and last a guess from the corners or the gaps in the
outer wall. A guess is withdrawn if a caption contradicts it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from .._search.single import distances, solve
from .._types import Cell, WallBytes
from .infer.endpoints import End, Ends, Unknown
from .infer.outline import box_outline, ends_of_numbers, whole
from .marks import Marks
from .request import Request

AT_GAP = 2  # steps from its middle
OUTER_WALL = 0.85  # of a border; a floor seldom covers so much of it
DENSE = 0.4  # of the cells of a maze are floor, and at least as many are wall
OVERRIDE = "--start and --goal name others"


def marked_ends(walls: WallBytes, request: Request, marks: Marks, gaps: Sequence[Cell] = ()) -> Ends:
    """`gaps` are those that may stand in for a missing mark."""
    query = request.query
    start: End = Unknown(marks.start_doubt) if marks.start_doubt else next(iter(marks.starts), None)
    if start is None:
        others = [query.goal] if query.goal else marks.goals
        start = _free_gap(gaps, others, "start", request) or Unknown("the file marks only a goal")
    origin = query.start or start
    if marks.goal_doubt:
        return start, Unknown(marks.goal_doubt)
    if not marks.goals:
        others = [query.start] if query.start else marks.starts
        return start, _free_gap(gaps, others, "goal", request) or Unknown("the file marks only a start")
    if len(marks.goals) == 1:
        return start, marks.goals[0]
    if isinstance(origin, Unknown):
        return start, Unknown(f"the file marks {len(marks.goals):,} goals, and no start to be nearest to")
    if not _is_open(walls, origin):  # which the search will report
        return start, marks.goals[0]
    steps = distances(walls, origin, diagonal=query.diagonal)[tuple(np.transpose(marks.goals))]
    goal = marks.goals[np.where(steps < 0, np.inf, steps).argmin()]
    if not query.goal:
        request.note(
            "marks", f"{goal} is the nearest of {len(marks.goals):,} goals to {origin}", "--goal names another"
        )
    return start, goal


def unmarked_ends(walls: WallBytes, request: Request, guess: Ends, gaps: Sequence[Cell]) -> Ends:
    """`guess` is two gaps or corners, or says why there are none."""
    query = request.query
    if request.statements and (stated := stated_ends(walls, request)):
        return stated
    if not gaps or (query.start and query.goal):
        return _unless_contradicted(guess, request)
    if query.start and (goal := _free_gap(gaps, [query.start], "goal", request)):
        return _unless_contradicted((None, goal), request)
    if start := _free_gap(gaps, [query.goal] if query.goal else [], "start", request):
        return _unless_contradicted((start, guess[1] if len(gaps) == 1 else None), request)
    if is_cell(guess[0]):
        request.note("endpoints", f"{guess[0]} and {guess[1]} are the gaps in the outer wall", OVERRIDE)
    return _unless_contradicted(guess, request)


def is_cell(end: End) -> bool:
    return type(end) is tuple


def _is_open(walls: WallBytes, cell: Cell) -> bool:
    return 0 <= cell[0] < walls.shape[0] and 0 <= cell[1] < walls.shape[1] and not walls.item(cell)


def _free_gap(gaps: Sequence[Cell], others: Sequence[Cell], name: str, request: Request) -> Cell | None:
    """The one gap at which the other endpoint does not stand."""
    if len(gaps) > 2 or getattr(request.query, name):
        return None
    free = [gap for gap in gaps if all(abs(gap[0] - row) + abs(gap[1] - col) > AT_GAP for row, col in others)]
    if len(free) != 1:
        return None
    which = "only" if len(gaps) == 1 else "other"
    request.note("endpoints", f"the {name} is {free[0]}, the {which} gap in the outer wall", f"--{name} names another")
    return free[0]


def stated_ends(walls: WallBytes, request: Request, place: Callable[[Cell], Cell] = lambda cell: cell) -> Ends | None:
    """The endpoints that the file holds as data. A bare pair is read whichever way round gives open cells."""
    stated = {statement.end: statement for statement in request.statements if statement.order}
    if not stated:
        return None
    readings = [
        {
            end: place((b, a) if turned and order == "either" else (a, b))
            for end, (_, (a, b), _, order) in stated.items()
        }
        for turned in (False, True)
    ]
    usable = [reading for reading in readings if all(_is_open(walls, cell) for cell in reading.values())]
    source = " and ".join(statement.source for statement in stated.values())
    if not usable or usable[0] != usable[-1]:
        doubt = Unknown(f"{source}, which could be row, col or x, y" if usable else f"{source}, which is no open cell")
        return doubt, doubt
    if readings[0] != readings[1]:
        order = "row, col" if usable[0] is readings[0] else "x, y"
        request.note("endpoints", f"{source}, which names open cells only as {order}", OVERRIDE)
    absent = Unknown("the file gives only the other endpoint")
    return usable[0].get("start", absent), usable[0].get("goal", absent)


def _unless_contradicted(guess: Ends, request: Request) -> Ends:
    """A caption's numbers are not taken in its place: it does not say which is the row, nor where counts start."""
    for statement in request.statements:
        meant = [guess[0]] if statement.end == "start" else [guess[1]] if statement.end else guess
        cells = [sorted(end) for end in meant if isinstance(end, tuple) and not isinstance(end, Unknown)]
        readings = cells + [[at + 1 for at in cell] for cell in cells]
        if (cells or not any(map(is_cell, guess))) and sorted(statement.numbers) not in readings:
            request.notes[:] = [note for note in request.notes if not note.startswith("endpoints")]
            doubt = Unknown(f"{statement.source}, and captions are not read")
            return doubt, doubt
    return guess


def ends_of_matrix(walls: WallBytes, request: Request, marks: Marks | None = None) -> Ends:
    """The endpoints of a grid of numbers, whose 0s and 1s may mean the opposite of what they usually do."""
    if not request.literal and request.wall is None and _is_walled_with_zeros(walls, marks):
        request.note("alphabet", "1 is the wall, though the 0s look like an outer wall", "--wall 0 turns them round")
        doubt = Unknown("the 0s look like its outer wall: use --wall 0 if they are, and --wall 1 if not")
        return doubt, doubt
    if marks:
        return marked_ends(walls, request, marks)
    if not walls.item(0) and not walls.item(-1):
        corners = (0, 0), (walls.shape[0] - 1, walls.shape[1] - 1)
        return unmarked_ends(walls, request, corners, ()) if request.statements else corners
    guess = (None, None) if request.literal else ends_of_numbers(walls)
    if is_cell(guess[0]):
        return unmarked_ends(walls, request, guess, guess)  # type: ignore[arg-type]
    if request.literal or request.query.farthest or (request.query.start and request.query.goal):
        return unmarked_ends(walls, request, guess, ())
    if request.wall is None and isinstance(guess[0], Unknown) and _has_ends_if_inverted(walls):
        guess = (Unknown(f"{guess[0].cause}; if 1 is the floor, use --wall 0"),) * 2
        return unmarked_ends(walls, request, guess, ())
    outline = box_outline(walls, whole(walls))
    return unmarked_ends(walls, request, guess, outline.gaps if outline else ())


def _has_ends_if_inverted(walls: WallBytes) -> bool:
    if min(walls.shape) < 3:
        return bool(walls.item(0) and walls.item(-1))
    ring = whole(walls).ring(walls)
    if walls.item(0) and walls.item(-1):
        return ring.count(1) < OUTER_WALL * len(ring) and ring.count(0) > 1
    return ring.count(0) >= OUTER_WALL * len(ring) and _count_gaps(ring) == 2


def _count_gaps(ring: bytes) -> int:
    return (ring + ring[:1]).count(b"\1\0")


def _is_walled_with_zeros(walls: WallBytes, marks: Marks | None) -> bool:
    """Whether 0s enclose the grid, and a way along its 1s joins the two gaps in them, or the two marks."""
    if min(walls.shape) < 7 or walls[0].tobytes().count(1) + walls[-1].tobytes().count(1) > 2:
        return False
    box = whole(walls)
    ring, inner = box.ring(walls), walls[1:-1, 1:-1]
    if not ring.count(1) == _count_gaps(ring) == (0 if marks else 2) or np.count_nonzero(inner) < DENSE * inner.size:
        return False
    if marks:
        inner_ring = whole(inner).ring(inner)
        ends = marks.starts + marks.goals[:1]
        if _count_gaps(inner_ring) <= 2:  # a maze of 1s, with a margin of 0s
            return False
    else:
        ends = [box.cell_on_ring(ring.find(1)), box.cell_on_ring(ring.rfind(1))]
    inverted = 1 - walls
    inverted[tuple(np.transpose(ends))] = 0
    return len(ends) == 2 and solve(inverted, *ends) is not None
