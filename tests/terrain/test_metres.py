import math

import numpy as np
import pytest

import mazefast
from mazefast import Frame, MazeError, Moves, Route
from mazefast._values.metres import cell_side, length_of, measure_of

rasterio = pytest.importorskip("rasterio")


def length(transform, crs, *cells, rows=9):
    return length_of(Route(cells), Frame.from_transform(transform, rows, crs), rows)


def test_a_tenth_of_a_degree_along_sixty_north():
    assert length((0.1, 0, 10, 0, -0.1, 60.05), 4326, (0, 0), (0, 1)) == pytest.approx(5580.0, abs=0.01)


def test_a_meridian_from_pole_to_equator():
    cells = [(row, 0) for row in range(91)]
    assert length((1, 0, 0, 0, -1, 90.5), 4326, *cells, rows=91) == pytest.approx(10_001_965.729, rel=1e-6)


@pytest.mark.parametrize("step", [(0, 1), (1, 0), (1, -1)])
@pytest.mark.parametrize(
    ("transform", "crs"),
    [
        ((0.25, 0, 10, 0, -0.1, 71), "EPSG:4326"),
        ((1e-5, 0, 179, 0, 1e-5, -33), "EPSG:4326"),
        ((500, 0, 1e6, 0, -500, 8.4e6), "EPSG:3857"),
        ((500, 0, 1e6, 0, -500, -2e6), rasterio.CRS.from_epsg(3857).to_wkt(version="WKT1_ESRI")),
        ((0.1, 0, 1, 0, -0.1, 52), "EPSG:4807"),  # in grads, on Clarke's ellipsoid
    ],
)
def test_a_step_is_as_long_as_its_geodesic(transform, crs, step):
    """An azimuthal equidistant projection keeps each distance from its centre."""
    from rasterio.warp import transform as project

    cells = np.array([(3, 3), np.add((3, 3), step)])
    points = rasterio.transform.xy(rasterio.Affine(*transform), *cells.T)
    lons, lats = project(crs, "EPSG:4326", *points)
    (_, x), (_, y) = project("EPSG:4326", f"+proj=aeqd +lon_0={lons[0]} +lat_0={lats[0]} +datum=WGS84", lons, lats)
    tolerance = 1e-4 if crs == "EPSG:4807" else 1e-6
    assert length(transform, crs, *cells) == pytest.approx(math.hypot(x, y), rel=tolerance)
    assert length(transform, crs, *cells) == length(transform, crs, *cells[::-1])


def test_a_plane_has_the_unit_of_its_crs():
    assert cell_side(Frame.from_transform((10, 0, 0, 0, -10, 0), 9, 2263)) == pytest.approx(3.048006)  # survey feet
    assert cell_side(Frame.from_transform((3, 4, 0, 4, -3, 0), 9)) == 5


def test_sheared_cells_have_two_diagonals():
    measure = measure_of(Moves(diagonal=True), Frame.from_transform((4, 3, 0, 0, -4, 0), 3), 3)
    field = mazefast.distances(np.zeros((3, 3)), (1, 1), moves=measure.moves)
    assert field[2] == pytest.approx([17**0.5, 5, 65**0.5])


@pytest.mark.parametrize("average", [False, True])
def test_a_route_in_metres_has_a_cost_in_cells(average):
    moves, costs = Moves(diagonal=True, average=average, wrap=(False, True)), np.array([[1, 9, 9, 9], [9, 9, 9, 3]])
    measure = measure_of(moves, Frame.from_transform((90, 0, -180, 0, -1, 81), 2, 4326), 2)
    route = mazefast.solve(None, (0, 0), (1, 3), costs=costs, moves=measure.moves)
    assert measure.route_in_cells(route, costs) == mazefast.solve(None, (0, 0), (1, 3), costs=costs, moves=moves)


@pytest.mark.parametrize(
    ("transform", "crs", "rules", "cause"),
    [
        ((1, 0.1, 0, 0, -1, 0), 4326, {}, "do not run along its parallels"),
        ((30, 0, 5e5, 0, -30, 4e6), 4326, {}, "in degrees, and it reaches a latitude of 3999985"),
        ((1, 0, 0, 0, -1, 0), 4326, {"wrap": True}, "do not meet"),
        ((1, 0, 0, 0, -2, 0), None, {"turn_cost": 1}, "turn_cost needs square cells"),
        ((1, 0, 0, 0, -1, 0), "EPSG:1", {}, "no known code"),
    ],
)
def test_what_cannot_be_measured_is_named(transform, crs, rules, cause):
    with pytest.raises(MazeError, match=cause):
        measure_of(Moves(**rules), Frame.from_transform(transform, 3, crs), 3)


def test_a_crs_is_never_taken_for_the_name_of_a_file(tmp_path):
    (tmp_path / "a.prj").write_text(rasterio.CRS.from_epsg(32633).to_wkt())
    with pytest.raises(MazeError, match="no known code"):
        cell_side(Frame.from_transform((1, 0, 0, 0, -1, 0), 3, str(tmp_path / "a.prj")))
