"""The training rows in the form in which they are measured."""

from functools import cached_property

import numpy as np
import pandas as pd

from knnlab.core.duplicates import distinct_rows
from knnlab.core.measuring import measure_pairs
from knnlab.core.metric import Metric
from knnlab.core.ragged import Groups
from knnlab.core.table import Array
from knnlab.core.training import Training


class Points:
    """A point is a training row. If many rows repeat, all copies of a row become one point.

    The points stand in the order in which their rows first occur.
    """

    def __init__(self, metric: Metric, training: Training) -> None:
        self.metric = metric
        self.training = training
        self.row_count = len(training.targets)
        self.has_classes = training.classes is not None

        placed = metric.place(training.rows)
        self.values = metric.points(placed)
        classes = training.targets if self.has_classes else None
        self.first_row, self.point_of_row = distinct_rows(self.values, classes)
        self.count = len(self.first_row)
        if self.count < self.row_count:
            self.values = self.values[self.first_row]

        self.copies = np.bincount(self.point_of_row).astype(float)
        if self.has_classes:
            self.targets = training.targets[self.first_row]
        else:
            self.targets = np.bincount(self.point_of_row, training.targets) / self.copies

    def measure(self, queries: Array, query: Array, point: Array) -> Array:
        """The distance within each pair of a query and a point, both given by position."""
        return measure_pairs(self.metric.distance, (queries, query), (self.values, point))

    def as_queries(self, point: Array) -> Array:
        """Some of the points, in the form that a query has."""
        return self.metric.place(self.training.rows[self.first_row[point]])

    @cached_property
    def mean_of_other_copies(self) -> Array:
        """For each row, the mean target of its point without that row. With no copies it is 0."""

        def sums_before(targets: Array, point: Array) -> Array:
            so_far = pd.Series(targets).groupby(point).cumsum()
            return so_far.groupby(point).shift(fill_value=0).to_numpy()

        # Subtracting a huge target from the point's sum would lose the digits of the others.
        targets, point = self.training.targets, self.point_of_row
        sums = sums_before(targets, point) + sums_before(targets[::-1], point[::-1])[::-1]
        return sums / np.maximum(self.copies[point] - 1, 1)

    @cached_property
    def rows_by_point(self) -> Groups:
        return Groups(self.point_of_row)

    @cached_property
    def points_by_class(self) -> Groups:
        return Groups(self.targets)
