"""The one ordered list of passes, which makes a Maze or a Volume of any `Table`."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from .._base.errors import FormatError
from .._values.maze import Maze, Volume
from .reading import Reading
from .request import Request
from .table import Table


class Pass(NamedTuple):
    """A function that changes a reading, and notes what it inferred. It is imported when a table needs it."""

    function: str
    kinds: str  # of table
    infers: bool = True  # if not, it only applies the format's rules and the caller's options, and `literal` keeps it


PASSES = (
    Pass("ascii.layout.expand_tabs", "characters"),
    Pass("ascii.layout.restore_first_indent", "characters"),
    Pass("ascii.layout.blank_labels", "characters"),
    Pass("ascii.layout.refuse_rules", "characters"),
    Pass("ascii.layout.judge_empty_lines", "characters"),
    Pass("ascii.cell_widths.reduce_drawing", "characters"),
    Pass("ascii.alphabet.guess_walls", "characters"),
    Pass("ascii.alphabet.find_walls", "characters", infers=False),
    Pass("ascii.cell_widths.join_pairs", "characters"),
    Pass("ascii.alphabet.find_marks", "characters", infers=False),
    Pass("ascii.alphabet.report_others", "characters"),
    Pass("ascii.captions.read_captions", "characters"),
    Pass("numeric.values.heed_legend", "numbers"),
    Pass("numeric.values.find_walls", "numbers shades costs volume", infers=False),
    Pass("numeric.values.check_polarity", "numbers"),
    Pass("image.tones.find_walls", "pixels", infers=False),
    Pass("image.tones.find_outer_wall", "pixels"),
    Pass("image.polarity.check_polarity", "pixels"),
    Pass("image.ends.close_outside", "pixels"),
    Pass("ascii.outside.close_outside", "characters"),
    Pass("infer.ends.find_gaps", "numbers rooms"),
    Pass("infer.ends.choose_ends", "numbers characters rooms costs", infers=False),
)
# The kinds whose passes keep more than any reading has.
_READINGS = {"characters": "ascii.page.Page", "pixels": "image.tones.Picture"}


def grid_of(table: Table, request: Request) -> Maze | Volume:
    kind, shape = table.kind, table.values.shape
    if len(shape) != (request.dimensions or len(shape)):
        advice = "load reads a 2-D maze" if len(shape) == 2 else "use load_volume"
        raise FormatError(f"expected a {request.dimensions}-D grid, and this is a {len(shape)}-D one; {advice}")
    if kind == "saved":
        return table.source  # type: ignore[no-any-return]
    if not 0 < table.values.size <= request.max_cells and kind != "characters":  # of which a cell may take several
        request.check_size(*shape)
    is_volume = len(shape) == 3
    start, passes = _plan(
        "costs" if request.costs else "volume" if is_volume and kind == "numbers" else kind, request.literal
    )
    reading = start(table, request)
    for step in passes:
        step(reading)
    return reading.volume() if is_volume else reading.maze()


@cache
def _plan(kind: str, literal: bool) -> tuple[type[Reading], list[Callable[[Reading], None]]]:
    names = [name for name, kinds, infers in PASSES if kind in kinds.split() and not (literal and infers)]
    return imported(_READINGS[kind]) if kind in _READINGS else Reading, list(map(imported, names))


@cache
def imported(name: str) -> Any:
    """A member of one of the readers, which are imported only when a file needs them."""
    module, _, member = name.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), member)
