"""Predict a number from the k nearest rows: by their weighted mean, or by a line through them."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from knnlab import kernels
from knnlab.explorers import controls
from knnlab.explorers.curve_frame import CurveExplorer, MeasuredPoints, Truth
from knnlab.explorers.labeled_points import MOST_ROWS
from knnlab.local_line import local_line as line_heights
from knnlab.plots import regression
from knnlab.plots.style import INK
from knnlab.predictors import KNNRegressor
from knnlab.settings import checked_k

TRICUBES = {"tricube, diameter": "diameter", "tricube, k-th distance": "kth"}
WEIGHTS = {"equal": "uniform", "1 / d": "inverse", **TRICUBES}
LINE_STYLE = {"color": INK, "linewidth": 1.3, "zorder": 3}


def weighted_neighbors(
    X: Any, y: Any, k: int = 3, *, query: float | None = None, truth: Truth | None = None
) -> CurveExplorer:
    """Drag a query along the one column of X, and see its k neighbors' weights and their mean.

    `truth` is a function from an array of x to the noise-free targets, where those are known.
    The controls are `k` and `weights`: "uniform", "inverse", or the tricube's "diameter" or "kth".
    """
    alt = "Points, a curve of predictions, and below them a stem for each neighbor's weight."
    return WeightedMean(MeasuredPoints(X, y), k, WEIGHTS, query, truth, alt)


def local_line(
    X: Any, y: Any, k: int = 4, *, query: float | None = None, truth: Truth | None = None
) -> CurveExplorer:
    """Slide a weighted line along the one column of X, and beyond both of its ends.

    `truth` is a function from an array of x to the noise-free targets, where those are known.
    The controls are `k` and `weights`: the tricube's "diameter" or "kth", or "uniform".
    """
    alt = "Points, a straight line through the query's neighbors, and below them their weights."
    return LocalLine(MeasuredPoints(X, y), k, TRICUBES | {"equal": "uniform"}, query, truth, alt)


def stops_for_k(k: int, row_count: int) -> list[int]:
    """Every k up to 20, and ever larger steps from there to all the rows."""
    larger = np.geomspace(min(20, row_count), row_count, 16).round().astype(int).tolist()
    return sorted({*range(1, min(20, row_count)), *larger, k})


class NeighborCurve(CurveExplorer):
    def __init__(
        self,
        data: MeasuredPoints,
        k: int,
        weights: dict[str, str],
        query: float | None,
        truth: Truth | None,
        alt: str,
    ) -> None:
        k = min(checked_k(k, MOST_ROWS), len(data.x))
        slider = controls.slider("k", stops_for_k(k, len(data.x)), k)
        menu = controls.choice("Weights", weights)
        super().__init__(data, query, truth, alt, k=slider, weights=menu)

    def settings(self) -> dict[str, Any]:
        if self["weights"] in TRICUBES.values():
            return {"k": self["k"], "weights": "tricube", "bandwidth": self["weights"]}
        return {"k": self["k"], "weights": self["weights"]}

    def draw_stems(self, voters: pd.DataFrame) -> str:
        """Draw the weights, and say what is unusual about them."""
        x, weights = voters["x"].to_numpy(), voters["weight"].to_numpy()
        note = ""
        if self["weights"] == "inverse":
            weights, note = weights / weights.max(), " The tallest stem is drawn as 1."
        elif self["weights"] in TRICUBES.values():
            distances, with_query = voters["distance"].to_numpy(), np.append(x, self.query[0])
            d_max = distances.max() if self["weights"] == "kth" else np.ptp(with_query)
            if d_max > 0:
                self.draw_kernel(kernels.tricube, d_max)
                if not kernels.tricube(distances, d_max).any():
                    note = " The tricube gives every neighbor 0 here, so they count equally."
        regression.weight_stems(self.bottom, x, weights)
        if len(x) > self["k"]:
            note += f" Several are equally far away, so {len(x)} count instead of {self['k']}."
        return note


class WeightedMean(NeighborCurve):
    def draw_weights(self, model: KNNRegressor, voters: pd.DataFrame) -> str:
        shares = (voters["weight"] / voters["weight"].sum()).to_numpy()
        if len(shares) == 1:
            who = "The nearest row decides alone."
        elif len(shares) <= 5:
            who = f"The neighbors' shares, nearest first: {', '.join(f'{s:.0%}' for s in shares)}."
        else:
            who = f"The nearest of {len(shares)} neighbors has a share of {shares[0]:.0%}."
        return f"{who} {self._jumps(model)}{self.draw_stems(voters)}"

    def _jumps(self, model: KNNRegressor) -> str:
        largest = self.largest_jump(model)
        if largest <= 1e-5 * np.ptp(self.heights):
            return "The curve has no jumps."
        return f"The curve's largest jump is {float(f'{largest:.2g}'):g}."

    def _largest_jump(self, model: KNNRegressor) -> float:
        """The neighbors change halfway between a row and the k-th row after it. Look both ways."""
        x, k, step = self.data.x, self["k"], 1e-8 * self.data.span
        if k == len(x):
            return 0
        changes = (x[:-k, None] + x[k:, None]) / 2
        return float(np.abs(model.predict(changes + step) - model.predict(changes - step)).max())

    def start(self) -> None:
        super().start()
        self.largest_jump = lru_cache(maxsize=64)(self._largest_jump)


class LocalLine(NeighborCurve):
    curves = {"local line's prediction": {"degree": 1}, "weighted mean": {"degree": 0}}
    other_keys = {"line at the query": LINE_STYLE}
    margin = 0.2

    def draw_weights(self, model: KNNRegressor, voters: pd.DataFrame) -> str:
        x, y, weights = (voters[name].to_numpy() for name in ("x", "target", "weight"))
        reach = np.append(x, self.query[0])
        ends = np.array([reach.min(), reach.max()]) + np.array([-0.04, 0.04]) * self.data.span
        twice = np.ones((2, 1))
        heights = line_heights(
            ends[:, None], (twice * x)[:, None], twice * y, twice * weights, twice[0]
        )
        regression.curve(self.top, ends, heights, LINE_STYLE)
        if np.ptp(x[weights > 0]) == 0:
            slope = "A slope needs weight in two places, so the line is level."
        else:
            slope = f"The line's slope is {np.diff(heights)[0] / np.diff(ends)[0]:z.3g}."
        mean = self.in_y(np.average(y, weights=weights))
        return f"{slope} The weighted mean would say {mean}.{self.draw_stems(voters)}"
