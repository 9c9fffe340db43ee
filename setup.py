"""Compiles each src/SUBJECT/NAME.pyx into mazefast/_native/NAME.

A source with the line `# build: portable and avx2` is compiled a second time on x86-64, as NAME_avx2, and
`mazefast._native.tuned` picks between the two at run time.

MAZEFAST_SANITIZE=1 builds with bounds checks, AddressSanitizer and UBSan. MAZEFAST_CFLAGS holds flags that come last,
and so override those here, as CFLAGS cannot.
"""

import gc
import os
import shutil
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = "mazefast._native"
SHARED = f"{PACKAGE}._cyutility"  # one copy of Cython's memoryview code, for all modules
SOURCES = Path("src")
SANITIZE = os.environ.get("MAZEFAST_SANITIZE") == "1"
PLATFORM = sysconfig.get_platform()
MAC, WINDOWS = PLATFORM.startswith("macosx"), PLATFORM.startswith(("win", "mingw"))
TARGETS = (MAC and os.environ.get("ARCHFLAGS")) or PLATFORM
X86_64 = any(name in TARGETS for name in ("x86_64", "amd64", "universal2"))

MODULES = {f"{PACKAGE}.{path.stem}": path for path in sorted(SOURCES.glob("*/*.pyx"))}
TWICE = [name for name, path in MODULES.items() if X86_64 and b"# build: portable and avx2" in path.read_bytes()]

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"] if SANITIZE else []
# Without contraction, a floating-point distance is the same on every CPU. For MSVC, simd/compiler.h forbids it.
FLAGS = ["-ffp-contract=off", *(["-O1", "-g1", "-fno-wrapv", *SANITIZERS] if SANITIZE else ["-O3", "-g0"])]
AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]
MSVC_FLAGS = ["/O2", "/fp:precise", "/FIsimd/compiler.h"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": SANITIZE,
    "initializedcheck": SANITIZE,
    "wraparound": False,
    "cdivision": True,
    "autotestdict": False,
    "binding": False,
    "auto_pickle": False,
    "freethreading_compatible": True,
}


def portable_is_spare() -> bool:
    """Whether the build is for this machine, which will run the AVX2 modules. Their twins are then compiled quickly."""
    cpu = Path("/proc/cpuinfo")
    return not SANITIZE and "CIBUILDWHEEL" not in os.environ and cpu.exists() and " avx2 " in cpu.read_text()


def flags_for(compiler: str, module: str) -> list[str]:
    avx2 = module.endswith("_avx2")
    if compiler == "msvc":
        return MSVC_FLAGS + ["/arch:AVX2"] * avx2
    flags = FLAGS + ["-DMS_WIN64"] * WINDOWS
    if not avx2:
        return flags + ["-O1", "-ftree-vectorize"] * (module == SHARED or (module in TWICE and portable_is_spare()))
    if MAC:  # a universal2 build compiles for both processors in one call
        return flags + [word for flag in AVX2_FLAGS for word in ("-Xarch_x86_64", flag)]
    # On Windows, GCC spills 32-byte vectors to a stack that is aligned only to 16.
    return flags + AVX2_FLAGS + ["-Wa,-muse-unaligned-vector-move"] * WINDOWS


def extension(name: str, *sources: Path) -> Extension:
    return Extension(
        name,
        [path.as_posix() for path in sources],
        include_dirs=[str(SOURCES)],
        depends=[path.as_posix() for path in SOURCES.rglob("*.h")],
        extra_link_args=SANITIZERS,
    )


def extensions() -> list[Extension]:
    if not MODULES:
        raise SystemExit("mazefast cannot be built: src/ holds no Cython sources")
    return [extension(SHARED), *(extension(name, path) for name, path in MODULES.items())]


def translate() -> dict[str, Path]:
    """The C of each module, made again if its sources have changed."""
    from Cython.Build import cythonize

    gc.disable()  # Cython's syntax trees stay alive, and walking them takes a fifth of its time
    modules = cythonize(
        extensions(),
        build_dir=f"build/cython{'-sanitize' * SANITIZE}",
        include_path=[str(SOURCES)],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED,
        nthreads=os.cpu_count(),
    )
    sources = {module.name: Path(module.sources[0]) for module in modules}
    return sources | {f"{name}_avx2": avx2_twin(name, sources[name]) for name in TWICE}


def avx2_twin(module: str, source: Path) -> Path:
    """The same C under another name, which spares translating it twice."""
    name = module.rpartition(".")[2]
    twin = source.with_name(f"{name}_avx2.c")
    if not twin.exists() or twin.stat().st_mtime < source.stat().st_mtime:
        text = source.read_text(encoding="utf-8").replace(f'"{module}"', f'"{module}_avx2"')
        twin.write_text(text.replace(f"PyInit_{name}(", f"PyInit_{name}_avx2("), encoding="utf-8")
    return twin


class BuildBesideSources(build_ext):
    """Also puts the modules in the checkout, whose mazefast/ hides the installed one from programs run there."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()

    def build_extensions(self) -> None:
        compiler, sources = self.compiler.compiler_type, translate()
        for module in self.extensions:
            module.sources = [sources[module.name].as_posix()]
            module.extra_compile_args = flags_for(compiler, module.name) + os.environ.get("MAZEFAST_CFLAGS", "").split()
        self.extensions.sort(key=lambda module: -os.path.getsize(module.sources[0]))  # so that all cores end together
        if compiler != "msvc" and shutil.which("ccache") and "ccache" not in self.compiler.compiler_so[0]:
            self.compiler.compiler_so = ["ccache", *self.compiler.compiler_so, "-MD"]
            os.environ.setdefault("CCACHE_DEPEND", "1")  # with -MD, a miss runs the preprocessor only once
        super().build_extensions()

    def run(self) -> None:
        super().run()
        for module in self.extensions:
            name = self.get_ext_filename(module.name)
            built, beside = Path(self.build_lib, name), Path(name)
            if built.exists():
                # A rename leaves a running program its old copy.
                Path(shutil.copy(built, beside.with_suffix(".new"))).replace(beside)


if __name__ == "__main__":
    twins = [extension(f"{name}_avx2", MODULES[name]) for name in TWICE]
    setup(ext_modules=extensions() + twins, cmdclass={"build_ext": BuildBesideSources})
