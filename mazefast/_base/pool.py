"""The pool of scratch space, by which searches reuse what earlier ones prepared and no two threads share any."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Scratch = TypeVar("Scratch")


class ScratchPool(Generic[Scratch]):
    """Lends out what `make(*arguments)` makes. A list's `pop` and `append` are atomic, so it needs no lock."""

    __slots__ = ("_arguments", "_idle", "_make")

    def __init__(self, make: Callable[..., Scratch], *arguments: Any):
        self._make, self._arguments = make, arguments
        self._idle: list[Scratch] = []

    def borrow(self) -> Scratch:
        if self._idle:
            try:
                return self._idle.pop()
            except IndexError:  # another thread took the last
                pass
        return self._make(*self._arguments)

    def give_back(self, scratch: Scratch) -> None:
        """Only after a search that has ended normally: one that raised may have left it in any state."""
        self._idle.append(scratch)
