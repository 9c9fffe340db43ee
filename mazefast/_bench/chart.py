"""A run as a chart: a panel for each job, a row for each grid, and a mark for every contender's time.

A run of more jobs than fit is one panel, with a row for each job and a mark for each grid's ratio.
"""

import io
import math
import textwrap
import warnings
from collections.abc import Callable
from itertools import cycle
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from . import record
from .contenders import CONTENDERS, OURS
from .jobs import JOBS
from .results import Trial, by_job, fastest_libraries, labels, over_all
from .tables import summary_title, untimed
from .timing import spell_ratio, spell_seconds

_INK, _FAINT, _RULE, _OURS, _LOSS = "#1f2328", "#656d76", "#e4e7eb", "#0060b0", "#c4281c"
# Colour-blind people can tell these colours apart, and the shapes differ too.
_LIBRARY_LOOKS = (
    ("#e69f00", "^"),
    ("#d55e00", "s"),
    ("#009e73", "v"),
    ("#cc79a7", "D"),
    ("#8c6d31", "p"),
    ("#56b4e9", "h"),
    ("#b8a800", "<"),
    ("#00697a", ">"),
    ("#882255", "d"),
    ("#117733", "H"),
    ("#332288", "8"),
)
_BASELINE_LOOKS = (_INK, "o"), ("#8b949e", "s")
_SOLVER_LOOKS = ("#7a3fc4", "*"), ("#7a3fc4", "P"), ("#7a3fc4", "X")

_LANES, _TOUCHING = (0, -0.27, 0.27), 1.25  # in rows; a ratio of times
_MOST_PANELS, _MOST_ROWS, _LONGEST_LABEL = 4, 30, 34
_PANEL_WIDTH, _ROW_HEIGHT, _PANEL_TRIM = 5.8, 0.4, 1.15  # inches
_STYLE = {
    "font.size": 10,
    "text.parse_math": False,  # a $ in a file name stays a $
    "text.color": _INK,
    "xtick.labelcolor": _FAINT,
    "ytick.labelcolor": _INK,
    "svg.hashsalt": OURS,
}

Looks = dict[str, dict[str, Any]]


def draw(trials: list[Trial], format: str, clean: Callable[[str], str]) -> bytes:
    """The chart as a "png", "svg" or "pdf". `clean` makes users' names safe to print."""
    groups = list(by_job(trials).values())
    in_brief = len(groups) > _MOST_PANELS
    across = min(len(groups), 2)
    down, rows = (1, len(groups)) if in_brief else (math.ceil(len(groups) / across), max(map(len, groups)))
    width = 10 if in_brief else max(across * _PANEL_WIDTH, 8)
    notes = [
        line for note in _notes(trials) for line in textwrap.wrap(clean(note), int(width * 16), break_on_hyphens=False)
    ]
    looks = _looks(trials)
    if in_brief:
        looks = {name: looks[name] for name in fastest_libraries(trials) or [OURS]}
    legend_columns = int(width / 1.25) if max(map(len, looks)) < 14 else int(width / 2.6)
    legend_height = 0.2 + 0.25 * math.ceil(len(looks) / legend_columns)
    panel_height = _PANEL_TRIM + _ROW_HEIGHT * min(rows, _MOST_ROWS)
    heights = down * panel_height, legend_height + 0.17 * len(notes) + 0.1

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((width, sum(heights)), layout="constrained", facecolor="white")
        figure.get_layout_engine().set(w_pad=0.16, h_pad=0.1)  # type: ignore[union-attr, call-arg]
        bands = figure.add_gridspec(2, 1, height_ratios=heights)
        body, foot = figure.add_subfigure(bands[0]), figure.add_subfigure(bands[1])
        if in_brief:
            _overview(body.add_subplot(), groups, looks)
        else:
            for place, group in enumerate(groups, 1):
                axes = body.add_subplot(down, across, place, sharex=body.axes[0] if body.axes else None)
                _panel(axes, group, looks, clean)
        marks = [Line2D([], [], label=clean(name), **look) for name, look in looks.items()]
        foot.legend(
            handles=marks, loc="upper center", ncols=legend_columns, frameon=False, handletextpad=0.1, columnspacing=1.2
        )
        foot.text(
            0.5, 0.1 / heights[1], "\n".join(notes), ha="center", va="bottom", size=8, color=_FAINT, linespacing=1.4
        )
        picture = io.BytesIO()
        figure.savefig(picture, format=format, dpi=160)
    return picture.getvalue()


def _looks(trials: list[Trial]) -> Looks:
    """Each contender's mark. A built-in one keeps its mark whoever else takes part."""
    kinds = {name: result.kind for trial in trials for name, result in trial.results.items()}
    unused = {
        "mazefast": cycle([(_OURS, "o")]),
        "library": cycle(_LIBRARY_LOOKS),
        "baseline": cycle(_BASELINE_LOOKS),
        "solver": cycle(_SOLVER_LOOKS),
    }
    looks: Looks = {}
    for name, kind in ({name: contender.kind for name, contender in CONTENDERS.items()} | kinds).items():
        colour, marker = next(unused[kind])
        hollow = kind == "baseline"
        if name in kinds:
            looks[name] = {
                "linestyle": "",
                "marker": marker,
                "markersize": {"mazefast": 11, "solver": 11, "library": 7.5, "baseline": 6}[kind],
                "markerfacecolor": "none" if hollow else colour,
                "markeredgecolor": colour if hollow else "white",
                "markeredgewidth": 1.2 if hollow else 0.6,
                "zorder": 4 if hollow else 3,
            }
    return looks


