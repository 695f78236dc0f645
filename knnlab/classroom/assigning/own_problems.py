"""The problems for a quiz in an instructor's notebook, which may be an edited copy of a lesson."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from knnlab.classroom.assigning.code import parse
from knnlab.classroom.assigning.draft import CHANGE_TO_LESSON, Draft
from knnlab.exercises.checker import Calculation, Task
from knnlab.exercises.problems import ON_PAPER, Problem, problems_of
from knnlab.exercises.question import Question

MAKES_A_QUESTION = re.compile(r"\bQuestion\(")


@contextmanager
def problems_in(draft: Draft) -> Iterator[list[tuple[int, Problem]]]:
    """Pairs of a cell's number and a problem. Use them inside `with`, where their files are."""
    questions = {number for number, code in draft.code.items() if MAKES_A_QUESTION.search(code)}
    needed = draft.needed_by(draft.private | questions)
    with draft.among(draft.files(draft.own.intersection(needed))):
        found = [*_kept_from_lessons(draft), *_made_by(draft, needed)]
        yield sorted(found, key=lambda pair: pair[0])


def _kept_from_lessons(draft: Draft) -> Iterator[tuple[int, Problem]]:
    """The lessons' problems that a cell still uses, such as `ex.three_ways`."""
    waiting: dict[str, Problem] = {}
    for alias, module in draft.modules.items():
        lesson = int(module.removeprefix("lesson"))
        if lesson in ON_PAPER:
            waiting |= {f"{alias}.{problem.name}": problem for problem in problems_of([lesson])}
    if not waiting:
        return
    for number, code in draft.code.items():
        with draft.blaming(number):
            if CHANGE_TO_LESSON.search(code):
                raise ValueError("A quiz would not see this change to the lesson's exercises.")
            nodes = ast.walk(parse(code))
            used = [ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)]
        for name in used:
            if name in waiting:
                yield number, waiting.pop(name)


def _made_by(draft: Draft, cells: list[int]) -> Iterator[tuple[int, Problem]]:
    """Run the cells. A problem counts if it or its list gets a name, or if a cell ends in it."""
    names: dict[str, Any] = {}
    seen: list[Task | Question] = []
    taken: set[str] = set()
    for number in cells:
        last = draft.run(number, names)
        for name, task in _with_list_entries([*names.items(), (f"cell_{number}", last)]):
            if not isinstance(task, Task | Question) or any(task is other for other in seen):
                continue
            seen.append(task)
            if isinstance(task, Calculation | Question):
                unique = f"{name}_in_cell_{number}" if name in taken else name
                taken.add(unique)
                yield number, Problem(draft.path.name, unique, task)
            else:
                print(f"{draft.path.name}: `{name}` is left out, since it needs a computer.")


def _with_list_entries(named: list[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    yield from named
    for name, value in named:
        if isinstance(value, list | tuple):
            for place, entry in enumerate(value, start=1):
                yield f"{name}_{place}", entry
