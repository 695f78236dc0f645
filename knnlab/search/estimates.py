"""Estimated distances, and how far out a neighbor's estimate can lie."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from knnlab.core.metric import MOST_LOOSENESS
from knnlab.core.table import Array

# Besides the additions in a sum, converting, centering and stretching a number round it too.
EXTRA_ROUNDINGS = 8
MOST_CANCELLATION = 64  # a chosen margin: an estimate may have lost two of its sixteen digits


@dataclass(frozen=True)
class Estimates:
    """Estimates of distance^power, without what the query's own gaps add to every distance.

    Each is off by at most `absolute_error + relative_error * its true value`.
    """

    table: Array  # a row per point, and a column per query
    absolute_error: Array  # one for each query
    relative_error: float
    power: float = 1

    def of_queries(self, chosen: Array) -> "Estimates":
        return replace(
            self, table=self.table.take(chosen, axis=1), absolute_error=self.absolute_error[chosen]
        )

    def limit(self, estimate: Array, rounding: Array) -> Array:
        """The largest estimate that a point can have, if it ties with a point at `estimate`.

        `rounding` is how far apart two distances may be and still tie, for each query.
        """
        most_true_value = (np.maximum(estimate, 0) + self.absolute_error) / (
            1 - self.relative_error
        )
        most_distance = most_true_value ** (1 / self.power)
        most_tied_distance = most_distance * (1 + MOST_LOOSENESS) + rounding
        return most_tied_distance**self.power * (1 + self.relative_error) + self.absolute_error

    def kth(self, values: Array, k: int, k_counts: str, rounding: Array) -> Array:
        """The k-th smallest in each column of some estimates, or infinity if it has too few."""
        if k > len(values):
            return np.full(values.shape[1], np.inf)
        by_query = np.array(values.T, dtype=np.promote_types(values.dtype, np.float32), order="C")
        if k_counts == "rows" or k == 1:
            by_query.partition(k - 1)
            return by_query[:, k - 1].astype(float)

        # Count a new distance only where it cannot be a tie with the estimate before it.
        by_query.sort()
        ascending = by_query.T.astype(float)
        is_new = ascending[1:] > self.limit(ascending[:-1], rounding)
        distances_so_far = 1 + is_new.cumsum(axis=0)
        return np.where(distances_so_far >= k, ascending[1:], np.inf).min(axis=0)

    def is_precise(self, estimate: Array) -> Array:
        """Mark the queries for which an estimate of this size is as good as the formula."""
        is_float64_or_exact = self.relative_error < MOST_LOOSENESS  # float32 never gets below that
        # The absolute error comes from large numbers that were subtracted from each other.
        error_of_formula = self.relative_error * estimate
        little_canceled = self.absolute_error <= MOST_CANCELLATION * error_of_formula
        return is_float64_or_exact & little_canceled


class Estimator(Protocol):
    def estimate(self, queries: Array) -> Estimates: ...
