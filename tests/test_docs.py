"""Runs every example: in the README, in docs/ and in the docstrings.

In a page, a `pycon` block is a doctest, and in a `console` block each `$ ` line is run by a shell and must print what
follows it. Its exit status must be 0, unless the line ends in a comment such as `# exits 2`. `...` matches anything.
A page runs from top to bottom in a folder that holds a copy of examples/.
"""

import ast
import doctest
import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

import mazefast
from mazefast._bench.contenders import CONTENDERS
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
OTHER_LIBRARIES = {module.partition(".")[0] for each in CONTENDERS.values() for module in each.modules}
OTHER_LIBRARIES |= {"dask", "rasterio", "xarray"}


def check_doctest(text, names, name):
    test = doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    report = []
    assert not doctest.DocTestRunner(optionflags=OPTIONS).run(test, out=report.append, clear_globs=False).failed, (
        "".join(report)
    )
    names.update(test.globs)


def check_console(text):
    define = f'mazefast() {{ {shlex.quote(sys.executable)} -m mazefast "$@"; }}\n'
    environment = {
        **os.environ,
        "PYTHONPATH": str(ROOT),
        "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}",
    }
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        run = subprocess.run(
            define + command, shell=True, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert doctest.OutputChecker().check_output(expected, run.stdout, OPTIONS), f"$ {command}\n{run.stdout}"
        status = re.search(r"# exits (\d+)", command)
        assert run.returncode == (int(status[1]) if status else 0), f"$ {command}\n{run.stdout}"


def test_a_command_must_exit_as_the_page_says():
    check_console("$ exit 2  # exits 2\n")
    for command in "exit 2", "exit 0  # exits 2":
        with pytest.raises(AssertionError):
            check_console(f"$ {command}\n")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(pycon|console)", page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples(page, tmp_path, monkeypatch):
    for library in OTHER_LIBRARIES & set(re.findall(r"^>>> (?:import|from) (\w+)", page.read_text("utf-8"), re.M)):
        pytest.importorskip(library, reason='pip install ".[bench,dev]"')
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, text in re.findall(r"^```(pycon|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if kind == "pycon":
            check_doctest(text, names, page.name)
        else:
            check_console(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    "path",
    [path for path in sorted((ROOT / "mazefast").rglob("*.py")) if ">>> " in path.read_text("utf-8")],
    ids=lambda path: str(path.relative_to(ROOT)),
)
def test_docstrings(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"))
    names = {name: getattr(mazefast, name) for name in mazefast.__all__} | {"np": np} | vars(module)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            check_doctest(ast.get_docstring(node) or "", dict(names), path.name)


def documented():
    """Each public name, and each method that a public class has from this package."""
    for name in mazefast.__all__:
        yield name, (thing := getattr(mazefast, name))
        for part, member in inspect.getmembers(thing, inspect.isfunction) if inspect.isclass(thing) else ():
            if not part.startswith("_") and member.__module__.startswith("mazefast"):
                yield f"{name}.{part}", member


@pytest.mark.parametrize(("name", "thing"), list(documented()), ids=list(dict(documented())))
def test_the_reference_has_every_parameter_the_result_and_an_example(name, thing):
    _, *parts = re.split(r"^(\w.*)\n-+\n", inspect.getdoc(thing), flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    assert ">>> " in sections["Examples"]
    if inspect.isfunction(thing):
        signature = inspect.signature(thing)
        assert signature.return_annotation in (None, "None") or sections.keys() & {"Returns", "Yields"}
    if inspect.isfunction(thing) or "Parameters" in sections:
        described = re.findall(
            r"\w+", " ".join(re.findall(r"^\S[^:\n]*", sections.get("Parameters", ""), re.MULTILINE))
        )
        assert set(described) == inspect.signature(thing).parameters.keys() - {"self"}
    assert f"   {name.partition('.')[0]}\n" in (ROOT / "docs/reference.rst").read_text("utf-8")
