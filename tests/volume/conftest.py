import math

import pytest

from mazefast._search.volume import bricks, search

SETTINGS = {
    "bricks": {"MOST_PADDING": math.inf, "FEWEST_LANES": 1, "MOST_DEPTH": 3, "CREDIT": 2**60},
    "deep bricks": {"MOST_PADDING": math.inf, "CREDIT": 2**60},
    "bricks that give up": {"MOST_PADDING": math.inf, "CREDIT": -(2**60)},
    "queues": {"MOST_PADDING": 0, "FEWEST_LANES": math.inf},
}


@pytest.fixture(params=SETTINGS)
def volume_kernel(request, monkeypatch):
    """Runs the test with each kernel forced."""
    for name, value in SETTINGS[request.param].items():
        monkeypatch.setattr(bricks, name, value)
    monkeypatch.setattr(search, "FIRST_MARGIN", 1)
    monkeypatch.setattr(search, "CELLS_PER_VISIT", math.inf)
    monkeypatch.setattr(search, "FEWEST_CELLS", 0)
