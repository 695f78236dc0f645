"""Weigh the features, and watch a word's neighbors change places."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from knnlab.core.table import Array
from knnlab.explorers import controls, stops
from knnlab.explorers.frame import Explorer
from knnlab.explorers.word_frame import SIZE, Listing, WordExplorer
from knnlab.explorers.word_table import Reading, Unreadable, WordTable
from knnlab.plots import charts, mismatches
from knnlab.plots.picture import panels
from knnlab.plots.style import MUTED
from knnlab.predictors import KNNClassifier

WEIGHTS = {"equal": "equal", "information gain": "information_gain", "gain ratio": "gain_ratio"}
FACTORS = (0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0)
TAG = "random tag"


def feature_weights(X: Any, y: Any, word: str | None = None, k: int = 1) -> Explorer:
    """See the feature weights as bars, beside the rows that they make nearest to a word.

    Choose equal weights, information gain or gain ratio; multiply one weight by hand; or add a
    column of random tags. X and the word are as for `word_neighbors`.
    """
    return WeightedWords(WordTable(X, y), word, k)


class WeightedWords(WordExplorer):
    def __init__(self, data: WordTable, word: str | None, k: int) -> None:
        count = len(data.X)
        _, self.k = stops.for_k(k, 1, count)
        self.bars, listing = panels(2, width_ratios=[1, 7], size=SIZE)
        self.learned = lru_cache(len(WEIGHTS))(self._learn)
        self.fitted = lru_cache(2 * len(FACTORS))(self._fit)
        sizes = {f"{size:,} values": size for size in (10, 100, 1000) if size < count}
        features = {name: j for j, name in enumerate(data.X.columns)}
        super().__init__(
            data,
            listing,
            word,
            alt="A bar for each feature's weight, and a word above its nearest words.",
            weights=controls.choice("Weights", WEIGHTS),
            tags=controls.choice("Random tag", {"none": 0, **sizes, "an ID per row": count + 1}),
            feature=controls.choice("Multiply the weight of", features, len(features) - 1),
            factor=controls.slider("by", FACTORS, 1.0, between=float),
        )
        with suppress(Unreadable):
            for factor in FACTORS:
                self._listing(factor)

    def columns(self) -> tuple[Any, ...]:
        return super().columns() + (TAG,) * bool(self["tags"])

    def draw_scene(self) -> None:
        mismatches.set_up(self.listing, self.columns())
        charts.bar_rows(self.bars, self.columns(), 1.45, "weight", charts.BESIDE_A_MAP)
        self.bars.set_xticks([])
        self.bars.set_box_aspect(2.2)

    def draw_word(self, reading: Reading) -> str:
        near = self._listing(self["factor"])
        weights = near.model.feature_weights_
        texts = [f"{weight:.2f}" for weight in weights]
        charts.bar_lengths(self.bars, weights / (weights.max() or 1), MUTED, texts)
        return self.draw_neighbors(near, self.k)[1]

    def _listing(self, factor: float) -> Listing:
        return self.fitted(self["word"], self["tags"], self["weights"], self["feature"], factor)

    def _learn(self, word: str, tags: int, weights: str) -> tuple[Reading, Array]:
        reading = self.read(word)
        if tags:
            numbers = np.random.default_rng(0).permutation(len(reading.X) + 1) % tags
            first, *others = (f"#{number}" for number in numbers)
            query, X = reading.query.assign(**{TAG: first}), reading.X.assign(**{TAG: others})
            reading = replace(reading, query=query, X=X)
        setting = None if weights == "equal" else weights  # a menu shows None as a blank
        model = KNNClassifier(1, metric="overlap", feature_weights=setting)
        return reading, model.fit(reading.X, reading.y).feature_weights_

    def _fit(self, word: str, tags: int, weights: str, feature: int, factor: float) -> Listing:
        reading, learned = self.learned(word, tags, weights)
        chosen = learned * np.where(np.arange(len(learned)) == feature, factor, 1)
        return Listing(KNNClassifier(1, metric="overlap", feature_weights=chosen), reading)
