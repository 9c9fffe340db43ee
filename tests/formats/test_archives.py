"""The formats that are zip archives: `.npz` and `.xlsx`."""

import io
import sys
import tracemalloc
import zipfile

import numpy as np
import pytest

import mazefast
from mazefast._formats import source, workbooks
from tests.formats.samples import format_of, lattice, loaded, npz, passes, picture, refusal, workbook
from tests.formats.test_objects import GRID, PICTURE, ROWS

SHEETS = {
    "numbers": GRID,
    "truths": [list(map(bool, row)) for row in GRID],
    "floats": [list(map(float, row)) for row in GRID],
    "text": [list(map(str, row)) for row in GRID],
    "characters": [list(row) for row in ROWS],
    "empty floor": [[None if cell == "." else cell for cell in row] for row in ROWS],
    "a row a cell": [[row] for row in ROWS],
    "away from A1": [["My maze, second try"], [], *([None, None, *row] for row in GRID)],
    "pandas": [[None, 0, 1, 2, 3], *([at, *row] for at, row in enumerate(GRID))],
}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def members_of(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def test_the_one_grid_of_an_npz_is_read_with_the_cells_beside_it():
    assert picture(loaded(npz(maze=GRID, seed=7, path=[[0, 0], [1, 0], [2, 0]]))) == PICTURE
    assert picture(loaded(npz(maze=GRID, start=[0, 2], goal=[2, 0]))) == ".#S./.#.#/G..."
    assert format_of(npz(maze=GRID)) == "npz"


def test_one_of_several_arrays_is_selected():
    data = npz(easy=np.zeros((3, 3)), hard=GRID)
    refusal(data, r"1: 'easy' \(3 x 3\); 2: 'hard' \(3 x 4\).*--select")
    assert picture(loaded(data, select="hard")) == picture(loaded(data, select=2)) == PICTURE


def test_one_maze_of_a_stack_is_selected():
    data = npz(walls=[np.zeros((3, 4)), GRID], starts=[[0, 0], [0, 2]], goals=[[1, 1], [2, 0]])
    refusal(data, "2 mazes of 3 x 4 with --select 1 and so on")
    assert picture(loaded(data, select=2)) == ".#S./.#.#/G..."


def test_a_saved_npz_keeps_the_whole_maze(tmp_path):
    maze = mazefast.Maze(GRID, (0, 2), None, costs=np.arange(1, 13).reshape(3, 4))
    mazefast.save(maze, tmp_path / "maze.npz")
    assert mazefast.load(tmp_path / "maze.npz") == maze


def test_two_lone_values_in_an_array_are_marks():
    data = npz(maze=[[1, 1, 1, 1], [1, 2, 3, 1], [1, 0, 0, 1]])
    assert (picture(loaded(data)), passes(loaded(data))) == ("####/#SG#/#..#", {"marks"})
    assert picture(loaded(data, literal=True)) == "####/####/#..#"


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_is_read_as_its_csv_would_be(name):
    data = workbook(Notes=[["Made on Monday"], ["for the second class"]], Maze=SHEETS[name], Empty=[])
    assert (picture(loaded(data)), format_of(data)) == (PICTURE, "xlsx")


def test_the_empty_cells_of_a_sheet_of_ones_are_open():
    assert loaded(workbook(Maze=np.where(lattice().walls, 1, None).tolist())) == lattice()


def test_a_merged_range_has_its_value_in_every_cell():
    rows = [[0, 1, 0, 0], [0, None, 0, None], [0, 0, 0, 0]]
    assert picture(loaded(workbook(["B1:B2", "D1:D2"], Maze=rows))) == "S#../.#../...G"


def test_arrays_named_walls_and_costs_are_one_maze():
    costs = np.arange(1, 13).reshape(3, 4)
    assert loaded(npz(walls=GRID, costs=costs)) == mazefast.Maze(GRID, costs=costs)


def test_one_of_several_sheets_or_tables_is_selected():
    data = workbook(First=[*GRID[::-1], [], *GRID], Second=GRID)
    refusal(data, r"3 grids: 1: 'First' \(rows 1-3\); 2: 'First' \(rows 5-7\); 3: 'Second'")
    assert picture(loaded(data, select=2)) == picture(loaded(data, select="Second")) == PICTURE
    refusal(data, "names several", select="First")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: npz(seed=7, names=["a", "b"]), "no 2-D array.*'seed'"),
        (lambda: npz(maze=np.array([[{}, 1]], object)), "pickled"),
        (lambda: npz(maze=GRID)[:-30], "damaged or cut short"),
        (lambda: npz(walls=GRID, mazefast=2), "later mazefast"),
        (lambda: zipped({"maze.txt": "0 1\n"}), "unpack it"),
        (lambda: zipped({"maze.npy": "0"}, zipfile.ZIP_BZIP2), "other than deflate"),
        (lambda: zipped({f"{at}.npy": "" for at in range(10_001)}, zipfile.ZIP_STORED), "over 10,000 members"),
        (lambda: zipped({"xl/workbook.xml": "<"}), "workbook is damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "save it as .xlsx or CSV"),
        (lambda: workbook(Maze=[[1, 1, 1], [1, "=A1", 1], [1, None, 1]]), "row 2: a formula has no stored value"),
        (lambda: workbook(Maze=[]), "colours are not read"),
        (lambda: workbook(Maze=[["S"], [], [None, None, "G"]]), "colours are not read"),
        (lambda: workbook(Maze=[[], *GRID, [0, 7, 0, 0]]), "sheet 'Maze', row 5: 7 is not"),
    ],
)
def test_a_bad_archive_is_refused(make, cause):
    refusal(make(), cause)


def test_what_inflates_past_the_limit_is_refused_before_it_is_inflated(monkeypatch):
    monkeypatch.setattr(source, "GZIP_ALLOWANCE", 1 << 20)
    monkeypatch.setattr(workbooks, "MOST_INFLATED", 1 << 20)
    array, book = members_of(npz(maze=np.zeros((3000, 3000), bool))), {"xl/workbook.xml": bytes(9_000_000)}
    for data in zipped(array), zipped(book):
        tracemalloc.start()
        try:
            refusal(data, "inflates past")
            assert tracemalloc.get_traced_memory()[1] < 1e6
        finally:
            tracemalloc.stop()


def test_a_sheet_with_one_far_cell_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_CELLS", 1000)
    refusal(workbook(Maze=[*GRID, *[[]] * 2000, [1]]), "spans over 1,000 cells")


def test_a_workbook_needs_its_extra(monkeypatch):
    data = workbook(Maze=GRID)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    refusal(data, r"pip install 'mazefast\[excel\]'")
