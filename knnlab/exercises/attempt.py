"""Call a learner's function without letting it disturb the notebook or the next call."""

import dis
import traceback
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from typing import Any

from knnlab.exercises.borrowing import borrowed_name


@dataclass(frozen=True)
class Attempt:
    value: Any = None
    error: str = ""
    printed: str = ""
    borrowed: str = ""  # what it took from a library, but should have done without

    @property
    def error_name(self) -> str:
        return self.error.partition(":")[0]


def result_of(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Call a function on a copy of the arguments, since it may change them."""
    value = function(*deepcopy(arguments))
    if isinstance(value, Iterator):
        return list(islice(value, 100_000))
    return value


def attempt(
    function: Callable[..., Any], arguments: tuple[Any, ...], without: Collection[str] = ()
) -> Attempt:
    printed = StringIO()
    try:
        with redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
            value = result_of(function, arguments)
    except (Exception, SystemExit) as error:
        return Attempt(error=_described(error, function), printed=printed.getvalue())
    borrowed = borrowed_name(function, without) if without else ""
    return Attempt(value, "", printed.getvalue(), borrowed)


def is_blank(answer: Any) -> bool:
    """Whether the `...` that the lesson supplied is all there is."""
    if not hasattr(answer, "__code__"):
        return answer is ... or answer is None
    # A body of only `...` or `pass` compiles to the same steps as `return None`.
    blanks = _steps(lambda: None), _steps(lambda: ...)  # The second is `return ...`.
    return _steps(answer) in blanks


def _steps(function: Callable[..., Any]) -> list[tuple[str, Any]]:
    steps = dis.get_instructions(function)
    return [(step.opname, step.argval) for step in steps if step.opname != "NOP"]


def _described(error: BaseException, function: Callable[..., Any]) -> str:
    """The error, and the last line of the learner's own on the way to it."""
    home = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename == home and frame.line]
    return f"{type(error).__name__}: {error}" + (f"\nat: {lines[-1]}" if lines else "")
