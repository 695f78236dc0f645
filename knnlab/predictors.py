"""The two estimators. A prediction takes three steps.

1. Find the query's neighbors: the k stored rows at the smallest distance, and any that tie
   with the k-th. The distances come from the formulas in `metrics.py`.
2. Weigh them: all alike, or the nearer ones more, by a formula in `kernels.py`.
3. Let them vote for a class, or average their numbers.

There is little to learn beforehand. `fit` stores a copy of the rows in `points_`, with the metric
and what that needs to know of them, such as each column's range. `answer` turns the user's table
into arrays, a row per query, and passes those to the three steps. Both are in `model.py`, and so
are `find` and `weigh`, which the two estimators share.
"""

from collections.abc import Iterable
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from knnlab import each_k
from knnlab.core.metric import Metric
from knnlab.core.neighbors import Neighbors
from knnlab.core.regression import line_heights, weighted_mean
from knnlab.core.settings import explains_unknown_keywords
from knnlab.core.table import Array
from knnlab.core.training import Training
from knnlab.core.voting import leaders, tally
from knnlab.core.weighting import Weights
from knnlab.model import MetricSetting, NeighborModel
from knnlab.ties import Referee


class KNNClassifier(ClassifierMixin, NeighborModel):
    """Predict the class that gets the most weight among a query's neighbors.

    If two classes get the same weight, the one with the nearer member wins.

    k
        How many neighbors vote. None means every row.
    metric
        "mixed", "overlap" or "mvdm" for any columns; "euclidean", "manhattan", "chebyshev",
        "minkowski" (with `p`) or "cosine" for numbers; "levenshtein" for text; "precomputed"
        for a table of distances; or your own function of two rows.
    scale
        None, "range" or "standard". The first three metrics always use the range.
    feature_weights
        None, "information_gain", "gain_ratio", or a number per column.
    k_counts
        "rows": k rows and all that tie with the k-th. "distances": k distinct distances.
    weights
        "uniform", "inverse", "linear"; a kernel, "rectangular", "triangular", "tricube" or
        "gaussian"; or your own function of one query's distances.
    bandwidth
        A kernel's width: "diameter", "kth", "next" or a number.
    """

    def predict(self, X: Any) -> Array:
        """Predict the class of each row of X."""
        winners = self.answer(X, self.find_weigh_vote)
        return self.classes_[winners]  # inside the model, the classes are numbered 0, 1, 2, ...

    def find_weigh_vote(self, queries: Array) -> Array:
        neighbors = self.find(queries, self.k, self.k_counts)
        weights = self.weigh(neighbors)
        return self.vote(neighbors, weights)

    def vote(self, neighbors: Neighbors, weights: Array) -> Array:
        """Step 3: the class with the most weight among each query's neighbors."""
        shares = tally(neighbors, weights, len(self.classes_))
        return self.referee_.winners(leaders(shares), neighbors, np.arange(len(shares)))

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the vote, in the order of `classes_`. A tie stays visible."""
        return self.answer(X, self.find_weigh_tally)

    def find_weigh_tally(self, queries: Array) -> Array:
        neighbors = self.find(queries, self.k, self.k_counts)
        weights = self.weigh(neighbors)
        return tally(neighbors, weights, len(self.classes_))

    def predict_each_k(self, X: Any, ks: Iterable[int | None]) -> Array:
        """Predict for several values of k from one search: a row per k, a column per query."""
        if not is_unchanged(self):
            return _predict_k_by_k(self, X, ks)
        return self.classes_[each_k.answer(self, X, ks)]

    def store(self, training: Training, metric: Metric | None = None) -> Self:
        super().store(training, metric)
        self.referee_ = Referee(self.search_)  # settles tied votes
        return self


class KNNRegressor(RegressorMixin, NeighborModel):
    """Predict a number from the targets of a query's neighbors.

    degree
        0: their weighted mean. 1: the height of a weighted line, or plane, through them.

    The other keywords are those of `KNNClassifier`, except for what needs classes: MVDM and gain.
    """

    @explains_unknown_keywords
    def __init__(
        self,
        k: int | None = 5,
        *,
        metric: MetricSetting = "mixed",
        p: float = 2,
        scale: str | None = None,
        feature_weights: Any = None,
        k_counts: str = "rows",
        weights: Weights = "uniform",
        bandwidth: str | float = "diameter",
        degree: int = 0,
    ) -> None:
        super().__init__(
            k,
            metric=metric,
            p=p,
            scale=scale,
            feature_weights=feature_weights,
            k_counts=k_counts,
            weights=weights,
            bandwidth=bandwidth,
        )
        self.degree = degree

    def predict(self, X: Any) -> Array:
        """Predict the number for each row of X."""
        return self.answer(X, self.find_weigh_average)

    def find_weigh_average(self, queries: Array) -> Array:
        neighbors = self.find(queries, self.k, self.k_counts)
        weights = self.weigh(neighbors)
        return self.average(neighbors, weights, self.degree)

    def average(self, neighbors: Neighbors, weights: Array, degree: int) -> Array:
        """Step 3: the weighted mean of the targets or, at degree 1, the height of a line."""
        if degree == 0:
            return weighted_mean(neighbors, weights)
        return line_heights(neighbors, weights, self.points_)

    def needs_each_point(self) -> bool:
        return self.degree == 1 or super().needs_each_point()

    def predict_each_k(self, X: Any, ks: Iterable[int | None]) -> Array:
        """Predict for several values of k from one search: a row per k, a column per query."""
        if not is_unchanged(self):
            return _predict_k_by_k(self, X, ks)
        return each_k.answer(self, X, ks)


def is_unchanged(model: Any) -> bool:
    """Whether a model is one of the two above, so that a shortcut may stand in for `predict`.

    A subclass may predict in any way, and only its own `predict` knows how.
    """
    return type(model) in (KNNClassifier, KNNRegressor)


def _predict_k_by_k(model: NeighborModel, X: Any, ks: Iterable[int | None]) -> Array:
    model = copy(model)
    predictions = []
    for k in ks:
        model.k = k
        predictions.append(model.predict(X))
    return np.array(predictions)
