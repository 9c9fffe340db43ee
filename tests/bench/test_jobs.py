import numpy as np
import pytest
from hypothesis import given, settings

from mazefast._bench import peers, textbook
from mazefast._bench.contenders import CONTENDERS, timed_calls
from mazefast._bench.jobs import JOBS, Question
from mazefast._bench.judging import WrongAnswer
from tests.grids import drawn, grids

WALLS = drawn("...#./.#.#./...##").view(np.uint8)
FIELD = textbook.field(WALLS, (0, 0))
LABELS = textbook.components(WALLS)
COSTS = np.array([[5, 9, 1, 1, 1], [1, 1, 1, 1, 1], [1, 2, 1, 1, 1]], np.uint8)
WEIGHTED = np.array([[0, 9, 7, -1, -1], [1, -1, 6, -1, -1], [2, 4, 5, -1, -1]])
OCTILE = textbook.totals(WALLS, (0, 0), JOBS["diagonal-field"].moves)
QUESTIONS = {
    "field": Question((WALLS, (0, 0)), FIELD),
    "route": Question((WALLS, (0, 0), (1, 2)), 3),
    "components": Question((WALLS,), LABELS),
    "weighted": Question((WALLS, (0, 0), COSTS), WEIGHTED),
    "weighted-route": Question((WALLS, (0, 0), (0, 2), COSTS), 7),
    "diagonal-field": Question((WALLS, (0, 0)), OCTILE),
    "diagonal-route": Question((WALLS, (0, 0), (1, 2)), 1 + 2**0.5),
    "king-route": Question((WALLS, (0, 0), (1, 2)), 2),
    "volume": Question((WALLS[None], (0, 0, 0)), FIELD[None]),
    "clearance": JOBS["clearance"].ask(np.zeros((5, 5), np.uint8))[0],
    "inflate": JOBS["inflate"].ask(np.eye(1, 5, dtype=np.uint8))[0],
}


def changed(array, cell, value):
    copy = array.astype(float)
    copy[cell] = value
    return copy


@pytest.mark.parametrize(("name", "job"), [(name, job) for name, one in CONTENDERS.items() for job in one.calls])
def test_every_contender_is_called_so_that_it_answers_rightly(name, job):
    for module in CONTENDERS[name].modules:
        pytest.importorskip(module)
    pytest.importorskip(JOBS[job].extra or "mazefast")

    @given(grids(12, 12))
    @settings(max_examples=8)
    def check(walls):
        questions = JOBS[job].ask(walls.astype(np.uint8))[:3]
        for question, call in zip(questions, timed_calls(CONTENDERS[name].calls[job], job, questions), strict=True):
            JOBS[job].check(question, call())

    check()


def test_only_a_short_route_leaves_the_making_of_a_librarys_input_off_the_clock():
    made = []
    router = peers.Router(lambda *_: made.append("input"), lambda *_: made.append("route"))
    for job, timed in ("weighted-route", ["input", "route"]), ("short-route", ["route"]):
        call = timed_calls(router, job, JOBS[job].ask(WALLS))[0]
        made.clear()
        call()
        assert made == timed


def test_a_short_route_joins_cells_ten_steps_apart():
    questions = JOBS["short-route"].ask(np.zeros((99, 99), np.uint8))
    assert {np.abs(np.subtract(*question.arguments[1:3])).sum() for question in questions} == {10}


def test_a_field_with_diagonals_may_be_summed_in_float32():
    JOBS["diagonal-field"].check(QUESTIONS["diagonal-field"], OCTILE.astype(np.float32))


@pytest.mark.parametrize("mark", [-1, -2, np.inf, np.nan, 2**31 - 1, 1000])
@pytest.mark.parametrize(("job", "right"), [("field", FIELD), ("weighted", WEIGHTED)])
def test_any_mark_for_unreached_cells_passes_but_not_on_a_reached_one(job, right, mark):
    JOBS[job].check(QUESTIONS[job], np.where(right < 0, mark, right).tolist())
    with pytest.raises(WrongAnswer):
        JOBS[job].check(QUESTIONS[job], changed(right, (2, 2), mark))


def test_regions_may_be_numbered_in_any_order():
    JOBS["components"].check(QUESTIONS["components"], np.array([0, 70, 3])[LABELS])
    with pytest.raises(WrongAnswer, match="two regions"):
        JOBS["components"].check(QUESTIONS["components"], np.array([0, 3, 3])[LABELS])


@pytest.mark.parametrize(
    ("job", "answer", "complaint"),
    [
        ("field", None, "None, not an array"),
        ("field", {(0, 0): 0}, "dict, not an array"),
        ("field", [[0], [1, 2]], "list, not an array"),
        ("field", FIELD.T, r"shape \(5, 3\), not \(3, 5\)"),
        ("field", FIELD + 1, r"cell \(0, 0\) is 1, not 0"),
        ("field", np.maximum(FIELD, 0), r"cell \(0, 3\) is 0, but cannot be reached"),
        ("route", 3, "int, not an array"),
        ("route", [], "not a list of"),
        ("route", [(0, 1), (0, 2), (1, 2)], r"runs from \(0, 1\)"),
        ("route", [(0, 0), (0, 1), (1, 1), (1, 2)], "leaves the open ground"),
        ("route", [(0, 0), (-1, 0), (1, 2)], "leaves the open ground"),
        ("route", [(0, 0), (0, 9), (1, 2)], "leaves the open ground"),
        ("route", [(0, 0), (0, 1), (0, 1), (1, 2)], "not up, left, down or right"),
        ("route", [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2)], "5 steps, not 3"),
        ("components", changed(LABELS, (1, 1), 1), "only walls"),
        ("components", changed(LABELS, (0, 0), 9), "same label as all of its region"),
        ("weighted", FIELD, r"cell \(0, 1\) is 1, not 9"),
        ("weighted-route", [(0, 0), (0, 1), (0, 2)], "costs more than 7"),
        ("diagonal-field", OCTILE * 1.001, r"cell \(0, 1\) is 1.001, not 1"),
        ("diagonal-field", changed(OCTILE, (0, 1), np.nan), "is nan, not 1"),
        ("diagonal-route", [(0, 0), (0, 1), (0, 2), (1, 2)], "costs more than 2.41421"),
        ("king-route", [(0, 0), (1, 2)], "a step that is not to a neighbour"),
        ("volume", FIELD[None] + 1, r"cell \(0, 0, 0\) is 1, not 0"),
        ("clearance", np.pad(np.ones((3, 3)), 1), r"cell \(2, 2\) is 1.0, not 2"),
        ("weighted", np.where(WEIGHTED < 0, -1, WEIGHTED + 5), r"cell \(0, 0\) is 5"),
        ("inflate", [[1, 1, 0, 0, 0]], r"cell \(0, 2\) is open, but too near a wall"),
        ("inflate", np.ones((1, 5), bool), r"cell \(0, 3\) is a wall, but is clear"),
        ("weighted", changed(WEIGHTED, (0, 2), 10), r"cell \(0, 2\) is 10"),
    ],
)
def test_a_wrong_answer_is_named(job, answer, complaint):
    with pytest.raises(WrongAnswer, match=complaint):
        JOBS[job].check(QUESTIONS[job], answer)
