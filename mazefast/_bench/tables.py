"""A run in words: everyone's time as each trial ends, and then a table for each job."""

from collections.abc import Callable
from math import prod

from rich import box
from rich.table import Table
from rich.text import Text

from .contenders import OURS, TEXTBOOK
from .jobs import JOBS
from .results import Result, Trial, common_size, labels, over_all, size_of
from .timing import spell_ratio, spell_seconds

_NOTHING = "-"


def trial_lines(trial: Trial) -> list[str]:
    width = max(12, *map(len, trial.results))
    with_memory = any(result.peak_bytes is not None for result in trial.results.values())
    heading = (
        f"  {'':{width}} {'time':>9} {'spread':>7} {'ratio':>8}" + f" {'peak memory':>12} {'a cell':>8}" * with_memory
    )
    rows = [f"  {name:{width}} {_figures(trial, result)}" for name, result in trial.results.items()]
    return [f"{trial.job}: {trial.workload}, {size_of(trial)}", heading, *rows]


def _figures(trial: Trial, result: Result) -> str:
    if result.seconds is None:
        return f"{result.status.upper():>9}  {result.message}"
    spread = _NOTHING if result.spread is None else f"+{result.spread:.0%}"
    ratio = trial.ratio(result.contender)
    figures = f"{spell_seconds(result.seconds):>9} {spread:>7} {spell_ratio(ratio) if ratio else _NOTHING:>8}"
    if result.peak_bytes is not None:
        figures += f" {result.peak_bytes / 1e6:9,.1f} MB {result.peak_bytes / prod(trial.shape):6.1f} B"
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
