"""`run_scenarios` and `mazefast scen`."""

import csv
import io
import math
import pickle

import numpy as np
import pytest

import mazefast
from mazefast import FormatError, MazeError, run_scenarios
from tests.engine import reference
from tests.grids import drawn

YARD = drawn("...#./...#.")
GOOD = "0 yard.map 5 2 0 0 2 1 2.41"
TOO_SHORT = "1 yard.map 5 2 0 0 2 1 2.40"
FROM_A_WALL = "1 yard.map 5 2 3 0 3 0 0"
NO_ROUTE = "1 yard.map 5 2 0 0 4 0 4"


@pytest.fixture
def scenario(tmp_path):
    """Writes a scenario file of these lines beside yard.map."""
    mazefast.save(YARD, tmp_path / "yard.map", format="movingai")

    def write(*lines, name="yard.scen"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(["version 1", *lines]))
        return tmp_path / name

    return write


def test_the_arrays(scenario):
    result = run_scenarios(scenario(FROM_A_WALL, GOOD, NO_ROUTE))
    assert (result.starts.tolist(), result.goals.tolist()) == ([[0, 3], [0, 0], [0, 0]], [[0, 3], [1, 2], [0, 4]])
    assert (result.expected.tolist(), result.found.tolist()) == ([0, 2.41, 4], [-1, 1 + math.sqrt(2), -1])
    assert repr(pickle.loads(pickle.dumps(result))) == "<Scenarios: 3 problems, 2 mismatches>"


def test_a_file_with_no_problems(scenario):
    result = run_scenarios(scenario())
    assert (len(result), result.starts.shape) == (0, (0, 2))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("corridors", [False, True])
def test_many_problems_agree_with_dijkstra(scenario, threads, corridors):
    walls = np.random.default_rng(1).random((20, 30)) < 0.2
    walls[::2, ::2] |= corridors
    walls[13:] = True
    walls[5, 7] = False
    lines = [f"0 absent.map 30 20 7 5 {col} {row} 1" for row, col in np.ndindex(walls.shape)]
    found = run_scenarios(scenario(*lines), maze=walls, threads=threads).found
    assert np.allclose(found, reference.field(walls, [(5, 7)], diagonal=True).ravel(), rtol=1e-13)


def test_each_line_finds_its_own_map(scenario, tmp_path):
    (tmp_path / "maps").mkdir()
    mazefast.save(drawn("..../...."), tmp_path / "maps/yard.map", format="movingai")
    lines = [GOOD.replace("yard", name) for name in ("gone/yard", "C:\\gone\\yard")]
    result = run_scenarios(scenario(lines[0], "0 maps/yard.map 4 2 0 0 3 0 3", lines[1]))
    assert np.allclose(result.found, result.expected, atol=0.005)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("0 maps/lost.map 5 2 0 0 1 0 1", "the map is missing: looked for .*lost.map"),
        ("0 . 5 2 0 0 1 0 1", "the map is missing"),
        ("0 yard.map 2 5 0 0 1 0 1", "width 2 and height 5, and the map has width 5 and height 2; .*--map"),
        ("0 yard.map 5 2", "expected 9 fields"),
    ],
)
def test_errors_give_the_line(scenario, cli, line, message):
    path = scenario(GOOD, line)
    with pytest.raises(FormatError, match=message) as caught:
        run_scenarios(path)
    assert (caught.value.path, caught.value.line) == (str(path), 3)
    done = cli("scen", path)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", f"mazefast: {caught.value}\n")


def test_bad_arguments(scenario, tmp_path):
    with pytest.raises(FileNotFoundError):
        run_scenarios(tmp_path / "none.scen")
    with pytest.raises(MazeError, match="expected the path"):
        run_scenarios(3)
    with pytest.raises(MazeError, match="threads"):
        run_scenarios(scenario(), threads=0)


@pytest.mark.parametrize("name", ["arena.map", "den520d.map", "Berlin_0_256.map", "maze-32-32-2-random-1"])
def test_published_lengths(public_data, name):
    result = run_scenarios(public_data / "movingai" / f"{name}.scen")
    assert len(result) > 100
    assert np.allclose(result.found, result.expected, rtol=0, atol=0.005)


def counts(table):
    return [line.split()[:3] for line in table.splitlines()[1:]]


