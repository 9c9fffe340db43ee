"""Large pictures are made a strip at a time, where NumPy would otherwise need many bytes for each cell."""

from collections.abc import Iterator

STRIP_CELLS = 1 << 19


def strips(shape: tuple[int, ...], multiple: int = 1) -> Iterator[slice]:
    """The rows of a grid, a `multiple` at a time, in strips that fit the cache."""
    height = max(1, STRIP_CELLS // (shape[1] * multiple)) * multiple
    return (slice(top, min(top + height, shape[0])) for top in range(0, shape[0], height))
