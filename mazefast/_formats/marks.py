"""The `marks` pass: which letters are the start and the goal."""

from collections.abc import Callable, Mapping

from .._base.types import Cell
from .reading import Marks
from .text import quoted

# The mark of a start, and those of its goal. Either case will do, and an earlier pair comes before a later one.
MARK_PAIRS = ("S", "EGFT"), ("A", "B"), ("P", "G"), ("^", "E"), ("🚩", "🏁"), ("P", "E")
MARK_LETTERS = frozenset(c for start, goals in MARK_PAIRS for c in start + goals + (start + goals).lower())
MOST_MARKS = 10_000  # a commoner letter is ground


def marks_among(counts: Mapping[str, int], cells_of: Callable[[str], list[Cell]]) -> Marks | None:
    """The first pair among the characters, else a lone start, else a lone goal. A dot among them is a goal for P."""

    def found(letters: str) -> list[str]:
        """The capitals among these letters, or else the small ones."""
        return [c for c in letters if c in present] or [c for c in letters.lower() if c in present]

    if MARK_LETTERS.isdisjoint(counts):
        return None
    present = {c for c, count in counts.items() if count <= MOST_MARKS}
    pairs = [(found(start), found(goals)) for start, goals in MARK_PAIRS]
    if found("P") and not found("G") and "." in present:
        pairs[2] = found("P"), ["."]
    starts, goals = next((pair for test in (all, _has_start, any) for pair in pairs if test(pair)), ([], []))
    if not starts and not goals:
        return None
    rivals = goals
    if len(goals) == 1 and counts[goals[0]] > 1:  # several ghosts or enemies may stand beside the one exit
        rivals = goals + [c for c in "EX" if counts.get(c) == 1]
    start_cells, goal_cells = ([cell for c in letters for cell in cells_of(c)] for letters in (starts, goals))
    places = (f"{quoted(c)} at {cells_of(c)[0]}" if counts[c] == 1 else quoted(c) for c in rivals)
    return Marks(
        start_cells,
        goal_cells,
        "".join(starts + goals),
        f"{quoted(starts[0])} marks {len(start_cells):,} cells" if len(start_cells) > 1 else "",
        f"{' and '.join(places)} could each mark it" if len(rivals) > 1 else "",
    )


def _has_start(pair: tuple[list[str], list[str]]) -> bool:
    return bool(pair[0])
