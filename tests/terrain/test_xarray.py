import subprocess
import sys

import numpy as np
import pytest

import mazefast
from mazefast import Maze, MazeError

xr = pytest.importorskip("xarray")

COORDS = {"y": [30.0, 20, 10], "x": [1.0, 2, 3], "spatial_ref": 0}
COSTS = xr.DataArray(np.arange(1.0, 10).reshape(3, 3), COORDS, ("y", "x"), "friction", {"units": "s/m", "crs": "a"})
WALLS = COSTS == 2


@pytest.mark.parametrize(
    "call",
    [
        lambda walls, costs: mazefast.distances(walls),
        lambda walls, costs: mazefast.distances(None, (0, 0), costs=costs),
        lambda walls, costs: mazefast.distances(np.asarray(walls), costs=costs, diagonal=True),
        lambda walls, costs: mazefast.distances(np.zeros((3, 3)), walls),
        lambda walls, costs: mazefast.nearest_source(walls, [(0, 0), (2, 2)], costs=costs),
        lambda walls, costs: mazefast.components(walls)[0],
        lambda walls, costs: mazefast.flow(walls, costs=costs).distances,
        lambda walls, costs: mazefast.clearance(walls),
        lambda walls, costs: mazefast.distance_tables(walls, [(0, 0), (2, 2)])[1],
        lambda walls, costs: mazefast.step_costs(costs, lambda here, there, *_: there <= here + 1)[0, 1],
    ],
)
def test_a_data_array_gives_one_with_its_coordinates(call):
    result, plain = call(WALLS, COSTS), call(WALLS.values, COSTS.values)
    xr.testing.assert_equal(result, COSTS.copy(data=plain))
    assert (result.name, result.dtype, "units" in result.attrs) == (None, plain.dtype, False)


def test_a_chunked_data_array_gives_a_chunked_one():
    pytest.importorskip("dask.array")
    field = mazefast.distances(WALLS, COSTS.chunk(1) == 9, costs=COSTS.chunk(2))
    assert field.chunks == ((2, 1), (2, 1))
    xr.testing.assert_identical(field.compute(), mazefast.distances(WALLS, (2, 2), costs=COSTS))
    assert mazefast.solve(WALLS.chunk(2), costs=COSTS) == mazefast.solve(WALLS, costs=COSTS)
    with pytest.raises(MazeError, match="is a Dask array"):
        Maze(WALLS.chunk(2))


@pytest.mark.parametrize("call", [Maze, mazefast.solve, mazefast.distances, mazefast.flow, mazefast.farthest])
@pytest.mark.parametrize(
    ("costs", "cause"),
    [
        (COSTS.T, r"costs has the dimensions \('x', 'y'\), .* pass its .transpose\('y', 'x'\)"),
        (COSTS.sortby("y"), "coordinates along 'y' differ"),
        ({(0, 1): COSTS, (0, -1): COSTS.T, (1, 0): 1, (-1, 0): 1}, r"costs\[\(0, -1\)\] has the dimensions"),
    ],
)
def test_grids_that_do_not_line_up_are_refused(call, costs, cause):
    with pytest.raises(MazeError, match=cause):
        call(WALLS, costs=costs)


@pytest.mark.parametrize("call", [mazefast.distances, mazefast.flow, mazefast.nearest_source])
def test_so_is_a_mask_of_sources(call):
    with pytest.raises(MazeError, match="the mask has the dimensions"):
        call(None, WALLS.T, costs=COSTS)


@pytest.mark.parametrize("chunks", [None, 2])
@pytest.mark.parametrize(
    "costs", [COSTS.where(~WALLS), COSTS.where(~WALLS, 255).astype("u1").assign_attrs(_FillValue=255)]
)
def test_missing_values_are_walls(costs, chunks):
    if chunks:
        pytest.importorskip("dask.array")
    field = mazefast.distances(None, costs=costs.chunk(chunks) if chunks else costs)
    assert field.values.tolist() == mazefast.distances(WALLS.values, costs=COSTS.values).tolist()
    assert np.array_equal(Maze(costs=costs).walls, WALLS)
    assert mazefast.step_costs(costs, lambda *_: True)[0, 1][0].values.tolist() == [False, False, True]


def test_a_raster_that_keeps_its_axis_of_bands_is_told_so():
    with pytest.raises(MazeError, match=r"one band, pass its \[0\]"):
        mazefast.distances(None, (0, 0), costs=xr.DataArray(np.ones((1, 2, 3))).chunk())
    with pytest.raises(MazeError, match=r"one band, pass costs\[0\]"):
        mazefast.distances(None, costs=COSTS.expand_dims("band"))


def test_no_optional_library_is_imported_unasked():
    code = "import sys, mazefast; mazefast.distances([[0]], costs=[[1]]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"xarray", "dask", "rasterio"} & set(loaded)
