"""Fuzzes one parser with atheris: `python fuzz/run.py TARGET [libFuzzer flags]`.

Any bytes must give a result or a FormatError. A maze must also come back whole from the file that `save` makes of it.
The corpus grows in build/fuzz/TARGET/, which starts from the seeds in seeds.py, and a find lands in build/fuzz/.
"""

import io
import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parent.parent
WORK = Path(os.environ.get("MAZEFAST_FUZZ_DIR", ROOT / "build" / "fuzz"))
sys.path.insert(0, str(ROOT))
if "asan_with_fuzzer" in os.environ.get("LD_PRELOAD", ""):  # which instrument.py's copy of the package needs
    sys.path.insert(0, str(WORK / "instrumented"))

with atheris.instrument_imports(include=["mazefast"]):
    import mazefast
    from fuzz.seeds import ROS_IMAGE, SEEDS
    from mazefast._scenarios.reader import read_problems

MAX_CELLS = 1 << 16
WALLS = {"numbers": "1,9", "ascii": "#+-|", "movingai": "@T", "npy": "0"}
FORMATS = {"any": None, "numbers": "matrix"}


class Named(io.BytesIO):
    name = str(WORK / "input")  # a ROS map looks for its image beside this


def check_maze(data: bytes, format: str | None, wall: str | None) -> None:
    try:
        maze = mazefast.load(Named(data), format=format, wall=wall, max_cells=MAX_CELLS)
    except mazefast.FormatError:
        return
    assert maze.walls.size <= MAX_CELLS
    assert maze.walls.view("u1").max() <= 1
    copy = io.BytesIO()
    mazefast.save(maze, copy, format=("matrix", "csv", "json", "ascii", "movingai")[len(data) % 5])
    assert (mazefast.load(io.BytesIO(copy.getvalue())).walls == maze.walls).all()
    assert maze == mazefast.Maze(maze.walls, maze.start, maze.goal)


def check(target: str, data: bytes) -> None:
    if target == "scen":
        with suppress(mazefast.FormatError):
            read_problems(data)
        return
    format = FORMATS.get(target, target)
    check_maze(data, format, None)
    if target in WALLS:
        check_maze(data, format, WALLS[target])


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in SEEDS:
        sys.exit(f"usage: python fuzz/run.py {'|'.join(SEEDS)} [libFuzzer flags, or files to run once]")
    program, target, *flags = sys.argv
    corpus = WORK / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (corpus / f"seed-{number}").write_bytes(seed)
    (WORK / "map.pgm").write_bytes(ROS_IMAGE)
    warnings.simplefilter("ignore")  # Pillow and NumPy warn of much that is odd
    inputs = [] if any(not flag.startswith("-") for flag in flags) else [str(corpus)]
    defaults = ["-max_len=2048", "-timeout=10", f"-artifact_prefix={WORK / target}-"]
    atheris.Setup([program, *defaults, *flags, *inputs], lambda data: check(target, data))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
