"""Add columns of noise, and watch all distances become alike."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from knnlab import datasets
from knnlab.cv import cross_validate
from knnlab.explorers import controls
from knnlab.explorers.answers import Poll
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import plane
from knnlab.plots.histograms import class_histogram
from knnlab.plots.picture import panels
from knnlab.plots.style import INK, MUTED, color
from knnlab.predictors import KNNClassifier
from knnlab.shares import percent

COUNTS = (0, 1, 2, 5, 10, 20, 50, 100)
KS = (1, 3, 5, 10, 15, 25, 50)
FOLDS = 5
EDGES = np.linspace(0, 2.5, 51)  # of the histogram, in mean distances


def noise_columns(X: Any, y: Any, *, query: Any = None) -> Explorer:
    """Add up to 100 random columns to the two numeric columns of X.

    Shows a query's neighbors, its distances to all rows, and the five-fold accuracy. Distances
    are those of the default metric, so each column counts over its own range.
    """
    return Concentration(LabeledPoints(X, y, fewest_rows=2 * FOLDS), query)


class Concentration(Explorer):
    def __init__(self, data: LabeledPoints, query: Any) -> None:
        self.data, self.ks = data, [k for k in KS if k <= len(data.xy) // 2]
        self.first_query = data.checked_query(query)
        self.query_noise = np.random.default_rng(0).random(COUNTS[-1])
        self.widest = datasets.with_noise_columns(data.frame, COUNTS[-1]).to_numpy()
        self.model = lru_cache(2 * len(COUNTS))(self._fit)
        self.accuracies = cache(self._cross_validate)
        for count in COUNTS:  # The results are kept, so that the sliders need not wait.
            self.model(count)
            self.accuracy(count, self.ks[0])
        self.map, self.spread, self.scores = panels(3, size=(820, 330), width_ratios=[6, 4, 4.4])
        super().__init__(
            self.map,
            alt="A query's neighbors, a histogram of its distances, and accuracy against noise.",
            pointers=[self.map],
            count=controls.slider("Noise columns", COUNTS, 0, between=int),
            k=controls.slider("k", self.ks, 5, between=int),
        )

    def _fit(self, count: int) -> KNNClassifier:
        return KNNClassifier().fit(self.widest[:, : 2 + count], self.data.labels)

    def _cross_validate(self, count: int, ks: tuple[int, ...]) -> dict[int, float]:
        rows = self.widest[:, : 2 + count]
        folds = cross_validate(KNNClassifier(), rows, self.data.labels, cv=FOLDS, k=list(ks))
        return dict(zip(ks, 1 - folds.groupby("k")["error"].mean(), strict=True))

    def accuracy(self, count: int, k: int) -> float:
        """One search serves all the stops for k. A k that was typed between them needs its own."""
        ks = tuple(self.ks) if k in self.ks else (k,)
        return self.accuracies(count, ks)[k]

    def start(self) -> None:
        self.query = self.first_query

    def draw_scene(self) -> None:
        self.data.set_up(self.map, true_distances=False)
        plane.points(self.map, self.data.xy, self.data.labels, 5, alpha=0.6)
        self.map.set_title("The two real columns")
        self.spread.set(xlim=EDGES[[0, -1]], ylim=(0, 1.05), xticks=[0, 1, 2], yticks=[])
        self.spread.set(title="Distances from the star", xlabel="distance ÷ mean", ylabel="rows")
        self.scores.set_xticks(range(len(COUNTS)), map(str, COUNTS))
        self.scores.set(xlim=(-0.4, len(COUNTS) - 0.6), ylim=(0, 1.05))
        self.scores.set(title="Five-fold accuracy", xlabel="noise columns")
        self.scores.yaxis.set_major_formatter(PercentFormatter(1))
        baseline = np.bincount(self.data.labels).max() / len(self.data.labels)
        self.scores.axhline(baseline, color=MUTED, linestyle=":")
        self.scores.text(-0.2, baseline - 0.02, "majority baseline", va="top", color=MUTED, size=9)

    def draw(self) -> str:
        count, k, data = self["count"], self["k"], self.data
        model, query = self.model(count), np.append(self.query, self.query_noise[:count])[None]
        poll = Poll(model, query, data.labels)
        distances, (voters, _, winner) = poll.distances, poll.vote(k, len(data.classes))

        plane.spokes(self.map, self.query, data.xy[voters])
        plane.points(self.map, data.xy[voters], data.labels[voters], 8, markeredgecolor=INK)
        plane.query_mark(self.map, self.query, color(winner))
        class_histogram(self.spread, distances / (distances.mean() or 1), poll.labels, EDGES)
        counts = [stop for stop in COUNTS if stop < count] + [count]
        accuracy = [self.accuracy(each, k) for each in counts]
        across = np.interp(counts, COUNTS, range(len(COUNTS)))  # The stops are evenly spaced.
        look: dict[str, Any] = {"color": INK, "marker": "o", "markersize": 9, "markevery": [-1]}
        self.scores.add_artist(Line2D(across, accuracy, **look))
        return (
            f"With {count} noise column{'s' * (count != 1)}, the nearest row is "
            f"{percent(distances[0] / distances[-1] if distances[-1] else 1)} as far away as the "
            f"farthest. The prediction is {data.classes[winner]}, and the accuracy is "
            f"{percent(accuracy[-1])}."
        )
