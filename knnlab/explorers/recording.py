"""Carry out a lesson's numbered steps on an explorer, and keep every picture on the way."""

from base64 import b64encode
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from knnlab.explorers.frame import Explorer
from knnlab.explorers.slider import Slider

Move = dict[str, Any]

FRAMES_PER_STEP = 16  # about; more would make a page slow to load on a phone


def record(explorer: Explorer, steps: list[list[Move]]) -> dict[str, Any]:
    """The distinct pictures, and the frames of each step: [which picture, settings, caption].

    `starts` says, for each move of each step, at which of the step's frames that move starts.
    """
    pictures: dict[str, int] = {}

    def frame() -> list[Any]:
        file = BytesIO()
        Image.fromarray(explorer.sharp_pixels()).convert("RGB").save(
            file, "WEBP", quality=60, method=2
        )
        address = f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}"
        return [pictures.setdefault(address, len(pictures)), explorer.readings(), explorer.caption]

    first = now = frame()
    recorded, starts, hand = [], [], None
    for step in steps:
        frames, own_starts = [now], []
        for move in step:
            own_starts.append(len(frames) - 1)
            for part in _way_to(explorer, move, hand, max(FRAMES_PER_STEP // len(step), 2)):
                explorer.perform(part)
                now = frame()
                if now != frames[-1]:
                    frames.append(now)
            hand = move.get("press", move.get("drag", hand))
        recorded.append(frames)
        starts.append(own_starts)
    played = {"pictures": list(pictures), "first": first, "steps": recorded, "starts": starts}
    return _layout(explorer) | played


def _layout(explorer: Explorer) -> dict[str, Any]:
    width, height = explorer.figure.bbox.size
    # As shares of the picture: left, top, width and height.
    parts = [
        [part.x0 / width, 1 - part.y1 / height, part.width / width, part.height / height]
        for part in explorer.parts()
    ]
    return {"alt": explorer.alt, "size": [width, height], "parts": parts}


def _way_to(explorer: Explorer, move: Move, hand: Any, count: int) -> Iterator[Move]:
    """The move, after some of the stops that a slider or a drag passes on its way."""
    if "drag" in move and hand is not None:
        for point in np.linspace(hand, move["drag"], count + 1)[1:-1]:
            yield {"drag": point.tolist()}
    elif len(values := move.get("set", {})) == 1:
        ((name, goal),) = values.items()
        if isinstance(control := explorer.controls[name], Slider):
            end = control.labels.index(goal) if goal in control.labels else control.place_of(goal)
            way = np.linspace(control.index, end, count + 1).round().astype(int)
            yield from (
                {"set": {name: control.stops[n]}} for n in dict.fromkeys(way[1:-1].tolist())
            )
    yield move
