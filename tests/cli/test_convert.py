import pytest

import mazefast
from tests.cli.running import run_here

DRAWN = "#S###\n#   #\n# #G#\n#####\n"


@pytest.fixture(autouse=True)
def drawn(tmp_path):
    (tmp_path / "a.txt").write_text(DRAWN)


def test_convert_keeps_the_maze_and_says_nothing(cli, tmp_path):
    result = cli("convert", "a.txt", "b.png")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert mazefast.load(tmp_path / "b.png") == mazefast.load(tmp_path / "a.txt")


def test_convert_refuses_to_lose_an_endpoint_but_for_the_walls_alone(cli):
    result = cli("convert", "-", "-", "--to", "csv", input=DRAWN)
    assert (result.returncode, result.stdout) == (2, "")
    assert all(words in result.stderr for words in ("would lose the maze's", "goal", "ascii (.txt)", "--walls-only"))
    result = cli("convert", "-", "-", "--to", "csv", "--walls-only", input=DRAWN)
    assert (result.returncode, result.stdout, result.stderr) == (0, "1,0,1,1,1\n1,0,0,0,1\n1,0,1,0,1\n1,1,1,1,1\n", "")


def test_a_volume(capsys, tmp_path):
    volume = mazefast.Volume([[[0, 1]], [[0, 0]]], (1, 0, 0))
    mazefast.save(volume, source := tmp_path / "a.npz")
    assert "would lose the volume's start" in run_here(capsys, "convert", source, target := tmp_path / "a.3dmap")[2]
    assert run_here(capsys, "convert", source, target, "--walls-only")[0] == 0
    assert mazefast.load_volume(target) == mazefast.Volume(volume.walls)


def test_the_reading_flags_reach_the_reader(cli):
    assert cli("convert", "-", "-", "--from", "ascii", "--wall", "9", input="090\n000\n").stdout.endswith(
        "0 1 0\n0 0 0\n"
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a.txt", "b.jpg"], "cannot be saved as .jpg"),
        (["a.txt", "b.map", "--max-cells", "19"], "a.txt: a 4 x 5 maze is over the limit"),
        (["a.txt", "b.map", "--max-cells", "0"], "at least 1"),
        (["a.txt", "b.map", "--from", "matrix"], "a.txt"),
        (["absent.txt", "b.map"], "absent.txt: No such file"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, tmp_path, words, cause):
    result = cli("convert", *words)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]
