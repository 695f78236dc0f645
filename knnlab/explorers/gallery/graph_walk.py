"""Step through a walk along a neighbor graph, and watch it get stuck."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from knnlab.core.table import Array
from knnlab.explorers import controls, walking
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.explorers.search_frame import SearchExplorer, unlabeled_points
from knnlab.plots.style import INK, color

LINKS = (2, 3, 4, 6, 10)
KEPT = (1, 2, 4, 8, 16)
STEPS = {str(step): step for step in range(1, 20)} | {"end": 10**6}
LOWER: dict[str, Any] = {"color": "#CCCCCC", "linewidth": 0.7, "zorder": 1}
UPPER: dict[str, Any] = {"color": color(2), "linewidth": 0.9, "linestyle": "--", "zorder": 1.2}
START: dict[str, Any] = {"color": INK, "marker": ">", "markersize": 8, "linestyle": ""}
PATH: dict[str, Any] = {"color": color(4), "linewidth": 2.2, "zorder": 2}


def graph_walk(X: Any, *, query: Any = None) -> Explorer:
    """Link the rows of X to their neighbors, and walk from the first row toward a query."""
    return Walk(unlabeled_points(X), query)


class Walk(SearchExplorer):
    picture = "Linked points, a path along the links toward a star, and bars of recall and work."
    other_keys = {"start": Line2D([], [], **START), "path": Line2D([], [], **PATH)}

    def __init__(self, data: LabeledPoints, query: Any) -> None:
        xy = data.xy / data.units
        self.graphs = {
            (count, upper): walking.layers(xy, count, upper)
            for count in LINKS
            for upper in (False, True)
        }
        super().__init__(
            data,
            query,
            step=controls.Player("Step", STEPS, 1, width=175),
            links=controls.slider("Links", LINKS, 6, width=130),
            keep=controls.slider("Keep", KEPT, 1, width=130, between=int),
            upper=controls.toggle("Upper layer"),
        )

    def settings(self) -> tuple[int, bool, int]:
        return self["links"], self["upper"], self["keep"]

    def walk(self, query: Array, links: int, upper: bool, keep: int) -> list[walking.Step]:
        distances = self.distances(query, self.data.xy)
        return list(walking.steps(self.graphs[links, upper], distances, keep))

    def search(self, query: Array, *settings: Any) -> tuple[list[int], int]:
        measured = walking.measured_rows(self.walk(query, *settings))
        return measured, len(measured)

    def draw(self) -> str:
        whole = self.walk(self.query, *self.settings())
        walk = whole[: self["step"]]
        measured = walking.measured_rows(walk)
        graph = self.graphs[self["links"], self["upper"]]
        for links, look in zip(reversed(graph), (LOWER, UPPER), strict=False):
            self._join([(a, b) for a in links for b in links[a] if a < b], look)
        self._join([(step.source, step.row) for step in walk], PATH)
        self.draw_rows(measured)
        self.map.add_artist(Line2D(*self.data.xy[:1].T, zorder=4, **START))
        work = f"has measured {len(measured)} of {len(self.data.xy)} rows."
        if len(walk) < len(whole):
            layer = ", in the upper layer" if walk[-1].is_upper else ""
            return f"Step {len(walk)} of {len(whole)}{layer}. The walk {work}"
        return f"The walk ends at step {len(walk)}, and {work} {self.verdict(measured)}"

    def _join(self, pairs: list[tuple[int, int]], look: dict[str, Any]) -> None:
        """One broken line is much quicker to draw than a line for each pair."""
        ends = self.data.xy[np.array(pairs)]
        line = np.pad(ends, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
        self.map.add_artist(Line2D(*line.T, **look))
