"""The --seed flag of `generate` and `route`."""

import argparse
import os
import sys

from .terminal import say


def add_seed_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, metavar="N", help="the same seed gives the same result for ever (default: a random one)"
    )


def seed_of(args: argparse.Namespace) -> int:
    """The seed given, or a random one that is short enough to type."""
    return int.from_bytes(os.urandom(5)) if args.seed is None else int(args.seed)


def tell_seed(args: argparse.Namespace, seed: int) -> None:
    """Tell a user at a terminal how to make a random result again."""
    if args.seed is None and sys.stderr.isatty():
        say(f"To make this again, add --seed {seed}")
