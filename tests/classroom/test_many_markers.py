"""Several people mark at once, in copies that grow old. No mark is lost or silently replaced."""

import csv
import json
import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest
from classroom_tools import filled, grade, knnlab, retype, save, sheet
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading.edits import Edit, Standing, mark_place
from knnlab.classroom.grading.record import Record
from knnlab.classroom.grading.rows import make_rows

EXAMPLE = Path(__file__).parents[2] / "docs" / "homework.ipynb"
STUDENTS, COLUMN = ["ada", "bob"], "homework written"
students, people = st.sampled_from(STUDENTS), st.sampled_from(["ann", "ben"])
values = st.sampled_from(["1", "2", "3"])


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "r.csv").write_text("id,email\nada,a@example.org\nbob,b@example.org\n")
    knnlab("assign", EXAMPLE, "--out", folder / "hw", "--roster", folder / "r.csv")
    for student in STUDENTS:
        notebook = filled(folder / "hw" / student / "homework.ipynb", written="Because.")
        save(notebook, folder / "in" / student / "homework.ipynb")
    grade(folder, folder / "in", "--export", "moodle")
    return folder


def exported(folder):
    text = (folder / "hw-grades/moodle.csv").read_text()
    return {student for student in STUDENTS if f"{student[0]}@example.org" in text}


class Markers(RuleBasedStateMachine):
    """The model: each student has a set of marks. A new one removes those its author saw."""

    def __init__(self, graded):
        super().__init__()
        self.folder = Path(shutil.copytree(graded, Path(tempfile.mkdtemp()) / "class"))
        self.main = self.folder / "hw-grades/grades.csv"
        self.marks = {student: set() for student in STUDENTS}
        self.saw, self.pages, self.handed_in = {}, {}, []
        self.serial = count()
        for person in ("ann", "ben"):
            self.copies_the_sheet(person)
            self.opens_the_page(person)

    def teardown(self):
        shutil.rmtree(self.folder.parent)

    def now(self):
        return {student: set(marks) for student, marks in self.marks.items()}

    def shown(self, marks):
        return " or ".join(sorted({value for _, value in marks}, reverse=True))

    @rule(person=people)
    def copies_the_sheet(self, person):
        shutil.copy(self.main, self.folder / f"{person}.csv")
        self.saw[person] = self.now(), set()

    @rule(person=people)
    def opens_the_page(self, person):
        key = Key.load(self.folder / "hw-key")
        rows = make_rows(key, Record(self.folder / "hw-grades", key))
        self.pages[person] = self.now(), {row.student: row.entries[COLUMN] for row in rows}

    @rule(person=people, student=students, value=values)
    def types_in_their_copy(self, person, student, value):
        saw, typed = self.saw[person]
        if student in typed or value == self.shown(saw[student]):
            return  # Typing over one's own mark has tests of its own, below.
        typed.add(student)
        retype(self.folder / f"{person}.csv", student, homework_written=value)
        mark = (person, frozenset(saw[student])), value
        self.marks[student] = self.marks[student] - saw[student] | {mark}
        self.hand_in(self.folder / f"{person}.csv")

    @rule(person=people, student=students, value=values)
    def marks_on_their_page(self, person, student, value):
        saw, entries = self.pages[person]
        entry, name = entries[student], f"page {next(self.serial)}"
        edit = {"id": name, "place": mark_place(entry.answer), "value": value, "by": person}
        content = {"knnlab marks": Key.load(self.folder / "hw-key").id}
        content["edits"] = [edit | {"saw": entry.marks.ids}]
        (self.folder / "marks.json").write_text(json.dumps(content))
        self.marks[student] = self.marks[student] - saw[student] | {(name, value)}
        self.hand_in(self.folder / "marks.json")

    @rule(data=st.data())
    def an_old_file_comes_again(self, data):
        if self.handed_in:
            path, content = data.draw(st.sampled_from(self.handed_in))
            newest = path.read_bytes()
            path.write_bytes(content)
            self.hand_in(path)
            path.write_bytes(newest)

    def hand_in(self, path):
        self.handed_in.append((path, path.read_bytes()))
        rows = grade(self.folder, path)
        for student, marks in self.marks.items():
            assert rows[student][COLUMN] == self.shown(marks)
            assert (student in exported(self.folder)) == (len({v for _, v in marks}) == 1)


def test_marks_follow_the_model(graded):
    limits = settings(max_examples=12, stateful_step_count=12)
    run_state_machine_as_test(lambda: Markers(graded), settings=limits)


def test_a_mark_that_is_put_back_in_an_open_sheet_does_not_count(folder):
    path = folder / "hw-grades/grades.csv"
    open_in_excel = path.read_bytes()
    retype(path, "ada", homework_written="2")
    grade(folder)
    path.write_bytes(open_in_excel)
    retype(path, "bob", homework_written="2")
    rows = grade(folder)
    assert (rows["ada"][COLUMN], rows["bob"][COLUMN]) == ("2 or none", "2")
    assert "grades.csv gave 2, grades.csv gave none" in rows["ada"]["notes"]
    assert exported(folder) == {"bob"}
    retype(path, "ada", homework_written="")
    assert (grade(folder)["ada"][COLUMN], sheet(path)["ada"]["notes"]) == ("", "")


def test_an_older_copy_or_a_deleted_column_erases_nothing(folder, capsys):
    path = folder / "hw-grades/grades.csv"
    older = path.read_bytes()
    retype(path, "ada", homework_written="2", adjustment="-1", comment="Good.")
    expected = grade(folder)
    path.write_bytes(older)
    assert grade(folder) == expected
    assert "is an older copy" in capsys.readouterr().out

    with path.open(encoding="utf-8-sig", newline="") as file:
        table = [[row[0], row[-1]] for row in csv.reader(file)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)
    assert grade(folder) == expected


def test_two_comments_both_reach_the_student(folder):
    for person in ("ann", "ben"):
        copy = shutil.copy(folder / "hw-grades/grades.csv", folder / f"{person}.csv")
        retype(copy, "ada", homework_written="2", comment=f"From {person}.")
    grade(folder, folder / "ann.csv", folder / "ben.csv")
    page = (folder / "hw-grades/feedback/ada.html").read_text(encoding="utf-8")
    assert "From ann." in page and "From ben." in page and exported(folder) == {"ada"}


def test_one_mark_for_different_lines_leaves_the_lines_open():
    amy, ben = (
        Edit("1", "here", "3", "Amy", ticks=["a"]),
        Edit("2", "here", "3", "Ben", ticks=["b"]),
    )
    assert Standing([amy]).ticks == ["a"]
    assert (Standing([amy, ben]).value, Standing([amy, ben]).ticks) == ("3", None)
