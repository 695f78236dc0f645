"""Drag a query across the cells of an inverted file, and see which rows it never measures."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from sklearn.cluster import KMeans

from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.explorers.search_frame import SearchExplorer, unlabeled_points
from knnlab.plots import plane
from knnlab.plots.style import INK
from knnlab.plots.tiles import Tiles

CELLS = 12
TINTS = to_rgba_array(["white", "#D6E8F3"])  # of closed cells, and of opened ones
CENTERS: dict[str, Any] = {"marker": "+", "markersize": 9, "linestyle": "", "color": INK}


def cell_search(X: Any, *, query: Any = None) -> Explorer:
    """Divide the rows of X among 12 cells by k-means, and search only the cells near a query."""
    data = unlabeled_points(X)
    if (count := len(np.unique(data.xy, axis=0))) < CELLS:
        raise ValueError(f"{CELLS} cells need {CELLS} different rows, but X has {count}. Add some.")
    return Cells(data, query)


class Cells(SearchExplorer):
    picture = "Points in cells, with the cells near a star opened, and bars of recall and work."
    other_keys = {"center": Line2D([], [], **CENTERS)}

    def __init__(self, data: LabeledPoints, query: Any) -> None:
        groups = KMeans(CELLS, n_init=10, random_state=0).fit(data.xy / data.units)
        self.centers, self.cell_of = groups.cluster_centers_ * data.units, groups.labels_
        grid = plane.grid(data.xy).to_numpy() / data.units
        self.tiles = groups.predict(grid).reshape(round(len(grid) ** 0.5), -1)
        opened = controls.slider("Cells opened", range(1, CELLS + 1), 1)
        super().__init__(data, query, opened=opened)

    def settings(self) -> tuple[int]:
        return (self["opened"],)

    def is_open(self, query: Array, count: int) -> Array:
        """For each cell, whether its center is one of the `count` nearest."""
        return np.isin(range(CELLS), self.distances(query, self.centers).argsort()[:count])

    def search(self, query: Array, *settings: Any) -> tuple[list[int], int]:
        measured = np.flatnonzero(self.is_open(query, *settings)[self.cell_of]).tolist()
        return measured, CELLS + len(measured)

    def draw(self) -> str:
        is_open = self.is_open(self.query, self["opened"])
        measured, work = self.search(self.query, self["opened"])
        self.map.add_artist(Tiles(self.tiles, TINTS[is_open.astype(int)], self.data.box))
        plane.cell_borders(self.map, self.centers, self.data.units)
        self.map.add_artist(Line2D(*self.centers.T, zorder=4, **CENTERS))
        self.draw_rows(measured)
        return (
            f"The search measures {CELLS} centers and {len(measured)} of {len(self.data.xy)} rows: "
            f"{work} distances. {self.verdict(measured)}"
        )
