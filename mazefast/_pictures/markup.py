"""What the SVG and HTML pictures share."""

import html
from pathlib import Path
from string import Template

from . import palette
from .scene import Scene

_CSS_INKS = {
    "wall": palette.WALL,
    "floor": palette.FLOOR,
    "route": palette.ROUTE,
    "start": palette.START,
    "goal": palette.GOAL,
}
CSS_COLOURS = ";".join(f"--{name}:{palette.css(ink)}" for name, ink in _CSS_INKS.items())


def title_of(scene: Scene) -> str:
    """The title as markup. What XML or UTF-8 cannot hold, such as a file name's stray bytes, becomes U+FFFD."""
    return html.escape("".join(c if c.isprintable() else "\ufffd" for c in scene.title or "Maze"))


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def page(scene: Scene, body: str) -> str:
    """A whole HTML file."""
    return Template(asset("page.html")).substitute(title=title_of(scene), body=body)
