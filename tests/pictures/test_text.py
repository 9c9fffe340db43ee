"""Drawings for terminals and pipes."""

import io
import os
import re

import numpy as np
import pytest

import mazefast
from mazefast import Maze, render
from mazefast._cli.drawing import terminal_drawing
from mazefast._pictures import strips
from tests.grids import drawn

MAZE = Maze(drawn(".#.../.#.#./...#."))
ROUTE = mazefast.solve(MAZE)
PLAIN = "S ██╭───╮ \n│ ██│ ██│ \n╰───╯ ██G "


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def fileno(self):
        return 1


@pytest.fixture
def screen(monkeypatch):
    """`screen(columns, lines)` is a true-colour terminal of that size."""
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLORTERM", "truecolor")

    def of_size(columns, lines):
        monkeypatch.setattr(os, "get_terminal_size", lambda descriptor: os.terminal_size((columns, lines)))
        return Terminal()

    return of_size


def colours(drawing, layer):
    """The colours set on each line, for the foreground (38) or the background (48)."""
    found = (re.findall(rf"\[{layer};2;(\d+);(\d+);(\d+)m", line) for line in drawing.split("\n"))
    return [np.array(line, int).tolist() for line in found]


def test_plain_text():
    assert render(MAZE, ROUTE).text() == terminal_drawing(MAZE, ROUTE, io.StringIO()) == PLAIN


@pytest.mark.parametrize("cells", [1, 6, 10])
def test_strips_leave_no_seam(monkeypatch, tmp_path, cells):
    monkeypatch.setattr(strips, "STRIP_CELLS", cells)
    render(MAZE, ROUTE).save(tmp_path / "maze.txt")
    assert render(MAZE, ROUTE).text() + "\n" == (tmp_path / "maze.txt").read_text(encoding="utf-8") == PLAIN + "\n"


def test_diagonal_steps_are_dotted():
    route = [(0, 0), (0, 1), (1, 2), (2, 3), (2, 4), (2, 5)]
    assert render(np.zeros((3, 6)), route).text().split("\n") == ["S─•         ", "    •       ", "      •───G "]


def test_waypoints_are_joined():
    assert render(np.zeros((2, 6)), [(0, 0), (1, 5)]).text().split("\n") == ["S───•       ", "      •───G "]


def test_a_stream_without_unicode_gets_ascii():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    assert terminal_drawing(MAZE, ROUTE, stream) == "S ##+---+ \n| ##| ##| \n+---+ ##G "


colours_by_variables = pytest.mark.skipif(os.name == "nt", reason="on Windows, rich asks the real console")


@colours_by_variables
def test_a_terminal_gets_the_colours_of_the_png(screen):
    field = mazefast.distances(MAZE)
    drawing = terminal_drawing(MAZE, ROUTE.cells[:4], screen(80, 24), field)
    assert colours(drawing, 48) == np.asarray(render(MAZE, ROUTE.cells[:4], field=field, scale=1).image()).tolist()
    assert re.sub(r"\x1b\[.*?m", "", drawing).split("\n") == ["S         ", "│         ", "╰─G       "]
    assert all(line.endswith("\x1b[0m") for line in drawing.split("\n"))


@colours_by_variables
def test_a_narrow_terminal_gets_half_blocks(screen):
    drawing = terminal_drawing(MAZE, ROUTE, screen(5, 24))
    cells = np.asarray(render(MAZE, ROUTE, scale=1).image()).tolist()
    assert colours(drawing, 38) == [cells[0], cells[2]]
    assert colours(drawing, 48) == [cells[1], []]
    assert drawing.count("▀") == 10


@colours_by_variables
def test_fewer_colours_keep_the_inks_apart(screen, monkeypatch):
    monkeypatch.delenv("COLORTERM")
    drawing = terminal_drawing(MAZE, ROUTE.cells[:4], screen(80, 24))
    assert len(set(re.findall(r"\[48;5;(\d+)m", drawing))) == 5  # wall, floor, route, start and goal


def test_no_color_is_honoured(screen, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert terminal_drawing(MAZE, ROUTE, screen(80, 24)) == PLAIN
    assert terminal_drawing(MAZE, ROUTE, screen(9, 24)) is None


def test_what_does_not_fit_is_not_drawn(screen):
    assert terminal_drawing(MAZE, ROUTE, screen(4, 24)) is None
    assert terminal_drawing(np.zeros((43, 5)), None, screen(80, 24)) is None
    assert terminal_drawing(np.zeros((5, 81)), None, io.StringIO()) is None
