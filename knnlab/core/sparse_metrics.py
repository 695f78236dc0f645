"""Euclidean, Manhattan and cosine distance on sparse rows, whose zeros are never written out."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from knnlab import metrics
from knnlab.core.measuring import measure_pairs
from knnlab.core.metric import Metric
from knnlab.core.table import Array
from knnlab.core.training import Training


def with_numbers(rows: Any, numbers: Array) -> Any:
    """Sparse rows that hold other numbers in the same cells."""
    return csr_array((numbers, rows.indices, rows.indptr), shape=rows.shape)


def sums_of_powers(rows: Any, power: float) -> Array:
    """Σ |x|^power for each sparse row."""
    return with_numbers(rows, np.abs(rows.data) ** power).sum(axis=1)


class SparseMetric(Metric):
    """Sparse rows get their feature weights when they are placed."""

    takes = {"numbers", "sparse"}
    indexes = frozenset({"shared columns"})
    looseness = 1e-11  # centering would fill the zeros, so less rounding can hide in such rows

    def place(self, rows: Any) -> Any:
        factors = self.weights[rows.indices] ** (1 / self.power)
        return with_numbers(rows, rows.data * factors)

    def distance(self, x: Any, z: Any) -> Array:
        return sums_of_powers(x - z, self.power) ** (1 / self.power)

    def table(self, queries: Any, points: Any) -> Array:
        shape = queries.shape[0], points.shape[0]
        query, point = np.indices(shape).reshape(2, -1)
        return measure_pairs(self.distance, (queries, query), (points, point)).reshape(shape)


class SparseEuclidean(SparseMetric):
    name = "euclidean"
    power = 2


class SparseManhattan(SparseMetric):
    name = "manhattan"
    power = 1


class SparseCosine(SparseMetric):
    """Places each row as its direction. The straight line between two of those gives the angle."""

    name = "cosine"
    power = 2

    def learn(self, training: Training, settings: dict[str, Any]) -> None:
        if training.rows.min() >= 0:  # as counts are; no angle is then over 90 degrees
            self.widest = 1

    def place(self, rows: Any) -> Any:
        rows = super().place(rows)
        lengths = np.sqrt(sums_of_powers(rows, 2))
        is_empty = lengths == 0
        rows.data /= np.repeat(np.where(is_empty, 1, lengths), np.diff(rows.indptr))
        # A text with no known word is an empty row. One more column gives it a direction,
        # which is at right angles to that of every other text.
        return hstack([rows, csr_array(is_empty[:, None], dtype=float)], format="csr")

    def distance(self, x: Any, z: Any) -> Array:
        return metrics.one_minus_cosine(super().distance(x, z))

    def most_rounding(self, queries: Any) -> Array:
        return np.full(queries.shape[0], metrics.PARALLEL)


SPARSE_METRICS = {kind.name: kind for kind in (SparseEuclidean, SparseManhattan, SparseCosine)}
