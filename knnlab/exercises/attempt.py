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

# A body of only `...` or `pass` compiles to steps that load a constant and return it.
EMPTY_BODY = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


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
    steps = list(dis.get_instructions(answer))
    constants = [step.argval for step in steps if step.opname.endswith("_CONST")]
    does_no_work = all(step.opname in EMPTY_BODY for step in steps)
    returns_nothing = all(constant is ... or constant is None for constant in constants)
    return does_no_work and returns_nothing


def _described(error: BaseException, function: Callable[..., Any]) -> str:
    """The error, and the last line of the learner's own on the way to it."""
    home = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename == home and frame.line]
    return f"{type(error).__name__}: {error}" + (f"\nat: {lines[-1]}" if lines else "")
