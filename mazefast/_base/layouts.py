"""The versions of pickles. A state that is a dict gains the key "layout" when its meaning first changes."""

from typing import Any

from .errors import MazeError


def check_layout(value: object, layout: int, newest: int = 1) -> None:
    if layout > newest:
        raise MazeError(f"this {type(value).__name__} was pickled in layout {layout}, which needs a newer mazefast")


def checked_state(value: object, state: dict[str, Any]) -> dict[str, Any]:
    """The state without its layout, which is 1 if it names none."""
    check_layout(value, state.get("layout", 1))
    return {name: each for name, each in state.items() if name != "layout"}


class Versioned:
    """For a class that pickles its `__dict__`."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(checked_state(self, state))
