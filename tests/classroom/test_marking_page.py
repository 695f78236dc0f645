"""Marking in the browser, the feedback, and the report."""

import base64
import io
import json

import pytest
from axe import faults
from bs4 import BeautifulSoup
from classroom_tools import (
    L02,
    NEAREST,
    answer_cell,
    code_cell,
    filled,
    grade,
    knnlab,
    retype,
    save,
)
from lab import NoBrowser, running_browser
from PIL import Image

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading.cells import cells_of
from knnlab.classroom.grading.pictures import ROOM_FOR_PICTURES

ROSTER = """\
Student,ID,Section
"Li, Ada",1,A
"Li, Bo",2,A
"Wu, Cy",3,B
"Wu, Di",4,B
"Wu, Ed",5,B
"""
DISTANCES = "def nearest(distances, k):\n    return sorted(distances)[:k]"
BROKEN = "def nearest(distances, k):\n    return 1 / 0"
USES_NEAREST = "def winners(classes):\n    return nearest(classes, 1)"
SHARED = "Three birds are close to the star, but ten of them give a steadier vote."
IN_TEXT = "three_way_query = (205, 47) </pre><script>document.title = 'ran'</script>"


def png():
    file = io.BytesIO()
    Image.new("RGB", (120, 60), "teal").save(file, "png")
    return file.getvalue()


def drawing(source, content):
    output = {
        "output_type": "display_data",
        "data": {"image/png": base64.b64encode(content).decode()},
    }
    return code_cell(source) | {"outputs": [output]}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "r.csv").write_text(ROSTER)
    knnlab("assign", 2, "--out", folder / "hw", "--roster", folder / "r.csv")
    model = Key.load(folder / "hw-key").items["02 written"].rubric[0]
    for student, answers in {
        "1": {"nearest": NEAREST, "written": SHARED},
        "2": {"nearest": DISTANCES, "written": SHARED.replace("but", "and")},
        "3": {"nearest": DISTANCES, "written": f"I think so. {model}"},
        "4": {"nearest": BROKEN, "winners": USES_NEAREST},
    }.items():
        notebook = filled(folder / "hw" / student / L02, **answers)
        if student == "4":
            place = notebook["cells"].index(answer_cell(notebook, "three_way_query")) + 1
            text = {"cell_type": "markdown", "source": IN_TEXT, "metadata": {}}
            notebook["cells"][place:place] = [text, drawing("print('my plot')", png())]
        save(notebook, folder / "in" / student / L02)
    grade(folder, folder / "in")
    return folder


@pytest.fixture(scope="module")
def chromium():
    try:
        with running_browser() as browser:
            yield browser
    except NoBrowser as reason:
        pytest.skip(str(reason))


@pytest.fixture
def marker(chromium, folder):
    """Open the page under a name. All markers share one browser."""
    context, errors = chromium.new_context(), []

    def open_page(name):
        page = context.new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((folder / "hw-grades" / "written.html").as_uri())
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
        page.locator("#marker", has_text=name).wait_for()
        return page

    yield open_page
    context.close()
    assert not errors


def answer(page, student, column="02 written"):
    return page.locator(f'[data-column="{column}"] [data-student="{student}"]')


def mark(page, student, column="02 written"):
    return answer(page, student, column).locator(".mark")


