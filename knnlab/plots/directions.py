"""Rows drawn as arrows from the origin, which is how cosine distance sees them."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from knnlab.plots.picture import describe, panel
from knnlab.plots.style import color, literal


def arrows(
    rows: Mapping[str, Sequence[float]], columns: Sequence[str], ax: Axes | None = None
) -> Axes:
    """Draw an arrow from (0, 0) to each named row of two numbers. `columns` labels the axes."""
    tips = np.array(list(rows.values()), dtype=float)
    if tips.shape[1:] != (2,) or len(columns) != 2:
        raise ValueError('Give two columns, and rows of two numbers, as in {"note": (4, 1)}.')
    ax = panel(ax, (640, 240))
    for position, (name, tip) in enumerate(zip(rows, tips, strict=True)):
        look = {"color": color(position), "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tuple(tip), (0, 0), arrowprops={"arrowstyle": "-|>", **look})
        ax.annotate(literal(name), tuple(tip), (0, 7), textcoords="offset points", ha="center")
    margin = 0.08 * (np.abs(tips).max() or 1)
    low, high = np.minimum(tips.min(axis=0), 0) - margin, np.maximum(tips.max(axis=0), 0) + margin
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set(xlabel=literal(columns[0]), ylabel=literal(columns[1]))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True))
    return describe(ax, f"Arrows from the origin to {', '.join(map(str, rows))}.")
