"""A grid of characters held as one byte a cell, whatever the alphabet."""

from collections.abc import Iterable

import numpy as np

from ..._base.errors import FormatError
from ..._base.types import Cell, WallBytes
from ..._native import tuned
from ..request import Request

ASCII = "".join(map(chr, range(128)))
BLANK = ord(" ")
CHARACTERS_A_CELL = 8  # the most that a drawing takes
_OTHER_BLANKS = "\N{NO-BREAK SPACE}\N{EN SPACE}\N{EM SPACE}\N{FIGURE SPACE}\N{BRAILLE PATTERN BLANK}"


def narrowed(body: bytes | memoryview) -> tuple[bytes | memoryview, str]:
    """UTF-8 as one byte a character, and the character that each byte stands for."""
    out = np.empty(len(body), np.uint8)
    result = tuned.formats.narrow(body, out)
    if result is None:
        raise FormatError("the text has over 128 different characters beyond ASCII, so it is no maze")
    length, sequences = result
    alphabet = ASCII + "".join(sequence.decode(errors="replace")[-1] for sequence in sequences)
    text: bytes | memoryview = out[:length].data
    if blanks := bytes(code for code, character in enumerate(alphabet) if character in _OTHER_BLANKS):
        text = bytes(text).translate(bytes.maketrans(blanks, b" " * len(blanks)))
    return text, alphabet


def lay_out(body: bytes | memoryview, request: Request) -> WallBytes:
    """Lines as rows, padded with blanks; a view, where they need none."""
    rows, shortest, cols, stride = tuned.formats.measure(body)
    if not 0 < rows * cols <= CHARACTERS_A_CELL * request.max_cells:
        request.check_size(rows, cols)
    if shortest == cols and stride:
        return np.ndarray((rows, cols), np.uint8, body, strides=(stride, 1))
    if rows * cols > max(64 * len(body), 1 << 24):
        raise FormatError("the lines differ too much in length to be the rows of a maze")
    grid = np.empty((rows, cols), np.uint8)
    tuned.formats.pad(body, grid)
    return grid


def select(grid: WallBytes, chosen: bytes) -> WallBytes:
    """A new grid that is 1 where this one has any of the chosen bytes."""
    out = np.empty(grid.shape, np.uint8)
    tuned.formats.select(grid, chosen, out)
    return out


class Glyphs:
    """The grid, and how often each character occurs in it."""

    def __init__(self, grid: WallBytes, alphabet: str):
        self.grid = grid if grid.strides[1] == 1 else np.ascontiguousarray(grid)
        self.alphabet = alphabet
        counts, places = tuned.formats.census(self.grid)
        self.counts: dict[str, int] = {alphabet[code]: count for code, count in counts.items()}
        self._places: dict[str, int] = {alphabet[code]: place for code, place in places.items()}

    def codes(self, characters: Iterable[str]) -> bytes:
        return bytes([self.alphabet.index(character) for character in characters if character in self.counts])

    def mask(self, characters: Iterable[str]) -> WallBytes:
        return select(self.grid, self.codes(characters))

    def cells(self, character: str) -> list[Cell]:
        """Where a character stands, in reading order."""
        once = self.counts[character] == 1
        places = [self._places[character]] if once else np.flatnonzero(self.mask(character).view(bool)).tolist()
        return [divmod(place, self.grid.shape[1]) for place in places]
