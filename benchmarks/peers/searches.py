"""The peers that show a finished search. scikit-learn has neither, so knnlab runs it first."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm, to_rgb
from matplotlib.ticker import MaxNLocator, PercentFormatter
from sklearn.metrics import confusion_matrix

from benchmarks.peers import marks
from benchmarks.peers.inline import Draw
from knnlab import KNNClassifier, explorers, tuning
from knnlab.plots.landscape import DEPTHS, MARKS
from knnlab.plots.style import COLORS, INK, MARKERS, MUTED


def weight_search(X: Any, y: Any, *, start: Any) -> Draw:
    objective, errors = tuning.Objective(KNNClassifier(), X, y), np.full((17, 17), np.nan)
    for across, up in product(range(-8, 9), repeat=2):
        if abs(across - up) <= 8:
            errors[up + 8, across + 8] = objective(2.0 ** np.array([0, across, up]))
    history = tuning.hill_climbing(objective, 40, start=start, quiet=True)
    leaders = [history.trials.index(held[0]) for held in history.held]
    weights = np.array([trial.weights / trial.weights[0] for trial in history.trials])
    places, scores = np.log2(weights[:, 1:]), np.c_[1:41, history.errors]
    ticks = range(-8, 9, 4), ["1/256", "1/16", "1", "16", "256"]

    def draw(count: int, ax: Axes, key: Axes, chart: Axes) -> str:
        look = {"cmap": DEPTHS, "norm": PowerNorm(0.5), "interpolation": "nearest"}
        image = ax.imshow(errors, extent=(-8.5, 8.5, -8.5, 8.5), origin="lower", **look)
        ax.figure.colorbar(image, cax=key, format=PercentFormatter(1, decimals=0))
        key.set_title("CV error", size=9)
        ax.set_xticks(*ticks)
        ax.set_yticks(*ticks)
        first, second, third = X.columns
        ax.set(xlabel=f"weight of {second}", ylabel=f"weight of {third}")
        ax.set_title(f"{first} has weight 1")
        marks.legend(ax, MARKS)
        way = leaders[:count]
        steps = np.c_[1 : count + 1, scores[way, 1]]
        for panel, tried, path in ((ax, places, places[way]), (chart, scores, steps)):
            parts = tried[:count], path, tried[way[-1]], tried[count - 1]
            for part, style in zip(parts, MARKS.values(), strict=True):
                panel.plot(*part.T, **style)
        chart.set(xlim=(0, 41), ylim=(0, 1.05 * np.nanmax(errors)))
        chart.set(xlabel="trial", title="CV error")
        chart.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        chart.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        verdict = "No worse, so it moves." if way[-1] == count - 1 else "Worse, so it stays."
        return (
            f"Trial {count}: the weights {' : '.join(f'{w:g}' for w in weights[count - 1])} have "
            f"a CV error of {scores[count - 1, 1]:.1%}. {verdict} Lowest so far: "
            f"{scores[:count, 1].min():.1%}. Lowest on the map: {np.nanmin(errors):.1%}."
        )

    return draw


def own_data() -> Draw:
    result = explorers.own_data().result
    classes, counts = np.unique(result.actual), confusion_matrix(result.actual, result.predicted)
    depth = np.where(counts, 0.25 + 0.75 * counts / counts.sum(axis=1, keepdims=True), 0)[..., None]
    hues = np.where(np.eye(len(classes))[..., None], to_rgb(COLORS[0]), to_rgb(COLORS[1]))
    tints = np.where(depth, 1 - (1 - hues) * depth, 0.96)
    tried = result.tried.astype({"k": int}).pivot_table("error", "k", "metric", aggfunc="min")
    best, stops = result.as_score(tried), np.arange(len(classes)) + 0.5

    def test_rows(ax: Axes) -> None:
        ax.set_position((0.14, 0.14, 0.54, 0.78))
        ax.pcolormesh(tints, edgecolors="white", lw=1)
        for (row, column), count in np.ndenumerate(counts):
            ink = "white" if row == column else INK
            ax.text(column + 0.5, row + 0.5, count, ha="center", va="center", color=ink, size=11)
        ax.set_xticks(stops, classes)
        ax.set_yticks(stops, classes)
        ax.set(xlabel="predicted class", ylabel="actual class", ylim=(len(classes), 0))
        ax.set(title=f"{counts.trace()} of {counts.sum()} right", frame_on=False)
        ax.tick_params(length=0)
        bars, scores = ax.figure.add_axes((0.78, 0.4, 0.21, 0.25)), (result.baseline, result.score)
        texts, colors = map(result.shown, scores), [MUTED, COLORS[0]]
        marks.bars(bars, ["baseline", "kNN"], scores, texts, colors, xlim=(0, 1.4 * max(scores)))
        bars.set_xlabel(result.score_name)

    def search(ax: Axes) -> None:
        ax.set_position((0.09, 0.14, 0.9, 0.7))
        styles = {
            name: {"c": COLORS[i], "marker": MARKERS[i], "ls": ("-", "--", "-.")[i], "ms": 4.5}
            for i, name in enumerate(best)
        }
        for name, style in styles.items():
            ax.plot(best.index, best[name], **style)
        marks.legend(ax, styles)
        ax.set(xticks=best.index, xlabel="k", ylabel=f"validation {result.score_name}")
        ax.set_title("Each metric with its best weighting at that k")

    def draw(view: str, ax: Axes) -> str:
        (test_rows if view == "the test rows" else search)(ax)
        return f"{result.verdict} {result.choice}"

    return draw
