"""Choose the split: try each way in which rows might belong together, and measure it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from knnlab.core.table import Array
from knnlab.study import signs, ways
from knnlab.study.dates import date_columns, times
from knnlab.study.relatives import NOTHING_FOUND, Measurement, measure
from knnlab.study.ways import ORDER, RANDOM, SUBJECT, TIME, Split

MOST_WAYS = 30  # Each takes a measurement. Those that look like labels go first.
MANY_GROUPS = 20
NEARLY_AS_MUCH = 0.15  # of the error
CLEARLY_WORSE = 1.3  # times the error


class Choice(NamedTuple):
    split: Split
    measurement: Measurement = NOTHING_FOUND


def choose_split(rows: pd.DataFrame, features: list[Any], target: Any, has_classes: bool) -> Choice:
    """`rows` has columns for the index and the order too. It holds no copies."""
    y = rows[target]
    others = [name for name in rows if name not in (target, ORDER)]
    dates = date_columns(rows[others])
    X = rows[[name for name in features if name not in dates]]

    by_subject = _best_subject(rows, [n for n in others if n not in dates], X, y, has_classes)
    by_order = _best_order(rows, dates, X, y, has_classes)
    if by_subject and by_order:
        # A stretch holds whole subjects, so its error is as large. It must be clearly larger.
        subject_error = by_subject.measurement.without_relatives
        order_error = by_order.measurement.without_relatives
        if by_order.measurement.is_clear and order_error > CLEARLY_WORSE * subject_error:
            return by_order
    return by_subject or by_order or Choice(RANDOM)


def _best_subject(
    rows: pd.DataFrame, names: list[Any], X: pd.DataFrame, y: pd.Series, has_classes: bool
) -> Choice | None:
    groups: dict[tuple[Any, ...], Array] = {}
    for split in ways.subject_ways(rows, names):
        codes = ways.groups_of(rows, split, y, has_classes)
        is_new = not any(np.array_equal(codes, other) for other in groups.values())
        if is_new and ways.is_worth_measuring(codes) and _most_have_relatives(codes):
            groups[split] = codes

    def likeness_to_a_name(split: tuple[Any, ...]) -> tuple[bool, bool, int]:
        column = rows[split[1]]
        return not signs.holds_numbers(column), ways.is_a_label(column), groups[split].max()

    found = []
    for split in sorted(groups, key=likeness_to_a_name, reverse=True)[:MOST_WAYS]:
        measurement = _measure_subject(split[1], groups[split], X, y, has_classes)
        if measurement.is_clear:
            found.append(Choice(split, measurement))
    # A subject's height tells the subjects apart nearly as well as its name. Take the name.
    most = max((choice.measurement.share_removed for choice in found), default=0)
    return next((c for c in found if c.measurement.share_removed >= most - NEARLY_AS_MUCH), None)


def _most_have_relatives(groups: Array) -> bool:
    return bool(np.mean(np.bincount(groups)[groups] > 1) > 0.3)


def _measure_subject(
    name: Any, groups: Array, X: pd.DataFrame, y: pd.Series, has_classes: bool
) -> Measurement:
    """The other columns may lead a row to its relatives. So may a label that is a feature."""
    others = X.drop(columns=name, errors="ignore")
    measurement = measure(others, y, groups, has_classes) if others.shape[1] else NOTHING_FOUND
    is_a_feature = name in X and ways.is_a_label(X[name])
    if not measurement.is_clear and is_a_feature and groups.max() + 1 >= MANY_GROUPS:
        return measure(X[[name]], y, groups, has_classes)
    return measurement


def _best_order(
    rows: pd.DataFrame, dates: list[Any], X: pd.DataFrame, y: pd.Series, has_classes: bool
) -> Choice | None:
    """A real date always means a split by time. Any other order must show that it matters."""
    counters = [name for name in rows if name != y.name and signs.has_even_steps(rows[name])]
    for name in dict.fromkeys([*dates[:1], *counters, ORDER]):
        when = times(rows, [name])
        in_order = ways.positions_in_order(when)
        if name == ORDER and not has_classes and signs.is_in_order(y.iloc[in_order]):
            continue  # The rows were sorted by the target afterward.
        # A column that is in this order is the order itself, and no sign of relatives.
        others = [other for other in X if not signs.is_in_order(X[other].iloc[in_order])]
        groups = ways.stretches(when, y, has_classes)
        measurement = measure(X[others], y, groups, has_classes) if others else NOTHING_FOUND

        if name in dates:
            return Choice((TIME, name), measurement)
        if has_classes and ways.is_sorted_by_class(y.iloc[in_order]):
            if measurement.is_clear:  # The last rows would all have one class.
                return Choice((SUBJECT, ORDER), measurement)
        elif measurement.is_clear or _follows_a_counter(rows, name, y, has_classes):
            return Choice((TIME, name), measurement)
    return None


def _follows_a_counter(rows: pd.DataFrame, name: Any, y: pd.Series, has_classes: bool) -> bool:
    """As a feature, a column that counts the rows would lead each to the rows beside it."""
    is_counter = name != ORDER and signs.counts_the_rows(rows[name])
    return is_counter and signs.unexplained(rows[name], y, has_classes) < signs.TELLS_MUCH
