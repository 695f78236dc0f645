"""Put a wrong value in one test row, and watch it change the predictions for the others."""

from collections.abc import Hashable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from sklearn.preprocessing import MinMaxScaler

from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.checks import numeric_columns
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import plane
from knnlab.plots.labels import Labels
from knnlab.plots.picture import panels
from knnlab.plots.style import INK, MUTED, shortened
from knnlab.predictors import KNNClassifier

FACTORS = (1, 1.5, 2, 3, 4, 5, 7, 10)
TITLES = ("Split first: ranges of the training rows", "Normalize first: ranges of all rows")


class Outcome(NamedTuple):
    """What 1-NN does after one way of normalizing."""

    ranges: Array  # a row of minimums and a row of maximums
    regions: Array
    predicted: Array  # for the test rows other than the star


def leak(train_X: Any, train_y: Any, test_X: Any) -> Explorer:
    """Compare 1-NN normalized by the training rows with 1-NN normalized by all the rows.

    Both tables have the same two numeric columns. A slider multiplies one value of the first
    test row, and the picture shows what is then predicted for the other test rows.
    """
    training = LabeledPoints(train_X, train_y)
    columns, test = numeric_columns(test_X, 2, fewest_rows=2)
    if columns.names != (names := list(training.frame.columns)):
        raise ValueError(f"test_X has the columns {columns.names}. Give it train_X's: {names}.")
    return TwoOrders(training, test)


class TwoOrders(Explorer):
    def __init__(self, training: LabeledPoints, test: Array) -> None:
        self.training, self.star, self.others = training, test[0], test[1:]
        self.shown = pd.DataFrame([*training.xy, *self.others], columns=training.frame.columns)
        self.box, self.grid = plane.limits(self.shown), plane.grid(self.shown).to_numpy()
        self.proper = self._normalized_by(training.xy)
        self.leaky = cache(self._normalized_first)
        axes = panels(2, 3, size=(820, 410), height_ratios=[6, 1, 1], sharey="row")
        self.maps = axes[:2]
        self.rulers = axes[2::2], axes[3::2]  # under each map, one for each column
        names = {name: column for column, name in enumerate(training.frame.columns)}
        super().__init__(
            axes[0],
            alt="Two maps of the predictions for test rows, each above the ranges that it uses.",
            column=controls.choice("The star's", names, 1),
            factor=controls.slider("is multiplied by", FACTORS, 1, between=float),
        )

    def scene_key(self) -> Hashable:
        return self["column"]

    def draw_scene(self) -> None:
        column = self["column"]
        reach = np.vstack([self.shown, self.star, self._star(column, FACTORS[-1])])
        for ax, rulers, title in zip(self.maps, self.rulers, TITLES, strict=True):
            plane.set_up(ax, self.shown, equal=False)
            ax.set_title(title)
            for ruler, ends in zip(rulers, plane.limits(reach).T, strict=True):
                ruler.set(xlim=ends, ylim=(-0.8, 2.2))
                ruler.set_axis_off()
        self.maps[1].set_ylabel("")
        plane.class_legend(self.maps[0], list(self.training.classes))

    def draw(self) -> str:
        column, factor = self["column"], self["factor"]
        star, names = self._star(column, factor), self.shown.columns
        leaky = self.leaky(column, factor)
        changed = leaky.predicted != self.proper.predicted
        is_wider = (leaky.ranges != self.proper.ranges).any(axis=0)
        circle: dict[str, Any] = {"marker": "o", "markersize": 13, "markerfacecolor": "none"}
        for ax, rulers, outcome in zip(self.maps, self.rulers, (self.proper, leaky), strict=True):
            plane.shade(ax, self.box, outcome.regions)
            plane.points(ax, self.others, outcome.predicted, 6)
            ax.add_artist(Line2D(*self.others[changed].T, linestyle="", color=INK, **circle))
            for j, ruler in enumerate(rulers):
                draw_range(ruler, names[j], outcome.ranges[:, j], bold=bool(is_wider[j]))
                plane.query_mark(ruler, (star[j], 0))
        cause = "Both maps use the same ranges."
        if is_wider.any():
            widened = " and of ".join(map(str, names[is_wider]))
            cause = f"The test rows widen the range of {widened}."
        return (
            f"The star's {names[column]} is {star[column]:,g}. The two maps disagree on "
            f"{changed.sum()} of the other {len(changed)} test rows (circled). {cause}"
        )

    def _star(self, column: int, factor: float) -> Array:
        """The first test row, with one of its values multiplied."""
        return self.star * np.where(np.arange(2) == column, factor, 1)

    def _normalized_first(self, column: int, factor: float) -> Outcome:
        return self._normalized_by(np.vstack([self.shown, self._star(column, factor)]))

    def _normalized_by(self, rows: Array) -> Outcome:
        scaler = MinMaxScaler().fit(rows)
        model = KNNClassifier(1, metric="euclidean")
        model.fit(scaler.transform(self.training.xy), self.training.labels)
        regions, said = (model.predict(scaler.transform(xy)) for xy in (self.grid, self.others))
        return Outcome(np.array([scaler.data_min_, scaler.data_max_]), regions, said)


def draw_range(ax: Axes, name: str, ends: Array, bold: bool) -> None:
    low, high = ends
    ax.add_artist(Line2D([low, high], [0, 0], color=MUTED, linewidth=7, solid_capstyle="butt"))
    text = f"{shortened(name, 24)}: {low:,g} to {high:,g}"
    ax.add_artist(Labels((ax.get_xlim()[0], 1.7), [text], bold=bold, centered=False))
