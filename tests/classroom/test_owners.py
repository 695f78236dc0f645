"""A paper is never given to a student on a guess."""

import json
import zipfile
from functools import cache
from pathlib import PurePosixPath

import pytest
from classroom_tools import L02
from hypothesis import given
from hypothesis import strategies as st

from knnlab.classroom.assigning.handout import handout
from knnlab.classroom.assigning.key import Key
from knnlab.classroom.assigning.preparing import prepare_lesson
from knnlab.classroom.assigning.roster import Student, read_roster
from knnlab.classroom.grading import submissions
from knnlab.classroom.grading.labels import labeled
from knnlab.classroom.grading.owners import Owners
from knnlab.classroom.grading.papers import Paper
from knnlab.jupyter.lessons import find_lesson

CLASS = [
    Student("zb1", "Zoë Bond", ["12345", "zoe@example.org"]),
    Student("ada", "Ada Li"),
    Student("li", "Al Li Wu"),
    Student("zhangwei", "Wei Zhang", ["7"]),
    Student("zhangwei2", "Wei Zhang", ["8"]),
    Student("ada_li", "Sam Lee"),
]
DATE = "attempt_2026-10-01-10-00-00"


@cache
def lesson(number=2):
    return prepare_lesson(find_lesson(number))


def papers(paths, made_for="", texts=None):
    found = [Paper(path, lesson="02", made_for=made_for) for path in paths]
    return labeled(found, texts or {}, "in", Key("hw", "seed", [lesson()]))


def rows(found, students=()):
    owners = Owners(found, Key("hw", "seed", [lesson()], list(students)))
    return [owners.row(paper.label) for paper in found]


@pytest.mark.parametrize(
    "path",
    [
        f"zb1/{L02}",
        f"spring/ZB1/work/{L02}",
        f"zb1_{L02}",
        "zoe@example.org.ipynb",
        "homework 02 - Zoe Bond (1).ipynb",
        "bondzoe_LATE_12345_67890_ada.ipynb",
        "bondz_12345_67890_hw-1.ipynb",
        "Zoë Bond_99_assignsubmission_file_/ada.ipynb",
        f"HW 1_zb1_{DATE}_ada.ipynb",
        "111-222 - Zoe Bond - Jan 2, 2027 1030 AM - ada.ipynb",
        "111-222 - 12345 Zoe Bond - Jan 2, 2027 1030 AM/ada.ipynb",
        "111-222 - zb1 - Bond, Zoe - Jan 2, 2027 1030 AM/ada.ipynb",
        "Zoe Bond (12345)_99_assignsubmission_file/ada.ipynb",
        "12345 Zoe Bond.ipynb",
    ],
)
def test_the_path_decides_and_not_the_notebook(path):
    assert rows(papers([path], made_for="ada"), CLASS) == ["zb1"]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["Ada Lovelace.ipynb", "ada_lovelace/hw.ipynb"], ["Ada Lovelace", "ada_lovelace"]),
        (["Ada Lovelace/ada.ipynb"], ["Ada Lovelace"]),
        (["Ada Lovelace_5_assignsubmission_file/hw.ipynb"], ["Ada Lovelace_5"]),
        (["zhangwei_7_1_a.ipynb", "zhangwei_8_2_a.ipynb"], ["zhangwei", "zhangwei2"]),
        (["zhangwei_31_1_a.ipynb"], ["zhangwei_31"]),
        (["1-2 - 8 Wei Zhang - Jan 2, 2027/a"], ["zhangwei2"]),
        (["1-2 - 12345 Ada Li - Jan 2, 2027/a"], ["12345 Ada Li_1"]),
        (["1-2 - Group 7 - Jan 2, 2027/a"], ["Group 7_1"]),
        (["Wei Zhang_2_assignsubmission_file/a"], ["Wei Zhang_2"]),
        (["Zhang Wei/a.ipynb"], ["Zhang Wei"]),
        (["doejane_7_1_a.ipynb", "LATE_anon_x9Z_5_a.ipynb"], ["doejane_7", "Canvas_anon_x9Z"]),
        ([f"Sam Lee_{n}_assignsubmission_file/a" for n in (11, 12)], ["Sam Lee_11", "Sam Lee_12"]),
        ([f"HW_1_{who}_{DATE}_a" for who in ("ada_li", "bo_li", "li")], ["ada_li", "bo_li", "li"]),
        ([f"HW2_bo_li_{DATE}_a"], ["li (unclear)"]),
        ([f"Essay_bo_{who}_{DATE}_a" for who in ("li", "xu")], ["li (unclear)", "xu"]),
        ([f"Home_work_{who}_{DATE}_a" for who in ("ada_li", "zb1")], ["ada_li", "zb1"]),
        ([f"HW_2_li_{DATE}_a"], ["li"]),
    ],
)
def test_what_is_unclear_gets_a_row_of_its_own(paths, expected):
    assert rows(papers(paths), CLASS) == expected


