"""Files of costs, whose values are read as they are stored, or refused."""

import gzip
import io
import json
import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast import Frame
from tests.formats.numeric.test_numbers import SAVINGS
from tests.formats.samples import encoded, loaded, npz, refusal, tiff, workbook
from tests.formats.test_maps import npy

COSTS = np.array([[1, 2, 3], [4, 5, 9]])
ASC = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value 9999\n"


def png_of_4_bits():
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    parts = (
        b"IHDR" + struct.pack(">II5B", 3, 2, 4, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(b"\0\x12\x30\0\x45\x90"),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))


TEXTS = {
    "blanks": "1 2 3\n4 5 9\n",
    "a size line": "2 3\n1 2 3\n4 5 9\n",
    "commas": "1,2,3\n4,5,9\n",
    "unspaced digits": "123\n459\n",
    "floats": "1.0, 2e0, 3.000000000000000000e+00\n4, +5, 9.\n",
    "decimal commas": "1,0;2;3\n4;5,00;9\n",
    "decimal commas and tabs": "1,0\t2,0\t3,0\n4,0\t5,0\t9,0\n",
    "pandas": ",0,1,2\n0,1,2,3\n1,4,5,9\n",
    "R": '"","V1","V2","V3"\n"1",1,2,3\n"2",4,5,9\n',
    "a list": json.dumps(COSTS.tolist()),
    "asc": ASC + "1 2 3\n4 5 9\n",
    "asc on one line": ASC.upper() + " 1,0 2 3 4 5 9,0\n",
}
FILES = {
    "a PGM whose maximum is 9": b"P5 3 2 9\n" + bytes(COSTS.flat),
    "a plain PGM": "P2\n# costs\n3 2\n9\n1 2 3 4 5 9\n",
    "a PGM of 10 bits": b"P5 3 2 1023\n" + COSTS.astype(">u2").tobytes(),
    "a PNG of 4 bits": png_of_4_bits(),
    "a PNG of 16 bits": encoded(Image.fromarray(COSTS.astype(np.uint16))),
    "a grey PNG in RGB": encoded(Image.fromarray(COSTS.astype(np.uint8)).convert("RGB")),
    **{f"a deflated TIFF of {t}": tiff(COSTS.astype(t), byteorder=">", compression="zlib") for t in (">i2", ">f4")},
    "a TIFF marked WhiteIsZero": tiff(COSTS.astype(np.uint8), photometric="miniswhite"),
    "a TIFF of float64": tiff(COSTS.astype(float)),
    "a TIFF from Pillow": encoded(Image.fromarray(COSTS.astype(np.uint8)), "TIFF", compression="tiff_lzw"),
    "npy": npy(COSTS),
    "npz": npz(costs=COSTS, heights=2 * COSTS),
    "an object": json.dumps({"name": "hills", "costs": COSTS.tolist()}),
    "a workbook": workbook(Costs=COSTS.tolist()),
}


@pytest.mark.parametrize("name", FILES)
def test_the_values_are_as_stored(name):
    maze = loaded(FILES[name], costs=True)
    assert (maze.costs.tolist(), mazefast.solve(maze).cost) == (COSTS.tolist(), 14)


@pytest.mark.parametrize("name", TEXTS)
def test_every_text_saved_in_every_way_has_the_same_costs(name):
    for way, saved in SAVINGS.items():
        assert loaded(saved(TEXTS[name]), costs=True).costs.tolist() == COSTS.tolist(), way


def test_any_number_of_values_comes_back_to_the_last_bit():
    costs, file = np.random.default_rng(0).random((30, 40)) + 0.1, io.StringIO()
    np.savetxt(file, costs)
    assert np.array_equal(loaded(file.getvalue(), costs=True).costs, costs)
    assert loaded("2 2\n1 2\n3 4\n", costs=True).shape == (3, 2)
    assert loaded("1 2\n3 4\n", costs=True).costs.dtype.kind == "i"


def test_a_cost_of_0_loads_and_is_searched_only_as_free():
    maze = loaded("1 0 3\n4 5 9\n", costs=True)
    assert mazefast.solve(maze, moves=mazefast.Moves(allow_zero=True)).cost == 12
    with pytest.raises(mazefast.MazeError, match=r"cell \(0, 1\) is 0"):
        mazefast.solve(maze)


@pytest.mark.parametrize("value", ["nan", "-9999"])
def test_no_data_that_is_not_declared_can_be_listed(value):
    refusal(text := f"1 {value} 3\n4 5 9\n", "--wall lists other values that are walls", costs=True)
    assert mazefast.solve(loaded(text, costs=True, wall=value)).cost == 18


@pytest.mark.parametrize("separator", ",;")
def test_a_first_row_with_an_empty_cell_is_no_size_line(separator):
    refusal("1,,3\n4,5,9\n".replace(",", separator), "a cell is empty", costs=True)


