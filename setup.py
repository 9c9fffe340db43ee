"""Compiles each src/SUBJECT/NAME.pyx into mazefast/_native/NAME.

A source with the line `# build: portable and avx2` is compiled a second time on x86-64, as NAME_avx2, and
`mazefast._native.tuned` picks between the two at run time.

MAZEFAST_SANITIZE=1 builds with bounds checks, AddressSanitizer and UBSan.
"""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = "mazefast._native"
SHARED = f"{PACKAGE}._cyutility"  # one copy of Cython's memoryview code, for all modules
SOURCES = Path("src")
SANITIZE = os.environ.get("MAZEFAST_SANITIZE") == "1"
MSVC = sys.platform == "win32"
X86_64 = sysconfig.get_platform().endswith(("x86_64", "amd64")) and "arm64" not in os.environ.get("ARCHFLAGS", "")

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"] if SANITIZE else []
# Without contraction, a floating-point distance is the same on every CPU.
GCC_FLAGS = ["-ffp-contract=off", *(["-O1", "-g1", "-fno-wrapv", *SANITIZERS] if SANITIZE else ["-O3", "-g0"])]
FLAGS = ["/O2"] if MSVC else GCC_FLAGS
AVX2_FLAGS = ["/arch:AVX2"] if MSVC else ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": SANITIZE,
    "initializedcheck": SANITIZE,
    "wraparound": False,
    "cdivision": True,
    "autotestdict": False,
    "auto_pickle": False,
    "freethreading_compatible": True,
}


def extension(name: str, sources: list[str], flags: list[str]) -> Extension:
    return Extension(
        name,
        sources,
        include_dirs=[str(SOURCES)],
        depends=[path.as_posix() for path in SOURCES.rglob("*.h")],
        extra_compile_args=FLAGS + flags,
        extra_link_args=SANITIZERS,
    )


def avx2_twin(module: Extension) -> Extension:
    """The same C under another name, which spares translating it twice."""
    source, name = Path(module.sources[0]), module.name.rpartition(".")[2]
    twin = source.with_name(f"{name}_avx2.c")
    if not twin.exists() or twin.stat().st_mtime < source.stat().st_mtime:
        text = source.read_text(encoding="utf-8").replace(f'"{module.name}"', f'"{module.name}_avx2"')
        twin.write_text(text.replace(f"PyInit_{name}(", f"PyInit_{name}_avx2("), encoding="utf-8")
    return extension(f"{module.name}_avx2", [twin.as_posix()], AVX2_FLAGS)


def extensions(sources: list[Path]) -> list[Extension]:
    if not sources:
        raise SystemExit("mazefast cannot be built: src/ holds no Cython sources")
    named = {f"{PACKAGE}.{path.stem}": path for path in sources}
    modules = cythonize(
        [extension(SHARED, [], []), *(extension(name, [path.as_posix()], []) for name, path in named.items())],
        build_dir=f"build/cython{'-sanitize' * SANITIZE}",
        include_path=[str(SOURCES)],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED,
        nthreads=os.cpu_count(),
    )
    tuned = [name for name, path in named.items() if "# build: portable and avx2" in path.read_text(encoding="utf-8")]
    modules += [avx2_twin(module) for module in modules if X86_64 and module.name in tuned]
    return sorted(modules, key=lambda module: -os.path.getsize(module.sources[0]))  # so that all cores end together


class BuildBesideSources(build_ext):
    """Also puts the modules in the checkout, whose mazefast/ hides the installed one from programs run there."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()

    def run(self) -> None:
        super().run()
        for module in self.extensions:
            name = self.get_ext_filename(module.name)
            built, beside = Path(self.build_lib, name), Path(name)
            if built.exists():
                # A rename leaves a running program its old copy.
                Path(shutil.copy(built, beside.with_suffix(".new"))).replace(beside)


if __name__ == "__main__":
    setup(ext_modules=extensions(sorted(SOURCES.glob("*/*.pyx"))), cmdclass={"build_ext": BuildBesideSources})