@pytest.mark.parametrize(
    ("headings", "word"),
    [
        ("Identifier,Full name,Email address", "Participant "),
        ("ID,Vollständiger Name,E-Mail-Adresse", "Teilnehmer/in"),
        ("Identificador,Nombre completo,Dirección de correo", "Participante"),
    ],
)
def test_moodles_worksheet_tells_namesakes_apart_in_any_language(tmp_path, headings, word):
    lines = [headings, f"{word}501,Wei Zhang,a@x.org", f"{word}502,Wei Zhang,b@x.org"]
    lines.append(f"{word}503,Ada Li,c@x.org")
    (tmp_path / "r.csv").write_text("\n".join(lines), encoding="utf-8")
    names = ["Wei Zhang_502", "Wei Zhang_501", "Sam Lee_503"]
    found = papers([f"{name}_assignsubmission_file/a" for name in names])
    assert rows(found, read_roster(tmp_path / "r.csv")) == ["b@x.org", "a@x.org", "Sam Lee_503"]


def test_the_worksheets_columns_may_be_moved(tmp_path):
    (tmp_path / "r.csv").write_text("E-Mail-Adresse,ID\na@x.org,Teilnehmer/in501")
    (student,) = read_roster(tmp_path / "r.csv")
    assert (student.id, student.moodle_number) == ("a@x.org", "501")


@pytest.mark.parametrize("text", ["s1,Ada\ns2,Bo\ns3,Cy", "a@x.org\nb@x.org"])
def test_the_first_student_is_never_taken_for_translated_headings(tmp_path, text):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(ValueError, match="no column with a heading"):
        read_roster(tmp_path / "r.csv")


def test_a_roster_without_names_matches_only_what_cannot_be_a_name():
    names = ["20261 Zoe Bond", "Ada Mae Li", "Group 7"]
    found = papers([f"{n}-2 - {name} - Jan 2, 2027/a" for n, name in enumerate(names)])
    students = [Student("20261"), Student("ada"), Student("7")]
    assert rows(found, students) == ["20261", "Ada Mae Li_1", "Group 7_2"]


def test_a_student_whom_an_unclear_file_may_belong_to_is_named():
    (paper,) = papers([f"Home_work_zb1_{DATE}_a"])
    assert Owners([paper], Key("hw", "seed", [], CLASS)).suspects(paper.label) == {"zb1"}


def test_the_number_that_a_browser_adds_to_a_file_is_nobodys_id():
    found = papers(["02_neighbors_and_votes-1.ipynb", "2.ipynb"])
    first, second = rows(found, [Student("1"), Student("2")])
    assert first.startswith("02_neighbors") and second == "2"


def test_the_notebook_only_confirms_a_name_or_stands_in_for_none():
    assert rows(papers(["Wei Zhang_5_assignsubmission_file/a"], "zhangwei2"), CLASS) == [
        "zhangwei2"
    ]
    assert rows(papers([L02], made_for="zb1"), CLASS) == ["zb1"]
    assert rows(papers([L02, "zb1.ipynb"], made_for="zb1"), CLASS)[0].startswith(L02)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["bob/homework.ipynb"], ["bob"]),
        (["ada/knn_2_1_a.ipynb", "bob/knn_2_1_a.ipynb"], ["ada", "bob"]),
        (["cs_101_2026_fall/ada/a.ipynb", "cs_101_2026_fall/bob.zip/a.ipynb"], ["ada", "bob"]),
        ([f"spring/ada/{L02}", "spring/bob/mine.ipynb"], ["ada", "bob"]),
        (["all/s_01.ipynb", "all/s_02.ipynb", f"all/t_{L02}"], ["s_01", "s_02", "t"]),
        (["ada (1).ipynb", "Ada.ipynb", "ada/old.ipynb"], ["Ada", "Ada", "Ada"]),
        (["a/ada.ipynb", "a/bob.ipynb", "b/cy/x.ipynb"], ["a/ada", "a/bob", "b/cy"]),
        (["lial_1_901_a.ipynb", "lial_22_902_a.ipynb"], ["lial_1", "lial_22"]),
        ([f"HW_1_{who}_{DATE}_a" for who in ("ada_li", "bo_li")], ["ada_li", "bo_li"]),
    ],
)
def test_rows_without_a_roster(paths, expected):
    assert rows(papers(paths)) == expected


