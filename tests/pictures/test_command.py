"""`mazefast render`."""

import io
import sys
from subprocess import CompletedProcess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import mazefast
from tests.cli.running import run_here

MAP = "2 3\n0 1 0\n0 0 0\n"


@pytest.fixture(autouse=True)
def maze_file(tmp_path):
    (tmp_path / "maze.map").write_text(MAP)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """As the shared fixture, but in this process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(MAP.encode())))
    return lambda *words: CompletedProcess(words, *run_here(capsys, *words))


def test_render_writes_a_png(cli, tmp_path):
    done = cli("render", "maze.map", "out.png", "--scale", 7)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    with Image.open(tmp_path / "out.png") as image:
        assert image.convert("RGB") == mazefast.render(mazefast.load(tmp_path / "maze.map"), scale=7).image()


def test_render_draws_plainly_from_pipe_to_pipe(cli):
    assert cli("render", "-", "-").stdout == "S ██  \n    G \n"


def test_labels_on_another_kind_get_a_note(cli):
    done = cli("render", "maze.map", "out.svg", "--labels", "xy")
    assert done.returncode == 0
    assert "--labels shows only in an .html picture" in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["maze.map", "out.doc"], "out.doc: the name of a picture must end in"),
        (["maze.map", "out.png", "--scale", "0"], "at least 1"),
        (["maze.map", "nowhere/out.png"], "nowhere/out.png: No such file"),
        (["missing.map", "out.png"], "missing.map: No such file"),
    ],
)
def test_bad_input_is_one_line(cli, words, message):
    done = cli("render", *words)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_a_picture_never_replaces_its_maze(cli, tmp_path):
    (tmp_path / "maze.txt").write_text(MAP)
    assert "--force" in cli("render", "maze.txt", "./maze.txt").stderr
    assert (tmp_path / "maze.txt").read_text() == MAP


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows these names")
@pytest.mark.parametrize(("name", "title"), [("<b>&.map", "<b>&.map"), ("a\x1b\udcff.map", "a\ufffd\ufffd.map")])
def test_a_file_name_stays_text_in_svg(cli, tmp_path, name, title):
    (tmp_path / name).write_text(MAP)
    cli("render", name, "out.svg")
    assert ElementTree.parse(tmp_path / "out.svg").find("{*}title").text == title


def test_the_commands_draw_hexagons_and_only_where_they_fit(cli, tmp_path):
    for name, rows in ("low.npy", 2), ("tall.npy", 50):  # a hexagon with a flat top takes two lines
        np.save(tmp_path / name, np.zeros((rows, 3), bool))
    assert cli("solve", "low.npy", "--hexagonal", "odd-q", "--picture", "a.svg").stdout.startswith("S   · \n  • ")
    assert 'viewBox="0 0 2.89 2.5"' in (tmp_path / "a.svg").read_text("utf-8")
    assert cli("solve", "tall.npy", "--hexagonal", "odd-q").stdout.startswith("tall.npy")
    assert cli("solve", "tall.npy", "--hexagonal", "odd-r").stdout.startswith("S ")
