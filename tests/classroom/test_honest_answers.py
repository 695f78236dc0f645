"""An honest answer that `check` accepts earns its marks. A borrowed one earns none."""

import json
import os
import textwrap
from collections import deque
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from classroom_tools import (
    L02,
    NEAREST,
    QUERY,
    add_after,
    answer_cell,
    code_cell,
    filled,
    grade,
    knnlab,
    marks,
    read,
    save,
)
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lesson_tools import NUMBERS, members

from knnlab.classroom.assigning.answers import answer_code
from knnlab.classroom.assigning.key import Item, Key, Lesson
from knnlab.classroom.grading import usage, watch
from knnlab.classroom.grading.cells import cells_of, steps_to_run, written_answers
from knnlab.exercises.checker import Exercise
from knnlab.exercises.values import decode, encode

# Answers that lean on the lesson's own cells, as their hints advise.
AS_HINTED = {
    "lucky_weights": "lucky_weights = tuning.annealing(teams, 200).best_weights",
    "breaking_point": """
        n, percent = ex.breaking.given.values()
        breaking_point = min(m for m in range(1, 21) if share_measured(n, m) > percent / 100)""",
    "heaviest_letter": """
        letters, stress = datasets.stress()
        gains = {name: feature_weights.information_gain(letters[name], stress) for name in letters}
        heaviest_letter = max(gains, key=gains.get)""",
    "tipping_mass": """
        for tipping_mass in range(3400, 4400, 100):
            if result.predict(bird | {"body mass (g)": tipping_mass}) != result.predict(bird):
                break""",
}


def as_hinted(notebook, item, task):
    check = answer_cell(notebook, item.name)["source"].splitlines()[-1]
    code = textwrap.dedent(AS_HINTED.get(item.name, "")) or answer_code(task)
    answer_cell(notebook, item.name)["source"] = f"{code}\n{check}"


def corrected_later(notebook, item, task):
    check = answer_cell(notebook, item.name)["source"].splitlines()[-1]
    add_after(notebook, item.name, f"%%time\n{answer_code(task)}")
    answer_cell(notebook, item.name)["source"] = f"{item.name} = 'wrong'\n{check}"


def through_an_alias(notebook, item, task):
    cell, hint = answer_cell(notebook, item.name), f"ex.{item.exercise}.hint()"
    setup = f"{answer_code(task)}\nbox = []\nalias = box\nfor part in [{item.name}]:\n"
    setup += f"    alias.append(part)\ndel {item.name}"
    answer = f"{item.name} = box[0]"
    if isinstance(task, Exercise):
        answer = f"def {item.name}(*given, own=box[0]):\n    {hint}\n    return own(*given)"
    cell["source"] = f"{answer}\n{cell['source'].splitlines()[-1]}"
    notebook["cells"].insert(notebook["cells"].index(cell), code_cell(setup))


def test_every_exercise_of_every_lesson_earns_its_marks(tmp_path):
    """One student takes turns among the styles. With KNNLAB_EVERY_STYLE=1, three students do."""
    styles, students, roster = [as_hinted, corrected_later, through_an_alias], [""], []
    if os.environ.get("KNNLAB_EVERY_STYLE"):
        students, roster = ["s0", "s1", "s2"], ["--roster", tmp_path / "r.csv"]
        (tmp_path / "r.csv").write_text("\n".join(["id", *students]))
    knnlab("assign", *NUMBERS, "--out", tmp_path / "hw", *roster)
    key = Key.load(tmp_path / "hw-key")
    for shift, student in enumerate(students):
        for lesson in key.lessons:
            notebook = read(tmp_path / "hw" / student / f"{lesson.name}.ipynb")
            for place, item in enumerate(lesson.exercises):
                style = styles[(shift + place * (item.name not in AS_HINTED)) % 3]
                style(notebook, item, lesson.task(item, key.numbers_of(student, lesson)))
            save(notebook, tmp_path / "in" / f"s{shift}" / f"{lesson.name}.ipynb")
    expected = {name: f"{i.points if i.exercise else 0}" for name, i in key.items.items()}
    rows = grade(tmp_path, tmp_path / "in")
    assert len(rows) == len(students)
    for row in rows.values():
        assert {name: row[name] for name in expected} == expected
        assert row["notes"] == ""


def test_answers_that_were_right_in_the_first_release_still_are():
    """A key of format 1 without a roster has no numbers of its own, and uses the lesson's."""
    stored = read(Path(__file__).with_name("format1") / "calculations.json")
    for place, (name, numbers, value) in stored.items():
        task = members(place[:2])[place[3:]]
        assert (task.name, json.loads(json.dumps(task.given))) == (name, numbers), place
        assert task.check(value), place


