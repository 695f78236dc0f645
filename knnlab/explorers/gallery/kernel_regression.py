"""Predict a number from every row, each weighed by a kernel of fixed width."""

from numbers import Real
from typing import Any

import numpy as np

from knnlab.core.table import Array
from knnlab.core.weighting import KERNELS
from knnlab.explorers import controls, stops
from knnlab.explorers.checks import check_offered
from knnlab.explorers.curve_frame import CurveExplorer, MeasuredPoints, Truth, Voters
from knnlab.plots import regression
from knnlab.predictors import KNNRegressor

ROUND_NUMBERS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


def kernel_regression(
    X: Any,
    y: Any,
    bandwidth: float | None = None,
    *,
    kernel: str = "gaussian",
    query: float | None = None,
    truth: Truth | None = None,
) -> CurveExplorer:
    """Choose a kernel and its bandwidth, and drag it along the one column of X.

    The bandwidth is in the column's units, and starts near a twentieth of its range.
    `truth` is a function from an array of x to the noise-free targets, where those are known.
    The controls are `kernel` and `bandwidth`.
    """
    check_offered("kernel", kernel, KERNELS)
    if not (bandwidth is None or (isinstance(bandwidth, Real) and 0 < float(bandwidth) < np.inf)):
        raise ValueError(f"bandwidth={bandwidth!r} is not a width. Use a finite number above 0.")
    return KernelCurve(MeasuredPoints(X, y), kernel, bandwidth, query, truth)


class KernelCurve(CurveExplorer):
    picture = "Points, a curve of predictions, and below them the kernel centered on the query."

    def __init__(
        self,
        data: MeasuredPoints,
        kernel: str,
        bandwidth: float | None,
        query: float | None,
        truth: Truth | None,
    ) -> None:
        widths = stops.round_numbers(ROUND_NUMBERS, data.span / 500, 2 * data.span)
        first = float(bandwidth or min(widths, key=lambda width: abs(width - data.span / 20)))
        widths = sorted({*widths, first})
        super().__init__(
            data,
            query,
            truth,
            bandwidth=controls.slider("Bandwidth h", widths, first, width=280, between=float),
            kernel=controls.choice("Kernel", KERNELS.keys(), kernel),
        )

    def settings(self) -> dict[str, Any]:
        return {"k": None, "weights": self["kernel"], "bandwidth": self["bandwidth"]}

    def draw_weights(self, model: KNNRegressor, voters: Voters) -> str:
        kernel, h = KERNELS[self["kernel"]], self["bandwidth"]
        weights = kernel(voters.distances, h)
        seen = weights > 0.002
        self.draw_kernel(kernel, h)
        x = voters.x
        regression.weight_stems(self.bottom, x[seen], weights[seen], len(x))
        if self["kernel"] == "gaussian":
            shares = np.cumsum(voters.weights) / voters.weights.sum()
            count = np.searchsorted(shares, 0.95) + 1
            nearest = "row holds" if count == 1 else f"{count} hold"
            return f"Every row counts, but the nearest {nearest} at least 95% of the weight."
        empty = kernel(self._distances_to_nearest_row(), h) == 0
        shaded = " Windows are empty in the gray stretches." if empty.any() else ""
        if shaded:
            regression.bands(self.top, self.along, empty)
        if not weights.any():
            return f"This window is empty, so the nearest row is used.{shaded}"
        return f"The window holds {np.count_nonzero(weights)} of {len(weights)} rows.{shaded}"

    def _distances_to_nearest_row(self) -> Array:
        x = self.data.x
        after = np.searchsorted(x, self.along).clip(1, len(x) - 1)
        return np.minimum(np.abs(self.along - x[after - 1]), np.abs(self.along - x[after]))
