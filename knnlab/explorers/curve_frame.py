"""What the regression explorers share: rows and a curve above, the neighbors' weights below."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import MOST_ROWS
from knnlab.plots import plane, regression
from knnlab.plots.picture import panels
from knnlab.plots.style import literal
from knnlab.predictors import KNNRegressor
from knnlab.table import Array, Columns, as_table, as_target, encode_numbers
from knnlab.weighting import EmptyWindowWarning

Truth = Callable[[Array], Any]


class MeasuredPoints:
    """One numeric column as `x` and a numeric target as `y`, in the order of x."""

    def __init__(self, X: Any, y: Any) -> None:
        table = as_table(X)
        columns = Columns(table)
        if len(columns.names) != 1 or columns.codes:
            raise ValueError(
                f"This explorer draws one numeric column, but X has {columns.names}. "
                "Choose one that holds numbers, as in X[[name]]."
            )
        if len(table) > MOST_ROWS:
            raise ValueError(
                f"This explorer draws up to {MOST_ROWS:,} rows, but X has {len(table):,}. "
                f"To thin them out, take X.sample({MOST_ROWS}) and the same rows of y."
            )
        x = columns.encode(table, allow_gaps=True)[:, 0]
        if np.isnan(x).any():
            raise ValueError("A row with a missing value cannot be drawn. Drop it from X and y.")
        self.span = float(np.ptp(x))
        if self.span == 0:
            raise ValueError("A curve needs at least two different values in X. Add more rows.")
        order = np.argsort(x)
        self.x, self.y = x[order], encode_numbers(as_target(y, len(x)))[order]
        self.feature = columns.names[0] if columns.named else "x"
        self.target = getattr(y, "name", None) or "y"


def check_offered(name: str, value: Any, choices: Iterable[str]) -> None:
    if value not in (offered := list(choices)):
        raise ValueError(f"This explorer has no {name}={value!r}. Use one of {offered}.")


def empty_windows_allowed() -> AbstractContextManager[None]:
    """The picture and the caption report an empty window, in place of a warning on each move."""
    return warnings.catch_warnings(action="ignore", category=EmptyWindowWarning)


def rounded(value: float, span: float) -> str:
    """Write a number with the decimals that matter on an axis this long."""
    decimals = max(0, 2 - int(np.floor(np.log10(span))))
    return f"{value:z.{decimals}f}"


class CurveExplorer(Explorer):
    """A subclass names its `curves`, and fills in two methods:

    `settings`      the keywords of `KNNRegressor` that the controls now stand for.
    `draw_weights`  draws the lower panel and whatever else is its own, and ends the caption.
    """

    picture: str  # the alt text
    curves: dict[str, dict[str, Any]] = {"prediction": {}}  # name -> changes to `settings`
    other_keys: dict[str, dict[str, Any]] = {}  # for the legend: name -> style
    margin = 0.04  # how far the query can go beyond the rows, as a share of their span

    def __init__(
        self, data: MeasuredPoints, query: Any, truth: Truth | None, **controls: Any
    ) -> None:
        self.data, self.truth = data, truth
        low, high = data.x[[0, -1]] + np.array([-1, 1]) * self.margin * data.span
        if not (query is None or (isinstance(query, Real) and np.isfinite(float(query)))):
            raise ValueError(f"query={query!r} cannot be drawn. Give one finite number.")
        self.first_x = float(np.median(data.x) if query is None else query)
        room = 0.04 * data.span
        ends = min(low, self.first_x - room), max(high, self.first_x + room)
        self.along = np.linspace(*ends, regression.STEPS)
        # A drag refits nothing, and neither does a slider that comes back.
        self.fitted = lru_cache(maxsize=64)(self._fit)
        self.top, self.bottom = panels(1, 2, size=(820, 380), height_ratios=[3.4, 1], sharex=True)
        # An unseen panel over both lets the query be dragged in either.
        both = self.top.figure.add_subplot(self.top.get_gridspec()[:, 0], sharex=self.top)  # type: ignore[index]
        both.set_axis_off()
        super().__init__(self.top, alt=self.picture, pointer=both, **controls)

    def settings(self) -> dict[str, Any]:
        raise NotImplementedError

    def draw_weights(self, model: KNNRegressor, voters: pd.DataFrame) -> str:
        """`voters` has a row per neighbor, with its `x`, `target`, `distance` and `weight`."""
        raise NotImplementedError

    def start(self) -> None:
        self.query = np.array([self.first_x, 0.5])

    def draw_scene(self) -> None:
        data, truth = self.data, [] if self.truth is None else self.truth(self.along)
        first = np.interp(self.first_x, self.along, self._fits()[0][1])
        self.heights = plane.limits(np.concatenate([data.y, truth, [first]]))
        self.top.set(xlim=self.along[[0, -1]], ylim=self.heights, ylabel=literal(data.target, 30))
        self.bottom.set(ylim=(0, 1.12), yticks=[0, 1], ylabel="weight")
        self.bottom.set_xlabel(literal(data.feature))
        regression.rows(self.top, data.x, data.y)
        if self.truth is not None:
            regression.curve(self.top, self.along, truth, regression.TRUTH_STYLE)
        regression.curve_legend(
            self.top, list(self.curves), self.truth is not None, self.other_keys
        )

    def draw(self) -> str:
        q, fits = self.query[0], self._fits()
        model = fits[0][0]
        with empty_windows_allowed():
            voters, height = model.explain([[q]]).rename(columns={0: "x"}), model.predict([[q]])[0]
        for position, (_, heights) in enumerate(fits):
            regression.curve(self.top, self.along, heights, regression.curve_style(position))
        x, y, weights = (voters[name].to_numpy() for name in ("x", "target", "weight"))
        regression.weighted_rows(self.top, x, y, weights, len(self.data.x))
        for ax in (self.top, self.bottom):
            regression.query_line(ax, q)
        plane.query_mark(self.top, (q, np.clip(height, *self.heights)))
        off = "" if self.heights[0] <= height <= self.heights[1] else ", off the picture"
        return (
            f"At {rounded(q, self.data.span)} the prediction is {self.in_y(height)}{off}. "
            f"{self.draw_weights(model, voters)}"
        )

    def in_y(self, value: float) -> str:
        return rounded(value, np.ptp(self.heights))

    def draw_kernel(self, kernel: Callable[[Array, float], Array], bandwidth: float) -> None:
        """Draw a kernel centered on the query."""
        # The peak and both sides of each edge are added, for a kernel only a few pixels wide.
        landmarks = self.query[0] + bandwidth * np.array([-1.001, -0.999, 0, 0.999, 1.001])
        x = np.sort(np.append(self.along, landmarks))
        regression.kernel_shape(self.bottom, x, kernel(np.abs(x - self.query[0]), bandwidth))

    def _fits(self) -> list[tuple[KNNRegressor, Array]]:
        """For each of `curves`, the model and its predictions along the picture."""
        with empty_windows_allowed():
            return [self.fitted(**self.settings() | changes) for changes in self.curves.values()]

    def _fit(self, **settings: Any) -> tuple[KNNRegressor, Array]:
        model = KNNRegressor(metric="euclidean", **settings).fit(self.data.x[:, None], self.data.y)
        return model, model.predict(self.along[:, None])
