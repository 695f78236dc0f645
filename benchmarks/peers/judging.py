"""The peers that judge a model: a leak, bias and variance, a threshold, and outliers."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from matplotlib.ticker import PercentFormatter
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import MinMaxScaler

from benchmarks.peers import marks
from benchmarks.peers.inline import Draw
from knnlab.core.table import Array
from knnlab.explorers import resampling
from knnlab.explorers.gallery.bias_and_variance import MEAN_STYLE, PART_COLORS
from knnlab.explorers.gallery.threshold import LOOKS
from knnlab.plots.style import COLORS, INK, MUTED


def leak(train_X: Any, train_y: Any, test_X: Any) -> Draw:
    training, (star, *others) = marks.Plane(train_X, train_y), test_X.to_numpy(float)
    plane = marks.Plane(pd.concat([train_X, test_X.iloc[1:]]), np.zeros(1))
    plane.classes, others = training.classes, np.array(others)

    def outcome(rows: Array) -> tuple[Array, Array, Array]:
        scaler = MinMaxScaler().fit(rows)
        model = marks.knn(1).fit(scaler.transform(training.xy), training.labels)
        regions, said = (model.predict(scaler.transform(xy)) for xy in (plane.grid, others))
        return regions, said, np.column_stack([scaler.data_min_, scaler.data_max_])

    proper = outcome(training.xy)
    leaky = cache(lambda factor: outcome(np.vstack([plane.xy, star * (1, factor)])))

    def draw(factor: float, *panels: Axes) -> str:
        changed = proper[1] != leaky(factor)[1]
        for side, (regions, said, ranges) in enumerate([proper, leaky(factor)]):
            ax, *rulers = panels[side::2]
            plane.set_up(ax, regions)
            ax.set_title(["Split first", "Normalize first"][side] + ": ranges of the rows")
            marks.points(ax, others, said, 6)
            ax.plot(*others[changed].T, "o", ms=13, mfc="none", c=INK)
            columns = zip(rulers, plane.names, ranges, star * (1, factor), strict=True)
            for ruler, name, (low, high), value in columns:
                ruler.plot([low, high], [0, 0], c=MUTED, lw=7, solid_capstyle="butt")
                ruler.set_title(f"{name}: {low:,g} to {high:,g}", size=9, pad=0)
                marks.star(ruler, (value, 0))
                ruler.set_axis_off()
        panels[1].set(ylabel="", yticklabels=[])
        return f"The two maps disagree on {changed.sum()} of the other {len(changed)} test rows."

    return draw


def bias_and_variance() -> Draw:
    """The first slider only chooses how many fits are drawn, so knnlab fits them beforehand."""
    curves, parts = resampling.fitted_curves(100)[1], resampling.error_parts(100)
    truth, fit = {"c": INK, "ls": ":", "lw": 1.2}, {"c": COLORS[0], "lw": 1}
    keys = {"truth": truth, "one fit": fit, "mean fit": MEAN_STYLE}
    keys |= {name: {"c": fill, "lw": 8} for name, fill in PART_COLORS.items()}
    rows, errors = resampling.sample(100, seed=0), parts.sum(axis=1)

    def draw(shown: int, ax: Axes, chart: Axes) -> str:
        marks.legend(ax, keys)
        if shown == 1:
            ax.plot(*rows, "o", ms=4.5, c=MUTED, mew=0)
        else:
            ax.plot(resampling.PLACES, curves.mean(axis=0), **MEAN_STYLE)
        ax.plot(resampling.PLACES, curves[:shown].T, alpha=shown**-0.45, **fit)
        ax.plot(resampling.PLACES, resampling.TRUTH, **truth)
        ax.set(xlim=(0, 10), ylim=(-1.1, 4.4), xlabel="x", ylabel="y")
        chart.stackplot(parts.index, parts.T, colors=list(PART_COLORS.values()))
        chart.plot(errors, "o-", c=MUTED, lw=1, markevery=[0])
        chart.axvline(1, c=INK, ls="--", lw=0.8)
        marks.log_ticks(chart, [1, 3, 10, 30, 100, 300])
        chart.set(xlim=(0.9, 330), ylim=(0, 0.4), xlabel="k", ylabel="mean squared error")
        return " + ".join(f"{name} {part:.3f}" for name, part in parts.loc[1].items())

    return draw


def threshold(X: Any, y: Any, wanted: Any) -> Draw:
    is_wanted, limits = (y == wanted).to_numpy(), np.arange(101) / 100

    @cache
    def shares_at(k: int) -> Array:
        return cross_val_predict(marks.knn(k), X, is_wanted, cv=10, method="predict_proba")[:, 1]

    def draw(k: int, ax: Axes, chart: Axes, query: Any = (0.5, 0.5)) -> str:
        shares, now = shares_at(k), round(100 * np.clip(query[0], 0, 1))
        alarms, limit = shares >= limits[:, None], limits[now]
        found, raised = alarms[:, is_wanted].sum(axis=1), alarms.sum(axis=1)
        scores = found / is_wanted.sum(), found / raised.clip(1)
        marks.legend(ax, LOOKS)
        for score, look in zip(scores, LOOKS.values(), strict=True):
            chart.plot(limits, score, marker="o", markevery=[now], **look)
        chart.axvline(limit, c=INK, ls="--", lw=0.8)
        chart.set(xlim=(-0.06, 1.06), ylim=(0, 1.04), xlabel="threshold")
        chart.yaxis.set_major_formatter(PercentFormatter(1))
        tallest = np.unique(shares, return_counts=True)[1].max()
        for side, rows, fill in ((1, is_wanted, COLORS[1]), (-1, ~is_wanted, COLORS[0])):
            places, counts = np.unique(shares[rows], return_counts=True)
            fills = [(fill, 1 if x >= limit else 0.45) for x in places]
            ax.bar(places, side * counts / tallest, 0.03, color=fills)
            for x, count in zip(places, counts, strict=True):
                ax.text(x, side * (count / tallest + 0.09), count, ha="center", size=9)
            for x, count in ((-0.05, rows & ~alarms[now]), (0.75, rows & alarms[now])):
                ax.text(x, side * 1.33, f"rows: {count.sum()}", weight="bold", size=9)
        ax.axvspan(limit, 1.06, color=MUTED, alpha=0.15, lw=0)
        ax.plot([limit] * 3, [-1.2, 0, 1.2], "o-", c=INK, ms=10, mfc="white", markevery=[1])
        ax.set(xlim=(-0.06, 1.06), ylim=(-1.45, 1.45), xlabel=f"share of the votes for {wanted}")
        ax.set_yticks([0.6, -0.6], [f"truly\n{wanted}", "truly\nothers"])
        return f"Recall: {scores[0][now]:.1%}. Precision: {scores[1][now]:.1%}."

    return draw


def outliers(X: Any, y: Any, *, query: Any) -> Draw:
    plane = marks.Plane(X, y)
    xy, labels, model = plane.xy, plane.labels, marks.knn(15).fit(plane.xy, plane.labels)
    plane.box = plane.box + np.array([[-0.29], [0.29]]) * np.ptp(xy, axis=0)
    usual, search = model.kneighbors()[0], cache(lambda *place: model.kneighbors([place]))
    edges = np.linspace(0, usual.max(), 61)

    def draw(k: int, ax: Axes, spread: Axes, query: Any = query) -> str:
        (gaps,), (rows,) = search(*query)
        gap, winner = gaps[k - 1], np.bincount(labels[rows[:k]]).argmax()
        plane.set_up(ax)
        marks.points(ax, xy, labels, 4)
        ax.add_artist(Circle(query, gap, fill=False, ec=INK, ls="--", lw=0.9))
        marks.spokes(ax, query, xy[rows[:k]])
        marks.star(ax, query, COLORS[winner])
        marks.histogram(spread, usual[:, k - 1], labels, edges)
        spread.axvline(min(gap, edges[-2]), c=INK, ls="--", lw=0.8)
        marks.star(spread, (min(gap, edges[-2]), 1.07), COLORS[winner])
        spread.set(xlim=edges[[0, -1]], ylim=(0, 1.15), yticks=[], ylabel="stored rows")
        spread.set_xlabel("distance to the k-th neighbor")
        return f"Neighbor {k} is {gap:.2f} away, farther than for {np.sum(usual[:, k - 1] < gap)}."

    return draw
