"""Predict a number by a weighted line through the k nearest rows."""

from functools import cached_property
from typing import Any

import numpy as np

from knnlab.core.local_line import local_line as line_heights
from knnlab.core.table import Array
from knnlab.explorers.curve_frame import CurveExplorer, MeasuredPoints, Truth, Voters
from knnlab.explorers.neighbor_curve_frame import NeighborCurve
from knnlab.plots import plane, regression
from knnlab.plots.style import INK
from knnlab.predictors import KNNRegressor

LINE_STYLE = {"color": INK, "linewidth": 1.3, "zorder": 3}
STAR_ROOM = 0.03  # between the star and the edge, as a share of the vertical axis
LEAST_GROWTH = 0.15  # of that axis, as a share of its first length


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


class LocalLine(NeighborCurve):
    picture = "Points, a straight line through the query's neighbors, and below them their weights."
    curves = {"local regression": {"degree": 1}, "weighted mean": {"degree": 0}}
    other_keys = {"line at the query": LINE_STYLE}
    margin = 0.2

    @cached_property
    def first_heights(self) -> Array:
        """The ends of the vertical axis in the first picture."""
        truth = [] if self.truth is None else self.truth(self.along)
        return plane.limits(np.concatenate([self.data.y, truth, [self._prediction()]]))

    def scene_key(self) -> tuple[float, float]:
        """The ends of the vertical axis. It grows in steps, so that it seldom changes.

        Unlike a mean, a line can predict a value far beyond every target.
        """
        low, high = self.first_heights
        prediction = self._prediction()
        room = STAR_ROOM * np.ptp([low, high, prediction])
        below = _growth(low - (prediction - room), high - low)
        above = _growth((prediction + room) - high, high - low)
        return low - below, high + above

    def draw_scene(self) -> None:
        super().draw_scene()
        self.heights = np.array(self.scene_key())
        self.top.set_ylim(*self.heights)

    def _prediction(self) -> float:
        model, _ = self._fits()[0]
        _, height = self.polled(model, self.query[0])
        return height

    def draw_weights(self, model: KNNRegressor, voters: Voters) -> str:
        x, y, weights = voters.x, voters.y, voters.weights
        reach, overhang = np.append(x, self.query[0]), 0.04 * self.data.span
        ends = np.array([reach.min() - overhang, reach.max() + overhang])
        # The estimator's own fit, asked for its height at both ends with the same neighbors.
        heights = line_heights(
            at=ends[:, None],
            x=np.tile(x, (1, 2)),
            y=np.tile(y, 2),
            weights=np.tile(weights, 2),
            lengths=np.full(2, len(x)),
            stretch=np.ones(1),
        )
        regression.curve(self.top, ends, heights, LINE_STYLE)
        if np.ptp(x[weights > 0]) == 0:
            slope = "A slope needs weight in two places, so the line is level."
        else:
            slope = f"The line's slope is {np.diff(heights)[0] / np.diff(ends)[0]:z.3g}."
        mean = self.in_y(np.average(y, weights=weights))
        return f"{slope} The weighted mean would say {mean}.{self.draw_stems(voters)}"


def _growth(needed: float, span: float) -> float:
    """How much to add to an axis: nothing, or what is needed, rounded up to a power of 2."""
    if needed > 0:
        at_least = max(needed, LEAST_GROWTH * span)
        return 2 ** np.ceil(np.log2(at_least))
    return 0
