"""Several models' regions over the same rows, for comparing at a glance."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from knnlab.plots import plane
from knnlab.plots.picture import describe, panels
from knnlab.plots.style import literal

MOST_ACROSS = 3


def region_maps(X: Any, y: Any, predicted: Mapping[str, Any]) -> Axes:
    """A panel for each entry of `predicted`: a title, and the classes predicted for `grid(X)`.

    The rows are drawn small, so that they do not hide the regions.
    """
    if not predicted:
        raise ValueError('There is nothing to draw. Pass {"a title": model.predict(grid(X))}.')
    across = min(len(predicted), MOST_ACROSS)
    down = ceil(len(predicted) / across)
    wide, tall = np.ptp(plane.limits(X), axis=0)
    panel_height = int(np.clip(770 / across * tall / wide, 120, 400))
    size = (820, 70 + (panel_height + 25) * down)
    axes = panels(across, down, size=size, sharex=True, sharey=True)
    classes, positions = np.unique(np.asarray(y), return_inverse=True)
    for ax, (title, answers) in zip(axes, predicted.items(), strict=False):
        plane.set_up(ax, X)
        plane.shade(ax, plane.limits(X), pd.Index(classes).get_indexer(np.asarray(answers)))
        dot = 5 if across < MOST_ACROSS else 2.6
        plane.points(ax, np.asarray(X, dtype=float), positions, dot, markeredgewidth=0)
        ax.set_title(literal(title))
        ax.label_outer()
    for unused in axes[len(predicted) :]:
        unused.set_axis_off()
    plane.class_legend(axes[0], list(classes))
    return describe(
        axes[0],
        f"The same {len(positions)} points of {len(classes)} classes, over the regions predicted "
        f"for each class by: {', '.join(map(str, predicted))}.",
    )
