"""Estimate what the categorical columns add to a distance, by looking up each value's cost."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from knnlab.core.columns import gaps_last
from knnlab.core.points import Points
from knnlab.core.table import Array
from knnlab.search.estimates import Estimates, Estimator


class Lookup:
    """A list of costs has a row for each value of each column. A point adds up the rows of its own
    values, and a product with a table of 1s does that for all points at once.
    """

    def __init__(self, points: Points, dtype: type[np.floating]) -> None:
        self.points = points
        self.metric: Any = points.metric
        self.columns = list(self.metric.value_counts)
        self.dtype: Any = dtype
        self.share = (len(self.columns) + 2) * float(np.finfo(dtype).eps)
        self.tiny = len(self.columns) * float(np.finfo(dtype).tiny)  # less than this may be lost
        if self.metric.counts_mismatches() and len(self.columns) < 256:
            self.dtype = np.uint8  # exact, and several times as quick
            self.share = self.tiny = 0

    @cached_property
    def has_value(self) -> Any:
        """A sparse table with a row per point, and a 1 for each value that the point has."""
        value_counts = np.array(list(self.metric.value_counts.values()))
        sizes = value_counts + 1  # a gap is one more value
        values_before = sizes.cumsum() - sizes
        values = values_before + gaps_last(self.points.values[:, self.columns], value_counts)

        row_starts = np.arange(0, values.size + 1, len(self.columns))
        ones = np.ones(values.size, dtype=self.dtype)
        return csr_array((ones, values.ravel(), row_starts), shape=(len(values), sizes.sum()))

    def estimate(self, queries: Array) -> Estimates:
        costs = np.vstack([self._costs(j, queries[:, j]) for j in self.columns])
        error = np.full(len(queries), self.tiny)
        return Estimates(self.has_value @ costs, error, self.share, self.metric.power)

    def _costs(self, j: int, codes: Array) -> Array:
        """What each value of column j (down) adds to the distance from each query (across)."""
        asked, which = np.unique(codes, return_inverse=True)
        costs = (self.metric.category_deltas(j, asked) * self.metric.weights[j]).astype(self.dtype)
        costs[:, np.isnan(asked)] = 0  # estimates leave out the query's gaps
        return costs.take(which, axis=1)


class Sum:
    """For a table with both numbers and categories."""

    def __init__(self, numbers: Estimator, categories: Estimator) -> None:
        self.numbers = numbers
        self.categories = categories

    def estimate(self, queries: Array) -> Estimates:
        first = self.numbers.estimate(queries)
        second = self.categories.estimate(queries)
        table = np.add(first.table, second.table, out=first.table)
        share = 2 * max(first.share, second.share)  # the addition rounds too
        return Estimates(table, first.error + second.error, share, first.power)
