"""A little of what run.py does at length, and proof that it would notice a fault."""

import os
import shutil

import numpy as np
import pytest

import mazefast
from tests.differential import checks, run, samples

pytestmark = pytest.mark.skipif(not shutil.which(os.environ.get("CC", "cc")), reason="the oracle needs a C compiler")


@pytest.mark.parametrize("number", range(len(checks.CHECKS)))
def test_each_check_passes(number):
    assert run.run_stack(number, checks.CHECKS[number])[2] is None


def test_the_script_counts_its_grids(capfd):
    assert run.main(["--grids", "1000", "-j", "1"]) == 0
    assert "0 stacks failed" in capfd.readouterr().out


def test_a_field_with_one_wrong_cell_is_noticed(monkeypatch):
    def one_too_far(*arguments, right=mazefast.distances, **options):
        field = right(*arguments, **options)
        field.flat[field.argmax()] += 1
        return field

    monkeypatch.setattr(mazefast, "distances", one_too_far)
    assert "AssertionError: the distance at" in run.run_stack(0, (checks.fields, 2, "any", 1))[2]


def test_a_route_through_a_wall_is_noticed(monkeypatch):
    walls, cells = np.array([[[0, 0], [1, 0]]]), np.array([[(0, 0), (1, 1)]])
    check = checks.routes(None, samples.Sample(walls, None, mazefast.Moves(), cells))
    monkeypatch.setattr(mazefast, "solve", lambda *_: mazefast.Route([(0, 0), (1, 0), (1, 1)]))
    with pytest.raises(AssertionError, match="the cost of the route's steps"):
        check()
