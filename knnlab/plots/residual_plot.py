"""How far off a regression's predictions are."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from knnlab.plots.picture import describe, panel
from knnlab.plots.style import INK, color, literal


def residuals(actual: Any, predicted: Any, ax: Axes | None = None) -> Axes:
    """Draw each row's residual, actual minus predicted, against its prediction.

    A model with nothing left to learn leaves a level, even band around the line at 0.
    """
    name = getattr(actual, "name", None)
    actual, predicted = np.asarray(actual, dtype=float), np.asarray(predicted, dtype=float)
    if actual.ndim != 1 or actual.shape != predicted.shape or not len(actual):
        raise ValueError("Give one actual and one predicted number a row, and at least one row.")
    ax, errors, is_crowded = panel(ax, (620, 310)), actual - predicted, len(actual) > 1000
    ax.axhline(0, color=INK, linewidth=1)
    dots: dict[str, Any] = {"markersize": 2.5, "alpha": 0.3} if is_crowded else {"markersize": 5}
    ax.plot(predicted, errors, "o", color=color(0), markeredgewidth=0, **dots)
    across = "prediction" if name is None else f"predicted {literal(name)}"
    ax.set(xlabel=across, ylabel="residual: actual − predicted")
    return describe(
        ax,
        f"Residuals of {len(errors):,} rows against their predictions, "
        f"from {errors.min():.3g} to {errors.max():.3g}.",
    )
