"""The result of a search."""

from dataclasses import dataclass

import numpy as np

from knnlab.core import ragged
from knnlab.core.table import Array

NO_ROW = -1


@dataclass(frozen=True)
class Neighbors:
    """The neighbors of some queries, as one long list of entries.

    Ties give some queries more neighbors than others. If query 0 has the points 7 and 3, and
    query 1 has the points 3, 9 and 4, the list is

        query = [0, 0, 1, 1, 1]
        point = [7, 3, 3, 9, 4]

    So `query` never decreases. Every query has at least one entry, and its entries are not sorted.
    """

    # One item for each query:
    queries: Array  # its values
    left_out: Array  # a training row that it must not find, as in leave-one-out, or NO_ROW

    # One item for each entry:
    query: Array  # a position in `queries`
    point: Array  # a position in the stored `Points`
    distance: Array
    copies: Array  # how many training rows the entry stands for, all at this distance
    target: Array  # the class of those rows, or the mean of their numbers

    @property
    def query_count(self) -> int:
        return self.queries.shape[0]

    @property
    def starts(self) -> Array:
        """The position of each query's first entry."""
        return np.searchsorted(self.query, np.arange(self.query_count))

    @property
    def lengths(self) -> Array:
        """How many entries each query has."""
        return np.diff(self.starts, append=len(self.query))

    def sums(self, values: Array) -> Array:
        """Given a value for each entry, the sum for each query."""
        return np.add.reduceat(values, self.starts)  # adds up from each start to the next

    def smallest(self, values: Array) -> Array:
        """Given a value for each entry, the smallest for each query."""
        return np.minimum.reduceat(values, self.starts)

    def largest(self, values: Array) -> Array:
        """Given a value for each entry, the largest for each query."""
        return np.maximum.reduceat(values, self.starts)

    def for_entries(self, values: Array) -> Array:
        """Given a value for each query, that value for each of its entries."""
        return np.repeat(values, self.lengths, axis=0)

    def entries_of(self, chosen: Array) -> Array:
        """The positions of the entries of some queries."""
        return ragged.ranges(self.starts[chosen], self.lengths[chosen])

    def of_queries(self, chosen: Array) -> "Neighbors":
        """Keep the queries at these positions, and number them from 0 again."""
        entries = self.entries_of(chosen)
        return Neighbors(
            queries=self.queries[chosen],
            left_out=self.left_out[chosen],
            query=ragged.owners(self.lengths[chosen]),
            point=self.point[entries],
            distance=self.distance[entries],
            copies=self.copies[entries],
            target=self.target[entries],
        )

    def where(self, is_kept: Array) -> "Neighbors":
        """Keep the marked entries."""
        return Neighbors(
            queries=self.queries,
            left_out=self.left_out,
            query=self.query[is_kept],
            point=self.point[is_kept],
            distance=self.distance[is_kept],
            copies=self.copies[is_kept],
            target=self.target[is_kept],
        )
