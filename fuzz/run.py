"""Fuzzes one parser with atheris: `python fuzz/run.py TARGET [libFuzzer flags]`.

The corpus grows in build/fuzz/TARGET/, which starts from the seeds in seeds.py, and a find lands in build/fuzz/.
"""

import os
import sys
import warnings
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
if "asan_with_fuzzer" in os.environ.get("LD_PRELOAD", ""):  # which instrument.py's copy of the package needs
    from fuzz.instrument import COPY

    sys.path.insert(0, str(COPY))

with atheris.instrument_imports(include=["mazefast"]):
    from fuzz.seeds import SEEDS
    from fuzz.targets import TARGETS, WORK, prepare


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"usage: python fuzz/run.py {'|'.join(TARGETS)} [libFuzzer flags, or files to run once]")
    program, target, *flags = sys.argv
    prepare()
    corpus = WORK / target
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (corpus / f"seed-{number}").write_bytes(seed)
    warnings.simplefilter("ignore")  # Pillow and NumPy warn of much that is odd
    inputs = [] if any(not flag.startswith("-") for flag in flags) else [str(corpus)]
    defaults = ["-max_len=2048", "-timeout=10", f"-artifact_prefix={WORK / target}-"]
    atheris.Setup([program, *defaults, *flags, *inputs], TARGETS[target])
    atheris.Fuzz()


if __name__ == "__main__":
    main()
