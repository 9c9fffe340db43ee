"""Picks one grid of a file that holds several: parts of a text, sheets, arrays or keys."""

from collections.abc import Sequence
from typing import NamedTuple

from .._base.advice import option
from .._base.errors import FormatError
from .request import SELECT, Request
from .text import counted, quoted

MOST_LISTED = 6


class Choice(NamedTuple):
    name: str  # of a sheet, an array, a key or a variable; "" if it has none
    facts: str  # its place or its size

    def __str__(self) -> str:
        return f"{quoted(self.name)} ({self.facts})" if self.name else self.facts


def choose(choices: Sequence[Choice], request: Request) -> int:
    """The index of the grid that `select` names, or of the only one. A name comes before a number."""
    select = request.select
    if select is None and len(choices) == 1:
        return 0
    named = [at for at, choice in enumerate(choices) if choice.name and choice.name == select]
    if len(named) == 1:
        return named[0]
    if 1 <= (number := number_of(select)) <= len(choices):
        return number - 1
    listed = "; ".join(f"{at}: {choice}" for at, choice in enumerate(choices[:MOST_LISTED], 1))
    holds = f"the file holds {counted(len(choices), 'grid')}: {listed}" + "; ..." * (len(choices) > MOST_LISTED)
    if select is None:
        raise FormatError(f"{holds}; pick one with {SELECT}")
    raise FormatError(f"{option('select', select)} names {'several' if named else 'none'}, and {holds}")


def number_of(select: int | str | None) -> int:
    """`select` as a number from 1, or 0."""
    if isinstance(select, str):
        return int(select) if select.isdecimal() and len(select) < 19 else 0
    return select or 0
