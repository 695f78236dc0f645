"""Rows whose features are the pixels of a square image."""

from math import isqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from knnlab.plots.picture import describe, panel
from knnlab.plots.style import literal

MOST_ACROSS, MOST_DOWN = 20, 8


def images(X: Any, y: Any, ax: Axes | None = None, *, title: str = "") -> Axes:
    """Draw each row of X as a square picture, with a column of pictures for each class."""
    rows = np.asarray(X, dtype=float)
    classes, positions, counts = np.unique(np.asarray(y), return_inverse=True, return_counts=True)
    side = isqrt(rows.shape[1])
    if side**2 != rows.shape[1] or len(classes) > MOST_ACROSS:
        raise ValueError(
            f"Pictures need a square number of columns, such as 64, and up to {MOST_ACROSS} "
            f"classes. Here there are {rows.shape[1]} columns and {len(classes)} classes."
        )
    down, step = min(counts.max(), MOST_DOWN), side + 1
    sheet = np.full((down, step, len(classes), step), np.nan)
    for position in range(len(classes)):
        members = rows[positions == position][:down]
        sheet[: len(members), :side, position, :side] = members.reshape(-1, side, side)
    ax = panel(ax, (620, 55 + 600 * down // max(len(classes), 10)))
    ax.imshow(sheet.reshape(down * step, -1), cmap="gray_r", interpolation="nearest")
    ax.set_xticks(np.arange(len(classes)) * step + side / 2, [literal(c, 7) for c in classes])
    cut = f" (the first {down} of each class)" if counts.max() > down else ""
    ax.set(yticks=[], frame_on=False, title=literal(title, 60) + cut)
    ax.tick_params(length=0)
    return describe(ax, f"{title or 'Rows'}, as small gray pictures in a column per class{cut}.")
