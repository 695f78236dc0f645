"""An explorer's two outputs in a cell: the widget, and a blank one that holds its latest view.

When the notebook is saved, `knnlab.stills` moves that view into the first output. Updating the
first output directly would build the widget anew, under the learner's hand.
"""

from anywidget import AnyWidget
from IPython.display import display
from ipywidgets import Widget

from knnlab.explorers.paced import source
from knnlab.plots.picture import Output


class Keys(AnyWidget):
    """Shows nothing. It stands in for the screen in an output that has no picture."""

    _esm = source("keys.js") + "\nexport default { render() {} };"


def live_output(widget: Widget, screen: AnyWidget, picture: Output) -> Output:
    """The widget, and a still picture to stand in for it wherever no kernel runs."""
    data, metadata = picture
    # Boxes have no such bundle before ipywidgets 8. The screen's has what Colab needs, too.
    pointers, for_host = screen._repr_mimebundle_() or ({}, {})
    pointers.pop("text/plain", None)
    live = {kind: pointer | {"model_id": widget.model_id} for kind, pointer in pointers.items()}
    return data | live, metadata | for_host | {"knnlab": {"still": True}}


def note_view(screen: AnyWidget, picture: Output, words: str, *, update: bool) -> None:
    """Show the blank output, or `update` it wherever it was shown."""
    metadata = {"knnlab": {"view": {"still": picture, "words": words}}}
    blank = {"text/html": ""}
    display(blank, raw=True, metadata=metadata, display_id=screen.model_id, update=update)
