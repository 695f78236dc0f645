"""A table of edit distances with a path through it, and the edits along that path."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from knnlab.core.table import Array
from knnlab.plots.labels import Labels
from knnlab.plots.mismatches import MARKED
from knnlab.plots.style import FAINT, INK, MUTED, color
from knnlab.sequences import Cell

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
LINES = 13  # of the list of edits. A longer list is set closer.
FULL_SIZE = 14.4  # the most cells across a panel that leave room for text of the usual size
CLOSEST = 0.5  # the share of the usual gap between lines that such text needs
STEP, WORD, COUNT = 0.06, 0.46, 0.92  # where its columns are


def set_up(grid: Axes, beside: Axes, letters: int) -> None:
    """Cell [i, j] is drawn at x = j, y = i. The letters stand in row and column -1."""
    grid.set(xlim=(-1.8, letters + 0.6), ylim=(letters + 0.6, -1.6), aspect="equal")
    beside.set(xlim=(0, 1), ylim=(LINES + 0.6, -0.6))
    for ax in (grid, beside):
        ax.set_axis_off()
    headings = ["Shaded step", "The word is now"]
    beside.add_artist(Labels([(STEP, 0), (WORD, 0)], headings, size=8.5, centered=False))
    beside.add_artist(Labels((COUNT, 0), ["Edits"], size=8.5))
    beside.add_artist(Line2D([STEP, 1], [0.5, 0.5], color=FAINT, linewidth=1))


def empty_cells(ax: Axes, shape: tuple[int, ...]) -> Array:
    """Draw the lines of a table, and return the middles of its cells, row by row."""
    middles = np.fliplr(list(np.ndindex(shape)))
    _squares(ax, middles, facecolors="none", edgecolors=FAINT)
    return middles


def table(ax: Axes, a: str, b: str, distances: Array, path: Sequence[Cell]) -> None:
    """Draw `a` down the side and `b` along the top. The path's last cell gets a frame."""
    cells, on_path = empty_cells(ax, distances.shape), np.fliplr(path)
    scale = _text_scale(ax)
    _squares(ax, on_path, facecolors=MARKED, edgecolors=MUTED, linewidths=0.6)
    _squares(ax, on_path[-1:], facecolors="none", edgecolors=INK, linewidths=2.5)
    ax.add_artist(Labels(cells, distances.flat, size=10 * scale))
    places = [(-1, i + 1) for i in range(len(a))] + [(j + 1, -1) for j in range(len(b))]
    ax.add_artist(Labels(places, a + b, size=11 * scale, bold=True))
    ax.add_artist(Labels([(-1.1, 0), (0, -1)], ["empty"] * 2, size=7 * scale))


def rings(ax: Axes, cells: Collection[Cell]) -> None:
    """Draw a ring around the number in each of these cells."""
    rows, columns = np.reshape(list(cells), (-1, 2)).T
    size = 16 * _text_scale(ax)
    look: dict[str, Any] = {"marker": "o", "markersize": size, "fillstyle": "none"}
    ax.add_artist(Line2D(columns, rows, linestyle="none", color=color(0), **look))


def listing(ax: Axes, steps: Sequence[str], words: Sequence[str], counts: Sequence[int]) -> None:
    """A line for each step. Those that cost an edit are bold."""
    gap = min(1, (LINES - 1) / len(steps))
    lines = 1 + np.arange(len(steps)) * gap
    size = 9 * min(1, gap / CLOSEST)
    is_edit = np.diff(counts, prepend=0) > 0
    for line, step, word, count, bold in zip(lines, steps, words, counts, is_edit, strict=True):
        places = [(STEP, line), (WORD, line)]
        look: dict[str, Any] = {"size": size, "bold": bool(bold)}
        ax.add_artist(Labels(places, [step, word], room=0.42, centered=False, **look))
        ax.add_artist(Labels((COUNT, line), [count], **look))


def _text_scale(ax: Axes) -> float:
    """A larger table has smaller cells, and its text shrinks with them."""
    return min(1, FULL_SIZE / ax.viewLim.width)


def _squares(ax: Axes, centers: Array, **look: Any) -> None:
    corners: Any = centers[:, None] + SQUARE
    ax.add_artist(PolyCollection(corners, **look))
