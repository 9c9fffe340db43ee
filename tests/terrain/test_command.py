"""`mazefast solve` on rasters, whole and in chunks."""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import mazefast
from mazefast import Moves
from tests.cli.running import run_here
from tests.terrain.rasters import UTM, rasterio, write

LAND = np.random.default_rng(0).uniform(1, 9, (7, 10)).astype("f4")
LAND[1:, 4] = -9999
COSTS = np.ma.masked_equal(LAND, -9999)
DEGREES = (0.1, 0, 10, 0, -0.1, 60.05)
CELLS = "--start", "6,0", "--goal", "6,9"


@pytest.fixture
def whole(tmp_path, monkeypatch, capsys):
    """Runs `mazefast solve WORDS...` beside land.tif."""
    monkeypatch.chdir(tmp_path)
    write("land.tif", LAND, nodata=-9999)
    return lambda *words: run_here(capsys, "solve", *words)


@pytest.fixture(params=["whole", "in chunks"])
def solve(request, whole):
    if request.param == "whole":
        return whole
    pytest.importorskip("dask.array")
    return lambda *words: whole(*words, "--chunks", 3)


def refusal(result):
    status, out, err = result
    assert (status, out, err.count("\n")) == (2, "", 1)
    return err


def test_costs_need_no_maze(solve):
    Path("maze.map").write_text("0 1\n0 0\n")
    route = mazefast.solve(None, (6, 0), (6, 9), costs=COSTS, moves=Moves(average=True))
    status, out, _ = solve("--costs", "land.tif", *CELLS, "--average")
    assert (status, out.splitlines()[-1]) == (0, f"solved in {route.steps} steps, cost {route.cost:.3f}")
    os.remove("maze.map")
    assert "give --start" in refusal(solve("--costs", "land.tif"))


def test_other_costs_still_go_with_the_default_maze(whole):
    np.save("costs.npy", np.ones((2, 3)))
    words = "--costs", "costs.npy", "--start", "0,0", "--goal", "0,2", "--format", "moves"
    assert whole(*words)[1] == "RR\n"
    Path("maze.map").write_text("0 1 0\n0 0 0\n")
    assert whole(*words)[1] == "DRRU\n"


@pytest.mark.parametrize("height", [30, 10])
def test_world_measures_in_metres_and_json_keeps_cells(solve, height):
    write("land.tif", LAND, (30, 0, 0, 0, -height, 7 * height), nodata=-9999)
    words = "--costs", "land.tif", "--world", "--start", "1,1", "--goal", "299,1", "--diagonal"
    route = mazefast.solve(None, (6, 0), (6, 9), costs=COSTS, moves=Moves(diagonal=True, spacing=(height, 30)))
    found, steps = json.loads(solve(*words, "--format", "json")[1]), np.diff(route.cells, axis=0)
    assert (found["route"], found["world"][0]) == (route.cells.tolist(), [15, height / 2])
    assert found["world_cost"] == pytest.approx(route.cost)
    assert found["cost"] == pytest.approx(np.hypot(*steps.T) @ LAND[tuple(route.cells[1:].T)])
    assert solve(*words)[1].endswith(f"cost {route.cost:.3f}, {np.hypot(*(steps * (height, 30)).T).sum():.3f} m\n")


def test_in_degrees_each_row_has_its_own_steps(solve):
    write("flat.tif", np.ones((7, 10), "u1"), DEGREES, "EPSG:4326")
    words = "--costs", "flat.tif", "--world", "--start", "10.05,60", "--goal", "10.15,60", "--field", "out.npy"
    assert solve(*words)[1].endswith("solved in 1 step, cost 5580.000, 5580.000 m\n")
    write("flat.tif", np.ones((9, 40), "u1"), (4, 0, 0, 0, -4, 88), "EPSG:4326")
    words = "--costs", "flat.tif", "--world", "--start", "2,58", "--goal", "158,58", "--diagonal", "--format", "json"
    assert max(y for _, y in json.loads(solve(*words)[1])["world"]) > 80  # as the great circle goes


