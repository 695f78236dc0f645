"""axe-core finds no fault in what the course puts into a cell's output."""

import pytest
from axe import faults
from playwright.sync_api import expect

SOURCES = [
    "from knnlab import datasets, explorers, plots\nfrom knnlab.exercises import lesson02 as ex",
    "X, y = datasets.penguins(['flipper length (mm)', 'bill length (mm)'])",
    "explorers.graph_walk(X)",
    "explorers.word_neighbors(*datasets.past_tense(), 'sing')",
    "from knnlab.exercises.question import Question, right, wrong\n"
    "Question('Which?', wrong('This', 'Too far.'), right('That', 'The nearest.'))",
    "ex.finding.check(lambda distances, k: sorted(distances)[:k])",
    "from knnlab.exercises.practice import practice\npractice(3, seed=1)",
    "plots.scatter(X, y)",
    "explorers.own_data()",
]
OURS = ".jp-OutputArea-output"  # The rest of the page is JupyterLab's own.


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_outputs_in_jupyterlab(lab, theme):
    tall = {"width": 1366, "height": 4000}  # JupyterLab draws only the cells near the screen.
    with lab.open_new(f"{theme}.ipynb", SOURCES, theme=theme, viewport=tall) as lesson:
        page = lesson.page
        page.get_by_role("button", name="Check", exact=True).click()
        expect(page.locator(".knnlab-practice")).to_contain_text("Not yet", timeout=60_000)
        expect(page.locator(".knnlab-screen")).to_have_count(3, timeout=60_000)
        assert faults(page, OURS) == []
        for step in ("1 File", "2 Columns", "4 Explain", "5 Code"):
            page.get_by_role("tab", name=step).click()
            assert faults(page, ".knnlab-workbench") == [], step
