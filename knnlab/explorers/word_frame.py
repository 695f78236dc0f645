"""What the word explorers share: a box to type in, and a list of the nearest words."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from knnlab import metrics
from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.answers import Poll
from knnlab.explorers.frame import Explorer
from knnlab.explorers.word_table import Reading, Unreadable, WordTable
from knnlab.plots import mismatches
from knnlab.plots.stand_ins import StandIns
from knnlab.predictors import KNNClassifier

SIZE = (820, 340)


def _stand_ins(reading: Reading) -> StandIns:
    """For the letters of the query's name and values that cannot be drawn."""
    name, values = reading.query.index[0], reading.query.to_numpy(na_value="?")[0]
    return StandIns("".join([name, *values]))


class Listing(Poll):
    """A word's poll, and the nearest rows as they are listed."""

    def __init__(self, model: KNNClassifier, reading: Reading) -> None:
        labels = reading.y.to_numpy()
        super().__init__(model.fit(reading.X, labels), reading.query, labels)
        rows = reading.X.iloc[self.rows[: mismatches.ROWS]]
        as_drawn = np.vectorize(_stand_ins(reading).replace, otypes=[object])
        self.names = as_drawn(rows.index)
        self.values = as_drawn(rows.to_numpy(na_value="?"))
        self.word = as_drawn(reading.query.index)[0]
        self.asked = as_drawn(reading.query.to_numpy(na_value="?"))[0]
        self.differs = np.array([metrics.differences(r, self.asked) > 0 for r in rows.to_numpy()])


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

    def parts(self) -> list[Bbox]:
        boxes = (ax.get_tightbbox() for ax in self.figure.axes)
        return [Bbox(box.padded(3).get_points().round()) for box in boxes if box]

    def draw(self) -> str:
        try:
            reading = self.read(self["word"])
        except Unreadable as advice:
            return str(advice)
        return self.draw_word(reading) + reading.note + _stand_ins(reading).note()

    def draw_word(self, reading: Reading) -> str:
        raise NotImplementedError

    def draw_neighbors(self, near: Listing, k: int, k_counts: str = "rows") -> tuple[Array, str]:
        """List the nearest rows. Return the votes for each class, and the verdict in words."""
        ax, classes, listed = self.listing, self.data.classes, slice(len(near.names))
        voters, votes, winner = near.vote(k, len(classes), k_counts)
        count = len(voters)
        mismatches.query_line(ax, near.word, near.asked)
        mismatches.marks(ax, near.differs)
        mismatches.neighbor_lines(ax, near.names, near.values, near.distances[listed], count)
        mismatches.class_column(ax, classes, near.labels[listed], count)
        share = f"{votes[winner]:,} of {count:,} votes" if count > 1 else "the only vote"
        if (votes == votes[winner]).sum() > 1:
            return votes, f"A tie, with {share} each. The tie rule picks “{classes[winner]}”."
        return votes, f"“{classes[winner]}” wins with {share}."
