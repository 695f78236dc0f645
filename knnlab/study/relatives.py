"""A random split flatters when a row's neighbors are its own relatives. That can be measured.

Predict each row twice: once from all other rows, and once from the rows outside its own group.
If the second error is clearly larger, the score depends on the relatives.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from knnlab.core.table import Array, as_table, as_target
from knnlab.predictors import KNNRegressor
from knnlab.study.signs import holds_numbers

K = 3
MOST_ROWS, MOST_OF_A_GROUP, MOST_COLUMNS = 1200, 60, 50  # in the sample
FEWEST_WITH_RELATIVES = 16  # rows
CATEGORY_WEIGHT = 1 / 6  # the mean squared difference between two ranks from 0 to 1

# "Clearly larger" means all of these.
TIMES_THE_ERROR = 1.5
SHARE_OF_CHANCE = 0.04
STANDARD_ERRORS = 2.5


class Measurement(NamedTuple):
    """Errors, as a share of the error that a guess without any features would make."""

    with_relatives: float
    without_relatives: float
    standard_error: float  # of the difference between those two

    @property
    def is_clear(self) -> bool:
        difference = self.without_relatives - self.with_relatives
        return (
            self.without_relatives > TIMES_THE_ERROR * self.with_relatives
            and difference > SHARE_OF_CHANCE
            and difference > STANDARD_ERRORS * self.standard_error
        )

    @property
    def share_removed(self) -> float:
        """How much of the error the relatives take away."""
        return 1 - self.with_relatives / self.without_relatives


NOTHING_FOUND = Measurement(1, 1, 0)


def measure(X: Any, y: Any, groups: Any, has_classes: bool = True) -> Measurement:
    """Compare the errors of 3-NN with and without the other rows of each row's group."""
    table = pd.DataFrame(as_table(X))
    target = as_target(y, len(table))
    codes = group_codes(pd.Series(np.asarray(groups)))
    sample = _sample(codes)
    codes = pd.factorize(codes[sample])[0]
    sizes = np.bincount(codes)
    asked = np.flatnonzero(sizes[codes] > 1)  # A row without relatives would show no difference.
    if len(asked) < FEWEST_WITH_RELATIVES or len(sample) < sizes.max() + K:
        return NOTHING_FOUND

    step = math.ceil(table.shape[1] / MOST_COLUMNS)
    distances, rows = _nearest(table.iloc[sample, ::step], asked, sizes.max() + K)

    def errors_with(is_allowed: Array) -> Array:
        weights = _weights(distances, is_allowed)
        return _errors(target[sample], asked, rows, weights, has_classes)

    with_relatives = errors_with(rows != asked[:, None])
    without_relatives = errors_with(codes[rows] != codes[asked, None])
    standard_error = np.std(without_relatives - with_relatives) / len(asked) ** 0.5
    return Measurement(
        float(with_relatives.mean()), float(without_relatives.mean()), float(standard_error)
    )


def group_codes(labels: pd.Series) -> Array:
    """Number the groups from 0. A row without a label is a group of its own."""
    codes = pd.factorize(labels)[0]
    is_alone = codes < 0
    codes[is_alone] = codes.max() + 1 + np.arange(is_alone.sum())
    return codes


def _sample(codes: Array) -> Array:
    """Draw group by group, so that a row's relatives come with it. The order is random."""
    random = np.random.default_rng(0)
    sizes = np.bincount(codes)
    turn = random.random(len(sizes)) + (sizes == 1)  # Rows without relatives come last.
    by_turn = np.argsort(turn)
    taken = np.minimum(sizes[by_turn], MOST_OF_A_GROUP)
    chosen = by_turn[taken.cumsum() <= MOST_ROWS]

    rows = random.permutation(np.flatnonzero(np.isin(codes, chosen)))
    place_in_group = pd.Series(rows).groupby(codes[rows]).cumcount()
    return rows[place_in_group < MOST_OF_A_GROUP]


def _nearest(table: pd.DataFrame, asked: Array, count: int) -> tuple[Array, Array]:
    """Numbers count by their rank, so that neither units nor outliers matter."""
    columns, weights = {}, []
    for position, (_, column) in enumerate(table.items()):
        if holds_numbers(column):
            columns[position] = column.rank().to_numpy(float)
        else:
            columns[position] = pd.Categorical(pd.factorize(column)[0])
        is_graded = holds_numbers(column) and column.nunique() > 2
        weights.append(1 if is_graded else CATEGORY_WEIGHT)
    X = pd.DataFrame(columns)
    search = KNNRegressor(count, feature_weights=weights).fit(X, np.zeros(len(X)))
    return search.kneighbors(X.iloc[asked])


def _weights(distances: Array, is_allowed: Array) -> Array:
    """Shares for the K nearest allowed rows, by 1 / d. So an exact copy decides alone."""
    votes = is_allowed & (is_allowed.cumsum(axis=1) <= K)
    weights = votes / (distances + 1e-9)
    return weights / weights.sum(axis=1, keepdims=True)


def _errors(target: Array, asked: Array, rows: Array, weights: Array, has_classes: bool) -> Array:
    if has_classes:
        classes = pd.factorize(target)[0]
        wrong_share = (weights * (classes[rows] != classes[asked, None])).sum(axis=1)
        by_chance = 1 - ((np.bincount(classes) / len(classes)) ** 2).sum()
        return wrong_share / (by_chance or 1)
    ranks = pd.Series(target).rank().to_numpy()
    predicted = (weights * ranks[rows]).sum(axis=1)
    return (predicted - ranks[asked]) ** 2 / (ranks.var() or 1)
