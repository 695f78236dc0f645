"""What students get, what the instructor keeps, and what assigning again may do."""

import ast
import base64
import json
import re
import zlib

import nbformat
import openpyxl
import pytest
from classroom_tools import knnlab, read, snapshot
from lesson_tools import NUMBERS, each_lesson, in_notebook

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.assigning.roster import read_roster
from knnlab.exercises.checker import Calculation
from knnlab.jupyter.lessons import find_lesson

LESSON = "02_neighbors_and_votes.ipynb"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "class.csv").write_text("id\nada\nbob\ncy\n")
    assert knnlab("assign", *NUMBERS, "--out", folder / "hw", "--roster", folder / "class.csv") == 0
    return folder


@each_lesson
def test_handout_keeps_explorers_and_checks_but_no_answers(course, number):
    key = Key.load(course / "hw-key")
    lesson = key.lessons[NUMBERS.index(number)]
    path = course / "hw" / "ada" / find_lesson(number).name
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "explorers." in text
    assert f"worth {lesson.points} point" in text
    for name, task in in_notebook(number).items():
        assert f"ex.{name}.check({task.name})" in text and f"ex.{name}.hint()" in text
        assert key.items[f"{number} {task.name}"].points == task.points
    assert not re.search(r"\w\.solution\(|show_source\(|model answer|\.ipynb\)", text)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    answers = (course / "hw-key" / "answers.md").read_text(encoding="utf-8")
    assert lesson.items[-1].rubric or number == "00"
    for point in lesson.items[-1].rubric:
        assert point in answers and point not in text
    seeds = [key.seed, *(key.draw("inputs", number, item.name) for item in lesson.exercises)]
    assert not any(str(seed) in path.read_text(encoding="utf-8") for seed in seeds)


@each_lesson
def test_students_see_their_own_numbers_and_are_graded_on_them(course, number):
    key = Key.load(course / "hw-key")
    lesson = key.lessons[NUMBERS.index(number)]
    cells = read(course / "hw" / "bob" / find_lesson(number).name)["cells"]
    (packed,) = re.findall(r'Assignment\("(.+)"\)', "".join(cell["source"] for cell in cells))
    (version,) = json.loads(zlib.decompress(base64.b64decode(packed)))["versions"]
    shown = {lesson.item(name).exercise: ast.literal_eval(text) for name, text in version.items()}
    calculations = in_notebook(number, Calculation)
    varied = {name: task for name, task in calculations.items() if task.vary}
    assert shown.keys() == varied.keys()
    for name, task in varied.items():
        drawn = task.varied(key.draw("bob", number, name))
        graded = lesson.task(key.items[f"{number} {task.name}"], key.numbers_of("bob", lesson))
        assert graded.given == shown[name]
        assert graded.ask() == drawn.ask()
        assert graded.check(drawn.right(**drawn.given))


def test_only_notebooks_are_posted(course):
    assert {path.suffix for path in snapshot(course / "hw")} == {".ipynb"}


def test_the_seed_is_random_unless_given(tmp_path):
    (tmp_path / "r.csv").write_text("id\nada\nbob\n")
    keys = []
    for name, seed in {"a": [], "b": [], "c": ["--seed", "s"], "d": ["--seed", "s"]}.items():
        knnlab("assign", 2, "--out", tmp_path / name, "--roster", tmp_path / "r.csv", *seed)
        keys.append(Key.load(tmp_path / f"{name}-key"))
    assert keys[0].numbers != keys[1].numbers
    assert keys[2].numbers == keys[3].numbers
    assert keys[2].numbers["ada"] != keys[2].numbers["bob"]


