"""In one dimension, a query's neighbors stand side by side among the sorted points."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knnlab.neighbors import TOLERANCE, Neighbors
from knnlab.search.blocks import blocks
from knnlab.table import Array


class Window:
    """Finds neighbors on a line by binary search."""

    def __init__(self, x: Array, copies: Array, stretch: float) -> None:
        self.points = np.argsort(x)
        self.x, self.copies, self.stretch = x[self.points], copies[self.points], stretch
        self.every_row = np.repeat(self.x, self.copies)

    def neighbors(self, queries: Array, k: int) -> Iterator[Neighbors]:
        at, rows = queries[:, 0], self.every_row
        # The k nearest rows start where moving the window one step right would no longer help.
        best = np.searchsorted((rows[:-k] + rows[k:]) / 2, at)
        starts = np.clip(best + np.array([[-1], [0], [1]]), 0, len(rows) - k)  # in case of rounding
        radius = np.maximum(at - rows[starts], rows[starts + k - 1] - at).min(axis=0)
        margin = radius * (1 + 2 * TOLERANCE) + 2 * np.spacing(np.abs(at))
        first = np.searchsorted(self.x, at - margin) - 1
        width = min((np.searchsorted(self.x, at + margin, "right") - first).max() + 1, len(self.x))
        first = np.clip(first, 0, len(self.x) - width)
        views = [sliding_window_view(a, width) for a in (self.points, self.x, self.copies)]
        for block in blocks(len(at), width):
            points, distances, copies = (view[first[block]] for view in views)
            distances -= at[block, None]
            np.abs(distances, out=distances)
            distances *= self.stretch
            reach = radius[block, None] * self.stretch
            asked = np.arange(block.start, block.start + len(points))
            yield Neighbors(asked, points, distances, copies, reach).within(reach)
