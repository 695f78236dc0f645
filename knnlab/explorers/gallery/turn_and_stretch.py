"""Turn and stretch the plane by hand, and then let the slope of the soft score do it."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.transforms import Bbox

from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.checks import check_row_count, few_classes, numeric_columns
from knnlab.explorers.frame import Explorer
from knnlab.plots import moved_plane, plane
from knnlab.plots.picture import panels
from knnlab.soft_neighbors import soft_score

TURNS = np.arange(0, 181, 5)
STRETCHES = np.arange(10, 31) / 10
LOWEST, HIGHEST = (TURNS[0], STRETCHES[0]), (TURNS[-1], STRETCHES[-1])
STEPS = 25
MOST_ROWS = 300  # every score compares all pairs of rows
# A degree changes the plane far less than a unit of stretch, so each has its own nudge and rate.
TURN_NUDGE, TURN_RATE = 0.5, 1500
STRETCH_NUDGE, STRETCH_RATE = 0.01, 2


def turn_and_stretch(X: Any, y: Any) -> Explorer:
    """Turn and stretch X's two columns, each in standard deviations, and watch the soft score."""
    columns, xy = numeric_columns(X, 2, fewest_rows=2)
    check_row_count(len(xy), 2, MOST_ROWS)
    spread = xy.std(axis=0, ddof=1)
    standardized = (xy - xy.mean(axis=0)) / np.where(spread > 0, spread, 1)
    return MovedPlane(standardized, columns.names, *few_classes(y, len(xy)))


def matrix_of(turn: float, stretch: float) -> Array:
    """Turn clockwise by some degrees. Then stretch from left to right, and squeeze the height."""
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    return np.array([[cos * stretch, sin * stretch], [-sin / stretch, cos / stretch]])


class MovedPlane(Explorer):
    def __init__(self, xy: Array, names: list[Any], classes: Array, labels: Array) -> None:
        self.xy, self.names, self.classes, self.labels = xy, names, classes, labels
        # Each frame of a climb repeats the steps before it.
        self.step_from = lru_cache(maxsize=4 * STEPS)(self._step_from)
        self.map, self.plane = panels(2, size=(820, 220))  # only the first part takes the pointer
        super().__init__(
            self.map,
            alt="A map of the soft score, and the points on a turned and stretched plane.",
            pointers=[self.map],
            turn=controls.slider("Turn", TURNS.tolist(), 0, width=190, between=int),
            stretch=controls.slider("Stretch", STRETCHES.tolist(), 1, width=170, between=float),
            steps=controls.Player("Steps", range(STEPS + 1), 0, width=130),
        )

    @property
    def query(self) -> Array:
        """The star and the two sliders are the same setting."""
        return np.array([self["turn"], self["stretch"]])

    @query.setter
    def query(self, point: Array) -> None:
        turn, stretch = np.clip(point, LOWEST, HIGHEST)
        self.set(turn=round(turn), stretch=float(stretch))

    def parts(self) -> list[Bbox]:
        return self.figure.bbox.splitx(0.5)

    def score(self, place: Any) -> float:
        return soft_score(self.xy @ matrix_of(*place).T, self.labels)

    def _step_from(self, place: tuple[float, ...]) -> tuple[float, ...]:
        here = np.array(place)
        turn_slope = self._slope(here, np.array([TURN_NUDGE, 0]))
        stretch_slope = self._slope(here, np.array([0, STRETCH_NUDGE]))
        step = TURN_RATE * turn_slope, STRETCH_RATE * stretch_slope
        return tuple(np.clip(here + step, LOWEST, HIGHEST))

    def _slope(self, here: Array, nudge: Array) -> float:
        rise = self.score(here + nudge) - self.score(here - nudge)
        return float(rise / (2 * nudge.sum()))

    def draw_scene(self) -> None:
        moved_plane.set_up(self.plane, list(self.classes))
        stretches = STRETCHES[::2]
        scores = [[self.score((turn, stretch)) for turn in TURNS] for stretch in stretches]
        moved_plane.score_map(self.map, TURNS, stretches, np.array(scores))

    def draw(self) -> str:
        way = [tuple(self.query)]
        for _ in range(self["steps"]):
            way.append(self.step_from(way[-1]))
        turn, stretch = way[-1]
        matrix = matrix_of(turn, stretch)
        plane.points(self.plane, self.xy @ matrix.T, self.labels, size=4.5)
        moved_plane.old_axes(self.plane, matrix, self.names)
        plane.query_mark(self.map, self.query)
        if self["steps"]:
            moved_plane.climb_marks(self.map, np.array(way))
        lines = " and ".join(f"({a:z.2f}, {b:z.2f})" for a, b in matrix)
        caption = (
            f"Turn {turn:.0f}°, stretch {stretch:.2f}: the soft score is "
            f"{self.score(way[-1]):.3f}. The matrix has the lines {lines}."
        )
        if self["steps"] and np.allclose(way[-1], way[-2], atol=1e-3):
            caption += " The climb has stopped, since the slope here is flat or leads off the map."
        return caption
