"""Explorers on a slow link, a sharp screen, a touch screen, a narrow window, and in Firefox."""

import json
import re
import sys
from base64 import b64decode
from io import BytesIO
from itertools import product

import numpy as np
import pytest
from firefox import running_firefox
from lab import PANEL, SCREEN, browser_required
from PIL import Image
from playwright.sync_api import expect

from knnlab import datasets, explorers
from knnlab.explorers.paced import source

expect.set_options(timeout=60_000)

BIRDS = ["flipper length (mm)", "bill length (mm)"]
SOURCES = [
    f"from knnlab import datasets, explorers\nX, y = datasets.penguins({BIRDS})",
    "explorers.neighbors(X, y, k=3, editable=True)",
    "explorers.kernel_regression(X.iloc[:, :1], X.iloc[:, 1], bandwidth=5)",
    "explorers.word_neighbors(*datasets.past_tense(), 'sing')",
    "explorers.neighbors(X[::6], y[::6], k=3)",
    "explorers.graph_walk(X)",
]
STILL_PICTURE = "from knnlab import plots\nplots.scatter(X, y)"
COUNT_EVENTS = f"""() => {{
    window.events = 0;
    {PANEL}.sessionContext.session.kernel.anyMessage.connect((_, {{ msg, direction }}) => {{
        events += direction === "send" && msg.content.data?.content?.kind !== undefined;
    }});
}}"""
# Runs paced.js against a made-up clock, with a hand that moves every 16 ms for 4 s.
SIMULATION = """([roundTrip, work]) => {
    let now = 0, free = 0, answered, onAnswer, hand = 0;
    const performance = { now: () => now }, answers = [], shown = [];
    const model = {
        get: () => answered,
        on: (_, listener) => (onAnswer = listener),
        send(event) {
            free = Math.max(free, now + roundTrip / 2) + work;
            answers.push({ ...event, due: free + roundTrip / 2 });
        },
    };
    PACED
    const link = paced(model, (_, next) => next);
    for (; now < 4000 || answers.length; now++) {
        if (now < 4000 && now % 16 === 0) link.send({ moved: (hand = now) });
        while (answers[0]?.due <= now) {
            shown.push({ ...answers.shift(), now });
            answered = shown.at(-1).number;
            onAnswer();
        }
    }
    const lag = Math.max(...shown.map(({ now, moved }) => now - moved));
    return { frames: shown.length, lag, missed: hand - shown.at(-1).moved };
}""".replace("PACED", source("paced.js"))


@pytest.fixture(scope="module")
def twin():
    """The first cell's explorer again, in this process."""
    return explorers.neighbors(*datasets.penguins(BIRDS), k=3, editable=True)


@pytest.fixture(scope="module")
def lesson(lab, link):
    device = {"device_scale_factor": 2, "has_touch": True}
    with lab.open_new(
        "explorers.ipynb", [*SOURCES, STILL_PICTURE], through=link, **device
    ) as opened:
        yield opened


@pytest.fixture
def birds(lesson):
    cell = lesson.cell(1)
    cell.get_by_role("button", name="Reset").click()
    expect(caption(cell)).to_contain_text(re.compile(r"of 3 neighbors.*\(200\.9, 43\.9\)"))
    picture(cell).scroll_into_view_if_needed()
    return cell


def picture(cell):
    return cell.locator(".knnlab-screen img").first


def caption(cell):
    return cell.get_by_role("status")


def on_screen(twin, box, place):
    across, up = twin.map.transData.transform(place) / twin.figure.bbox.size
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    """A finger moves, and rests before it lifts, so that nothing glides on."""
    screen = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(np.linspace(start, end, 8).tolist()):
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(200)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def star_near(flipper):
    """A pixel is a tenth of a millimeter, so only the whole millimeters are certain."""
    return re.compile(rf"The star is at \({int(flipper)}\.")


@pytest.mark.parametrize("work", [8, 20, 40, 150])
def test_a_round_trip_costs_few_frames_and_builds_no_backlog(lab, work):
    with lab.browser.new_page() as page:
        near, far = (page.evaluate(SIMULATION, [round_trip, work]) for round_trip in (10, 100))
    assert near["frames"] >= 0.9 * 4000 / max(work, 16)
    assert far["frames"] >= 0.9 * near["frames"]
    assert far["lag"] <= 2 * 100 + 4 * work
    assert near["missed"] == far["missed"] == 0


def test_the_star_follows_the_hand_before_the_kernel_answers(lesson, link, birds, twin):
    mouse, box = lesson.page.mouse, picture(birds).bounding_box()
    lesson.page.evaluate(COUNT_EVENTS)
    with link.held():
        mouse.move(*on_screen(twin, box, (180, 40)))
        mouse.down()
        mouse.move(*(end := on_screen(twin, box, (220.5, 55))), steps=25)
        mouse.up()
        assert middle(birds.locator("polygon")) == pytest.approx(end, abs=2)
        assert "The star is at (220" not in caption(birds).inner_text()
        assert 2 <= lesson.page.evaluate("events") <= 16
    expect(caption(birds)).to_contain_text(star_near(220.5))


