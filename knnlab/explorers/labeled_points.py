"""Check and hold the data of an explorer that draws classes on a plane."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from knnlab.plots import plane
from knnlab.plots.picture import SIZE
from knnlab.plots.style import MARKERS
from knnlab.table import Columns, as_table, as_target, encode_classes

MOST_ROWS = 5000


class LabeledPoints:
    """Two numeric columns as `xy`, and each row's class as a position in `classes`."""

    def __init__(self, X: Any, y: Any) -> None:
        table = as_table(X)
        columns = Columns(table)
        if len(columns.names) != 2 or columns.codes:
            raise ValueError(
                f"This explorer draws two numeric columns, but X has {columns.names}. "
                "Choose two, as in X[[first, second]]."
            )
        if not 2 <= len(table) <= MOST_ROWS:
            raise ValueError(
                f"This explorer draws 2 to {MOST_ROWS:,} rows, but X has {len(table):,}. "
                f"To thin them out, take X.sample({MOST_ROWS}) and the same rows of y."
            )
        self.xy = columns.encode(table, allow_gaps=True)
        if np.isnan(self.xy).any():
            raise ValueError("A row with a missing value cannot be drawn. Drop it from X and y.")
        self.classes, self.labels = encode_classes(as_target(y, len(table)))
        if len(self.classes) > len(MARKERS):
            raise ValueError(
                f"This explorer tells up to {len(MARKERS)} classes apart, but y has "
                f"{len(self.classes)}. Keep the rows of a few."
            )
        self.frame = pd.DataFrame(self.xy, columns=columns.names)
        self.box = plane.limits(self.xy)
        # With equal units on the screen, very unequal ranges would squeeze the picture to a line.
        spans = self.box[1] - self.box[0]
        self.is_rescaled = bool(spans.max() > 5 * spans.min())
        self.units = spans if self.is_rescaled else np.ones(2)

    @property
    def settings(self) -> dict[str, Any]:
        """The estimator keywords under which a distance is what it looks like on the screen."""
        return {
            "metric": "euclidean",
            "feature_weights": self.units**-2 if self.is_rescaled else None,
        }

    @property
    def note(self) -> str:
        """For the end of a caption."""
        return " Both columns are rescaled to the same range." if self.is_rescaled else ""

    def figure_size(self, panel_width: int) -> tuple[int, int]:
        """A figure just tall enough for a panel this many pixels wide, with its legend."""
        across, up = (self.box[1] - self.box[0]) / self.units
        return SIZE[0], int(np.clip(panel_width * up / across + 75, 260, SIZE[1] + 30))

    def set_up(self, ax: Axes) -> None:
        plane.set_up(ax, self.frame)
        ax.set_aspect(self.units[0] / self.units[1])
        plane.class_legend(ax, list(self.classes))
