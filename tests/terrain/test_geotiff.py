import gzip
import io
import math
import os
import sys
from pathlib import Path

import numpy as np
import pytest

import mazefast
from mazefast import FormatError, Frame
from tests.terrain.rasters import UTM, rasterio, write

COSTS = np.array([[1, 2, 3], [4, 5, 9]])
MIDDLE = [[False, True, False], [False, False, False]]
VRT = """<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand dataType="Byte" band="1"><SimpleSource>
<SourceFilename relativeToVRT="1">other.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("dtype", ["u1", "i2", "u4", "f4", "f8"])
@pytest.mark.parametrize("layout", [{}, {"compress": "lzw", "tiled": True}, {"bigtiff": "yes", "endianness": "big"}])
def test_values_are_read_as_stored_with_their_place(dtype, layout):
    maze = mazefast.load(write("a.tif", COSTS.astype(dtype), **layout), costs=True)
    assert (maze.costs.dtype, maze.costs.tolist(), maze.walls.any()) == (dtype, COSTS.tolist(), False)
    assert maze.frame == Frame.from_transform(UTM, 2, "EPSG:32633")
    assert mazefast.solve(maze, (0, 0), (1, 2)).cost == 14


@pytest.mark.parametrize("missing", [-9999, 0, 255, math.nan, float(np.finfo("f4").min)])
def test_no_data_is_wall(missing):
    write("a.tif", np.where(MIDDLE, missing, COSTS).astype("f4"), nodata=missing)
    assert mazefast.load("a.tif", costs=True).walls.tolist() == MIDDLE


@pytest.mark.parametrize("transform", [UTM, None])
@pytest.mark.parametrize("internal", [True, False])
def test_a_mask_adds_to_no_data(internal, transform):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal):
        write("a.tif", COSTS.astype("u1"), transform, None, mask=np.logical_not(MIDDLE), nodata=9)
    assert Path("a.tif.msk").exists() != internal
    assert np.argwhere(mazefast.load("a.tif", costs=True).walls).tolist() == [[0, 1], [1, 2]]


def test_an_alpha_band_is_a_mask():
    write("a.tif", np.array([COSTS, np.where(MIDDLE, 0, 255)], "u1"), alpha="yes")
    assert mazefast.load("a.tif", costs=True).walls.tolist() == MIDDLE


def test_scale_and_offset_apply_after_no_data():
    write("a.tif", COSTS.astype("i2"), nodata=2, members={"scales": [0.5], "offsets": [1]})
    maze = mazefast.load("a.tif", costs=True)
    assert (maze.costs[1].tolist(), maze.walls.tolist()) == ([3, 3.5, 5.5], MIDDLE)


def test_as_walls_non_zero_and_no_data_are_closed():
    ring = np.pad(np.ones((5, 5), "u1"), 1)
    assert np.array_equal(mazefast.load(write("a.tif", ring)).walls, ring)
    assert mazefast.load(write("a.tif", COSTS.astype("u1"), nodata=9), wall=2).walls.sum() == 2


def test_several_bands_are_named():
    write("a.tif", np.array([COSTS, COSTS * 2], "f4"), members={"descriptions": ["summer", "winter"]})
    with pytest.raises(FormatError, match="1: 'summer' .band 1.; 2: 'winter' .band 2.; pick one with .*select"):
        mazefast.load("a.tif", costs=True)
    for select in 2, "winter":
        assert mazefast.load("a.tif", costs=True, select=select).costs[1, 2] == 18


@pytest.mark.skipif(os.name == "nt", reason="such names are not allowed")
def test_streams_gzip_and_odd_names_give_the_same():
    maze, data = mazefast.load(write("a.tif", COSTS.astype("f4")), costs=True), Path("a.tif").read_bytes()
    Path("a.tif.gz").write_bytes(gzip.compress(data))
    Path("zip:").mkdir()
    for name in "zip:/a!b#c?d.tif", "GTIFF_DIR:1:é.tif":
        Path(name).write_bytes(data)
    for source in io.BytesIO(data), "a.tif.gz", "zip://a!b#c?d.tif", "GTIFF_DIR:1:é.tif":
        assert mazefast.load(source, costs=True) == maze


def test_a_world_file_places_a_plain_tiff():
    assert mazefast.load(write("a.tif", COSTS.astype("u1"), None, None), costs=True).frame is None
    Path("a.tfw").write_text("2\n0\n0\n-2\n101\n49\n")
    assert mazefast.load("a.tif", costs=True).frame.transform == (2, 0, 100, 0, -2, 50)


@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize("name", ["a.vrt", "a.tif"])
def test_a_vrt_is_refused_under_any_name(name, costs):
    write("other.tif", COSTS.astype("u1"))
    Path(name).write_text(VRT)
    with pytest.raises(FormatError, match="a VRT, which names other sources"):
        mazefast.load(name, costs=costs)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tif.msk", VRT),
        ("A.TIF.OVR", VRT),
        ("a.aux", "EHFA_HEADER_TAG " + VRT),
        (
            "a.tif.aux.xml",
            '<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">other.tif</MDI></Metadata></PAMDataset>',
        ),
    ],
)
def test_so_is_a_raster_with_a_file_beside_it_that_names_another(name, text):
    write("other.tif", COSTS.astype("u1"))
    write("a.tif", COSTS.astype("u1"))
    Path(name).write_text(text)
    with pytest.raises(FormatError, match="other source"):
        mazefast.load("a.tif", costs=True)


def test_so_is_one_that_names_another_itself():
    write(
        "a.tif", COSTS.astype("u1"), tags={"ns": "OVERVIEWS", "OVERVIEW_FILE": write("other.tif", COSTS.astype("u1"))}
    )
    with pytest.raises(FormatError, match="names another source"):
        mazefast.load("a.tif", costs=True)


def test_damage_and_size_are_refused(capfd):
    data = Path(write("a.tif", np.ones((90, 90), "f4"))).read_bytes()
    with pytest.raises(FormatError, match="damaged or cut short"):
        mazefast.load(io.BytesIO(data[:-5000]), costs=True)
    with pytest.raises(FormatError, match="over the limit of 99 cells"):
        mazefast.load("a.tif", costs=True, max_cells=99)
    sparse = {"count": 1, "dtype": "float64", "sparse_ok": True, "tiled": True, "transform": rasterio.Affine(*UTM)}
    rasterio.open("b.tif", "w", "GTiff", 30_000, 30_000, **sparse).close()
    with pytest.raises(FormatError, match="inflates past .* --chunks"):
        mazefast.load("b.tif", costs=True)
    with pytest.raises(FormatError, match="complex"):
        mazefast.load(write("c.tif", COSTS.astype("c8")), costs=True)
    assert capfd.readouterr().err == ""


def test_without_rasterio_the_extra_is_named(monkeypatch):
    write("a.tif", COSTS.astype("u1"))
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(FormatError, match=r"pip install 'mazefast\[geo\]'"):
        mazefast.load("a.tif", costs=True)
