"""A learner's answer may set any variable. That must not change what another cell shows."""

import inspect
import re

import pytest
from cell_names import assigned, imported, taken
from lesson_tools import cells, members

LESSONS = ["00", "01", "02", "03", "04", "05", "06"]
LESSONS += ["07", "08", "09", "10", "11", "12", "13"]
LESSONS += ["17", "18"]
LESSONS += ["15", "16", "19"]
LESSONS += ["20"]
LESSONS += ["21"]
USUAL = {"model", "scores", "errors", "data", "table", "rows", "weights", "result", "results"}

each_lesson = pytest.mark.parametrize("number", LESSONS)


def code_cells(number):
    return [cell for cell in cells(number) if cell.cell_type == "code"]


def natural_names(number):
    """What the exercises call their arguments, and the variables of their hints and solutions."""
    names = set(USUAL)
    for exercise in members(number).values():
        names |= set(inspect.unwrap(exercise.right).__code__.co_varnames)
        for targets in re.findall(r"`(\w+(?:, \w+)*) = ", " ".join(exercise.hints)):
            names |= set(targets.split(", "))
    return names


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("X, y = load()\nfit(X, y, k)", {"load", "fit", "k"}),
        ("X = X[:5]\ntotal += 1", {"X", "total"}),
        ("for k in ks:\n    print([k * j for j in js])", {"ks", "js"}),
        ("import math\ndef f(x):\n    return math.exp(x) + y", {"y"}),
    ],
)
def test_what_a_cell_takes_from_others(source, names):
    assert taken(source) == names


@each_lesson
def test_after_an_exercise_the_lesson_sets_its_variables_anew(number):
    """Only imports and the learner's own answers are carried past an answer cell."""
    lasting, fresh = {"display", *(exercise.name for exercise in members(number).values())}, set()
    for cell in code_cells(number):
        assert taken(cell.source) <= lasting | fresh, cell.source
        lasting |= imported(cell.source)
        is_answer = "answer" in cell.metadata.get("tags", [])
        fresh = set() if is_answer else fresh | assigned(cell.source)


@each_lesson
def test_no_cell_relies_on_a_name_that_an_answer_would_use(number):
    """So a cell can also be run again, alone, after any answer. X, y and k are such names."""
    natural = natural_names(number)
    for cell in code_cells(number):
        at_risk = {name for name in taken(cell.source) if name in natural or len(name) == 1}
        assert not at_risk, cell.source
