"""A plane after a matrix has moved it, and a map of the score of every turn and stretch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from knnlab.core.table import Array
from knnlab.plots.labels import Labels
from knnlab.plots.landscape import DEPTHS, MARKS
from knnlab.plots.style import INK, color, literal, marker

AXIS_LENGTH = 2.2  # in standard deviations, so that it ends outside most of the rows


def set_up(ax: Axes, classes: Sequence[Any]) -> None:
    ax.set(xlim=(-7, 7), ylim=(-3.2, 3.2), aspect="equal")
    ax.set(xlabel="new feature 1", ylabel="new feature 2")
    keys = [Line2D([], [], ls="", marker=marker(i), color=color(i)) for i in range(len(classes))]
    names = [literal(name, max(3, 30 // len(classes))) for name in classes]
    # Above its own panel, since a narrow pane puts the two panels below one another.
    place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
    ax.legend(keys, names, ncols=5, handletextpad=0, columnspacing=0.6, borderpad=0, **place)


def old_axes(ax: Axes, matrix: Array, names: Sequence[Any]) -> None:
    """A line from the center in the direction where each of the old features now grows."""
    ends = AXIS_LENGTH * matrix.T
    lines = [np.array([(0, 0), end]) for end in ends]
    ax.add_artist(LineCollection(lines, colors=INK, linewidths=1, zorder=3))
    across, up = ends.T
    label_x = np.clip(across * 1.6, -4.5, 4.5)  # beyond the line, but inside the panel
    label_y = up + np.where(up >= 0, 0.5, -0.5)
    ax.add_artist(Labels(np.column_stack([label_x, label_y]), names, room=5))


def score_map(ax: Axes, turns: Array, stretches: Array, scores: Array) -> None:
    """`scores` has a row for each stretch, and a column for each turn."""
    ax.contourf(turns, stretches, scores, levels=14, cmap=DEPTHS.reversed())
    ax.set(xlabel="turn (degrees)", ylabel="stretch", title="Soft score: lighter is higher")
    ax.set(xticks=range(0, 181, 45), yticks=[1, 2, 3])
    ax.set(xlim=(-7, 187), ylim=(0.85, 3.15))  # with room for a star on the edge


def climb_marks(ax: Axes, way: Array) -> None:
    """A dot for each step of a climb, and a large one where it is now."""
    ax.add_artist(Line2D(*way.T, marker=".", **MARKS["way so far"]))
    ax.add_artist(Line2D(*way[-1:].T, zorder=3, **MARKS["held now"]))
