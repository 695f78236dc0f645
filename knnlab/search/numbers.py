"""Estimate what the numeric columns add to a distance."""

from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from knnlab.core.measuring import CACHE
from knnlab.core.metric import EPSILON
from knnlab.core.points import Points
from knnlab.core.ragged import slices
from knnlab.core.table import Array
from knnlab.search import blocks
from knnlab.search.estimates import EXTRA_ROUNDINGS, Estimates, Estimator

SCIPY_NAMES = {1: "cityblock", 2: "euclidean", np.inf: "chebyshev"}
SAMPLE_SIZE = 15  # points
USELESS = 0.1  # a relative error; it takes a float32 sum of nearly a million columns


class Coordinates:
    """Turns the numeric columns into coordinates, in which no weights or ranges are needed."""

    def __init__(self, points: Points) -> None:
        self.points = points
        metric = points.metric
        self.columns = slice(None) if metric.numeric.all() else metric.numeric  # a slice is quicker
        self.stretch = metric.stretch[self.columns]  # a factor from each weight and range
        self.width = len(self.stretch)

        # Rounding errors grow with the numbers, so measure from the median of a few points.
        step = 1 + points.count // SAMPLE_SIZE
        sample = np.sort(points.values[::step, self.columns], axis=0)
        middle = np.isfinite(sample).sum(axis=0) // 2  # gaps are sorted last
        self.center = np.nan_to_num(sample[middle, np.arange(self.width)])

    def of(self, rows: Array) -> Array:
        """The coordinates of some rows. A gap is put at 0, and `WithGaps` corrects that."""
        coordinates = rows[:, self.columns] - self.center
        coordinates *= self.stretch
        if self.points.metric.has_gaps(coordinates):
            coordinates[np.isnan(coordinates)] = 0
        return coordinates

    def gaps(self, rows: Array) -> Array:
        return np.isnan(rows[:, self.columns])


class Differences:
    """Let SciPy's compiled loop subtract the coordinates."""

    def __init__(self, coordinates: Coordinates) -> None:
        self.coordinates = coordinates
        self.power = coordinates.points.metric.power

    def estimate(self, queries: Array) -> Estimates:
        asked = self.coordinates.of(queries)
        values = self.coordinates.points.values
        table = np.empty((len(values), len(asked)))
        for part in slices(len(values), CACHE // values.shape[1]):
            stored = self.coordinates.of(values[part])
            cdist(stored, asked, SCIPY_NAMES[self.power], out=table[part])
        relative_error = (self.coordinates.width + EXTRA_ROUNDINGS) * EPSILON
        # The query and the points near it were rounded by a share of the query's size.
        absolute_error = relative_error * np.linalg.norm(asked, self.power, axis=1)
        return Estimates(table, absolute_error, relative_error, power=1)  # cdist takes the root


class Products:
    """(x - q)² is x² - 2xq + q², so one matrix product gives all squared Euclidean distances."""

    def __init__(self, coordinates: Coordinates, dtype: type[np.floating]) -> None:
        self.coordinates = coordinates
        self.dtype = dtype
        self.too_large = float(np.finfo(dtype).max) / 100  # for a squared length

    @cached_property
    def stored(self) -> Array:
        """Each point as (x, x², 1)."""
        values = self.coordinates.points.values
        rows = np.empty((len(values), self.coordinates.width + 2), dtype=self.dtype)

        @np.errstate(over="ignore")  # `is_usable` looks for that
        def convert(part: slice) -> None:
            x = self.coordinates.of(values[part])
            rows[part, :-2] = x
            rows[part, -2] = np.einsum("ij,ij->i", x, x)
            rows[part, -1] = 1

        parts = slices(len(values), CACHE // values.shape[1])
        blocks.in_threads(convert, parts, blocks.allowed_threads() if len(parts) > 8 else 1)
        return rows

    @cached_property
    def is_usable(self) -> bool:
        return bool(self.stored[:, -2].max() < self.too_large)

    def estimate(self, queries: Array) -> Estimates:
        q = self.coordinates.of(queries)
        squares = np.einsum("ij,ij->i", q, q)

        # One rounding is at most eps / 2 of (|x| + |q|)², which is at most 8q² + 2(x - q)².
        # So n of them make at most n · eps · 4q², plus n · eps of the squared distance.
        limits = np.finfo(self.dtype)
        relative_error = (self.coordinates.width + EXTRA_ROUNDINGS) * float(limits.eps)
        absolute_error = relative_error * 4 * squares
        absolute_error += self.coordinates.width * float(limits.tiny)  # smaller numbers are lost

        if not self.is_usable or squares.max() > self.too_large or relative_error > USELESS:
            nothing_known = np.zeros((len(self.stored), len(q)), dtype=self.dtype)
            return Estimates(nothing_known, np.full(len(q), np.inf), relative_error=0, power=2)

        # Each query as (-2q, 1, q²).
        asked = np.hstack([-2 * q, np.ones((len(q), 1)), squares[:, None]], dtype=self.dtype)
        return Estimates(self._times(asked), absolute_error, relative_error, power=2)

    def _times(self, asked: Array) -> Array:
        # For one query, `@` would wake threads that gain little, and then keep the cores busy
        # while they wait. That halves the frames of an explorer, whose browser needs a core.
        if len(asked) == 1:
            return np.einsum("pj,qj->pq", self.stored, asked)
        return self.stored @ asked.T


class WithGaps:
    """Correct the sums of another estimator, which measured each gap as if it were 0."""

    def __init__(self, estimator: Estimator, coordinates: Coordinates) -> None:
        self.estimator = estimator
        self.coordinates = coordinates
        self.points = coordinates.points
        self.metric = coordinates.points.metric

    @cached_property
    def points_have_gaps(self) -> bool:
        return self.metric.has_gaps(self.points.values[:, self.coordinates.columns])

    @cached_property
    def point_gaps(self) -> Array:
        return self.coordinates.gaps(self.points.values)

    @cached_property
    def point_terms(self) -> Array:
        return self._terms(self.points.values)

    @cached_property
    def largest_point_terms(self) -> Array:
        return self.point_terms.max(axis=0)

    def _terms(self, rows: Array) -> Array:
        """What each value adds to the sum when it is measured against a 0."""
        return np.abs(self.coordinates.of(rows)) ** self.metric.power

    def estimate(self, queries: Array) -> Estimates:
        plain = self.estimator.estimate(queries)
        queries_have_gaps = self.metric.has_gaps(queries[:, self.coordinates.columns])
        if not (queries_have_gaps or self.points_have_gaps):
            return plain

        table = plain.table
        query_gaps, query_terms = self.coordinates.gaps(queries), self._terms(queries)
        # Where the query has a gap, take back what the point's value added.
        if queries_have_gaps:
            gappy = np.flatnonzero(query_gaps.any(axis=1))
            table[:, gappy] -= self.point_terms @ query_gaps[gappy].T
        # Where only the point has one, replace what the query's value added by the cost of a gap.
        if self.points_have_gaps:
            cost_of_a_gap = self.metric.weights[self.coordinates.columns]
            replacement = np.where(query_gaps, 0, cost_of_a_gap - query_terms)
            gappy = np.flatnonzero(self.point_gaps.any(axis=1))
            table[gappy] += self.point_gaps[gappy] @ replacement.T

        # There are now three sums that round. What is subtracted leaves its rounding behind.
        relative_error = 3 * plain.relative_error
        most_subtracted = query_gaps @ self.largest_point_terms + query_terms.sum(axis=1)
        absolute_error = plain.absolute_error + relative_error * most_subtracted
        return Estimates(table, absolute_error, relative_error, plain.power)
