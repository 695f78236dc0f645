"""Step 3's two pictures."""

from collections.abc import Callable
from functools import cache
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from knnlab import plots
from knnlab.core.table import Array
from knnlab.explorers.workbench.parts import short
from knnlab.plots.charts import bar_lengths, bar_rows
from knnlab.plots.picture import DPI, Picture
from knnlab.plots.style import MUTED, color
from knnlab.study import Result
from knnlab.study.ways import ORDER, RANDOM, TIME

SIZE, TALLEST = (780, 350), 620


def scores(result: Result) -> Axes:
    classes = len({*result.actual, *result.predicted}) if result.plan.has_classes else 0
    height = min(max(SIZE[1], 180 + 17 * classes), TALLEST)  # room for a label per class
    details, bars = plots.panels(2, size=(SIZE[0], height), width_ratios=[5, 2])
    draw = plots.confusion if result.plan.has_classes else plots.residuals
    draw(result.actual, result.predicted, details)
    named = {"baseline": result.baseline, **_knn_scores(result)}
    named |= {short(heading, 28): other.score for heading, other in result.alternatives.items()}
    lengths = list(named.values())
    colors = [MUTED, color(0), *[color(1)] * (len(named) - 2)]
    bar_rows(bars, list(named), 1.4 * max(lengths), result.score_name)
    bar_lengths(bars, lengths, colors, [result.shown(score) for score in lengths])
    bars.set_xticks([])
    bars.set_box_aspect(0.25 * len(named))
    return details


def _knn_scores(result: Result) -> dict[str, float]:
    """Where there are two questions, the cautious one comes first."""
    if result.at_random is None:
        return {"kNN": result.score}
    split = result.plan.split
    if split == RANDOM:
        new, known = "new rows", "repeats too"
    elif split[0] == TIME:
        new, known = "later rows", "rows in between"
    elif split[1] == ORDER:
        new, known = "a new part", "a known part"
    else:
        new, known = "a new subject", "a known subject"
    return {f"kNN, {new}": result.score, f"kNN, {known}": result.at_random.score}


def search(result: Result) -> Axes:
    (ax,) = plots.panels(size=SIZE)
    best = result.tried.astype({"k": int}).pivot_table("error", "k", "metric", aggfunc="min")
    title = "Each metric with its best weighting at that k"
    plots.curves(result.as_score(best), ax, label=f"validation {result.score_name}", title=title)
    ax.set_xticks(best.index)
    return ax


VIEWS = {"the test rows": scores, "the search for settings": search}


def view(result: Result, source: str, name: str) -> Callable[[float], Array]:
    """A view's pixels at any scale. Their panels differ, so each view has a figure of its own."""
    figure = VIEWS[name](result).figure
    assert isinstance(figure, Picture)
    figure.suptitle(source, x=0.01, ha="left", fontsize="medium", color=MUTED, parse_math=False)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # or the panels would shift from one scale to the next
    return cache(lambda scale: figure.pixels(scale).copy())


class Pasted(Artist):
    """Pixels that cover the whole figure. `imshow` would resample them."""

    def __init__(self, pixels_at: Callable[[float], Array]) -> None:
        super().__init__()
        self.pixels_at = pixels_at

    def draw(self, renderer: Any) -> None:
        context = renderer.new_gc()
        renderer.draw_image(context, 0, 0, self.pixels_at(renderer.dpi / DPI)[::-1])
        context.restore()