def test_a_directory_is_walked_in_order(scenario, cli):
    scenario(GOOD, GOOD, name="b.scen")
    scenario(GOOD, name="a.SCEN")
    scenario(name="more/c.scen")
    scenario("junk", name=".hidden.scen")
    done = cli("scen", ".", "-j", 1)
    assert (done.returncode, done.stderr) == (0, "")
    assert counts(done.stdout.replace("\\", "/")) == [
        ["./a.SCEN", "1", "0"],
        ["./b.scen", "2", "0"],
        ["./more/c.scen", "0", "0"],
        ["total", "3", "0"],
    ]


def test_mismatches_are_listed_and_written(scenario, cli, tmp_path):
    scenario(GOOD, TOO_SHORT, *[FROM_A_WALL] * 6)
    done = cli("scen", "yard.scen", "-o", "rows.csv")
    assert (done.returncode, counts(done.stdout)) == (1, [["yard.scen", "8", "7"]])
    assert done.stderr.startswith("yard.scen, line 3: (0, 0) to (1, 2): expected 2.40000, found 2.41421\n")
    assert done.stderr.endswith("and 2 more; -o lists them all\n")
    rows = (tmp_path / "rows.csv").read_text().splitlines()
    assert len(rows) == 9
    assert rows[:2] == [
        "path,line,bucket,map,start_row,start_col,goal_row,goal_col,expected,found,match",
        f"yard.scen,2,0,yard.map,0,0,1,2,2.41,{1 + math.sqrt(2)},true",
    ]
    assert rows[3] == "yard.scen,4,1,yard.map,0,3,0,3,0.0,-1.0,false"


def test_length_0_between_two_cells_says_that_there_is_no_route(scenario, cli):
    path = scenario("0 yard.map 5 2 0 0 4 0 0", "0 yard.map 5 2 0 0 3 0 0", "0 yard.map 5 2 1 1 1 1 0")
    assert repr(run_scenarios(path)) == "<Scenarios: 3 problems, 0 mismatches>"
    assert cli("scen", path).returncode == 0
    assert repr(run_scenarios(scenario("0 yard.map 5 2 0 0 1 0 0"))) == "<Scenarios: 1 problem, 1 mismatch>"


def test_a_mismatch_says_why_there_is_no_length(scenario, cli):
    path = scenario(NO_ROUTE, "0 yard.map 5 2 3 0 0 0 3", "0 yard.map 5 2 0 0 3 0 3", "0 yard.map 5 2 3 0 3 1 1")
    assert [line.partition(", but ")[2] for line in cli("scen", path).stderr.splitlines()] == [
        "there is no route",
        "the start is on a wall",
        "the goal is on a wall",
        "the start and the goal are each on a wall",
    ]


LAKE = "type octile\nheight 3\nwidth 5\nmap\nW.W.W\nWWW.T\n....T\n"


def test_from_water_to_water_is_solved_on_the_water(scenario, cli, tmp_path):
    (tmp_path / "lake.map").write_text(LAKE)
    ends = "0 0 2 0 4", "3 0 0 2 5", "0 0 4 0 0", "0 0 1 0 0", "4 1 4 2 0"
    path = scenario(*(f"0 lake.map 5 3 {line}" for line in ends))
    assert run_scenarios(path).found.tolist() == [4, 5, -1, -1, -1]
    assert cli("scen", path, "--map", "-", input=LAKE).returncode == 0
    assert "line 2: (0, 0) to (0, 2): expected 4.00000, found 2.0" in cli("scen", path, "--wall", "T").stderr


def test_an_index_gives_the_same_rows_and_times_its_build(scenario, cli, tmp_path):
    (tmp_path / "lake.map").write_text(LAKE)
    scenario(GOOD, TOO_SHORT, FROM_A_WALL, NO_ROUTE, "0 lake.map 5 3 0 0 2 0 4", "0 lake.map 5 3 3 0 0 2 5")
    online, indexed = cli("scen", "yard.scen", "-o", "a.csv"), cli("scen", "yard.scen", "--index", "-o", "b.csv")
    assert (indexed.returncode, counts(indexed.stdout), indexed.stderr) == (1, [["yard.scen", "6", "3"]], online.stderr)
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()
    header, line = indexed.stdout.splitlines()
    assert (header.endswith("ms/query  build ms"), len(line.split()), "build" in online.stdout) == (True, 5, False)


