"""Type a word, and see its nearest words with the mismatches marked."""

from functools import lru_cache
from typing import Any

from knnlab.explorers import controls, stops
from knnlab.explorers.frame import Explorer
from knnlab.explorers.word_frame import SIZE, Listing, WordExplorer
from knnlab.explorers.word_table import Reading, WordTable
from knnlab.plots import charts, mismatches
from knnlab.plots.picture import panels
from knnlab.predictors import KNNClassifier

LARGEST_K = 15


def word_neighbors(X: Any, y: Any, word: str | None = None, k: int = 1) -> Explorer:
    """Type a word, and see the rows of X that are nearest to it under the overlap metric.

    X holds up to seven categorical columns, and its index names the rows. Type one of those
    names, which leaves that row out of the vote, or a value per column with spaces between them.
    The course's language tasks also take any other word.
    """
    return WordNeighbors(WordTable(X, y), word, k)


class WordNeighbors(WordExplorer):
    def __init__(self, data: WordTable, word: str | None, k: int) -> None:
        listing, self.tally = panels(2, width_ratios=[8, 1], size=SIZE)
        self.fitted = lru_cache(1)(self._fit)
        ks, k = stops.for_k(k, LARGEST_K, len(data.X))
        super().__init__(
            data,
            listing,
            word,
            alt="A word above its nearest words, with mismatches marked, and their votes.",
            k=controls.slider("k", ks, k, width=200, between=int),
            k_counts=controls.choice("k counts", ["rows", "distances"]),
        )

    def draw_scene(self) -> None:
        mismatches.set_up(self.listing, self.columns())
        charts.vote_rows(self.tally, self.data.classes)

    def draw_word(self, reading: Reading) -> str:
        votes, verdict = self.draw_neighbors(self.fitted(self["word"]), self["k"], self["k_counts"])
        charts.vote_lengths(self.tally, votes)
        if votes.sum() == len(reading.X):
            return f"{verdict} Every stored row votes."
        if self["k_counts"] == "rows" and votes.sum() > self["k"]:
            return f"{verdict} Equally distant rows all vote, so there are more than k."
        return verdict

    def _fit(self, word: str) -> Listing:
        return Listing(KNNClassifier(1, metric="overlap"), self.read(word))
