import re

import nbformat
import pytest
from axe import faults
from bs4 import BeautifulSoup
from lab import browser_required
from lesson_tools import cells, members
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect
from webkit import LEFT, RIGHT, needs_linux, running_webkit

from knnlab.classroom.publishing import site, slides
from knnlab.classroom.publishing.rehearsal import rehearsed
from knnlab.classroom.publishing.repository import find_repository
from knnlab.classroom.publishing.site_cells import lesson_html
from knnlab.cli import main
from knnlab.exercises.question import Question
from knnlab.jupyter.lessons import all_lessons, find_lesson

COURSE = find_repository("https://github.com/ada/course")


@pytest.fixture(scope="module")
def pages():
    built = site.pages({path: cells(path.name[:2]) for path in all_lessons()}, COURSE)
    return {name: BeautifulSoup(html, "html.parser") for name, html in built.items()}


def test_every_link_within_the_site_arrives(pages):
    assert set(pages) - {"index.html"} <= {link["href"] for link in pages["index.html"]("a")}
    for name, page in pages.items():
        for link in page.select("a:not([href^=http], .anchor-link)"):
            file, _, anchor = link["href"].partition("#")
            target = pages[file or name]
            assert not anchor or target.find(id=anchor), (name, link)


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda lesson: lesson.stem)
def test_a_page_has_its_pictures_and_formulas_and_loads_nothing(pages, lesson):
    page = pages[f"{lesson.stem}.html"]
    pictures = page.select("figure img")
    assert len(pictures) == lesson.read_text(encoding="utf-8").count('"image/png": "')
    assert all(len(picture["alt"]) > 20 for picture in pictures)
    assert not page.select("link:not([href^='data:']), [src]:not([src^='data:'])")
    prose = [text for text in page.main.strings if not text.find_parent(["pre", "code", "style"])]
    assert not [text for text in prose if re.search(r"\$.+\$|\\[a-zA-Z]|\|---", text)]


def render(tmp_path, *own, repository=None):
    nbformat.write(new_notebook(cells=list(own)), tmp_path / "01_a.ipynb")
    return BeautifulSoup(lesson_html(tmp_path / "01_a.ipynb", own, repository), "html.parser")


def test_links_lead_to_pages_or_to_the_repository(tmp_path):
    cell = new_markdown_cell("[a](01_a.ipynb#Recap) [b](../docs/data.md)")
    assert [a["href"] for a in render(tmp_path, cell)("a")] == ["01_a.html#Recap"]
    assert render(tmp_path, cell, repository=COURSE)("a")[1]["href"] == (
        "https://github.com/ada/course/blob/HEAD/docs/data.md"
    )


def test_formulas_are_drawn_and_text_stays_text(tmp_path):
    outputs = [
        new_output("stream", text="<b>$x$</b>"),
        new_output("display_data", {"text/html": "<p>Is $k^2$ &lt;i&gt;? <code>$a$</code></p>"}),
    ]
    page = render(tmp_path, new_markdown_cell(r"$a<\sqrt{9}$"), new_code_cell(outputs=outputs))
    assert [formula.text for formula in page("math")] == ["a<9", "k2"]
    assert page.msqrt.text == "9"
    assert "<b>$x$</b>" in page.text and "<i>? $a$" in page.text


def test_only_its_own_pages_are_replaced(tmp_path, monkeypatch):
    built = {"index.html": site.SIGNATURE + "new", "00_start_here.html": site.SIGNATURE}
    monkeypatch.setattr(site, "pages", lambda *_: built)
    monkeypatch.setattr(site, "rehearsed", lambda lesson: [])
    before = {"index.html": site.SIGNATURE + "old", "00_start_here.html": "mine", "CNAME": "mine"}
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match="00_start_here.html was not made by"):
        site.build(tmp_path, None)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before
    (tmp_path / "00_start_here.html").unlink()
    site.build(tmp_path, None)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before | built


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda lesson: lesson.stem)
def test_every_explorer_has_steps_and_every_question_comes_before_its_answer(lesson):
    own = cells(lesson.name[:2])
    for cell in own:
        if cell.cell_type == "code" and re.search(r"^explorers\.", cell.source, re.MULTILINE):
            assert cell.metadata.get("steps"), cell.source
    kinds = [slide.kind for slide in slides.Deck(lesson, own).slides]
    asked = [kind for kind in kinds if kind in ("question", "answer")]
    assert asked == ["question", "answer"] * len(members(lesson.name[:2], Question))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Lesson 02's page and deck, from one run."""
    folder, lesson = tmp_path_factory.mktemp("site"), find_lesson(2)
    own = rehearsed(lesson)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "all_lessons", lambda: [lesson])
        patch.setattr(site, "rehearsed", lambda _: own)
        assert (
            main(["site", "--out", str(folder)]) == main(["slides", "2", "--out", str(folder)]) == 0
        )
    return folder / f"{lesson.stem}.html", folder / f"{lesson.stem}_slides.html"


