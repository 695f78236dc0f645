"""What the explorers share that predict a number from the k nearest rows."""

from typing import Any

import numpy as np
from traitlets import dlink

from knnlab import kernels
from knnlab.core.settings import checked_k
from knnlab.explorers import controls, stops
from knnlab.explorers.checks import check_offered
from knnlab.explorers.curve_frame import CurveExplorer, MeasuredPoints, Truth, Voters
from knnlab.plots import regression

WEIGHTS = {"equal": "uniform", "1 / d": "inverse", "tricube": "tricube"}
D_MAX = {"diameter": "diameter", "k-th distance": "kth"}
LARGEST_K = 200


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
        ks, k = stops.for_k(checked_k(k, len(data.x)), LARGEST_K, len(data.x))
        super().__init__(
            data,
            query,
            truth,
            k=controls.slider("k", ks, k, between=int),
            weights=controls.choice("Weights", WEIGHTS, weights),
            bandwidth=controls.choice("d max", D_MAX, bandwidth),
        )
        source, target = (
            (self.controls["weights"], "value"),
            (self.controls["bandwidth"], "disabled"),
        )
        dlink(source, target, lambda chosen: chosen != "tricube")

    def settings(self) -> dict[str, Any]:
        return {name: self[name] for name in self.controls}

    def draw_stems(self, voters: Voters) -> str:
        """Draw the weights, and say what is unusual about them."""
        x, weights = voters.x, voters.weights
        note = ""
        if self["weights"] == "inverse":
            weights, note = weights / weights.max(), " The tallest stem is drawn as 1."
        elif self["weights"] == "tricube":
            distances, with_query = voters.distances, np.append(x, self.query[0])
            d_max = distances.max() if self["bandwidth"] == "kth" else np.ptp(with_query)
            if d_max > 0:
                self.draw_kernel(kernels.tricube, d_max)
                if not kernels.tricube(distances, d_max).any():
                    note = " The tricube gives every neighbor 0 here, so equal weights are used."
        regression.weight_stems(self.bottom, x, weights, len(self.data.x))
        if len(x) > self["k"]:
            note += f" Several are equally far away, so {len(x)} count instead of {self['k']}."
        return note
