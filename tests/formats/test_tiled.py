"""Maps from the Tiled editor."""

import base64
import gzip
import json
import pickle
import zlib

import numpy as np
import pytest

import mazefast
from tests.formats.samples import format_of, loaded, picture, refusal

FLIPPED = 0x80000000 | 0x10000000
TILES = [5, 2, 5, 5, 5, 2 | FLIPPED, 5, 2, 5, 5 | FLIPPED, 5, 5]
RAW = np.array(TILES, "<u4").tobytes()
PICTURE = "S#../.#.#/...G"


def text_of(data):
    return base64.b64encode(data).decode()


def tmx(data, attributes=""):
    layer = f'<layer name="ground" width="4" height="3"><data {attributes}>{data}</data></layer>'
    return f'<?xml version="1.0"?>\n<map orientation="orthogonal" width="4" height="3"><group>{layer}</group></map>\n'


def tmj(layer=(), names=("ground",), **settings):
    layers = [
        {"type": "tilelayer", "name": name, "width": 4, "height": 3, "data": TILES, **dict(layer)} for name in names
    ]
    return json.dumps({"orientation": "orthogonal", "layers": [{"type": "objectgroup"}, *layers], **settings})


MAPS = {
    "CSV": tmx("\n" + ",\n".join(map(str, TILES)) + "\n", 'encoding="csv"'),
    "tags": tmx("".join(f'<tile gid="{tile}"/>' for tile in TILES)),
    "base64": tmx(f"\n  {text_of(RAW)}\n", 'encoding="base64"'),
    "zlib": tmx(text_of(zlib.compress(RAW)), 'encoding="base64" compression="zlib"'),
    "gzip": tmx(text_of(gzip.compress(RAW, mtime=0)), 'encoding="base64" compression="gzip"'),
    "JSON": tmj(),
    "JSON with zlib": tmj({"data": text_of(zlib.compress(RAW)), "encoding": "base64", "compression": "zlib"}),
}


@pytest.mark.parametrize("name", MAPS)
def test_a_layer_is_read_in_each_encoding_without_its_flip_bits(name):
    assert picture(loaded(MAPS[name], wall=2)) == picture(loaded(MAPS[name].encode("utf-16"), wall=2)) == PICTURE
    refusal(MAPS[name], r"5 \(9\) and 2 \(3\): list those that are walls with --wall")


def test_one_of_several_layers_is_selected():
    refusal(tmj(names=("ground", "walls")), "1: 'ground' .*2: 'walls'", wall=2)
    assert picture(loaded(tmj(names=("ground", "walls")), wall=2, select="walls")) == PICTURE
    assert format_of(tmj({"data": [0] * 12})) == "tiled"


@pytest.mark.parametrize(("axis", "index", "layout"), [("y", "odd", "odd-r"), ("x", "even", "even-q")])
def test_hexagons_are_never_solved_as_squares(tmp_path, axis, index, layout):
    maze = loaded(tmj(orientation="hexagonal", staggeraxis=axis, staggerindex=index), wall=2)
    mazefast.save(maze, tmp_path / "a.npz")
    assert maze != loaded(tmj(), wall=2)
    moves = mazefast.Moves(hexagonal=layout)
    for twin in maze, mazefast.Maze(maze), pickle.loads(pickle.dumps(maze)), mazefast.load(tmp_path / "a.npz"):
        assert mazefast.solve(twin, moves=moves) == mazefast.solve(maze.walls, moves=moves)
        for search in mazefast.solve, mazefast.distances, mazefast.components, mazefast.Index:
            with pytest.raises(mazefast.MazeError, match=f"hexagons.*{layout}"):
                search(twin)
    with pytest.raises(mazefast.MazeError, match="hexagon"):
        mazefast.save(maze, tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (tmj(orientation="staggered"), "staggered"),
        (tmj({"chunks": []}), "infinite"),
        (tmj({"data": TILES[1:]}), "3 x 4, and it has 11 tiles"),
        (tmj({"data": "AAAA", "encoding": "base64", "compression": "zstd"}), "'zstd'"),
        (tmj({"data": text_of(zlib.compress(bytes(10**6))), "encoding": "base64", "compression": "zlib"}), "13 tiles"),
        (tmj({"width": 30_000, "height": 30_000, "data": "", "encoding": "base64", "compression": "zlib"}), "inflates"),
        (MAPS["CSV"][:-9], "damaged"),
        (MAPS["CSV"].replace("<map", '<!DOCTYPE a [<!ENTITY b "c">]><map'), "entities"),
    ],
    ids=range(8),
)
def test_a_bad_map_is_refused(text, cause):
    refusal(text, cause, wall=2)
