"""An instructor's own notebook is assigned as it stands, and its solutions reach only the key."""

import ast
import base64
import json
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import nbformat
import pytest
from classroom_tools import (
    L02,
    NEAREST,
    answer_cell,
    code_cell,
    filled,
    grade,
    knnlab,
    marks,
    read,
    save,
)
from hypothesis import assume, given
from hypothesis import strategies as st

from knnlab.classroom.assigning.key import Item, Key
from knnlab.classroom.assigning.preparing import prepare_lesson
from knnlab.exercises.checker import Calculation
from knnlab.exercises.sealed import seal, unseal
from knnlab.jupyter.lessons import find_lesson

EXAMPLE = Path(__file__).parents[2] / "docs" / "homework.ipynb"
SPREAD = "def spread(values):\n    return np.ptp(values)"


def text_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def everything_in(folder):
    text = "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*.*"))
    packed = re.findall(r'Assignment\(\\"(.+?)\\"\)', text)
    return text + "".join(zlib.decompress(base64.b64decode(part)).decode() for part in packed)


def as_a_student(path, *lines):
    """Run a handout's code in a new Python, and then print each of these."""
    code = [cell["source"] for cell in read(path)["cells"] if cell["cell_type"] == "code"]
    code = [source for source in code if not re.search(r"%pip|explorers\.|plots\.", source)]
    script = "\n".join([*code, "print('@')", *(f"print({line}, '@')" for line in lines)])
    output = subprocess.check_output([sys.executable, "-c", script], cwd=path.parent, text=True)
    return [part.strip() for part in output.split("@")[1:-1]]


@pytest.mark.parametrize("options", [[], ["--one-file"]])
def test_the_example_checks_names_mistakes_and_is_graded(tmp_path, options):
    (tmp_path / "r.csv").write_text("id,email\nada,a@example.org\nbob,b@example.org\n")
    roster = ["--roster", tmp_path / "r.csv", "--seed", "test", *options]
    assert knnlab("assign", EXAMPLE, "--out", tmp_path / "hw", *roster) == 0
    numbers = Key.load(tmp_path / "hw-key").numbers["bob"]["homework"]["apartment_distance"]
    area, rent = ast.literal_eval(numbers).values()
    distance = round(area / 80 + rent / 1200, 2)

    posted, kept = (everything_in(tmp_path / name) for name in ("hw", "hw-key/."))
    secrets = ["max(values) - min(values)", "area_gap / 80", "decides almost alone"]
    assert [secret in kept and secret not in posted for secret in secrets] == [True] * 3
    assert "for the instructor" not in posted and "example.org" not in posted

    path = tmp_path / "hw" / ("homework.ipynb" if options else "bob/homework.ipynb")
    nbformat.validate(nbformat.read(path, 4))
    unsigned, _, prompt, *verdicts = as_a_student(
        path,
        "two_apartments.check(0.67).status",
        "this_assignment.sign(' B@example.org')" if options else "0",
        "two_apartments.ask()",
        f"two_apartments.check({distance})",
        f"two_apartments.check({area + rent})",
        "spreading.check(np.ptp)",
        "spreading.check(max)",
        "spreading.solution()",
    )
    assert unsigned == ("not attempted" if options else "not yet")
    assert f"by {area} m² and by {rent} euros" in prompt
    starts = ["Correct", "Not yet. You added", "Correct", "Not yet. That is the largest", "This is"]
    assert [verdict[: len(s)] for verdict, s in zip(verdicts, starts, strict=True)] == starts

    answers = {"spread": SPREAD, "apartment_distance": f"apartment_distance = {distance}"}
    notebook = filled(path, **answers, written="Hm.")
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace('sign("")', 'sign("bob")')
    for student in ("ada", "bob"):
        save(notebook, tmp_path / "in" / student / "homework.ipynb")
    rows = grade(tmp_path, tmp_path / "in")
    assert (marks(rows["ada"]), marks(rows["bob"])) == ("2 0 -", "2 1 -")
    assert "made for another student" in rows["ada"]["notes"] and not rows["bob"]["notes"]


