"""Estimate what the numeric columns add to a distance, in float32."""

import numpy as np

from knnlab.search.blocks import BLOCK, blocks, in_parallel
from knnlab.space import Space
from knnlab.table import Array

ROUNDING = 2.0**-24  # of one float32 operation
TOO_LARGE = 1e30  # for float32 to add up safely


class Numbers:
    """Adds up the numeric columns' costs, with a bound on the rounding error."""

    @staticmethod
    def suits(power: float) -> bool:
        """Higher powers overflow, and lower ones magnify the rounding of small differences."""
        return 1 <= power <= 5 or power == np.inf

    def __init__(self, space: Space, points: Array, smallest_unit: float) -> None:
        self.power, self.allows_gaps = space.power, space.allows_gaps
        used = ~space.categorical & (space.stretch > 0)
        self.columns = slice(None) if used.all() else np.flatnonzero(used)
        self.count = int(used.sum())
        self.rounding = (self.count + 8) * ROUNDING  # of a sum over the columns

        # Rounding errors grow with the numbers, so center them and bring them near 1. Both are
        # skipped where they would change little, since each costs a pass over the table.
        sample = np.sort(points[:: 1 + len(points) // 64, self.columns], axis=0)
        center, stretch = np.nan_to_num(sample[len(sample) // 2]), space.stretch[used]
        sizes = np.nan_to_num(np.abs(sample - center) * stretch)
        spread = np.median(sizes.sum(axis=1))
        self.center = center if np.abs(center) @ stretch > 3 * spread else None
        self.unit = max(sizes.max(initial=0), smallest_unit)
        self.unit = 1 if 1e-2 < self.unit < 1e6 or self.unit == 0 else self.unit
        self.stretch = stretch / self.unit
        self.is_stretched = bool((self.stretch != 1).any())
        self.gap_costs = (self.stretch * space.spans[used]) ** min(self.power, 2)

        self.points = np.empty((len(points), self.count + 2), dtype=np.float32)

        def convert(rows: Array) -> tuple[Array, Array]:
            part = slice(rows[0], rows[-1] + 1)
            return self._convert(points[part], self.points[part])

        parts = in_parallel(
            convert, np.arange(len(points)), 1 + 16 * BLOCK // points.shape[1], points.size
        )
        self.gaps, squares = map(np.concatenate, zip(*parts, strict=True))
        self.overflows = not squares.max() < TOO_LARGE
        # The longest point bounds the rounding error. Only with far outliers is that too loose.
        self.longest = float(np.sqrt(squares.max()))
        typical = np.median(squares[:: 1 + len(points) // 64])
        self.is_compact = self.power == 2 and self.longest**2 < 8 * typical
        self.fraction = 16 * ROUNDING if self.is_compact else 4 * self.rounding
        self.gappy = np.flatnonzero(self.gaps.any(axis=0))
        if self.power == 2:
            self.points[:, -2], self.points[:, -1] = squares / -2, 1
            if len(self.gappy):
                self.points = np.hstack([self.points, self.gaps[:, self.gappy]])
        else:
            self.points = np.ascontiguousarray(self.points[:, :-2].T)
            self.points[self.gappy] = np.where(
                self.gaps.T[self.gappy], np.nan, self.points[self.gappy]
            )

    @np.errstate(over="ignore")
    def _convert(self, rows: Array, out: Array) -> tuple[Array, Array]:
        """Write the rows to `out`, gaps as 0. Return the gaps, and the squared lengths."""
        numbers, out = rows[:, self.columns], out[:, : self.count]
        if self.center is not None:
            numbers = numbers - self.center
        out[:] = numbers * self.stretch if self.is_stretched else numbers
        gaps = np.zeros((len(out), 0), dtype=bool)
        if self.allows_gaps:
            out[gaps := np.isnan(out)] = 0
        return gaps, np.einsum("ij,ij->i", out, out)

    def fill(self, table: Array, queries: Array) -> Array:
        """Write the estimates into `table`, and return each query's error."""
        at = np.empty((len(queries), self.count + 2 + len(self.gappy)), dtype=np.float32)
        gaps, squares = self._convert(queries, at)
        hopeless = (squares > TOO_LARGE) | self.overflows
        if hopeless.all():
            table[:] = 0
        else:
            at[hopeless] = squares[hopeless] = 0
            if self.power == 2:
                self._products(table, at, gaps, squares)
            else:
                self._differences(table, at, gaps)
        return np.where(hopeless, np.inf, self._error(squares.astype(float), gaps))

    def _error(self, squares: Array, gaps: Array) -> Array:
        """The worst that rounding can do to an estimate, besides `fraction` of the estimate."""
        if self.is_compact:
            terms = (np.sqrt(squares) + self.longest) ** 2 + self.longest**2
            if len(self.gappy) or gaps.any():
                terms += 2 * squares + self.gap_costs.sum()
            return self.rounding * terms + 1e-15
        # Points that matter are near the query, so its length bounds theirs.
        if self.power == 2:
            return 16 * self.rounding * squares + 1e-15
        underflow = 1e-15 if self.power in (1, np.inf) else 1e-33 ** (1 / self.power)
        return 8 * ROUNDING * np.sqrt(self.count * squares) + underflow

    def _products(self, table: Array, at: Array, gaps: Array, squares: Array) -> None:
        """(q - x)² is q² - 2qx + x², so one matrix product does nearly all the work."""
        count = self.count
        rows = np.flatnonzero(gaps.any(axis=1))
        if len(self.gappy):
            # Where a point has a gap, it was stored as 0: take back q², and charge for the gap.
            at[:, count + 2 :] = ((self.gap_costs - at[:, :count] ** 2) * ~gaps)[:, self.gappy] / -2
        at[:, count], at[:, count + 1] = 1, squares / -2
        at *= -2
        np.matmul(at, self.points.T, out=table)
        if len(rows):
            # Where a query has a gap, leave that column out of the points' squares, and charge.
            at[rows, count] = 0
            at[rows, count + 1] += gaps[rows] @ self.gap_costs
            rest = (~gaps[rows]).astype(np.float32)
            table[rows] = at[rows] @ self.points.T + rest @ (self.points[:, :count] ** 2).T

    @np.errstate(over="ignore")
    def _differences(self, table: Array, at: Array, gaps: Array) -> None:
        combine = np.maximum if self.power == np.inf else np.add
        is_raised = self.power not in (1, np.inf)
        at[np.nonzero(gaps)] = np.nan
        gappy = {*self.gappy, *np.flatnonzero(gaps.any(axis=0))}
        table[:] = 0
        for rows in blocks(len(table), table.shape[1], 2 * BLOCK):
            part = table[rows]
            delta = np.empty(part.shape, dtype=np.float32)
            for j, column in enumerate(self.points):
                np.abs(np.subtract(at[rows, j, None], column, out=delta), out=delta)
                if j in gappy:
                    delta[np.isnan(delta)] = self.gap_costs[j]
                combine(part, delta**self.power if is_raised else delta, out=part)
            if is_raised:
                part **= 1 / self.power  # the error bound is for the distance, not for its power