def test_assigning_again_only_adds_students(tmp_path, capsys):
    roster, out = tmp_path / "r.csv", tmp_path / "hw"
    roster.write_text("id\n007\nada\n")
    knnlab("assign", 2, "--out", out, "--roster", roster)
    (out / "ada" / LESSON).write_text("edited by the instructor")
    before, numbers = snapshot(out), Key.load(tmp_path / "hw-key").numbers

    roster.write_text("id\nlate\n007\n")
    assert knnlab("assign", "02", "--out", out, "--roster", roster) == 0
    assert snapshot(out).items() > before.items()
    assert (out / "late" / LESSON).exists()
    assert numbers.items() < Key.load(tmp_path / "hw-key").numbers.items()

    roster.write_text("id\n7\n")
    before = snapshot(tmp_path)
    for change, complaint in [
        (["00"], "of the lessons 02"),
        (["--seed", "other"], "another seed"),
        (["--roster", roster], "'7' where it had '007'"),
        (["--key", tmp_path / "new"], "already holds other files"),
        (["--key", out / "key"], "one inside the other"),
    ]:
        assert knnlab("assign", "--out", out, 2, *change) == 1
        assert complaint in capsys.readouterr().err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Zoë Bond\nNA,Na Li\n",
        "\ufeffStudent ID;First name;Last name\r\n 007 ;Zoë;Bond\r\n;;\r\nNA;Na;Li\r\n",
        'Class list, spring\n\nName\tID\n"Zoë Bond"\t007\nNa Li\tNA',
        "Student,ID,Section\n    Points Possible,,\nZoë Bond,007,1\nNa Li,NA,2\n",
        "Student,ID,SIS User ID,Section,hw (1)\n,,,,Manual Posting\n    Points Possible,,,,5\n"
        'Zoë Bond,007,,1,\nNa Li,NA,,2,\n"Student, Test",9,,1,\n',
        "First name,Last name,ID number,Email address,x,x\nZoë,Bond,007,z,,\nNa,Li,,NA,,\n",
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Bond"\t"Zoë"\t"z"\t"007"\n'
        '"Li"\t"Na"\t"NA"\t""\n'.encode("utf-16"),
        "OrgDefinedId,Last Name,First Name\n#007,Bond,Zoë\n#NA,Li,Na\n",
        "Name,SID,Email\nZoë Bond,007,z\nNa Li,,NA\n",
    ],
)
def test_rosters_as_people_save_them(tmp_path, text):
    (tmp_path / "r.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    found = [(student.id, student.name) for student in read_roster(tmp_path / "r.csv")]
    assert found == [("007", "Zoë Bond"), ("NA", "Na Li")]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"ada\nbob\n", "no column with a heading"),
        (b"id,name\nada,A\nADA,B\n", "line 3, repeats"),
        (b"id,name\nada,A\n,B\n", "line 3, has no ID"),
        (b"id,name\n1.23E+11,A\n", "rounded the ID"),
        (b"id,name\n1,Zo\xeb\n", "CSV UTF-8"),
        (b"id,name\n1,Bond, James\n2,Li\n", "line 2, has a value in a column without"),
        (b"id,name\n", "lists 0 students"),
    ],
)
def test_bad_rosters_are_explained(tmp_path, content, complaint):
    (tmp_path / "r.csv").write_bytes(content)
    with pytest.raises(ValueError, match=complaint):
        read_roster(tmp_path / "r.csv")


def test_a_roster_in_excel_keeps_its_ids(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Class list"], [], ["ID", "Name"], ["007", "Zoë"], [20260001, "Na"]):
        book.active.append(row)
    book.save(tmp_path / "r.xlsx")
    assert [student.id for student in read_roster(tmp_path / "r.xlsx")] == ["007", "20260001"]


def test_a_student_whose_blank_id_is_filled_in_later_stays_one_student(tmp_path):
    for first_id in ("", "41"):
        (tmp_path / "r.csv").write_text(f"id,email\n{first_id},a@example.org\n42,b@example.org\n")
        knnlab("assign", 0, "--out", tmp_path / "hw", "--roster", tmp_path / "r.csv")
    assert {path.name for path in (tmp_path / "hw").iterdir()} == {"a@example.org", "42"}


def test_a_roster_pasted_with_its_markdown_fence_gains_no_student(tmp_path):
    (tmp_path / "r.csv").write_text("```csv\nid,name\nada,Ada\nbo,Bo\n```\n")
    assert [student.id for student in read_roster(tmp_path / "r.csv")] == ["ada", "bo"]


def test_an_id_is_never_a_path(tmp_path):
    (tmp_path / "r.csv").write_text("id\n../up\na/b\na_b\n..\n")
    knnlab("assign", 0, "--out", tmp_path / "hw", "--roster", tmp_path / "r.csv")
    assert len(list(tmp_path.glob("hw/*/*.ipynb"))) == 4
    assert {path.name for path in tmp_path.iterdir()} == {"r.csv", "hw", "hw-key"}
