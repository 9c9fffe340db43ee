"""The Cython kernels of the readers, each against a plain reference."""

import colorsys
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast._native import tuned

seeds = st.integers(0, 2**32).map(np.random.default_rng)


@given(rng=seeds, between=st.sampled_from([" ", ",", "\t", ", ", ""]), end=st.sampled_from(["\n", "\r\n", "\r", " \n"]))
def test_scan_splits_as_a_regular_expression_does(cpu_path, rng, between, end):
    tokens = ["0", "1", "S", "7"] + (["1.0", "10", "200"] if between else [])
    odds = np.array([1, 1] + [rng.choice([0, 0.01, 0.5])] * (len(tokens) - 2))
    rows = [rng.choice(tokens, rng.integers(1, 200), p=odds / odds.sum()) for _ in range(rng.integers(1, 6))]
    text = "".join(between.join(row) + end for row in rows)[: -1 if rng.random() < 0.5 else None].encode()
    cells = re.findall(rb"[^\s,]+" if between else rb"\S", text)
    codes = np.empty(len(cells) + tuned.formats.SLACK, np.uint8)
    found = tuned.formats.scan(text, 0, len(text), codes, not between, -1, 0)
    table = [b"0", b"1", *(text[at : at + length] for at, length, _ in found.tokens)]
    assert [table[code] for code in codes[: found.cells]] == cells
    assert [(at, count) for at, _, count in found.tokens] == [
        (
            re.search((rb"(?<![^\s,])%s(?![^\s,])" if between else b"%s") % re.escape(word), text).start(),
            cells.count(word),
        )
        for word in table[2:]
    ]
    uneven = next((at for at, row in enumerate(rows) if len(row) != len(rows[0])), -1)
    assert (found.fault, found.rows, found.width, found.uneven_row) == (None, len(rows), len(rows[0]), uneven)
    assert tuned.formats.scan(text, 0, len(text), codes[:-1], not between, -1, 0).fault == "too many cells"


@given(st.lists(st.floats(allow_nan=False).map(repr) | st.decimals(-1e9, 1e9, places=5).map(str), min_size=1))
def test_scan_gives_the_numbers_that_float_does(cpu_path, words):
    text, numbers = " ".join(words).encode(), np.empty(len(words))
    codes = np.empty(len(words) + tuned.formats.SLACK, np.uint8)
    assert tuned.formats.scan(text, 0, len(text), codes, False, -1, 0, numbers).has_fractions
    assert numbers.tolist() == list(map(float, words))
    for word in b"-", b".", b"1_0", b"1.2.3", b"1-":
        assert tuned.formats.scan(word, 0, len(word), codes, False, -1, 0, numbers).fault == "no number"


@given(lines=st.lists(st.text("#. ", max_size=9), min_size=1), end=st.sampled_from(["\n", "\r\n", "\r\r\n"]))
def test_measure_and_pad(cpu_path, lines, end):
    lines = [*lines, "#"]
    text, lengths = end.join(lines).encode(), [len(line) for line in lines]
    stride = lengths[0] + len(end) if len(set(lengths[:-1])) == 1 else 0
    assert tuned.formats.measure(text) == (len(lines), min(lengths), max(lengths), stride)
    grid = np.empty((len(lines), max(lengths)), np.uint8)
    tuned.formats.pad(text, grid)
    assert grid.tobytes() == "".join(line.ljust(max(lengths)) for line in lines).encode()


@given(rng=seeds, rows=st.integers(1, 5), cols=st.integers(1, 200), kinds=st.integers(1, 8))
def test_census_and_select(cpu_path, rng, rows, cols, kinds):
    alphabet = rng.choice(256, kinds, replace=False).astype(np.uint8)
    grid = rng.choice(alphabet, (rows, cols + 3), p=rng.dirichlet([0.3] * kinds))[:, 1:-2]
    grid[rng.integers(rows), rng.integers(cols)] = rng.integers(256)
    counts, places = tuned.formats.census(grid)
    assert counts == Counter(grid.ravel().tolist())
    assert all(grid.flat[places[byte]] == byte for byte, count in counts.items() if count == 1)
    chosen, out = alphabet[: rng.integers(kinds + 1)], np.empty(grid.shape, np.uint8)
    tuned.formats.select(grid, chosen.tobytes(), out)
    assert np.array_equal(out, np.isin(grid, chosen))


@given(rng=seeds, length=st.integers(0, 500))
def test_narrow_keeps_every_character(cpu_path, rng, length):
    text = "".join(rng.choice(list("█ \n▓🧱é\ufe0f"), length, p=rng.dirichlet([3, 3, 0.2, 0.05, 0.05, 0.05, 0.05])))
    out = np.empty(len(text.encode()), np.uint8)
    length, sequences = tuned.formats.narrow(text.encode(), out)
    alphabet = [*map(chr, range(128)), *(sequence.decode() for sequence in sequences)]
    assert "".join(alphabet[code] for code in out[:length]) == text.replace("\ufe0f", "")


def test_narrow_has_room_for_128_characters(cpu_path):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 129))).encode()
    out = np.empty(len(text), np.uint8)
    assert tuned.formats.narrow(text, out) is None
    assert tuned.formats.narrow(text[:-3], out)[0] == 128


def test_split_gives_brightness_and_hue(cpu_path):
    pixels = np.random.default_rng(0).integers(0, 256, (3000, 4), np.uint8)
    pixels[::2, 3], pixels[:1100, :3] = 255, pixels[:1100, :1]
    brightness, hues, histogram = np.empty(3000, np.uint8), np.zeros(3000, np.uint8), np.zeros(37, np.int64)
    tuned.formats.split(pixels.view(np.uint32).ravel(), brightness, hues, histogram, False)
    over_white = 255 - (255 - pixels[:, :3]) * (pixels[:, 3:] / 255)
    assert brightness == pytest.approx(over_white @ [0.299, 0.587, 0.114], abs=2)
    for (red, green, blue, _), colour, hue in zip(pixels.tolist(), over_white, hues, strict=True):
        may_be_dark_green = green < 66 and green - max(red, blue) > 20
        if not 38 < np.ptp(colour) < 82 and not may_be_dark_green:
            assert bool(hue) == (np.ptp(colour) > 80)
        if hue:
            assert abs((colorsys.rgb_to_hsv(*colour)[0] * 36 - (hue - 1) + 18) % 36 - 18) < 0.51
    assert histogram[1:].tolist() == np.bincount(hues, minlength=37)[1:].tolist()
