"""A learner drags, types, answers a question and saves in WebKit, the engine of Safari."""

import json

import pytest
from lab import PANEL, wait_until
from test_browser_explorers import BIRDS, SOURCES, on_screen
from webkit import END, ENTER, RIGHT, needs_webkit, running_webkit

from knnlab import datasets, explorers

QUESTION = """from knnlab.exercises.question import Question, right, wrong
Question("Which?", wrong("This", "Too far."), right("That", "The nearest."))"""
FIND = "document.querySelector"
SAID = f"{FIND}('.knnlab-screen p').textContent"


@pytest.fixture
def webkit():
    with running_webkit() as running:
        yield running


@needs_webkit
def test_a_lesson_in_jupyterlab(webkit, lab):
    twin = explorers.neighbors(*datasets.penguins(BIRDS), k=3, editable=True)
    lab.write("webkit.ipynb", [*SOURCES[:2], QUESTION, SOURCES[3]])
    webkit.visit(lab.address("webkit.ipynb"))
    webkit.wait_for(f"{PANEL}.sessionContext.session.kernel.status === 'idle'")
    webkit.wait_for(f"!{FIND}('#jupyterlab-splash')")
    webkit.wait_for("!!jupyterapp.commands.execute('notebook:run-all-cells')")
    webkit.wait_for("document.querySelectorAll('.knnlab-screen').length === 2")

    box = webkit.box(".knnlab-screen img")
    webkit.drag(*(on_screen(twin, box, place) for place in [(180, 40), (200, 45), (225.5, 50)]))
    webkit.wait_for(f"/3 of 3 neighbors are Gentoo.*at .225/.test({SAID})")
    webkit.type(RIGHT * 2)
    webkit.wait_for(f"/at .22[67]/.test({SAID})")

    box = webkit.box(".knnlab-slider [type=range]")
    level = box["y"] + box["height"] / 2
    webkit.drag((box["x"] + 20, level), (box["x"] + 60, level), (box["right"] + 20, level))
    webkit.wait_for(f"/of 25 neighbors/.test({SAID})")
    webkit.click("[aria-label='Value of k']")
    webkit.type(f"7{ENTER}")
    webkit.wait_for(f"/of 7 neighbors/.test({SAID})")

    for option, verdict in [(1, "No. Too far."), (2, "Yes. The nearest.")]:
        webkit.click(f".jp-OutputArea details:nth-of-type({option}) summary")
        webkit.wait_for(f"{FIND}('.jp-OutputArea details[open]').innerText.includes({verdict!r})")

    webkit.click(".knnlab-controls .widget-text input")
    webkit.type(f"{END}le")
    webkit.wait_for(f"JSON.stringify({PANEL}.content.model.toJSON()).includes('Word: single;')")

    webkit.wait_for(f"JSON.stringify({PANEL}.content.model.toJSON()).includes('k: 7;')")
    webkit.click("[data-command='docmanager:save']")
    file = lab.server.directory / "webkit.ipynb"
    still, words, _ = wait_until(
        lambda: json.loads(file.read_bytes())["cells"][1]["outputs"], "The notebook was not saved."
    )
    assert set(still["data"]) == {"image/png", "text/plain"}
    assert "7 of 7 neighbors are Gentoo" in "".join(words["data"]["text/plain"])
