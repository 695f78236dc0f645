"""`check`, a handout and grading give one verdict."""

import json
from collections import deque
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knnlab.exercises.checker import Calculation, Exercise
from knnlab.exercises.sealed import seal, unseal, verify
from knnlab.exercises.values import decode, encode

BIRDS = pd.DataFrame({"cls": list("baab"), "k": [1, 0, 0, 1], "x": [4.0, 1, 2, 6]})
MEANS = BIRDS.groupby("cls")["x"].mean()
TABLE = BIRDS.groupby("cls").mean()
BY_NUMBER = BIRDS.groupby("k")["x"].mean()
COUNTS = pd.Series([3, 3, 5, 5, 5, 7]).value_counts()
BY_K = pd.Series({1: 0.3, 3: 0.1})


def stored(data):
    return json.loads(json.dumps(data))


def verdicts(expected, answer, **rules):
    """In a lesson, in a handout and in grading, for a value and for a function's result."""
    value = Calculation(lambda: expected, prompt="", **rules)
    function = Exercise(lambda: expected, inputs=lambda _: [()], **rules)
    sent = decode(stored(encode(answer)))
    results = [value.check(answer), unseal(stored(seal(value))).check(answer), value.check(sent)]
    results += [function.check(lambda: answer), function.check(lambda: sent)]
    results.append(unseal(stored(seal(function))).check(lambda: answer))
    return {bool(result) for result in results}


@pytest.mark.parametrize(
    ("expected", "answer", "is_right"),
    [
        ([1, 2, 3], {1, 2, 3}, False),
        ("Adelie", np.array(["Adelie"]), True),
        ([1, 2], deque([1.0, Decimal(2)]), True),
        (1e12, 1e12 + 1, True),
        (MEANS, MEANS[::-1], True),
        (MEANS, MEANS.set_axis(["b", "a"]), False),
        (MEANS, MEANS.set_axis(["u", "v"]), False),
        (MEANS, {"b": 5, "a": 1.5}, True),
        (MEANS, [1.5, 5], True),
        (MEANS, MEANS.reset_index(drop=True), True),
        (MEANS, MEANS.to_frame(), True),
        (BY_NUMBER, BY_NUMBER[::-1], True),
        (BY_NUMBER, BY_NUMBER.set_axis([1, 0]), False),
        (TABLE, TABLE.iloc[::-1, ::-1], True),
        (TABLE, TABLE.set_axis(["x", "k"], axis="columns"), False),
        (TABLE, TABLE.to_numpy(), True),
        (BIRDS[2:], BIRDS[2:].reset_index(drop=True), True),
        (BIRDS, BIRDS[::-1], False),
        (BIRDS.set_index("cls")["x"], BIRDS.set_index("cls")["x"].iloc[[1, 2, 0, 3]], True),
        (BIRDS.groupby(["cls", "k"]).sum(), BIRDS.groupby(["cls", "k"]).sum()[::-1], True),
        (pd.cut(BIRDS["x"], 2).value_counts(), pd.cut(BIRDS["x"], 2).value_counts()[::-1], True),
        ({"a": 1}, [1], False),
        (COUNTS, pd.Series({1: 3, 2: 2, 3: 1}), False),
        (COUNTS, pd.Series({3: 2, 5: 3, 7: 1}), True),
        (COUNTS, {3: 2, 5: 3, 7: 1}, True),
        (BY_K, {1: 0.3, 3: 0.1}, True),
        (BY_K, pd.Series({3: 0.3, 1: 0.1}), False),
        (BY_K.sort_values(), BY_K, False),
        (BIRDS["x"][2:], BIRDS["x"][2:].set_axis([7, 8]), True),
    ],
)
def test_worked_examples(expected, answer, is_right):
    assert verdicts(expected, answer) == {is_right}


