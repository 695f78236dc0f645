"""Lesson 20's pad, drawn on in a real browser: by mouse, by finger, and over a slow link."""

import ast
from itertools import cycle

import numpy as np
import pytest
from hands import strokes_of
from playwright.sync_api import expect

from knnlab.explorers.gallery.drawing import PAD, SIZE

expect.set_options(timeout=60_000)

SOURCES = [
    "from knnlab import explorers\npad = explorers.drawing()\npad",
    "print([[point.tolist() for point in stroke] for stroke in pad.strokes])",
]
# The height of a digit and its upper left corner, on a pad of 28 by 28.
PLACES = {"large": (27.6, (0.2, 0.2)), "small": (6, (20, 2)), "off center": (15, (-1, 12))}


@pytest.fixture(scope="module")
def lesson(lab, link):
    with lab.open_new("drawing.ipynb", SOURCES, through=link, has_touch=True) as opened:
        yield opened


@pytest.fixture
def pad(lesson):
    cell = lesson.cell(0)
    cell.get_by_role("button", name="Reset").click()
    expect(cell.get_by_role("status")).to_contain_text("reads 3")
    cell.get_by_label("Remedy").select_option("resize and center")
    clear(cell)
    return cell


def clear(cell):
    cell.get_by_role("button", name="Clear").click()
    expect(cell.get_by_role("status")).to_contain_text("The pad is empty")


def on_screen(cell, stroke):
    box = cell.locator(".knnlab-screen img").bounding_box()
    in_picture = np.array(stroke) * PAD[2] / 28 + PAD[:2]
    return (in_picture * box["width"] / SIZE[0] + (box["x"], box["y"])).tolist()


def draw(cell, strokes):
    mouse = cell.page.mouse
    for stroke in strokes:
        first, *others = on_screen(cell, stroke)
        mouse.move(*first)
        mouse.down()
        for place in others:
            mouse.move(*place)
        mouse.up()


def last_caption(cell):
    """The browser's own ink goes when the kernel has answered every move."""
    expect(cell.locator(".knnlab-part path")).to_have_count(0)
    return cell.get_by_role("status").inner_text()


def test_digits_of_any_size_and_place_are_read(pad):
    for digit, place in zip(range(10), cycle(PLACES.values())):
        draw(pad, strokes_of("plain", digit, *place))
        assert last_caption(pad).startswith(f"kNN reads {digit}")
        clear(pad)


def test_ink_shows_at_once_and_a_slow_link_loses_no_corner(lesson, link, pad):
    zigzag = [(2 + step, 4 + 8 * (step % 2)) for step in range(24)]
    strokes = [zigzag, [(14, 16)], [(4, 20), (24, 20), (24, 26), (4, 26)]]
    with link.held():
        draw(pad, strokes)
        ink = pad.locator(".knnlab-part path")
        assert ink.get_attribute("d").count("L") == 24 + 1 + 4
        low, high = np.array(on_screen(pad, [(2, 4), (25, 26)]))
        box = ink.evaluate("path => path.getBoundingClientRect().toJSON()")
        assert [box["x"], box["y"], box["right"], box["bottom"]] == pytest.approx(
            [*low, *high], abs=2
        )
        assert "The pad is empty" in pad.get_by_role("status").inner_text()
    last_caption(pad)
    lesson.run(1)
    arrived = ast.literal_eval("".join(lesson.cells()[1]["outputs"][0]["text"]))
    for sent, got in zip(strokes, arrived, strict=True):
        np.testing.assert_allclose(got, sent, atol=0.2)


def test_arrow_keys_move_the_digit(pad):
    pad.get_by_role("button", name="Reset").click()
    for _ in range(3):
        pad.locator(".knnlab-screen img").press("ArrowRight")
    expect(pad.get_by_role("status")).to_contain_text("reads 2")


def test_a_finger_draws_in_a_narrow_window_and_nothing_scrolls(lesson, pad):
    lesson.page.set_viewport_size({"width": 420, "height": 600})
    lesson.command("application:toggle-left-area")
    picture = pad.locator(".knnlab-screen img")
    picture.scroll_into_view_if_needed()
    lesson.page.wait_for_timeout(500)
    before, screen = picture.bounding_box(), lesson.page.context.new_cdp_session(lesson.page)
    for stroke in strokes_of("plain", 4, 22, (2, 3)):
        for step, (x, y) in enumerate(on_screen(pad, stroke)):
            kind = "touchMove" if step else "touchStart"
            touch = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(pad.get_by_role("status")).to_contain_text("reads 4")
    assert picture.bounding_box() == before
