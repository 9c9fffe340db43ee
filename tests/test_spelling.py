import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mazefast._values import spelling

SHAPES = array_shapes(min_dims=2, max_dims=2, max_side=6)


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(spelling, "_PIECE", 5)


@given(arrays(st.sampled_from([np.uint8, np.int32]), SHAPES), st.integers(0, 14))
def test_whole_numbers(table, width):
    expected = "".join(" ".join(str(value).rjust(width) for value in row) + " \n" for row in table.tolist())
    assert "".join(spelling.table_text(table, width, b" \n")) == expected


@given(arrays(np.float64, SHAPES))
def test_real_numbers_read_back_exactly(table):
    lines = "".join(spelling.table_text(table)).splitlines()
    assert np.array_equal([[float(word) for word in line.split(" ")] for line in lines], table, equal_nan=True)


@given(arrays(np.int32, st.tuples(st.integers(0, 12), st.integers(2, 3))))
def test_cells(cells):
    expected = "".join(f"<{'; '.join(map(str, cell))}>\n" for cell in cells.tolist())
    assert "".join(spelling.cells_text(cells, b"<", b"; ", b">\n")) == expected


def test_the_longest_numbers_fit():
    assert "".join(spelling.cells_text(np.full((5, 2), -(2**31), np.int32), b"", b"", b"")) == "-2147483648" * 10
    longest = -2.2250738585072014e-308
    assert "".join(spelling.table_text(np.full((5, 1), longest))) == f"{longest}\n" * 5
