"""One row to predict, from a dictionary or from lines typed as "name: value"."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import pandas as pd

from knnlab.datasets.reading.numbers import readings
from knnlab.study.gaps import BLANK, filled
from knnlab.study.kinds import NUMBER
from knnlab.study.plan import Plan
from knnlab.study.signs import holds_numbers
from knnlab.study.wording import listed, one_line

Row: TypeAlias = Mapping[Any, Any] | pd.Series


def as_query(plan: Plan, row: Row) -> pd.DataFrame:
    if absent := [name for name in plan.features if name not in row]:
        raise ValueError(f"The row lacks {listed(absent)}. Give each a value, or None for a gap.")
    return filled(pd.DataFrame([{name: row[name] for name in plan.features}]), plan.stand_ins)


def write_row(plan: Plan, row: Row) -> str:
    return "\n".join(f"{one_line(name)}: {one_line(row[name])}" for name in plan.features)


def read_row(plan: Plan, text: str) -> dict[Any, Any]:
    """Undo `write_row`. Nothing after the colon, or "?", is a gap."""
    waiting, row = sorted(plan.features, key=lambda name: -len(one_line(name))), {}
    for line in filter(None, map(one_line, text.splitlines())):
        # A name may itself hold a colon, so the longest one that fits is meant.
        fitting = [name for name in waiting if line.startswith(f"{one_line(name)}:")]
        if not fitting:
            raise ValueError(
                f"The line '{line}' must start with a feature's name and a colon, each name once."
            )
        waiting.remove(name := fitting[0])
        row[name] = _value(plan, name, line[len(one_line(name)) + 1 :].strip())
    if waiting:
        raise ValueError(f"Add a line for {listed(waiting)}. For a gap, end it at the colon.")
    return row


def _value(plan: Plan, name: Any, text: str) -> Any:
    if text in ("", "?"):
        return None
    if not holds_numbers(plan.table[name]) or plan.stand_ins.get(name) == BLANK:
        known = plan.train[name].dropna().unique()
        return next((value for value in known if one_line(value) == text), text)
    # Only the sign that the file had will do: in Excel, 5% is stored as 0.05.
    values = list(dict.fromkeys(readings(text, plan.signs.get(name, "")).values()))
    if not values:
        example = one_line(plan.table[name].max())
        raise ValueError(f"'{name}' needs a number such as {example}, not '{text}'.")
    if "," in text and len(values) > 1:
        ways = " or ".join(map(one_line, values))
        raise ValueError(f"'{text}' in '{name}' can be read two ways. Type {ways}.")
    return values[0]


def surprises(plan: Plan, row: Row) -> list[str]:
    """Values unlike anything in the training rows, about which neighbors know little."""
    found = []
    for name in plan.features:
        known, value = plan.train[name], row[name]
        if pd.isna(value):
            continue
        if plan.kinds[name] != NUMBER:
            if not (known == value).any():
                seen = listed(map(one_line, known.dropna().unique()))
                found.append(f"No training row has '{one_line(value)}' in '{name}', only {seen}.")
        elif known.notna().any() and not known.min() <= value <= known.max():
            ends = f"{one_line(known.min())} to {one_line(known.max())}"
            found.append(f"'{name}' is outside the training rows' range, {ends}.")
    return found
