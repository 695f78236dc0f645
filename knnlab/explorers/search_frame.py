"""What the explorers of approximate search share: a map of the rows, and recall beside work."""

from collections.abc import Hashable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from knnlab import metrics
from knnlab.core.table import Array
from knnlab.explorers.checks import check_row_count
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import charts, plane
from knnlab.plots.picture import legend_above, panels
from knnlab.plots.style import INK, color, in_full
from knnlab.shares import percent

TRIALS = 196  # queries, evenly spread over the picture, on which recall and work are measured
FEWEST_ROWS, MOST_ROWS = 40, 500
LOOKS: dict[str, dict[str, Any]] = {
    "row": {"markersize": 4, "color": "#A8A8A8"},
    "measured": {"markersize": 6, "color": color(0)},
    "best so far": {"markersize": 8, "color": color(4), "marker": "s"},
    "true nearest": {"markersize": 15, "mfc": "none", "color": INK, "markeredgewidth": 1.3},
}


def unlabeled_points(X: Any) -> LabeledPoints:
    check_row_count(len(X), FEWEST_ROWS, MOST_ROWS)
    return LabeledPoints(X, np.zeros(len(X), dtype=int))


class SearchExplorer(Explorer):
    """A subclass fills in two methods, and its `draw` calls `draw_rows`:

    `settings`  the values of the controls that decide which rows a search measures.
    `search`    for one query and such settings: the rows measured, and the distances spent in all.
    """

    picture: str  # the alt text
    other_keys: dict[str, Line2D]  # for the legend

    def __init__(self, data: LabeledPoints, query: Any, **controls: Any) -> None:
        self.data, self.first_query = data, data.checked_query(query)
        self.trials = plane.grid(data.xy, TRIALS).to_numpy()
        self.scores = cache(self._recall_and_work)
        self.map, self.bars = panels(2, width_ratios=[6, 1], size=data.figure_size(600))
        super().__init__(self.map, alt=self.picture, pointers=[self.map], **controls)

    def settings(self) -> tuple[Hashable, ...]:
        raise NotImplementedError

    def search(self, query: Array, *settings: Any) -> tuple[list[int], int]:
        raise NotImplementedError

    def distances(self, query: Array, places: Array) -> Array:
        """As they look on the screen."""
        return metrics.euclidean(places / self.data.units, query / self.data.units)

    def start(self) -> None:
        self.query = self.first_query

    def draw_scene(self) -> None:
        self.data.set_up(self.map)
        keys = {name: _marks(np.empty((0, 2)), name) for name in LOOKS} | self.other_keys
        legend_above(self.map, list(keys.values()), list(keys))
        charts.bar_rows(self.bars, ["recall", "work"], 1.4)
        self.bars.set(xticks=[], box_aspect=0.8, title=f"{TRIALS} queries")

    def draw_rows(self, measured: list[int]) -> None:
        """Mark the rows and the query, and draw the bars."""
        xy, distances = self.data.xy, self.distances(self.query, self.data.xy)
        best = measured[distances[measured].argmin()]
        nearest = best if distances[best] == distances.min() else int(distances.argmin())
        for name, places in zip(LOOKS, (xy, xy[measured], xy[[best]], xy[[nearest]]), strict=True):
            self.map.add_artist(_marks(places, name))
        plane.query_mark(self.map, self.query)
        scores = self.scores(*self.settings())
        texts = [percent(score) for score in scores]
        charts.bar_lengths(self.bars, scores, [color(2), color(0)], texts)

    def verdict(self, measured: list[int]) -> str:
        """End a caption: did the search find the nearest row?"""
        distances = self.distances(self.query, self.data.xy)
        found, true = distances[measured].min(), distances.min()
        place = ", ".join(map(in_full, self.query, np.ptp(self.data.box, axis=0)))
        outcome = "It found the nearest row."
        if found > true:
            outcome = f"It missed: its best row is {found:.3g} away, and the nearest is {true:.3g}."
        return f"{outcome} The star is at ({place}).{self.data.note}"

    def _recall_and_work(self, *settings: Any) -> tuple[float, float]:
        """The share of the trials that find the nearest row, and their work beside brute force."""
        outcomes = []
        for query in self.trials:
            distances = self.distances(query, self.data.xy)
            measured, work = self.search(query, *settings)
            outcomes.append((distances[measured].min() == distances.min(), work / len(distances)))
        recall, work = np.mean(outcomes, axis=0)
        return recall, work


def _marks(xy: Array, name: str) -> Line2D:
    look: dict[str, Any] = {"marker": "o", "linestyle": "", "markeredgewidth": 0, "zorder": 3}
    return Line2D(*xy.T, **look | LOOKS[name])
