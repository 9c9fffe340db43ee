"""The HTML table: every cell of the board with a label, and the route in white on red."""

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from . import inks, raster
from .markup import CSS_COLOURS, asset, page, title_of
from .scene import Scene

MAX_TABLE_CELLS = 100_000
_LIGHT_TEXT_FROM = inks.NEAREST + inks.HEAT_LEVELS * 4 // 5  # the ink at which white reads better than dark


def fits_table(shape: tuple[int, ...]) -> bool:
    return shape[0] * shape[1] <= MAX_TABLE_CELLS


def table_page(scene: Scene) -> str:
    return page(scene, table(scene))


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
    side = f"{scene.scale}px" if scene.scale else f"{max(3, *map(len, labels.flat)) + 1.5}ch"
    return (
        f'<style>\n{asset("table.css")}</style>\n<table class="mazefast" style="{CSS_COLOURS};--side:{side}">\n'
        f"<caption><b>{title_of(scene)}</b> {scene.summary()}. {meaning}.</caption>\n{rows}\n</table>"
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
    field = scene.flooded().field
    if field is None:
        raise MazeError("step labels need a route, a field or a maze with a start")
    reached = (field >= 0) & (scene.walls == 0)
    if field.dtype == np.int32:
        labels[reached] = field[reached].astype(str)
        return "Each cell is labelled with its distance in steps", labels
    labels[reached] = [f"{distance:.2f}".rstrip("0").rstrip(".") for distance in field[reached].tolist()]
    return "Each cell is labelled with its distance", labels


def _opening_tags(scene: Scene) -> NDArray[np.object_]:
    by_ink = np.full(256, "<td>", object)
    by_ink[inks.WALL] = '<td class="wall">'
    by_ink[inks.NEAREST :] = [
        f'<td class="{"far" if ink >= _LIGHT_TEXT_FROM else "near"}" style="background:{inks.css(ink)}">'
        for ink in range(inks.NEAREST, 256)
    ]
    tags: NDArray[np.object_] = by_ink[raster.ground(scene)]
    if scene.route is not None:
        tags[tuple(scene.route.cells.T)] = '<td class="route">'
    for cell, name in (scene.start, "start"), (scene.goal, "goal"):
        if cell is not None:
            tags[cell] = f'<td class="{"route " * (scene.route is not None)}{name}" title="{name}">'
    return tags
