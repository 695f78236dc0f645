"""The ways to estimate the distances under a metric, from the quickest to the most precise."""

import numpy as np

from knnlab.core.measuring import measure_all
from knnlab.core.points import Points
from knnlab.core.table import Array
from knnlab.search.categories import Lookup, Sum
from knnlab.search.estimates import Estimates, Estimator
from knnlab.search.numbers import Coordinates, Differences, Products, WithGaps
from knnlab.search.sparse import SharedColumns


class Formula:
    """Measure every pair by the metric's own formula. This is slow, but always possible."""

    def __init__(self, points: Points) -> None:
        self.points = points

    def estimate(self, queries: Array) -> Estimates:
        metric, values = self.points.metric, self.points.values
        if metric.has_gaps(queries):
            table = measure_all(metric.distance_without_gaps, queries, values)
        else:
            table = metric.table(queries, values)
        return Estimates(table.T, absolute_error=np.zeros(len(table)), relative_error=0)


def quick_estimators(points: Points) -> list[Estimator]:
    """Those that are worth trying before the formula."""
    indexes = points.metric.indexes
    if "shared columns" in indexes:
        return [SharedColumns(points)]

    numbers = _for_numbers(points)
    if "lookup" not in indexes:
        return numbers
    rough, fine = Lookup(points, np.float32), Lookup(points, np.float64)
    if not numbers:
        return [rough, fine]
    return [Sum(numbers[0], rough), Sum(numbers[-1], fine)]


def _for_numbers(points: Points) -> list[Estimator]:
    indexes = points.metric.indexes
    if not indexes & {"products", "differences"}:
        return []
    coordinates = Coordinates(points)
    estimators: list[Estimator] = []
    if "products" in indexes:
        estimators += [Products(coordinates, np.float32), Products(coordinates, np.float64)]
    if "differences" in indexes:
        estimators.append(Differences(coordinates))
    return [WithGaps(estimator, coordinates) for estimator in estimators]
