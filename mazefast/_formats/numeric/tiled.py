"""`tiled`: a tile layer of a map from the Tiled editor, in XML (`.tmx`) or JSON (`.tmj`). A value is a tile's GID."""

import base64
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.errors import FormatError
from ..archive import refusing_damage
from ..objects import DEEPEST, LONGEST, parsed
from ..plain import BITS
from ..request import Request
from ..selection import Choice, choose
from ..source import most_inflated
from ..table import Symbol, Table
from ..text import quoted

TILE_BITS = (1 << 28) - 1  # the four above them say how the tile is flipped
MOST_TAGS = 1 << 19


def parse(text: bytes, request: Request) -> Table:
    with refusing_damage("Tiled map"):
        document = _from_xml(text) if text.lstrip().startswith(b"<") else parsed(text)
        if not (layers := list(_tile_layers(document, 0))):
            raise FormatError("the Tiled map has no tile layer")
        choices = [
            Choice(str(layer.get("name", "")), f"{layer.get('height')} x {layer.get('width')}") for layer in layers
        ]
        layer = layers[choose(choices, request)]
        if "chunks" in layer:
            raise FormatError("an infinite Tiled map has no edges; untick Infinite in the map's properties")
        rows, cols = int(layer["height"]), int(layer["width"])
        request.check_size(rows, cols)
        tiles = _tiles(layer, rows * cols, most_inflated(len(text)) // 4) & TILE_BITS
    if tiles.shape != (rows * cols,):
        raise FormatError(f"the layer is {rows} x {cols}, and it has {tiles.size:,} tiles")
    table = Table("tiled", "numbers", tiles.reshape(rows, cols), hexagonal=_layout(document, request))
    if not request.costs:
        numbers, counts = np.unique(np.append(tiles, np.arange(2, dtype=np.uint32)), return_counts=True)
        if len(numbers) <= 256:
            table.values = numbers.searchsorted(table.values).astype(np.uint8)
            table.symbols = [*BITS, *map(Symbol, numbers[2:].astype(float).tolist(), counts[2:].tolist())]
        elif request.wall is None:
            raise FormatError(f"the layer has {len(numbers):,} kinds of tile; list those that are walls with `wall=`")
    return table


def _from_xml(text: bytes) -> dict[str, Any]:
    """The map as its JSON would be."""
    from xml.etree import ElementTree

    if len(text) > LONGEST or text.count(b"<") > MOST_TAGS or b"<!ENTITY" in text:
        raise FormatError(f"a .tmx has at most {LONGEST:,} bytes and {MOST_TAGS:,} tags, and declares no entities")
    root, layers = ElementTree.fromstring(text.decode(errors="replace").strip()), []
    for layer in root.iter("layer"):
        if (data := layer.find("data")) is not None:
            tiles = data.text if data.get("encoding") else [int(tile.get("gid", 0)) for tile in data]
            key = "data" if data.find("chunk") is None else "chunks"
            layers.append({**root.attrib, **layer.attrib, **data.attrib, "type": "tilelayer", key: tiles})
    return {**root.attrib, "layers": layers}


def _tile_layers(group: Mapping[str, Any], depth: int) -> Iterator[Mapping[str, Any]]:
    for layer in group.get("layers", ()) if depth < DEEPEST else ():
        yield from [layer] if layer.get("type") == "tilelayer" else _tile_layers(layer, depth + 1)


def _tiles(layer: Mapping[str, Any], count: int, most: int) -> NDArray[np.uint32]:
    data, compression = layer["data"], layer.get("compression")
    if layer.get("encoding") != "base64":
        if isinstance(data, str):
            data = np.loadtxt([" ".join(data.splitlines())], np.uint32, delimiter=",", ndmin=1)
        return np.asarray(data, np.uint32)
    packed = base64.b64decode(data)
    if compression in ("zlib", "gzip"):
        if 4 * count > most:
            raise FormatError(f"the layer inflates past {most:,} bytes; save it uncompressed")
        packed = zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(packed, 4 * count + 4)
    elif compression:
        raise FormatError(f"the layer is compressed with {quoted(str(compression))}; save it with zlib, or as CSV")
    return np.frombuffer(packed, "<u4")


def _layout(document: Mapping[str, Any], request: Request) -> str | None:
    orientation = document.get("orientation")
    if orientation == "staggered":
        raise FormatError("the map is staggered, so the tiles beside each other in a row are no neighbours")
    if orientation != "hexagonal":
        return None
    index = "even" if document.get("staggerindex") == "even" else "odd"
    layout = f"{index}-{'q' if document.get('staggeraxis') == 'x' else 'r'}"
    request.note("cell shape", f"the tiles are hexagons, laid out as {layout}", "")
    return layout
