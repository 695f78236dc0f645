"""A mark does not depend on the computer that grades, and its faults cost no student a mark."""

import sys
from types import SimpleNamespace

import psutil
import pytest
from classroom_tools import (
    L02,
    NEAREST,
    QUERY,
    code_cell,
    filled,
    grade,
    knnlab,
    marks,
    read,
    save,
)

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading import processes, sandbox

# What a right answer may do on the way. Each of these reaches for something outside its folder.
ON_THE_WAY = """
import datetime, zoneinfo
import matplotlib.pyplot as plt
import pandas as pd
import scipy.stats, statsmodels.api
from sklearn.ensemble import RandomForestClassifier

def all_of_it():
    plt.plot([1, 2])
    for family in ("Arial", "Liberation Sans", "serif"):
        plt.title("$x^2$ and words", family=family)
        plt.savefig("picture.png")
    summer = datetime.datetime(2030, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Oslo"))
    assert summer.utcoffset() == datetime.timedelta(hours=2)
    assert pd.Timestamp(summer).tz_convert("Asia/Tokyo").hour == 7
    datetime.datetime.now().astimezone()
    pd.DataFrame({"a": [1]}).to_excel("table.xlsx")
    assert pd.read_excel("table.xlsx").a.sum() == 1
    with open("letter.txt", "w") as file:
        file.write("δ")
    RandomForestClassifier(2, n_jobs=-1).fit([[0], [1]], [0, 1])
    return 205, 47

three_way_query = all_of_it()"""


@pytest.fixture(params=["this system", "as on Windows and macOS"])
def system(request, monkeypatch):
    if request.param != "this system":
        monkeypatch.setattr(processes, "START_METHOD", "spawn")
        monkeypatch.setattr(sandbox, "has_landlock", lambda: False)
        monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)


@pytest.fixture
def handout(tmp_path):
    knnlab("assign", 2, "--out", tmp_path / "hw")
    return tmp_path / "hw" / L02


def feedback(folder, student):
    return (folder / "hw-grades" / "feedback" / f"{student}.html").read_text(encoding="utf-8")


def test_everyday_code_earns_its_marks_and_the_key_stays_hidden(system, handout, tmp_path):
    peek = f"def nearest(distances, k):\n    open({str(tmp_path / 'hw-key' / 'key.json')!r})"
    peek += NEAREST.partition(":")[2]
    save(filled(handout, nearest=peek, three_way_query=ON_THE_WAY), tmp_path / "in" / "ada" / L02)
    row = grade(tmp_path, tmp_path / "in")["ada"]
    assert marks(row).startswith("0 0 0 2"), feedback(tmp_path, "ada")
    assert "only its own folder" in feedback(tmp_path, "ada")


def test_code_that_sleeps_is_stopped_whether_at_once_or_in_naps(system, handout, tmp_path):
    sleeping = {
        "bird_distances": "import time\nwhile True: time.sleep(0.02)",
        "winners": "import time\ndef winners(classes):\n    time.sleep(600)",
    }
    save(filled(handout, three_way_query=QUERY, **sleeping), tmp_path / "in" / "ada" / L02)
    assert grade(tmp_path, tmp_path / "in", "--seconds", 0.5)["ada"]["total"] == "2"
    assert feedback(tmp_path, "ada").count("on the way") == 2
    assert "still waiting after 3 s" in feedback(tmp_path, "ada")


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("import only_on_the_instructors_computer", "No module named 'only_on_the"),
        ("import os\nnames = os.listdir('..')", "only its own folder"),
        ("listing = !ls", "are not run"),
        ("import matplotlib.pyplot as plt\nplt.figure = None", "not callable"),
    ],
)
def test_grading_stops_if_the_key_fails_and_goes_on_when_that_is_mended(
    cell, reason, handout, tmp_path, capsys
):
    key = Key.load(tmp_path / "hw-key")
    key.lessons[0].notebook["cells"].insert(1, code_cell(cell) | {"id": "broken"})
    key.save(key.folder)
    save(filled(handout, three_way_query=QUERY), tmp_path / "in" / "ada" / L02)

    assert knnlab("grade", tmp_path / "in", "--key", key.folder) == 1
    message = capsys.readouterr().err
    assert "Grading stopped" in message
    assert reason in message
    assert not (tmp_path / "hw-grades" / "grades.csv").exists()
    (paper,) = (tmp_path / "hw-grades" / "record" / "papers").iterdir()
    assert read(paper)["runs"] == []

    del key.lessons[0].notebook["cells"][1]
    key.save(key.folder)
    assert grade(tmp_path)["ada"]["total"] == "2"


