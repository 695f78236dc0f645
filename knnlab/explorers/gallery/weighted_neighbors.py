"""Predict a number by the weighted mean of the k nearest rows."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from knnlab.explorers.curve_frame import CurveExplorer, MeasuredPoints, Truth, Voters
from knnlab.explorers.neighbor_curve_frame import NeighborCurve
from knnlab.predictors import KNNRegressor
from knnlab.shares import percent


def weighted_neighbors(
    X: Any,
    y: Any,
    k: int = 3,
    *,
    weights: str = "uniform",
    query: float | None = None,
    truth: Truth | None = None,
) -> CurveExplorer:
    """Drag a query along the one column of X, and see its k neighbors' weights and their mean.

    `weights` is "uniform", "inverse" or "tricube". `truth` is a function from an array of x to
    the noise-free targets, where those are known. The controls are `k`, `weights` and
    `bandwidth`, which is the tricube's d_max: "diameter" or "kth".
    """
    return WeightedMean(MeasuredPoints(X, y), k, weights, "diameter", query, truth)


class WeightedMean(NeighborCurve):
    picture = "Points, a curve of predictions, and below them a stem for each neighbor's weight."

    @cached_property
    def largest_jump(self) -> Callable[[KNNRegressor], float]:
        return lru_cache(maxsize=256)(self._largest_jump)

    def prepare(self, **changes: Any) -> None:
        super().prepare(**changes)
        self.largest_jump(self.fitted(**self.settings() | changes)[0])

    def draw_weights(self, model: KNNRegressor, voters: Voters) -> str:
        shares = voters.weights / voters.weights.sum()
        if len(shares) == 1:
            who = "The nearest row decides alone."
        elif len(shares) <= 5:
            who = f"The neighbors' shares, nearest first: {', '.join(percent(s) for s in shares)}."
        else:
            who = f"The nearest of {len(shares)} neighbors has a share of {percent(shares[0])}."
        jump = self.largest_jump(model)
        if jump <= 1e-5 * np.ptp(self.heights):
            jumps = "The curve has no jumps."
        else:
            jumps = f"The curve's largest jump is {float(f'{jump:.2g}'):g}."
        return f"{who} {jumps}{self.draw_stems(voters)}"

    def _largest_jump(self, model: KNNRegressor) -> float:
        """Compare both sides of each place where the nearest row, or the k-th, changes."""
        x, k, step = self.data.x, model.k or 1, 1e-8 * self.data.span
        places = np.union1d(x[:-1] + x[1:], x[:-k] + x[k:])[:, None] / 2
        return float(np.abs(model.predict(places + step) - model.predict(places - step)).max())
