"""Store fewer rows, and watch the boundary and the accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from knnlab.core.columns import Columns
from knnlab.core.row_order import seeded_order
from knnlab.core.table import Array, as_table, as_target
from knnlab.explorers import controls, stops
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import charts, plane
from knnlab.plots.picture import panels
from knnlab.plots.style import INK, color, marker
from knnlab.predictors import KNNClassifier
from knnlab.prototypes import Reduced
from knnlab.shares import percent

METHODS = ("sample", "condense", "edit", "edit+condense", "merge")
# Not the first two colors and shapes, which stand for classes on the map.
LINES: dict[str, dict[str, Any]] = {
    method: {"color": color(position), "marker": marker(position)}
    for method, position in zip(METHODS, (6, 2, 3, 8, 4), strict=True)
}
SIZES = (5, 10, 20, 40, 80, 160, 320, 1000)
FEWEST_ROWS = 15


def prototypes(X: Any, y: Any, *, validation: tuple[Any, Any] | None = None) -> Explorer:
    """Reduce the rows of X in five ways and to several sizes, and predict from them by 1-NN.

    Accuracy is measured on `validation`, an (X, y) pair, or else on a third of the rows.
    """
    data = LabeledPoints(X, y, FEWEST_ROWS)
    if validation is None:
        held, kept = np.split(seeded_order(X, y, seed=0), [len(data.xy) // 3])
        return FewerRows(data, kept, data.xy[held], data.classes[data.labels[held]])
    queries = Columns(data.frame).encode(as_table(validation[0]), allow_gaps=False)
    return FewerRows(data, np.arange(len(data.xy)), queries, as_target(validation[1], len(queries)))


@dataclass(frozen=True)
class Outcome:
    xy: Array
    labels: Array
    regions: Array
    accuracy: float


class FewerRows(Explorer):
    def __init__(self, data: LabeledPoints, training: Array, queries: Array, truth: Array) -> None:
        self.data, self.xy, self.labels = data, data.xy[training], data.labels[training]
        self.queries, self.truth = queries, truth
        self.grid, count = plane.grid(data.xy).to_numpy(), len(training)
        sizes = stops.up_to((size for size in SIZES if size >= len(data.classes)), count)
        self.outcomes = {method: self._outcomes(method, sizes) for method in METHODS}
        self.typed_outcomes = lru_cache(len(METHODS))(self._outcomes)
        self.full = self.outcomes["sample"][count]
        self.map, self.chart = panels(2, size=(820, 380))
        super().__init__(
            self.map,
            alt="The stored rows over their predicted regions, and accuracy against their number.",
            method=controls.choice("Method", METHODS),
            size=controls.slider("Most rows", sizes, count, between=int),
            originals=controls.toggle("All training rows"),
        )

    def _outcomes(self, method: str, sizes: Sequence[int]) -> dict[int, Outcome]:
        one_nn, found = KNNClassifier(1, **self.data.settings), None
        outcomes = {}
        for size in reversed(sizes):
            if found is None or len(found.xy) > size:  # a limit that is not reached changes nothing
                model = Reduced(one_nn, method, size).fit(self.xy, self.labels)
                accuracy = np.mean(self.data.classes[model.predict(self.queries)] == self.truth)
                stored = np.asarray(model.X_), np.asarray(model.y_)
                found = Outcome(*stored, model.predict(self.grid), float(accuracy))
            outcomes[size] = found
        return outcomes

    def _outcome(self, method: str, size: int) -> Outcome:
        """A size that was typed between two stops is worked out now, and is not on the curves."""
        return self.outcomes[method].get(size) or self.typed_outcomes(method, (size,))[size]

    def _curve(self, method: str) -> Array:
        return np.transpose([(len(o.xy), o.accuracy) for o in self.outcomes[method].values()])

    def draw_scene(self) -> None:
        self.data.set_up(self.map)
        for method, look in LINES.items():
            self.chart.plot(*self._curve(method), label=method, linewidth=1, markersize=4, **look)
        self.chart.axhline(self.full.accuracy, label="all rows", color=INK, ls="--", linewidth=1)
        self.chart.legend(fontsize=9, labelspacing=0.3)
        charts.log_scale(self.chart, "x")
        self.chart.set_xticks([size for size in self.outcomes["sample"] if size in SIZES])
        self.chart.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        self.chart.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        self.chart.set(xlabel="rows stored", ylabel="validation accuracy")

    def draw(self) -> str:
        now = self._outcome(self["method"], self["size"])
        plane.shade(self.map, self.data.box, now.regions)
        if self["originals"]:
            plane.points(self.map, self.xy, self.labels, 3.5, markeredgewidth=0, alpha=0.7)
        size = 8 if len(now.xy) <= 80 else 5.5
        plane.points(self.map, now.xy, now.labels, size, markeredgecolor=INK, markeredgewidth=0.6)
        method = self["method"]
        self.chart.add_artist(Line2D(*self._curve(method), linewidth=3, **LINES[method]))
        here: dict[str, Any] = {"marker": "o", "markersize": 12, "markerfacecolor": "none"}
        self.chart.add_artist(Line2D([len(now.xy)], [now.accuracy], color=INK, **here))
        return (
            f"{len(now.xy)} rows are stored, and 1-NN gets {percent(now.accuracy, 1)} of the "
            f"validation rows right. With all {len(self.xy)} it gets "
            f"{percent(self.full.accuracy, 1)}.{self.data.note}"
        )