def assign_own(folder, *sources):
    """The instructor's cells, and then an exercise whose solution `spread` they define."""
    making = """\
from knnlab.exercises.checker import Exercise
spreading = Exercise(spread, inputs=lambda _: [([1, 4],), ([2, 9, 3],)])"""
    answer = "def spread(values):\n    return ...\nspreading.check(spread)"
    cells = [code_cell(source) for source in [*sources, making, answer]]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    assert knnlab("assign", save(notebook, folder / "own.ipynb"), "--out", folder / "hw") == 0
    right = "def spread(values):\n    return max(values) - min(values)"
    save(filled(folder / "hw" / "own.ipynb", spread=right), folder / "in" / "ada" / "own.ipynb")


def test_cells_that_fail_and_cost_no_name_do_not_stop_grading(tmp_path):
    solution = """\
# private
from functools import cache
gap = cache(lambda a, b: a - b)
def spread(values):
    return gap(max(values), min(values))"""
    elsewhere = f"open({str(tmp_path / 'figure.txt')!r}, 'w').close()"
    assign_own(tmp_path, "!pip install seaborn", elsewhere, "k = ...\ntwice = 2 * k", solution)
    assert grade(tmp_path, tmp_path / "in")["ada"]["total"] == "2"


@pytest.mark.parametrize(
    ("first_cell", "scale"),
    [
        ("import fancy", "fancy.SCALE"),
        ("def scale():\n    import fancy\n    return fancy.SCALE", "scale()"),
    ],
)
def test_a_library_that_only_the_assigning_computer_has_is_named(
    first_cell, scale, tmp_path, monkeypatch, capsys
):
    solution = f"# private\ndef spread(values):\n    return {scale} * (max(values) - min(values))"
    with monkeypatch.context() as assigning:
        assigning.setitem(sys.modules, "fancy", SimpleNamespace(SCALE=1))
        assign_own(tmp_path, first_cell, solution)
    assert knnlab("grade", tmp_path / "in", "--key", tmp_path / "hw-key") == 1
    assert "No module named 'fancy'" in capsys.readouterr().err


def test_grading_stops_for_any_error_in_a_cell_that_the_key_needs(tmp_path, capsys):
    solution = "# private\ndef spread(values):\n    return SCALE * (max(values) - min(values))"
    assign_own(tmp_path, "import os\nSCALE = min(1, len(os.environ['PATH']))", solution)
    assert knnlab("grade", tmp_path / "in", "--key", tmp_path / "hw-key") == 1
    assert "name 'SCALE' is not defined" in capsys.readouterr().err


def test_the_instructor_is_told_which_library_an_answer_lacks(handout, tmp_path):
    lacking = "import fancy\nthree_way_query = fancy.SPOT"
    save(filled(handout, three_way_query=lacking), tmp_path / "in" / "ada" / L02)
    assert "It needs fancy." in grade(tmp_path, tmp_path / "in")["ada"]["notes"]


def test_a_solution_may_need_a_cell_that_works_on_several_cores(tmp_path):
    one = "from joblib import Parallel, delayed\nONE = Parallel(2)([delayed(abs)(-1)])[0]"
    solution = "# private\ndef spread(values):\n    return ONE * (max(values) - min(values))"
    assign_own(tmp_path, one, solution)
    assert grade(tmp_path, tmp_path / "in")["ada"]["total"] == "2"
