"""The flags that say which route to look for, in `solve` and `batch`."""

import argparse
import math
import re
from contextlib import suppress

from .._base.errors import MazeError
from .._values.moves import CORNER_RULES, Moves

_WHOLE = r"[-+]?[0-9]{1,30}"
_REAL = r"[-+]?(?:[0-9]{1,30}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"


def add_search_flags(parser: argparse.ArgumentParser, *, any_place: bool = False) -> "argparse._ArgumentGroup":
    """With `any_place`, --start and --goal also take a point of the world or a cell of a volume."""
    flags, place = parser.add_argument_group("search"), _place if any_place else _cell
    others = "; L,R,C in a volume; X,Y with --world" * any_place
    flags.add_argument(
        "--start", type=place, metavar="R,C", help=f"row and column, from 0{others} (default: the maze's own)"
    )
    flags.add_argument("--goal", type=place, metavar="R,C", help="likewise")
    flags.add_argument(
        "--farthest",
        action="store_true",
        help="join two far-apart cells of the largest region, or --start or --goal and the cell farthest from it",
    )
    flags.add_argument("--diagonal", action="store_true", help="allow diagonal steps")
    flags.add_argument(
        "--corners",
        choices=CORNER_RULES,
        metavar="RULE",
        help="of the two cells beside a diagonal step, avoid needs both open, touch one, cut neither (default: avoid)",
    )
    flags.add_argument("--radius", type=_radius, metavar="R", help="keep more than R cells from the centre of any wall")
    return flags


def moves_of(args: argparse.Namespace) -> Moves:
    if args.corners not in (None, "avoid") and not args.diagonal:
        raise MazeError(f"--corners {args.corners} is a rule for diagonal steps, so it needs --diagonal")
    return Moves(diagonal=args.diagonal, corners=args.corners or "avoid")


def _words(text: str, number: str) -> list[str]:
    """The numbers of 3,4 and also of (3, 4) or [3, 4], as the outputs spell them; none if any does not match."""
    inside = text.replace("\N{MINUS SIGN}", "-").strip().lstrip("([").rstrip(")]")
    words = [word.strip() for word in inside.split(",")]
    return words if all(re.fullmatch(number, word) for word in words) else []


def _cell(text: str) -> tuple[int, ...]:
    if len(words := _words(text, _WHOLE)) != 2:
        raise argparse.ArgumentTypeError(f"expected a row and a column such as 3,4, not {text!r}")
    return tuple(map(int, words))


def _place(text: str) -> tuple[float, ...]:
    if len(words := _words(text, _REAL)) not in (2, 3):
        raise argparse.ArgumentTypeError(
            f"expected a row and a column such as 3,4, or with --world a point such as -1.5,2, not {text!r}"
        )
    return tuple(int(word) if re.fullmatch(_WHOLE, word) else float(word) for word in words)


def _radius(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a finite number of at least 0, not {text!r}")
