"""Record the README's animation from lesson 00: `python -m scripts.record_animation`."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from tests.lab import running_lab

TARGET = Path(__file__).parents[1] / "docs" / "explorer.gif"
# The star's way, in fractions of the picture's width and height.
STOPS = np.array([(0.33, 0.40), (0.25, 0.62), (0.45, 0.55), (0.62, 0.42), (0.33, 0.40)])

with running_lab() as lab, lab.open("00") as lesson:
    cell, page = lesson.run_all().cell("explorers.neighbors"), lesson.page
    frame, picture = cell.locator(".widget-vbox").first, cell.locator(".knnlab-screen img")
    frame.scroll_into_view_if_needed()
    cell.get_by_label("Regions").check()
    frames = []

    def capture() -> None:
        page.wait_for_timeout(250)
        frames.append(Image.open(BytesIO(frame.screenshot())).convert("RGB"))

    box = picture.bounding_box()
    way = np.linspace(STOPS[:-1], STOPS[1:], 7, endpoint=False, axis=1).reshape(-1, 2)
    for step, (across, down) in enumerate([*way, STOPS[-1]]):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        if step == 0:
            page.mouse.down()
        capture()
    page.mouse.up()
    for key in ["ArrowRight"] * 9 + ["ArrowLeft"] * 8:
        cell.get_by_role("slider").press(key)
        capture()

palette = frames[0].quantize(96)
first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
first.save(TARGET, save_all=True, append_images=rest, duration=180, loop=0, optimize=True)
