"""The peer that turns and stretches the plane. scikit-learn does not publish the soft score."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from benchmarks.peers import marks
from benchmarks.peers.inline import Draw
from knnlab.explorers.gallery.turn_and_stretch import STRETCHES, TURNS, matrix_of
from knnlab.plots.landscape import DEPTHS
from knnlab.plots.style import INK
from knnlab.soft_neighbors import soft_score


def turn_and_stretch(X: Any, y: Any) -> Draw:
    xy, (classes, labels) = X.to_numpy(float), np.unique(y, return_inverse=True)
    turns, stretches = TURNS.tolist(), STRETCHES[::2]
    scores = [[soft_score(xy @ matrix_of(t, s).T, labels) for t in turns] for s in stretches]

    def draw(turn: int, chart: Axes, ax: Axes, query: Any = None) -> str:
        place = (turn, 1) if query is None else query
        matrix = matrix_of(*place)
        marks.points(ax, xy @ matrix.T, labels, 4.5)
        ax.legend(classes, loc="lower left", bbox_to_anchor=(0, 1), ncols=len(classes))
        marks.segments(ax, (0, 0), 2.2 * matrix.T, color=INK, lw=1)
        for (across, up), name in zip(2.2 * matrix.T, X.columns, strict=True):
            ax.text(across, up, name, size=9)
        ax.set(xlim=(-7, 7), ylim=(-3.2, 3.2), xlabel="new feature 1", ylabel="new feature 2")
        chart.contourf(turns, stretches, scores, levels=14, cmap=DEPTHS.reversed())
        chart.set(xlabel="turn (degrees)", ylabel="stretch", title="Soft score: lighter is higher")
        chart.set(xticks=range(0, 181, 45), yticks=[1, 2, 3])
        marks.star(chart, place)
        return f"The soft score is {soft_score(xy @ matrix.T, labels):.3f}."

    return draw
