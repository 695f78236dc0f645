"""A column is a number, a category, or ignored."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pandas.api.types import is_hashable

from knnlab.study import signs
from knnlab.study.wording import listed

NUMBER, CATEGORY, IGNORE = KINDS = ("number", "category", "ignore")


def natural_kind(column: pd.Series) -> str:
    return NUMBER if signs.holds_numbers(column) else CATEGORY


def features_among(kinds: Mapping[Any, str], target: Any) -> list[Any]:
    return [name for name, kind in kinds.items() if kind != IGNORE and name != target]


def check_names(table: pd.DataFrame, names: list[Any]) -> None:
    if unknown := [name for name in names if name not in table.columns.tolist()]:
        raise ValueError(f"There is no column {listed(unknown)}. There are {listed(table, 30)}.")


def check_cells(table: pd.DataFrame) -> None:
    for name, column in table.items():
        if column.dtype == object and not all(map(is_hashable, column)):
            raise ValueError(f"'{name}' holds lists or the like. Put one value in each cell.")


def guess_kinds(table: pd.DataFrame, target: Any, given: Mapping[Any, str]) -> dict[Any, str]:
    """Each column's kind, from its type unless it is given."""
    kinds = {name: natural_kind(table[name]) for name in table.columns.tolist()}
    for name, kind in given.items():
        if kind not in KINDS:
            raise ValueError(f"'{name}' cannot be {kind!r}. The kinds are {listed(KINDS)}.")
        if kind == NUMBER != kinds[name]:
            raise ValueError(
                f"'{name}' holds text, such as {listed(table[name].dropna().head(1))}, so it "
                "cannot be a number. Leave only plain numbers in that column of the file."
            )
    if signs.has_few_whole_values(table[target]):
        kinds[target] = CATEGORY
    kinds |= given
    if kinds[target] == IGNORE:
        raise ValueError(f"The target '{target}' cannot be ignored. Pick another target first.")
    if sum(kind != IGNORE for kind in kinds.values()) < 2:
        raise ValueError(f"No column is left to predict '{target}' from. Use at least one more.")
    return kinds
