"""A grid of colors, drawn fast enough to follow a hand."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist

from knnlab.core.table import Array


class Tiles(Artist):
    """A grid of colors over a box. `imshow` would do, but takes a third of an explorer's frame.

    Each cell of `positions` names a row of `palette`, which holds RGBA colors. `box` has two
    corners: the one where the grid's first row starts, and the one where its last row ends.
    """

    def __init__(self, positions: Array, palette: Array, box: Array) -> None:
        super().__init__()
        self.positions, self.box = positions, box
        # One number for each color is quicker to copy than four.
        self.palette = np.round(palette * 255).astype(np.uint8).view(np.uint32).ravel()

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        corners = self.axes.transData.transform(self.box)
        left, bottom = np.maximum(corners.min(axis=0), self.axes.bbox.min).round()
        right, top = np.minimum(corners.max(axis=0), self.axes.bbox.max).round()
        if right <= left or top <= bottom:
            return
        row_count, column_count = self.positions.shape
        columns = _cells_under(np.arange(left, right), corners[:, 0], column_count)
        rows = _cells_under(np.arange(bottom, top), corners[:, 1], row_count)
        pixels = self.palette[self.positions].take(columns, axis=1).take(rows, axis=0)
        context = renderer.new_gc()
        renderer.draw_image(context, left, bottom, pixels.view(np.uint8).reshape(len(rows), -1, 4))
        context.restore()


def _cells_under(pixels: Array, ends: Array, count: int) -> Array:
    """The cell under the middle of each pixel, when `count` cells lie between these two ends."""
    first, last = ends
    shares = (pixels + 0.5 - first) / (last - first)
    return (shares * count).astype(int).clip(0, count - 1)
