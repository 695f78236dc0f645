"""Rows that are the same, or that differ in one column, may be copies."""

from typing import Any

import numpy as np
import pandas as pd

from knnlab.core.table import Array
from knnlab.study.relatives import FEWEST_WITH_RELATIVES, measure
from knnlab.study.ways import is_worth_measuring

COLUMNS_TRIED = 3  # of those without which the most rows repeat


def find_copies(X: pd.DataFrame, y: pd.Series, has_classes: bool) -> tuple[Array, list[Any]]:
    """A label for each row that its copies share, and the column, if any, in which they differ."""
    # Each value gets a random number, so that the sum over a row stands for the row.
    random = np.random.default_rng(0)
    cells = {}
    for name, column in X.items():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        cells[name] = random.integers(2**40, size=len(X))[codes]
    whole = np.sum(list(cells.values()), axis=0)

    repeats = {name: _repeats(whole - cells[name]) for name in cells if len(cells) > 1}
    enough = _repeats(whole) + max(FEWEST_WITH_RELATIVES, len(X) / 20)
    differing = sorted((n for n in repeats if repeats[n] >= enough), key=lambda n: -repeats[n])

    tries = [[name] for name in differing[:COLUMNS_TRIED]]
    tries.append([])  # Last, look for exact copies.
    for apart in tries:
        labels = pd.factorize(whole - sum(cells[name] for name in apart))[0]
        compared = X.drop(columns=apart)
        if is_worth_measuring(labels) and measure(compared, y, labels, has_classes).is_clear:
            return labels, apart
    return np.arange(len(X)), []


def _repeats(keys: Array) -> int:
    return len(keys) - len(pd.unique(keys))
