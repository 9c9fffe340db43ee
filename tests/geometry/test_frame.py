import cmath
import math
import pickle

import numpy as np
import pytest

import mazefast
from mazefast import Frame, Maze

FRAME = Frame(0.5, (-3, 10, 0))
MAZE = Maze(np.zeros((4, 6)), frame=FRAME)


def test_the_origin_is_the_bottom_left_corner():
    assert MAZE.to_world((3, 0)) == (-2.75, 10.25)
    assert MAZE.to_world((0, 5)) == (-0.25, 11.75)
    assert MAZE.to_cell((-3, 10)) == (3, 0)
    assert MAZE.to_cell((-2.5, 10.5)) == (2, 1)


@pytest.mark.parametrize("yaw", [0, math.pi / 2, -2.2, 7])
def test_a_yaw_turns_the_map_about_its_origin(yaw):
    maze, cells = Maze(np.zeros((4, 6)), frame=Frame(0.05, (7, -2, yaw))), np.argwhere(np.ones((4, 6)))
    expected = [7 - 2j + 0.05 * complex(col + 0.5, 3.5 - row) * cmath.exp(1j * yaw) for row, col in cells]
    points = maze.to_world(cells)
    assert points @ (1, 1j) == pytest.approx(expected)
    nudges = np.random.default_rng(0).uniform(-0.017, 0.017, points.shape)
    assert np.array_equal(maze.to_cell(points + nudges), cells)


def test_many_give_arrays_and_a_route_is_many():
    route = mazefast.solve(MAZE)
    assert np.array_equal(MAZE.to_cell(MAZE.to_world(route)), route.cells)
    assert (MAZE.to_world([(0, 0)]).shape, MAZE.to_cell([(-2, 11)]).dtype) == ((1, 2), np.int32)
    assert MAZE.to_world([]).shape == MAZE.to_cell([]).shape == (0, 2)


def test_a_frame_is_a_value():
    assert Frame(0.5, [-3, 10, 0]) == Frame(np.float32(0.5), np.array([-3, 10, 0])) == FRAME != Frame(0.5)
    assert hash(Frame(0.5, [-3, 10, 0])) == hash(FRAME)
    assert pickle.loads(pickle.dumps(FRAME)) == FRAME
    with pytest.raises(AttributeError):
        FRAME.resolution = 1


def test_a_maze_keeps_its_frame():
    assert pickle.loads(pickle.dumps(MAZE)).frame == FRAME
    assert Maze(np.zeros((4, 6))) != MAZE
    inflated = mazefast.inflate(Maze([[1, 0, 0, 0]], costs=[[1, 2, 3, 4]], frame=FRAME), 1)
    assert (inflated.frame, inflated.costs[0, 2:].tolist()) == (FRAME, [3, 4])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Frame(0), "resolution"),
        (lambda: Frame(math.nan), "resolution"),
        (lambda: Frame(math.inf), "resolution"),
        (lambda: Frame("1"), "resolution"),
        (lambda: Frame(1, (0, 0)), "origin"),
        (lambda: Frame(1, (0, 0, math.nan)), "origin"),
        (lambda: Frame(1, np.array(3)), "origin"),
        (lambda: Maze([[0]], frame=0.05), "frame must be a Frame"),
        (lambda: Maze([[0]]).to_world((0, 0)), "no frame"),
        (lambda: MAZE.to_world((4, 0)), r"\(4, 0\)"),
        (lambda: MAZE.to_cell((0, 10)), r"\(0, 10\) is off the map, which is 3 wide and 2 high from \(-3, 10\)"),
        (lambda: MAZE.to_cell([(-2, 11), (math.nan, 11)]), "item 1.*off the map"),
        (lambda: MAZE.to_cell((1, 2, 3)), "one point"),
        (lambda: MAZE.to_cell([(1, 2), (3,)]), "pair"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(mazefast.MazeError, match=cause):
        call()


TRANSFORMS = [(30, 0, 5e5, 0, -20, 4e6), (0.1, 0, -3, 0, 0.1, 59), (3, 1, 7, 0.5, -2, -9), (0, 2, 0, 1, 0, 0)]


def test_a_ros_frame_pickles_its_two_fields_alone():
    assert FRAME.__reduce_ex__(4)[2] == {"resolution": 0.5, "origin": (-3, 10, 0)}
    assert (FRAME.transform, FRAME.crs) == (None, None)


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_a_transform_places_cells_as_rasterio_does(transform):
    rasterio = pytest.importorskip("rasterio")
    affine, cells = rasterio.Affine(*transform), np.argwhere(np.ones((4, 6)))
    maze = Maze(np.zeros((4, 6)), frame=Frame.from_transform(affine, 4, rasterio.CRS.from_epsg(32633)))
    assert (maze.frame.transform, maze.frame.crs) == (transform, "EPSG:32633")
    points = maze.to_world(cells)
    assert points == pytest.approx(np.column_stack(rasterio.transform.xy(affine, *cells.T)))
    assert np.array_equal(maze.to_cell(points), cells)
    assert maze.to_cell((affine.c, affine.f)) == (0, 0)


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("crs", [None, 4326, 'LOCAL_CS["Förde"]'])
def test_a_raster_frame_is_a_value_that_is_stored_whole(transform, crs, tmp_path):
    frame = Frame.from_transform(transform, 4, crs)
    mazefast.save(Maze(np.zeros((4, 6)), frame=frame), tmp_path / "a.npz")
    for twin in eval(repr(frame)), pickle.loads(pickle.dumps(frame)), mazefast.load(tmp_path / "a.npz").frame:
        assert (twin, hash(twin), twin.transform, twin.crs) == (frame, hash(frame), transform, frame.crs)
    assert Frame(frame.resolution, frame.origin) != frame != Frame.from_transform(transform, 4, 3857)


def test_square_cells_with_north_up_equal_the_ros_frame():
    assert len({Frame.from_transform((0.5, 0, -3, 0, -0.5, 12), 4), FRAME}) == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Frame.from_transform((1, 0, 0, 0, -1), 4), "six finite numbers"),
        (lambda: Frame.from_transform((1, 0, math.nan, 0, -1, 0), 4), "six finite numbers"),
        (lambda: Frame.from_transform(3, 4), "six finite numbers"),
        (lambda: Frame.from_transform((5e5, 30, 0, 0, 0, -30), 4), "no area; its order is"),
        (lambda: Frame.from_transform(TRANSFORMS[0], 0), "rows"),
        (lambda: Frame.from_transform(TRANSFORMS[0], 4, 1.5), "crs must be"),
        (lambda: Maze([[0]], frame=Frame.from_transform(TRANSFORMS[0], 4)), "4 rows, and the maze has 1"),
        (
            lambda: Maze([[0]], frame=Frame.from_transform(TRANSFORMS[0], 1, 32633)).to_cell((15, 36)),
            r"\(15, 36\) is off the raster, which spans x from 500000 to 500030 and y from 3999980 .* in EPSG:32633",
        ),
    ],
)
def test_a_bad_raster_frame_is_named(call, cause):
    with pytest.raises(mazefast.MazeError, match=cause):
        call()
