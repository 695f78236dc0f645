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
from knnlab.search.estimates import Estimates, Estimator

SCIPY_NAMES = {1: "cityblock", 2: "euclidean", np.inf: "chebyshev"}


class Coordinates:
    """Turns the numeric columns into coordinates, in which no weights or ranges are needed."""

    def __init__(self, points: Points) -> None:
        self.points = points
        metric = points.metric
        self.columns = slice(None) if metric.numeric.all() else metric.numeric  # a slice is quicker
        self.stretch = metric.stretch[self.columns]
        self.width = len(self.stretch)

        # Rounding errors grow with the numbers, so measure from the median of a few points.
        sample = np.sort(points.values[:: 1 + points.count // 15, self.columns], axis=0)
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

    @cached_property
    def stored(self) -> Array:
        return self.coordinates.of(self.coordinates.points.values)

    def estimate(self, queries: Array) -> Estimates:
        asked = self.coordinates.of(queries)
        table = cdist(self.stored, asked, SCIPY_NAMES[self.power])
        share = (self.coordinates.width + 8) * EPSILON
        return Estimates(table, share * np.linalg.norm(asked, self.power, axis=1), share)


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

        # Each addition may round by a share of (|x| + |q|)², which is at most 8q² + 2(x - q)².
        # Numbers below `tiny` lose their digits.
        limits = np.finfo(self.dtype)
        share = (self.coordinates.width + 8) * float(limits.eps)
        error = 4 * share * squares + self.coordinates.width * float(limits.tiny)

        if not self.is_usable or squares.max() > self.too_large or share > 0.1:
            nothing_known = np.zeros((len(self.stored), len(q)), dtype=self.dtype)
            return Estimates(nothing_known, np.full(len(q), np.inf), share=0, power=2)
        asked = np.hstack([-2 * q, np.ones((len(q), 1)), squares[:, None]], dtype=self.dtype)
        return Estimates(self.stored @ asked.T, error, share, power=2)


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
    def stored(self) -> Array:
        """For each point, what each column would add against a 0, and then where its gaps are."""
        values = self.points.values
        sizes = np.abs(self.coordinates.of(values)) ** self.metric.power
        return np.hstack([sizes, self.coordinates.gaps(values)])

    @cached_property
    def largest_sizes(self) -> Array:
        return self.stored[:, : self.coordinates.width].max(axis=0)

    def estimate(self, queries: Array) -> Estimates:
        plain = self.estimator.estimate(queries)
        has_gaps = self.metric.has_gaps(queries[:, self.coordinates.columns])
        if not (has_gaps or self.points_have_gaps):
            return plain

        gaps = self.coordinates.gaps(queries)
        sizes = np.abs(self.coordinates.of(queries)) ** self.metric.power
        cost_of_a_gap = self.metric.weights[self.coordinates.columns]
        # Where the query has a gap, take back what the point's value added.
        for_own_gaps = np.where(gaps, -1, 0)
        # Where only the point has one, replace what the query's value added by the cost of a gap.
        for_their_gaps = np.where(gaps, 0, cost_of_a_gap - sizes)
        table = self.stored @ np.hstack([for_own_gaps, for_their_gaps]).T
        table += plain.table

        taken_back = gaps @ self.largest_sizes + sizes.sum(axis=1)
        share = 4 * plain.share
        return Estimates(table, plain.error + share * taken_back, share, plain.power)