def test_the_star_stays_when_a_drag_moves_something_else(lesson, link, birds, twin):
    birds.get_by_label("A click").select_option("adds Adelie")
    birds.get_by_role("slider").press("Home")
    expect(caption(birds)).to_contain_text("The nearest neighbor")
    with link.held():
        lesson.page.mouse.click(*on_screen(twin, picture(birds).bounding_box(), (220, 55)))
        assert birds.locator("polygon").count() == 0


def test_a_finger_drags_the_star_and_the_slider(lesson, birds, twin):
    box = picture(birds).bounding_box()
    swipe(lesson.page, on_screen(twin, box, (200, 35)), on_screen(twin, box, (225.5, 55)))
    expect(caption(birds)).to_contain_text(star_near(225.5))
    assert picture(birds).bounding_box() == box, "the page scrolled"
    x, y = middle(birds.get_by_role("slider"))
    swipe(lesson.page, (x, y), (x + 200, y))
    expect(caption(birds)).to_contain_text("of 25 neighbors")


def test_the_number_beside_a_slider_sets_it(lesson, birds):
    box, keyboard = birds.get_by_label("Value of k"), lesson.page.keyboard
    for typed, key, k in [
        ("7", "Enter", 7),
        ("150", "Enter", 25),
        ("x", "Tab", 25),
        ("4", "Tab", 4),
    ]:
        birds.get_by_role("slider").focus()
        box.click()
        keyboard.type(typed)
        keyboard.press(key)
        expect(box).to_have_value(str(k))
        expect(caption(birds)).to_contain_text(f"of {k} ")
    box = lesson.cell(2).get_by_label("Value of Bandwidth h")
    for typed, shown in [("0,5", "0.5"), ("2.4", "2.4"), ("-3", "0.12"), ("10 000", "100")]:
        box.press("ControlOrMeta+a")
        keyboard.type(typed)
        box.press("Enter")
        expect(box).to_have_value(shown)
    expect(lesson.cell(2).get_by_role("alert")).to_contain_text("cannot use 10000")


@pytest.mark.parametrize("keys", ["Shift+Enter", "ControlOrMeta+Enter"])
def test_the_keys_that_run_a_cell_only_hand_in_what_was_typed(lesson, keys):
    runs = [cell["execution_count"] for cell in lesson.cells()]
    cell = lesson.cell(3)
    cell.get_by_role("button", name="Reset").click()
    expect(caption(cell)).to_contain_text("hidden from the vote, is “irregular”")
    for label, typed in [("Word", "walk"), ("Value of k", "9")]:
        cell.get_by_label(label, exact=True).fill(typed)
        lesson.page.keyboard.press(keys)
    expect(cell.get_by_role("slider")).to_have_attribute("aria-valuetext", "9")
    expect(caption(cell)).to_contain_text("hidden from the vote, is “-ed as in walked”")
    assert [cell["execution_count"] for cell in lesson.cells()] == runs


def test_typing_stops_the_playback_and_is_kept(lesson):
    cell = lesson.cell(5)
    box, slider = cell.get_by_label("Value of Step"), cell.get_by_role("slider", name="Step")
    cell.get_by_title("Play or pause").click()
    expect(box).not_to_have_value("1")
    box.click()
    lesson.page.keyboard.type("12\n", delay=500)
    lesson.page.wait_for_timeout(1000)  # Five more steps, if it were still playing.
    expect(slider).to_have_attribute("aria-valuetext", "12")


def test_a_resting_picture_is_sharp_and_is_what_gets_saved(lesson, birds, twin):
    birds.get_by_label("Regions").check()
    birds.get_by_role("slider").press("End")
    expect(caption(birds)).to_contain_text("of 25 neighbors")
    expect(picture(birds)).to_have_js_property("naturalWidth", 2 * 820)
    expect(picture(birds)).to_have_js_property("clientWidth", 820)
    lesson.page.wait_for_function(
        f"""JSON.stringify({PANEL}.content.model.cells.get(1).toJSON()).includes("k: 25;")"""
    )
    still, words, hint = lesson.save()["cells"][1]["outputs"]
    saved = Image.open(BytesIO(b64decode(still["data"]["image/png"]))).convert("RGBA")
    expected = twin.set(k=25, regions=True).sharp_pixels()
    assert np.abs(np.asarray(saved, dtype=int) - expected).max() < 16
    assert still["metadata"]["image/png"]["width"] == 820
    assert "".join(words["data"]["text/plain"]).endswith(f"Regions: on\n{twin.caption}")
    assert "saved view" in json.dumps(hint)


