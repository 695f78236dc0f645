"""Drag a query among labeled points, and watch its neighbors vote."""

from typing import Any

import numpy as np

from knnlab.core.table import Array
from knnlab.explorers import controls, stops
from knnlab.explorers.answers import AnswersByK, Poll
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import charts, plane
from knnlab.plots.picture import panels
from knnlab.plots.style import INK, color, in_full
from knnlab.predictors import KNNClassifier

LARGEST_K = 25


def neighbors(X: Any, y: Any, k: int = 5, *, query: Any = None, editable: bool = False) -> Explorer:
    """Drag a query among the rows of X. With `editable`, also add, move and relabel them."""
    return Votes(LabeledPoints(X, y), k, query, editable)


class Votes(Explorer):
    def __init__(self, data: LabeledPoints, k: int, query: Any, editable: bool) -> None:
        self.data = data
        self.first_query = data.checked_query(query)
        self.ks, k = stops.for_k(k, LARGEST_K, len(data.xy))
        self.grid = plane.grid(data.xy).to_numpy()
        self.first_regions = self._learn(data.xy, data.labels)
        self.first_regions.prepare(self.ks[:LARGEST_K])
        self.map, self.tally = panels(2, width_ratios=[7, 1], size=data.figure_size(600))
        chosen = {"k": controls.slider("k", self.ks, k, width=200, between=int)}
        if editable:
            tools = ["moves the query", "moves a point", "relabels a point"]
            adders = {f"adds {name}": label for label, name in enumerate(data.classes)}
            chosen["tool"] = controls.choice("A click", {tool: tool for tool in tools} | adders)
            chosen["cells"] = controls.toggle("Voronoi cells")
        chosen["regions"] = controls.toggle("Regions")
        alt = (
            "Labeled points, a star joined to its nearest neighbors, and a bar of votes per class."
        )
        super().__init__(self.map, alt=alt, pointers=[self.map], **chosen)

    def start(self) -> None:
        self.xy, self.labels = self.data.xy.copy(), self.data.labels.copy()
        self.query = self.first_query
        self.held: int | None = None
        self.regions = self.first_regions

    def drags_query(self) -> bool:
        return "tool" not in self.controls or self["tool"] == "moves the query"

    def on_press(self, point: Array) -> None:
        nearest = int(np.hypot(*((self.xy - point) / self.data.units).T).argmin())
        self.held = None
        if self.drags_query():
            self.query = point
            return
        tool = self["tool"]
        if tool == "moves a point":
            self.held = nearest
        elif tool == "relabels a point":
            self.labels[nearest] = (self.labels[nearest] + 1) % len(self.data.classes)
        else:
            self.xy, self.labels = np.vstack([self.xy, point]), np.append(self.labels, tool)
            self.held = len(self.xy) - 1
        self.regions = self._learn(self.xy, self.labels)

    def on_drag(self, point: Array) -> None:
        if self.held is not None:
            self.xy[self.held] = point
            self.regions = self._learn(self.xy, self.labels)
        elif self.drags_query():
            self.query = point

    def on_nudge(self, point: Array) -> None:
        if self.held is not None and self["tool"] == "moves a point":
            self.on_drag(np.clip(self.xy[self.held] + point - self.query, *self.data.box))
        else:
            self.query = point

    def draw_scene(self) -> None:
        self.data.set_up(self.map)
        charts.vote_rows(self.tally, self.data.classes)

    def draw(self) -> str:
        poll = Poll(self.regions.model, self.query[None], self.labels)
        rows, votes, winner = poll.vote(self["k"], len(self.data.classes))
        if self["regions"]:
            plane.shade(self.map, self.data.box, self.regions[self["k"]])
        if "cells" in self.controls and self["cells"]:
            plane.cell_borders(self.map, self.xy, self.data.units)
        size = 9 if len(self.data.xy) <= 60 else 6
        plane.points(self.map, self.xy, self.labels, size)
        plane.ring(self.map, self.query, poll.distances[len(rows) - 1] * self.data.units)
        plane.spokes(self.map, self.query, self.xy[rows])
        outline = {"markeredgecolor": INK, "markeredgewidth": 1.1}
        plane.points(self.map, self.xy[rows], self.labels[rows], size + 1, **outline)
        plane.query_mark(self.map, self.query, color(winner))
        charts.vote_lengths(self.tally, votes)
        place = ", ".join(map(in_full, self.query, np.ptp(self.data.box, axis=0)))
        return f"{self._verdict(votes, winner)}{self.data.note} The star is at ({place})."

    def _learn(self, xy: Array, labels: Array) -> AnswersByK:
        return AnswersByK(
            KNNClassifier(1, **self.data.settings).fit(xy, labels), self.grid, self.ks
        )

    def _verdict(self, votes: Array, winner: int) -> str:
        name, count, most = self.data.classes[winner], votes.sum(), votes[winner]
        leaders = [str(leader) for leader in self.data.classes[votes == most]]
        if len(leaders) > 1:
            verdict = (
                f"A tie: {' and '.join(leaders)} have {most} of {count} votes each. "
                f"It goes to {name}, whose members are nearer."
            )
        elif count == 1:
            verdict = f"The nearest neighbor is {name}, so that is the prediction."
        else:
            verdict = f"{most} of {count} neighbors are {name}, so that is the prediction."
        if count > self["k"]:
            verdict += f" Several are equally far away, so {count} vote instead of {self['k']}."
        return verdict
