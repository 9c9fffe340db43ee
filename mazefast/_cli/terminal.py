"""What all commands share in talking to the user: exit statuses, messages, tables and progress bars."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from .._base.advice import as_flags

if TYPE_CHECKING:
    from rich.console import Console

SOLVED, NO_ROUTE, BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 0, 1, 2, 130, 141


def printable(text: str) -> str:
    """`text` with control characters and undecodable bytes spelled out, so that a terminal cannot act on them."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(message: str) -> None:
    """One line on stderr, with any option that it names spelled as a flag."""
    print(printable(as_flags(message)), file=sys.stderr)


def say_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"mazefast: note: {note}")


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def console(stream: TextIO) -> "Console":
    """A rich console that reads no markup in what it prints. Pass users' text through `printable` first."""
    from rich.console import Console

    return Console(
        file=stream,
        force_terminal=stream.isatty(),
        color_system="auto" if has_colour(stream) else None,
        width=None if stream.isatty() else 10_000,
        markup=False,
        emoji=False,
        highlight=False,
    )


class Columns:
    """The lines of a table that is printed as it grows. A width below 0 aligns to the right, and 0 hides a column."""

    def __init__(self, widths: Mapping[str, int]):
        self._widths = widths
        self.heading = self.line(*widths)

    def line(self, *texts: str) -> str:
        from rich.cells import cell_len

        pairs = zip(texts, self._widths.values(), strict=True)
        padded = ((text, " " * (abs(width) - cell_len(text)), width) for text, width in pairs if width)
        return "  ".join(text + blanks if width > 0 else blanks + text for text, blanks, width in padded)


@contextmanager
def progress(unit: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A bar on stderr with the rate and the time left, if that is a terminal. Call the result with each count done."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich import progress as bars
    from rich.text import Text

    class Rate(bars.ProgressColumn):
        def render(self, task: bars.Task) -> Text:
            return Text(f"{task.speed or 0:,.1f} {unit}/s")

    columns = bars.BarColumn(), bars.MofNCompleteColumn(), Rate(), bars.TimeRemainingColumn()
    bar = bars.Progress(*columns, console=console(sys.stderr), transient=True, redirect_stdout=sys.stdout.isatty())
    try:
        with suppress(RuntimeError):  # if the system will start no more threads, the bar stands still
            bar.start()
        task = bar.add_task(unit, total=total)
        yield lambda done: bar.advance(task, done)
    finally:
        bar.stop()