def with_no_data(value, dtype):
    return tiff(np.array([[1, value, 3], [4, value, 9]], dtype), extratags=[(42113, "s", 0, str(value))])


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (with_no_data(255, np.uint8), {}),
        (with_no_data(-9999.9, np.float32), {}),
        (with_no_data(np.nan, np.float32), {}),
        (ASC + "1 9999 3\n4 9999 9\n", {}),
        (ASC.partition("NODATA")[0] + "1 -9999 3\n4 -9999.0 9\n", {}),
        (encoded(Image.fromarray(np.array([[1, 7, 3], [4, 7, 9]], np.uint8)), transparency=7), {}),
        (npz(walls=[[0, 1, 0]] * 2, costs=COSTS), {}),
        ("1 0 3\n4 0 9\n", {"wall": 0}),
        (npy([[1, np.nan, 3]] * 2), {"wall": "nan"}),
    ],
    ids=range(9),
)
def test_no_data_is_wall(content, options):
    maze = loaded(content, costs=True, **options)
    assert (maze.walls.tolist(), mazefast.solve(maze)) == ([[False, True, False]] * 2, None)


def test_an_esri_grid_has_a_frame_and_may_hold_walls(tmp_path):
    (tmp_path / "a.asc").write_text(ASC.replace("corner", "center") + "0 9999 0\n0 0 0\n")
    (tmp_path / "a.prj").write_text("EPSG:32633\n")
    maze = mazefast.load(tmp_path / "a.asc")
    assert (maze.to_world((1, 0)), mazefast.solve(maze).steps) == ((100, 200), 3)
    assert maze.frame == Frame.from_transform((10, 0, 95, 0, -10, 215), 2, "EPSG:32633")


def test_a_raster_of_several_values_is_no_grid_of_walls():
    refusal(ASC + "1.5 9999 2\n1 1 1\n", "--costs reads them as costs, and --wall lists")
    assert loaded(ASC + "0 9999 255\n0 0 0\n").walls.tolist() == [[False, True, True], [False] * 3]


def test_one_channel_of_a_tiff_is_selected():
    data = tiff(np.stack([2 * COSTS, COSTS]).astype(np.uint8), imagej=True, metadata={"axes": "CYX"})
    refusal(data, "1: channel 1; 2: channel 2; pick one with --select", costs=True)
    assert loaded(data, costs=True, select=2).costs.tolist() == COSTS.tolist()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1 2 3\n4 x 9\n", "line 2, column 3: 'x' is not a number"),
        ("1,2,3\n4,,9\n", "line 2, column 3: a cell is empty$"),
        ("about 1.5,2,3\n4,5,9\n", "a title or a row"),
        ("1,2,3\n4,5,6\nwater,5,9\n", "a title or a row"),
        ("123\n4x9\n", "line 2, column 2: 'x' is not a number"),
        ("123\n45\n", "2 cells"),
        ("1 2 3\n4 -1 9\n", r"cost of open cell \(1, 1\) is -1"),
        ('"1,5",2,3\n4,5,9\n', "without its comma"),
        ("about 5,2,3\n4,5,9\n7,8,6\n", "a title or a row"),
        ("1;1.200\n3;4\n", "decimals or thousands"),
        ("1,000\t2\n3\t4\n", "decimals or thousands"),
        ("S.#\n..G\n", "not a number"),
        ("type octile\nheight 1\nwidth 1\nmap\n.\n", "no costs"),
        (ASC + "1 2 3\n4 5\n", "2 x 3, and "),
        (ASC + "1 2 3 4\n5 9\n", "rows differ in length"),
        (ASC.replace("nrows 2", "nrows 999999999") + "1\n", "over the limit"),
        (encoded(Image.new("RGB", (2, 2), "red")), "coloured"),
        (tiff(np.full((2, 2, 3), [9, 0, 0], np.uint8), photometric="rgb"), "coloured"),
        (b"P6 1 1 65535\n\0\1\0\1\0\1", "plain grey"),
        (tiff(COSTS.astype(complex)), "TIFF of numbers"),
        (tiff(COSTS)[:-20], "damaged or cut short"),
    ],
    ids=range(21),
)
def test_what_cannot_be_read_as_stored_is_refused(content, cause):
    refusal(content, cause, costs=True)


def test_a_tiff_of_data_needs_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "tifffile", None)
    refusal(FILES["a TIFF of float64"], r"pip install 'mazefast\[tiff\]'", costs=True)


def test_a_tiff_that_inflates_too_far_is_refused():
    data = tiff(np.ones((64, 64)), compression="zlib", metadata=None)
    for tag in 256, 257, 278:
        data = data.replace(struct.pack("<HHII", tag, 4, 1, 64), struct.pack("<HHII", tag, 4, 1, 30_000))
    refusal(data, "inflates past", costs=True)


def test_the_command_reads_a_cost_file_in_the_same_way(cli, tmp_path):
    (tmp_path / "costs.tif").write_bytes(with_no_data(255, np.uint8))
    assert cli("solve", "-", "--costs", "costs.tif", input="S..\n..G\n").returncode == 1


def test_gzipped_costs_count_as_the_floats_that_they_become(monkeypatch):
    monkeypatch.setattr("mazefast._formats.source.GZIP_ALLOWANCE", 1 << 20)
    text = b"1 2 3 4\n" * 100_000
    refusal(gzip.compress(text), "inflates past 1,048,576 bytes", costs=True)
    assert loaded(text, costs=True).shape == (100_000, 4)


@pytest.mark.parametrize("kind", ["imagej", "ome"])
def test_a_stack_that_tifffile_calls_channels_is_a_volume(kind):
    costs = np.arange(1, 151, dtype=np.uint8).reshape(5, 5, 6)
    data = tiff(costs, **{kind: True})
    assert np.array_equal(mazefast.load_volume(io.BytesIO(data), costs=True).costs, costs)
    assert np.array_equal(loaded(data, costs=True, select=2).costs, costs[1])
