"""What the tests of the lessons share."""

import ast
import importlib
import re
import shutil
from functools import cache

import nbformat
import pytest

from knnlab.exercises.checker import Task
from knnlab.jupyter.lessons import all_lessons, find_lesson

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed.")

NUMBERS = [path.name[:2] for path in all_lessons()]
each_lesson = pytest.mark.parametrize("number", NUMBERS, ids=lambda number: f"lesson{number}")


@cache
def cells(number):
    return nbformat.read(find_lesson(number), as_version=4).cells


def tagged(number, tag):
    return [cell for cell in cells(number) if tag in cell.metadata.get("tags", [])]


def members(number, kind=Task):
    """A lesson's exercises, or its questions, by name."""
    module = importlib.import_module(f"knnlab.exercises.lesson{number}")
    return {name: value for name, value in vars(module).items() if isinstance(value, kind)}


def in_notebook(number, kind=Task):
    """The members that the notebook uses. The others stay for the copies that learners keep."""
    code = "\n".join(cell.source for cell in cells(number) if cell.cell_type == "code")
    used = set(re.findall(r"\bex\.(\w+)", code))
    return {name: value for name, value in members(number, kind).items() if name in used}


def assert_judged(exercise, *, correct, wrong):
    """Try answers that the exercise itself does not list."""
    for answer in correct:
        assert exercise.check(answer), exercise.check(answer)
    for position, answer in enumerate(wrong):
        assert exercise.check(answer).status == "not yet", f"wrong answer {position}"


def run_cells(sources):
    """Run code cells in this process. Returns their names, and the value that each ends in."""
    names, values = {"display": print}, []
    for source in sources:
        statements = ast.parse(source)
        ends_in_value = statements.body and isinstance(statements.body[-1], ast.Expr)
        shown = statements.body.pop().value if ends_in_value else ast.Constant(None)
        exec(compile(statements, "cell", "exec"), names)
        values.append(eval(ast.unparse(shown), names))
    return names, values
