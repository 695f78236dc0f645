"""Slide k, and watch the regions beside the training and validation errors."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from knnlab.core.table import Array
from knnlab.cv import error_of
from knnlab.explorers import controls
from knnlab.explorers.answers import AnswersByK
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import charts, plane
from knnlab.plots.picture import panels
from knnlab.plots.style import FAINT, INK, MUTED
from knnlab.predictors import KNNClassifier
from knnlab.shares import percent

FEWEST_ROWS = 10
MOST_TRAINING_ROWS = 300  # k goes up to all of them, for every cell of the map
CELLS = 8100
MOST_REMEMBERED = 10  # validation curves of earlier samples
LOOKS: dict[str, dict[str, Any]] = {
    "training rows": {"color": MUTED, "linestyle": "--"},
    "validation rows": {"color": INK, "linewidth": 1.8},
    "earlier samples": {"color": FAINT, "linewidth": 1.2, "zorder": 1},
}


def choosing_k(X: Any, y: Any) -> Explorer:
    """Link k to the regions and to the training and validation errors, and resample the rows.

    X has two numeric columns. A random half of each class is stored, up to 300 rows in all,
    and the other rows validate.
    """
    return ErrorByK(LabeledPoints(X, y, FEWEST_ROWS))


def values_of_k(row_count: int) -> list[int]:
    """Odd values, closer together at both ends, where most happens. The last is every row."""
    spread = np.append(np.geomspace(1, row_count, 24), row_count * np.array([0.9, 0.95]))
    return sorted({min(int(k) // 2 * 2 + 1, row_count) for k in spread} | {row_count})


class ErrorByK(Explorer):
    def __init__(self, data: LabeledPoints) -> None:
        self.data, self.grid = data, plane.grid(data.xy, CELLS).to_numpy()
        self.stored = min(len(data.xy) // 2, MOST_TRAINING_ROWS)
        self.ks = values_of_k(self.stored)
        self.first_sample = self._sample(seed=0)
        self.first_regions = AnswersByK(self.first_sample[1], self.grid, self.ks)
        self.first_regions.prepare(self.ks)
        self.map, self.chart = panels(2, size=(820, 370))
        super().__init__(
            self.map,
            alt="Regions for one k, beside curves of the training and validation errors against k.",
            k=controls.slider("k", self.ks, 1, width=330, between=int),
            held_out=controls.toggle("Show the validation rows"),
            resample=controls.Action("Resample", self.resample),
        )

    def start(self) -> None:
        self.is_training, self.model, self.errors = self.first_sample
        self.regions = self.first_regions
        self.earlier: list[pd.Series] = []

    def resample(self) -> None:
        """Split the rows another way."""
        self.earlier.append(self.errors["validation rows"])
        self.is_training, self.model, self.errors = self._sample(seed=len(self.earlier))
        self.regions = AnswersByK(self.model, self.grid, self.ks)

    def _sample(self, seed: int) -> tuple[Array, KNNClassifier, pd.DataFrame]:
        xy, labels = self.data.xy, self.data.labels
        # Even steps through the rows, shuffled and then sorted by class, keep the classes' shares.
        order = np.lexsort([np.random.default_rng(seed).random(len(xy)), labels])
        is_training = np.zeros(len(xy), dtype=bool)
        is_training[order[np.arange(self.stored) * len(xy) // self.stored]] = True
        model = KNNClassifier(1, **self.data.settings).fit(xy[is_training], labels[is_training])
        return is_training, model, self._errors(is_training, model, self.ks)

    def _errors(self, is_training: Array, model: KNNClassifier, ks: list[int]) -> pd.DataFrame:
        answers, labels = model.predict_each_k(self.data.xy, ks), self.data.labels
        errors = {
            name: error_of(answers[:, rows], labels[rows], classes=True)
            for name, rows in (("training rows", is_training), ("validation rows", ~is_training))
        }
        return pd.DataFrame(errors, index=ks)

    def scene_key(self) -> float:
        """The top of the chart: the next tenth above every curve."""
        highest = np.max([*self.errors.to_numpy().T, *self.earlier[-MOST_REMEMBERED:]])
        return float(np.ceil(highest * 10 + 0.1) / 10)

    def draw_scene(self) -> None:
        self.data.set_up(self.map)
        charts.log_scale(self.chart, "x")
        self.chart.set(xlim=(0.9, self.stored * 1.1), ylim=(-0.01, self.scene_key()))
        self.chart.set(xlabel="k", ylabel="error")
        self.chart.set_xticks(
            [k for k in (1, 3, 10, 30, 100) if k < self.stored / 1.5] + self.ks[-1:]
        )
        self.chart.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        keys = [Line2D([], [], **look) for look in LOOKS.values()]
        place: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1.01), "borderpad": 0}
        spacing: dict[str, Any] = {"columnspacing": 1, "handletextpad": 0.4, "handlelength": 1.6}
        self.chart.legend(keys, list(LOOKS), ncols=3, fontsize=9, **place, **spacing)

    def draw(self) -> str:
        k, errors = self["k"], self.errors
        shown = self.is_training != self["held_out"]
        plane.shade(self.map, self.data.box, self.regions[k])
        plane.points(self.map, self.data.xy[shown], self.data.labels[shown], 5)

        curves = [("earlier samples", curve) for curve in self.earlier[-MOST_REMEMBERED:]]
        for name, curve in [*curves, *errors.items()]:
            self.chart.add_artist(Line2D(self.ks, curve.to_numpy(), **LOOKS[str(name)]))
        with_k = errors if k in self.ks else self._errors(self.is_training, self.model, [k])
        training, validation = with_k.loc[k]
        self.chart.add_artist(Line2D([k, k], self.chart.get_ylim(), color=MUTED, linewidth=0.7))
        self.chart.add_artist(Line2D([k, k], [training, validation], color=INK, marker="o", lw=0))
        held_out = errors["validation rows"]
        return (
            f"At k = {k} the error is {percent(training, 1)} on {self.stored} training rows and "
            f"{percent(validation, 1)} on {np.sum(~self.is_training)} validation rows. "
            f"Among the slider's values of k, the lowest validation error is "
            f"{percent(held_out.min(), 1)}, at k = {held_out.idxmin()}."
        ) + self.data.note