def test_a_page_shows_the_results_that_wait_for_exercises(built):
    outputs = BeautifulSoup(built[0].read_text(encoding="utf-8"), "html.parser").select(".output")
    shown = "".join(output.text for output in outputs)
    assert "Finish exercise" not in shown
    assert re.search(r"k = 3: .*Chinstrap.*k = 10: .*Adelie", shown, re.DOTALL)
    assert built[0].stat().st_size < 3e6


def test_a_finger_carries_out_a_step_on_a_phone(lab, built):
    phone = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
    with lab.browser.new_context(offline=True, **phone) as context:
        page = context.new_page()
        page.goto(built[0].as_uri())
        explorer = page.locator(".explorer").first
        caption, picture = explorer.locator("figcaption"), explorer.locator("img").first
        assert "3 of 3 neighbors are Chinstrap" in caption.inner_text()
        first = picture.get_attribute("src")
        slider = explorer.locator("li").first.get_by_role("slider")
        slider.tap(position={"x": slider.bounding_box()["width"] - 2, "y": 20})
        assert "6 of 10 neighbors are Adelie" in caption.inner_text()
        assert picture.get_attribute("src") != first
        assert picture.bounding_box()["y"] >= 0
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.locator(".scrolls .dataframe").count() == 1


def test_every_picture_stays_readable_in_a_narrow_window(lab, built):
    with lab.browser.new_page(viewport={"width": 330, "height": 700}) as page:
        page.goto(built[0].as_uri())
        expect(page.locator("figure .scrolls")).to_have_count(page.locator("figure").count())
        for picture in page.locator("figure img").all():
            scale = picture.evaluate("image => image.width / (image.naturalWidth / 2)")
            assert 12.5 * scale >= 9.9  # A tick label is 9 points, or 12.5 pixels, at full size.
        assert page.evaluate("document.documentElement.scrollWidth") == 330


@pytest.mark.parametrize(("theme", "width"), [("light", 330), ("dark", 1200)])
def test_axe_finds_no_fault_in_a_page_or_the_index(lab, built, theme, width):
    with lab.browser.new_page(color_scheme=theme, viewport={"width": width, "height": 700}) as page:
        for file in (built[0], built[0].with_name("index.html")):
            page.goto(file.as_uri())
            assert faults(page) == []


def test_axe_finds_no_fault_in_any_kind_of_slide(lab, built):
    with lab.browser.new_page() as page:
        page.goto(built[1].as_uri())
        page.keyboard.press("n")
        seen = set()
        for _ in range(page.locator("section").count()):
            if (kind := page.locator("section:visible").get_attribute("class")) not in seen:
                assert faults(page) == [], kind
            seen.add(kind)
            page.keyboard.press("ArrowRight")


def test_every_column_of_a_table_has_a_heading(pages):
    for name, page in pages.items():
        assert all(heading.text.strip() for heading in page("th")), name


@needs_linux
def test_a_page_and_a_deck_in_webkit(built):
    find = "document.querySelector"
    said = f"{find}('.explorer figcaption').innerText"
    with browser_required(), running_webkit() as webkit:
        webkit.visit(built[0].as_uri())
        webkit.click("details summary")
        webkit.wait_for(f"/Yes|No/.test({find}('details[open] div').innerText)")
        box = webkit.box(".explorer li input")
        level = box["y"] + box["height"] / 2
        webkit.drag((box["x"] + 8, level), (box["x"] + 60, level), (box["right"] + 9, level))
        webkit.wait_for(f"{said}.includes('6 of 10 neighbors are Adelie')")
        webkit.type(LEFT)
        webkit.wait_for(f"{said}.includes('of 9 neighbors')")
        webkit.visit(built[1].as_uri())
        webkit.type(RIGHT)
        webkit.wait_for(f"{find}('.current footer').innerText.startsWith('2 /')")


def test_the_keys_turn_a_deck_whose_slides_all_fit(lab, built):
    with lab.browser.new_context(offline=True, viewport={"width": 1280, "height": 720}) as context:
        page, kinds = context.new_page(), []
        page.goto(built[1].as_uri())
        page.keyboard.press("n")
        for _ in range(page.locator("section").count()):
            slide = page.locator("section:visible")
            kinds.append(slide.get_attribute("class").split("-")[0])
            size = slide.locator(".body").evaluate("body => getComputedStyle(body).fontSize")
            assert float(size.removesuffix("px")) >= 18, slide.inner_text()
            if kinds.count("explorer") == 1 and kinds[-1] == "explorer":
                assert "Move the slider" in page.locator("#notes").inner_text()
                assert "Move the slider" not in slide.inner_text()
            page.keyboard.press("ArrowRight")
    assert kinds[kinds.index("question") :][:3] == ["question", "explorer", "answer"]
