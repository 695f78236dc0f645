"""The sheet follows from all that grading has seen, in whatever order the commands ran."""

import ast
import math
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from classroom_tools import (
    L02,
    NEAREST,
    QUERY,
    filled,
    grade,
    knnlab,
    marks,
    read,
    retype,
    save,
    sheet,
    snapshot,
)
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from knnlab import cli
from knnlab.classroom.assigning.key import Key
from knnlab.classroom.prose import prose

FIXTURE = Path(__file__).with_name("format1")
SOURCES = ["sub.zip", "late", "blank"]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """A class with three batches of work, of which the first has been graded."""
    folder = tmp_path_factory.mktemp("class")
    roster = "id,name\n007,Sam Strong\nweak,Wil Weak\ngone,=1+1\nbad,Łukasz Broken\n"
    (folder / "r.csv").write_text(roster, encoding="utf-8")
    knnlab("assign", 2, "--out", folder / "hw", "--roster", folder / "r.csv", "--seed", "test")
    numbers = ast.literal_eval(Key.load(folder / "hw-key").numbers["007"]["02"]["bird_distances"])
    birds = f"bird_distances = {[math.dist(bird, numbers['query']) for bird in numbers['birds']]}"

    def hand_in(batch, student, name, date, **answers):
        place = folder / batch / f"{len(name)}-5 - {name} - {date}, 2026 900 AM" / L02
        return save(filled(folder / "hw" / student / L02, **answers), place)

    wrong = "def nearest(distances, k):\n    return sorted(distances)[:k]"
    first = {"bird_distances": birds, "nearest": NEAREST, "written": "Near is <b>`alike`</b>."}
    hand_in("sub", "007", "Sam Strong", "Sep 30", **first)
    hand_in("sub", "weak", "Wil Weak", "Sep 30", bird_distances=birds, nearest=wrong, written="Hm.")
    hand_in("sub", "bad", "Łukasz Broken", "Sep 30").write_text('{"cells": [')
    hand_in("sub", "007", "Eve", "Sep 30", bird_distances=birds, written="Mine.")
    hand_in("late", "weak", "Wil Weak", "Oct 2", nearest=NEAREST, written="Hm.")
    hand_in("late", "007", "Sam Strong", "Oct 2", three_way_query=QUERY, written="On reflection.")
    hand_in("blank", "007", "Sam Strong", "Oct 3")
    shutil.make_archive(folder / "sub", "zip", folder / "sub")
    grade(folder, folder / "sub.zip")
    return folder


def text(folder, page):
    return (folder / "hw-grades" / page).read_text(encoding="utf-8")


def test_marks_notes_and_feedback(graded):
    rows = sheet(graded / "hw-grades" / "grades.csv")
    assert {name: marks(row) for name, row in rows.items()} == {
        "007": "1 2 0 0 -",
        "bad": "0 0 0 0 0",
        "Eve_3": "1 0 0 0 -",
        "gone": "0 0 0 0 0",
        "weak": "0 0 0 0 -",
    }
    assert (rows["gone"]["name"], rows["gone"]["notes"]) == ("'=1+1", "Missing 02.")
    assert rows["Eve_3"]["notes"] == "Unclear: it may be 007."
    assert "is damaged" in rows["bad"]["notes"]
    assert "Those are the smallest distances" in text(graded, "feedback/weak.html")
    for page in ("feedback/007.html", "written.html"):
        assert "&lt;b&gt;<code>alike</code>" in text(graded, page)
        assert "<math" in text(graded, page) and "**" not in text(graded, page)


@pytest.mark.parametrize(
    "written",
    ["<script>x</script>", r"$\text{<script>x</script>}$", r"$\href{javascript:x}{y}$", "![](x)"],
)
def test_a_students_text_brings_no_markup_of_its_own(written):
    assert not any(part in prose(written) for part in ("<script", "href", "<img"))


def test_a_product_keeps_its_stars():
    for kept in ["(1+2)*(3+4)*(5+6)", "Cost $5, then 2*3*4 and $6", "a**2 + b**2"]:
        assert prose(kept) == f"<p>{kept}</p>\n"
    assert "\\" not in prose("$$2*3$$\n\n    a*b")
    assert prose("2*3*4 is *so*") == "<p>2*3*4 is <em>so</em></p>\n"


