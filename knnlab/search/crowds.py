"""Thousands of points may tie, as they do after an unseen category or a rare word.

They need not be listed and measured one by one. It is enough to know their distance, and how
many rows of each class they hold. Such points are called a crowd here.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from knnlab.core.metric import ARITHMETIC
from knnlab.core.neighbors import NO_ROW
from knnlab.core.points import Points
from knnlab.core.ragged import marked_cells
from knnlab.core.table import Array
from knnlab.search.estimates import Estimates
from knnlab.search.shortlist import Request, Shortlist, joined, pairs


class Crowds:
    """Draws up the shortlists that precise estimates have shown to be long."""

    def __init__(self, points: Points) -> None:
        self.points = points

    def shortlist(self, estimates: Estimates, request: Request, kth: Array) -> Shortlist:
        """List the points up to each query's k-th estimate, and pool those that equal it."""
        table, metric = estimates.table, self.points.metric
        rounding = metric.most_rounding(request.queries)
        is_listed = table <= estimates.limit(kth, rounding)

        found = []
        if request.may_pool:
            # Distances within `ARITHMETIC` of each other always tie. With half of that on each
            # side of the k-th, any two points in the pool tie.
            is_pooled = table >= kth * (1 - ARITHMETIC / 2)
            is_pooled &= table <= kth * (1 + ARITHMETIC / 2)
            self._keep_some_out_of_the_pool(is_pooled, request)
            is_listed &= ~is_pooled
            found.append(self._pools(is_pooled))
        point, query = marked_cells(is_listed)
        return joined([pairs(query, point, self.points), *found])

    def _keep_some_out_of_the_pool(self, is_pooled: Array, request: Request) -> None:
        """The first k points, which `kneighbors` names, and the point of a row that is left out."""
        queries = np.arange(request.count)
        by_query = is_pooled.T.copy()  # in this copy, argmax stops at the first True
        for _ in range(request.k):  # Take out each query's first point, k times.
            first = by_query.argmax(axis=1)
            by_query[queries, first] = False
            is_pooled[first, queries] = False

        leaves_out = request.left_out != NO_ROW
        own_point = self.points.point_of_row[request.left_out[leaves_out]]
        is_pooled[own_point, leaves_out] = False

    def _pools(self, is_pooled: Array) -> Shortlist:
        """An entry for each class in each crowd. The crowd's first point is measured for all."""
        points = self.points
        if points.has_classes:
            rows_of_class = self._copies_by_class @ is_pooled
            target, query = np.nonzero(rows_of_class)
            copies = rows_of_class[target, query].astype(float)
        else:
            rows, sums = np.stack([points.copies, points.copies * points.targets]) @ is_pooled
            query = np.flatnonzero(rows)
            copies = rows[query]
            target = sums[query] / copies
        return Shortlist(query, is_pooled.argmax(axis=0)[query], copies, target)

    @cached_property
    def _copies_by_class(self) -> Any:
        """A sparse table with a row per class and a column per point."""
        cells = self.points.targets, np.arange(self.points.count)
        return csr_array((self.points.copies.astype(np.int32), cells))