def test_a_place_that_is_read_from_the_caption_gives_the_same_vote(lesson):
    """Lesson 02 asks for a three-way tie. Its edge passes near (205.5, 46.8)."""
    cell, (X, y) = lesson.cell(4), datasets.penguins(BIRDS)
    few, ties = explorers.neighbors(X[::6], y[::6]), []
    picture(cell).scroll_into_view_if_needed()
    for place in product([205.16, 205.46, 205.76], [46.45, 46.75, 47.05]):
        before = caption(cell).inner_text()
        lesson.page.mouse.click(*on_screen(few, picture(cell).bounding_box(), place))
        expect(caption(cell)).not_to_have_text(before)
        said = caption(cell).inner_text()
        shown = [float(number) for number in re.search(r"at \((.*), (.*)\)", said).groups()]
        gaps = np.hypot(*(X[::6].to_numpy() - shown).T).round(9)
        votes = y[::6][gaps <= np.sort(gaps)[2]].value_counts()
        ties.append("have 1 of 3 votes each" in said)
        assert ties[-1] == (votes.tolist() == [1, 1, 1]), said
    assert any(ties) and not all(ties)


def test_the_word_box_reads_a_word_as_people_write_it(lesson):
    cell = lesson.cell(3)
    for typed in ("to walk", "walk."):
        cell.get_by_role("button", name="Reset").click()
        expect(caption(cell)).to_contain_text("hidden from the vote, is “irregular”")
        cell.get_by_label("Word", exact=True).press("ControlOrMeta+a")
        lesson.page.keyboard.type(typed)
        expect(caption(cell)).to_contain_text("hidden from the vote, is “-ed as in walked”")


@pytest.fixture
def narrow(lesson):
    """The window leaves a cell's output 330 pixels."""
    lesson.command("application:toggle-left-area")
    lesson.page.set_viewport_size({"width": 446, "height": 900})
    expect(lesson.cell(1).locator(".knnlab-cut")).to_have_count(1)
    yield
    lesson.page.set_viewport_size(SCREEN)
    lesson.command("application:toggle-left-area")


def test_every_picture_stays_readable_in_a_narrow_pane(lesson, narrow):
    for position in range(1, len(SOURCES)):
        cell = lesson.cell(position)
        assert cell.locator(".knnlab-cut").bounding_box()["width"] <= 330
        for part in cell.locator(".knnlab-screen img").all():
            scale = part.bounding_box()["width"] / 820
            assert 12.5 * scale >= 9.9  # A tick label is 9 points, or 12.5 pixels, at full size.
    still = lesson.cell(len(SOURCES)).locator(".jp-OutputArea img")
    still.scroll_into_view_if_needed()
    assert 12.5 * still.bounding_box()["width"] / int(still.get_attribute("width")) >= 9.9


def test_in_a_narrow_pane_a_finger_scrolls_and_the_star_stays_in_view(lesson, narrow, birds, twin):
    page, pane = lesson.page, birds.locator(".knnlab-picture")
    pane.evaluate("pane => { pane.scrollLeft = 0 }")
    box = pane.bounding_box()
    left, right, strip = box["x"], box["x"] + box["width"], box["y"] + box["height"] - 20

    def at(place):
        return on_screen(twin, picture(birds).bounding_box(), place)

    for level in (strip, box["y"] + 5):  # the strip below the picture, and the legend
        before = pane.evaluate("pane => pane.scrollLeft")
        swipe(page, (right - 20, level), (right - 140, level))
        assert pane.evaluate("pane => pane.scrollLeft") > before + 50
    swipe(page, at((210, 35)), at((225.5, 55)))
    expect(caption(birds)).to_contain_text(star_near(225.5))
    page.mouse.click(*at((215.5, 40)))
    expect(caption(birds)).to_contain_text(star_near(215.5))

    picture(birds).focus()
    for _ in range(10):
        page.keyboard.press("Shift+ArrowLeft")
    expect(caption(birds)).to_contain_text(re.compile(r"The star is at \(1[78]"))
    x, _ = at((float(re.search(r"at \((.*),", caption(birds).inner_text())[1]), 40))
    assert left <= x <= right


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere Firefox is seldom on PATH.")
def test_dragging_in_firefox(lab, twin):
    lab.write("firefox.ipynb", SOURCES[:2])
    find = "document.querySelector"
    said = f"{find}('.knnlab-screen p').textContent"
    with browser_required(), running_firefox() as firefox:
        firefox.visit(lab.address("firefox.ipynb"))
        firefox.wait_for(f"{PANEL}.sessionContext.session.kernel.status === 'idle'")
        firefox.wait_for(f"!{find}('#jupyterlab-splash')")
        firefox.wait_for("!!jupyterapp.commands.execute('notebook:run-all-cells')")
        firefox.wait_for(f"{find}('.knnlab-screen img').naturalWidth")
        box = firefox.wait_for(f"{find}('.knnlab-screen img').getBoundingClientRect()")
        firefox.drag(on_screen(twin, box, (180, 40)), on_screen(twin, box, (225.5, 50)))
        firefox.wait_for(f"/3 of 3 neighbors are Gentoo.*at .225/.test({said})")
        box = firefox.wait_for(f"{find}('.knnlab-slider input').getBoundingClientRect()")
        level = box["y"] + box["height"] / 2
        firefox.drag((box["x"] + 20, level), (box["right"] + 20, level))
        firefox.wait_for(f"/of 25 neighbors/.test({said})")
        firefox.wait_for(f"{find}('.knnlab-screen img').naturalWidth === 1640")
