"""Numbers that stand for a gap, and gaps that stand for an answer."""

import re
from collections.abc import Collection, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from knnlab.core.table import Array
from knnlab.study import signs
from knnlab.study.findings import Finding, Undo, finding
from knnlab.study.kinds import NUMBER, natural_kind
from knnlab.study.wording import counted, listed, one_line

BLANK = "(blank)"
TELLS_SOMETHING = 0.9  # of the target is left unexplained, at most
FEWEST_GAPS = 5


def without_gap_codes(
    table: pd.DataFrame, given: Mapping[Any, Collection[float]], kinds: Mapping[Any, str]
) -> tuple[pd.DataFrame, list[Finding]]:
    rows, found = table.copy(), []
    for name, column in table.items():
        doubtful: list[float] = []
        if name in given:
            asked: Any = given[name] if is_list_like(given[name]) else [given[name]]
            codes, why = [code for code in asked if (column == code).any()], "as you asked"
        elif natural_kind(column) == kinds.get(name, NUMBER) == NUMBER:
            far = far_values(column)
            codes = [value for value in far if _is_surely_a_code(value, column, far)]
            doubtful = [value for value in far if value not in codes]
            why = "since it lies far from all other values"
        else:
            continue
        if (is_code := column.isin(codes)).any():
            rows[name] = column.mask(is_code)
            text = f"Read {_values(codes)} in '{name}' as a gap in {counted(is_code.sum())}, {why}."
            undo = Undo("Keep it as a value", {"gap_codes": {name: []}})
            found.append(finding("gap codes", [name], text, undo))
        if doubtful:
            count = counted(column.isin(doubtful).sum())
            text = (
                f"Kept {_values(doubtful)} in '{name}', in {count}, far from all other values. "
                "Is it a real value, or does it stand for a gap?"
            )
            undo = Undo("Read it as a gap", {"gap_codes": {name: codes + doubtful}})
            found.append(finding("far values", [name], text, undo))
    return rows, found


def _values(numbers: list[float]) -> str:
    return " and ".join(map(one_line, numbers))


def _is_surely_a_code(value: float, column: pd.Series, far: list[float]) -> bool:
    others_are_never_negative = not (column[~column.isin(far)] < 0).any()
    return _is_all_nines(value) or (value < 0 and others_are_never_negative)


def _is_all_nines(value: float) -> bool:
    return bool(re.fullmatch(r"-?99+(\.9+)?", f"{value:.15g}"))


def far_values(column: pd.Series) -> list[float]:
    """Values that recur far outside all the others. A row of nines need not recur."""
    counts = column[~column.isin([np.inf, -np.inf])].value_counts().sort_index()
    values = counts.index.to_numpy(float)
    for low_count, high_count in product((2, 1, 0), repeat=2):
        lowest = list(range(low_count))
        highest = list(range(-high_count, 0))  # counted from the end
        ends = lowest + highest
        if not ends or len(values) - len(ends) < 3:
            continue
        others = np.delete(values, ends)
        are_notable = all(counts.iloc[end] > 1 or _is_all_nines(values[end]) for end in ends)
        if are_notable and all(_is_far(values[end], others) for end in ends):
            return counts.index[ends].tolist()
    return []


def _is_far(value: float, others: Array) -> bool:
    distance, span, steps = abs(others - value).min(), np.ptp(others), np.diff(others)
    if value < 0 <= others[0]:  # An amount that is never negative has no use for -200.
        return bool(distance > max(span / 10, 10 * np.median(steps)))
    return bool(distance > max(3 * span, 15 * steps.max()))


def stand_ins(X: pd.DataFrame, y: pd.Series, has_classes: bool) -> dict[Any, Any]:
    """Two gaps count as different. Where a gap tells about the target, give it a value instead."""
    values: dict[Any, Any] = {}
    for name, column in X.items():
        is_gap = column.isna()
        if not FEWEST_GAPS <= is_gap.sum() < len(column):
            continue
        if not signs.holds_numbers(column):
            values[name] = BLANK
        elif signs.unexplained(is_gap, y, has_classes) < TELLS_SOMETHING:
            span = column.max() - column.min()
            values[name] = float(column.min() - (span or 1))
    return values


def filled(rows: pd.DataFrame, values: Mapping[Any, Any]) -> pd.DataFrame:
    """A column of categories becomes text, so that the word for a blank fits in."""
    rows = rows.copy()
    for name, value in values.items():
        if name not in rows:
            continue
        column = rows[name]
        if value == BLANK:
            texts = column.astype(object).map(_as_text, na_action="ignore")
            rows[name] = texts.astype(object).where(column.notna(), BLANK).astype("category")
        else:
            rows[name] = column.astype(float).fillna(value)
    return rows


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else one_line(value)


def explain_stand_ins(values: Mapping[Any, Any]) -> list[Finding]:
    found = []
    if names := [name for name, value in values.items() if value == BLANK]:
        text = f"In {listed(names)}, an empty cell counts as one more category, {BLANK}."
        found.append(finding("blanks", names, text))
    for name, value in values.items():
        if value != BLANK:
            text = (
                f"Whether '{name}' is empty tells about the target. So an empty cell counts as "
                f"{value:.6g}, below all real values."
            )
            found.append(finding("blanks", [name], text))
    return found
