"""Slide k and n, and watch the curves of many samples beside the three parts of their error."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.frame import Explorer
from knnlab.explorers.resampling import KS, PLACES, TRUTH, error_parts, fitted_curves, sample
from knnlab.plots import charts, regression
from knnlab.plots.picture import legend_above, panels
from knnlab.plots.style import FAINT, INK, MUTED, color

SIZES = (30, 100, 300, 1000, 3000)
SHOWN = (1, 2, 3, 5, 10, 20)
PART_COLORS = {"noise": FAINT, "variance": color(5), "squared bias": color(1)}
MEAN_STYLE: dict[str, Any] = {"color": color(4), "linewidth": 2, "zorder": 3}
HIGHEST_ERROR = 0.4


def bias_and_variance() -> Explorer:
    """Fit kNN to 100 samples of `datasets.wave`, and split the error into its three parts."""
    return ManyFits()


class ManyFits(Explorer):
    def __init__(self) -> None:
        for n in SIZES:  # The results are kept, so that the sliders need not wait.
            error_parts(n, KS)
        self.fits, self.chart = panels(2, size=(820, 350), width_ratios=[3, 2])
        super().__init__(
            self.fits,
            alt="Curves fitted to many samples of a wave, and the parts of their error against k.",
            shown=controls.slider("Curves shown", SHOWN, 1, width=160, between=int),
            n=controls.slider("n", SIZES, 100, width=190, between=int),
            k=controls.slider("k", KS, 1, width=230, between=int),
        )

    def draw_scene(self) -> None:
        self.fits.set(xlim=(0, 10), ylim=(-1.1, 4.4), xlabel="x", ylabel="y")
        charts.log_scale(self.chart, "x")
        self.chart.set(xlim=(0.9, KS[-1] * 1.1), ylim=(0, HIGHEST_ERROR))
        self.chart.set(xlabel="k", ylabel="mean squared error", xticks=[1, 3, 10, 30, 100, 300])
        keys = {
            "truth": Line2D([], [], **regression.TRUTH_STYLE),
            "one fit": Line2D([], [], color=color(0), linewidth=1),
            "mean fit": Line2D([], [], **MEAN_STYLE),
            **{name: Patch(color=fill) for name, fill in PART_COLORS.items()},
        }
        legend_above(self.fits, list(keys.values()), list(keys))

    def draw(self) -> str:
        n = self["n"]
        k = min(self["k"], n)
        ks = tuple(sorted({*KS, k}))  # A typed k may lie between the stops.
        parts = error_parts(n, ks)
        self._draw_fits(n, fitted_curves(n, ks)[k])
        self._draw_parts(parts, k)
        terms = " + ".join(f"{name} {part:.3f}" for name, part in parts.loc[k].items())
        limit = f" With {n} rows, k cannot be larger than {n}." if self["k"] > n else ""
        return f"At n = {n} and k = {k}: {terms} ≈ error {parts.loc[k].sum():.3f}.{limit}"

    def _draw_fits(self, n: int, curves: Array) -> None:
        shown = self["shown"]
        if shown == 1:
            X, y = sample(n, seed=0)
            regression.rows(self.fits, X[:, 0], y)
        else:
            regression.curve(self.fits, PLACES, curves.mean(axis=0), MEAN_STYLE)
        lines = [np.column_stack([PLACES, curve]) for curve in curves[:shown]]
        look: dict[str, Any] = {"colors": color(0), "linewidths": 1, "alpha": shown**-0.45}
        self.fits.add_artist(LineCollection(lines, **look))
        regression.curve(self.fits, PLACES, TRUTH, regression.TRUTH_STYLE | {"zorder": 4})

    def _draw_parts(self, parts: pd.DataFrame, k: int) -> None:
        tops = parts.cumsum(axis=1)
        across = np.pad(tops.index.to_numpy(), 1, mode="edge")
        # Each layer reaches down to 0, and the lower ones are painted over it.
        names, fills = zip(*reversed(PART_COLORS.items()), strict=True)
        layers = [np.column_stack([across, np.pad(tops[name].to_numpy(), 1)]) for name in names]
        self.chart.add_artist(PolyCollection(layers, facecolors=fills))
        error = tops.iloc[:, -1]
        self.chart.add_artist(Line2D(tops.index, error.to_numpy(), color=MUTED, linewidth=1))
        regression.query_line(self.chart, k)
        self.chart.add_artist(Line2D([k], [error[k]], color=INK, marker="o"))
