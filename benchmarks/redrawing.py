"""The peers of the explorers. These run inside the notebook that `explorers.py` builds."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import SelectionSlider, interactive
from matplotlib.axes import Axes
from sklearn.neighbors import KNeighborsClassifier

from knnlab.explorers.frame import Explorer
from knnlab.plots import plane
from knnlab.plots.style import color


def first_slider(explorer: Explorer) -> SelectionSlider | None:
    sliders = (getattr(control, "slider", control) for control in explorer.controls.values())
    return next((slider for slider in sliders if isinstance(slider, SelectionSlider)), None)


def with_interact(explorer: Explorer) -> Any:
    """The same picture on a new inline figure for each move, as `interact` is usually used.

    It borrows the explorer's own computing, caches and quick labels, which flatters the peer.
    """
    slider, size = first_slider(explorer), explorer.figure.get_size_inches()
    assert slider is not None
    panels, attributes = list(explorer.figure.axes), dict(vars(explorer))
    explorer._updating = True  # the explorer itself must not redraw

    def redraw(value: Any) -> None:
        slider.value = value
        figure = plt.figure(figsize=size, dpi=100)
        fresh = {ax: figure.add_axes(ax.get_position(original=True).bounds) for ax in panels}
        for name, held in attributes.items():
            if isinstance(held, Axes):
                setattr(explorer, name, fresh[held])
            elif isinstance(held, list | tuple) and held and isinstance(held[0], Axes):
                setattr(explorer, name, [fresh[ax] for ax in held])
        explorer.draw_scene()
        caption = explorer.draw()
        plt.show()
        print(caption)

    return interactive(redraw, value=SelectionSlider(options=slider.options, value=slider.value))


def with_scikit_learn(X: Any, y: Any) -> Any:
    """The voting explorer with its regions, written from scratch as other courses write it."""
    xy, labels, grid = X.to_numpy(), np.unique(y, return_inverse=True)[1], plane.grid(X).to_numpy()
    query, colors = xy.mean(axis=0), [color(label) for label in range(labels.max() + 1)]

    def redraw(k: int) -> None:
        model = KNeighborsClassifier(k).fit(xy, labels)
        (rows,) = model.kneighbors([query], return_distance=False)
        _, (ax, tally) = plt.subplots(1, 2, figsize=(8.2, 3.6), width_ratios=[7, 1])
        regions = model.predict(grid).reshape(round(len(grid) ** 0.5), -1)
        ax.imshow(regions, extent=plane.limits(xy).T.ravel(), origin="lower", alpha=0.25)
        for label, name in enumerate(np.unique(y)):
            ax.scatter(*xy[labels == label].T, color=colors[label], label=name)
        ax.plot(*np.array([[query, xy[row]] for row in rows]).T, color="black")
        ax.set(xlabel=X.columns[0], ylabel=X.columns[1])
        ax.legend()
        tally.barh(np.unique(y), np.bincount(labels[rows], minlength=len(colors)), color=colors)
        plt.show()

    return interactive(redraw, k=SelectionSlider(options=range(1, 26), value=5))
