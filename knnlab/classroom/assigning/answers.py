"""The right answers, as code and as a page for the instructor."""

import ast
import inspect
from collections.abc import Callable
from typing import Any

from knnlab.classroom.assigning.handout import in_words
from knnlab.classroom.assigning.key import EVERYONE, Item, Key, Lesson
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Task
from knnlab.exercises.comparing import plain, shown
from knnlab.exercises.display import show_source


def right_value(task: Task) -> Any:
    return task.value_of(task.right) if isinstance(task, Calculation) else task.right()


def standalone(function: Callable[..., Any]) -> str:
    """A function's source with whatever it uses moved inside, so that it runs in any notebook."""
    (tree,) = ast.parse(show_source(function).text.strip("`").removeprefix("python")).body
    assert isinstance(tree, ast.FunctionDef)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - {tree.name}
    for name in sorted(used & function.__globals__.keys(), reverse=True):
        value = function.__globals__[name]
        if inspect.ismodule(value):
            line = f"import {value.__name__}" + (f" as {name}" if name != value.__name__ else "")
        elif inspect.isfunction(value) and value.__module__ == function.__module__:
            line = standalone(value)
        elif callable(value):
            line = f"from {value.__module__} import {value.__name__} as {name}"
        else:
            line = f"{name} = {plain(value)!r}"
        tree.body[:0] = ast.parse(line.replace(f" {name} as {name}", f" {name}")).body
    return ast.unparse(tree)


def answer_code(task: Task) -> str:
    """What a student could write in the answer cell for full marks."""
    if isinstance(task, Exercise):
        return standalone(task.right)
    return f"{task.name} = {plain(right_value(task))!r}"


def answer_key(key: Key) -> str:
    parts = [f"# Answer key: {key.title}", "Do not post this folder."]
    for lesson in key.lessons:
        parts.append(f"## {lesson.name} ({in_words(lesson.points)})")
        for item in lesson.items:
            parts.append(f"### `{item.name}` ({in_words(item.points)})")
            rubric = "\n".join(f"- {point}" for point in item.rubric)
            parts += _solution(key, lesson, item) if item.exercise else [item.question, rubric]
    return "\n\n".join(parts) + "\n"


def _solution(key: Key, lesson: Lesson, item: Item) -> list[str]:
    task = lesson.task(item, key.numbers_of(EVERYONE, lesson))
    source = show_source(task.right).text
    if isinstance(task, Challenge):
        return [f"Any answer that `check` accepts, such as `{shown(right_value(task))}`."]
    if not isinstance(task, Calculation):
        return [source]
    if not (key.students and task.vary):
        return [task.ask().text, source, f"Answer: `{shown(right_value(task))}`"]
    lines = []
    for student in key.students:
        numbers = key.numbers_of(student.id, lesson)
        value = shown(right_value(lesson.task(item, numbers)))
        lines.append(f"    {student.id!r}: {value} from {numbers.get(item.name)}")
    return [source, "Each student's answer and numbers:", "\n".join(lines)]
