"""A fitted classifier's answers, kept so that a slider for k need not ask again."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from knnlab.core.table import Array
from knnlab.predictors import KNNClassifier

STOPS_AT_ONCE = 5  # more would make the slider stall, and fewer would repeat the search too often
LARGE_K = 100  # beyond this, one search costs about as much as a search for every stop


class Poll:
    """Every stored row, nearest to one query first. `labels` are their classes, as positions."""

    def __init__(self, model: KNNClassifier, query: Any, labels: Array) -> None:
        self.model, self.queries = model, model.read_queries(query)
        (self.distances,), (self.rows,) = model.kneighbors(query, len(labels))
        self.labels = labels[self.rows]

    def vote(self, k: int, class_count: int, k_counts: str = "rows") -> tuple[Array, Array, int]:
        """The rows that vote, the votes for each class, and the winner."""
        model = self.model
        neighbors = model.find(self.queries, k, k_counts)
        count = int(neighbors.copies.sum())
        votes = np.bincount(self.labels[:count], minlength=class_count)
        winner = model.classes_[model.vote(neighbors, model.weigh(neighbors))].item()
        return self.rows[:count], votes, int(winner)


class AnswersByK:
    """Index this by k to get the predictions for all the `queries`. `ks` are the likely ones."""

    def __init__(self, model: KNNClassifier, queries: Array, ks: Sequence[int]) -> None:
        self.model, self.queries, self.ks = model, queries, ks
        self.known: dict[int, Array] = {}

    def prepare(self, ks: Sequence[int]) -> None:
        self.known.update(zip(ks, self.model.predict_each_k(self.queries, ks), strict=True))

    def __getitem__(self, k: int) -> Array:
        if k not in self.known:
            self.prepare(self._searched_with(k))
        return self.known[k]

    def _searched_with(self, k: int) -> Sequence[int]:
        if k not in self.ks:
            return [k]
        if k > LARGE_K:
            return [stop for stop in self.ks if stop not in self.known]
        if not self.known:  # while rows are being changed, only this k matters
            return [k]
        first = self.ks.index(k) // STOPS_AT_ONCE * STOPS_AT_ONCE
        return self.ks[first : first + STOPS_AT_ONCE]
