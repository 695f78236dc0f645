"""Estimate distances between sparse rows, from only the columns that both rows have.

SciPy keeps the numbers of all rows end to end in `data`, and their columns in `indices`. Row i's
numbers are `data[indptr[i]:indptr[i + 1]]`, so `np.diff(indptr)` counts each row's numbers.
"""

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
from knnlab.search.estimates import EXTRA_ROUNDINGS, Estimates

MOST_PAIRS = 2**18  # of a point's number and a query's number in the same column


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
    def most_numbers_in_a_row(self) -> int:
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
        terms = self.most_numbers_in_a_row + np.diff(queries.indptr).max()
        relative_error = 2 * (terms + EXTRA_ROUNDINGS) * EPSILON  # the sizes were such sums too
        return Estimates(table, relative_error * 4 * query_sizes, relative_error, self.power)

    def _manhattan_changes(self, by_column: Any) -> Array:
        """`by_column` holds the queries, with a row per column and a column per query."""
        point_count, query_count = self.values.shape[0], by_column.shape[1]
        queries_with_column = np.diff(by_column.indptr)
        pairs_per_point = self.values.astype(bool) @ queries_with_column

        changes = np.empty((point_count, query_count))
        for part in slices_by_cost(pairs_per_point, MOST_PAIRS):
            some = self.values[part]
            # `q` has a row for each number of these points: the queries' numbers in its column.
            q = by_column[some.indices]
            x = np.repeat(some.data, np.diff(q.indptr))
            terms = np.abs(x - q.data) - np.abs(x) - np.abs(q.data)
            # Join the rows of `q` that belong to one point: its terms start where those of its
            # first number start. `toarray` then adds up the terms that fall in one cell.
            row_starts = q.indptr[some.indptr]
            shape = some.shape[0], query_count
            changes[part] = csr_array((terms, q.indices, row_starts), shape=shape).toarray()
        return changes
