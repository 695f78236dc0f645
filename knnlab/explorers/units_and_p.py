"""Change a column's unit and Minkowski's p, and watch the nearest neighbor change."""

from typing import Any

import numpy as np

from knnlab.explorers import controls
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import balls, charts, plane
from knnlab.plots.picture import panels
from knnlab.plots.style import INK, MUTED, color
from knnlab.predictors import KNNClassifier
from knnlab.table import Array

POWERS = {"1": 1.0, "1.5": 1.5, "2": 2.0, "3": 3.0, "∞": np.inf}
NAMES = {1: "Manhattan", 2: "Euclidean", np.inf: "Chebyshev"}


def distances(X: Any, y: Any, *, query: Any = None) -> Explorer:
    """Show 1-NN's regions and unit ball as p and the unit of X's second column change.

    X has two numeric columns. The rows stay where they are on the screen, so a change of unit
    shows as a stretching of the ball around the query.
    """
    return UnitsAndP(LabeledPoints(X, y), query)


def units_to_try(spans: Array) -> dict[str, float]:
    """1, 3, 10, 30 and so on, far enough each way for either column to decide alone."""
    even = np.log10(spans[1] / spans[0])
    first, last = min(0, round(2 * even) - 4), max(0, round(2 * even) + 4)
    units = [(3 if step % 2 else 1) * 10.0 ** (step // 2) for step in range(first, last + 1)]
    return {f"{unit:,g}": unit for unit in units}


class UnitsAndP(Explorer):
    def __init__(self, data: LabeledPoints, query: Any) -> None:
        self.data = data
        self.first_query = data.xy.mean(axis=0) if query is None else np.array(query, dtype=float)
        self.grid = plane.grid(data.xy).to_numpy()
        self.fitted: dict[tuple[float, float], tuple[KNNClassifier, Array]] = {}
        self.map, self.ball, spare, self.shares = panels(
            2, 2, size=(820, 380), width_ratios=[7, 2], height_ratios=[3, 1]
        )
        spare.remove()
        self.map.set_subplotspec(self.map.get_gridspec()[:, 0])  # type: ignore[index]
        super().__init__(
            self.map,
            alt="Regions of the nearest neighbor, a ball around the query, and the unit ball.",
            pointer=self.map,
            unit=controls.slider("Vertical unit", units_to_try(data.box[1] - data.box[0]), 1.0),
            p=controls.slider("p", POWERS, 2.0),
        )

    def start(self) -> None:
        self.query = self.first_query

    def draw_scene(self) -> None:
        plane.set_up(self.map, self.data.frame, equal=False)
        plane.class_legend(self.map, list(self.data.classes))
        balls.set_up_unit_ball(self.ball)
        charts.bar_rows(self.shares, self.data.frame.columns, 1.15)
        self.shares.set(xticks=[], title="Share of distances")

    def draw(self) -> str:
        p, units, data = self["p"], np.array([1, self["unit"]]), self.data
        model, regions = self._fit(p, units)
        query = [self.query / units]
        everyone, winner = model.explain(query), int(model.predict_each_k(query, [1]).item())
        distance = everyone["distance"].min()
        rows = everyone.index[everyone["distance"] <= distance * (1 + 1e-9)].to_numpy()
        shares = everyone[[f"share: {column}" for column in (0, 1)]].mean()

        plane.shade(self.map, data.box, regions)
        size = 8 if len(data.xy) <= 60 else 5.5
        plane.points(self.map, data.xy, data.labels, size)
        balls.ball(self.map, p, self.query, distance * units)
        plane.spokes(self.map, self.query, data.xy[rows])
        plane.points(self.map, data.xy[rows], data.labels[rows], size + 2, markeredgecolor=INK)
        plane.query_mark(self.map, self.query, color(winner))
        balls.ball(self.ball, p)
        charts.bar_lengths(self.shares, shares, MUTED, [f"{share:.0%}" for share in shares])

        metric = NAMES.get(p, f"Minkowski (p = {p:g})")
        tie = f" {len(rows)} rows are equally near, and all vote." if len(rows) > 1 else ""
        return (
            f"The prediction is {data.classes[winner]}, at a {metric} distance of {distance:.3g}. "
            f"A gap of {units[1]:,g} in {data.frame.columns[1]} counts as much as a gap of 1 in "
            f"{data.frame.columns[0]}.{tie}"
        )

    def _fit(self, p: float, units: Array) -> tuple[KNNClassifier, Array]:
        """The model for these settings and its regions, worked out on the first visit."""
        if (key := (p, units[1])) not in self.fitted:
            model = KNNClassifier(None, metric="minkowski", p=p)  # so that it explains every row
            model.fit(self.data.xy / units, self.data.labels)
            self.fitted[key] = model, model.predict_each_k(self.grid / units, [1])[0]
        return self.fitted[key]