def saved(page, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save marks").click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    assert f"knnlab grade ~/Downloads/{path.name} --key" in page.locator("#command").inner_text()
    return path


def edits_in(path):
    return json.loads(path.read_bytes())["edits"]


def words(folder, name):
    page = BeautifulSoup((folder / "hw-grades" / name).read_bytes(), "html.parser")
    return " ".join(page.get_text(" ").split())


def test_the_report_counts_mistakes_and_finds_matching_answers(graded):
    page = BeautifulSoup((graded / "hw-grades" / "report.html").read_bytes(), "html.parser")

    def texts(selector):
        return [" ".join(part.get_text().split()) for part in page.select(selector)]

    (card,) = texts(".card")
    assert card.startswith("2 of 4 (50%) were told: Those are the smallest distances.")
    assert "Teach again: " in card
    assert texts(".rows td.count") == ["0%", "25%", "0%", "0%"]
    assert texts("section:last-of-type summary") == [
        "2 nearly the same: Li, Ada; Li, Bo",
        "1 with words of the model answer: Wu, Cy",
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_fault_in_the_pages_for_markers_and_students(folder, marker, theme):
    page = marker("Ann")
    page.emulate_media(color_scheme=theme)
    answer(page, "1").get_by_role("checkbox").first.check()
    saved(page, folder)
    assert faults(page) == []
    page.get_by_role("button", name="Change marker").click()
    assert faults(page) == []
    for name in ("report.html", "feedback/2.html", "feedback/4.html"):
        page.goto((folder / "hw-grades" / name).as_uri())
        assert faults(page) == [], name


def test_axe_finds_no_fault_in_a_quiz(chromium, tmp_path):
    knnlab("quiz", 2, 3, 4, 5, "--seed", 1, "--out", tmp_path / "quiz")
    with chromium.new_page() as page:
        for name in ("quiz/print-all.html", "quiz-key/answers.html"):
            page.goto((tmp_path / name).as_uri())
            assert faults(page) == [], name


def test_the_keyboard_marks_and_a_reload_loses_nothing(folder, marker):
    page = marker("Ann")
    for key in ("1", "3", "Enter", "0", "Enter"):
        page.keyboard.press(key)
    answer(page, 3).get_by_label("Comment").fill("Your *own* words, please.")
    mark(page, 3).fill("0,5")
    # Chromium stores a moment later, and a reload in that moment may come first.
    marker("Ann").get_by_text("Unsaved changes: 4.").wait_for()
    page.reload()
    assert page.get_by_role("status").inner_text() == "3 of 4 marked. Unsaved changes: 4."
    rows = grade(folder, saved(page, folder))
    assert [row["02 written"] for row in rows.values()] == ["2", "0", "0.5", "", "0"]
    assert b"<em>own</em>" in (folder / "hw-grades" / "feedback" / "3.html").read_bytes()
    assert words(folder, "feedback/1.html").count("✓ Made") == 2


def test_only_a_real_change_is_an_edit(folder, marker):
    retype(folder / "hw-grades" / "grades.csv", "1", _02_written="2.5")
    grade(folder)
    page = marker("Ben")
    for student in (1, 2):
        answer(page, student).get_by_role("checkbox").first.check()
        answer(page, student).get_by_role("checkbox").first.uncheck()
    assert mark(page, 1).input_value() == "2.5"
    mark(page, 1).clear()
    mark(page, 1).press_sequentially("33")
    assert "33 is refused" in answer(page, 1).get_by_role("alert").inner_text()
    answer(page, 1).get_by_label("Comment").fill("Good.")
    path = saved(page, folder)
    assert [edit["value"] for edit in edits_in(path)] == ["Good."]
    assert [row["02 written"] for row in grade(folder, path).values()][:2] == ["2.5", ""]


def test_a_marker_can_change_a_mark_that_they_saved(folder, marker):
    page = marker("Ann")
    mark(page, 1).fill("1")
    first = saved(page, folder)
    mark(page, 1).fill("2")
    grade(folder, saved(page, folder))
    assert grade(folder, first)["1"]["02 written"] == "2"


def test_two_markers_disagree_and_settle_it(folder, marker):
    ann, ben = marker("Ann"), marker("Ben")
    mark(ben, 1).fill("1")
    mark(ann, 1).fill("3")
    path = saved(ann, folder)
    assert [(edit["by"], edit["value"]) for edit in edits_in(path)] == [("Ann", "3")]
    grade(folder, path)

    ben.reload()  # His draft is older than Ann's mark, so it must not replace hers.
    assert answer(ben, 1).locator(".overtaken").is_visible()
    grade(folder, saved(ben, folder))
    feedback = words(folder, "feedback/1.html")
    assert "not marked yet" in feedback and "Ann gave" not in feedback

    ann.reload()
    assert "Ann gave 3, Ben gave 1" in answer(ann, 1).inner_text()
    answer(ann, 1).get_by_role("button", name="Keep 3").click()
    assert grade(folder, saved(ann, folder))["1"]["02 written"] == "3"


def test_one_mark_serves_a_group_and_a_member_can_be_marked_apart(folder, marker):
    page = marker("Ann")
    page.get_by_label("Mark for the group").fill("1")
    page.get_by_label("Comment for the group").fill("Return the positions.")
    mark(page, 3, "02 nearest").fill("2")
    rows = grade(folder, saved(page, folder))
    assert [row["02 nearest"] for row in rows.values()] == ["2", "1", "2", "0", "0"]
    assert "1 of 2 (marked by your instructor) Partly correct." in words(folder, "feedback/2.html")
    feedback = words(folder, "feedback/3.html")
    assert "Return the positions." in feedback and "Not correct" not in feedback
    assert "02 nearest: 2 of 4 solved it" in words(folder, "report.html")


def test_the_page_shows_code_text_and_pictures_and_can_be_narrowed(folder, marker):
    page = marker("Ann")
    in_text = answer(page, 4, "02 three_way_query")
    assert IN_TEXT in in_text.inner_text()
    assert in_text.locator("img").evaluate("picture => picture.naturalWidth") == 120
    page.get_by_label("Question").select_option("02 winners")
    page.get_by_label("Section").select_option("B")
    assert page.locator("section:visible").count() == 1
    assert "1 / 0" in answer(page, 4, "02 winners").locator(".notice:visible").inner_text()
    page.get_by_role("button", name="Give full marks").click()
    assert grade(folder, saved(page, folder))["4"]["02 winners"] == "2"


def test_only_whole_pictures_of_the_students_own_are_kept_while_there_is_room(graded):
    handout = cells_of(json.loads((graded / "hw" / "1" / L02).read_bytes()))
    demonstration = next(c.source for c in handout if "plots." in c.source and not c.tags)
    large = png() + bytes(ROOM_FOR_PICTURES // 2)
    pasted = {"a.png": {"image/png": base64.b64encode(png()).decode()}, "b": {"image/png": '">'}}
    cells = [
        drawing(demonstration, large),
        drawing("mine()", b"no picture"),
        drawing("mine()", large),
        drawing("mine()", large),
        {"cell_type": "markdown", "source": "See.", "attachments": pasted},
    ]
    assert [len(cell.pictures) for cell in cells_of({"cells": cells})] == [0, 0, 1, 0, 1]
    assert [cell.lacks_pictures for cell in cells_of({"cells": cells})] == [0, 0, 0, 1, 0]