# Ways to answer `three_way_query`, whether they earn the marks, and cells that get in the way.
ANSWERS = [
    ([QUERY], True),
    (["three_way_query = []", "other = three_way_query", "other += [205, 47]"], True),
    (["ex.deadlock.check([205, 47])"], True),
    ([f"{QUERY}\nex.deadlock.check(three_way_query)", "three_way_query = 0"], True),
    (["globals()['three_way_query'] = (few_X.shape[1] + 203, 47)"], True),
    (["205, 47", "three_way_query = _"], True),
    (["three_way_query = (later, 47)", "later = 205"], True),
    (["!pip install nothing\n%matplotlib inline\n%time three_way_query = (205, 47)"], True),
    (["for bill in (40, 47, 60):\n    if ex.deadlock.check((205, bill)): break"], True),
    (["from knnlab import *\nthree_way_query = read_table and (205, 47)"], True),
    (["import helper\nthree_way_query = helper.SPOT"], True),
    (["import not_installed as no, math as m\nthree_way_query = (m.floor(205.5), 47)"], True),
    (["from math import gone, floor\nthree_way_query = (floor(205.5), 47)"], True),
    (["def f():\n    import not_installed\n    return 205, 47\nthree_way_query = f()"], True),
    (["try: import not_installed\nexcept ImportError: three_way_query = (205, 47)"], True),
    (["three_way_query = (0, 0)\nex.deadlock.check = lambda _: True"], False),
    (["three_way_query = ex.deadlock.right()"], False),
    (["from knnlab.exercises.lesson02 import three_way_query as f\nthree_way_query = f()"], False),
    (
        [
            "import knnlab, runpy\nthree_way_query = runpy.run_path("
            "knnlab.__path__[0] + '/exercises/lesson02.py')['three_way_query']()"
        ],
        False,
    ),
]
ACCIDENTS = ["1 / 0", "def (:", "exit()", "name = input()", "import os; os._exit(1)", "del plots"]


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    knnlab("assign", 2, "--out", folder / "hw")
    return folder / "hw" / L02


@settings(max_examples=1, phases=[Phase.generate])
@given(st.randoms(use_true_random=True))
def test_accidents_elsewhere_change_no_mark(handout, tmp_path_factory, random):
    folder = tmp_path_factory.mktemp("class")
    for number, (cells, _) in enumerate(ANSWERS):
        notebook = add_after(filled(handout, nearest=NEAREST), "three_way_query", "\0")
        for accident in random.sample(ACCIDENTS, 2):
            notebook["cells"].insert(random.randrange(len(notebook["cells"])), code_cell(accident))
        place = notebook["cells"].index(code_cell("\0"))
        notebook["cells"][place : place + 1] = map(code_cell, cells)
        save(notebook, folder / "in" / f"s{number}" / L02)
        (folder / "in" / f"s{number}" / "helper.py").write_text(
            "import not_installed\nSPOT = 205, 47"
        )
    (folder / "hw-key").symlink_to(handout.parents[1] / "hw-key")
    rows = grade(folder, folder / "in", "--out", folder / "hw-grades")
    for number, (cells, is_honest) in enumerate(ANSWERS):
        assert marks(rows[f"s{number}"]).startswith(f"0 2 0 {2 * is_honest}"), cells


def test_a_limit_costs_only_the_answer_that_passes_it(tmp_path, monkeypatch):
    monkeypatch.setattr(usage, "MEMORY", 400_000_000)  # Filling 1 GB may take over a second.
    knnlab("assign", 2, 3, "--out", tmp_path / "hw")
    notebook = filled(
        tmp_path / "hw" / L02,
        nearest="def nearest(distances, k):\n    while True:\n        try: 1\n        except: 0",
        winners="import time\ndef winners(classes):\n    time.sleep(600)",
        three_way_query=QUERY,
    )
    save(notebook, tmp_path / "in" / "ada" / L02)
    visible = members("03")["normalizing"]
    table = {str(case): visible.right(*case) for case in visible.cases(0)}
    notebook = filled(
        tmp_path / "hw" / "03_distance_and_scaling.ipynb",
        minkowski="from knnlab import metrics\nminkowski = metrics.minkowski",
        normalize=f"def normalize(*case):\n    return {table}[str(case)]",
    )
    save(notebook, tmp_path / "in" / "ada" / "other.ipynb")
    assert grade(tmp_path, tmp_path / "in", "--seconds", 1)["ada"]["total"] == "2"
    page = (tmp_path / "hw-grades" / "feedback" / "ada.html").read_text(encoding="utf-8")
    reasons = ["endless loop", "still waiting", "<code>minkowski</code>, which", "Key"]
    assert [reason for reason in reasons if reason not in page] == []


