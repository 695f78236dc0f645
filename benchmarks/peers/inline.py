"""Put a peer under `interact`, with the settings in which it is fastest."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
from ipywidgets import Dropdown, SelectionSlider, interactive
from matplotlib_inline.backend_inline import set_matplotlib_formats

Draw = Callable[..., str]


def main_control(explorer: Any) -> Any:
    """The first slider, or else the first control."""
    controls = [getattr(control, "slider", control) for control in explorer.controls.values()]
    return next((each for each in controls if isinstance(each, SelectionSlider)), controls[0])


def with_interact(draw: Draw, like: Any) -> interactive:
    """From the explorer `like` come the control's stops and the panels' places, and no more.

    Fixed places spare the peer a layout, and without a tight box it draws once and not twice.
    """
    size, control = like.figure.get_size_inches(), main_control(like)
    places = [ax.get_position().bounds for ax in like.figure.axes]
    plt.close(plt.figure())  # starts the inline backend, which would undo the next line
    set_matplotlib_formats("jpeg", bbox_inches=None, pil_kwargs={"quality": 94, "subsampling": 0})

    def redraw(value: Any) -> None:
        figure = plt.figure(figsize=size, dpi=100)
        caption = draw(value, *map(figure.add_axes, places))
        plt.show()
        print(caption)

    kind = SelectionSlider if isinstance(control, SelectionSlider) else Dropdown
    return interactive(redraw, value=kind(options=control.options, value=control.value))
