"""What the SVG and HTML pictures share."""

import html
from pathlib import Path
from string import Template

from . import palette

_CSS_NAMES = {
    "wall": palette.WALL,
    "floor": palette.FLOOR,
    "outline": palette.OUTLINE,
    "route": palette.ROUTE,
    "start": palette.START,
    "goal": palette.GOAL,
}
CSS_COLOURS = ";".join(f"--{name}:{palette.css(colour)}" for name, colour in _CSS_NAMES.items())


def escaped(title: str | None) -> str:
    """The title as markup. What XML or UTF-8 cannot hold, such as a file name's stray bytes, becomes U+FFFD."""
    return html.escape("".join(c if c.isprintable() else "\ufffd" for c in title or "Maze"))


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def page(title: str | None, body: str) -> str:
    """A whole HTML file."""
    return Template(asset("page.html")).substitute(title=escaped(title), body=body)
