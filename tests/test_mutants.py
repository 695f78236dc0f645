"""Every small change to a solution is refused, or is shown to mean the same.

`same_meaning/lessonNN.toml` lists the changes that mean the same. It has a table for each
exercise, whose keys are changes and whose values say why no allowed input can tell them apart.
"""

import tomllib
from pathlib import Path

import pytest
from lesson_tools import NUMBERS, members
from mutants import mutants

from knnlab.exercises import checker
from knnlab.exercises.checker import Calculation, Exercise
from knnlab.exercises.time_limit import TooSlow, time_limit


def each(kind):
    cases = [(number, name) for number in NUMBERS for name in members(number, kind)]
    ids = [f"lesson{number}-{name}" for number, name in cases]
    return pytest.mark.parametrize(("number", "name"), cases, ids=ids)


def same_meaning(number, name):
    path = Path(__file__).parent / "same_meaning" / f"lesson{number}.toml"
    reasons = tomllib.loads(path.read_text("utf-8")).get(name, {}) if path.exists() else {}
    assert all(reasons.values())
    return set(reasons)


@each(Exercise)
def test_a_changed_function_is_refused(number, name, monkeypatch):
    exercise, excused = members(number)[name], same_meaning(number, name)
    passing = {}
    for change, function in mutants(exercise.right):
        # Some changes make an endless loop, which need not be waited for as long.
        monkeypatch.setattr(checker, "SECONDS", 30 if change in excused else 0.5)
        if exercise.check(function):
            passing[change] = function
    assert set(passing) == excused

    monkeypatch.setattr(checker, "SECONDS", 30)
    for change, function in passing.items():  # Other inputs must not disprove the reason.
        assert all(exercise.check(function, seed) for seed in range(1, 6)), change


@each(Calculation)
def test_a_changed_calculation_gives_another_value(number, name):
    """On the lesson's own numbers, or else on some student's."""
    calculation = members(number)[name]
    versions = [calculation, *map(calculation.varied, range(20))]

    def passes(function, version):
        try:
            with time_limit(10):
                return bool(version.check(function(**version.given)))
        except (Exception, TooSlow):
            return False

    passing = {
        change
        for change, function in mutants(calculation.right)
        if all(passes(function, version) for version in versions)
    }
    assert passing == same_meaning(number, name)
