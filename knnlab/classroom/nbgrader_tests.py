"""What the hidden tests call when nbgrader itself grades an assignment."""

import runpy
import warnings
from functools import cache
from typing import Any

from knnlab.exercises.checker import Exercise


def assert_correct(lesson: str, exercise: str, answer: Any, seed: int) -> None:
    """Check with an untouched copy of the exercise, whatever the notebook has done to `ex`."""
    task = _fresh_exercises(lesson)[exercise]
    home = getattr(answer, "__module__", None) or ""
    assert not home.startswith("knnlab.exercises"), "That is the course's own solution."
    result = task.check(answer)
    if result and isinstance(task, Exercise):
        result = task.check(answer, seed)
    assert result, repr(result)


@cache
def _fresh_exercises(lesson: str) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):  # runpy notes that `ex` is already imported.
        return runpy.run_module(f"knnlab.exercises.lesson{lesson}")
