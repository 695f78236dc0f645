"""The peers that compare categories. scikit-learn has neither weighted overlap nor MVDM."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from benchmarks.peers import marks
from benchmarks.peers.inline import Draw
from knnlab import datasets
from knnlab.core.table import Array
from knnlab.plots.style import FAINT, INK, MUTED

LISTED = 11
CENTERS = 162.5 + 75 * np.arange(4)  # of the four columns of sounds
CELL = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (34.5, 0.43)


class WordList:
    def __init__(self, X: Any, y: Any, word: str, asked: Any) -> None:
        self.columns, self.names, self.values = X.columns, X.index.to_numpy(), X.to_numpy()
        self.classes, self.labels = np.unique(y, return_inverse=True)
        self.word, self.asked, self.differs = word, asked, self.values != asked

    def draw(self, ax: Axes, distances: Array, order: Array, k: int) -> tuple[Array, str]:
        """List the nearest words. Return the votes, and the verdict."""
        rows, voting = order[:LISTED], distances <= distances[order[k - 1]]
        votes, count = np.bincount(self.labels[voting], minlength=len(self.classes)), voting.sum()
        digits = 2 if (distances[rows] % 1).any() else 0

        def write(x: float, line: float, text: Any, ha: str = "left", **look: Any) -> None:
            ax.text(x, line, text, ha=ha, va="center", **{"size": 9} | look)

        ax.set(xlim=(0, 632), ylim=(LISTED + 1.4, -2))
        ax.set_axis_off()
        for x, name, value in zip(CENTERS, self.columns, self.asked, strict=True):
            write(x, -1.2, name.replace(" ", "\n", 1), "center", size=8.5)
            write(x, 0, value, "center", weight="bold")
        write(429, -0.9, "distance", size=8.5)
        write(508, -0.9, "class", size=8.5)
        write(25, 0, self.word, weight="bold")
        marks.star(ax, (9, 0))
        ax.axhline(0.5, color=FAINT, lw=1)
        cells = [CELL + (CENTERS[j], i + 1) for i, j in np.argwhere(self.differs[rows])]
        ax.add_artist(PolyCollection(cells, fc="#F6CDB0", ec=MUTED, lw=0.5))
        for line, row in enumerate(rows, 1):
            ink = INK if line <= count else MUTED
            write(25, line, self.names[row], color=ink)
            for x, value in zip(CENTERS, self.values[row], strict=True):
                write(x, line, value, "center", color=ink)
            write(454, line, f"{distances[row]:.{digits}f}", "center", color=ink)
            write(508, line, self.classes[self.labels[row]], color=ink)
        marks.points(ax, np.c_[[498] * LISTED, 1 : LISTED + 1], self.labels[rows], 7)
        if count > LISTED:
            write(25, LISTED + 1, f"… and {count - LISTED:,} more that vote")
        else:
            ax.axhline(count + 0.5, color=INK, ls="--", lw=0.9)
            write(25, LISTED + 1, "Rows under the dashed line do not vote." * int(count < LISTED))
        return votes, f"“{self.classes[votes.argmax()]}” wins with {votes.max()} of {count} votes."


def word_neighbors(X: Any, y: Any, word: str) -> Draw:
    words = WordList(X, y, word, list(datasets.ending_row(word).values()))
    distances = words.differs.sum(axis=1)
    order = distances.argsort(kind="stable")

    def draw(k: int, listing: Axes, tally: Axes) -> str:
        votes, verdict = words.draw(listing, distances, order, k)
        marks.tally(tally, words.classes, votes)
        return verdict

    return draw


def feature_weights(X: Any, y: Any, word: str) -> Draw:
    words = WordList(X.drop(word), y.drop(word), word, X.loc[word].to_numpy())

    def draw(factor: float, bars: Axes, listing: Axes) -> str:
        weights = np.array([1, 1, 1, factor])
        distances, texts = words.differs @ weights, [f"{weight:.2f}" for weight in weights]
        lengths = weights / weights.max()
        marks.bars(bars, X.columns, lengths, texts, MUTED, xlim=(0, 1.77), xlabel="weight")
        _, verdict = words.draw(listing, distances, distances.argsort(kind="stable"), 1)
        return f"{verdict} The true class, hidden from the vote, is “{y[word]}”."

    return draw


def value_differences(column: Any, y: Any, *pair: str, **_: Any) -> Draw:
    order = pd.RangeIndex(len(y)).to_series().sample(frac=1, random_state=0)
    (names, values), (classes, labels) = (
        np.unique(each.iloc[order], return_inverse=True) for each in (column, y)
    )
    examples, box, chip = datasets.sounds()["example"], np.array([440, 310]), 29
    flat = PCA(2).fit(pd.crosstab(values, labels, normalize="index").to_numpy())
    corners = flat.transform(np.eye(len(classes)))
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    zoom = ((box - 3.4 * chip) / np.ptp(corners, axis=0)).min()
    slots = np.mgrid[chip / 2 : 425 : chip, chip / 2 : 295 : chip].reshape(2, -1).T

    def draw(size: int, ax: Axes, *panels: Axes) -> str:
        counts = np.zeros((len(names), len(classes)))
        np.add.at(counts, (values[:size], labels[:size]), 1)
        seen, shares = counts.any(axis=1), counts / counts.sum(axis=1, keepdims=True).clip(1)
        spots = (flat.transform(shares[seen]) - middle) * zoom + box / 2
        free = slots[cdist(slots, spots).min(axis=1) > 0.55 * chip]
        places = free[linear_sum_assignment(cdist(spots, free, "sqeuclidean"))[1]]
        marks.segments(ax, spots, places, color=MUTED, lw=0.5, zorder=1)
        ax.plot(*places.T, "o", ms=18, mfc="white", mec=MUTED)
        ax.plot(*spots.T, "o", ms=3.5, color=INK)
        ax.plot(*places[np.isin(names[seen], pair)].T, "o", ms=22, mfc="none", mec=INK, mew=2)
        for name, place in zip(names[seen], places, strict=True):
            ax.text(*place, name, ha="center", va="center", size=9)
        ax.set(xlim=(0, box[0]), ylim=(0, box[1]), xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color=FAINT)
        rows = np.searchsorted(names, pair)
        for panel, row in zip(panels, rows, strict=True):
            texts = [f"{share:.2f}" * int(seen[row]) for share in shares[row]]
            marks.bars(panel, classes, shares[row], texts, MUTED, xlim=(0, 1.52), xticks=[0, 1])
            panel.set_xlabel("P(class | value)")
            above = {"transform": panel.transAxes, "size": 9}
            panel.text(0, 1.14, f"{names[row]} as in {examples[names[row]]}", weight=700, **above)
            panel.text(0, 1.05, f"{counts[row].sum():.0f} rows", **above)
        panels[1].tick_params(labelleft=False)
        gaps = np.abs(shares[rows[0]] - shares[rows[1]])
        return (
            f"δ({', '.join(pair)}) = {' + '.join(f'{gap:.2f}' for gap in gaps)} ≈ "
            f"{gaps.sum():.2f}, from the gaps between the bars. All are rounded."
        )

    return draw
