"""Drawn mazes whose answer is known. Run this module with a count, as a program, to try more of them."""

import sys
from collections import Counter

import pytest

from tests.formats.infer.drawings import drawn_picture, drawn_text, verdict


@pytest.mark.parametrize(("draw", "count"), [(drawn_picture, 70), (drawn_text, 120)])
def test_nearly_all_are_read_rightly_and_none_wrongly(draw, count):
    verdicts = [verdict(draw(seed)) for seed in range(count)]
    assert [seed for seed, found in enumerate(verdicts) if found == "wrong"] == []
    assert verdicts.count("right") >= 0.95 * count


if __name__ == "__main__":
    for draw in (drawn_picture, drawn_text):
        print(draw.__name__, dict(Counter(verdict(draw(seed)) for seed in range(int(sys.argv[1])))))
