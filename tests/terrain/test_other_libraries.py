"""Our fields against those of the libraries that GIS analysts use."""

import numpy as np
import pytest

import mazefast
from mazefast import Moves

RNG = np.random.default_rng(0)
COSTS = np.where(RNG.random((40, 50)) < 0.2, np.inf, RNG.uniform(1, 9, (40, 50)))
SOURCES = np.argwhere(COSTS < 1.03)


def ours(diagonal, chunks):
    costs = pytest.importorskip("dask.array").from_array(COSTS, chunks) if chunks else COSTS
    moves = Moves(diagonal=diagonal, corners="cut" if diagonal else "avoid", average=True, spacing=(20, 30))
    return np.asarray(mazefast.distances(None, SOURCES, costs=costs, moves=moves, unreached=np.inf))


@pytest.mark.parametrize("chunks", [None, 16])
@pytest.mark.parametrize("diagonal", [False, True])
def test_scikit_image(diagonal, chunks):
    graph = pytest.importorskip("skimage.graph")
    theirs = graph.MCP_Geometric(COSTS, fully_connected=diagonal, sampling=(20, 30)).find_costs(SOURCES)[0]
    np.testing.assert_allclose(ours(diagonal, chunks), theirs, rtol=1e-14)


@pytest.mark.parametrize("diagonal", [False, True])
def test_xarray_spatial(diagonal):
    xrspatial, xr = pytest.importorskip("xrspatial"), pytest.importorskip("xarray")
    friction = xr.DataArray(COSTS, {"y": np.arange(40) * -20.0, "x": np.arange(50) * 30.0}, ("y", "x"))
    theirs = xrspatial.cost_distance((friction < 1.03) * 1.0, friction, connectivity=8 if diagonal else 4)
    np.testing.assert_allclose(ours(diagonal, None), theirs.fillna(np.inf), rtol=1e-6)  # theirs is float32
