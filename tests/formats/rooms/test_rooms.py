"""Mazes that are stored room by room."""

import json
from itertools import permutations

import numpy as np
import pytest

from tests.formats.numeric.test_numbers import SAVINGS
from tests.formats.samples import format_of, lattice, loaded, npz, passes, refusal, workbook


def closed(rows=4, cols=6, seed=1):
    walls = lattice(rows, cols, seed).walls.copy()
    walls[0] = walls[-1] = True
    return walls


def sides(walls):
    """For each room: north, east, south and west."""
    return np.dstack([walls[:-1:2, 1::2], walls[1::2, 2::2], walls[2::2, 1::2], walls[1::2, :-1:2]]).astype(int)


def numbers(walls, bits=(1, 2, 4, 8)):
    return sides(walls) @ bits


def grid(values, form="{}", between=" "):
    return "".join(between.join(map(form.format, row)) + "\n" for row in values)


def maz(walls):
    return numbers(walls)[::-1].T.astype(np.uint8).tobytes()


def num(walls):
    rooms = sides(walls)[::-1].swapaxes(0, 1)
    return grid([x, y, *rooms[x, y]] for x, y in np.ndindex(rooms.shape[:2]))


def pyamaze(walls):
    doors = 1 - sides(walls)[..., [1, 3, 0, 2]]
    rows = [[f'"({r + 1}, {c + 1})"', *doors[r, c]] for c, r in np.ndindex(doors.shape[1::-1])]
    return "  cell  ,E,W,N,S\n" + grid(rows, between=",")


def named(walls, names=("north", "east", "south", "west")):
    return [[dict(zip(names, map(bool, room), strict=True)) for room in row] for row in sides(walls)]


def placed(walls):
    rows = enumerate(named(walls, ("top", "right", "bottom", "left")))
    return [{"x": x, "y": y, "walls": room} for y, row in rows for x, room in enumerate(row)]


WALLS = closed()
TEXTS = {
    "decimal": grid(numbers(WALLS)),
    "commas": grid(numbers(WALLS), between=","),
    "hex": grid(numbers(WALLS), "{:X}", ""),
    "small hex": grid(numbers(WALLS), "{:x}"),
    "0x": grid(numbers(WALLS), "0x{:02X}", ", "),
    "savetxt": grid(numbers(WALLS), "{:.18e}"),
    "exponents": grid(numbers(WALLS), "{:.1E}").replace(".0E+00", "E+00"),
    "double spaced": grid(numbers(WALLS)).replace("\n", "\n \n"),
    "bits": grid(numbers(WALLS), "{:04b}"),
    "doors": grid(15 - numbers(WALLS, (1, 4, 2, 8))),
    "size line": "4 6\n" + grid(numbers(WALLS)),
    "list": json.dumps(numbers(WALLS).tolist()) + "\n",
    "east and south": "4 6\n" + grid(sides(WALLS)[..., 1]) + "\n" + grid(sides(WALLS)[..., 2]),
    "num": num(WALLS),
    "pyamaze": pyamaze(WALLS),
}
DOCUMENTS = {
    "numbers": {"width": 6, "height": 4, "cells": numbers(WALLS).tolist()},
    "flat numbers": {"width": 6, "height": 4, "cells": numbers(WALLS).ravel().tolist()},
    "named sides": named(WALLS),
    "named doors": {"rooms": named(~WALLS, "NESW")},
    "columns": list(zip(*named(WALLS), strict=True)),
    "north is last": named(WALLS, "SENW"),
    "placed": {"cells": placed(WALLS)[::-1]},
    "lists of sides": sides(WALLS).tolist(),
}


@pytest.mark.parametrize("name", TEXTS)
def test_every_text_saved_in_every_way_is_the_same_maze(name):
    assert format_of(TEXTS[name]) == "rooms"
    for way, saved in SAVINGS.items():
        assert np.array_equal(loaded(saved(TEXTS[name])).walls, WALLS), way


@pytest.mark.parametrize("name", DOCUMENTS)
def test_rooms_in_json(name):
    maze = loaded(json.dumps(DOCUMENTS[name]))
    assert np.array_equal(maze.walls, WALLS)
    assert "rooms" in passes(maze)


def test_rooms_in_an_array_and_in_a_sheet():
    for content in npz(cells=numbers(WALLS)), npz(cells=1.0 * numbers(WALLS)), workbook(maze=numbers(WALLS).tolist()):
        assert np.array_equal(loaded(content).walls, WALLS)


def test_the_order_of_the_bits_is_found_for_walls_and_for_doors():
    for seed, bits in enumerate(permutations((1, 2, 4, 8))):
        walls = closed(3 + seed % 4, 4 + seed % 3, seed)
        for what, values in ("walls", numbers(walls, bits)), ("doors", 15 - numbers(walls, bits)):
            maze = loaded(grid(values))
            assert np.array_equal(maze.walls, walls)
            assert "N={} E={} S={} W={} for its {}".format(*bits, what) in maze.notes[0]


def test_gaps_in_the_border_or_two_points_below_are_the_endpoints():
    maze = lattice()
    assert loaded(grid(numbers(maze.walls))) == maze
    found = loaded(TEXTS["hex"] + "\n1,0\n5,3\nSSEEN\n")
    assert (found.start, found.goal) == ((1, 3), (7, 11))


@pytest.mark.parametrize("side", [16, 32])
def test_a_micromouse_file(side):
    walls = closed(side, side)
    assert np.array_equal(loaded(maz(walls)).walls, walls)
    assert np.array_equal(loaded(bytes(byte | 0x10 for byte in maz(walls))).walls, walls)  # a flag for "visited"


def test_numbers_that_are_no_rooms_are_not_taken_for_them():
    rng = np.random.default_rng(0)
    for _ in range(100):
        refusal(grid(rng.integers(0, 16, rng.integers(4, 9, 2))), "--wall")
    refusal("#S#\n#G#\n", "not rooms", format="rooms")


def test_what_the_caller_states_comes_before_rooms():
    assert loaded(TEXTS["decimal"], wall=13).shape == (4, 6)
    refusal(TEXTS["decimal"], "--wall", literal=True)
    assert np.array_equal(loaded(TEXTS["decimal"], format="rooms", literal=True).walls, WALLS)


def test_neighbours_that_disagree_are_named():
    values = numbers(WALLS)
    values[1, 2] ^= 2
    refusal(grid(values), r"rooms \(1, 2\) and \(1, 3\) disagree")


def test_a_table_must_give_every_room_once():
    lines = TEXTS["pyamaze"].splitlines(keepends=True)
    refusal("".join(lines[:3] + lines[4:]), "23 lines do not give each of 4 x 6 rooms once")
    assert refusal("".join([*lines[:3], '"(3, 1)",1,0,7,0\n', *lines[4:]]), "expected a room").line == 4


@pytest.mark.parametrize("name", ["hex", "num", "pyamaze"])
def test_the_limit_counts_cells_and_not_rooms(name):
    refusal(TEXTS[name], "9 x 13 maze is over the limit", max_cells=116)


def test_two_mazes_parted_by_an_empty_line_are_not_joined():
    other = closed(seed=2)
    text = TEXTS["decimal"] + "\n" + grid(numbers(other))
    refusal(text, "2 grids")
    assert np.array_equal(loaded(text, select=2).walls, other)


def test_a_row_with_a_word_in_it_is_not_dropped_as_a_title():
    assert refusal("about 9,5,3\n10,9,6\n12,4,7\n", "a title or a row").line == 1


def test_a_size_line_with_only_words_below_it_is_refused():
    refusal("2 2\nsome words\nmore words\nand more\n")