@pytest.mark.parametrize("world", [False, True])
@pytest.mark.parametrize("name", ["out.tif", "out.asc", "out.npy"])
def test_the_field_lies_on_its_input(solve, name, world):
    start = ("--world", "--start", "500015,3999985") if world else ("--start", "0,0")
    status, out, _ = solve("--costs", "land.tif", *start, "--field", name)
    assert (status, out.splitlines()[-1].partition("; ")[2]) == (0, f"the field is in {name}")
    field = mazefast.distances(None, (0, 0), costs=COSTS)
    field = np.where(field < 0, -1, field * (30 if world else 1))
    if name == "out.npy":
        assert np.array_equal(np.load(name), field)
        return
    with rasterio.Env(AAIGRID_DATATYPE="Float64"), rasterio.open(name) as raster:
        assert (raster.transform[:6], raster.crs.to_epsg(), raster.nodata) == (UTM, 32633, -1)
        assert np.array_equal(raster.read(1), field)
    assert solve("--costs", "land.tif", *start, "--field", name)[0] == 0


def test_the_field_of_a_ros_map_a_plain_maze_or_an_odd_projection(whole):
    mazefast.save(mazefast.Maze(np.eye(3)[::-1], (0, 0), None, frame=mazefast.Frame(0.5, (1, 2, 0.3))), "a.yaml")
    assert whole("a.yaml", "--field", "a.tif")[0] == 0
    maze, field = mazefast.load("a.yaml"), mazefast.load("a.tif")
    assert field.to_world((2, 1)) == pytest.approx(maze.to_world((2, 1)))
    assert "turned or flipped" in refusal(whole("a.yaml", "--field", "a.asc"))
    Path("a.txt").write_text("S#G\n...\n")
    assert whole("a.txt", "--field", "a.asc", "--format", "moves")[1] == "DRRU\n"
    assert Path("a.asc").read_text().endswith("cellsize 1.0\nNODATA_value -1\n0 -1 4\n1 2 3\n")
    write("odd.tif", LAND, crs="+proj=eqearth +lon_0=7", nodata=-9999)
    whole("--costs", "odd.tif", "--start", "0,0", "--field", "a.tif")
    with rasterio.open("a.tif") as raster:
        assert raster.crs.to_dict()["proj"] == "eqearth"


def test_the_field_replaces_no_input_and_no_unnamed_file(solve):
    Path("out.prj").write_text("mine")
    assert "is an input" in refusal(solve("--costs", "land.tif", *CELLS, "--field", "land.tif"))
    assert "out.prj exists" in refusal(solve("--costs", "land.tif", *CELLS, "--field", "out.asc"))
    assert ".tif, .asc or .npy" in refusal(solve("--costs", "land.tif", *CELLS, "--field", "out.png"))


def test_a_new_field_is_not_shown_with_the_overviews_of_the_old(solve):
    for name in "out.tif", "out.tif.ovr", "out.tif.aux.xml", "new.tif.ovr":
        Path(name).write_text("old")
    for name in "out.tif", "new.tif":
        assert solve("--costs", "land.tif", *CELLS, "--field", name)[0] == 0
    assert [path.name for path in Path().glob("*.tif.*")] == ["new.tif.ovr"]


