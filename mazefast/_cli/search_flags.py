"""The flags that say which route to look for, in `solve` and `batch`."""

import argparse
import re

from .._types import Cell


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    flags = parser.add_argument_group("search")
    flags.add_argument("--start", type=_cell, metavar="R,C", help="row and column, from 0 (default: the maze's own)")
    flags.add_argument("--goal", type=_cell, metavar="R,C", help="likewise")
    flags.add_argument(
        "--farthest",
        action="store_true",
        help="join two far-apart cells of the largest region, or --start or --goal and the cell farthest from it",
    )
    flags.add_argument("--diagonal", action="store_true", help="allow diagonal steps that cut no corner")


def _cell(text: str) -> Cell:
    """3,4 and also (3, 4) or [3, 4], as the outputs spell a cell."""
    match = re.fullmatch(r"\s*[(\[]?\s*(-?[0-9]{1,30})\s*,\s*(-?[0-9]{1,30})\s*[)\]]?\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"expected a row and a column such as 3,4, not {text!r}")
    return int(match[1]), int(match[2])
