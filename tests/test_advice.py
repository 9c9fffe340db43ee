import pytest

from mazefast._base.advice import as_flags, option


@pytest.mark.parametrize(
    ("advice", "flag"),
    [
        (option("select"), "--select"),
        (option("literal", True), "--literal"),
        (option("max_cells"), "--max-cells"),
        (option("format", "ascii"), "--from ascii"),
        (option("wall", 0), "--wall 0"),
        (option("wall", "-|`█"), "--wall='-|`█'"),
        (option("start", (1, 2)), "--start 1,2"),
        ("`moves=Moves(hexagonal='odd-r')`", "--hexagonal odd-r"),
        ("`x=y z`", "`x=y z`"),
    ],
)
def test_an_option_is_shown_as_its_flag(advice, flag):
    assert as_flags(f"use {advice}, or `mazefast scen`") == f"use {flag}, or `mazefast scen`"
