"""Draw a digit, or move one that somebody else wrote, and see its nearest stored pictures."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from scipy import ndimage

from knnlab import datasets
from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.frame import KEY_STEP, Explorer
from knnlab.explorers.strokes import PEN, SIDE, as_picture, centered, resized
from knnlab.plots.labels import Labels
from knnlab.plots.picture import DPI, panels
from knnlab.plots.pixel_rows import PAPER, ink_tile
from knnlab.plots.style import INK
from knnlab.predictors import KNNClassifier

K = 3
FARTHEST = 6  # pixels that the picture can be moved each way
OWN, SMALL = "my drawing", "a small 7"
SMALL_SEVEN = np.array([(3, 3), (10, 3), (6, 13)])  # for those who cannot draw one
NONE, CENTER, RESIZE = "none", "center", "resize and center"
# The picture is small enough for a phone. Places in it are left, bottom, width and height.
SIZE = (400, 240)
PAD = (4, 4, 232, 232)
RESULTS = (244, 4, 154, 232)
ZOOM = 232 / SIDE  # pixels on the pad for each pixel of a digit
TILES = [(0, 17), (31, 17), (0, 62), (31, 62)]  # upper left corners, in pixels of a digit
LINE_HEIGHT = 6  # of the two lines of text above each tile


def drawing() -> Explorer:
    """A pad to draw a digit on, beside its nearest pictures from `datasets.mnist`."""
    return Pad()


def _as_shares(box: tuple[int, int, int, int]) -> tuple[float, float, float, float]:
    left, bottom, width, height = box
    return left / SIZE[0], bottom / SIZE[1], width / SIZE[0], height / SIZE[1]


class Pad(Explorer):
    keys = "Arrow keys move the digit, and Enter shows the next digit in the menu."
    pen = PEN * ZOOM

    def __init__(self) -> None:
        self.stored, self.labels, tests, test_labels = datasets.mnist()
        self.examples = [tests[test_labels == digit][0] for digit in range(10)]
        rows = self.stored.reshape(len(self.stored), -1)
        self.model = KNNClassifier(K, metric="euclidean").fit(rows, self.labels)
        self.pad, self.results = panels(2, size=SIZE)
        self.pad.set_position(_as_shares(PAD))
        self.results.set_position(_as_shares(RESULTS))
        moves = range(-FARTHEST, FARTHEST + 1)
        digits = {f"a test {digit}": digit for digit in range(10)} | {SMALL: SMALL, OWN: OWN}
        super().__init__(
            self.pad,
            alt="A digit on a drawing pad, and its three nearest stored pictures.",
            pointers=[self.pad],
            digit=controls.choice("Digit", digits, 3),
            remedy=controls.choice("Remedy", [NONE, CENTER, RESIZE]),
            right=controls.slider("Right", moves, 0, width=150),
            down=controls.slider("Down", moves, 0, width=150),
            clear=controls.Action("Clear", self.clear),
        )

    def start(self) -> None:
        self.strokes: list[list[Array]] = []  # where they lie when both sliders are at 0
        self.query = np.full(2, SIDE / 2)  # Arrow keys are measured from here.

    def clear(self) -> None:
        self.strokes = []
        self.set(digit=OWN, right=0, down=0)

    @property
    def move(self) -> Array:
        return np.array([self["right"], self["down"]])

    def on_press(self, point: Array) -> None:
        if self["digit"] != OWN:
            self.clear()
        self.strokes.append([point - self.move])

    def on_drag(self, point: Array) -> None:
        if self.strokes:  # Over a slow link, Clear can overtake the end of a stroke.
            self.strokes[-1].append(point - self.move)

    def on_nudge(self, point: Array) -> None:
        on_the_pad = (point - self.query) * ZOOM
        key_presses = np.rint(on_the_pad / KEY_STEP)
        right, down = np.clip(self.move + key_presses, -FARTHEST, FARTHEST).astype(int).tolist()
        self.set(right=right, down=down)

    def on_enter(self, point: Array) -> None:
        menu = self.controls["digit"]
        menu.index = (menu.index + 1) % len(menu.options)

    def draw_scene(self) -> None:
        self.pad.set(xlim=(0, SIDE), ylim=(SIDE, 0), xticks=[], yticks=[], facecolor=str(PAPER))
        self.pad.spines[:].set_visible(True)
        self.results.set(xlim=(-0.5, 59.5), ylim=(90.4, 0))  # just around the tiles
        self.results.set_axis_off()

    def draw(self) -> str:
        picture = self._draw_strokes() if self["digit"] in (OWN, SMALL) else self._draw_example()
        if not picture.any():
            self.pad.add_artist(Labels(self.query[None], ["Draw a digit here"]))
            return "The pad is empty. Draw a digit, or choose a test digit from the menu."
        if self["remedy"] != NONE:
            picture = centered(picture)
        distances, nearest = self.model.kneighbors(picture.reshape(1, -1))
        self._draw_results(picture, nearest[0], distances[0])
        return self._describe(self.labels[nearest[0]].tolist(), distances[0])

    def _draw_example(self) -> Array:
        """A test digit is never resized, since it has the size of the stored ones already."""
        example = self.examples[self["digit"]]
        picture = ndimage.shift(example, (self["down"], self["right"]), order=0)
        ink_tile(self.pad, picture, (0, 0))
        return picture

    def _draw_strokes(self) -> Array:
        chosen = self.strokes if self["digit"] == OWN else [SMALL_SEVEN]
        strokes = [np.array(stroke) + self.move for stroke in chosen]
        width = self.pen * 72 / DPI  # in points
        look: dict[str, Any] = {"c": INK, "lw": width, "ms": width, "mew": 0, "marker": "o"}
        for stroke in strokes:  # A marker at each end makes it round, and shows a single dot.
            self.pad.add_artist(Line2D(*stroke.T, markevery=[0, -1], solid_capstyle="butt", **look))
        if strokes and self["remedy"] == RESIZE:
            strokes = resized(strokes)
        return as_picture(strokes)

    def _draw_results(self, picture: Array, nearest: Array, distances: Array) -> None:
        ink_tile(self.results, np.zeros_like(picture), TILES[0], behind=picture)
        for row, corner in zip(nearest, TILES[1:], strict=True):
            ink_tile(self.results, self.stored[row], corner, behind=picture)
        names = ["The query", *(f"Label {label}" for label in self.labels[nearest])]
        notes = ["in pixels", *(f"{distance:.1f} away" for distance in distances)]
        above = np.add(TILES, (SIDE / 2, -LINE_HEIGHT / 2 - 0.5))
        self.results.add_artist(Labels(above - (0, LINE_HEIGHT), names))
        self.results.add_artist(Labels(above, notes))

    def _describe(self, labels: list[int], distances: Array) -> str:
        winner, votes = Counter(labels).most_common(1)[0]
        if votes == 1:
            verdict = "The vote is a tie."
        else:
            verdict = f"kNN reads {winner}, by {votes} of {K} votes."
        return (
            f"{verdict} The neighbors have the labels {', '.join(map(str, labels))}. "
            f"The nearest is {distances[0]:.1f} away."
        )