def test_an_edited_lesson_is_assigned_as_it_stands(tmp_path, capsys):
    lab = read(find_lesson(2))
    lab["cells"].remove(answer_cell(lab, "winners"))
    cell = answer_cell(lab, "nearest")
    cell["source"] = "# 4.5 points\n" + "".join(cell["source"])
    lab["cells"] += [
        code_cell("# hints: off\nheights = np.loadtxt('data/heights.txt')"),
        code_cell(
            "from knnlab.exercises.checker import Calculation\n"
            "def tallest():\n    return heights.max() + np.loadtxt('secret.txt')\n"
            "measuring = Calculation(tallest, prompt='How tall?', hints=['A clue'])"
        ),
        code_cell("tallest = ...\nmeasuring.check(tallest)"),
        text_cell("Why heights? (5 points)"),
        text_cell("Rubric\n- Because."),
    ]
    save(lab, tmp_path / L02)
    save(190, tmp_path / "data" / "heights.txt")
    save(0, tmp_path / "secret.txt")
    assert knnlab("assign", tmp_path / L02, "--out", tmp_path / "hw") == 0
    assert "since it needs a cell that was deleted" in capsys.readouterr().out
    assert {path.name for path in (tmp_path / "hw").rglob("*.*")} == {L02, "heights.txt"}
    assert not re.search(r"\.hint\(|A clue", everything_in(tmp_path / "hw"))
    assert as_a_student(tmp_path / "hw" / L02, "ex.finding.hint()") == ["Hints are off."]

    answers = {"nearest": NEAREST, "tallest": "tallest = heights.max()", "written2": "So."}
    save(filled(tmp_path / "hw" / L02, **answers), tmp_path / "in" / "ada.ipynb")
    assert marks(grade(tmp_path, tmp_path / "in")["ada"]) == "0 4.5 0 0 1 -"

    assert knnlab("assign", tmp_path / L02, "--out", tmp_path / "hw") == 0
    save(191, tmp_path / "data" / "heights.txt")
    assert knnlab("assign", tmp_path / L02, "--out", tmp_path / "hw") == 0
    assert "This is version 2" in capsys.readouterr().out
    assert read(tmp_path / "hw" / "data" / "heights.txt") == 191


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("return ...", "return np.ptp(values)", "cell 6 ('# 2 points'): This cell holds the sol"),
        ("# spreading.hint()", SPREAD, "cell 7 ('def spread(values):'): Students would see"),
        ("# spreading.hint()", "columns(0)", "cell 7 ('columns(0)'): Students would get NameError"),
        ("# spreading.hint()", "open('no' + '.csv')", "Students would get FileNotFoundError"),
        ("# spreading.hint()", "open('https://example.org/a')", "Put it beside the notebook"),
        ("# spreading.hint()", "def (:", "cell 7 ('def (:'): SyntaxError"),
        ("spreading.check(spread)", "", "cell 5 ('# private'): No answer cell ends in"),
        ("    spread,", "    columns,", "whose solution is called `spread`"),
        ("inputs=columns", "inputs=rows", "cell 5 ('# private'): NameError"),
        ("yield ([40, 95, 60],)", "yield (map(abs, [1]),)", "cell 6"),
        ("# spreading.hint()", f"%%time\n{SPREAD}", "cell 7 ('%%time'): Students would see"),
        ("(3 points)", "\n\n**Rubric:**\n- Because.", "into a cell of its own"),
        ("(3 points)", "\nPrivate: because.", "into a cell of its own"),
        ("distance = ...", "distance = spread([0, 20]) / 80 + 5 / 12", "may hold the solution"),
        ("return ...", "### BEGIN SOLUTION\n    return 1", "cell 6 ('# 2 points'): Students would"),
        ("# spreading.hint()", "### BEGIN HIDDEN TESTS\nassert 1", "cell 7 ('### BEGIN HIDDEN"),
        ("# spreading.hint()", "# Solution: subtract", "would see this solution"),
        ("- ", "- (4 points) ", "The question says 3 points, but the lines"),
        ("- ", "", "cell 14 ('Rubric'): Each question needs a rubric"),
    ],
)
def test_a_notebook_that_cannot_be_assigned_is_refused(tmp_path, capsys, old, new, complaint):
    notebook = read(EXAMPLE)
    cell = [cell for cell in notebook["cells"] if old in "".join(cell["source"])][-1]
    cell["source"] = "".join(cell["source"]).replace(old, new)
    assert knnlab("assign", save(notebook, tmp_path / "a.ipynb"), "--out", tmp_path / "hw") == 1
    assert complaint in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["a.ipynb"]


