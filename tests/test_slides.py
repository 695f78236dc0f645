"""The lessons' decks, and decks from an instructor's own notebook."""

import os
import re
from copy import deepcopy

import nbformat
import pytest
from axe import faults
from deck_checks import faults_in_text, faults_on_screen
from lab import browser_required, running_browser
from lesson_tools import cells, each_lesson
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect
from webkit import RIGHT, needs_webkit, running_webkit

from knnlab.classroom.publishing import written_slides
from knnlab.classroom.publishing.rehearsal import rehearsed
from knnlab.classroom.publishing.site_cells import soup
from knnlab.classroom.publishing.slide import deck_html
from knnlab.cli import main
from knnlab.jupyter.lessons import find_lesson
from knnlab.jupyter.workspace import clean_copy

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg=="
)


@pytest.fixture(scope="module")
def browser():
    with browser_required(), running_browser() as running:
        yield running


@pytest.fixture
def page(browser):
    with browser.new_page(offline=True, viewport={"width": 1280, "height": 720}) as opened:
        yield opened


def as_if_rehearsed(number):
    """Running every lesson takes minutes, so stand-ins replace what only a run can give."""
    own = deepcopy(cells(number))
    for cell in own:
        if steps := cell.metadata.get("steps"):
            frame = [0, "settings", "caption"]
            frames = [[frame] * (2 if moves else 1) for moves in steps]
            starts = [[0] * len(moves) for moves in steps]
            recording = {"pictures": [""], "first": frame, "steps": frames, "starts": starts}
            cell.metadata["recording"] = recording
        elif "Finish exercise" in str(cell.get("outputs")):
            shown = [{"image/png": PIXEL}, {"text/html": "<table></table>"}]
            cell.outputs = [new_output("display_data", data) for data in shown]
    return own


@each_lesson
def test_a_deck_keeps_to_the_rules_and_to_its_lesson(number):
    assert faults_in_text(number) == []
    slides = written_slides.slides_of(find_lesson(number), as_if_rehearsed(number))
    assert all(slide.heading and slide.body for slide in slides)


@each_lesson
def test_every_slide_fits(number, page):
    """With KNNLAB_EVERY_DECK=1, each lesson is really run."""
    lesson = find_lesson(number)
    own = rehearsed(lesson) if os.environ.get("KNNLAB_EVERY_DECK") else as_if_rehearsed(number)
    page.set_content(deck_html(written_slides.slides_of(lesson, own)))
    assert faults_on_screen(page) == []


def test_a_learner_gets_no_slides():
    assert any("slides" in cell.metadata for cell in cells("02"))
    assert not any("slides" in cell["metadata"] for cell in clean_copy(find_lesson(2))["cells"])


def lesson_with(tmp_path, output, *lines):
    result = new_code_cell("print()", outputs=[new_output("stream", text=output)])
    result.metadata["slides"] = list(lines)
    nbformat.write(new_notebook(cells=[result]), tmp_path / "lesson.ipynb")
    return written_slides.slides_of(tmp_path / "lesson.ipynb", [result])


def test_a_number_follows_its_cell(tmp_path):
    text = "## It is <<number('Recall: #%')>>%"
    assert lesson_with(tmp_path, "Recall:  92.9%", text)[0].heading == "It is 92.9%"
    assert lesson_with(tmp_path, "Recall: 7%.", text)[0].heading == "It is 7%"
    second = "## <<number('kNN @ #')>>"
    assert lesson_with(tmp_path, "tree 1.5 2.5\nkNN 3.5 4.5", second)[0].heading == "4.5"


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("number('Precision: #')", "0 different numbers"),
        ("number('Recall: #')", "2 different numbers"),
        ("picture()", "no picture"),
        ("result(cell='gone')", "no cell with the ID 'gone'"),
        ("slider(1, 'Move', 'it')", "no explorer"),
        ("pitcure()", "pitcure"),
    ],
)
def test_a_part_that_the_lesson_lacks_is_named_with_its_slide(tmp_path, part, cause):
    with pytest.raises(ValueError, match=f"the slide 'A point': .*{cause}"):
        lesson_with(tmp_path, "Recall: 1 Recall: 2", "## A point", f"<<{part}>>")


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    """Lesson 02's, from a real run."""
    folder = tmp_path_factory.mktemp("slides")
    assert main(["slides", "2", "--out", str(folder)]) == 0
    return (folder / "02_neighbors_and_votes_slides.html").as_uri()


def turn_to(page, deck, heading):
    page.goto(deck)
    headings = page.locator("h1").all_text_contents()
    place = next(n for n, text in enumerate(headings, start=1) if heading in text)
    page.goto(f"{deck}#{place}")
    expect(page.locator(".current h1")).to_contain_text(heading)
    return page.locator(".current")


def test_a_worked_example_builds_up_and_can_be_taken_back(page, deck):
    slide = turn_to(page, deck, "A prediction by hand")
    seen = []
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"] * 2:
        page.keyboard.press(key)
        seen.append((slide.locator("tbody tr:visible").count(), slide.locator("p:visible").count()))
    assert seen == [(2, 1), (3, 1), (4, 1), (4, 2), (4, 1), (3, 1)]