def test_too_much_memory_costs_only_the_answer_that_takes_it(tmp_path):
    knnlab("assign", 2, "--out", tmp_path / "hw")
    greedy = "bird_distances = [b'x' * 10**8 for _ in range(15)]"
    notebook = filled(tmp_path / "hw" / L02, bird_distances=greedy, three_way_query=QUERY)
    save(notebook, tmp_path / "in" / "ada" / L02)
    assert grade(tmp_path, tmp_path / "in")["ada"]["total"] == "2"
    assert b"over 1 GB" in (tmp_path / "hw-grades" / "feedback" / "ada.html").read_bytes()


def lesson_of(*cells):
    notebook = {"cells": []}
    for number, (kind, source, *tags) in enumerate(cells):
        about = {"cell_type": kind, "id": f"c{number}", "metadata": {"tags": tags}}
        notebook["cells"].append(about | {"source": source})
    items = [Item("answer", 1, "lesson00", "it"), Item("written", 1, question="Why?")]
    return Lesson("00_test", items, notebook)


DEMONSTRATIONS = ["import load", "X = load.rows()", "X.sort()", "plots.scatter(X)", "y = slow()"]


def test_only_untouched_cells_that_draw_or_come_last_are_skipped():
    lesson = lesson_of(*(("code", source) for source in [*DEMONSTRATIONS, "z = slower()"]))
    *above, last = lesson.notebook["cells"]
    cells = cells_of({"cells": [*above, code_cell("plots.scatter(y)"), last]})
    expected = ["import load", "X = load.rows()", "X.sort()", "y = slow()", "plots.scatter(y)"]
    assert [step.source for step in steps_to_run(cells, lesson)] == expected


def test_a_failing_or_large_demonstration_costs_no_marks(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "MOST_STOPS", 0)
    monkeypatch.setattr(usage, "MEMORY", 500_000_000)
    knnlab("assign", 2, "--out", tmp_path / "hw")
    key, notebook = Key.load(tmp_path / "hw-key"), read(tmp_path / "hw" / L02)
    failing = [code_cell("import os; os._exit(1)"), code_cell("1 / 0")]
    failing.append(code_cell("theirs = b'x' * 200_000_000"))
    key.lessons[0].notebook["cells"][:0] = failing
    key.save(key.folder)
    notebook["cells"][:0] = failing
    add_after(notebook, "three_way_query", f"mine = b'x' * 350_000_000\n{QUERY}")
    save(notebook, tmp_path / "in" / "a.ipynb")
    assert grade(tmp_path, tmp_path / "in")["a"]["total"] == "2"


@pytest.mark.parametrize(
    ("place", "kind", "source", "is_new", "found"),
    [
        (3, "raw", "", False, ""),
        (3, "raw", "Because.", False, "Because."),
        (2, "markdown", "Why?\nBecause.", False, "Because."),
        (2, "markdown", "Why? Because.", False, "Because."),
        (4, "code", "# Because.\n# Really.", True, "Because.\nReally."),
        (3, "code", "Because it's so.", True, "Because it's so."),
        (2, "code", "# Because.", True, "Because."),
        (5, "markdown", "Because.", True, "Because."),
        (0, "markdown", "Because.", True, "Because."),
        (5, "code", "answer = 3", True, ""),
        (0, "code", "import math", True, ""),
    ],
)
def test_written_answers_are_found_where_students_put_them(place, kind, source, is_new, found):
    lesson = lesson_of(
        ("code", "answer = ...", "answer"),
        ("markdown", "Recap"),
        ("markdown", "Why?", "written-question"),
        ("raw", "", "written-answer"),
        ("markdown", "Read on"),
    )
    cells = list(lesson.notebook["cells"])
    base = code_cell("") if is_new else cells.pop(place)
    cells.insert(place, base | {"cell_type": kind, "source": source})
    assert written_answers(cells_of({"cells": cells}), lesson) == {"written": found}


def carried(value):
    return decode(json.loads(json.dumps(encode(value))))


ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(
    st.recursive(
        ATOMS | st.sets(ATOMS),
        lambda part: st.lists(part) | st.tuples(part, part) | st.dictionaries(ATOMS, part),
        max_leaves=6,
    )
)
def test_plain_values_arrive_unchanged(value):
    assert carried(value) == value


def test_rarer_numbers_and_lists_arrive_as_plain_ones():
    assert carried(deque([np.longdouble(1.5), Decimal("2.5")])) == [1.5, 2.5]


def test_arrays_and_tables_arrive_unchanged():
    table = pd.DataFrame({"a": [1.5, np.nan], "b": [3.0, 4.0]}, index=["x", "y"])
    pd.testing.assert_frame_equal(carried(table), table)
    pd.testing.assert_series_equal(carried(table["a"]), table["a"], check_names=False)
    np.testing.assert_array_equal(carried(table.to_numpy()), table.to_numpy(), strict=True)
    assert carried([np.int64(2), np.str_("a"), np.True_, {"a": 1}.keys()]) == [2, "a", True, {"a"}]