@settings(max_examples=3, phases=[Phase.generate])
@given(st.permutations([*SOURCES, "sub.zip"]))
def test_the_order_of_the_commands_does_not_matter(graded, tmp_path_factory, order):
    out = tmp_path_factory.mktemp("grades")
    for source in order:
        assert knnlab("grade", graded / source, "--key", graded / "hw-key", "--out", out) == 0
    rows = sheet(out / "grades.csv")
    assert [marks(rows[name]) for name in ("007", "weak")] == ["1 2 0 2 -", "0 2 0 0 -"]
    assert "is damaged" in rows["bad"]["notes"]
    first = graded / "first order.csv"
    if not first.exists():
        shutil.copy(out / "grades.csv", first)
    assert (out / "grades.csv").read_bytes() == first.read_bytes()


def test_a_changed_written_answer_is_marked_again(folder):
    path = folder / "hw-grades" / "grades.csv"
    for student in ("007", "weak"):
        retype(path, student, _02_written="2")
    old_copy = path.read_bytes()
    for _ in range(2):  # The second time, Excel has saved its old copy over the new sheet.
        path.write_bytes(old_copy)
        rows = grade(folder, folder / "late")
        assert (rows["007"]["02 written"], rows["weak"]["02 written"]) == ("", "2")
        assert "02 written has changed since it got 2." in rows["007"]["notes"]
    assert "alike" in text(folder, "written.html") and "On reflection" in text(
        folder, "written.html"
    )
    retype(path, "007", _02_written="2")
    assert grade(folder, folder / "sub.zip")["007"]["total"] == "7"


def test_what_is_typed_stays_as_a_german_excel_saves_it(folder):
    path = folder / "hw-grades" / "grades.csv"
    rows = sheet(path)
    rows["007"] |= {"student": "7", "02 written": "2,5", "comment": "Good!", "adjustment": "-0,5"}
    rows["weak"] |= {"02 nearest": "1", "notes": "See me."}
    lines = [path.read_text(encoding="utf-8-sig").splitlines()[0].replace(",", ";") + ";seat"]
    lines += [";".join([*row.values(), "A1"]) for row in reversed(rows.values())]
    path.write_text("\r\n".join(lines), encoding="utf-8", newline="")
    for _ in range(2):
        again = grade(folder, folder / "blank")
        assert (again["007"]["total"], again["weak"]["total"]) == ("5", "1")
        assert (again["007"]["seat"], again["weak"]["your notes"]) == ("A1", "See me.")
        assert "Good!" in text(folder, "feedback/007.html")
        path.unlink()
    grade(folder, folder / "blank")
    retype(path, "weak", _02_nearest="")
    assert grade(folder, folder / "blank")["weak"]["02 nearest"] == "0"


def test_an_unclear_row_is_given_to_a_student_and_taken_back(folder):
    path = folder / "hw-grades" / "grades.csv"
    retype(path, "Eve_3", _02_written="3")
    retype(path, "gone", other_names="Eve_3")
    rows = grade(folder, folder / "blank")
    assert marks(rows["gone"]) == "0 0 0 0 3"  # The distances were for another student's numbers.
    assert "Eve_3" not in rows and not (folder / "hw-grades/feedback/Eve_3.html").exists()
    retype(path, "gone", other_names="")
    assert marks(grade(folder, folder / "blank")["Eve_3"]) == "1 0 0 0 3"


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ({"_02_written": "02-May"}, "line 2, has '02-May' under '02 written"),
        ({"_02_written": "4"}, "from 0 to 3"),
        ({"adjustment": "ten"}, "Enter a number"),
        ({"due": "10/3/2026"}, "until 2026"),
        ({"total": "9"}, "not the sum of its marks"),
        ({"knnlab_sheet_3": "x"}, "last cell has changed"),
        ({"student": "weak"}, "mixes two students"),
    ],
)
def test_a_doubtful_sheet_is_left_alone(folder, capsys, cells, complaint):
    retype(folder / "hw-grades" / "grades.csv", "007", **cells)
    before = snapshot(folder)
    assert knnlab("grade", folder / "late", "--key", folder / "hw-key") == 1
    assert complaint in capsys.readouterr().err
    assert snapshot(folder) == before


