"""The modules that are built twice: `tuned.NAME` is NAME_avx2 where the CPU runs it, else NAME.

MAZEFAST_PORTABLE=1 in the environment keeps to the portable builds.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import core

if TYPE_CHECKING:
    from . import datasets as datasets
    from . import formats as formats
    from . import general as general
    from . import geometry as geometry
    from . import indexing as indexing
    from . import jump_points as jump_points
    from . import regions as regions
    from . import search as search
    from . import sweep as sweep

PATHS = ("avx2", "portable") if core.has_avx2() and find_spec(f"{__package__}.search_avx2") else ("portable",)
path = "portable" if os.environ.get("MAZEFAST_PORTABLE", "0") not in ("", "0") else PATHS[0]

_loaded: set[str] = set()


def use(new_path: str) -> None:
    """Switch to one of `PATHS`."""
    global path
    path = new_path
    while _loaded:
        del globals()[_loaded.pop()]


def _load(name: str) -> Any:
    if name.startswith("_") or not find_spec(f"{__package__}.{name}"):
        raise AttributeError(name)
    module: ModuleType = import_module(f"{__package__}.{name}{'_avx2' if path == 'avx2' else ''}")
    globals()[name] = module
    _loaded.add(name)
    return module


if not TYPE_CHECKING:  # so that a name which is not listed above is a type error
    __getattr__ = _load
