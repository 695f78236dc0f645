"""Drag a query away from the rows, and compare its distance with the usual distances."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array

from knnlab.explorers import controls
from knnlab.explorers.answers import Poll
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import plane, regression
from knnlab.plots.histograms import class_histogram
from knnlab.plots.picture import panels
from knnlab.plots.style import color, in_full, rounded
from knnlab.plots.tiles import Tiles
from knnlab.predictors import KNNClassifier

KS = (1, 3, 5, 9, 15)
USUAL = 0.99  # the share of the stored rows that are not called outliers
ROOM = 0.26  # on each side of the rows, as a share of their span
TINTS = to_rgba_array(["white", "#E4E4E4"])  # of usual places, and of outliers


def outliers(X: Any, y: Any, *, query: Any = None) -> Explorer:
    """Compare a query's distance to its k-th neighbor with that of each row of X."""
    return FarAway(LabeledPoints(X, y, fewest_rows=KS[-1] + 1), query)


class FarAway(Explorer):
    def __init__(self, data: LabeledPoints, query: Any) -> None:
        self.data, self.first_query = data, data.checked_query(query)
        self.model = KNNClassifier(1, **data.settings).fit(data.xy, data.labels)
        # A stored row is its own nearest neighbor, so column k holds its k-th other row.
        self.usual = self.model.kneighbors(data.xy, KS[-1] + 1)[0]
        self.edges = np.linspace(0, self.usual.max() or 1, 61)
        corners = data.box + np.array([[-ROOM], [ROOM]]) * np.ptp(data.xy, axis=0)
        self.box = plane.limits(corners)
        self.on_grid = self.model.kneighbors(plane.grid(corners).to_numpy(), KS[-1])[0]
        self.map, self.spread = panels(2, size=(820, 380), width_ratios=[5, 3])
        super().__init__(
            self.map,
            alt="A star joined to its neighbors, and its distance among those of the stored rows.",
            pointers=[self.map],
            k=controls.slider("k", KS, 5, between=int),
            shade=controls.toggle("Shade the outlier zone"),
        )

    def start(self) -> None:
        self.query = self.first_query

    def draw_scene(self) -> None:
        self.data.set_up(self.map)
        self.map.set(xlim=self.box[:, 0], ylim=self.box[:, 1])
        self.spread.set(
            xlim=(0, 1.07 * self.edges[-1]), ylim=(0, 1.15), yticks=[], ylabel="stored rows"
        )
        self.spread.set_xlabel("distance to the k-th neighbor")

    def draw(self) -> str:
        data, k = self.data, self["k"]
        poll, usual = Poll(self.model, self.query[None], data.labels), self.usual[:, k]
        voters, votes, winner = poll.vote(k, len(data.classes))
        distance = poll.distances[k - 1]
        if self["shade"]:
            self._shade(k, np.quantile(usual, USUAL))

        plane.points(self.map, data.xy, data.labels, 4)
        plane.ring(self.map, self.query, distance * data.units)
        plane.spokes(self.map, self.query, data.xy[voters])
        plane.query_mark(self.map, self.query, color(winner))
        class_histogram(self.spread, usual, data.labels, self.edges)
        shown_at = min(distance, self.edges[-1])
        regression.query_line(self.spread, shown_at)
        plane.query_mark(self.spread, (shown_at, 1.07), color(winner))
        place = ", ".join(map(in_full, self.query, np.ptp(data.box, axis=0)))
        off = ", beyond the end of the chart" if distance > shown_at else ""
        return (
            f"At ({place}), the vote is {votes[winner]} of {votes.sum()} for "
            f"{data.classes[winner]}. Neighbor {k} is "
            f"{rounded(distance, self.edges[-1])} away{off}. "
            f"That is farther than for {np.sum(usual < distance)} of the {len(usual)} stored rows."
        ) + data.note

    def _shade(self, k: int, limit: float) -> None:
        is_far = self.on_grid[:, k - 1] > limit
        tiles = is_far.astype(int).reshape(round(len(is_far) ** 0.5), -1)
        self.map.add_artist(Tiles(tiles, TINTS, self.box))
        regression.bands(self.spread, np.array([limit, self.spread.get_xlim()[1]]), np.ones(2))
