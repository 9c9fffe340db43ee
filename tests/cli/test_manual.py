"""docs/cli.md gives each command exactly the flags that it takes."""

import re

import pytest

from mazefast._cli import COMMANDS
from tests.cli.running import run_here
from tests.conftest import ROOT


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_flags_of_a_command(capsys, command):
    page = (ROOT / "docs" / "cli.md").read_text("utf-8")
    listed = re.search(rf"^\| \[`{command} .*\| (.*) \|$", page, re.MULTILINE)[1]
    tables = re.findall(r"^## (\w+).*?\| Flag \|(.*?)\n\n", page, re.MULTILINE | re.DOTALL)
    rows = "".join(table for title, table in tables if title.lower() in re.findall(r"\w+", listed.lower()))
    documented = flags_in(listed + " ".join(re.findall(r"^\| (.*?) \|", rows, re.MULTILINE)))
    usage = run_here(capsys, command, "--help")[1]
    taken = flags_in(" ".join(re.findall(r"^  (-.*?)(?:  |$)", usage, re.MULTILINE)))
    assert documented == taken - {"-h", "--help"}
