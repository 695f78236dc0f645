"""What needs the solutions. It runs in processes that run none of a student's code."""

import faulthandler
import json
import os
import re
import sys
from functools import cache, lru_cache
from pathlib import Path

import cloudpickle

from knnlab.classroom.assigning.answers import right_value
from knnlab.classroom.assigning.files import digest
from knnlab.classroom.assigning.helpers import HELPERS
from knnlab.classroom.assigning.key import DATA, Key, Lesson
from knnlab.classroom.grading.papers import Outcome
from knnlab.exercises.attempt import Attempt, result_of
from knnlab.exercises.checker import Arguments, Exercise, Task, forms
from knnlab.exercises.values import decode

PATIENCE = 120  # seconds. Some exercises fit a model with the student's value, however absurd.

_key = cache(Key.load)


def _task(folder: Path, place: int, name: str, numbers: str) -> tuple[Task, list[Arguments]]:
    """With the inputs of the student's own check, and as many from the instructor's seed."""
    key = _key(folder)
    lesson = key.lessons[place]
    if lesson.data:
        os.chdir(folder / DATA)
        HELPERS.use(folder / DATA)  # The last answer may have been judged by another version.
    task = lesson.task(lesson.item(name), json.loads(numbers))
    if not isinstance(task, Exercise):
        return task, []
    return task, task.cases(0) + task.cases(key.draw("inputs", lesson.number, name))


def job(folder: Path, place: int, numbers: str) -> bytes:
    """What a student's process is told about a lesson: see `inside.run`."""
    lesson = _key(folder).lessons[place]
    tasks = {}
    for item in lesson.exercises:
        task, cases = _task(folder, place, item.name, numbers)
        given, refused = getattr(task, "given", {}), getattr(task, "refused", ())
        inputs = list(forms(cases)) if cases else []
        tasks[item.module, item.exercise] = item.name, given, inputs, refused
    modules = {name: _public_names(lesson, name) for name in lesson.modules}
    for name, module in list(sys.modules.items()):
        if name.startswith("knnlab.exercises.lesson"):  # The student's process cannot import it.
            cloudpickle.register_pickle_by_value(module)
    HELPERS.use(None)  # Inputs that a helper defines are then sent whole, not as an import.
    return cloudpickle.dumps((modules, tasks))


def try_solutions(folder: Path, place: int, numbers: str) -> None:
    """Let a solution that fails here raise its error, which `verdict` would blame on an answer."""
    for item in _key(folder).lessons[place].exercises:
        task, cases = _task(folder, place, item.name, numbers)
        for case in cases:
            result_of(task.right, case)
        if not cases:
            right_value(task)


def _public_names(lesson: Lesson, module: str) -> dict[str, object]:
    """A module's constants, and whatever else of it the handout or a hint mentions."""
    names = lesson.names(module)
    tasks = [value for value in names.values() if isinstance(value, Task)]
    secret = {
        id(part)
        for t in tasks
        for part in (t, *t.mistakes, *vars(t).values())
        if callable(part) or part is t
    }
    texts = [cell["source"] for cell in lesson.notebook["cells"] if cell["cell_type"] == "code"]
    words = set(re.findall(r"\w+", " ".join([*texts, *(hint for t in tasks for hint in t.hints)])))
    public = [name for name in names if name in words or name.isupper()]
    return {name: names[name] for name in public if id(names[name]) not in secret}


@lru_cache(maxsize=2000)
def verdict(folder: Path, place: int, numbers: str, name: str, sent: str) -> Outcome:
    task, cases = _task(folder, place, name, numbers)
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(PATIENCE, exit=True, file=nowhere)
        try:
            answer = json.loads(sent)
            if "tries" in answer and isinstance(task, Exercise):
                tries = [
                    [Attempt(decode(v), *rest) for v, *rest in form] for form in answer["tries"]
                ]
                result = task.judge(cases, tries)
            else:
                result = task.check(decode(answer["value"]))
        except Exception:  # such as a number too large to compare
            return Outcome("not yet", "What the answer gives is too large or odd to be compared.")
        finally:
            faulthandler.cancel_dump_traceback_later()
    if result.status != "not yet":
        return Outcome(result.status)
    is_named = any(result.message.split() == (m.__doc__ or "").split() for m in task.mistakes)
    return Outcome(
        result.status,
        result.message,
        result.evidence,
        is_named,
        digest(numbers if "value" in answer else "", sent),
    )
