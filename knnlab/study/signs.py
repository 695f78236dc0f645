"""Signs that a column would mislead. Each is a rule of thumb, for a person to confirm."""

import re

import numpy as np
import pandas as pd

from knnlab.core.table import Array

# The only use of a column's name: it may say that whole numbers are codes.
CODE_WORDS = {"code", "zip", "zipcode", "postcode", "type", "category", "group", "region", "site"}
FEW_VALUES = 10
ROWS_PER_BIN, MOST_BINS = 8, 200
TELLS_MUCH = 0.5  # of the target is left unexplained, at most


def holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def holds_whole_numbers(column: pd.Series) -> bool:
    kind = column.dtype.kind
    return kind in "iu" or (kind == "f" and bool((column.dropna() % 1 == 0).all()))


def is_named_like_codes(column: pd.Series) -> bool:
    """The name's noun decides: "group size" is a size, and "type of loan" is a type."""
    head = re.split(r"[(\[]|[ _](?:of|per|in)[ _]", str(column.name), flags=re.IGNORECASE)[0]
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", head)
    return holds_whole_numbers(column) and bool(words) and words[-1].lower() in CODE_WORDS


def is_distinct(column: pd.Series) -> bool:
    return column.nunique() >= max(0.9 * column.count(), FEW_VALUES)


def counts_the_rows(column: pd.Series) -> bool:
    """From one row to the next, it nearly always goes up by 1."""
    if not (holds_whole_numbers(column) and is_distinct(column)):
        return False
    return bool((column.astype(float).diff() == 1).mean() >= 0.8)


def has_even_steps(column: pd.Series) -> bool:
    """Sorted, it nearly always goes up by the same amount, as the ticks of a clock do."""
    if not (holds_numbers(column) and is_distinct(column)):
        return False
    steps = np.diff(np.sort(column.dropna().to_numpy(float)))
    return bool(np.isclose(steps, np.median(steps), rtol=0.01, atol=0).mean() >= 0.8)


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
    bin_count = min(len(column) // ROWS_PER_BIN, MOST_BINS) + 2
    if holds_numbers(column) and column.nunique() > bin_count:
        column = np.floor(column.rank(pct=True) * bin_count)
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
        group_and_class = pd.factorize(groups * len(y) + y)[0]  # one number for each pair
        with_the_same_class = np.bincount(group_and_class)[group_and_class]
        differences = sizes - with_the_same_class
    else:
        group_means = np.bincount(groups, y)[groups] / sizes
        differences = sizes * (y - group_means) ** 2
    return float(np.mean(differences / np.maximum(sizes - 1, 1)))


def echoes(column: pd.Series, target: pd.Series) -> bool:
    """The column holds the target's very value far more often than chance would give."""
    both = np.concatenate([column.to_numpy(object), target.to_numpy(object)])
    codes = pd.factorize(both, use_na_sentinel=False)[0]
    column_codes, target_codes = np.split(codes, 2)
    share_in_column = np.bincount(column_codes, minlength=len(both)) / len(column)
    chance = share_in_column[target_codes].mean()
    return bool(np.mean(column_codes == target_codes) - chance > (1 - chance) / 2)


def renames(column: pd.Series, target: pd.Series) -> bool:
    """In every row, the column is the class itself, with one name for each."""
    if column.nunique(dropna=False) != target.nunique():
        return False
    pairs = zip(pd.factorize(column)[0], target, strict=True)
    return len(set(pairs)) == target.nunique()
