"""Runs a search on each kernel that accepts it, on each build."""

from contextlib import contextmanager

from mazefast._native import tuned
from mazefast._search import plan
from mazefast._search.problem import problem_of


@contextmanager
def forcing(choice, path=None):
    """`choice` is one of `plan.CHOICES`, or None for the whole plan."""
    before = tuned.path
    tuned.use(path or before)
    try:
        with plan.forced(choice):
            yield
    finally:
        tuned.use(before)


def choices_for(maze, **rules):
    """None, and each kernel that accepts the problem."""
    problem = problem_of(maze, **rules)
    return [None, *(name for name, (kernel, _) in plan.CHOICES.items() if kernel.accepts(problem))]


def on_every_kernel(search, maze, **rules):
    """{(choice, build): what `search()` gives}. It must not reuse a Maze, which keeps its kernels."""
    answers = {}
    for choice in choices_for(maze, **rules):
        for path in tuned.PATHS:
            with forcing(choice, path):
                answers[choice, path] = search()
    return answers
