"""What the benchmarks measure, and how it is written: as a summary of every case, or as the manual's tables."""

import re
from collections import Counter
from statistics import geometric_mean
from typing import NamedTuple

from mazefast._bench.timing import spell_ratio, spell_seconds


class Comparison(NamedTuple):
    group: str
    ours: float
    baseline: float
    against: str
    target: float | None

    @property
    def ratio(self):
        return self.baseline / self.ours


def summary(cases):
    """For the comparisons of one group by their names: each line, and whether it missed its target."""
    width = max(map(len, ["geomean", *cases]))
    for name, case in cases.items():
        missed = case.target is not None and case.ratio < case.target
        verdict = "" if case.target is None else f"  ({'MISSED' if missed else 'target'} {spell_ratio(case.target)})"
        times = f"{spell_seconds(case.ours):>9} against {spell_seconds(case.baseline):>8}"
        yield f"{name:{width}} {spell_ratio(case.ratio):>9} {times} for {case.against}{verdict}", missed
    if len(cases) > 1:
        yield f"{'geomean':{width}} {spell_ratio(geometric_mean(case.ratio for case in cases.values())):>9}", False


class Row(NamedTuple):
    label: str
    tests: str  # "FILE::TEST[ID]" without the prefixes and suffix of pytest. In the id, * is anything and {a,b} either.
    has_rival: bool = True  # whose win is a loss, unlike a yardstick such as reading the same bytes

    @property
    def file(self):
        return f"test_{self.tests.partition('::')[0]}.py"

    def case_of(self, test):
        """What the name of a test has in place of the wildcards, or None if it is no case of this row."""
        pattern = re.escape(self.tests.replace("::", ".py::test_")).replace(r"\*", "(.*)")
        pattern = re.sub(r"\\{(.*?)\\}", lambda choice: f"({choice[1].replace(',', '|')})", pattern)
        found = re.fullmatch(f"test_{pattern}", test)
        return found and " ".join(filter(None, found.groups())).rpartition("/")[2]

    def cases(self, figures):
        return {case: figure for test, figure in figures.items() if (case := self.case_of(test)) is not None}


def markdown(rows, figures):
    """A table, with its losses below it. A row of which no case ran is left out."""
    measured = [(row, cases) for row in rows if (cases := row.cases(figures))]
    if not any(isinstance(figure, Comparison) for _, cases in measured for figure in cases.values()):
        lines = [(row.label, f"{min(cases.values()):.1f}", f"{max(cases.values()):.1f}") for row, cases in measured]
        return _table(("Bytes a cell", "Least", "Most"), lines)
    table = _table(("Job", "Time", "Against", "Ratio", "Worst"), [_line(*each) for each in measured])
    losses = [
        f"- {row.label}: {', '.join(lost)}"
        for row, cases in measured
        if row.has_rival
        if (lost := [f"{name} {spell_ratio(case.ratio)}".strip() for name, case in cases.items() if case.ratio < 1])
    ]
    return "\n".join([table, "", "Losses:", "", *losses]) if losses else table


def _line(row, cases):
    def ratio(value):
        return f"**{spell_ratio(value)}**" if row.has_rival and value < 1 else spell_ratio(value)

    every = cases.values()
    return (
        row.label,
        spell_seconds(geometric_mean(case.ours for case in every)),
        ", ".join(name for name, _ in Counter(case.against for case in every).most_common()),
        ratio(geometric_mean(case.ratio for case in every)),
        ratio(min(case.ratio for case in every)) if len(every) > 1 else "",
    )


def _table(headings, lines):
    return "\n".join(
        [f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *(f"| {' | '.join(line)} |" for line in lines)]
    )


def filled(page, name, text):
    """The page with `text` between the comments <!-- NAME --> and <!-- end -->."""
    before, mark, rest = page.partition(f"<!-- {name} -->")
    _, end, after = rest.partition("<!-- end -->")
    if not end:
        raise ValueError(f"the page has no <!-- {name} --> with an <!-- end --> after it")
    return f"{before}{mark}\n\n{text}\n\n{end}{after}"
