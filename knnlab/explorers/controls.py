"""Labeled controls, sized so that a few fit side by side."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import ipywidgets as widgets
import traitlets


class _Slider(widgets.SelectionSlider):
    # The kernel would echo each move to the browser, and the new picture would wait behind that.
    index = traitlets.Int(0).tag(sync=True, echo_update=False)


class _PlayButtons(widgets.Play):
    value = traitlets.CInt(0).tag(sync=True, echo_update=False)  # it follows a slider


def _labeled(label: str, width: int | None) -> dict[str, Any]:
    """`width` is the control's own, in pixels, without its label."""
    layout = {"width": f"{width + 7 * len(label)}px" if width else "auto"}
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


def _options(options: Iterable[Any]) -> list[tuple[str, Any]]:
    if isinstance(options, Mapping):
        return [(str(label), value) for label, value in options.items()]
    return [(f"{value:g}" if isinstance(value, float) else str(value), value) for value in options]


def slider(label: str, values: Iterable[Any], start: Any, width: int = 240) -> widgets.Widget:
    """Slide through `values`: a range, a list, or a dictionary from labels to values."""
    return _Slider(options=_options(values), value=start, **_labeled(label, width))


def choice(label: str, values: Iterable[Any], start: Any = ...) -> widgets.Widget:
    """Pick one of `values` from a menu. It starts on the first, unless told otherwise."""
    options = _options(values)
    width = min(260, 55 + 7 * max(len(text) for text, _ in options))
    value = options[0][1] if start is ... else start
    return widgets.Dropdown(options=options, value=value, **_labeled(label, width))


def toggle(label: str, start: bool = False) -> widgets.Widget:
    return widgets.Checkbox(value=start, indent=False, **_labeled(label, None))


def text(label: str, start: str, width: int = 150) -> widgets.Widget:
    return widgets.Text(value=start, **_labeled(label, width))


class Action(widgets.Button):
    """A button that changes the explorer's state. The frame redraws afterward."""

    def __init__(self, label: str, action: Callable[[], None]) -> None:
        super().__init__(description=label, layout={"width": "auto"})
        self.action = action


class Player(widgets.HBox, widgets.ValueWidget):
    """A slider with buttons that play it from one end to the other."""

    def __init__(self, label: str, values: Iterable[Any], start: Any, width: int = 200) -> None:
        self.slider = slider(label, values, start, width)
        self.description, self.options = label, self.slider.options
        last, index = len(self.options) - 1, self.slider.index
        self.buttons = _PlayButtons(value=index, max=last, interval=200, show_repeat=False)
        super().__init__([self.slider, self.buttons])
        widgets.link((self.slider, "value"), (self, "value"))
        widgets.jslink((self.slider, "index"), (self.buttons, "value"))
