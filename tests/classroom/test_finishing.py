"""Late work, marking in the browser, the report, and the files that platforms import."""

import shutil

import pytest
from bs4 import BeautifulSoup
from classroom_tools import L02, NEAREST, filled, grade, knnlab, retype, save
from lab import NoBrowser, running_browser

from knnlab.classroom.assigning.key import Key

ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Username,OrgDefinedId,Email
"Li, Ada",1,007,al,A,ada_li,#71,ada@example.org
"Li, Bo",2,008,bl,A,bo_li,#72,bo@example.org
"Wu, Cy",3,009,cw,B,cy,#73,cy@example.org
"Wu, Di",4,010,dw,B,di,#74,di@example.org
"Wu, Ed",5,011,ew,B,ed,#75,ed@example.org
"""
DISTANCES = "def nearest(distances, k):\n    return sorted(distances)[:k]"
SHARED = "Three birds are close to the star, but ten of them give a steadier vote."


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "r.csv").write_text(ROSTER)
    knnlab("assign", 2, "--out", folder / "hw", "--roster", folder / "r.csv")
    model = Key.load(folder / "hw-key").items["02 written"].rubric[0]
    for student, name, nearest, written in [
        ("1", "hw_ada_li_attempt_2026-10-01-17-00-30_a", NEAREST, SHARED),
        ("1", "hw_ada_li_attempt_2026-10-05-10-00-00_a", NEAREST, SHARED),
        ("2", "hw_bo_li_attempt_2026-10-02-19-30-00_a", DISTANCES, SHARED.replace("but", "and")),
        ("3", "wucy_LATE_3_77_a", DISTANCES, f"I think so. {model}"),
        ("4", "wudi_4_78_a", "def nearest(distances, k):\n    return 1 / 0", ""),
    ]:
        notebook = filled(folder / "hw" / student / L02, nearest=nearest, written=written)
        save(notebook, folder / "in" / f"{name}.ipynb")
    grade(folder, folder / "in", "--due", "2026-10-01 17:00")
    return folder


@pytest.fixture
def folder(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "class")


def test_late_work_goes_by_the_platform_and_the_deadline_is_remembered(folder):
    assert [row["late"] for row in grade(folder).values()] == ["", "1 d 2 h 30 min", "yes", "", ""]
    assert grade(folder, "--due", "2026-10-02")["2"]["late"] == ""
    assert knnlab("grade", "--key", folder / "hw-key", "--due", "1/10/2026") == 1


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


def test_marking_in_the_browser_needs_no_copying(folder):
    try:
        with running_browser() as browser:
            page = browser.new_context().new_page()
            page.goto((folder / "hw-grades" / "written.html").as_uri())
            for key in ("1", "3", "Enter", "0", "Enter"):
                page.keyboard.press(key)
            page.get_by_label("Comment").last.fill("Your *own* words, please.")
            page.get_by_label("Mark").last.fill("0.5")
            # Chromium stores a moment later, and a reload in that moment may come first.
            (other := page.context.new_page()).goto(page.url)
            other.wait_for_function("Object.values(localStorage).join().includes('\"score\":0.5')")
            page.reload()
            assert page.get_by_role("status").inner_text() == "3 of 3 marked."
            with page.expect_download() as download:
                page.get_by_role("button").click()
            download.value.save_as(folder / "marks.json")
    except NoBrowser as reason:
        pytest.skip(str(reason))
    rows = grade(folder, folder / "marks.json")
    assert [row["02 written"] for row in rows.values()] == ["2", "0", "0.5", "0", "0"]
    assert b"<em>own</em>" in (folder / "hw-grades" / "feedback" / "3.html").read_bytes()
    retype(folder / "hw-grades" / "grades.csv", "1", _02_written="3")
    assert grade(folder, folder / "marks.json")["1"]["02 written"] == "3"  # The later mark wins.