def _panel(axes: Axes, trials: list[Trial], looks: Looks, clean: Callable[[str], str]) -> None:
    axes.set_title(summary_title(trials), loc="left", weight="bold", size=13, pad=24)
    facts = []
    if mean := over_all(trial.lead for trial in trials):
        facts.append(f"{spell_ratio(mean)} the speed of the fastest other library{', in geomean' * (len(trials) > 1)}")
    if len(trials) > _MOST_ROWS:
        facts = [
            f"The worst {_MOST_ROWS} of {len(trials)} grids",
            *([f"geomean of all: {spell_ratio(mean)}"] if mean else []),
        ]
        trials = sorted(trials, key=lambda trial: (not trial.lost_to, trial.lead or math.inf))[:_MOST_ROWS]
    _subtitle(axes, " · ".join(facts))
    for row, trial in enumerate(trials):
        _row(axes, row, trial, looks)

    names = [_shortened(clean(label)) for label in labels(trials)]
    _frame(axes, names, _round_time, "time for one call, on a log scale: left is faster")


def _overview(axes: Axes, groups: list[list[Trial]], looks: Looks) -> None:
    axes.set_title("mazefast against the fastest other library", loc="left", weight="bold", size=13, pad=24)
    _subtitle(axes, "A mark for each grid, shaped by its fastest library. The bar and the figure are the geomean.")
    for row, trials in enumerate(groups):
        for place, trial in enumerate(trials):
            if trial.lead and trial.fastest_library:
                axes.plot(trial.lead, row + 0.5 * ((place + 0.5) / len(trials) - 0.5), **looks[trial.fastest_library])
        mean = over_all(trial.lead for trial in trials)
        _bar(axes, row, 1, mean, any(trial.lost_to for trial in trials))
    axes.axvline(1, color=_INK, linewidth=1)
    names = [JOBS[trials[0].job].title for trials in groups]
    _frame(axes, names, lambda ratio: f"{ratio:g}x", "its time over mazefast's, on a log scale: right is better")


def _subtitle(axes: Axes, text: str) -> None:
    axes.annotate(text, (0, 1), (0, 8), "axes fraction", "offset points", color=_FAINT, size=9.5, in_layout=False)


def _frame(axes: Axes, names: list[str], spell: Callable[[float], str], caption: str) -> None:
    for row in range(0, len(names), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#f6f8fa", linewidth=0, zorder=0)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(numticks=12))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: spell(value)))
    axes.set_xlabel(caption, color=_FAINT, size=9)
    axes.grid(axis="x", color=_RULE)
    axes.set_axisbelow(True)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _row(axes: Axes, row: int, trial: Trial, looks: Looks) -> None:
    """The marks, and a bar from mazefast to the fastest library."""
    for name, (seconds, lane) in _lanes(trial).items():
        axes.plot(seconds, row + lane, **looks[name])
    ours = trial.results[OURS]
    _bar(axes, row, ours.seconds, trial.lead, bool(trial.lost_to), "" if ours.seconds else ours.status)


def _bar(axes: Axes, row: int, start: float | None, ratio: float | None, lost: bool, otherwise: str = "") -> None:
    """A bar as long as the ratio, which stands in the margin."""
    colour = _LOSS if lost else _OURS
    if start and ratio:
        ends = start, start * ratio
        axes.plot(ends, (row, row), color=colour, alpha=0.28, linewidth=4, solid_capstyle="butt", zorder=2)
    axes.annotate(
        (spell_ratio(ratio) if ratio else otherwise) + "*" * lost,
        (1, row),
        (46, 0),
        ("axes fraction", "data"),
        "offset points",
        ha="right",
        va="center_baseline",
        color=colour,
        weight="bold",
        size=11,
    )


def _lanes(trial: Trial) -> dict[str, tuple[float, float]]:
    """Each time, with a shift up or down where its mark would hide another. The bar's two ends are placed first."""
    placed: dict[str, tuple[float, float]] = {}
    for name in sorted(trial.results, key=lambda name: name not in (OURS, trial.fastest_library)):
        if seconds := trial.results[name].seconds:
            taken = [lane for other, lane in placed.values() if 1 / _TOUCHING < other / seconds < _TOUCHING]
            placed[name] = seconds, min(_LANES, key=taken.count)
    return placed


def _notes(trials: list[Trial]) -> list[str]:
    versions = ", ".join(f"{name} {version}" for name, version in record.versions(trials).items())
    remarks = []
    for job, group in by_job(trials).items():
        winners = dict.fromkeys(name for trial in group for name in trial.lost_to)
        facts = [f"at a *, mazefast loses to {' or '.join(winners)}"] if winners else []
        if facts := facts + untimed(group):
            remarks.append(f"{JOBS[job].title}: {'; '.join(facts)}.")
    method = (
        "One thread, from a plain array to a checked answer. Bars and ratios are against the fastest other library."
    )
    return [*remarks, method, f"{record.cpu_name()}; {versions}."]


def _round_time(seconds: float) -> str:
    number, unit = spell_seconds(float(seconds)).split()
    return f"{float(number):g} {unit}"


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else "…" + label[1 - _LONGEST_LABEL :]
