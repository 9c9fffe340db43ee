"""The flags that say which route to look for, in `solve` and `batch`."""

import argparse
import math
import re
from contextlib import suppress

from .._base.advice import option
from .._base.errors import MazeError
from .._batch.query import WRAPS, Query
from .._values.moves import CORNER_RULES, HEXAGONAL_LAYOUTS, Moves
from .files import read_costs, selected
from .paths import InputPath

_WHOLE = r"[-+]?[0-9]{1,30}"
_REAL = r"[-+]?(?:[0-9]{1,30}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("search").add_argument
    add(
        "--start",
        type=_place,
        metavar="R,C",
        help="row and column, from 0; L,R,C in a volume; X,Y with --world (default: the maze's own)",
    )
    add("--goal", type=_place, metavar="R,C", help="likewise")
    add(
        "--farthest",
        action="store_true",
        help="join two far-apart cells of the largest region, or --start or --goal and the cell farthest from it",
    )
    add("--diagonal", action="store_true", help="allow diagonal steps")
    add(
        "--corners",
        choices=CORNER_RULES,
        metavar="RULE",
        help="of the two cells beside a diagonal step, avoid needs both open, touch one, cut neither (default: avoid)",
    )
    add(
        "--hexagonal",
        choices=HEXAGONAL_LAYOUTS,
        metavar="LAYOUT",
        help=f"the cells are hexagons: {', '.join(HEXAGONAL_LAYOUTS)} (default: as a Tiled map says, else squares)",
    )
    add("--wrap", choices=WRAPS, help="join the first and the last of the rows, of the columns, or of both")
    add("--turn-cost", type=_amount, default=0, metavar="C", help="add this for each right angle turned")
    add("--allow-zero", action="store_true", help="a cost of 0 is free, and no error")
    add("--costs", type=InputPath, metavar="FILE", help="a grid with the cost of entering each cell")
    add("--average", action="store_true", help="a step pays the mean of its two cells' costs, as in GIS programs")
    add("--radius", type=_amount, metavar="R", help="plan for a disc of this radius, in cells")
    add(
        "--world",
        action="store_true",
        help="on a ROS map or a raster, --start and --goal are points; lengths are in metres",
    )
    add("--smooth", action="store_true", help="give waypoints, each in sight of the next, in place of every cell")


def query_of(args: argparse.Namespace, *, with_costs: bool = True) -> Query:
    """The checked flags, with the costs read from their file."""
    _check_places(args)
    query = Query(args.start, args.goal, args.farthest, _moves(args), None, args.radius or 0, args.world, args.smooth)
    query = query.checked()
    if args.costs is None or not with_costs:
        return query
    table = selected(lambda select: read_costs(args.costs, args, select), args)
    query = query.among(table.hexagonal)
    return query._replace(costs=table.masked_values, costs_name=args.costs, costs_frame=table.frame)


def _moves(args: argparse.Namespace) -> Moves:
    if args.corners not in (None, "avoid") and not args.diagonal:
        raise MazeError(f"--corners {args.corners} is a rule for diagonal steps, so it needs --diagonal")
    for flag in ("diagonal", "turn_cost") if args.hexagonal else ():
        if getattr(args, flag):
            raise MazeError(f"{option(flag)} is a rule for squares, so it cannot go with --hexagonal")
    return Moves(
        diagonal=args.diagonal,
        corners=args.corners or "avoid",
        average=args.average,
        hexagonal=args.hexagonal,
        wrap=WRAPS.get(args.wrap, False),
        turn_cost=int(args.turn_cost) if args.turn_cost % 1 == 0 and args.turn_cost < 2**31 else args.turn_cost,
        allow_zero=args.allow_zero,
    )


def _check_places(args: argparse.Namespace) -> None:
    for name in "start", "goal":
        place = getattr(args, name) or ()
        typed = ",".join(map(str, place))
        if args.world and len(place) == 3:
            raise MazeError(f"--{name}: with --world, expected a point X,Y such as -1.5,2, not {typed!r}")
        if not args.world and float in map(type, place):
            raise MazeError(f"--{name}: expected a row and a column such as 3,4, not {typed!r}; metres need --world")


def _words(text: str, number: str) -> list[str]:
    """The numbers of 3,4 and also of (3, 4) or [3, 4], as the outputs spell them; none if any does not match."""
    inside = text.replace("\N{MINUS SIGN}", "-").strip().lstrip("([").rstrip(")]")
    words = [word.strip() for word in inside.split(",")]
    return words if all(re.fullmatch(number, word) for word in words) else []


def _place(text: str) -> tuple[float, ...]:
    if len(words := _words(text, _REAL)) not in (2, 3):
        raise argparse.ArgumentTypeError(
            f"expected a row and a column such as 3,4, or with --world a point such as -1.5,2, not {text!r}"
        )
    return tuple(int(word) if re.fullmatch(_WHOLE, word) else float(word) for word in words)


def _amount(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a finite number of at least 0, not {text!r}")
