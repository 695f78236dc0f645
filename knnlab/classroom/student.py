"""The one call that an assignment adds to a lesson."""

from types import ModuleType
from typing import Any

from knnlab.exercises.checker import Task
from knnlab.exercises.display import Markdown


def use_in_assignment(exercises: ModuleType, /, **own_numbers: dict[str, Any]) -> None:
    """Switch off `solution()`, and give each named calculation this student's numbers."""
    for task in vars(exercises).values():
        if isinstance(task, Task):
            vars(task)["solution"] = lambda: Markdown("This is an assignment. Try `hint()`.")
    for name, numbers in own_numbers.items():
        getattr(exercises, name).given = numbers
