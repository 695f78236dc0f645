"""Rows with two numeric columns, drawn as points on a plane."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse
from scipy.spatial import Delaunay

from knnlab.core.table import Array
from knnlab.plots.picture import describe, legend_above, panel
from knnlab.plots.style import INK, MUTED, color, literal, marker
from knnlab.plots.tiles import Tiles

CELLS = 24_000  # in a grid of regions: fine enough to look smooth, few enough to follow a slider


def limits(X: Any) -> Array:
    """The lowest corner and the highest of a box around the rows, with a margin."""
    points = np.asarray(X, dtype=float)
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    margin = np.where(high > low, (high - low) * 0.06, 1)
    return np.array([low - margin, high + margin])


def grid(X: Any, cells: int = CELLS) -> pd.DataFrame:
    """Evenly spread queries around the rows of X, bottom row first. Predict these for `regions`."""
    (left, bottom), (right, top) = limits(X)
    centers = (np.arange(side := round(cells**0.5)) + 0.5) / side
    across, up = np.meshgrid(left + (right - left) * centers, bottom + (top - bottom) * centers)
    return pd.DataFrame(np.column_stack([across.ravel(), up.ravel()]), columns=column_names(X))


def column_names(X: Any) -> list[Any]:
    return list(getattr(X, "columns", range(np.shape(X)[1])))


def set_up(ax: Axes, X: Any, equal: bool = True) -> None:
    """Give the axes their limits and labels. With `equal`, a unit is as long up as across."""
    if np.ndim(X) != 2 or np.shape(X)[1] != 2:
        raise ValueError(f"A plane shows two columns, but X has shape {np.shape(X)}. Choose two.")
    (left, bottom), (right, top) = limits(X)
    across, up = map(literal, column_names(X), (36, 28))
    ax.set(xlim=(left, right), ylim=(bottom, top), xlabel=across, ylabel=up)
    ax.set_aspect("equal" if equal else "auto")
    if max(-left, right) >= 10_000 or right - left < 0.05:  # long numbers would run together
        ax.locator_params(axis="x", nbins=3)


def _class_style(position: int, size: float) -> dict[str, Any]:
    size *= 1.15 if marker(position) in "^v<>" else 0.9 if marker(position) in "sD" else 1
    shape = {"marker": marker(position), "markersize": size, "linestyle": ""}
    return {**shape, "color": color(position), "markeredgecolor": "white", "markeredgewidth": 0.4}


def class_legend(ax: Axes, classes: Sequence[Any]) -> None:
    keys = [Line2D([], [], **_class_style(position, 7)) for position in range(len(classes))]
    legend_above(ax, keys, classes)


def points(ax: Axes, xy: Array, positions: Array, size: float = 6, **style: Any) -> None:
    """Draw each point in the color and shape of its class, given as a position in the legend."""
    for position in np.unique(positions):
        look = {**_class_style(position, size), **style}
        ax.add_artist(Line2D(*xy[positions == position].T, **look))


def query_mark(ax: Axes, xy: Any, fill: str = "white") -> None:
    """The star that stands for the query throughout the course."""
    look: dict[str, Any] = {"markersize": 17, "markerfacecolor": fill, "markeredgecolor": INK}
    ax.add_artist(Line2D([xy[0]], [xy[1]], marker="*", markeredgewidth=1.3, zorder=6, **look))


def spokes(ax: Axes, center: Any, ends: Array, widths: Any = 1.0) -> None:
    """A line from the query to each neighbor."""
    lines = [np.array([center, end]) for end in ends]
    ax.add_artist(LineCollection(lines, colors=INK, linewidths=widths, alpha=0.7, zorder=1.5))


def ring(ax: Axes, center: Any, radii: Any) -> None:
    """The edge of a neighborhood, given its half-width and half-height."""
    look: dict[str, Any] = {"fill": False, "edgecolor": INK, "linestyle": "--", "linewidth": 0.9}
    ax.add_artist(Ellipse(tuple(center), 2 * radii[0], 2 * radii[1], **look))


def shade(ax: Axes, box: Array, positions: Array) -> None:
    """Tint the cells of `grid` by class, given as positions in the legend. `box` is `limits`."""
    palette = to_rgba_array([color(position) for position in range(positions.max() + 1)])
    ax.add_artist(
        Tiles(positions.reshape(round(len(positions) ** 0.5), -1), 0.75 + palette / 4, box)
    )


def cell_borders(ax: Axes, xy: Array, units: Any = 1.0) -> None:
    """The Voronoi tessellation, where distance is measured in `units` of each column."""
    scaled = (np.unique(xy, axis=0) - xy.mean(axis=0)) / units
    # Four far corners close every cell, and let there be only one or two points.
    corners = 100 * (np.abs(scaled).max() or 1) * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    ends = _ridges(np.vstack([scaled, corners]), len(scaled)) * units + xy.mean(axis=0)
    path = np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1).reshape(-1, 2)
    ax.add_artist(Line2D(*path.T, color=MUTED, linewidth=0.6, zorder=1))


def _ridges(xy: Array, count: int) -> Array:
    """Both ends of each border between the first `count` points. SciPy's `Voronoi` is slower.

    A border joins the centers of the circles around two adjacent Delaunay triangles.
    """
    mesh = Delaunay(xy)
    # SciPy keeps a triangle as a plane through a paraboloid. Its tilt gives the circle's center.
    centers = mesh.equations[:, :2] / (-2 * mesh.paraboloid_scale * mesh.equations[:, 2:3])
    is_real = mesh.simplices < count
    faces_real_side = is_real.sum(axis=1, keepdims=True) - is_real == 2
    is_first_visit = mesh.neighbors > np.arange(len(centers))[:, None]
    triangles, corners = np.nonzero(faces_real_side & is_first_visit)
    return centers[np.column_stack([triangles, mesh.neighbors[triangles, corners]])]


def scatter(
    X: Any,
    y: Any,
    ax: Axes | None = None,
    *,
    query: Any = None,
    title: str = "",
    equal: bool = True,
) -> Axes:
    """Draw the rows of X by class, and a query if there is one."""
    ax = panel(ax)
    set_up(ax, X, equal)
    classes, positions = np.unique(np.asarray(y), return_inverse=True)
    size = 8 if len(positions) <= 80 else 5.5
    points(ax, np.asarray(X, dtype=float), positions, size=size)
    if query is not None:
        query_mark(ax, query)
    class_legend(ax, list(classes))
    ax.set_title(literal(title, 80))
    across, up = column_names(X)
    alt = f"{len(positions)} points of {len(classes)} classes, by {across} and {up}."
    return describe(ax, f"{title}: {alt}" if title else alt)


def regions(X: Any, y: Any, predicted: Any, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw the rows over the classes `predicted` for `grid(X)`. `options` go to `scatter`."""
    ax = scatter(X, y, ax, **options)
    shade(ax, limits(X), pd.Index(np.unique(np.asarray(y))).get_indexer(np.asarray(predicted)))
    return describe(ax, "The background is tinted by the class predicted there.")


def voronoi(X: Any, y: Any, predicted: Any, ax: Axes | None = None, **options: Any) -> Axes:
    """The same as `regions`, with a border around each row's Voronoi cell."""
    ax = regions(X, y, predicted, ax, **options)
    cell_borders(ax, np.asarray(X, dtype=float))
    return describe(ax, "Straight borders enclose the places that are nearest to each point.")
