"""A run as JSON, with the machine and the versions that it was made on."""

import json
import platform
import re
import subprocess
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from .. import __version__
from .._base.threads import thread_count
from .._native import tuned
from .contenders import CONTENDERS, OURS
from .results import Trial, by_job, over_all


def cpu_name() -> str:
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "darwin":
            return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
        if found := re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return found[1].strip()
    return platform.processor() or platform.machine()


def machine() -> dict[str, Any]:
    return {"cpu": cpu_name(), "cores": thread_count(None), "system": platform.platform(), "kernels": tuned.path}


def versions(trials: list[Trial]) -> dict[str, str]:
    """Of mazefast, Python, NumPy and each library that took part."""
    found = {OURS: __version__, "Python": platform.python_version(), "NumPy": np.__version__}
    for name, contender in CONTENDERS.items():
        if contender.package and any(name in trial.results for trial in trials):
            with suppress(metadata.PackageNotFoundError):
                found[name] = metadata.version(contender.package)
    return found


def as_json(trials: list[Trial], skipped: dict[str, str]) -> str:
    record = {
        "machine": machine(),
        "versions": versions(trials),
        "skipped": skipped,
        "summary": {job: _summary(group) for job, group in by_job(trials).items()},
        "results": [_row(trial, name) for trial in trials for name in trial.results],
    }
    return json.dumps(record, indent=2) + "\n"


def _summary(trials: list[Trial]) -> dict[str, Any]:
    leads = [trial.lead for trial in trials]
    return {
        "geomean": over_all(leads),
        "worst": over_all(leads, min),
        "workloads": [
            {**_place(trial), "fastest_library": trial.fastest_library, "ratio": trial.lead, "lost_to": trial.lost_to}
            for trial in trials
        ],
    }


def _place(trial: Trial) -> dict[str, Any]:
    return {
        "workload": trial.workload,
        **dict(zip(("layers", "rows", "cols")[-len(trial.shape) :], trial.shape, strict=True)),
    }


def _row(trial: Trial, name: str) -> dict[str, Any]:
    result = trial.results[name]
    return {
        "job": trial.job,
        **_place(trial),
        "questions": trial.questions,
        "contender": name,
        "kind": result.kind,
        "status": result.status,
        "message": result.message,
        "seconds": result.seconds,
        "spread": result.spread,
        "ratio": trial.ratio(name),
        "turns": result.turns,
        "peak_bytes": result.peak_bytes,
    }
