"""Predict a number from the k nearest rows: by their weighted mean, or by a line through them."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from knnlab import kernels
from knnlab.explorers import controls
from knnlab.explorers.curve_frame import CurveExplorer, MeasuredPoints, Truth, check_offered
from knnlab.local_line import local_line as line_heights
from knnlab.plots import regression
from knnlab.plots.style import INK
from knnlab.predictors import KNNRegressor
from knnlab.settings import checked_k

WEIGHTS = {"equal": "uniform", "1 / d": "inverse", "tricube": "tricube"}
D_MAX = {"diameter": "diameter", "k-th distance": "kth"}
LARGEST_K = 200
LINE_STYLE = {"color": INK, "linewidth": 1.3, "zorder": 3}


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


def local_line(
    X: Any,
    y: Any,
    k: int = 4,
    *,
    bandwidth: str = "diameter",
    query: float | None = None,
    truth: Truth | None = None,
) -> CurveExplorer:
    """Slide a tricube-weighted line along the one column of X, and beyond both of its ends.

    `bandwidth` is the tricube's d_max: "diameter", or "kth" as in LOWESS. `truth` and the
    controls are those of `weighted_neighbors`.
    """
    return LocalLine(MeasuredPoints(X, y), k, "tricube", bandwidth, query, truth)


def stops_for_k(k: int, row_count: int) -> list[int]:
    """Every k up to 24, and ever larger steps from there."""
    last = min(row_count, LARGEST_K)
    larger = np.geomspace(min(25, last), last, 12).round().astype(int).tolist()
    return sorted({*range(1, min(25, last)), *larger, k})


class NeighborCurve(CurveExplorer):
    def __init__(
        self,
        data: MeasuredPoints,
        k: int,
        weights: str,
        bandwidth: str,
        query: float | None,
        truth: Truth | None,
    ) -> None:
        check_offered("weights", weights, WEIGHTS.values())
        check_offered("bandwidth", bandwidth, D_MAX.values())
        k = checked_k(k, len(data.x))
        super().__init__(
            data,
            query,
            truth,
            k=controls.slider("k", stops_for_k(k, len(data.x)), k),
            weights=controls.choice("Weights", WEIGHTS, weights),
            bandwidth=controls.choice("d max", D_MAX, bandwidth),
        )

    def settings(self) -> dict[str, Any]:
        return {name: self[name] for name in self.controls}

    def draw_stems(self, voters: pd.DataFrame) -> str:
        """Draw the weights, and say what is unusual about them."""
        x, weights = voters["x"].to_numpy(), voters["weight"].to_numpy()
        self.controls["bandwidth"].disabled = self["weights"] != "tricube"
        note = ""
        if self["weights"] == "inverse":
            weights, note = weights / weights.max(), " The tallest stem is drawn as 1."
        elif self["weights"] == "tricube":
            distances, with_query = voters["distance"].to_numpy(), np.append(x, self.query[0])
            d_max = distances.max() if self["bandwidth"] == "kth" else np.ptp(with_query)
            if d_max > 0:
                self.draw_kernel(kernels.tricube, d_max)
                if not kernels.tricube(distances, d_max).any():
                    note = " The tricube gives every neighbor 0 here, so equal weights stand in."
        regression.weight_stems(self.bottom, x, weights, len(self.data.x))
        if len(x) > self["k"]:
            note += f" Several are equally far away, so {len(x)} count instead of {self['k']}."
        return note


class WeightedMean(NeighborCurve):
    picture = "Points, a curve of predictions, and below them a stem for each neighbor's weight."

    def start(self) -> None:
        super().start()
        self.largest_jump = lru_cache(maxsize=64)(self._largest_jump)

    def draw_weights(self, model: KNNRegressor, voters: pd.DataFrame) -> str:
        shares = (voters["weight"] / voters["weight"].sum()).to_numpy()
        if len(shares) == 1:
            who = "The nearest row decides alone."
        elif len(shares) <= 5:
            who = f"The neighbors' shares, nearest first: {', '.join(f'{s:.0%}' for s in shares)}."
        else:
            who = f"The nearest of {len(shares)} neighbors has a share of {shares[0]:.0%}."
        jump = self.largest_jump(model)
        if jump <= 1e-5 * np.ptp(self.heights):
            jumps = "The curve has no jumps."
        else:
            jumps = f"The curve's largest jump is {float(f'{jump:.2g}'):g}."
        return f"{who} {jumps}{self.draw_stems(voters)}"

    def _largest_jump(self, model: KNNRegressor) -> float:
        """Compare both sides of each place where the nearest row, or the k-th, changes."""
        x, k, step = self.data.x, self["k"], 1e-8 * self.data.span
        places = np.union1d(x[:-1] + x[1:], x[:-k] + x[k:])[:, None] / 2
        return float(np.abs(model.predict(places + step) - model.predict(places - step)).max())


class LocalLine(NeighborCurve):
    picture = "Points, a straight line through the query's neighbors, and below them their weights."
    curves = {"local regression": {"degree": 1}, "weighted mean": {"degree": 0}}
    other_keys = {"line at the query": LINE_STYLE}
    margin = 0.2

    def draw_weights(self, model: KNNRegressor, voters: pd.DataFrame) -> str:
        x, y, weights = (voters[name].to_numpy() for name in ("x", "target", "weight"))
        reach, overhang = np.append(x, self.query[0]), 0.04 * self.data.span
        ends = np.array([reach.min() - overhang, reach.max() + overhang])
        # The estimator's own fit, asked for its height at both ends with the same neighbors.
        both_x, both_y, both_weights = (np.stack([values, values]) for values in (x, y, weights))
        heights = line_heights(ends[:, None], both_x[:, None], both_y, both_weights, np.ones(1))
        regression.curve(self.top, ends, heights, LINE_STYLE)
        if np.ptp(x[weights > 0]) == 0:
            slope = "A slope needs weight in two places, so the line is level."
        else:
            slope = f"The line's slope is {np.diff(heights)[0] / np.diff(ends)[0]:z.3g}."
        mean = self.in_y(np.average(y, weights=weights))
        return f"{slope} The weighted mean would say {mean}.{self.draw_stems(voters)}"
