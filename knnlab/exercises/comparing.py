"""Put a value into words, and say how a wrong one is off."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from knnlab.exercises.equality import OTHER_LABELS, OTHER_ORDER, comparable, difference, same

LONGEST = 300  # characters of a value shown in feedback
MOST_ROWS = 12  # of a table shown in feedback
ROUNDED = (
    "That is very close. Did you round too early or too much? Keep all the digits until the last "
    "step, and round only as far as the exercise says."
)


def plain(value: Any) -> Any:
    """The same value in built-in types."""
    if isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        kind = next(kind for kind in (list, tuple, set) if isinstance(value, kind))
        return kind(map(plain, value))
    if isinstance(value, range | pd.api.extensions.ExtensionArray):
        return plain(list(value))
    return value


def is_table(value: Any) -> bool:
    return isinstance(value, pd.Series | pd.DataFrame)


def first_difference(expected: Any, actual: Any, tolerance: float, ordered: bool) -> str:
    """Where two values first differ, and what each has there."""
    found = difference(comparable(expected, ordered), comparable(actual), tolerance)
    if found is None:
        return ""
    place = f"at {', '.join(found.path)}, " if found.path else ""
    if isinstance(found.expected, int | float | str) and isinstance(
        found.actual, int | float | str
    ):
        return f"{place}expected {shown(found.expected)} but yours is {shown(found.actual)}"
    if found.problem == OTHER_LABELS:
        return f"{place}the labels should be {', '.join(found.expected[:10])}"
    return place + found.problem


def how_it_differs(expected: Any, actual: Any, tolerance: float, ordered: bool = False) -> str:
    """Say what is off about a wrong value, without giving the right one away."""
    found = difference(comparable(expected, ordered), comparable(actual), tolerance)
    if found and (is_table(expected) or found.problem == OTHER_ORDER):
        return f"In {', '.join(found.path) or 'your answer'}, {found.problem}."
    if isinstance(actual, set) and isinstance(expected, list | tuple):
        return "The order counts here, and a set has none. Use square brackets."
    expected, actual = plain(expected), plain(actual)
    if is_only_rounded(expected, actual, tolerance):
        return ROUNDED
    if _kind(expected) != _kind(actual):
        return f"The answer should be {_kind(expected)}."
    wanted, given = (list(v) if isinstance(v, list | tuple) else [v] for v in (expected, actual))
    if all(isinstance(value, Real) for value in wanted):
        if any(isinstance(value, str) for value in given):
            return "Write plain numbers, with no quotes around them."
        if not all(isinstance(value, Real) for value in given):
            return "Each entry should be one number."
        if same(sorted(wanted), sorted(given), tolerance):
            return "Those are the right numbers, in the wrong order."
        if same(wanted, [value / 100 for value in given], tolerance):
            return "That is 100 times too large. Did you give percent instead of a share?"
    pairs = enumerate(zip(wanted, given, strict=False), start=1)
    off = [str(place) for place, pair in pairs if not same(*pair, tolerance)]
    if 0 < len(off) < len(wanted):
        return f"Part of it is right. Look again at entry {' and '.join(off)}."
    return "That is not the value. Go through the steps again, or ask for a hint."


def is_only_rounded(expected: Any, actual: Any, tolerance: float) -> bool:
    """Whether each number is right, or off by no more than rounding would explain."""
    if is_table(expected):
        return False  # Its numbers may be right, and its labels wrong.
    expected, actual = plain(expected), plain(actual)
    if same(expected, actual, tolerance):
        return True
    if isinstance(expected, dict) and isinstance(actual, dict) and expected.keys() == actual.keys():
        expected, actual = list(expected.values()), [actual[key] for key in expected]
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        pairs = zip(expected, actual, strict=False)
        return len(expected) == len(actual) and all(is_only_rounded(*p, tolerance) for p in pairs)
    if not (isinstance(expected, float) and isinstance(actual, int | float)):
        return False  # A count is never rounded.
    shortened = [round(expected, digits) for digits in range(abs(expected) < 2, 7)]
    return abs(actual - expected) <= 0.025 * abs(expected) or actual in filter(None, shortened)


def has_gap(answer: Any) -> bool:
    """Whether a `...` is left inside an answer, as in `[13, 2, ...]`."""
    parts = answer.values() if isinstance(answer, dict) else answer
    return answer is ... or (isinstance(answer, dict | list | tuple) and any(map(has_gap, parts)))


def _kind(value: Any) -> str:
    if isinstance(value, list | tuple | set):
        return f"a list of {len(value)} values"
    if isinstance(value, dict):
        return f"a dictionary with the keys {list(value)}"
    return "text in quotes" if isinstance(value, str) else "a number" if np.isscalar(value) else "?"


def shown(value: Any) -> str:
    """A value as a learner would type it, cut short if it is long."""
    if isinstance(value, pd.DataFrame):
        return value.to_string(max_rows=MOST_ROWS, max_cols=8, max_colwidth=30)
    if isinstance(value, pd.Series):
        return value.to_string(max_rows=MOST_ROWS)
    text = repr(_rounded(plain(value)))
    return text if len(text) <= LONGEST else text[:LONGEST] + " …"


def as_typed(value: Any, is_enough: Callable[[Any], Any]) -> str:
    """A value as Python source, with no more digits than `is_enough` asks for."""
    if isinstance(value, pd.DataFrame):
        value = value.to_numpy()
    for digits in (4, 7, 10):
        if is_enough(short := _rounded(plain(value), digits)):
            return repr(short)
    return repr(plain(value))


def _rounded(value: Any, digits: int = 7) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item, digits) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_rounded(item, digits) for item in value)
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value
