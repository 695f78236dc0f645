"""The files that platforms import hold no unfinished total, and no zero on a guess."""

import csv
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from classroom_tools import L02, NEAREST, filled, grade, knnlab, retype, save

from knnlab.classroom.grading.feedback_zips import as_notebook
from knnlab.classroom.prose import prose

ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Username,OrgDefinedId,Email
"Li, Ada",1,007,al,A,ada_li,#71,ada@example.org
"Li, Bo",2,008,bl,A,bo_li,#72,bo@example.org
"Wu, Cy",3,009,cw,B,cy,#73,cy@example.org
"Wu, Di",4,010,dw,B,di,#74,di@example.org
"""


def assign(folder, roster, *lessons):
    (folder / "r.csv").write_text(roster, encoding="utf-8")
    assert knnlab("assign", *lessons, "--out", folder / "hw", "--roster", folder / "r.csv") == 0


def exported(folder, platform):
    text = (folder / "hw-grades" / f"{platform}.csv").read_text(encoding="utf-8")
    return ["|".join(row) for row in csv.reader(text.splitlines())]


def zipped(folder, platform):
    with zipfile.ZipFile(folder / "hw-grades" / f"{platform}-feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Ada and Bo wait for a mark, Cy is finished, and Di has handed in nothing."""
    folder = tmp_path_factory.mktemp("class")
    assign(folder, ROSTER, 2)
    for student, name, written in [
        ("1", "liada_1_70_hw", "Ten birds give a steadier vote."),
        ("2", "libo_2_71_hw", "It depends."),
        ("3", "wucy_LATE_3_72_my_hw", ""),
    ]:
        notebook = filled(folder / "hw" / student / L02, nearest=NEAREST, written=written)
        save(notebook, folder / "in" / f"{name}.ipynb")
    grade(folder, folder / "in")
    return folder


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["canvas"], "Student|ID|SIS User ID|SIS Login ID|Section|hw / Li, Ada|1|007|al|A|3.5"),
        (["moodle"], "ID number|Email address|hw / 1|ada@example.org|3.5"),
        (["blackboard", "--column", "H [Pts: 9]"], "Username|H [Pts: 9] / ada_li|3.5"),
        (
            ["brightspace"],
            "OrgDefinedId|Username|hw Points Grade|End-of-Line Indicator / #71|ada_li|3.5|#",
        ),
    ],
)
def test_exports_hold_only_finished_totals(folder, capsys, options, expected):
    grade(folder, "--export", *options)
    retype(folder / "hw-grades" / "grades.csv", "1", _02_written="2", adjustment="-0.5")
    grade(folder)
    lines = exported(folder, options[0])
    assert " / ".join(lines[:2]) == expected
    assert len(lines) == 4
    assert "since an answer is not marked yet: 2\n" in capsys.readouterr().out


def test_nobody_gets_a_zero_while_a_file_has_no_owner(folder, capsys):
    save(filled(folder / "hw" / "2" / L02), folder / "more" / "dee.ipynb")
    grade(folder, folder / "more", "--export", "moodle")
    assert exported(folder, "moodle")[1:] == ["3|cy@example.org|2"]
    assert "without an owner (dee): 4\n" in capsys.readouterr().out
    retype(folder / "hw-grades" / "grades.csv", "3", other_names="dee")
    grade(folder)
    assert exported(folder, "moodle")[-1] == "4|di@example.org|0"


def test_one_missing_lesson_holds_a_student_back_too(tmp_path):
    assign(tmp_path, "id\nada\n", 0, 2)
    save(filled(tmp_path / "hw" / "ada" / L02), tmp_path / "in" / "ada.ipynb")
    (tmp_path / "in" / "stranger.ipynb").write_text("damaged")
    grade(tmp_path, tmp_path / "in", "--export", "moodle")
    assert exported(tmp_path, "moodle") == ["ID number|hw"]


def test_moodle_gets_no_column_with_a_blank(tmp_path, capsys):
    roster = "Vorname,Nachname,ID-Nummer,E-Mail-Adresse\nA,Li,1,a@x.org\nB,Li,,b@x.org\n"
    assign(tmp_path, roster, 2)
    grade(tmp_path, "--export", "moodle")
    assert exported(tmp_path, "moodle") == ["Email address|hw", "a@x.org|0", "b@x.org|0"]

    assign(tmp_path, roster + "C,Li,3,\n", 2)
    assert knnlab("grade", "--key", tmp_path / "hw-key", "--export", "moodle") == 1
    assert "Email address is blank for 3." in capsys.readouterr().err
    grade(tmp_path)
    assert not (tmp_path / "hw-grades" / "moodle.csv").exists()


def test_canvas_gets_a_notebook_under_the_submitted_name(folder, capsys):
    grade(folder, "--export", "canvas")
    ((name, text),) = zipped(folder, "canvas").items()
    assert name == "wucy_LATE_3_72_my_hw.ipynb"
    notebook = nbformat.reads(text, 4)
    nbformat.validate(notebook)
    assert "Wu, Cy" in notebook.cells[0].source and "font" not in notebook.cells[0].source
    assert "no file of theirs to attach it to: 4\n" in capsys.readouterr().out


def test_moodle_gets_the_page_in_the_submitted_folder(folder):
    home = "Di Wu_504_assignsubmission_file"
    save(filled(folder / "hw" / "4" / L02), folder / "more" / home / L02)
    grade(folder, folder / "more", "--export", "moodle")
    page = (folder / "hw-grades" / "feedback" / "4.html").read_text(encoding="utf-8")
    assert zipped(folder, "moodle") == {f"{home}/feedback.html": page}


def test_markdown_cannot_change_the_feedback():
    text = "a = $1\n\n    # not a *heading* $2"
    (cell,) = nbformat.reads(as_notebook(f"<title>T</title>\n<pre>{text}</pre>"), 4).cells
    assert "\n" not in cell.source and "$" not in cell.source
    assert BeautifulSoup(cell.source, "html.parser").text == text


def test_a_formula_keeps_its_meaning_in_the_notebook():
    (cell,) = nbformat.reads(as_notebook(prose(r"$\frac{1}{2} < \sqrt{x^2}$")), 4).cells
    assert "(1)/(2)&lt;√(x<sup>2</sup>)" in cell.source
