"""Runs every target on its seeds and on seeded changes to them, without atheris: `python -m fuzz.quick [COUNT]`."""

import random
import sys
import warnings

from fuzz.seeds import SEEDS
from fuzz.targets import TARGETS, WORK, prepare

CHANGES = 200  # for each target


def changed(seeds: list[bytes], rng: random.Random) -> bytes:
    """A seed in which a few short spans are dropped, or replaced by a span of some seed."""
    data = bytearray(rng.choice(seeds))
    for _ in range(rng.randint(1, 3)):
        other, at = rng.choice(seeds), rng.randrange(len(data) + 1)
        data[at : at + rng.choice((0, 1, 1, 8))] = other[rng.randrange(len(other)) :][: rng.choice((0, 1, 1, 8))]
    return bytes(data)


def main(count: int) -> None:
    prepare()
    warnings.simplefilter("ignore")  # Pillow and NumPy warn of much that is odd
    for target, check in TARGETS.items():
        rng, seeds = random.Random(target), SEEDS[target]
        for data in [*seeds, *(changed(seeds, rng) for _ in range(count))]:
            try:
                check(data)
            except Exception as error:
                (find := WORK / f"{target}-find").write_bytes(data)
                error.add_note(f"the input is in {find}")
                raise
        print(f"{target}: {len(seeds)} seeds and {count} changes")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else CHANGES)
