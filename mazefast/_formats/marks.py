"""Picks the start and the goal among the characters of a maze."""

from typing import NamedTuple

import numpy as np

from .._search.single import distances
from .._types import Cell, WallBytes
from .infer.endpoints import MARK_PAIRS, End, Ends, Unknown
from .text import quoted
from .ascii.alphabet import PACMAN_WALL, Alphabet
from .ascii.glyphs import Glyphs

MOST_MARKS = 10_000  # a commoner letter is ground


class Marks(NamedTuple):
    starts: list[Cell]
    goals: list[Cell]
    start_doubt: Unknown | None = None
    goal_doubt: Unknown | None = None

    def ends(self, walls: WallBytes) -> Ends:
        start: End = self.start_doubt or next(iter(self.starts), Unknown("the file marks only a goal"))
        if self.goal_doubt or len(self.goals) < 2:
            return start, self.goal_doubt or next(iter(self.goals), Unknown("the file marks only a start"))
        if isinstance(start, Unknown):
            return start, Unknown(f"the file marks {len(self.goals)} goals, and no start to be nearest to")
        steps = distances(walls, start)[tuple(np.transpose(self.goals))]
        return start, self.goals[steps.view(np.uint32).argmin()]  # unsigned, an unreached -1 is the farthest


def find_marks(glyphs: Glyphs, alphabet: Alphabet) -> Marks | None:
    counts = glyphs.counts
    present = {c for c in counts if c not in alphabet.walls and c != alphabet.floor and counts[c] <= MOST_MARKS}
    if PACMAN_WALL in alphabet.walls:
        present -= {"G", "g"}
    # A lone dot is the goal of a P, even where it is the only floor.
    lone_dot = "." if counts.get(".") == 1 and "." not in alphabet.walls else ""

    def found(letters: str) -> list[str]:
        """The capitals among these letters, or else the small ones."""
        return [c for c in letters if c in present] or [c for c in letters.lower() if c in present]

    pairs = [(found(start), found(goals) or list(lone_dot * (start == "P"))) for start, goals in MARK_PAIRS.items()]
    starts, goals = next(
        (pair for test in (all, _has_start, any) for pair in pairs if test(pair) and pair != ([], ["."])), ([], [])
    )
    if not starts and not goals:
        return None
    start_cells = [cell for c in starts for cell in glyphs.cells(c)]
    start_doubt = Unknown(f"{quoted(starts[0])} marks {len(start_cells)} cells") if len(start_cells) > 1 else None
    goal_doubt = Unknown(f"{quoted(goals[0])} and {quoted(goals[1])} could each mark it") if len(goals) > 1 else None
    return Marks(start_cells, [cell for c in goals for cell in glyphs.cells(c)], start_doubt, goal_doubt)


def _has_start(pair: tuple[list[str], list[str]]) -> bool:
    return bool(pair[0])
