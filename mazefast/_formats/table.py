"""`Table`: what every parser gives. It holds a file's values as they are stored, and what the file declares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

from .._base.errors import FormatError
from .._base.types import Cell
from .._values.frame import Frame

# What the values are, which picks the passes that read them.
Kind: TypeAlias = Literal[
    "numbers",  # in an array, non-zero is a wall; in a text, 1 is
    "characters",
    "pixels",  # `source` has them
    "shades",  # of a scan in three dimensions, whose darker half is wall
    "rooms",  # as 1s and 0s, with the room (r, c) at (2r + 1, 2c + 1)
    "walls",  # as 1s and 0s, since the format defines them
    "saved",  # `source` is the whole Maze or Volume
]
Value: TypeAlias = float | str


class Unknown(NamedTuple):
    """An endpoint that a file hints at but does not settle."""

    cause: str


End: TypeAlias = Cell | Unknown | None
Ends: TypeAlias = tuple[End, End]


class Statement(NamedTuple):
    """What a file says beside its grid: two numbers for an endpoint, or that 0 is the wall."""

    subject: str  # "start", "goal", "" for either, or "wall"
    numbers: tuple[int, int]
    source: str  # as a message puts it
    order: str = ""  # "row, col" or "either" for data; "" for a caption, which is never taken at its word


class Symbol(NamedTuple):
    """One way in which a text writes a cell."""

    value: Value
    uses: int = 0  # not counted for a plain 0 or 1
    error: Callable[[str], FormatError] = FormatError  # at its first use


@dataclass(slots=True, eq=False, repr=False)
class Table:
    format: str
    kind: Kind
    values: NDArray[Any]  # in two or three dimensions
    symbols: Sequence[Symbol] = ()  # if there are any, each value is an index of them; the first two are 0 and 1
    no_data: NDArray[np.bool_] | None = None
    frame: Frame | None = None
    hexagonal: str | None = None  # as `Moves` names the layouts
    ends: Ends | None = None  # if the format has a place for them
    costs: NDArray[Any] | None = None  # that stand beside the walls
    statements: Sequence[Statement] = ()
    refusal: FormatError | None = None  # why the endpoints must be given
    source: Any = None  # what the passes need beyond the values: the lines of a text, or Pillow's image

    @property
    def masked_values(self) -> NDArray[Any]:
        return self.values if self.no_data is None else np.ma.masked_array(self.values, self.no_data)


def is_cell(end: End) -> TypeGuard[Cell]:
    return type(end) is tuple
