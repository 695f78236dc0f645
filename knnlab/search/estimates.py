"""Estimated distances, and how far out a neighbor's estimate can lie."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from knnlab.core.metric import MOST_LOOSENESS
from knnlab.core.table import Array


@dataclass(frozen=True)
class Estimates:
    """Estimates of distance^power, without what the query's own gaps add to every distance.

    Each is off by at most `error + share * its true value`.
    """

    table: Array  # a row per point, and a column per query
    error: Array  # one for each query
    share: float
    power: float = 1

    def of_queries(self, chosen: Array) -> "Estimates":
        return replace(self, table=self.table.take(chosen, axis=1), error=self.error[chosen])

    def limit(self, estimate: Array, rounding: Array) -> Array:
        """The largest estimate that a point can have, if it ties with one of this estimate.

        `rounding` is how far apart two distances may be and still tie, for each query.
        """
        most_true_value = (np.maximum(estimate, 0) + self.error) / (1 - self.share)
        most_distance = most_true_value ** (1 / self.power)
        most_tied_distance = most_distance * (1 + MOST_LOOSENESS) + rounding
        return most_tied_distance**self.power * (1 + self.share) + self.error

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
        """Mark the queries for which an estimate of this size is as good as the formula's result.

        That takes float64 or exact counts, and no large numbers that canceled each other.
        """
        has_all_digits = self.share < MOST_LOOSENESS
        return has_all_digits & (self.error <= 64 * self.share * estimate)


class Estimator(Protocol):
    def estimate(self, queries: Array) -> Estimates: ...