def test_a_key_plays_a_slider_and_the_next_key_turns_the_slide(page, deck):
    slide = turn_to(page, deck, "one vote each")
    expect(slide.locator("figcaption:visible")).to_contain_text("3 of 3 neighbors are Chinstrap")
    page.keyboard.press("ArrowRight")
    expect(slide.locator("figcaption:visible")).to_contain_text("6 of 10 neighbors are Adelie")
    slide.get_by_role("slider", name="Raise k from 3 to 10").click(position={"x": 2, "y": 15})
    expect(slide.locator("figcaption:visible")).to_contain_text("3 of 3")
    page.keyboard.press("ArrowRight")
    expect(slide.locator(".right")).to_contain_text("C. Adelie")


def test_a_slider_can_open_after_the_moves_that_prepare_it(page, deck):
    slide = turn_to(page, deck, "one unusual bird")
    expect(slide.locator("figcaption:visible")).to_contain_text("k: 1 · A click: adds Gentoo")


def test_a_click_goes_on_and_the_notes_window_works_after_a_reload(page, deck):
    page.goto(deck)
    for number in (2, 3):
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        page.mouse.click(600, 300)
        expect(opened.value.locator("h3").first).to_contain_text(f"Slide {number} of")
        page.reload()


def test_a_deck_prints_one_slide_on_each_page(page, deck):
    page.goto(f"{deck}#3")
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == page.locator("section").count()
    page.emulate_media(media="print")
    assert page.locator(".waiting:not(:visible):not(hr)").count() == 0
    assert "6 of 10" in page.locator("figcaption:visible").first.inner_text()


@pytest.mark.parametrize("heading", ["Neighbors and votes", "Predict", "one vote each", "by hand"])
def test_axe_finds_no_fault(page, deck, heading):
    turn_to(page, deck, heading)
    page.keyboard.press("n")
    assert faults(page) == []


@needs_webkit
def test_a_deck_turns_in_webkit(deck):
    with running_webkit() as webkit:
        webkit.visit(deck)
        webkit.type(RIGHT)
        webkit.wait_for("document.querySelector('.current footer').innerText.startsWith('2 /')")


def typed(kind, cell):
    cell.metadata["slideshow"] = {"slide_type": kind}
    return cell


def own_deck(folder, *own):
    nbformat.write(new_notebook(cells=list(own)), folder / "week 3.ipynb")
    if main(["slides", str(folder / "week 3.ipynb"), "--out", str(folder / "out")]):
        return None
    return soup((folder / "out" / "week 3_slides.html").read_text(encoding="utf-8"))


def test_an_own_notebook_follows_its_slide_types_and_is_not_run(tmp_path):
    (tmp_path / "my map.png").write_bytes(b"map")
    printed = [new_output("stream", text="<b>saved</b>")]
    deck = own_deck(
        tmp_path,
        new_markdown_cell("before"),
        typed("slide", new_markdown_cell("# First\nshown")),
        new_code_cell("1 / 0", outputs=printed),
        typed("fragment", new_code_cell("# private\nsecret = 1")),
        new_markdown_cell("Rubric\n- secret"),
        new_markdown_cell("Why?\n\nModel answer: secret"),
        new_markdown_cell("secret", metadata={"tags": ["model-answer"]}),
        new_code_cell("### BEGIN SOLUTION\nsecret = 2"),
        typed("fragment", new_markdown_cell("later")),
        typed("notes", new_markdown_cell("spoken")),
        typed("skip", new_markdown_cell("skipped")),
        typed("subslide", new_markdown_cell("![a map](my%20map.png)")),
        new_markdown_cell(
            "![pasted](attachment:a.png)", attachments={"a.png": {"image/png": "AA"}}
        ),
    )
    first, second = deck("section")
    assert first.h1.text.startswith("First")
    assert re.sub(r"\s", "", first.select_one(".body").text) == "shown1/0<b>saved</b>later"
    assert first.select_one(".wait + p").text == "later"
    assert "spoken" in str(first.template)
    sources = [image["src"] for image in second("img")]
    assert sources == ["data:image/png;base64,bWFw", "data:image/png;base64,AA"]
    assert not re.search("before|secret|skipped", str(deck.main))


def test_outputs_of_every_usual_kind_are_shown_unless_they_are_collapsed(tmp_path):
    outputs = [
        new_output("display_data", {"text/latex": r"$\frac{1}{2}$", "text/plain": "<Math>"}),
        new_output("display_data", {"image/svg+xml": "<svg/>"}),
        new_output("error", ename="KeyError", evalue="'nope'", traceback=["a long story"]),
    ]
    collapsed = new_code_cell(outputs=[new_output("stream", text="hidden")])
    collapsed.metadata["jupyter"] = {"outputs_hidden": True}
    heading = typed("slide", new_markdown_cell("## On $d_p$"))
    slide = own_deck(tmp_path, heading, new_code_cell(outputs=outputs), collapsed).section
    assert slide.h1.msub and slide.mfrac
    assert slide.img["src"] == "data:image/svg+xml;base64,PHN2Zy8+"
    assert "KeyError: 'nope'" in slide.text
    assert not re.search("story|hidden", slide.text)


def test_a_notebook_without_slides_gets_advice_and_no_deck(tmp_path, capsys):
    assert own_deck(tmp_path, new_markdown_cell("# A title")) is None
    assert '"Slide Type"' in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
