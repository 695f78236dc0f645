"""Type a word, and see its nearest words with the mismatches marked."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from knnlab import metrics
from knnlab.explorers import controls
from knnlab.explorers.frame import Explorer
from knnlab.explorers.word_table import Reading, Unreadable, WordTable
from knnlab.plots import charts, mismatches
from knnlab.plots.picture import panels
from knnlab.plots.style import color
from knnlab.predictors import KNNClassifier
from knnlab.table import Array

LARGEST_K = 15
SIZE = (820, 340)


def word_neighbors(X: Any, y: Any, word: str | None = None, k: int = 1) -> Explorer:
    """Type a word, and see the rows of X that are nearest to it under the overlap metric.

    X holds up to seven categorical columns, and its index names the rows. Type one of those
    names, which leaves that row out of the vote, or a value per column with spaces between them.
    The course's language tasks also take any other word.
    """
    return WordNeighbors(WordTable(X, y), word, k)


class WordExplorer(Explorer):
    """An explorer with a control called `word`, and a panel that lists that word's neighbors."""

    def __init__(self, data: WordTable, listing: Axes, word: str | None, **options: Any) -> None:
        self.data, self.listing, self.read = data, listing, lru_cache(4)(data.read)
        box = controls.text("Word", data.X.index[0] if word is None else word)
        super().__init__(listing, word=box, **options)

    def columns(self) -> tuple[Any, ...]:
        """The features being compared. For an unknown word they are letters."""
        try:
            return tuple(self.read(self["word"]).X.columns)
        except Unreadable:
            return tuple(self.data.X.columns)

    def scene_key(self) -> Hashable:
        return self.columns()

    def draw(self) -> str:
        try:
            reading = self.read(self["word"])
        except Unreadable as advice:
            return str(advice)
        return self.draw_word(reading) + reading.note

    def draw_word(self, reading: Reading) -> str:
        raise NotImplementedError

    def draw_neighbors(self, model: KNNClassifier, reading: Reading) -> tuple[Array, str]:
        """List the nearest rows. Return the votes for each class, and the verdict in words."""
        query, classes = reading.query, self.data.classes
        voters = model.explain(query)
        (distances,), (near,) = model.kneighbors(query, min(mismatches.ROWS, len(reading.X)))
        rows, values = reading.X.iloc[near], query.to_numpy(na_value="?")[0]
        differs = np.array([metrics.differences(row, values) > 0 for row in rows.to_numpy()])
        mismatches.query_line(self.listing, query.index[0], values)
        mismatches.neighbor_lines(self.listing, rows, differs, distances, len(voters))
        mismatches.class_column(self.listing, classes, reading.y.to_numpy()[near], len(voters))

        votes = np.bincount(voters["target"], minlength=len(classes))
        winner = voters["target"].to_numpy()[voters["outcome"].str.startswith("wins")][0]
        share = (
            f"{votes[winner]:,} of {len(voters):,} votes" if len(voters) > 1 else "the only vote"
        )
        if (votes == votes[winner]).sum() > 1:
            return votes, f"A tie, with {share} each. The tie rule picks “{classes[winner]}”."
        return votes, f"“{classes[winner]}” wins with {share}."


class WordNeighbors(WordExplorer):
    def __init__(self, data: WordTable, word: str | None, k: int) -> None:
        listing, self.tally = panels(2, width_ratios=[8, 1], size=SIZE)
        self.fitted = lru_cache(1)(self._fit)
        ks = range(1, min(max(k, LARGEST_K), len(data.X)) + 1)
        super().__init__(
            data,
            listing,
            word,
            alt="A word above its nearest words, with mismatches marked, and their votes.",
            k=controls.slider("k", ks, min(k, ks[-1]), width=200),
            k_counts=controls.choice("k counts", ["rows", "distances"]),
        )

    def draw_scene(self) -> None:
        mismatches.set_up(self.listing, self.columns())
        charts.bar_rows(self.tally, self.data.classes, 1.5, "votes")
        self.tally.set_xticks([])
        self.tally.set_box_aspect(0.5 * len(self.data.classes) ** 0.8)

    def draw_word(self, reading: Reading) -> str:
        model = self.fitted(self["word"])
        model.k, model.k_counts = min(self["k"], len(reading.X)), self["k_counts"]
        votes, verdict = self.draw_neighbors(model, reading)
        colors = [color(label) for label in range(len(votes))]
        charts.bar_lengths(self.tally, votes / votes.sum(), colors, texts=votes)
        if votes.sum() == len(reading.X):
            return f"{verdict} Every stored row votes."
        if self["k_counts"] == "rows" and votes.sum() > self["k"]:
            return f"{verdict} Equally distant rows all vote, so there are more than {self['k']}."
        return verdict

    def _fit(self, word: str) -> KNNClassifier:
        reading = self.read(word)
        return KNNClassifier(1, metric="overlap").fit(reading.X, reading.y)
