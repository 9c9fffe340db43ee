"""A run in words: everyone's time as each trial ends, and then a table for each job."""

from collections.abc import Callable
from math import prod

from rich import box
from rich.table import Column, Table
from rich.text import Text

from .contenders import OURS, TEXTBOOK
from .jobs import JOBS
from .results import Result, Trial, by_job, common_size, fastest_libraries, labels, over_all, size_of
from .timing import spell_ratio, spell_seconds

_NOTHING = "-"


def trial_title(trial: Trial) -> str:
    return f"{trial.job}: {trial.workload}, {size_of(trial)}"


def trial_table(trial: Trial, clean: Callable[[str], str]) -> Table:
    """Everyone's figures, or why there are none. `clean` makes users' text safe to print."""
    results = trial.results.values()
    with_memory = any(result.peak_bytes is not None for result in results)
    headings = "time", "spread", "ratio", *("peak memory", "a cell") * with_memory
    table = Table(Column(min_width=12), *(Column(name, justify="right") for name in headings), box=None)
    for result in results:
        figures = (
            _figures(trial, result) if result.turns else [*[""] * (len(headings) - 1), clean(result.message or "")]
        )
        table.add_row(clean(result.contender), _time(result), *figures)
    return table


def _figures(trial: Trial, result: Result) -> list[str | Text]:
    spread = _NOTHING if result.spread is None else f"+{result.spread:.0%}"
    figures: list[str | Text] = [spread, _ratio(trial.ratio(result.contender))]
    if result.peak_bytes is not None:
        figures += f"{result.peak_bytes / 1e6:,.1f} MB", f"{result.peak_bytes / prod(trial.shape):.1f} B"
    return figures


def summary_title(trials: list[Trial]) -> str:
    return ", ".join(filter(None, (JOBS[trials[0].job].title, common_size(trials))))


def summary_table(trials: list[Trial], clean: Callable[[str], str]) -> Table:
    """One job's trials, laid out so that the table is also Markdown. `clean` makes users' names safe to print."""
    others = [name for name, result in trials[0].results.items() if name == TEXTBOOK or result.kind == "solver"]
    table = Table(box=box.MARKDOWN)
    for heading in ("grid", OURS, "fastest library", "its time", "ratio", *(f"vs {clean(name)}" for name in others)):
        table.add_column(
            heading, justify="left" if heading in ("grid", "fastest library") else "right", overflow="fold"
        )
    for trial, label in zip(trials, labels(trials), strict=True):
        rival = trial.fastest_library
        table.add_row(
            clean(label),
            _time(trial.results[OURS]),
            rival or _NOTHING,
            _time(trial.results[rival]) if rival else _NOTHING,
            _ratio(trial.lead),
            *(
                _ratio(trial.ratio(name)) if trial.results[name].turns else _time(trial.results[name])
                for name in others
            ),
        )
    if len(trials) > 1:
        columns = [[trial.lead for trial in trials], *([trial.ratio(name) for trial in trials] for name in others)]
        table.add_row("geomean", "", "", "", *(_ratio(over_all(ratios)) for ratios in columns), style="bold")
    return table


def overview_table(trials: list[Trial]) -> Table:
    """A row for each job, with means over its grids."""
    ratios = (Column(name, justify="right") for name in ("ratio", "worst"))
    table = Table("job", Column(OURS, justify="right"), "fastest library", *ratios, box=box.MARKDOWN)
    for job, group in by_job(trials).items():
        seconds, leads = over_all(trial.results[OURS].seconds for trial in group), [trial.lead for trial in group]
        table.add_row(
            job,
            spell_seconds(seconds) if seconds else _NOTHING,
            ", ".join(fastest_libraries(group)) or _NOTHING,
            _ratio(over_all(leads)),
            _ratio(over_all(leads, min)),
        )
    return table


def _time(result: Result) -> Text:
    return Text(result.status.upper(), "red") if result.seconds is None else Text(spell_seconds(result.seconds))


def _ratio(ratio: float | None) -> Text:
    return Text(_NOTHING) if ratio is None else Text(spell_ratio(ratio), "red" if ratio < 1 else "")


def verdict_lines(trials: list[Trial]) -> list[str]:
    """Each loss, and each contender without a time, whom the ratios therefore leave out."""
    losses = [
        f"mazefast loses on {label} to {', '.join(_winner(trial, name) for name in trial.lost_to)}"
        for trial, label in zip(trials, labels(trials), strict=True)
        if trial.lost_to
    ]
    return [f"{line}." for line in (*losses, *untimed(trials))]


def _winner(trial: Trial, name: str) -> str:
    ratio = trial.ratio(name)
    return f"{name} ({spell_ratio(ratio)})" if ratio else name


def untimed(trials: list[Trial]) -> list[str]:
    places: dict[tuple[str, str], list[str]] = {}
    for trial, label in zip(trials, labels(trials), strict=True):
        for result in trial.results.values():
            if result.status != "ok":
                places.setdefault((result.contender, result.status), []).append(label)
    return [
        f"{name} {status if status == 'failed' else f'was {status}'} on "
        + (", ".join(grids) if len(grids) <= 3 else f"{len(grids)} grids")
        for (name, status), grids in places.items()
    ]
