"""The peer that shows a digit and its nearest stored pictures."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import ndimage
from sklearn.neighbors import NearestNeighbors

from benchmarks.peers.inline import Draw
from knnlab import datasets
from knnlab.explorers.gallery.drawing import TILES
from knnlab.explorers.strokes import SIDE, as_picture
from knnlab.plots.pixel_rows import inked


def drawing() -> Draw:
    stored, labels, tests, test_labels = datasets.mnist()
    search = NearestNeighbors(n_neighbors=3).fit(stored.reshape(len(stored), -1))
    stroke = []

    def draw(right: int, pad: Axes, results: Axes, query: Any = None) -> str:
        if query is None:
            picture = ndimage.shift(tests[test_labels == 3][0], (0, right), order=0)
        else:
            stroke.append(query)
            picture = as_picture([np.array(stroke)])
        (distances,), (nearest,) = search.kneighbors(picture.reshape(1, -1))
        pad.imshow(picture, cmap="gray_r")
        pad.set(xticks=[], yticks=[])
        titles = [
            f"Label {labels[i]}\n{d:.1f} away" for i, d in zip(nearest, distances, strict=True)
        ]
        tiles = zip([0 * picture, *stored[nearest]], ["The query", *titles], TILES, strict=True)
        for tile, title, (left, top) in tiles:
            extent = (left, left + SIDE, top + SIDE, top)
            colors = inked(tile, behind=picture)
            results.imshow(colors, extent=extent, interpolation="nearest", aspect="auto")
            results.text(left + SIDE / 2, top - 1, title, ha="center", va="bottom", size=9)
        results.set(xlim=(-0.5, 59.5), ylim=(90.4, 0))
        results.set_axis_off()
        return f"The neighbors have the labels {labels[nearest]}."

    return draw
