"""In one dimension, a query's neighbors stand side by side among the sorted points."""

import numpy as np

from knnlab.core import ragged
from knnlab.core.metric import EPSILON, MOST_LOOSENESS
from knnlab.core.points import Points
from knnlab.search.shortlist import Request, Shortlist, pairs

FEWEST_NEIGHBORS = 16  # for a smaller k, the tree is as quick


def suits_a_line(points: Points, request: Request) -> bool:
    metric = points.metric
    has_plain_numbers = "tree" in metric.indexes
    is_a_line = has_plain_numbers and points.values.shape[1] == 1 and metric.weights[0] > 0
    counts_many_rows = request.k_counts == "rows" and request.k >= FEWEST_NEIGHBORS
    return is_a_line and counts_many_rows and not metric.has_gaps(request.queries)


class Line:
    """The index for one numeric column and a large k."""

    def __init__(self, points: Points) -> None:
        self.points = points
        self.order = np.argsort(points.values[:, 0])
        self.x = points.values[self.order, 0]
        self.x_of_rows = np.repeat(self.x, points.copies[self.order].astype(int))

    def shortlist(self, request: Request) -> Shortlist:
        at, rows, k = request.queries[:, 0], self.x_of_rows, request.k

        # Picture a window of k rows. A step to the right swaps its first row for the row after
        # its end. That helps as long as the query lies beyond the middle between those two.
        middles = (rows[:-k] + rows[k:]) / 2
        start = np.searchsorted(middles, at)
        radius = np.maximum(at - rows[start], rows[start + k - 1] - at)

        # Widen the window to take in whatever may tie with its farthest row.
        rounding_of_query = 16 * EPSILON * np.abs(at)
        radius += MOST_LOOSENESS * radius + rounding_of_query
        first = np.searchsorted(self.x, at - radius, side="left")
        lengths = np.searchsorted(self.x, at + radius, side="right") - first
        return pairs(ragged.owners(lengths), self.order[ragged.ranges(first, lengths)], self.points)
