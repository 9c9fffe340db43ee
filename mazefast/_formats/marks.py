"""The `marks` pass: which letters are the start and the goal."""

from collections.abc import Callable, Container
from typing import NamedTuple

from .._types import Cell
from .text import quoted

# The mark of a start, and those of its goal. Either case will do, and an earlier pair comes before a later one.
MARK_PAIRS = ("S", "EGFT"), ("A", "B"), ("P", "G"), ("^", "E"), ("🚩", "🏁"), ("P", "E")
MARK_LETTERS = frozenset(c for start, goals in MARK_PAIRS for c in start + goals + (start + goals).lower())
MOST_MARKS = 10_000  # a commoner letter is ground


class Marks(NamedTuple):
    starts: list[Cell]
    goals: list[Cell]
    letters: str = ""
    start_doubt: str = ""  # why the marks do not settle it
    goal_doubt: str = ""


def find_marks(present: Container[str], cells_of: Callable[[str], list[Cell]]) -> Marks | None:
    """The first pair that is `present`, else a lone start, else a lone goal. A dot, if present, is a goal for P."""

    def found(letters: str) -> list[str]:
        """The capitals among these letters, or else the small ones."""
        return [c for c in letters if c in present] or [c for c in letters.lower() if c in present]

    pairs = [(found(start), found(goals)) for start, goals in MARK_PAIRS]
    if found("P") and not found("G") and "." in present:
        pairs[2] = found("P"), ["."]
    starts, goals = next((pair for test in (all, _has_start, any) for pair in pairs if test(pair)), ([], []))
    if not starts and not goals:
        return None
    start_cells, goal_cells = ([cell for c in letters for cell in cells_of(c)] for letters in (starts, goals))
    return Marks(
        start_cells,
        goal_cells,
        "".join(starts + goals),
        f"{quoted(starts[0])} marks {len(start_cells):,} cells" if len(start_cells) > 1 else "",
        f"{quoted(goals[0])} and {quoted(goals[1])} could each mark it" if len(goals) > 1 else "",
    )


def _has_start(pair: tuple[list[str], list[str]]) -> bool:
    return bool(pair[0])