def test_private_cells_stay_private_however_they_are_marked(tmp_path):
    marked = ["Private note:", "_Private:_", "> PRIVATE -", "**Private**", "<b>Private.</b>"]
    cells = [text_cell(f"{start} ![](secret.png)") for start in marked]
    cells += map(code_cell, ["import math\n# private\nsecret = 1", "secret = 2  # Private"])
    for n, start in enumerate(["Grading rubric", "_Rubric_", "Private: Rubric"]):
        cells += [text_cell("Private schools? ![](map.png)"), text_cell(f"{start}\n+ secret {n}")]
    cells[-1]["source"] += "\n\n![](secret.png)"
    for name in ("secret.png", "map.png"):
        (tmp_path / name).touch()
    notebook = read(EXAMPLE)
    notebook["cells"] += cells
    lesson = prepare_lesson(save(notebook, tmp_path / "a.ipynb"))
    assert "secret" not in json.dumps(lesson.notebook) and lesson.files == ["map.png"]
    assert [item.rubric for item in lesson.items[3:]] == [[f"secret {n}"] for n in range(3)]


@pytest.mark.parametrize(
    ("in_code", "in_text", "points"),
    [
        ("# 5 pts", "Why? **(5 points)**", [5, 5]),
        ("# 1,5 points: the range", "Why? [1,5 marks]\n\nBe brief.", [1.5, 1.5]),
        ("# (0 Points)", "Why (4 points).", [0, 4]),
        ("# 5 points lie on a line", "Why do the clusters (5 points) differ?", [2, 1]),
    ],
)
def test_points_are_read_as_people_write_them(tmp_path, in_code, in_text, points):
    notebook = read(EXAMPLE)
    notebook["cells"][5] = code_cell(f"{in_code}\nspread = ...\nspreading.check(spread)")
    notebook["cells"] += [text_cell(in_text), text_cell("Rubric\n1) Because.")]
    first, *_, last = prepare_lesson(save(notebook, tmp_path / "a.ipynb")).items
    assert [first.points, last.points] == points


@pytest.mark.parametrize(
    ("total", "lines", "points"),
    [
        ("", ["Units (3 points)", "Scale (1 point)."], [3, 1]),
        ("", ["2 pts: units", "The cluster (5 points) loses."], [2, 1]),
        ("(6 points)", ["[3 marks] Units", "Scale", "Range"], [3, 1.5, 1.5]),
    ],
)
def test_points_in_the_lines_of_a_rubric_count(tmp_path, total, lines, points):
    notebook = read(EXAMPLE)
    notebook["cells"] += [text_cell(f"Why? {total}"), text_cell("\n- ".join(["Rubric", *lines]))]
    item = prepare_lesson(save(notebook, tmp_path / "a.ipynb")).items[-1]
    assert (item.rubric_points, item.points) == (points, sum(points))


def test_the_lines_of_an_older_key_are_scaled_to_its_total():
    assert Item("written", 2, rubric=["A (3 points)", "B (1 point)"]).rubric_points == [1.5, 0.5]


@pytest.mark.parametrize("start", ["Solution: 3", "**Solution:** 3", "## Solution\n3"])
def test_a_text_that_is_titled_solution_is_refused(tmp_path, start):
    notebook = read(EXAMPLE)
    notebook["cells"][:0] = [text_cell("Solutions of salt differ."), text_cell(start)]
    with pytest.raises(ValueError, match=r"cell 2 .* would see this solution"):
        prepare_lesson(save(notebook, tmp_path / "a.ipynb"))


def homework_about_total(folder, first_cell, solution):
    private = (
        "from knnlab.exercises.checker import Calculation\n"
        f"def total():\n    {solution}\n"
        "adding = Calculation(total, prompt='How much?', hints=[])"
    )
    cells = [first_cell, private, "total = ...\nadding.check(total)"]
    return save(read(EXAMPLE) | {"cells": [*map(code_cell, cells)]}, folder / "a.ipynb")


