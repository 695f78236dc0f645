"""Drag a threshold across the vote shares, and watch precision and recall."""

from functools import cache, partial
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from sklearn.model_selection import cross_val_predict

from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.checks import check_offered
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import regression
from knnlab.plots.labels import Labels
from knnlab.plots.picture import legend_above, panels
from knnlab.plots.style import INK, MUTED, color, literal
from knnlab.predictors import KNNClassifier
from knnlab.shares import percent

KS = (1, 5, 10, 20)
FOLDS = 10
THRESHOLDS = np.arange(101) / 100
ENDS = (-0.06, 1.06)
LOOKS: dict[str, dict[str, Any]] = {
    "recall": {"color": color(4), "linewidth": 1.8},
    "precision": {"color": color(2), "linewidth": 1.8, "linestyle": "--"},
}


def threshold(X: Any, y: Any, wanted: Any) -> Explorer:
    """Raise an alarm where the class `wanted` gets at least a given share of the votes.

    X has two numeric columns. Each row's votes come from the other folds of ten.
    """
    data = LabeledPoints(X, y, fewest_rows=2 * KS[-1])
    check_offered("wanted", wanted, data.classes.tolist())
    is_wanted = data.classes[data.labels] == wanted
    if min(is_wanted.sum(), (~is_wanted).sum()) < FOLDS:
        raise ValueError(
            f"This explorer needs {FOLDS} rows of the class {wanted!r} and {FOLDS} other rows, but "
            f"y has {is_wanted.sum()} and {(~is_wanted).sum()}. Add rows, or choose another class."
        )
    return Alarms(data, is_wanted, str(wanted))


class Alarms(Explorer):
    def __init__(self, data: LabeledPoints, is_wanted: Array, name: str) -> None:
        self.is_wanted, self.name = is_wanted, name
        others = np.unique(data.classes[data.labels][~is_wanted])
        self.other_name = str(others[0]) if len(others) == 1 else "others"
        self.shares = cache(partial(self._held_out_shares, data))
        for k in KS:  # The results are kept, so that the slider need not wait.
            self.shares(k)
        self.votes, self.chart = panels(2, size=(820, 340), width_ratios=[5, 3])
        super().__init__(
            self.votes,
            alt="Rows counted by their vote share, a threshold, and precision and recall.",
            pointers=[self.votes, self.chart],
            k=controls.slider("k", KS, 5, between=int),
        )

    def _held_out_shares(self, data: LabeledPoints, k: int) -> Array:
        model = KNNClassifier(k, **data.settings)
        shares = cross_val_predict(model, data.xy, self.is_wanted, cv=FOLDS, method="predict_proba")
        return shares[:, 1]

    def start(self) -> None:
        self.query = np.array([0.5, 0.5])

    def snapped(self, point: Any) -> Array:
        return np.array([np.clip(point[0], 0, 1).round(2), 0.5])

    def draw_scene(self) -> None:
        self.votes.set(xlim=ENDS, ylim=(-1.45, 1.45))
        self.votes.set_xlabel(f"share of the votes for {literal(self.name, 20)}")
        names = [f"truly\n{literal(name, 12)}" for name in (self.name, self.other_name)]
        self.votes.set_yticks([0.6, -0.6], names)
        self.votes.tick_params(axis="y", length=0)
        self.votes.axhline(0, color=MUTED, linewidth=0.8)
        self.chart.set(xlim=ENDS, ylim=(0, 1.04), xlabel="threshold")
        self.chart.yaxis.set_major_formatter(PercentFormatter(1))
        legend_above(self.chart, [Line2D([], [], **look) for look in LOOKS.values()], list(LOOKS))

    def draw(self) -> str:
        shares, limit = self.shares(self["k"]), self.query[0]
        alarms = shares >= THRESHOLDS[:, None]  # a row per threshold
        found, raised = alarms[:, self.is_wanted].sum(axis=1), alarms.sum(axis=1)
        wanted, now = self.is_wanted.sum(), round(limit * 100)
        scores = {"recall": found / wanted, "precision": found / np.where(raised, raised, np.nan)}

        for name, score in scores.items():
            line = Line2D(THRESHOLDS, score, marker="o", markevery=[now], **LOOKS[name])
            self.chart.add_artist(line)
        regression.query_line(self.chart, limit)
        self._draw_bars(shares, limit)
        self._draw_threshold(limit, found[now], raised[now] - found[now])
        recall = percent(scores["recall"][now], 1)
        precision = percent(scores["precision"][now], 1) if raised[now] else "not defined"
        return (
            f"Threshold {limit:.2f}. Recall: {found[now]} of the {wanted} {self.name} rows are "
            f"found, {recall}. Precision: {found[now]} of the {raised[now]} "
            f"alarms are right, {precision}."
        )

    def _draw_bars(self, shares: Array, limit: float) -> None:
        """The wanted rows stand on the middle line, and the others hang below it."""
        groups = [
            np.unique(shares[rows], return_counts=True)
            for rows in (self.is_wanted, ~self.is_wanted)
        ]
        tallest = max(counts.max() for _, counts in groups)
        for (places, counts), side, fill in zip(groups, (1, -1), (color(1), color(0)), strict=True):
            ends = side * counts / tallest
            boxes = [
                np.array([(x - 0.015, 0), (x - 0.015, end), (x + 0.015, end), (x + 0.015, 0)])
                for x, end in zip(places, ends, strict=True)
            ]
            fills = [(fill, 1 if x >= limit else 0.45) for x in places]
            self.votes.add_artist(PolyCollection(boxes, facecolors=fills))
            self.votes.add_artist(Labels(np.column_stack([places, ends + side * 0.09]), counts))

    def _draw_threshold(self, limit: float, found: int, false_alarms: int) -> None:
        regression.bands(self.votes, np.array([limit, ENDS[1]]), np.ones(2))
        handle: dict[str, Any] = {"marker": "o", "markevery": [1], "markersize": 10, "mfc": "white"}
        self.votes.add_artist(Line2D([limit] * 3, [-1.2, 0, 1.2], color=INK, zorder=3, **handle))
        counts = {
            "missed": self.is_wanted.sum() - found,
            "found": found,
            "cleared": (~self.is_wanted).sum() - false_alarms,
            "false alarms": false_alarms,
        }
        corners = [(ENDS[0], 1.33), (0.8, 1.33), (ENDS[0], -1.33), (0.7, -1.33)]
        texts = [f"{name}: {count}" for name, count in counts.items()]
        self.votes.add_artist(Labels(corners, texts, bold=True, centered=False))