@pytest.mark.parametrize("name", ["out.tif", "out.asc", "out.npy"])
@pytest.mark.parametrize("spare", [10, 400])
def test_a_failed_write_leaves_the_old_file_whole(solve, name, spare):
    resource = pytest.importorskip("resource")
    solve("--costs", "land.tif", *CELLS, "--field", name)
    old, files, limits = Path(name).read_bytes(), os.listdir(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(old) - spare, limits[1]))
    try:
        result = solve("--costs", "land.tif", *CELLS, "--field", name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert f"{name}: File too large" in refusal(result)
    assert (Path(name).read_bytes(), sorted(os.listdir())) == (old, sorted(files))


def geojson(solve, *words):
    status, out, _ = solve("--costs", "land.tif", *words, "--format", "geojson")
    return status, json.loads(out)


def test_geojson_is_a_feature_in_longitude_and_latitude(solve):
    status, feature = geojson(solve, "--world", "--start", "500001,3999999", "--goal", "500045,3999985")
    assert (status, feature["type"], feature["geometry"]["type"]) == (0, "Feature", "LineString")
    assert feature["properties"] == {"cost": pytest.approx(30 * LAND[0, 1])}
    assert np.allclose(feature["geometry"]["coordinates"], [(15.000167, 36.144583), (15.0005, 36.144583)], 0, 1e-6)
    assert len(geojson(solve, "--start", "0,0", "--goal", "0,0")[1]["geometry"]["coordinates"]) == 2
    write("land.tif", LAND[1:], nodata=-9999)
    nothing = {"type": "Feature", "properties": {"cost": None}, "geometry": None}
    assert geojson(solve, "--start", "0,0", "--goal", "0,9") == (1, nothing)


def test_geojson_is_cut_at_the_antimeridian(whole):
    write("land.tif", np.ones((2, 2), "u1"), (1, 0, 179.25, 0, -1, 2), "EPSG:4326")
    assert geojson(whole, "--start", "0,0", "--goal", "1,1", "--diagonal")[1]["geometry"] == {
        "type": "MultiLineString",
        "coordinates": [[[179.75, 1.5], [180, 1.25]], [[-180, 1.25], [-179.25, 0.5]]],
    }


def test_walls_and_costs_come_from_two_rasters(solve):
    walls = np.zeros((7, 10), "u1")
    walls[:6, 7] = 3
    write("walls.tif", walls)
    write("two.tif", [LAND * 0 + 1, LAND], nodata=-9999, members={"descriptions": ["flat", "rough"]})
    assert "'rough' (band 2); pick one with --select" in refusal(solve("walls.tif", "--costs", "two.tif"))
    for listed in (), ("--wall", "3"):
        found = json.loads(
            solve("walls.tif", "--costs", "two.tif", "--select", "rough", *listed, "--format", "json")[1]
        )
        assert found["cost"] == mazefast.solve(walls, costs=COSTS).cost


def test_wall_lists_values_of_costs_that_stand_alone(solve):
    write("a.tif", np.array([[1, 0, 1, 1], [1, 1, 1, 1]], "u1"))
    words = "--costs", "a.tif", "--start", "0,0", "--goal", "0,2", "--format", "moves"
    assert "open cell (0, 1) is 0" in refusal(solve(*words))
    assert solve(*words, "--wall", "0")[1] == "DRRU\n"


@pytest.mark.parametrize(
    ("shape", "place", "cause"),
    [
        ((7, 9), {}, "costs has shape (7, 10), and the maze has (7, 9)"),
        ((7, 10), {"transform": (30, 0, 500_015, 0, -30, 4e6)}, "and that of the walls spans x from 500015"),
        ((7, 10), {"transform": (30, 0, 500_000, 0, 30, 4e6 - 210)}, "one is flipped"),
        ((7, 10), {"crs": "EPSG:32634"}, "their CRS is EPSG:32633, and that of the walls EPSG:32634"),
    ],
)
def test_walls_and_costs_must_line_up(solve, shape, place, cause):
    assert cause in refusal(solve(write("walls.tif", np.zeros(shape, "u1"), **place), "--costs", "land.tif"))


def test_an_esri_grid_lines_up_with_the_geotiff_that_it_came_from(whole):
    write("land.tif", LAND, DEGREES, "EPSG:4326", nodata=-9999)
    whole("--costs", "land.tif", "--start", "0,0", "--field", "out.asc")
    assert whole("out.asc", "--wall", "-1", "--costs", "land.tif", *CELLS)[0] == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (
            ("--world", "--start", "15,36", "--goal", "15,36"),
            "--start: the point (15, 36) is off the raster, which spans",
        ),
        (("--start", "0,0", "--goal", "3,4"), "goal (3, 4) is on a wall or no-data"),
        (
            ("--world", "--start", "500130,3999900", "--field", "a.npy"),
            "start (500135.0, 3999895.0) is on a wall or no-",
        ),
        (("--start", "500015,3999985", "--goal", "0,0"), "outside the 7 x 10 grid; for a point, add --world"),
        ((*CELLS, "--format", "report"), "--format report"),
    ],
)
def test_bad_endpoints_are_named(solve, words, cause):
    assert cause in refusal(solve("--costs", "land.tif", *words))


