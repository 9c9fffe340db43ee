"""Large pictures are made a strip at a time."""

from collections.abc import Iterable, Iterator

STRIP_CELLS = 1 << 19


def strips(shape: tuple[int, ...], multiple: int = 1) -> Iterator[slice]:
    """The rows of a grid, a `multiple` at a time, in strips that fit the cache and give Ctrl-C a turn between them."""
    height = max(1, STRIP_CELLS // (shape[1] * multiple)) * multiple
    return (slice(top, min(top + height, shape[0])) for top in range(0, shape[0], height))


def joined(pieces: Iterable[str]) -> str:
    """As `"".join`, which on a huge picture would keep Ctrl-C waiting. CPython grows the string in place."""
    whole = ""
    for piece in pieces:
        whole += piece
    return whole
