"""`inflate` and `clearance` against OpenCV, on one thread."""

import numpy as np
import pytest

import mazefast
from mazefast._bench import peers, workloads

FLOORS = ["hall", "islands", "rooms"]


@pytest.fixture
def cv2():
    module = pytest.importorskip("cv2", reason="pip install opencv-python-headless")
    peers.prepare_opencv()
    return module


def floor(name, side):
    """From the most open ground, where the nearest wall is hardest to find, to the least."""
    if name == "hall":
        return np.pad(np.zeros((side - 2, side - 2), np.uint8), 1, constant_values=1)
    if name == "islands":
        heights = workloads.hills((side, side))
        return (heights > np.quantile(heights, 0.9)).astype(np.uint8)
    return workloads.family(name, side)


@pytest.mark.usefixtures("cv2")
@pytest.mark.parametrize("name", FLOORS)
@pytest.mark.parametrize("radius", [1, 3, 6, 12])
def test_inflate(versus, size, radius, name):
    walls = floor(name, size(1001))
    versus(
        lambda: mazefast.inflate(walls, radius), lambda: peers.opencv_inflate(walls, radius), against="OpenCV", target=1
    )


@pytest.mark.parametrize("name", FLOORS)
def test_clearance(versus, cv2, size, name):
    walls = floor(name, size(1001))
    ground = walls ^ 1
    versus(
        lambda: mazefast.clearance(walls),
        lambda: cv2.distanceTransform(ground, cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
        check=np.allclose,
        against="OpenCV",
        target=3,
    )


@pytest.mark.parametrize("side", [1001, 3001])
@pytest.mark.parametrize("density", [1e-2, 1e-4, 1e-5])
def test_time_a_cell_among_few_walls(versus, size, side, density):
    edt, walls = pytest.importorskip("edt"), np.random.default_rng(1).random((size(side),) * 2) < density
    walls[0, 0] = True
    maze, ground = mazefast.Maze(walls), ~walls
    options = {"check": np.allclose, "against": "edt", "calls": walls.size, "rounds": 2}
    versus(lambda: mazefast.clearance(maze), lambda: edt.edt(ground), **options)
