"""Record the README's animations in JupyterLab: `python -m scripts.record_animation`."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from tests.lab import Lesson, running_lab

DOCS = Path(__file__).parents[1] / "docs"
# The hand's ways, in fractions of the picture's width and height.
STAR = [(0.33, 0.40), (0.25, 0.62), (0.45, 0.55), (0.62, 0.42), (0.33, 0.40)]
SEVEN = [(0.06, 0.12), (0.27, 0.12), (0.14, 0.55)]
FOUR = [[(0.32, 0.25), (0.22, 0.66), (0.53, 0.66)], [(0.46, 0.28), (0.45, 0.92)]]


class Film:
    def __init__(self, lesson: Lesson, code: str) -> None:
        self.cell = lesson.run_all().cell(code)
        self.page = lesson.page
        self.explorer = self.cell.locator(".widget-vbox").first
        self.explorer.scroll_into_view_if_needed()
        self.frames: list[Image.Image] = []

    def capture(self) -> None:
        self.page.wait_for_timeout(400)
        self.frames.append(Image.open(BytesIO(self.explorer.screenshot())).convert("RGB"))

    def hold(self) -> None:
        self.capture()
        self.frames += self.frames[-1:] * 7

    def drag(self, stops: list[tuple[float, float]], frames_per_line: int) -> None:
        box = self.cell.locator(".knnlab-screen img").bounding_box()
        lines = np.linspace(stops[:-1], stops[1:], frames_per_line, endpoint=False, axis=1)
        for step, (across, down) in enumerate([*lines.reshape(-1, 2), stops[-1]]):
            self.page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
            if step == 0:
                self.page.mouse.down()
            self.capture()
        self.page.mouse.up()

    def save(self, name: str, width: int) -> None:
        height = max(frame.height for frame in self.frames)
        sheets = [Image.new("RGB", (width, height), "white") for _ in self.frames]
        for sheet, frame in zip(sheets, self.frames, strict=True):
            sheet.paste(frame)
        palette = sheets[-1].quantize(96)
        first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in sheets)
        first.save(DOCS / name, save_all=True, append_images=rest, duration=180, loop=0)


def record_penguins(lesson: Lesson) -> None:
    film = Film(lesson, "explorers.neighbors")
    film.cell.get_by_label("Regions").check()
    film.drag(STAR, frames_per_line=7)
    for key in ["ArrowRight"] * 9 + ["ArrowLeft"] * 8:
        film.cell.get_by_role("slider").press(key)
        film.capture()
    film.save("explorer.gif", width=830)


def record_digits(lesson: Lesson) -> None:
    film = Film(lesson, "explorers.drawing")
    lesson.page.add_style_tag(content=".jp-OutputArea .widget-vbox { max-width: 410px }")
    film.cell.get_by_label("Remedy").select_option("resize and center")
    for digit in ([SEVEN], FOUR):
        film.cell.get_by_role("button", name="Clear").click()
        for stroke in digit:
            film.drag(stroke, frames_per_line=4)
        film.hold()
    film.save("drawing.gif", width=410)


with running_lab() as lab:
    with lab.open("00") as lesson:
        record_penguins(lesson)
    with lab.open("20") as lesson:
        record_digits(lesson)
