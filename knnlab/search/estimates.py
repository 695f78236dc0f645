"""Estimate many distances at once in low precision, with a bound on the error.

An estimate is of the weighted sum of δ ** power, in a unit that keeps it from overflowing.
"""

from typing import Any

import numpy as np

from knnlab.search.blocks import BLOCK, blocks
from knnlab.space import Space
from knnlab.table import Array

ROUNDING = 2.0**-24  # of one float32 operation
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
            count = int(np.fmax.reduce(points[:, j], initial=-1)) + 1
            self.values[j] = np.append(np.arange(count), np.nan)
            self.codes[j] = np.fmin(points[:, j], count).astype(np.intp)
            if (count + 1) * max(len(points), count) * len(weights) <= LARGEST_LOOKUP:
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
        for rows in blocks(len(table), table.shape[1] * table.itemsize, 8 * BLOCK):
            for j in self.columns:
                if j in self.lookups:
                    table[rows] += self.lookups[j].take(asked[j][rows], axis=0)
                else:
                    table[rows] += self._costs(j, queries[rows, j])


class Numbers:
    """Adds up the numeric columns' costs in float32."""

    def __init__(self, space: Space, points: Array, smallest_unit: float) -> None:
        self.power = space.power
        used = ~space.categorical & (space.stretch > 0)
        self.columns = slice(None) if used.all() else np.flatnonzero(used)
        sample = points[:: 1 + len(points) // 64, self.columns]
        # Centered, the numbers are small, and so is their rounding error.
        self.center = np.nan_to_num(np.sort(sample, axis=0)[len(sample) // 2])
        sizes = np.abs(sample - self.center) * space.stretch[used]
        self.unit = max(np.fmax.reduce(sizes, axis=None, initial=0), smallest_unit) or 1
        self.stretch = space.stretch[used] / self.unit
        self.gap_costs = (self.stretch * space.spans[used]) ** min(self.power, 2)
        self.allows_gaps, self.count = space.allows_gaps, int(used.sum())
        self.fraction = 4 * (self.count + 8) * ROUNDING
        self.points = np.empty((len(points), self.count + 2), dtype=np.float32)
        for block in blocks(len(points), self.count):
            self.points[block, :-2] = self._coordinates(points[block])
        x = self.points[:, :-2]
        self.gaps = np.isnan(x) if self.allows_gaps else np.zeros((0, self.count), dtype=bool)
        self.gappy = np.flatnonzero(self.gaps.any(axis=0))
        if self.power == 2:
            x[:, self.gappy] = np.nan_to_num(x[:, self.gappy])
            self.points[:, -2], self.points[:, -1] = np.einsum("ij,ij->i", x, x), 1
            self.overflows = not self.points[:, -2].max() < 1e30
            if len(self.gappy):
                self.points = np.hstack([self.points, self.gaps[:, self.gappy]])
        else:
            self.points = np.ascontiguousarray(x.T)
            self.overflows = bool(np.isinf(self.points).any())

    def _coordinates(self, rows: Array) -> Array:
        offsets = rows[:, self.columns] - self.center
        offsets *= self.stretch
        return offsets

    def fill(self, table: Array, queries: Array) -> Array:
        """Write the estimates into `table`, and return each query's error."""
        at = self._coordinates(queries)
        gaps = np.isnan(at)
        at[gaps] = 0
        size = np.einsum("ij,ij->i", at, at) if self.power == 2 else np.abs(at).sum(axis=1)
        hopeless = (size > 1e30) | self.overflows
        if hopeless.all():
            table[:] = 0
        else:
            at[hopeless] = 0
            (self._products if self.power == 2 else self._differences)(table, at, gaps)
        # Points that matter are near the query, so its size bounds theirs, and the rounding.
        error = size * (4 * self.fraction if self.power == 2 else 4 * ROUNDING) + 1e-30
        return np.where(hopeless, np.inf, error)

    def _products(self, table: Array, at: Array, gaps: Array) -> None:
        """(q - x)² is q² - 2qx + x², so one matrix product does nearly all the work."""
        constant = np.einsum("ij,ij->i", at, at) + gaps @ self.gap_costs
        # Where a point has a gap, it was stored as 0: take back q², and charge for the gap.
        swap = ((self.gap_costs - at**2) * ~gaps)[:, self.gappy] if len(self.gappy) else at[:, :0]
        factors = np.column_stack([-2 * at, np.ones(len(at)), constant, swap]).astype(np.float32)
        rows = np.flatnonzero(gaps.any(axis=1))
        np.matmul(factors, self.points.T, out=table)
        if len(rows):
            # Where a query has a gap, leave that column out of the points' squares.
            rest = (~gaps[rows]).astype(np.float32)
            factors[rows, self.count] = 0
            squares = self.points[:, : self.count] ** 2
            table[rows] = factors[rows] @ self.points.T + rest @ squares.T

    def _differences(self, table: Array, at: Array, gaps: Array) -> None:
        combine = np.add if self.power == 1 else np.maximum
        at = np.where(gaps, np.nan, at).astype(np.float32)
        gappy = {*self.gappy, *np.flatnonzero(gaps.any(axis=0))}
        table[:] = 0
        for rows in blocks(len(table), table.shape[1], 2 * BLOCK):
            part = table[rows]
            delta = np.empty(part.shape, dtype=np.float32)
            for j, column in enumerate(self.points):
                np.abs(np.subtract(at[rows, j, None], column, out=delta), out=delta)
                if j in gappy:
                    delta[np.isnan(delta)] = self.gap_costs[j]
                combine(part, delta, out=part)


class Estimates:
    """Fills a scan's table with estimates for the numeric and the categorical columns together."""

    def __init__(self, space: Space, points: Array) -> None:
        self.space, self.points = space, points
        self.categories = categories = Categories(space, points)
        self.dtype: np.dtype[Any] = categories.dtype
        self.numbers, self.fraction = None, 0.0
        if not space.categorical.all():
            with np.errstate(over="ignore", invalid="ignore"):
                self.numbers = Numbers(
                    space, points, categories.largest ** (1 / min(space.power, 2))
                )
            self.dtype, self.fraction = np.dtype(np.float32), self.numbers.fraction
        # A matrix product runs at full speed only on many queries at once.
        self.table_size = int(np.clip(len(points) * min(points.shape[1], 256), 2**21, 2**25))

    def fill(self, table: Array, queries: Array) -> Array:
        """Write the estimates into `table`, and return how far off each query's may be."""
        categories = self.categories
        if self.numbers is None:
            categories.fill(table, queries)
            return np.full(len(queries), categories.error + (0 if categories.is_exact else 0.01))
        error = self.numbers.fill(table, queries)
        if len(categories.columns):
            step = np.float32(categories.step / self.numbers.unit**self.space.power)
            for rows in blocks(len(table), table.shape[1], 4 * BLOCK):
                costs = np.empty(table[rows].shape, dtype=categories.dtype)
                categories.fill(costs, queries[rows])
                table[rows] += costs * step
            error += categories.error * step
        return error

    def to_distances(self, values: Array) -> Array | None:
        """The true distances behind these estimates, if they are exact."""
        if self.numbers is None and self.categories.is_exact:
            return values.astype(float) ** (1 / self.space.power)
        return None
