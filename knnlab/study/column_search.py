"""Search for a weight for each column, so that useless columns do not drown the useful ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from knnlab.core.table import Array
from knnlab.study import signs

MOST_TRIALS = 60
FACTORS = (0, 4, 1 / 4)  # one pass over the columns for each
WORTH_A_CHANGE = 0.99  # times the error


def search_weights(
    X: pd.DataFrame, y: pd.Series, has_classes: bool, error_with: Callable[[Array], float]
) -> dict[Any, float]:
    """Start from the best of a few guesses. Then change one column at a time, the weakest first."""
    even = np.array([_evening_weight(column) for _, column in X.items()])
    told = np.array([1 - signs.unexplained(column, y, has_classes) for _, column in X.items()])
    starts = [even]
    if told.max() > 0:
        strength = np.maximum(told / told.max(), 0)
        starts += [even * strength, even * (strength > 0.1)]
    errors = [error_with(start) for start in starts]
    weights, error = starts[np.argmin(errors)], min(errors)

    trials = 0
    for factor in FACTORS:
        for column in np.argsort(told, kind="stable"):
            candidate = weights.copy()
            candidate[column] *= factor
            if weights[column] == 0 or not candidate.any() or trials == MOST_TRIALS:
                continue
            trials += 1
            if (new_error := error_with(candidate)) < WORTH_A_CHANGE * error:
                weights, error = candidate, new_error
    rounded = [float(f"{weight:.2g}") for weight in weights / weights.max()]
    return dict(zip(X.columns, rounded, strict=True))


def _evening_weight(column: pd.Series) -> float:
    """A number's δ is a share of its range, which one outlier can make small. Undo that.

    With this weight, a number counts in standard deviations. A mismatch counts as √2 of those.
    """
    if not signs.holds_numbers(column) or not column.std() > 0:
        return 2
    return float(((column.max() - column.min()) / column.std()) ** 2)
