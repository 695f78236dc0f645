import re
from copy import deepcopy

import nbformat
import pytest
from axe import faults
from bs4 import BeautifulSoup
from lesson_tools import cells
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect
from webkit import LEFT, needs_webkit, running_webkit

from knnlab import explorers
from knnlab.classroom.prose import markdown, prose
from knnlab.classroom.publishing import site
from knnlab.classroom.publishing.rehearsal import rehearsed
from knnlab.classroom.publishing.repository import find_repository
from knnlab.classroom.publishing.site_cells import lesson_html
from knnlab.cli import main
from knnlab.explorers.recording import record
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
    words = [text for text in page.main.strings if not text.find_parent(["pre", "code", "style"])]
    assert not [text for text in words if re.search(r"\$.+\$|\\[a-zA-Z]|\|---", text)]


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


@pytest.mark.parametrize("as_html", [markdown, prose])
def test_a_lesson_and_a_student_write_the_same_markdown(as_html):
    def shown(text):
        return BeautifulSoup(as_html(text), "html.parser")

    rows = shown(r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$")("mtr")
    assert [[cell.text for cell in row("mtd")] for row in rows] == [["a", "=1"], ["b", "=2"]]
    assert shown(r"$\text{a<b}$").mtext.text == "a<b"
    assert not shown(r"$\style{color:red}{x}$").select("[style]")
    for plain in ("It costs $5 or $6.", "#1 is nearest.", r"$\frac{$"):
        assert shown(plain).p.text == plain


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
def test_every_explorer_has_steps(lesson):
    for cell in cells(lesson.name[:2]):
        if cell.cell_type == "code" and re.search(r"^explorers\.", cell.source, re.MULTILINE):
            assert cell.metadata.get("steps"), cell.source


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Lesson 02's page."""
    folder, lesson = tmp_path_factory.mktemp("site"), find_lesson(2)
    own = rehearsed(lesson)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "all_lessons", lambda: [lesson])
        patch.setattr(site, "rehearsed", lambda _: own)
        assert main(["site", "--out", str(folder)]) == 0
    return folder / f"{lesson.stem}.html"


def test_a_page_shows_the_results_that_wait_for_exercises(built):
    outputs = BeautifulSoup(built.read_text(encoding="utf-8"), "html.parser").select(".output")
    shown = "".join(output.text for output in outputs)
    assert "Finish exercise" not in shown
    assert re.search(r"k = 3: .*Chinstrap.*k = 10: .*Adelie", shown, re.DOTALL)
    assert built.stat().st_size < 3e6


def test_a_finger_carries_out_a_step_on_a_phone(lab, built):
    phone = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
    with lab.browser.new_context(offline=True, **phone) as context:
        page = context.new_page()
        page.goto(built.as_uri())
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


def test_every_still_picture_stays_readable_in_a_narrow_window(lab, built):
    with lab.browser.new_page(viewport={"width": 330, "height": 700}) as page:
        page.goto(built.as_uri())
        stills = page.locator(".output figure")
        expect(stills.locator(".scrolls")).to_have_count(stills.count())
        for picture in stills.locator("img").all():
            scale = picture.evaluate("image => image.width / (image.naturalWidth / 2)")
            assert 12.5 * scale >= 9.9  # A tick label is 9 points, or 12.5 pixels, at full size.
        assert page.evaluate("document.documentElement.scrollWidth") == 330


@pytest.fixture(scope="module")
def tall(tmp_path_factory):
    """A page with the explorers of lessons 17 and 18 that come in two tall parts."""
    own = [new_markdown_cell("# Tall pictures")]
    for number, name in [("17", "edit_distance"), ("18", "text_search")]:
        lesson = cells(number)
        at = next(n for n, cell in enumerate(lesson) if f"explorers.{name}(" in cell.source)
        cell, steps = deepcopy(lesson[at : at + 2])
        cell.metadata["recording"] = record(getattr(explorers, name)(), cell.metadata.steps)
        own += [cell, steps]
    file = tmp_path_factory.mktemp("tall") / "page.html"
    lesson = find_lesson(18)
    file.write_text(site.pages({lesson: own}, None)[f"{lesson.stem}.html"], encoding="utf-8")
    return file


@pytest.mark.parametrize(
    ("width", "height", "least_scale"),
    [(360, 640, 0.43), (390, 664, 0.47), (844, 340, 0.5), (768, 1024, 0.8), (1280, 600, 0.95)],
)
def test_a_step_and_its_whole_picture_are_in_view_together(lab, tall, width, height, least_scale):
    with lab.browser.new_page(viewport={"width": width, "height": height}) as page:
        page.goto(tall.as_uri())
        assert page.locator(".explorer li input").count() == 6
        # Backward, the keyboard comes to sliders that are behind the pinned picture.
        for slider in reversed(page.get_by_role("slider").all()):
            step = slider.locator("xpath=ancestor::li")
            figure = slider.locator("xpath=ancestor::*[@class='explorer']/figure")
            slider.press("End")
            expect(step).to_be_in_viewport(ratio=0.99)
            expect(figure).to_be_in_viewport(ratio=0.99)
            words, pinned = step.bounding_box(), figure.bounding_box()
            is_under = words["y"] >= pinned["y"] + pinned["height"] - 1
            is_beside = words["x"] >= pinned["x"] + pinned["width"]
            assert is_under or is_beside
            picture = figure.locator("img:visible").first
            scale = picture.evaluate("image => image.width / (image.naturalWidth / 2)")
            assert scale >= least_scale
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_small_picture_opens_at_its_full_size(lab, tall):
    with lab.browser.new_page(viewport={"width": 390, "height": 664}) as page:
        page.goto(tall.as_uri())
        page.get_by_role("slider").last.press("End")
        page.get_by_role("button", name="Enlarge the picture").last.click()
        large = page.get_by_role("dialog").locator("img")
        assert large.bounding_box()["width"] == pytest.approx(820)
        assert large.get_attribute("src") == page.locator(".view img").last.get_attribute("src")
        assert faults(page) == []
        page.get_by_role("button", name="Close").click()
        expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize(("theme", "width"), [("light", 330), ("dark", 1200)])
def test_axe_finds_no_fault_in_a_page_or_the_index(lab, built, theme, width):
    with lab.browser.new_page(color_scheme=theme, viewport={"width": width, "height": 700}) as page:
        for file in (built, built.with_name("index.html")):
            page.goto(file.as_uri())
            assert faults(page) == []


def test_every_column_of_a_table_has_a_heading(pages):
    for name, page in pages.items():
        assert all(heading.text.strip() for heading in page("th")), name


@needs_webkit
def test_a_page_in_webkit(built):
    find = "document.querySelector"
    said = f"{find}('.explorer figcaption').innerText"
    with running_webkit() as webkit:
        webkit.visit(built.as_uri())
        webkit.click("details summary")
        webkit.wait_for(f"/Yes|No/.test({find}('details[open] div').innerText)")
        box = webkit.box(".explorer li input")
        level = box["y"] + box["height"] / 2
        webkit.drag((box["x"] + 8, level), (box["x"] + 60, level), (box["right"] + 9, level))
        webkit.wait_for(f"{said}.includes('6 of 10 neighbors are Adelie')")
        webkit.type(LEFT)
        webkit.wait_for(f"{said}.includes('of 9 neighbors')")
