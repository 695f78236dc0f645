"""The confusion matrix: which classes get mistaken for which."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from knnlab.plots.picture import describe, panel
from knnlab.plots.style import INK, color, literal, width_of

MOST_CLASSES = 25  # beyond this, the counts would be too small to read


def confusion(actual: Any, predicted: Any, ax: Axes | None = None) -> Axes:
    """Count the rows for each pair of actual class (down) and predicted class (across).

    Right answers lie on the diagonal, in blue, and mistakes lie off it, in orange. A cell is
    darker the larger its share of its class. Past 25 classes, the rarest share a row and a column.
    """
    actual, predicted = np.asarray(actual, dtype=object), np.asarray(predicted, dtype=object)
    if actual.ndim != 1 or actual.shape != predicted.shape or not len(actual):
        raise ValueError(
            "Give one actual class and one predicted class for each row, and at least one row. "
            f"These have shapes {actual.shape} and {predicted.shape}."
        )
    names, counts = _count(actual, predicted)
    labels = [literal(name, 22) for name in names]
    side, longest = len(names), max(map(width_of, labels))
    cell = max(min(75, 260 // side), 22, 6 + 8 * len(str(counts.max())))  # pixels
    is_slanted = 7 * longest > cell
    width, height = side * cell + 7 * longest + 70, side * cell + 75 + 5 * longest * is_slanted
    ax = panel(ax, (max(width, 300), height))

    on_diagonal = np.eye(side, dtype=bool)[..., None]
    hues = np.where(on_diagonal, to_rgb(color(0)), to_rgb(color(1)))
    depth = np.where(counts, 0.25 + 0.75 * counts / counts.sum(axis=1, keepdims=True).clip(1), 0)
    edges = np.arange(side + 1) - 0.5
    tints = np.where(counts[..., None], 1 - (1 - hues) * depth[..., None], 0.96)
    ax.pcolormesh(edges, edges, tints, edgecolors="white", linewidth=1)
    for (row, column), count in np.ndenumerate(counts):
        if count or side <= 6:
            ink = "white" if row == column and depth[row, column] > 0.75 else INK
            size = 11 if side <= 6 else 9
            ax.text(column, row, str(count), ha="center", va="center", color=ink, fontsize=size)

    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(side), labels, **(slant if is_slanted else {}))
    ax.set_yticks(range(side), labels)
    summary = f"{(actual == predicted).sum():,} of {len(actual):,} right"
    ax.set(xlabel="predicted class", ylabel="actual class", ylim=edges[[-1, 0]], title=summary)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return describe(ax, f"Confusion matrix: {summary}.{_commonest_mistake(actual, predicted)}")


def _count(actual: Any, predicted: Any) -> tuple[list[Any], Any]:
    """The class names, and a square table of counts in their order."""
    codes, classes = pd.factorize(np.append(actual, predicted), sort=True, use_na_sentinel=False)
    names = list(classes)
    if len(names) > MOST_CLASSES:
        sizes = np.bincount(codes[: len(actual)], minlength=len(names))
        kept = np.sort(np.argsort(-sizes, kind="stable")[: MOST_CLASSES - 1])
        codes = np.where(np.isin(codes, kept), np.searchsorted(kept, codes), len(kept))
        names = [*classes[kept], f"({len(names) - len(kept):,} others)"]
    rows, columns = codes.reshape(2, -1)
    # A mistake between two pooled classes would land on the diagonal: give it a column of its own.
    within = (rows == columns) & (actual != predicted) & (len(classes) > MOST_CLASSES)
    if within.any():
        columns, names = columns + within, [*names, "(a different other)"]
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (rows, columns), 1)
    return names, counts


def _commonest_mistake(actual: Any, predicted: Any) -> str:
    wrong = actual != predicted
    if not wrong.any():
        return ""
    mistakes = Counter(zip(actual[wrong], predicted[wrong], strict=True))
    (real, guess), count = mistakes.most_common(1)[0]
    return f" The commonest mistake is {real} predicted as {guess} ({count:,})."