def test_costs_are_not_taken_for_walls(solve):
    result = solve("land.tif", "--start", "0,0", "--goal", "5,8")
    assert "land.tif: the raster has several values other than 0; --costs" in refusal(result)


def test_a_raster_over_the_limit_names_chunks(whole):
    assert "--chunks N" in refusal(whole("--costs", "land.tif", *CELLS, "--max-cells", 9))


def test_a_field_with_no_folder_is_refused_before_the_search(solve):
    write("land.tif", LAND * 0)
    words = "--costs", "land.tif", *CELLS, "--field", "none/a.tif"
    assert "none/a.tif: No such file" in refusal(solve(*words, "--allow-zero"))


def test_a_short_route_on_a_raster_far_larger_than_memory(whole):
    pytest.importorskip("dask.array")
    place = {"transform": rasterio.Affine(*UTM), "tiled": True, "sparse_ok": True}
    with rasterio.open("a.tif", "w", "GTiff", 10**5, 10**5, 1, dtype="float32", nodata=0, **place) as raster:
        raster.write(np.ones((1, 20, 20), "f4"), window=((990, 1010), (990, 1010)))
    words = "--costs", "a.tif", "--start", "999,995", "--goal", "999,1005", "--chunks", 1000, "--format", "moves"
    assert whole(*words)[1] == "R" * 10 + "\n"


def test_geojson_needs_a_crs(solve):
    write("land.tif", LAND, crs=None, nodata=-9999)
    assert "no CRS" in refusal(solve("--costs", "land.tif", *CELLS, "--format", "geojson"))


@pytest.mark.parametrize("flag", [("--radius", "50"), ("--smooth",)])
def test_a_disc_and_straight_legs_need_square_cells(whole, flag):
    write("land.tif", np.zeros((7, 10), "u1"), DEGREES, "EPSG:4326")
    assert f"{flag[0]} needs square cells" in refusal(whole("land.tif", "--world", *flag))


def test_no_chunk_is_read_while_gdal_writes(whole, monkeypatch):
    """The two could wait for each other."""
    pytest.importorskip("dask.array")
    from mazefast._formats.numeric import lazy_raster

    read_cells, write_cells = lazy_raster.read_cells, rasterio.io.DatasetWriter.write
    reading, overlaps = [], []

    def slow_read(*arguments):
        reading.append(None)
        time.sleep(0.03)
        reading.pop()
        return read_cells(*arguments)

    def slow_write(*arguments, **options):
        time.sleep(0.02)
        overlaps.append(len(reading))
        write_cells(*arguments, **options)

    monkeypatch.setattr(lazy_raster, "read_cells", slow_read)
    monkeypatch.setattr(rasterio.io.DatasetWriter, "write", slow_write)
    assert whole("--costs", "land.tif", "--start", "0,0", "--field", "a.tif", "--chunks", 4)[0] == 0
    assert overlaps == [0] * 6


def test_chunks_show_their_progress_on_a_terminal(whole, monkeypatch):
    pytest.importorskip("dask.array")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    status, _, err = whole("--costs", "land.tif", "--start", "0,0", "--field", "a.npy", "--chunks", 5)
    assert (status, "8/8" in err, "chunks/s" in err) == (0, True, True)


def test_what_chunks_cannot_do_is_refused(whole, monkeypatch):
    pytest.importorskip("dask.array")
    np.save("a.npy", LAND)
    assert "--smooth needs the whole grid" in refusal(whole("land.tif", "--chunks", 3, "--smooth"))
    assert "a.npy: only a GeoTIFF" in refusal(whole("a.npy", "--chunks", 3))
    assert ("not found" if os.name == "nt" else "No such file") in refusal(whole("b.tif", "--chunks", 3))
    assert "needs --chunks" in refusal(whole("land.tif", "--scheduler", "x"))
    monkeypatch.delitem(sys.modules, "mazefast._cli.solve_chunks")
    monkeypatch.setitem(sys.modules, "dask", None)
    assert "mazefast[dask]" in refusal(whole("land.tif", "--chunks", 3))
