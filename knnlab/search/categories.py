"""Estimate what the categorical columns add to a distance, by looking it up."""

import numpy as np

from knnlab.search.blocks import blocks
from knnlab.space import Space
from knnlab.table import Array

LARGEST_LOOKUP = 2**26  # cells, over all categorical columns


class Categories:
    """Adds up the categorical columns' costs as small whole numbers."""

    def __init__(self, space: Space, points: Array) -> None:
        self.space = space
        self.columns = np.flatnonzero(space.categorical & (space.weights > 0)).tolist()
        weights = space.weights[self.columns]
        self.is_exact = space.metric != "mvdm" and (weights == 1).all() and len(weights) < 250
        self.dtype = np.dtype(np.uint8 if self.is_exact else np.uint16)
        self.largest = weights.sum() * (2 if space.metric == "mvdm" else 1)
        self.step = 1 if self.is_exact else (self.largest or 1) / (65_000 - len(weights))
        self.error = 0 if self.is_exact else len(weights) / 2
        self.codes, self.values, self.lookups = {}, {}, {}
        for j in self.columns:
            count = space.value_counts[j]
            self.values[j] = np.append(np.arange(count), np.nan)
            self.codes[j] = np.fmin(points[:, j], count).astype(np.intp)
            if (count + 1) * max(space.row_count, count) * len(weights) <= LARGEST_LOOKUP:
                self.lookups[j] = self._costs(j, self.values[j])

    def _costs(self, j: int, values: Array) -> Array:
        """What column j adds between each of `values` and each stored point."""
        deltas = self.space.category_deltas(j, values[:, None], self.values[j])
        costs = np.rint(deltas * (self.space.weights[j] / self.step)).astype(self.dtype)
        return costs.take(self.codes[j], axis=1)

    def fill(self, table: Array, queries: Array) -> None:
        table[:] = 0
        asked = {
            j: np.fmin(queries[:, j], len(self.values[j]) - 1).astype(int) for j in self.lookups
        }
        for rows in blocks(len(table), table.shape[1]):
            part = table[rows]
            for j in self.columns:
                if j not in self.lookups:
                    part += self._costs(j, queries[rows, j])
                elif len(part) == 1:  # a single long row can be added without copying it first
                    part += self.lookups[j][asked[j][rows.start]]
                else:
                    part += self.lookups[j].take(asked[j][rows], axis=0)
