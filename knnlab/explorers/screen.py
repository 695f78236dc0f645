"""An explorer's picture and caption in the browser. It reports the pointer and the arrow keys."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any, cast

import numpy as np
import traitlets
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.transforms import BboxBase
from PIL import Image

from knnlab.core.table import Array
from knnlab.explorers.paced import Paced, source
from knnlab.plots.style import READABLE

REACH = 10  # pixels by which a press may miss a panel


def data_url(pixels: Array) -> str:
    # A JPEG takes a fifth of a PNG's time to write. Its flaws last only until the picture rests.
    file, size = BytesIO(), pixels.shape[1::-1]
    Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1).save(file, "JPEG", quality=85)
    return f"data:image/jpeg;base64,{b64encode(file.getbuffer()).decode()}"


def in_shares(pixels: Any, ax: Axes) -> list[Any]:
    """Places as the browser is told them: in shares of the picture's width and height."""
    return (pixels / ax.figure.bbox.size).tolist()


def stars_at(query: Array, artists: Sequence[Artist]) -> dict[Artist, dict[str, Any]]:
    """The stars that stand for the query, each with what the browser needs to draw and move it.

    A star follows the hand along each axis on which it is level with the query.
    """
    stars: dict[Artist, dict[str, Any]] = {}
    for mark in artists:
        if isinstance(mark, Line2D) and mark.get_marker() == "*":
            ax, place = cast(Axes, mark.axes), np.ravel(mark.get_xydata())
            if place.size == 2 and (follows := place == query).any():
                stars[mark] = {
                    "place": in_shares(ax.transData.transform(place), ax),
                    "panel": in_shares(ax.bbox.get_points(), ax),
                    "follows": follows.tolist(),
                    "fill": to_hex(mark.get_markerfacecolor()),
                }
    return stars


class Screen(Paced):
    _esm = source("keys.js", "paced.js", "stars.js", "ink.js", "screen.js")
    _css = source("screen.css")

    picture = traitlets.Unicode().tag(sync=True)  # a data URL, which shows sooner than a blob
    sharp = traitlets.Bool().tag(sync=True)  # a sharp picture has its stars drawn in
    stars = traitlets.List(traitlets.Dict()).tag(sync=True)
    geometry = traitlets.Dict().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)
    failed = traitlets.Bool().tag(sync=True)
    frames = traitlets.Int().tag(sync=True)  # so that the browser hears of an unchanged frame too

    def __init__(self, on_event: Callable[[dict[str, Any]], None], alt: str) -> None:
        super().__init__(alt=alt)
        self.on_event = on_event

    def handle(self, event: dict[str, Any]) -> None:
        self.on_event(event)

    def lay_out(
        self, whole: BboxBase, parts: Sequence[BboxBase], pointers: Sequence[Axes], pen: float
    ) -> None:
        self.geometry = {
            "size": [whole.width, whole.height],
            "parts": [[part.x0, whole.y1 - part.y1, part.width, part.height] for part in parts],
            "readable": READABLE,
            "pen": pen,
            "panels": [
                {
                    "box": in_shares(ax.bbox.get_points(), ax),
                    "reach": in_shares(ax.bbox.padded(REACH).get_points(), ax),
                }
                for ax in pointers
            ],
        }

    def show(self, pixels: Array, stars: list[dict[str, Any]], caption: str) -> None:
        picture = data_url(pixels)
        self._next_frame(picture=picture, sharp=False, stars=stars, caption=caption, failed=False)

    def show_sharp(self, png: str) -> None:
        self._next_frame(picture=f"data:image/png;base64,{png}", sharp=True)

    def show_error(self, message: str) -> None:
        self._next_frame(caption=message, failed=True)

    def _next_frame(self, **traits: Any) -> None:
        with self.hold_sync():
            for name, value in traits.items():
                setattr(self, name, value)
            self.frames += 1
