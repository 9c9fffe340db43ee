"""A file gives one maze, whoever asks. What it leaves in doubt is raised by the search that relies on it."""

import io
import pickle
import subprocess
import sys

import numpy as np
import pytest

import mazefast
from tests.conftest import ROOT
from tests.formats.samples import lattice, loaded, passes, picture, refusal, solved, spelled

DOUBTFUL = "#######\n#S G  #\n# ~~~~#\n#     #\n#######\n"


def test_a_route_is_given_only_if_it_holds_under_both_readings():
    maze = loaded(DOUBTFUL)
    for twin in maze, mazefast.Maze(maze), pickle.loads(pickle.dumps(maze)):
        assert mazefast.solve(twin).steps == 2
        assert mazefast.solve(twin, (1, 2), (3, 1)).moves == "LDD"
        with pytest.raises(mazefast.FormatError, match="line 3, column 3: '~' could be a wall.*`wall=`"):
            mazefast.solve(twin, (1, 5), (3, 5))


@pytest.mark.parametrize(
    "search", [mazefast.distances, mazefast.components, mazefast.Index, lambda maze: mazefast.inflate(maze, 0.6)]
)
def test_a_search_of_the_whole_maze_relies_on_every_cell(search):
    with pytest.raises(mazefast.FormatError, match="'~'"):
        search(loaded(DOUBTFUL))
    assert search(loaded(DOUBTFUL, wall="#")) is not None


def test_a_doubt_that_the_route_relies_on_is_not_saved_away():
    with pytest.raises(mazefast.FormatError, match="'~'"):
        mazefast.save(loaded("#######\n#S~~~G#\n#     #\n#######\n"), io.BytesIO())


def test_the_command_and_the_library_read_the_same_maze(tmp_path):
    text = spelled(np.pad(lattice().walls, 2), " ", "#")
    maze = loaded(text)
    for ends in {}, {"start": (0, 3)}, {"start": (0, 2), "goal": (14, 15)}:
        result = solved(text, tmp_path, **ends)
        assert (result.open_cells, result.steps) == (np.count_nonzero(~maze.walls), mazefast.solve(maze, **ends).steps)


def test_an_endpoint_that_is_given_settles_the_other():
    assert mazefast.solve(loaded("#######\n#& B  #\n# ## B#\n#######\n"), (1, 5))[-1] == (2, 5)
    assert mazefast.solve(loaded("# ###\n#   #\n#####\n"), (1, 3))[-1] == (0, 1)


def test_a_literal_reading_looks_for_no_captions_or_parts():
    refusal("My maze\n0 1\n0 0\n", literal=True)
    refusal("0 1\n0 0\nwords\n", literal=True)
    assert loaded("S#\n.G\n\n##\n##\n", literal=True).shape == (5, 2)


def test_odd_characters_on_the_floor_are_listed():
    assert "the floor includes '<' (2) and '9' (1)" in loaded("S.#<\n#9.<\n#..G\n").notes[0]


@pytest.mark.parametrize("legend", ["* o12", " * o12", " * 12 and more words"])
def test_a_size_that_fits_is_a_header_whatever_its_width(legend):
    maze = lattice(4, 4)
    assert loaded(f"9x9{legend}\n" + spelled(maze.walls, " ", "*")) == maze


@pytest.mark.parametrize("header", ["# width\n15\n# height\n11\n# goal\n7\n# cells\n", "15\n11\n", "11 15\n"])
def test_a_size_that_fits_is_a_header_over_one_value_to_a_line(header):
    maze = lattice()
    text = header + "".join("-1\n" if wall else f"{at}\n" for at, wall in enumerate(maze.walls.flat, 10) if at)
    assert loaded(text, wall=-1) == maze


def test_listed_walls_may_stand_among_any_number_of_values_and_letters():
    cells = np.where(lattice(20, 20).walls, -1, np.arange(41 * 41).reshape(41, 41) + 10)
    assert loaded("\n".join(" ".join(map(str, row)) for row in cells), wall=-1) == lattice(20, 20)
    maze = loaded("11111\n1m0e1\n11111\n", wall=1)
    assert (picture(maze), passes(maze)) == ("#####/#...#/#####", {"alphabet"})


def test_an_empty_line_parts_two_floors_in_a_spreadsheet():
    refusal("S,W,R\nR,W,R\nR,R,R\n\nR,W,R\nR,W,E\nR,R,R\n", "2 grids", wall="W")


@pytest.mark.parametrize(("text", "most"), [("S#\n.G\n", 9), ("2 4\n0 1 1 0\n0 1 0 0\n", 9), ("# #\n# #\n# #\n", 60)])
def test_a_text_imports_no_picture_code(text, most):
    program = f"import io, sys, mazefast; mazefast.load(io.StringIO({text!r})); print(*sys.modules)"
    names = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True).stdout.split()
    assert not [
        name for name in names if name.startswith(("PIL", "yaml", "mazefast._formats.image", "mazefast._pictures"))
    ]
    assert 0 < sum(name.startswith("mazefast._formats") for name in names) <= most
