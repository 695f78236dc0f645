"""Estimate distances between sparse rows, from only the columns that both rows have."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import safe_sparse_dot

from knnlab.core.metric import EPSILON
from knnlab.core.points import Points
from knnlab.core.ragged import slices_by_cost
from knnlab.core.sparse_metrics import sums_of_powers
from knnlab.core.table import Array
from knnlab.search.estimates import Estimates

MOST_MEETINGS = 2**18  # of a stored number with a query's number, that are held at once


class SharedColumns:
    """A row's size is Σ |x|^power. Two rows with no column in common are their two sizes apart.

    Each column that they share changes that by |x - q|^power - |x|^power - |q|^power.
    """

    def __init__(self, points: Points) -> None:
        self.values: Any = points.values
        self.power = points.metric.power

    @cached_property
    def sizes(self) -> Array:
        return sums_of_powers(self.values, self.power)

    @cached_property
    def longest(self) -> int:
        return np.diff(self.values.indptr).max()

    def estimate(self, queries: Any) -> Estimates:
        by_column = queries.T.tocsr()
        if self.power == 2:  # then the change is -2xq
            table = safe_sparse_dot(self.values, -2 * by_column, dense_output=True)
        else:
            table = self._manhattan_changes(by_column)
        query_sizes = sums_of_powers(queries, self.power)
        table += self.sizes[:, None]
        table += query_sizes

        # As in `Products`, but a sum has no more terms than the rows have numbers.
        share = (self.longest + np.diff(queries.indptr).max() + 8) * 2 * EPSILON
        return Estimates(table, 4 * share * query_sizes, share, self.power)

    def _manhattan_changes(self, by_column: Any) -> Array:
        """`by_column` holds the queries, with a row per column and a column per query."""
        point_count, query_count = self.values.shape[0], by_column.shape[1]
        queries_with_column = np.diff(by_column.indptr)
        meetings = self.values.astype(bool) @ queries_with_column

        changes = np.empty((point_count, query_count))
        for part in slices_by_cost(meetings, MOST_MEETINGS):
            some = self.values[part]
            # `met` has a row for each stored number x, with the queries' numbers q in its column.
            met = by_column[some.indices]
            x = np.repeat(some.data, np.diff(met.indptr))
            terms = np.abs(x - met.data) - np.abs(x) - np.abs(met.data)
            # Join the rows that belong to one point. `toarray` adds up the terms in each cell.
            row_starts = met.indptr[some.indptr]
            shape = some.shape[0], query_count
            changes[part] = csr_array((terms, met.indices, row_starts), shape=shape).toarray()
        return changes
