import io
import json
import os
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PIL import Image

from mazefast._bench import record, tables
from mazefast._bench.jobs import JOBS
from mazefast._bench.results import Result, Trial, labels
from mazefast._cli.terminal import console, printable


def trial(workload, ours, textbook, scipy, tcod, shape=(9, 9)):
    def result(name, kind, turns):
        return Result(name, kind, turns=turns) if turns else Result(name, kind, "wrong", "cell (0, 0) is 1, not 0")

    results = (
        result("mazefast", "mazefast", ours),
        result("textbook C", "baseline", textbook),
        result("SciPy", "library", scipy),
        result("tcod", "library", tcod),
    )
    return Trial("field", workload, shape, 1, {result.contender: result for result in results})


TRIALS = [
    trial("won", [0.003, 0.001, 0.0015], [0.002], [0.032], [0.05]),
    trial("<b>$x^$&\x1b", [0.002], [0.004], [], [0.001]),
    trial("unopposed", [0.001], [0.008], [], []),
]


def printed(table):
    out = io.StringIO()
    console(out).print(table)
    return out.getvalue().strip().splitlines()


def cells_of(table):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in printed(table)[2:]]


def test_a_trial_shows_best_times_spreads_ratios_and_wrong_answers():
    won, lost = (
        [" ".join(line.split()) for line in printed(tables.trial_table(trial, printable))] for trial in TRIALS[:2]
    )
    assert won[:2] == ["time spread ratio", "mazefast 1.00 ms +50% 1.00x"]
    assert won[3] == "SciPy 32.0 ms - 32x"
    assert lost[3] == "SciPy WRONG cell (0, 0) is 1, not 0"


def test_the_overview_has_each_jobs_mean_and_worst_ratio():
    assert cells_of(tables.overview_table([*TRIALS, replace(TRIALS[2], job="volume")])) == [
        ["field", "1.26 ms", "SciPy, tcod", "4.0x", "0.50x"],
        ["volume", "1.00 ms", "-", "-", "-"],
    ]


def test_the_summary_is_against_the_fastest_right_library_and_names_each_loss():
    assert cells_of(tables.summary_table(TRIALS, printable)) == [
        ["won", "1.00 ms", "SciPy", "32.0 ms", "32x", "2.0x"],
        ["<b>$x^$&\\x1b", "2.00 ms", "tcod", "1.00 ms", "0.50x", "2.0x"],
        ["unopposed", "1.00 ms", "-", "-", "-", "8.0x"],
        ["geomean", "", "", "", "4.0x", "3.2x"],
    ]
    assert tables.verdict_lines(TRIALS) == [
        "mazefast loses on <b>$x^$&\x1b to tcod (0.50x).",
        "SciPy was wrong on <b>$x^$&\x1b, unopposed.",
        "tcod was wrong on unopposed.",
    ]


def test_labels_drop_a_shared_folder_and_tell_sizes_apart():
    names = os.path.join("maps", "a1.map"), os.path.join("maps", "a", "2.map")
    trials = [trial(name, [1], [1], [1], [1], (rows, 4)) for rows, name in enumerate(names, 1)]
    assert labels(trials) == ["a1.map (1 x 4)", os.path.join("a", "2.map (2 x 4)")]


def test_a_wrong_answer_of_our_own_is_a_loss():
    lines = tables.verdict_lines([trial("rooms", [], [1], [2], [3])])
    assert lines == ["mazefast loses on rooms to textbook C, SciPy, tcod.", "mazefast was wrong on rooms."]


def test_the_json_holds_the_summary_and_every_result():
    written = json.loads(record.as_json(TRIALS, {"cc3d": "not installed"}))
    summary = written["summary"]["field"]
    assert (summary["geomean"], summary["worst"]) == pytest.approx((4, 0.5))
    assert [workload["lost_to"] for workload in summary["workloads"]] == [[], ["tcod"], []]
    assert [(row["status"], row["seconds"]) for row in written["results"][6:8]] == [("wrong", None), ("ok", 0.001)]
    assert written["skipped"] == {"cc3d": "not installed"}


def test_the_json_gives_a_volume_its_layers():
    row = json.loads(record.as_json([trial("rooms", [1], [1], [1], [1], (2, 3, 4))], {}))["results"][0]
    assert (row["layers"], row["rows"], row["cols"]) == (2, 3, 4)


def test_the_chart_keeps_names_as_text_and_marks_losses():
    from mazefast._bench import chart

    svg = chart.draw(TRIALS, "svg", printable)
    texts = {
        comment.text.strip()
        for comment in ElementTree.fromstring(
            svg, ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
        ).iter(ElementTree.Comment)
    }
    assert {"&lt;b&gt;$x^$&amp;\\x1b", "32x", "0.50x*"} <= texts
    assert any("mazefast loses to tcod" in text for text in texts)


@pytest.mark.parametrize(
    "trials",
    [
        [trial("all wrong", [], [], [], [])],
        [trial("x" * 99, [1e-6], [n], [], [], (n, 1)) for n in range(1, 200)],
        [replace(each, job=job) for each in TRIALS for job in JOBS],
    ],
    ids=["no times", "many grids", "many jobs"],
)
def test_the_chart_of_any_run_is_of_a_usable_size(trials):
    from mazefast._bench import chart

    assert all(200 < side < 3000 for side in Image.open(io.BytesIO(chart.draw(trials, "png", printable))).size)
