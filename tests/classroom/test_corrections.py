"""An instructor edits the notebook, and runs `assign` and `grade` again."""

import ast
import shutil
from pathlib import Path

import pytest
from classroom_tools import filled, grade, knnlab, marks, read, retype, save, sheet, snapshot

from knnlab.classroom.assigning.key import Key

EXAMPLE = Path(__file__).parents[2] / "docs" / "homework.ipynb"
FORMAT_2 = Path(__file__).with_name("format2")
RIGHT, WRONG = "max(values) - min(values)", "max(values) + min(values)"


def edited(path, old, new):
    notebook = read(path)
    assert any(old in "".join(cell["source"]) for cell in notebook["cells"])
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace(old, new)
    save(notebook, path)


def assign():
    return knnlab("assign", "homework.ipynb", "--out", "hw", "--roster", "r.csv")


def hand_in(student, formula, handout=None):
    key = Key.load(Path("hw-key"))
    area, rent = ast.literal_eval(key.numbers[student]["homework"]["apartment_distance"]).values()
    notebook = filled(
        handout or Path("hw", student, "homework.ipynb"),
        spread=f"def spread(values):\n    return {formula}",
        apartment_distance=f"apartment_distance = {area / 80 + rent / 1200}",
        written=f"So says {student}.",
    )
    save(notebook, Path("in", student, "homework.ipynb"))


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The solution of `spread` is wrong."""
    monkeypatch.chdir(tmp_path)
    Path("r.csv").write_text("id\nada\nbob\ncy\n")
    edited(Path(shutil.copy(EXAMPLE, "homework.ipynb")), RIGHT, WRONG)
    assert assign() == 0
    return tmp_path


def test_a_wrong_solution_is_corrected(course, capsys):
    hand_in("ada", RIGHT)
    hand_in("bob", WRONG)
    old_handout = shutil.copy("hw/cy/homework.ipynb", "cy.ipynb")
    assert [marks(row) for row in grade(course, "in").values()] == ["0 1 -", "2 1 -", "0 0 0"]
    retype(course / "hw-grades/grades.csv", "ada", homework_written="2.5")
    numbers = Key.load(course / "hw-key").numbers

    edited(Path("homework.ipynb"), WRONG, RIGHT)
    edited(Path("homework.ipynb"), "(3 points)", "Be brief. (4 points)")
    for _ in range(2):
        assert assign() == 0
    key = Key.load(course / "hw-key")
    assert (key.numbers, len(key.earlier)) == (numbers, 1)
    assert [path.name for path in Path("hw/cy").iterdir()] == ["homework.ipynb"]
    assert "Be brief" in Path("hw/cy/homework.ipynb").read_text(encoding="utf-8")

    capsys.readouterr()
    assert [marks(row) for row in grade(course).values()] == ["2 1 2.5", "2 1 -", "0 0 0"]
    assert "changed: 1\n  ada, homework spread: 0 to 2\n" in capsys.readouterr().out

    hand_in("cy", WRONG, Path(old_handout))  # Its `check` called that correct.
    assert marks(grade(course, "in")["cy"]) == "2 1 -"
    assert "So says cy.</p>" in Path("hw-grades/feedback/cy.html").read_text(encoding="utf-8")


def test_a_question_keeps_its_marks_when_another_is_put_before_it(course):
    hand_in("ada", RIGHT)
    grade(course, "in")
    retype(course / "hw-grades/grades.csv", "ada", homework_written="2")
    notebook = read(Path("homework.ipynb"))
    new = [{"cell_type": "markdown", "metadata": {}, "source": s} for s in ("Who?", "Rubric\n- I.")]
    notebook["cells"][1:1] = [cell | {"id": f"new{n}"} for n, cell in enumerate(new)]
    save(notebook, Path("homework.ipynb"))
    assert assign() == 0
    row = grade(course)["ada"]
    assert (row["homework written"], row["homework written2"]) == ("2", "0")


def with_new_cell_ids(path):
    notebook = read(path)
    for cell in notebook["cells"]:
        cell["id"] += "x"
    save(notebook, path)


def add_questions(path, *texts):
    notebook = read(path)
    for number, text in enumerate(texts):
        for name, source in [("question", text), ("rubric", f"Rubric\n- Says {number}.")]:
            cell = {"cell_type": "markdown", "metadata": {}, "source": source}
            notebook["cells"].append(cell | {"id": f"{name}{number}"})
    save(notebook, path)


def test_a_question_that_is_typed_again_in_a_new_cell_keeps_its_marks(course, capsys):
    hand_in("ada", RIGHT)
    grade(course, "in")
    retype(course / "hw-grades/grades.csv", "ada", homework_written="2")
    for old, new in [("(3 points)", "Be brief. (4 points)"), ("Be brief.", "Be clear.")]:
        edited(Path("homework.ipynb"), old, new)
        with_new_cell_ids(Path("homework.ipynb"))
        assert assign() == 0
        assert grade(course)["ada"]["homework written"] == "2"
    assert "written was worth 3 points, and is now worth 4." in capsys.readouterr().out


def test_two_questions_with_the_same_words_keep_their_own_names(course):
    add_questions(Path("homework.ipynb"), "Explain.", "Explain.")
    for _ in range(2):
        assert assign() == 0
        key = Key.load(course / "hw-key")
        names = [item.name for item in key.items.values() if not item.exercise]
        assert (names, len(key.earlier)) == (["written", "written2", "written3"], 1)


def test_a_correction_that_leaves_open_whose_marks_are_whose_is_refused(course, capsys):
    edited(Path("homework.ipynb"), "(3 points)", "Be brief. (3 points)")
    add_questions(Path("homework.ipynb"), "Explain.")
    with_new_cell_ids(Path("homework.ipynb"))
    before = snapshot(course)
    assert assign() == 1
    assert "Change the words first" in capsys.readouterr().err
    assert snapshot(course) == before


def test_an_answer_is_not_offered_for_the_next_question(course):
    add_questions(Path("homework.ipynb"), "First?", "Second?")
    assert assign() == 0
    notebook = read(Path("hw/ada/homework.ipynb"))
    next(cell for cell in notebook["cells"] if cell["id"] == "written2-box")["source"] = "Since."
    save(notebook, Path("in/ada/homework.ipynb"))
    grade(course, "in")
    assert "text or pictures nearby" not in Path("hw-grades/written.html").read_text("utf-8")


def test_an_adjustment_goes_with_the_row_that_is_claimed(course):
    hand_in("ada", WRONG)
    Path("in/ada").rename("in/eve")
    path = course / "hw-grades/grades.csv"
    assert marks(grade(course, "in")["eve"]) == "2 1 -"
    retype(path, "eve", adjustment="-1")
    grade(course)
    retype(path, "ada", other_names="eve")
    rows = grade(course)
    assert (rows["ada"]["total"], "eve" in rows) == ("2", False)
    retype(path, "ada", adjustment="-2")
    assert grade(course)["ada"]["total"] == "1"


@pytest.mark.parametrize("words", ["return ...", "This is an assignment"])
def test_a_handout_that_someone_edited_is_not_overwritten(course, words):
    edited(Path("hw/ada/homework.ipynb"), words, f"{words} 1")
    before = Path("hw/ada/homework.ipynb").read_bytes()
    edited(Path("homework.ipynb"), WRONG, RIGHT)
    assert assign() == 0
    assert Path("hw/ada/homework.ipynb").read_bytes() == before
    assert {path.stem for path in Path("hw/ada").iterdir()} == {"homework", "homework_v2"}


def test_an_answer_cannot_be_renamed(course, capsys):
    edited(Path("homework.ipynb"), "apartment_distance", "gap")
    before = snapshot(course)
    assert assign() == 1
    assert "Keep the old name" in capsys.readouterr().err
    assert snapshot(course) == before


def test_one_student_gets_an_extension_and_another_a_penalty(course):
    for student in ("ada", "bob"):
        hand_in(student, WRONG)
    path = course / "hw-grades/grades.csv"
    assert all(grade(course, "in", "--due", "2020-01-01")[name]["late"] for name in ("ada", "bob"))
    retype(path, "ada", late="2099-01-01")
    retype(path, "bob", adjustment="-10,0%", late="excused")
    for _ in range(2):
        rows = grade(course)
        assert (rows["ada"]["due"], rows["ada"]["late"]) == ("until 2099-01-01", "")
        assert [rows["bob"][name] for name in ("adjustment", "total", "late")] == [
            *("-10%", "2.7", "excused")
        ]


@pytest.mark.parametrize("corrects_first", [False, True])
def test_everything_of_format_2_arrives(tmp_path, monkeypatch, corrects_first):
    """Release 0.2.0 made these files. Cy's 1.5 was typed after its last run."""
    monkeypatch.chdir(shutil.copytree(FORMAT_2, tmp_path / "course"))
    old_sheet = Path("hw-grades/grades.csv").read_bytes()
    if corrects_first:
        edited(Path(shutil.copy("source.json", "homework.ipynb")), "(3 points)", "Now. (3 points)")
        assert assign() == 0
    assert [marks(row) for row in grade(Path.cwd()).values()] == ["2 0 2", "1 0 -", "0 0 1.5"]

    retype(Path("hw-grades/grades.csv"), "bob", adjustment="-1")
    grade(Path.cwd(), "marks-waiting.json", "marks-taken.json")
    Path("hw-grades/grades.csv").write_bytes(old_sheet)
    rows = grade(Path.cwd())
    assert [marks(row) for row in rows.values()] == ["2 0 2", "1 0 0", "0 0 1.5"]
    assert (rows["bob"]["adjustment"], rows["bob"]["comment"]) == ("-1", "See me.")
    assert "Say why." in Path("hw-grades/feedback/ada.html").read_text(encoding="utf-8")
    assert Path("hw-grades/moodle.csv").read_text().count("@example.org") == 3

    right = f"def spread(values):\n    return {RIGHT}"
    save(filled(Path("handout_bob.json"), spread=right), Path("late/bob/homework.ipynb"))
    grade(Path.cwd(), "late")
    assert "is correct, but keeps" in sheet(Path("hw-grades/grades.csv"))["bob"]["notes"]
