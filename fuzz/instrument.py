"""Lets the fuzzer see inside the Cython parsers: `python fuzz/instrument.py`, on x86-64 Linux, with clang.

It copies the built package to build/fuzz/instrumented/, and compiles the parsers there again with coverage, bounds
checks and AddressSanitizer. It prints the command that runs a target on that copy. Run it again after any change.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = Path(os.environ.get("MAZEFAST_FUZZ_DIR", ROOT / "build" / "fuzz")) / "instrumented"
PARSERS = ("formats",)
FLAGS = ["-O1", "-g", "-fPIC", "-fsanitize=address,fuzzer-no-link", f"-I{ROOT / 'src'}"]


def source_of(name: str) -> Path:
    return next(ROOT.glob(f"src/*/{name.removesuffix('_avx2')}.pyx"))


def build(name: str, flags: list[str]) -> None:
    native = COPY / "mazefast" / "_native"
    source, module = source_of(name), f"mazefast._native.{name}"
    c_file, object_file = native / f"{name}.c", native / f"{name}.o"
    directives = "wraparound=False,cdivision=True,auto_pickle=False,show_performance_hints=False"
    for command in (
        [sys.executable, "-m", "cython", "-3", "-X", directives, "--module-name", module, source, "-o", c_file],
        ["clang", *FLAGS, *flags, f"-I{sysconfig.get_path('include')}", "-c", c_file, "-o", object_file],
        ["clang", "-shared", object_file, "-o", native / (name + sysconfig.get_config_var("EXT_SUFFIX"))],
    ):
        subprocess.run(command, check=True)


def main() -> None:
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT / "mazefast", COPY / "mazefast")
    for name in PARSERS:
        build(name, [])
        if "# build: portable and avx2" in source_of(name).read_text(encoding="utf-8"):
            build(f"{name}_avx2", ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"])
    runtime = Path(find_spec("atheris").origin).parent.parent / "asan_with_fuzzer.so"
    print(f"LD_PRELOAD={runtime} ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc python fuzz/run.py TARGET")


if __name__ == "__main__":
    main()
