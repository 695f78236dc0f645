"""The answer to a calculation as lines to fill in, each with its right value."""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from knnlab.exercises.checker import Task
from knnlab.exercises.comparing import plain
from knnlab.exercises.equality import LARGEST

HOW_TO_ROUND = "If you round, keep at least four significant digits."


class Blank(NamedTuple):
    label: str  # empty if the answer has only this line
    value: Any
    tolerance: float
    may_round: bool = False  # whether the problem's text has HOW_TO_ROUND

    @property
    def is_exact(self) -> bool:
        """Whether the calculation itself allows no rounding."""
        return self.tolerance in (0, Task.tolerance)

    @property
    def is_number(self) -> bool:
        is_real = isinstance(self.value, Real) and not isinstance(self.value, bool)
        return is_real and abs(self.value) < LARGEST

    @property
    def is_word(self) -> bool:
        return isinstance(self.value, str | bool) and bool(str(self.value).strip())

    @property
    def needs_a_rounding_rule(self) -> bool:
        """Whether the calculation asks for an exact value that nobody can write, such as 1/3."""
        if not (self.is_number and self.is_exact):
            return False
        if isinstance(self.value, int):
            return False
        is_whole = abs(self.value) < 1e10 and _is_nearly(self.value, round(self.value))
        has_few_digits = _is_nearly(self.value, float(f"{self.value:.6g}"))
        return not (is_whole or has_few_digits)

    @property
    def margin(self) -> float:
        """How far off a student's number may be."""
        size = float(abs(self.value))
        last_digits = size * 1e-12  # A large float has few digits after the point.
        if not self.is_exact:
            return self.tolerance + last_digits
        if size == 0:
            return 0.001
        if self.may_round or self.needs_a_rounding_rule:
            return size / 1000  # enough for HOW_TO_ROUND
        return min(size, 1) / 1000 + last_digits

    @property
    def written(self) -> str:
        """The value, with the digits that matter."""
        if isinstance(self.value, set):
            return ", ".join(sorted(map(str, self.value))) + " (in any order)"
        if not self.is_number or isinstance(self.value, int):
            return str(self.value)
        decimals = max(3, math.ceil(-math.log10(self.margin)) + 1)
        return f"{round(float(self.value), decimals) + 0:.12g}"  # Adding 0 turns -0.0 into 0.0.

    @property
    def answer(self) -> str:
        """What the key shows."""
        if self.is_number and (self.may_round or not self.is_exact):
            return f"{self.written} (within {self.margin:.3g})"
        return self.written


def _is_nearly(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-12)


def blanks_of(value: Any, tolerance: float) -> list[Blank]:
    """One for a number, a word or a set. One for each entry of a list, dictionary or table."""
    return [Blank(", ".join(labels), entry, tolerance) for labels, entry in _entries(value)]


def in_one_line(value: Any, tolerance: float) -> str:
    """A whole answer. A list's order says what each value is, but a dictionary needs its keys."""
    blanks = blanks_of(value, tolerance)
    if isinstance(value, dict | pd.Series | pd.DataFrame):
        return "; ".join(f"{blank.label}: {blank.written}" for blank in blanks)
    return ", ".join(blank.written for blank in blanks)


def _entries(value: Any, labels: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, pd.DataFrame):
        parts = list(value.iterrows())
    elif isinstance(value, dict | pd.Series):
        parts = list(value.items())
    elif isinstance(value, list | tuple | range | pd.Index) or np.ndim(value):
        parts = [(f"Entry {place}", part) for place, part in enumerate(value, start=1)]
    else:
        parts = []
    for label, part in parts:
        yield from _entries(part, (*labels, str(label)))
    if not parts:
        yield labels, plain(value)
