"""Rows whose features are the pixels of a square image."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from knnlab.core.table import Array
from knnlab.plots.picture import describe, panel, panels
from knnlab.plots.style import COLORS, FAINT, INK, literal
from knnlab.plots.tiles import Tiles

MOST_ACROSS, MOST_DOWN = 20, 8
PAPER = 0.96  # a light gray, which shows where a picture ends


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


def inked(picture: Array, behind: Any = 0) -> Array:
    """The RGBA color of each pixel, when a picture in black lies over another one in orange."""
    colors = np.array([PAPER, PAPER, PAPER, 1])
    for ink, shade in ((behind, COLORS[1]), (picture, INK)):
        cover = np.expand_dims(ink, -1)
        colors = (1 - cover) * colors + cover * to_rgba(shade)
    return colors.clip(0, 1)


def ink_tile(ax: Axes, picture: Array, corner: tuple[int, int], behind: Any = 0) -> None:
    """Draw the `inked` picture with its upper left corner here."""
    palette = inked(picture, behind).reshape(-1, 4)  # a color for each pixel
    positions = np.arange(picture.size).reshape(picture.shape)
    height, width = picture.shape
    box = np.add(corner, [(0, 0), (width, height)])
    ax.add_artist(Tiles(positions, palette, box))


def pictures(arrays: Sequence[Any], titles: Sequence[Any]) -> Axes:
    """Draw a few pictures side by side, each under its title. Larger numbers are darker."""
    if not 1 <= len(arrays) <= MOST_ACROSS:
        raise ValueError(
            f"Give 1 to {MOST_ACROSS} pictures, as in `stored[:8]`, not {len(arrays)}."
        )
    side = min(130, 720 // len(arrays))
    axes = panels(len(arrays), size=(side * len(arrays), side + 45))
    for ax, array, title in zip(axes, arrays, titles, strict=True):
        ax.imshow(array, cmap="gray_r", vmin=0, interpolation="nearest")
        ax.set(xticks=[], yticks=[], title=str(title))
        ax.spines[:].set(visible=True, color=FAINT)
    on_one_line = [str(title).replace("\n", " ") for title in titles]
    listed = "; ".join(on_one_line)
    return describe(axes[0], f"Small gray pictures, with these titles: {listed}.")