def test_an_author_can_ask_for_the_order():
    assert verdicts(MEANS, MEANS[::-1], ordered=True) == {False}
    assert verdicts(TABLE, TABLE.iloc[:, ::-1], ordered=True) == {True}


def test_a_wrong_order_is_called_that():
    value = Calculation(lambda: {"b": 2, "a": 1}, prompt="", ordered=True)
    function = Exercise(value.right, inputs=lambda _: [()], ordered=True)
    answer = {"a": 1, "b": 2}
    results = value.check(answer), unseal(seal(value)).check(answer), function.check(lambda: answer)
    assert ["order" in result.message for result in results] == [True] * 3


leaves = st.sampled_from([0, 1, 1.0, True, 1.004, 1.02, -3, 1e12, "a", "1", np.nan, np.inf])
CONTAINERS = [
    *(list, tuple, set, deque, np.array, pd.Series, pd.DataFrame),
    lambda items: items[0],
    lambda items: [items],
    lambda items: dict(zip("abc", items, strict=False)),
    lambda items: pd.Series(items, list("abc")[: len(items)]),
    lambda items: pd.Series(items, list("abc")[: len(items)])[::-1],
    lambda items: pd.Series(items).rename_axis("k")[::-1],
    lambda items: pd.DataFrame({"u": items, "v": items[::-1]}, list("abc")[: len(items)]),
]


@settings(max_examples=400)
@given(st.data(), st.sampled_from([1e-9, 0.005]), st.booleans())
def test_every_route_gives_the_same_verdict(data, tolerance, ordered):
    items = data.draw(st.lists(leaves, min_size=1, max_size=3))
    changed = [data.draw(st.just(item) | st.just(item) | leaves) for item in items]
    expected = data.draw(st.sampled_from(CONTAINERS))(items)
    answer = data.draw(st.sampled_from(CONTAINERS))(changed)
    assert len(verdicts(expected, answer, tolerance=tolerance, ordered=ordered)) == 1
    assert verdicts(expected, expected, tolerance=tolerance, ordered=ordered) == {True}


def test_a_handout_shows_neither_values_nor_labels():
    text = json.dumps(seal(Calculation(lambda: {"Adelie": 4711.25, "x": "Gentoo"}, prompt="")))
    assert not any(secret in text for secret in ("Adelie", "4711", "Gentoo"))


def test_feedback_shows_both_tables_and_the_first_difference():
    def means(birds):
        return birds.groupby("cls").mean()

    result = Exercise(means, inputs=lambda _: [(BIRDS,)]).check(lambda t: t.groupby("cls").max())
    assert result.evidence["expected"] == TABLE.to_string()
    assert "6.0" in result.evidence["yours"]
    assert result.evidence["first difference"] == "at 'a', 'x', expected 1.5 but yours is 2.0"


@pytest.mark.parametrize("results", [[7, 7], ["a", "a"], [1.0, 1.15], []])
def test_an_exercise_that_a_constant_would_pass_is_refused(results):
    def echo(value):
        return value

    task = Exercise(echo, inputs=lambda _: [(value,) for value in results], tolerance=0.1)
    with pytest.raises(ValueError, match="always returns"):
        verify(task)


def test_a_fingerprint_from_a_handout_of_format_2_still_checks():
    sealed = json.loads(FORMAT_2)
    assert unseal(sealed).check(np.array([1, 2.001, 3]))
    assert not unseal(sealed).check({1, 2, 3})
    assert not unseal(sealed).check([1, 2, 4])


FORMAT_2 = """{"name": "three", "messages": [], "settings": {"hints": [], "takeaway": "",
"tolerance": 0.005}, "prompt": "", "given": {"dict": []}, "prints": [[0.01,
[0.00999999999999998, 0.009999999999999959, 0.009999999999999938], false,
"8d9e540d4b979b79"], [0.1, [0.09999999999999995, 0.0999999999999999,
0.09999999999999984], false, "af7716dbd16997b9"]]}"""
