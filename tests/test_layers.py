"""Imports run down the layers that docs/architecture.md draws."""

import ast
import re

from tests.conftest import ROOT

PACKAGE = ROOT / "mazefast"


def imports():
    """Each pair of the package's parts, of which the first imports the second."""
    for path in PACKAGE.rglob("*.py"):
        place = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(place):
                for name in [node.module.partition(".")[0]] if node.module else [each.name for each in node.names]:
                    if not (place[0].startswith("__") or name.startswith("__")):
                        yield place[0], name


def test_a_part_imports_only_what_is_drawn_after_it():
    drawing = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").partition("## Layers")[2].split("```")[1]
    order = re.findall(r"\b_[a-z]+\b", drawing)
    assert sorted(order) == sorted(path.stem for path in PACKAGE.glob("_[a-z]*"))
    assert {(user, used) for user, used in imports() if order.index(user) > order.index(used)} == set()
