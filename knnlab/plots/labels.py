"""Many short texts at once, drawn fast enough to follow a slider."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties

from knnlab.plots.style import INK, literal
from knnlab.table import Array


class Labels(Artist):
    """A text at each place. `ax.text` lays each out anew, which takes a millisecond apiece."""

    zorder = 4

    def __init__(
        self,
        places: Any,
        texts: Iterable[Any],
        *,
        longest: int = 40,
        size: float = 9,
        color: str = INK,
        bold: bool = False,
        centered: bool = True,
    ) -> None:
        super().__init__()
        self.places, self.centered = np.reshape(places, (-1, 2)), centered
        # A stamp never reads $...$ as a formula, so it needs no backslashes.
        self.texts = [literal(text, longest).replace(r"\$", "$") for text in texts]
        self.look = size, color, bold

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        context, pixels = renderer.new_gc(), self.axes.transData.transform(self.places)
        for (x, y), text in zip(pixels, self.texts, strict=True):
            image = _stamp(text or " ", renderer.dpi, *self.look)
            left = x - image.shape[1] / 2 if self.centered else x
            renderer.draw_image(context, round(left), round(y - len(image) / 2), image)
        context.restore()


@lru_cache(4096)
def _stamp(text: str, dpi: float, size: float, color: str, bold: bool) -> Array:
    """The text as pixels on a clear background, bottom row first."""
    font = FontProperties(size=size, weight="bold" if bold else "normal")
    width = RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, ismath=False)[0]
    height = ceil(1.5 * size * dpi / 72)
    canvas = RendererAgg(ceil(width) + 2, height, dpi)
    context = canvas.new_gc()
    context.set_foreground(color)
    canvas.draw_text(context, 1, round(0.7 * height), text, font, 0)
    return np.asarray(canvas.buffer_rgba())[::-1].copy()