@pytest.mark.skipif(os.name != "posix", reason="ulimit")
def test_few_open_files_and_an_old_terminal_are_enough(folder):
    shutil.rmtree(folder / "hw-grades")
    command = f"ulimit -n 100; '{sys.executable}' -m knnlab grade everything --jobs 8"
    for batch in ("sub", "late", "blank", "hw"):
        shutil.copytree(folder / batch, folder / "everything", dirs_exist_ok=True)
    done = subprocess.run(
        ["sh", "-ec", command],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Łukasz".encode() in done.stdout


@pytest.fixture
def format_1(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURE, tmp_path / "course"))
    with zipfile.ZipFile("in.zip", "w") as archive:
        for who in ("../../007", "Sam Lee_11_assignsubmission_file"):
            archive.write("handed_in.json", f"{who}/{L02}")
    return Path.cwd()


def test_a_sheet_of_format_1_opens_without_its_gradebook(format_1):
    """2.5 has been typed for the written answer."""
    for _ in range(2):
        assert marks(grade(format_1, "in.zip")["007"]) == "1 2 0 0 2.5"
    assert not list(format_1.parent.glob("007"))


@pytest.mark.parametrize("has_gradebook", [True, False])
def test_marks_of_format_1_all_arrive(format_1, has_gradebook):
    """The first release made these files. Sam Lee's 3 was typed after its last run."""
    shutil.copy("with_gradebook.csv", "hw-grades/grades.csv")
    if has_gradebook:
        with closing(sqlite3.connect("hw-grades/gradebook.db")) as book:
            book.executescript(Path("gradebook.sql").read_text(encoding="utf-8"))
    expected = {"007": "1 2 1 0 2.5", "eve": "0 0.5 0 0 -", "Sam Lee": "0 2 0 0 3"}
    Path("nothing").mkdir()
    Path("nothing/eve.pdf").touch()
    for source in ("nothing", "in.zip", "in.zip"):
        rows = grade(format_1, source)
        assert {name: marks(row) for name, row in rows.items()} == expected
        assert (rows["007"]["comment"], rows["007"]["your adjustment"]) == ("Good!", "see me")
        expected["Sam Lee"] = "1 2 0 0 3"  # on the numbers that are in the notebook

    notebook = read(Path("handed_in.json"))
    notebook["cells"][-1]["source"] = "A new thought."
    save(notebook, format_1 / "late" / "007" / L02)
    assert marks(grade(format_1, "late")["007"]) == "1 2 1 0 -"


def test_a_key_of_format_1_takes_a_new_student(format_1):
    Path("r.csv").write_text("id\n007\nnew\n")
    assert knnlab("assign", 2, "--out", "hw", "--roster", "r.csv") == 0
    save(filled(Path("hw/new", L02), nearest=NEAREST), Path("late/new", L02))
    rows = grade(format_1, "late")
    assert (marks(rows["new"]), marks(rows["007"])) == ("0 2 0 0 0", "1 2 0 0 2.5")


def test_two_files_without_a_name_are_two_rows(tmp_path):
    knnlab("assign", 2, "--out", tmp_path / "hw")
    for batch, answers in {"late1": {"nearest": NEAREST}, "late2": {}}.items():
        save(filled(tmp_path / "hw" / L02, **answers), tmp_path / batch / "homework.ipynb")
        rows = grade(tmp_path, tmp_path / batch)
    assert sorted(row["total"] for row in rows.values()) == ["0", "2"]
    assert {row["notes"] for row in rows.values()} == {"Unclear: it has no name on it."}


def test_without_the_extra_the_way_to_get_it_is_named(monkeypatch, capsys):
    monkeypatch.setattr(cli, "find_spec", lambda name: None)
    assert knnlab("grade", "anything") == 1
    assert "-m pip install" in capsys.readouterr().err
