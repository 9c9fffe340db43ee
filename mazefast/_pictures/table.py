"""The HTML table: every cell of the board with a label, and the route in white on red."""

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from . import palette, raster
from .links import DOWN, RIGHT, links_of
from .markup import CSS_COLOURS, asset, escaped, page
from .scene import Scene

MAX_TABLE_CELLS = 50_000
_LIGHT_TEXT_FROM = palette.NEAREST + palette.HEAT_LEVELS * 4 // 5  # the colour at which white reads better than dark


def fits_table(shape: tuple[int, ...]) -> bool:
    return shape[0] * shape[1] <= MAX_TABLE_CELLS


def table_page(scene: Scene) -> str:
    return page(scene.title, table(scene))


def table(scene: Scene) -> str:
    """The table with its styles, fit to stand inside another page."""
    if not fits_table(scene.shape):
        raise MazeError(
            f"a {scene.shape[0]} x {scene.shape[1]} table is too big for a browser (over {MAX_TABLE_CELLS:,} cells); "
            "leave out the labels to get the zoomable viewer, or save a .png"
        )
    meaning, labels = _labels(scene)
    cells = _opening_tags(scene) + labels + "</td>"
    rows = "\n".join(f"<tr>{''.join(row)}</tr>" for row in cells)
    sizes = f"--rows:{scene.shape[0]};--cols:{scene.shape[1]};--letters:{max(3, *map(len, labels.ravel().tolist()))}"
    sizes += f";--scale:{scene.scale}px" * bool(scene.scale)
    return (
        f'<style>\n{asset("table.css")}</style>\n<table class="mazefast" style="{CSS_COLOURS};{sizes}">\n'
        f"<caption><b>{escaped(scene.title)}</b> {scene.summary()}. {meaning}.</caption>\n{rows}\n</table>"
    )


def _labels(scene: Scene) -> tuple[str, NDArray[np.object_]]:
    """What the labels mean, and the label of each cell."""
    if scene.labels != "steps":
        rows, cols = (numbers.astype(str).astype(object) for numbers in np.indices(scene.shape, sparse=True))
        if scene.labels == "xy":
            return "Each cell is labelled x,y", cols + "," + rows
        return "Each cell is labelled row,col", rows + "," + cols
    labels = np.full(scene.shape, "", object)
    if scene.field is None and scene.route is not None:
        labels[tuple(scene.route.cells.T)] = np.arange(len(scene.route)).astype(str)
        return "Each cell of the route is labelled with its step number", labels
    field = scene.with_field().field
    if field is None:
        advice = ", and for these costs by direction also their `moves=`" * bool(scene.step_costs)
        raise MazeError(f"step labels need a route, a field or a maze with a start{advice}")
    reached = (field >= 0) & (scene.walls == 0)
    if field.dtype == np.int32:
        labels[reached] = field[reached].astype(str)
        return "Each cell is labelled with its distance in steps", labels
    labels[reached] = [f"{distance:.2f}".rstrip("0").rstrip(".") for distance in field[reached].tolist()]
    return "Each cell is labelled with its distance", labels


def _opening_tags(scene: Scene) -> NDArray[np.object_]:
    ground, links = raster.ground(scene), links_of(scene)
    on_route = links != 0
    heated = (ground >= palette.NEAREST) & ~on_route
    classes, styles = np.full(scene.shape, "", object), np.full(scene.shape, "", object)
    styles[heated] = np.array([f' style="background:{palette.css(colour)}"' for colour in range(256)], object)[
        ground[heated]
    ]
    classes[ground == palette.WALL] = " wall"
    classes[heated] = np.where(ground[heated] < _LIGHT_TEXT_FROM, " near", " far")
    classes[on_route] = " route"
    # Where the route brushes past itself, a line parts the two cells.
    classes[:, :-1][on_route[:, :-1] & on_route[:, 1:] & (links[:, :-1] & RIGHT == 0)] += " cut-right"
    classes[:-1][on_route[:-1] & on_route[1:] & (links[:-1] & DOWN == 0)] += " cut-below"
    for cell, name in (scene.start, " start"), (scene.goal, " goal"):
        if cell is not None:
            classes[cell] += name
    named = classes != ""
    classes[named] = [f' class="{names[1:]}"' for names in classes[named]]
    tags: NDArray[np.object_] = "<td" + classes + styles + ">"
    return tags