def test_helpers_go_where_they_are_imported_and_can_be_corrected(tmp_path):
    (tmp_path / "tools.py").write_text("from parts.sizes import SIZE")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "sizes.py").write_text("from .base import SIZE")
    (tmp_path / "hidden.py").write_text("import tools\ndef double(): return 2 * tools.SIZE")
    path = homework_about_total(tmp_path, "import tools", "import hidden; return hidden.double()")
    for size in (3, 4):
        (tmp_path / "parts" / "base.py").write_text(f"SIZE = {size}")
        assert knnlab("assign", path, "--out", tmp_path / "hw") == 0
        handout = tmp_path / "hw" / "a.ipynb"
        lines = "tools.SIZE", f"adding.check({2 * size}).status"
        posted = {file.name for file in (tmp_path / "hw").rglob("*.py")}
        assert posted == {"tools.py", "sizes.py", "base.py"}
        assert as_a_student(handout, *lines) == [str(size), "correct"]
        shutil.rmtree(tmp_path / "hw" / "parts" / "__pycache__", ignore_errors=True)
        save(filled(handout, total=f"total = {2 * size}"), tmp_path / "in" / f"s{size}.ipynb")
    save(filled(handout, total="total = 2 * tools.SIZE"), tmp_path / "in" / "uses.ipynb")
    save(filled(handout, total="from hidden import *\ntotal = double()"), tmp_path / "in/no.ipynb")
    rows = grade(tmp_path, tmp_path / "in", "--jobs", 1)
    assert [marks(rows[name]) for name in ("s3", "s4", "uses", "no")] == ["1", "1", "1", "0"]

    (tmp_path / "tools.py").write_text("### BEGIN SOLUTION\nSIZE = 1\n### END SOLUTION")
    with pytest.raises(ValueError, match=r"cell 1 .* would get tools\.py"):
        prepare_lesson(path)


def test_a_supplied_file_is_found_wherever_the_student_kept_it(tmp_path):
    (tmp_path / "birds.csv").write_text("mass,wing\n3,1\n4,1\n")
    start = "import numpy as np, pandas as pd\nfrom pathlib import Path\nname = 'birds.csv'"
    knnlab("assign", homework_about_total(tmp_path, start, "return 7"), "--out", tmp_path / "hw")
    mount = "from google.colab import drive\ndrive.mount('/content/drive')\n"
    mount += "from knnlab import read_table\nfolder = '/content/drive/MyDrive/x/'\n"
    readings = [
        "pd.read_csv(folder + name).mass.sum()",
        r"pd.read_csv(r'C:\Users\a\Downloads\birds.csv').mass.sum()",
        "read_table('~/Downloads/birds.csv').mass.sum()",
        "np.loadtxt(folder + name, delimiter=',', skiprows=1)[:, 0].sum()",
        "len(open(folder + name).readlines()) + 4",
        "len(Path(folder, name).read_text().split()) + 4",
        f"pd.read_csv({str(tmp_path / 'birds.csv')!r}).mass.sum()",
        "pd.read_csv(folder + 'other.csv').mass.sum()",
        "open(folder + name, 'w') and 7",
    ]
    for number, code in enumerate(readings):
        notebook = filled(tmp_path / "hw" / "a.ipynb", total=f"{mount}total = {code}")
        save(notebook, tmp_path / "in" / f"s{number}.ipynb")
    rows = grade(tmp_path, tmp_path / "in")
    assert "".join(marks(rows[f"s{n}"]) for n in range(len(readings))) == "111111100"


def test_a_path_never_stands_for_the_stock_lesson(tmp_path):
    assert knnlab("assign", tmp_path / L02, "--out", tmp_path / "hw") == 1


def test_a_student_who_joins_later_gets_a_file_that_knows_them(tmp_path):
    for roster in ("id\nada\n", "id\nada\n", "id\nada\nbob\n"):
        (tmp_path / "r.csv").write_text(roster)
        knnlab(
            "assign",
            EXAMPLE,
            "--out",
            tmp_path / "hw",
            "--roster",
            tmp_path / "r.csv",
            "--one-file",
        )
    assert {path.stem for path in (tmp_path / "hw").iterdir()} == {"homework", "homework_v2"}


@given(
    st.lists(st.floats(-1000, 1000), min_size=1, max_size=3),
    st.sampled_from([1e-9, 0.0051, 0.5]),
    st.sampled_from([0, 0.5, -0.9, 1.1, -30, 1e6]),
)
def test_a_sealed_calculation_accepts_what_is_within_its_tolerance(value, tolerance, miss):
    # A value that agrees to about nine digits is right, whatever the tolerance.
    assume(abs(miss) < 1 or abs(miss) * tolerance > 1e-8 * abs(value[-1]))
    task = Calculation(lambda: value, prompt="", hints=[], tolerance=tolerance)
    sealed = unseal(json.loads(json.dumps(seal(task))))
    assert bool(sealed.check([*value[:-1], value[-1] + miss * tolerance])) == (abs(miss) < 1)
    assert not sealed.check([*value, 0]) and not sealed.check("text")
