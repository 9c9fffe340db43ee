"""Writes walls as rows of characters, a bounded piece at a time."""

from collections.abc import Iterator, Mapping

import numpy as np

from .._base.types import Cell, WallBytes

PIECE = 1 << 21  # cells


def rows_as_text(
    walls: WallBytes,
    letters: bytes,
    *,
    between: bytes = b"",
    before: bytes = b"",
    after: bytes = b"\n",
    marks: Mapping[Cell, int] | None = None,
) -> Iterator[bytes]:
    """`letters` are those of an open cell and a wall. `between` cells is at most one byte; the others frame a row."""
    rows, cols = walls.shape
    step, band = 1 + len(between), max(1, PIECE // cols)
    for top in range(0, rows, band):
        for left in range(0, cols, PIECE):
            piece = walls[top : top + band, left : left + PIECE]
            head, tail = b"" if left else before, between if left + PIECE < cols else after
            row = head + (b"?" + between) * (piece.shape[1] - 1) + b"?" + tail
            text = np.tile(np.frombuffer(row, np.uint8), (len(piece), 1))
            cells = text[:, len(head) :: step][:, : piece.shape[1]]
            cells[:] = piece * np.uint8((letters[1] - letters[0]) % 256) + np.uint8(letters[0])
            for (mark_row, mark_col), letter in (marks or {}).items():
                if top <= mark_row < top + band and left <= mark_col < left + PIECE:
                    cells[mark_row - top, mark_col - left] = letter
            yield text.tobytes()
