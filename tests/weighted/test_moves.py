"""`Moves` as a value, and the arguments that it refuses."""

import pickle

import numpy as np
import pytest

from mazefast import MazeError, Moves, distances, solve
from tests.engine.cases import MOVES
from tests.grids import drawn


@pytest.mark.parametrize("moves", MOVES.values(), ids=MOVES)
def test_moves_compare_hash_pickle_and_print_by_value(moves):
    copies = pickle.loads(pickle.dumps(moves)), eval(repr(moves))
    assert len({moves, *copies}) == 1
    assert sum(moves == other for other in MOVES.values()) == 1
    with pytest.raises(AttributeError):
        moves.diagonal = True


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"corners": "cut"}, "corners='cut' .* needs diagonal=True"),
        ({"diagonal_length": 1}, "diagonal_length .* needs diagonal=True"),
        ({"diagonal": True, "diagonal_length": 1, "spacing": 2}, "diagonal_length and spacing"),
        ({"diagonal": True, "corners": "round"}, "corners must be"),
        ({"diagonal": True, "diagonal_length": 0}, "diagonal_length must be .* above 0"),
        ({"diagonal": True, "diagonal_length": np.nan}, "diagonal_length must be"),
        ({"spacing": (1, -1)}, "spacing must be .* above 0"),
        ({"spacing": (1, 2, 3, 4)}, "one size for each axis"),
        ({"spacing": 1e200}, "spacing must lie between"),
        ({"diagonal": 8}, "diagonal must be True or False"),
        ({"average": "yes"}, "average must be True or False"),
    ],
    ids=str,
)
def test_arguments_that_are_wrong_or_clash(arguments, message):
    with pytest.raises(MazeError, match=message):
        Moves(**arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"diagonal": True, "moves": Moves(hexagonal="odd-r")}, "diagonal .* clashes with hexagonal"),
        ({"moves": "king"}, "moves must be a Moves"),
        ({"moves": Moves(spacing=(1, 1, 2))}, "spacing has 3 sizes, and the grid has 2 axes"),
    ],
    ids=str,
)
def test_moves_that_do_not_suit_the_call(arguments, message):
    with pytest.raises(MazeError, match=message):
        solve(drawn("../.."), **arguments)


@pytest.mark.parametrize(
    ("picture", "steps"),
    [("../..", [1, 1, 1]), (".#/..", [2, 1, 1]), (".#/#.", [None, None, 1])],
)
def test_the_three_corner_rules(picture, steps):
    routes = [solve(drawn(picture), moves=Moves(diagonal=True, corners=rule)) for rule in ("avoid", "touch", "cut")]
    assert [route and route.steps for route in routes] == steps


@pytest.mark.parametrize(
    ("arguments", "dtype"),
    [
        ({"moves": Moves(spacing=(2, 3)), "costs": [[1, 2]]}, np.int32),
        ({"moves": Moves(diagonal=True, diagonal_length=1)}, np.int32),
        ({"initial": 3}, np.int32),
        ({"moves": Moves(spacing=2.0)}, np.float64),
        ({"moves": Moves(diagonal=True, diagonal_length=1.0)}, np.float64),
        ({"moves": Moves(average=True), "costs": [[2, 2]]}, np.float64),
        ({"initial": 3.0}, np.float64),
    ],
    ids=str,
)
def test_a_field_is_whole_if_its_types_are(arguments, dtype):
    assert distances([[0, 0]], **arguments).dtype == dtype
