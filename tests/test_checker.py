"""What a learner is told, for the ways an answer can go."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier as Renamed

from knnlab import metrics
from knnlab.exercises import checker
from knnlab.exercises.checker import Calculation, Exercise
from knnlab.exercises.display import show_source
from knnlab.exercises.equality import same


def total(numbers):
    return sum(numbers)


def skips_the_first(numbers):
    """You left out the first number."""
    return sum(numbers[1:])


@pytest.fixture
def adding():
    cases = [([1, 2, 3, 4],), ([5, 6],), ([0, 7],)]
    return Exercise(total, inputs=lambda _: cases, mistakes=[skips_the_first], hints=["One", "Two"])


def test_blanks_are_not_attempted(adding):
    def untouched(numbers):
        """With a docstring."""

    for blank in (..., None, lambda numbers: ..., untouched):
        assert adding.check(blank).status == "not attempted"


def test_code_for_lists_or_for_arrays_passes_and_may_change_its_input(adding):
    assert adding.check(lambda numbers: numbers.sum())
    assert adding.check(lambda numbers: numbers.pop() + sum(numbers))


def test_the_smallest_failing_input_is_shown_with_the_mistake(adding):
    result = adding.check(lambda numbers: sum(numbers) - numbers[0])
    assert result.message == "You left out the first number."
    assert result.evidence == {"given": "numbers = [5, 6]", "expected": "11", "yours": "6"}


def test_a_constant_is_wrong_and_not_blank(adding):
    assert adding.check(lambda numbers: 10).status == "not yet"


def test_printing_instead_of_returning_is_pointed_out(adding, capsys):
    result = adding.check(lambda numbers: print(sum(numbers)))
    assert "return" in result.message
    assert result.evidence["printed"] == result.evidence["expected"]
    assert capsys.readouterr().out == ""


def test_errors_are_shown_as_text_and_not_raised(adding):
    def leaves(numbers):
        raise SystemExit("<b>bye</b>")

    result = adding.check(leaves)
    assert result.evidence["raised"].startswith("SystemExit: <b>bye</b>\nat: raise")
    assert "<b>bye" not in result._repr_html_()


def test_an_interrupted_check_asks_about_the_loop(adding):
    def interrupted(numbers):
        raise KeyboardInterrupt

    assert "never end" in adding.check(interrupted).message


def test_hints_come_one_at_a_time(adding):
    assert [adding.hint().text.count("Hint") for _ in range(3)] == [1, 2, 2]


def test_a_calculation_keeps_its_answer_to_itself():
    task = Calculation(total, prompt="Add {numbers}.", given={"numbers": [20, 22]}, hints=[])
    assert task.ask().text == "Add [20, 22]."
    assert task.check(42.0)
    assert "42" not in repr(task.check(41))
    assert "a number" in task.check("42").message


@pytest.mark.parametrize(
    ("expected", "actual", "agree"),
    [
        ([1, 2], np.array([1.0, 2.0]), True),
        ({"a": 1}, pd.Series({"a": 1}), True),
        ({"a", "b"}, ["b", "a"], True),
        ({"a", "b"}, ["a", "a"], False),
        ([1, 2], [2, 1], False),
        ([1, 1], 1, False),
        (1, [1, 1], False),
        ("1", 1, False),
        (0.5, float("nan"), False),
    ],
)
def test_values_are_compared_and_containers_are_not(expected, actual, agree):
    assert same(expected, actual) == agree


def test_source_is_shown_without_type_names():
    def scale(δ: list[float], by: float = 2) -> list[float]:
        twice: list[float] = [by * each for each in δ]  # the comment stays
        return twice

    assert show_source(scale).text.splitlines()[1:3] == [
        "def scale(δ, by=2):",
        "    twice = [by * each for each in δ]  # the comment stays",
    ]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([0.2, 0.6], "entry 2"),
        ([0.5, 0.2], "wrong order"),
        ([20, 50], "percent"),
        (["1/5", "1/2"], "no quotes"),
        (0.2, "a list of 2"),
        ([0.2, ...], "`...` is still in"),
        ([...], "`...` is still in"),
        ([0.2, None], "should be one number"),
        ([0.2, 0.51], "round too early"),
    ],
)
def test_a_wrong_value_is_told_how_it_is_off(answer, message):
    task = Calculation(lambda: [0.2, 0.5], prompt="", hints=[], tolerance=0.005)
    assert message in task.check(answer).message


@pytest.mark.parametrize(
    ("value", "answer", "is_rounded"),
    [
        (330 / 7, 47, True),
        (330 / 7, 46.9, True),
        (330 / 7, 44, False),
        (1 / 6, 0.2, True),
        (1 / 6, 0, False),
        (0.61, 1, False),
        (100, 99, False),
        ({"a": 1 / 3}, {"a": 0.3}, True),
    ],
)
def test_an_answer_that_is_only_rounded_is_told_so(value, answer, is_rounded):
    result = Calculation(lambda: value, prompt="", hints=[], tolerance=0.005).check(answer)
    assert not result
    assert ("round too early" in result.message) == is_rounded


def test_a_function_that_rounds_is_told_so():
    thirds = Exercise(lambda n: n / 3, inputs=lambda _: [(1,), (6,), (7,)], hints=[])
    assert "rounds" in thirds.check(lambda n: round(n / 3, 2)).message
    assert "rounds" not in thirds.check(lambda n: n / 2).message


def test_the_librarys_own_formula_is_refused_under_any_name():
    def manhattan(x, z):
        return sum(abs(a - b) for a, b in zip(x, z, strict=True))

    task = Exercise(manhattan, inputs=lambda _: [([1, 5], [4, 1])], hints=[], without=["minkowski"])
    alias = metrics.manhattan
    for borrowed in (alias, lambda x, z: float(alias(x, z)), lambda *xz: metrics.minkowski(*xz, 1)):
        assert "write the steps yourself" in task.check(borrowed).message
    assert task.check(manhattan)
    assert task.check(lambda x, z: metrics.total(np.abs(np.subtract(x, z))))


def swallows_everything(numbers):
    while True:
        try:
            sum(range(1000))
        except Exception:
            continue


def sleeps(numbers):
    while True:
        time.sleep(0.01)


@pytest.mark.parametrize("endless", [swallows_everything, sleeps])
def test_an_endless_loop_ends_with_a_message(adding, endless, monkeypatch):
    monkeypatch.setattr(checker, "SECONDS", 0.2)
    with ThreadPoolExecutor(1) as other_thread:
        results = [adding.check(endless), other_thread.submit(adding.check, endless).result()]
    for result in results:
        assert "never end" in result.message
        assert result.evidence == {"given": "numbers = [1, 2, 3, 4]"}
    assert adding.check(total)


def test_any_librarys_shortcut_can_be_refused():
    def nearest(x, y, query):
        return y[int(np.abs(np.subtract(x, query)).argmin())]

    def fitted(x, y):
        return Renamed(1).fit(np.c_[x], y)

    def imported_inside(x, y, query):
        from sklearn import neighbors

        return neighbors.KNeighborsClassifier(1).fit(np.c_[x], y).predict([[query]])

    def predict(x, y, query):  # The learner's own name is no library's.
        return min(zip(x, y, strict=True), key=lambda pair: abs(pair[0] - query))[1]

    cases = [([0, 5], ["a", "b"], 1), ([0, 5], ["a", "b"], 4)]
    task = Exercise(nearest, inputs=lambda _: cases, without=["KNeighborsClassifier", "sqrt"])
    assert "`KNeighborsClassifier`" in task.check(imported_inside).message
    assert not task.check(lambda x, y, query: fitted(x, y).predict([[query]]))
    assert "`sqrt`" in task.check(lambda x, y, q: nearest(x, y, np.sqrt(q * q))).message
    assert replace(task, without=["predict"]).check(lambda *case: predict(*case))


def test_a_solution_that_changes_its_input_does_no_work_for_the_learner():
    def smallest(numbers):
        numbers.sort()
        yield numbers[0]

    task = Exercise(smallest, inputs=lambda _: [([3, 1, 2],)])
    assert task.check(smallest)
    assert not task.check(lambda numbers: [numbers[0]])


def test_a_shortcut_is_found_behind_a_keyword_or_a_name_of_the_learners_own():
    task = Exercise(total, inputs=lambda _: [([1, 2],)], without=["cumsum", "total"])
    assert not task.check(lambda numbers, *, add=np.cumsum: add(numbers)[-1])
    assert not task.check(lambda numbers: total and Counter(dict(enumerate(numbers))).total())
    assert task.check(lambda numbers: total(numbers))