@pytest.fixture
def hall(scenario, tmp_path):
    """Writes a voxel scenario file of these lines beside hall.3dmap, which has one wall."""
    (tmp_path / "hall.3dmap").write_text("voxel 2 3 4\n0 0 3\n")
    return lambda *lines: scenario("hall.3dmap", *lines, name="hall.3dscen")


def test_voxel_problems(hall):
    path = hall("0 0 0 1 2 2 3.14626437 1.0", "1 1 1 0 0 3 2 1.0")
    result = run_scenarios(path)
    assert result.goals.tolist() == [[1, 2, 2], [0, 0, 3]]
    assert result.found.tolist() == pytest.approx([math.sqrt(3) + math.sqrt(2), -1])
    assert run_scenarios(path, maze=mazefast.Volume(np.zeros((2, 3, 4)))).found[1] == pytest.approx(1 + math.sqrt(3))
    with pytest.raises(FormatError, match="in 3 dimensions, and the map in 2"):
        run_scenarios(path, maze=YARD)
    with pytest.raises(FormatError, match=r"line 4.*the goal \(2, 0, 0\) is outside the 2 x 3 x 4 map.*--map"):
        run_scenarios(hall("0 0 0 1 0 0 1 1", "0 0 0 2 0 0 2 1"))


def test_flat_and_voxel_files_share_a_table(scenario, hall, cli):
    scenario(GOOD, name="a.scen")
    hall("0 1 2 1 1 2 1 1")
    done = cli("scen", ".", "-o", "-")
    flat, voxel = csv.DictReader(io.StringIO(done.stdout))
    assert (done.returncode, flat["goal_col"], flat["goal_layer"]) == (0, "2", "")
    assert [voxel[f"goal_{axis}"] for axis in ("layer", "row", "col")] == ["1", "1", "2"]
    done = cli("scen", ".", "--index")
    assert (done.returncode, len(counts(done.stdout)), "--index is for 2-D maps" in done.stderr) == (2, 1, True)


def test_published_voxel_lengths(public_data, tmp_path):
    folder = public_data.parent / "voxel"
    if not folder.is_dir():
        pytest.skip("the public voxel maps are absent")
    some = tmp_path / "some.3dscen"
    some.write_text("\n".join((folder / "Simple.3dmap.3dscen").read_text().splitlines()[:102]))
    result = run_scenarios(some, maze=mazefast.load_volume(folder / "Simple.3dmap"))
    assert len(result) == 100
    assert np.allclose(result.found, result.expected, rtol=0, atol=1e-6)


def test_a_bad_file_does_not_stop_the_others(scenario, cli):
    scenario(GOOD)
    done = cli("scen", "none.scen", "yard.scen")
    assert (done.returncode, counts(done.stdout)) == (2, [["yard.scen", "1", "0"]])
    assert done.stderr.startswith("mazefast: none.scen: ")


def test_a_pipe_with_a_given_map_keeps_names_as_text(scenario, cli):
    text = scenario(GOOD.replace("yard.map", '=1,"2"')).read_text()
    done = cli("scen", "-", "--map", "yard.map", "-o", "-", input=text)
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert (done.returncode, row["map"][0], row["map"][2:], row["match"]) == (0, ".", '=1,"2"', "true")
    assert counts(done.stderr) == [["-", "1", "0"]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["yard.scen", "-o", "yard.scen"], "--force replaces it"),
        (["yard.scen", "-o", "yard.map"], "--force replaces it"),
        (["none.scen", "-o", "old.csv"], "none.scen"),
        (["yard.scen", "-o", "no/folder.csv"], "folder.csv"),
        (["yard.scen", "-o", ""], "name is empty"),
        (["yard.scen", "-j", "0"], "-j must be"),
        (["yard.scen", "--max-cells", "9"], "yard.map"),
        (["-", "--map", "-"], "only once"),
        (["empty"], "found no .scen files"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(scenario, cli, tmp_path, words, message):
    scenario(GOOD)
    (tmp_path / "old.csv").write_text("old")
    (tmp_path / "empty").mkdir()
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    done = cli("scen", *words, input="")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before
