"""The ways in which rows might belong together. A `Split` names one. Column names play no part."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from knnlab.core.table import Array
from knnlab.study.dates import times
from knnlab.study.relatives import group_codes
from knnlab.study.signs import holds_numbers, holds_whole_numbers

RANDOM, SUBJECT, TIME = "random", "subject", "time"
# "random"; ("subject", column), perhaps followed by FILLED, a cut or a count;
# or ("time", *columns).
Split = str | tuple[Any, ...]
FILLED = "filled down"  # The subject is written only on its first row.
CUTS = {"less one character": -1, "less two characters": -2}  # P00703 is a visit of P007.
ORDER = "(row order)"  # stands for a column

FEWEST_GROUPS, LARGEST_GROUP = 8, 1 / 7
STRETCHES = 10
PART = r"\d+|[^\W\d_]+"  # of a text: S01_3 has the parts S, 01 and 3
PART_COUNTS = (*range(1, 9), -1, -2, -3)  # A negative count takes the last parts.


def columns_for(way: str, split: Split) -> list[Any]:
    """The columns that a split goes by, or none if it is of another way."""
    if split == RANDOM or split[0] != way:
        return []
    return list(split[1:]) if way == TIME else [split[1]]


def with_index_and_order(table: pd.DataFrame) -> pd.DataFrame:
    """The table, with more columns for its index and for the order of its rows."""
    if ORDER in table:
        raise ValueError(f"The name {ORDER!r} stands for the order of the rows. Rename the column.")
    more: dict[Any, Any] = {}
    for level, name in enumerate(table.index.names):
        values = table.index.get_level_values(level)
        only_numbers_the_rows = name is None and values.dtype.kind == "i" and values.is_unique
        if not only_numbers_the_rows:
            is_free = name is not None and name not in table
            more[name if is_free else f"(index {level + 1})"] = values
    more[ORDER] = np.arange(len(table))
    wide = table.copy()
    for name, values in more.items():
        wide[name] = values
    return wide


def subject_ways(rows: pd.DataFrame, names: list[Any]) -> Iterator[tuple[Any, ...]]:
    for name in names:
        column = rows[name]
        yield SUBJECT, name
        if _is_blank(column).mean() > 0.3:
            yield SUBJECT, name, FILLED
        if not holds_numbers(column) and column.nunique() > 2 * FEWEST_GROUPS:
            parts = re.findall(PART, str(column.dropna().iloc[-1]))
            yield from ((SUBJECT, name, count) for count in PART_COUNTS if abs(count) < len(parts))
            yield from ((SUBJECT, name, cut) for cut in CUTS)


def _is_blank(column: pd.Series) -> pd.Series:
    return column.isna() | column.isin([""])


def is_a_known_form(how: list[Any]) -> bool:
    """`how` is what follows the column in a split by subject."""
    return len(how) <= 1 and all(isinstance(each, int) or each in (FILLED, *CUTS) for each in how)


def groups_of(rows: pd.DataFrame, split: tuple[Any, ...], y: pd.Series, has_classes: bool) -> Array:
    """A number for each row's group. For a time, a group is a stretch of it."""
    way, name, *how = split
    if way == TIME:
        return stretches(times(rows, [name, *how]), y, has_classes)
    if name == ORDER:
        return stretches(rows[ORDER], y, has_classes)
    if not how:
        return group_codes(rows[name])
    if how == [FILLED]:
        return group_codes(rows[name].mask(_is_blank(rows[name])).ffill())
    codes, texts = pd.factorize(rows[name])
    subjects = [subject_in(str(text), how[0]) for text in texts]
    return group_codes(pd.Series(subjects, dtype=object).reindex(codes))


def subject_in(text: str, how: Any) -> str:
    """`how` is one of the cuts, or a count of parts."""
    if how in CUTS:
        return text[: CUTS[how]]
    if how == 0:
        raise ValueError("No parts cannot name a subject. Use 1 for the first, or -1 for the last.")
    parts = re.findall(PART, text)
    return " ".join(parts[:how] if how > 0 else parts[how:])


def positions_in_order(when: pd.Series) -> Array:
    """Gaps come last. The `argsort` of pandas 2 would give -1 for them."""
    return when.reset_index(drop=True).sort_values(kind="stable").index.to_numpy()


def stretches(when: pd.Series, y: pd.Series, has_classes: bool) -> Array:
    """Cut the rows into stretches. In a file that is sorted by class, cut each class."""
    if has_classes and is_sorted_by_class(y.iloc[positions_in_order(when)]):
        place = when.groupby(y.to_numpy()).rank(pct=True)
    else:
        place = when.rank(pct=True)
    return group_codes(np.ceil(place * STRETCHES))


def is_sorted_by_class(y: pd.Series) -> bool:
    changes = np.count_nonzero(np.diff(pd.factorize(y)[0]))
    return changes < y.nunique()


def is_worth_measuring(groups: Array) -> bool:
    sizes = np.bincount(groups)
    has_relatives = sizes.max() > 1
    is_fine_enough = len(sizes) >= FEWEST_GROUPS and sizes.max() <= LARGEST_GROUP * len(groups)
    return bool(has_relatives and is_fine_enough)


def is_a_label(column: pd.Series) -> bool:
    """Text or whole numbers could name a subject. Other numbers were measured."""
    return not holds_numbers(column) or holds_whole_numbers(column)
