"""Labeled controls, sized so that a few fit side by side."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import ipywidgets as widgets

from knnlab.explorers.slider import Between, Slider


def _layout(label: str, width: int | None) -> dict[str, str]:
    """`width` is the control's own, in pixels, without its label."""
    return {"width": f"{width + 7 * len(label)}px" if width else "auto"}


def _labeled(label: str, width: int | None) -> dict[str, Any]:
    style = {"description_width": "initial"}
    return {"description": label, "style": style, "layout": _layout(label, width)}


def _options(options: Iterable[Any]) -> list[tuple[str, Any]]:
    if isinstance(options, Mapping):
        return [(str(label), value) for label, value in options.items()]
    return [(f"{value:g}" if isinstance(value, float) else str(value), value) for value in options]


def slider(
    label: str, values: Iterable[Any], start: Any, width: int = 240, between: Between = None
) -> Slider:
    """Slide through `values`: a range, a list, or a dictionary from labels to values.

    With `between=int` or `between=float`, such a number can also be typed between two of them.
    """
    return Slider(_options(values), start, between, description=label, layout=_layout(label, width))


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


class Player(Slider):
    """A slider with buttons that play it from one end to the other."""

    def __init__(self, label: str, values: Iterable[Any], start: Any, width: int = 200) -> None:
        layout = _layout(label, width + 80)
        super().__init__(_options(values), start, description=label, layout=layout, playable=True)


def reading(control: widgets.Widget) -> str:
    """A control's name and what it shows, as in "k: 5"."""
    if isinstance(control, widgets.Checkbox):
        return f"{control.description}: {'on' if control.value else 'off'}"
    return f"{control.description}: {getattr(control, 'label', control.value)}"
