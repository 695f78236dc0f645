"""Signs that a column would mislead. Each is a rule of thumb, for a person to confirm."""

import re

import numpy as np
import pandas as pd

from knnlab.core.table import Array

# The only use of a column's name: it may say that whole numbers are codes.
CODE_WORDS = {"code", "zip", "zipcode", "postcode", "type", "category", "group", "region", "site"}
FEW_VALUES = 10
TELLS_MUCH = 0.5  # of the target is left unexplained, at most


def holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def holds_whole_numbers(column: pd.Series) -> bool:
    kind = column.dtype.kind
    return kind in "iu" or (kind == "f" and bool((column.dropna() % 1 == 0).all()))


def is_named_like_codes(column: pd.Series) -> bool:
    """The name's noun decides: "group size" is a size, and "type of loan" is a type."""
    head = re.split(r"[(\[]|[ _](?:of|per|in)[ _]", str(column.name))[0]
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", head)
    return holds_whole_numbers(column) and bool(words) and words[-1].lower() in CODE_WORDS


def is_distinct(column: pd.Series) -> bool:
    return column.nunique() >= max(0.9 * column.count(), FEW_VALUES)


def counts_the_rows(column: pd.Series) -> bool:
    """From one row to the next, it nearly always goes up by 1."""
    if not (holds_whole_numbers(column) and is_distinct(column)):
        return False
    return bool((column.astype(float).diff() == 1).mean() >= 0.8)


def holds_each_number_once(column: pd.Series) -> bool:
    """It would count the rows if they were sorted by it."""
    return holds_whole_numbers(column) and counts_the_rows(column.sort_values())


def holds_long_numbers(column: pd.Series) -> bool:
    """Different whole numbers that all have the same count of digits, six or more."""
    if not (holds_whole_numbers(column) and is_distinct(column)):
        return False
    digits = {len(f"{end:.0f}") for end in (column.min(), column.max())}
    return len(digits) == 1 and min(digits) >= 6


def is_in_order(column: pd.Series) -> bool:
    """Whether its numbers only rise, or only fall."""
    is_sorted = column.is_monotonic_increasing or column.is_monotonic_decreasing
    return holds_numbers(column) and is_sorted


def has_few_whole_values(column: pd.Series) -> bool:
    return holds_whole_numbers(column) and column.nunique() <= min(FEW_VALUES, column.count() / 3)


def has_many_values(column: pd.Series) -> bool:
    """So many that two rows hardly ever share one, as with free text."""
    return column.nunique() > max(column.count() / 2, 2 * FEW_VALUES)


def unexplained(column: pd.Series, target: pd.Series, has_classes: bool) -> float:
    """How much the target differs between rows that agree in the column: 0 is never, 1 as usual."""
    if holds_numbers(column) and column.nunique() > (bins := min(len(column) // 8, 200) + 2):
        column = column.rank(pct=True) * bins // 1
    groups = pd.factorize(column, use_na_sentinel=False)[0]
    # Values seen once form one group: that such a cell is filled at all may be the giveaway.
    groups = np.where(np.bincount(groups)[groups] > 1, groups + 1, 0)
    y = pd.factorize(target)[0] if has_classes else target.rank().to_numpy()
    overall = _spread(y, np.zeros_like(groups), has_classes)
    return _spread(y, groups, has_classes) / overall if overall else 1


def _spread(y: Array, groups: Array, has_classes: bool) -> float:
    """The Gini impurity or the variance within a group, as a mean over the rows."""
    sizes = np.bincount(groups)[groups]
    if has_classes:
        cells = pd.factorize(groups * len(y) + y)[0]
        apart = sizes - np.bincount(cells)[cells]
    else:
        apart = sizes * (y - np.bincount(groups, y)[groups] / sizes) ** 2
    return float(np.mean(apart / np.maximum(sizes - 1, 1)))


def echoes(column: pd.Series, target: pd.Series) -> bool:
    """The column holds the target's very value far more often than chance would give."""
    both = np.concatenate([column.to_numpy(object), target.to_numpy(object)])
    x, y = pd.factorize(both, use_na_sentinel=False)[0].reshape(2, -1)
    chance = np.bincount(x, minlength=len(both))[y].mean() / len(x)
    return bool(np.mean(x == y) - chance > (1 - chance) / 2)


def renames(column: pd.Series, target: pd.Series) -> bool:
    """In every row, the column is the class itself, with one name for each."""
    if column.nunique(dropna=False) != target.nunique():
        return False
    pairs = zip(pd.factorize(column)[0], target, strict=True)
    return len(set(pairs)) == target.nunique()
