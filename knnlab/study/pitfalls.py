"""Signs that a column or a row would mislead. Each is a rule of thumb, for a person to confirm."""

import re

import numpy as np
import pandas as pd

ID_WORDS = {"id", "uuid", "guid"}
COUNTER_WORDS = {"no", "nr", "index", "key", "row", "serial", "ticket", "phone"}
CODE_WORDS = {"code", "zip", "postcode", "type", "category", "group", "region", "site"}
FEW_VALUES = 10
GAP_CODES = [-9999, -999, -99, 999, 9999, 99999]
DATE = r"\d{1,4}([-./])\d{1,2}\1\d{2,4}\b"
GIVEAWAY = 0.05  # the share of the target's variation that a column may leave, and be suspect


def holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def holds_whole_numbers(column: pd.Series) -> bool:
    return holds_numbers(column) and bool((column.dropna() % 1 == 0).all())


def _words_in_name(column: pd.Series) -> set[str]:
    """Both "patient_id" and "PatientId" hold the word "id"."""
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(column.name))}


def looks_like_id(column: pd.Series) -> bool:
    """Named like an ID, text that differs in nearly every row, or numbers that count the rows."""
    if holds_numbers(column) and not holds_whole_numbers(column):
        return False
    distinct, words = column.nunique(), _words_in_name(column)
    if words & ID_WORDS and distinct > 2 * FEW_VALUES:
        return True
    if distinct < max(0.9 * column.count(), FEW_VALUES):
        return False
    if not holds_numbers(column) or words & (ID_WORDS | COUNTER_WORDS):
        return True
    return bool(column.max() - column.min() < 1.5 * distinct)


def is_named_like_codes(column: pd.Series) -> bool:
    return holds_whole_numbers(column) and bool(_words_in_name(column) & (CODE_WORDS | ID_WORDS))


def has_few_whole_values(column: pd.Series) -> bool:
    return holds_whole_numbers(column) and column.nunique() <= min(FEW_VALUES, column.count() / 3)


def is_mostly_gaps(column: pd.Series) -> bool:
    return bool(column.isna().mean() > 0.5)


def has_many_values(column: pd.Series) -> bool:
    """So many that two rows hardly ever share one, as with free text."""
    return column.nunique() > max(column.count() / 2, 2 * FEW_VALUES)


def holds_dates(column: pd.Series) -> bool:
    values = pd.Series(column.dropna().unique()).astype(str)
    return not values.empty and bool(values.str.match(DATE).all())


def has_gap_code(column: pd.Series) -> bool:
    """A value such as -999 that lies far from all the others."""
    coded = column.isin(GAP_CODES)
    return bool(coded.any() and column[coded].abs().max() > 3 * column[~coded].abs().max())


def gives_away(column: pd.Series, target: pd.Series, has_classes: bool) -> bool:
    """Sort shuffled rows by the column. Do rows that end up side by side share their target?"""
    y = pd.factorize(target)[0] if has_classes else target.rank().to_numpy()
    if holds_numbers(column):
        order = np.argsort(column.to_numpy(float, na_value=np.nan), kind="stable")
        adjacent = np.ones(len(y) - 1, dtype=bool)
    else:
        # Values seen once form one group: that such a cell is filled at all may be the giveaway.
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        codes = np.where(np.bincount(codes)[codes] > 1, codes, -1)
        order = np.argsort(codes, kind="stable")
        adjacent = np.diff(codes[order]) == 0
    steps, shuffled = np.diff(y[order])[adjacent], np.diff(y)
    if np.count_nonzero(shuffled) * adjacent.mean() < 8:
        return False  # too few rows to tell
    if not has_classes:
        return bool(np.mean(steps**2) <= GIVEAWAY * np.mean(shuffled**2))
    unavoidable = y.max() if holds_numbers(column) else 0  # each class has to start somewhere
    changes = (np.count_nonzero(steps) - unavoidable) / len(steps)
    return bool(changes <= GIVEAWAY * np.mean(shuffled != 0))


def repeats_are_copies(rows: pd.DataFrame) -> bool:
    """A few coarse columns repeat by chance. Shuffling each on its own shows how often."""
    if not (repeats := rows.duplicated().sum()):
        return False
    random = np.random.default_rng(0)
    shuffled = {name: random.permutation(pd.factorize(rows[name])[0]) for name in rows}
    by_chance = pd.DataFrame(shuffled).duplicated().sum()
    return bool(by_chance < min(repeats / 3, 0.01 * len(rows)))
