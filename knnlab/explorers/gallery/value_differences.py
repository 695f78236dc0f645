"""Pick two values of a feature, and see how differently they predict the class."""

from collections.abc import Hashable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from knnlab import datasets, metrics
from knnlab.core.table import Array, as_target, encode_classes
from knnlab.explorers import controls, stops
from knnlab.explorers.frame import Explorer
from knnlab.plots import charts, values
from knnlab.plots.labels import Labels
from knnlab.plots.picture import panels
from knnlab.plots.style import MARKERS, MUTED

SAMPLES = (10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000)


def value_differences(
    column: Any, y: Any, first: Any = None, second: Any = None, *, kinds: Any = None
) -> Explorer:
    """Compare two values of one categorical column under MVDM, on a map of all its values.

    A slider sets how many rows, drawn at random, the class probabilities are learned from.
    `kinds`, a dictionary or Series, sorts the values into groups that a checkbox reveals.
    """
    if np.ndim(column) != 1:
        raise ValueError("This explorer shows one feature. Choose one column, as in X[name].")
    column = pd.Series(column)
    classes, labels = encode_classes(as_target(y, len(column)))
    if not 2 <= len(classes) <= len(MARKERS) or column.nunique() < 2:
        raise ValueError(
            f"This explorer needs 2 to {len(MARKERS)} classes and at least 2 values, but got "
            f"{len(classes)} and {column.nunique()}. Choose other rows or another column."
        )
    rows = pd.DataFrame({"value": column.to_numpy(), "class": classes[labels]}).dropna()
    names = sound_names() if str(column.name).endswith(" sound") else {}
    return ValuePairs(rows.sample(frac=1, random_state=0), (first, second), kinds, names)


def sound_names() -> dict[Any, list[str]]:
    """Each sound's name on two lines, such as "ng /ŋ/" and "as in sing"."""
    sounds = datasets.sounds().itertuples()
    return {s.Index: [f"{s.Index} /{s.IPA}/", f"as in {s.example}"] for s in sounds}


class ValuePairs(Explorer):
    def __init__(
        self, rows: pd.DataFrame, pair: tuple[Any, Any], kinds: Any, names: dict[Any, list[str]]
    ) -> None:
        self.rows, self.learned = rows, cache(self._learn)
        self.everything = metrics.class_probabilities(rows["value"], rows["class"])
        # With few rows, a value can be sure of any one class.
        self.layout = values.ValueMap(self.everything, reach=np.eye(self.everything.shape[1]))
        known = list(self.everything.index)
        if unknown := [value for value in pair if value is not None and value not in known]:
            raise ValueError(f"The column has no value {unknown[0]!r}. Choose from {known}.")
        self.kinds, self.kind_names = values.kind_positions(known, kinds)
        self.names = {value: names.get(value, [str(value)]) for value in known}
        menu = {" ".join(lines): value for value, lines in self.names.items()}
        first, second = (known[i] if value is None else value for i, value in enumerate(pair))
        sizes = stops.up_to(SAMPLES, len(rows))
        for size in sizes:
            self.learned(size)
        chosen = {
            "first": controls.choice("Compare", menu, first),
            "second": controls.choice("with", menu, second),
            "rows": controls.slider("Rows", sizes, len(rows), width=180, between=int),
        }
        if kinds is not None:
            chosen["kinds"] = controls.toggle("Kinds")
        self.map, *self.bars = panels(3, width_ratios=[4.4, 1, 1], size=(820, 370))
        alt = "A map of a feature's values, and for two of them a bar of probability per class."
        super().__init__(self.map, alt=alt, **chosen)

    def scene_key(self) -> Hashable:
        return "kinds" in self.controls and self["kinds"]

    def draw_scene(self) -> None:
        # The legend is laid out even when it is hidden, so that revealing it moves nothing.
        values.set_up(self.map, self.kind_names)
        for legend in self.figure.legends:
            for part in (*legend.get_texts(), *legend.get_lines()):
                part.set_alpha(1 if self.scene_key() else 0)
        for ax in self.bars:
            charts.bar_rows(
                ax, self.everything.columns, 1.25, "P(class | value)", charts.BESIDE_A_MAP
            )
            ax.set_xticks([0, 1])
            ax.set_box_aspect(2)
        self.bars[1].tick_params(labelleft=False)

    def draw(self) -> str:
        shares, counts, spots, places = self.learned(self["rows"])
        pair = [self["first"], self["second"]]
        kinds = self.kinds[self.everything.index.isin(shares.index)] if self.scene_key() else None
        values.chips(self.map, shares.index.tolist(), spots, places, kinds)
        in_pair = shares.index.isin(pair)
        values.chosen(self.map, spots[in_pair], places[in_pair])
        for ax, value in zip(self.bars, pair, strict=True):
            count = counts.get(value, 0)
            seen = f"{count:,} row{'s' * int(count != 1)}"
            line = 18 * len(shares.columns) / ax.bbox.height
            heading = [*self.names[value], seen]
            for down, text in enumerate(heading):
                place = (0, -0.6 - (len(heading) - down) * line)
                ax.add_artist(Labels(place, [text], room=1.55, bold=not down, centered=False))
            if count:
                lengths = shares.to_numpy()[shares.index.get_loc(value)]
                charts.bar_lengths(ax, lengths, MUTED, [f"{share:.2f}" for share in lengths])
        return self._sum_up(shares, *pair)

    def _learn(self, size: int) -> tuple[pd.DataFrame, pd.Series, Array, Array]:
        some = self.rows.head(size)
        counts = some["value"].value_counts()
        shares = metrics.class_probabilities(some["value"], some["class"])
        shares = shares.reindex(columns=self.everything.columns, fill_value=0.0)
        return shares, counts, *self.layout.place(shares)

    def _sum_up(self, shares: pd.DataFrame, a: Any, b: Any) -> str:
        of_value = dict(zip(shares.index.tolist(), shares.to_numpy(), strict=True))
        name, delta = f"δ({a}, {b})", metrics.mvdm([a], [b], [of_value])
        if a == b:
            return f"{name} = 0. A value never differs from itself."
        if unseen := [value for value in (a, b) if value not in of_value]:
            return f"{name} = {delta:g}, the largest possible: no row so far has {unseen[0]}."
        if delta == 0:
            return f"{name} = 0, because the two sets of bars are exactly the same."
        if delta < 0.01:
            return f"{name} ≈ {delta:.1g}. The two sets of bars are almost equal, but not exactly."
        gaps = " + ".join(f"{gap:.2f}" for gap in np.abs(of_value[a] - of_value[b]))
        return f"{name} = {gaps} ≈ {delta:.2f}, from the gaps between the bars. All are rounded."
