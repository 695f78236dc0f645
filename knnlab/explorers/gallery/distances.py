"""Change a column's unit and Minkowski's p, and watch the nearest neighbor change."""

from itertools import product
from typing import Any

import numpy as np

from knnlab.core.table import Array
from knnlab.explorers import controls, stops
from knnlab.explorers.answers import Poll
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import balls, charts, plane
from knnlab.plots.picture import panels
from knnlab.plots.style import INK, MUTED, color
from knnlab.predictors import KNNClassifier
from knnlab.shares import percent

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
    even = 10 ** (round(2 * np.log10(spans[1] / spans[0])) / 2)
    units = stops.round_numbers((1, 3), min(1, even / 110), max(1, even * 110))
    return {f"{unit:,g}": unit for unit in units}


def mean_shares(gaps: Array, p: float) -> Array:
    """Each column's share of a distance, as `explain` gives it, averaged over the rows."""
    apart = gaps[gaps.any(axis=1)]
    parts = (apart / apart.max(axis=1, keepdims=True)).round(12) ** p
    return (parts / parts.sum(axis=1, keepdims=True)).sum(axis=0) / len(gaps)


class UnitsAndP(Explorer):
    def __init__(self, data: LabeledPoints, query: Any) -> None:
        self.data = data
        self.first_query = data.checked_query(query)
        self.grid = plane.grid(data.xy).to_numpy()
        units = units_to_try(data.box[1] - data.box[0])
        self.fitted = {key: self._fit(*key) for key in product(POWERS.values(), units.values())}
        self.map, self.ball, spare, self.shares = panels(
            2, 2, size=(820, 380), width_ratios=[7, 2], height_ratios=[3, 1]
        )
        spare.remove()
        self.map.set_subplotspec(self.map.get_gridspec()[:, 0])  # type: ignore[index]
        super().__init__(
            self.map,
            alt="Regions of the nearest neighbor, a ball around the query, and the unit ball.",
            pointers=[self.map],
            unit=controls.slider("Vertical unit", units, 1.0),
            p=controls.slider("p", POWERS, 2.0),
        )

    def start(self) -> None:
        self.query = self.first_query

    def draw_scene(self) -> None:
        self.data.set_up(self.map, true_distances=False)
        balls.set_up_unit_ball(self.ball)
        room = 1.55  # for a full bar, and a text as long as ">99.9%" after it
        charts.bar_rows(self.shares, self.data.frame.columns, room, letters=charts.BESIDE_A_MAP)
        self.shares.set(xticks=[], title="Share of distances")

    def draw(self) -> str:
        p, units, data = self["p"], np.array([1, self["unit"]]), self.data
        model, regions = self.fitted[p, self["unit"]]
        poll = Poll(model, self.query[None] / units, data.labels)
        distance, (rows, _, winner) = poll.distances[0], poll.vote(1, len(data.classes))
        shares = mean_shares(np.abs(data.xy - self.query) / units, p)

        plane.shade(self.map, data.box, regions)
        size = 8 if len(data.xy) <= 60 else 5.5
        plane.points(self.map, data.xy, data.labels, size)
        balls.ball(self.map, p, self.query, distance * units)
        plane.spokes(self.map, self.query, data.xy[rows])
        plane.points(self.map, data.xy[rows], data.labels[rows], size + 2, markeredgecolor=INK)
        plane.query_mark(self.map, self.query, color(winner))
        balls.ball(self.ball, p)
        charts.bar_lengths(self.shares, shares, MUTED, [percent(share) for share in shares])

        metric = NAMES.get(p, f"Minkowski (p = {p:g})")
        tie = f" {len(rows)} rows are equally near, and all vote." if len(rows) > 1 else ""
        return (
            f"The prediction is {data.classes[winner]}, at a {metric} distance of {distance:.3g}. "
            f"A gap of {units[1]:,g} in {data.frame.columns[1]} counts as much as a gap of 1 in "
            f"{data.frame.columns[0]}.{tie}"
        )

    def _fit(self, p: float, unit: float) -> tuple[KNNClassifier, Array]:
        """The model for these settings, and its regions."""
        model = KNNClassifier(1, metric="minkowski", p=p)
        model.fit(self.data.xy / (1, unit), self.data.labels)
        return model, model.predict(self.grid / (1, unit)).astype(np.uint8)
