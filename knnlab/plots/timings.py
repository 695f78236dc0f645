"""What fitting and predicting cost as the rows grow."""

import pandas as pd
from matplotlib.axes import Axes

from knnlab.plots.charts import curves
from knnlab.plots.picture import panels


def costs(fit: pd.DataFrame, predict: pd.DataFrame) -> Axes:
    """Draw two tables of milliseconds side by side, on one logarithmic scale.

    Each has a column per model, and is indexed by the number of training rows.
    """
    both = panels(2, size=(820, 320), sharey=True)
    for ax, table, step in zip(both, (fit, predict), ("fit", "predict"), strict=True):
        by_rows, label = table.rename_axis("training rows"), f"milliseconds to {step}"
        curves(by_rows, ax, label=label, title=step.capitalize(), log_x=True, log_y=True)
        ax.set_xticks(table.index)
        ax.tick_params(axis="x", which="minor", length=0)
        ax.grid(axis="y", linewidth=0.4)
    return both[0]
