"""Estimate what the categorical columns add to a distance, by looking up each value's cost."""

from functools import cached_property
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array

from knnlab.core.columns import gaps_last
from knnlab.core.named_metrics import Mixed
from knnlab.core.points import Points
from knnlab.core.table import Array
from knnlab.search.estimates import EXTRA_ROUNDINGS, Estimates, Estimator


class Lookup:
    """For a query, list what each value of each column costs. A point adds up its values' costs.

    Say that the values are (red, blue, gap) and (S, M, gap). The query "red, M" has the costs
    (0, 1, 1, 1, 0, 1), and the point "blue, M" is (0, 1, 0, 0, 1, 0). Their product is 1.
    """

    def __init__(self, points: Points, dtype: type[np.floating]) -> None:
        self.points = points
        self.metric = cast(Mixed, points.metric)  # only those metrics take categories
        self.columns = list(self.metric.value_counts)
        self.dtype: Any = dtype
        self.relative_error = (len(self.columns) + EXTRA_ROUNDINGS) * float(np.finfo(dtype).eps)
        self.tiny = len(self.columns) * float(np.finfo(dtype).tiny)  # less than this may be lost
        if self.metric.counts_mismatches() and len(self.columns) < 256:
            self.dtype = np.uint8  # counts exactly up to 255, and is several times as quick
            self.relative_error = self.tiny = 0

    @cached_property
    def has_value(self) -> Any:
        """A sparse table with a row per point, and a 1 for each value that the point has."""
        value_counts = np.array(list(self.metric.value_counts.values()))
        sizes = value_counts + 1  # a gap is one more value
        values_before = sizes.cumsum() - sizes
        codes = gaps_last(self.points.values[:, self.columns], value_counts)
        places_of_ones = (values_before + codes).ravel()

        # SciPy takes the numbers, the column of each, and where each row starts among them.
        row_starts = np.arange(0, codes.size + 1, len(self.columns))
        ones = np.ones(codes.size, dtype=self.dtype)
        return csr_array((ones, places_of_ones, row_starts), shape=(len(codes), sizes.sum()))

    def estimate(self, queries: Array) -> Estimates:
        costs = np.vstack([self._costs(j, queries[:, j]) for j in self.columns])
        error = np.full(len(queries), self.tiny)
        return Estimates(self.has_value @ costs, error, self.relative_error, self.metric.power)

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
        relative_error = 2 * max(
            first.relative_error, second.relative_error
        )  # the addition rounds too
        return Estimates(
            table, first.absolute_error + second.absolute_error, relative_error, first.power
        )