NAMING = [
    "{name}_{number}_assignsubmission_file/hw.ipynb",
    "{squashed}_{number}_99_hw.ipynb",
    "{number}-5 - {name} - Oct 2, 2026 900 AM/hw.ipynb",
    f"Week_1_{{user}}_{DATE}_hw.ipynb",
    "{user}/hw.ipynb",
]


@given(
    st.lists(st.tuples(*[st.sampled_from(["Ada", "Li", "Wei"])] * 2), min_size=2, max_size=6),
    st.sampled_from(NAMING),
    st.integers(0, 6),
    st.randoms(),
)
def test_no_two_people_share_a_row_and_nobody_gets_anothers(names, naming, enrolled, random):
    """Few names for many people, of whom only some are on the roster."""
    people, paths = [], []
    for number, (first, last) in enumerate(names, start=1):
        user = random.choice([last, f"x_{last}", f"{first}_x"]).lower()
        user += str(number) * any(user == other.id for other in people)
        people.append(Student(user, f"{first} {last}"))
        name = {"name": f"{first} {last}", "squashed": (last + first).lower()}
        paths.append(naming.format(**name, number=number, user=user))
    roster = people[:enrolled]
    found = papers(paths)
    result = rows(found, roster)
    assert len(set(result)) == len(people)
    for person, row in zip(people, result, strict=True):
        assert row == person.id or row not in [student.id for student in roster]
    order = random.sample(range(len(found)), len(found))
    assert rows([found[n] for n in order], roster) == [result[n] for n in order]


def test_the_platforms_dates_and_labels_are_read():
    paths = [f"1-2 - Al - {date}/a" for date in ("Sep 30, 2026 1159 PM", "Oct 2, 2026 900 AM")]
    paths += [f"HW_al_{DATE}_a", "al_LATE_1_2_a.ipynb", "1-2 - Al - 02.10.2026 0900/a"]
    assert [(paper.label.date, paper.label.is_late) for paper in papers(paths)] == [
        ("2026-09-30T23:59:00", False),
        ("2026-10-02T09:00:00", False),
        ("2026-10-01T10:00:00", False),
        ("", True),
        ("2026-10-02T09:00:00", False),
    ]


def test_gradescopes_list_names_the_owners():
    listing = """
submission_1:
  :submitters:
  - {":name": Zoe, ":sid": '', ":email": zoe@example.org}
  - {":name": Wei Zhang, ":sid": 8, ":email": wei@example.org}
  :created_at: 2026-10-01 10:00:00.000000000 Z
submission_2:
  :submitters:
  - {":name": Ada Li, ":sid": 0099}
"""
    texts = {PurePosixPath("export/submission_metadata.yml"): listing}
    found = papers([f"export/submission_{n}/hw.ipynb" for n in (1, 2)], texts=texts)
    assert rows(found, CLASS) == ["zb1", "zhangwei2", "Ada Li_0099"]


def test_a_students_zip_is_read_within_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "LARGEST_FILE", 50_000)
    key = Key("hw", "seed", [lesson()])
    for name, content in {
        "ada": json.dumps(handout(key, lesson(), "")),
        "big": " " * 60_000,
        "other": json.dumps(lesson(0).notebook),
    }.items():
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(L02, content)
    found = {p.label.name: p.problem[:17] for p in submissions.read_submissions(tmp_path, key)}
    assert found == {"ada": "", "big": "is over the limit", "other": "is not a notebook"}
