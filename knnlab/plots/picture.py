"""Figures that show themselves in a notebook, with alt text."""

import warnings
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from io import BytesIO
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from knnlab.core.table import Array
from knnlab.plots.style import READABLE, literal, width_of

SIZE = (820, 360)  # pixels; with controls above it, this fits a laptop's screen
LEGEND_LINES = 3
DPI = 100
SHARP = 2  # most screens have this many dots to a pixel, across and up

Output = tuple[dict[str, Any], dict[str, Any]]  # of a cell: its data, and its metadata


class Picture(Figure):
    canvas: FigureCanvasAgg

    def pixels(self, scale: float = 1) -> Array:
        """Draw everything, and return the result as rows of RGBA pixels."""
        with self.magnified(scale), missing_glyphs_allowed():
            self.canvas.draw()
        return np.asarray(self.canvas.buffer_rgba())

    @contextmanager
    def magnified(self, scale: float) -> Iterator[None]:
        usual = self.dpi
        self.dpi = usual * scale
        try:
            yield
        finally:
            self.dpi = usual

    def alt_text(self) -> str:
        return " ".join(getattr(ax, "alt", "") for ax in self.axes).strip()

    def _repr_mimebundle_(self, **_: Any) -> Output:
        self.pixels()  # With equal axes, the first layout can push a label over the edge.
        data, metadata = still(self.pixels(SHARP), self.alt_text())
        source = f"data:image/png;base64,{data['image/png']}"
        width, alt = metadata["image/png"]["width"], escape(self.alt_text())
        style = f"min-width:{READABLE * width:.0f}px"  # In a narrower pane, the picture scrolls.
        image = f'<img src="{source}" width="{width}" style="{style}" alt="{alt}">'
        html = f'<div tabindex="0" style="overflow-x:auto">{image}</div>'
        return data | {"text/html": html}, metadata


class Panel(Axes):
    """Axes that show their whole figure when they are the last value of a cell."""

    alt = ""

    def _repr_mimebundle_(self, **options: Any) -> Output:
        assert isinstance(self.figure, Picture)
        return self.figure._repr_mimebundle_(**options)


def panels(
    columns: int = 1, rows: int = 1, *, size: tuple[int, int] = SIZE, **options: Any
) -> list[Panel]:
    """Make a figure, and return its panels in reading order. `options` go to `subplots`."""
    # 8.2 inches come to 819.99... pixels, which matplotlib 3.10 would round down.
    width, height = ((pixels + 1e-9) / DPI for pixels in size)
    figure = Picture(figsize=(width, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    grid = figure.subplots(
        rows, columns, squeeze=False, subplot_kw={"axes_class": Panel}, **options
    )
    return list(grid.flat)


def panel(ax: Axes | None, size: tuple[int, int] = (720, 340)) -> Axes:
    """The Axes that a plot was given, or else new ones."""
    return panels(size=size)[0] if ax is None else ax


def describe(ax: Axes, alt: str) -> Axes:
    """Add a sentence to the picture's alt text."""
    if isinstance(ax, Panel) and alt not in ax.alt:
        ax.alt = f"{ax.alt} {alt}".strip()
    return ax


def legend_above(ax: Axes, handles: Sequence[Artist], labels: Sequence[Any]) -> None:
    """Put the figure's one legend above its panels, where it hides no data."""
    figure = ax.figure
    figure.legends.clear()
    # Names are shortened until they fit on a few lines, so that the panels keep their room.
    room, columns = figure.bbox.width, ceil(len(labels) / LEGEND_LINES)
    names = [literal(label, int(np.clip((room / columns - 55) / 9, 6, 40))) for label in labels]
    widths = [55 + 8 * width_of(name) for name in names]  # pixels, with the key
    fits = len(names) if sum(widths) <= room else max(columns, int(room // max(widths)))
    figure.legend(
        handles,
        names,
        loc="outside upper center",
        ncols=min(len(labels), fits),
        handletextpad=0.4,
        columnspacing=1.4,
        borderpad=0,
    )


def still(pixels: Array, alt: str) -> Output:
    """The form in which a notebook stores a picture that was drawn at the scale `SHARP`."""
    file, image = BytesIO(), Image.fromarray(pixels).convert("RGB")
    # 256 colors look the same as all of them, and take less than half the room.
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "PNG")
    size = {"width": image.width // SHARP, "height": image.height // SHARP}
    return {"image/png": b64encode(file.getvalue()).decode(), "text/plain": alt}, {
        "image/png": size
    }


@contextmanager
def missing_glyphs_allowed() -> Iterator[None]:
    """A letter that no installed font has is drawn as a box. It needs no warning as well."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield
