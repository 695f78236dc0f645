"""Carry a student's results out of their kernel as JSON. Unlike a pickle, it cannot run code."""

from collections import deque
from collections.abc import Mapping, Set, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True, repr=False)
class Other:
    """Stands for an object that is no plain value, such as a function."""

    text: str

    def __repr__(self) -> str:
        return self.text


def encode(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        rows = [_cells(row) for row in value.to_numpy(object)]
        labels = [_cells(value.index), _cells(value.columns)]
        return {
            "frame": encode([rows, *labels, list(value.index.names), list(value.columns.names)])
        }
    if isinstance(value, pd.Series):
        parts = [_cells(value), _cells(value.index), list(value.index.names), value.name]
        return {"series": encode(parts)}
    if isinstance(value, str):
        return str(value)  # NumPy has a kind of its own
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Real | Decimal):
        return int(value) if isinstance(value, Integral) else float(value)
    if hasattr(value, "tolist") and not isinstance(value, type):
        items = encode(value.tolist())
        return {"array": items} if isinstance(items, list) else items
    if isinstance(value, list | range | deque | ValuesView):
        return [encode(item) for item in value]
    if isinstance(value, Mapping):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, tuple | Set):
        return {"tuple" if isinstance(value, tuple) else "set": encode(list(value))}
    return {"blank": None} if value is ... else {"other": repr(value)[:300]}


def _cells(values: Any) -> list[Any]:
    """pandas has several marks for a gap, and may swap one for another."""
    return [np.nan if pd.isna(value) is True else value for value in values]


def _index(labels: list[Any], names: list[Any]) -> pd.Index:
    if len(names) > 1:
        return pd.MultiIndex.from_tuples(labels, names=names)
    return pd.Index(labels, name=names[0], tupleize_cols=False)


# A handout of format 2 holds no names.
def _series(
    values: list[Any], index: list[Any], names: Any = (None,), name: Any = None
) -> pd.Series:
    return pd.Series(values, _index(index, names), name=name)


def _frame(
    rows: list[Any],
    index: list[Any],
    columns: list[Any],
    names: Any = (None,),
    column_names: Any = (None,),
) -> pd.DataFrame:
    return pd.DataFrame(rows, _index(index, names), _index(columns, column_names))


def decode(data: Any) -> Any:
    def array(items: list[Any]) -> Any:
        try:
            made = np.array(items)
        except ValueError:  # rows of unequal length
            return items
        return made if made.tolist() == items or made.dtype.kind == "f" else items

    builders: dict[str, Any] = {
        "frame": lambda parts: _frame(*parts),
        "series": lambda parts: _series(*parts),
        "array": array,
        "dict": dict,
        "tuple": tuple,
        "set": set,
        "blank": lambda _: ...,
        "other": lambda text: Other(str(text)),
    }

    def build(part: Any) -> Any:
        if isinstance(part, dict):
            ((kind, content),) = part.items()
            return builders[kind](build(content))
        return [build(item) for item in part] if isinstance(part, list) else part

    return build(data)
