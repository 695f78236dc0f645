"""Practice problems, and the map of what a learner has solved."""

import re
import sys

import nbformat
import numpy as np
import pytest
from lesson_tools import NUMBERS
from playwright.sync_api import expect

from knnlab import course_map, practice
from knnlab.exercises.checker import Calculation
from knnlab.exercises.lead_ins import LEAD_INS, PARTS
from knnlab.exercises.problems import ON_PAPER, problems_of
from knnlab.explorers.outputs import Keys
from knnlab.jupyter import workspace
from knnlab.stills import WIDGET_VIEW


def test_every_lesson_has_problems_and_each_calculation_has_other_numbers():
    assert list(ON_PAPER) == [int(number) for number in NUMBERS[1:]]
    problems, random = problems_of(ON_PAPER), np.random.default_rng(0)
    assert {*LEAD_INS, *PARTS} <= {(int(problem.source), problem.name) for problem in problems}
    for problem in problems:
        if isinstance(problem.task, Calculation):
            assert len({problem.drawn(random).text for _ in range(6)}) > 2, problem.name


def test_a_problem_names_each_number_that_it_asks_for():
    for problem in problems_of(ON_PAPER):
        if isinstance(problem.task, Calculation):
            count = np.size(problem.task.value_of(problem.task.right))
            assert len(problem.parts) == (count if count > 1 else 0), problem.name
    session, *_ = three_distances()
    assert "in this order: Manhattan; Euclidean; Chebyshev." in session.paper.value


def test_no_problem_points_at_its_lesson():
    elsewhere = re.compile(
        r"(?i)\blesson|explorer|slider|\bchart|the picture|next exercise|you will|just saw"
        r"|\b(above|below)\."
    )
    for problem in problems_of(ON_PAPER):
        options = getattr(problem.task, "options", ())
        for text in [problem.text, *(f"{option.text} {option.why}" for option in options)]:
            assert not elsewhere.search(text), problem.name


@pytest.mark.parametrize(
    ("lesson", "name", "words"),
    [
        (5, "small_table", "MVDM"),
        (16, "ten_tumors", "equal to the threshold, or above it, raises an alarm"),
        (18, "without_alcohol", "all-MiniLM-L6-v2"),
    ],
)
def test_a_problem_states_what_decides_its_answer(lesson, name, words):
    (problem,) = (problem for problem in problems_of([lesson]) if problem.name == name)
    assert words in problem.drawn(np.random.default_rng(0)).text


def test_practice_mixes_the_chosen_lessons_and_never_runs_out():
    session = practice(5, "03", seed=1)
    seen = [session.problem] + [session.next() for _ in range(25)]
    assert {problem.name for problem in seen[:6]} == {*ON_PAPER[3], *ON_PAPER[5]}
    assert len({problem.text for problem in seen}) > 22


def three_distances():
    session = practice([3], seed=0)
    while session.problem.name != "three_ways":
        session.next()
    given = session.problem.task.given
    gaps = [abs(a - b) for a, b in zip(given["x"], given["z"], strict=True)]
    return session, sum(gaps), sum(gap**2 for gap in gaps), max(gaps)


@pytest.mark.parametrize("form", ["{}, {:.1f}, {}", "[{} {:.2f} {}]", "{}/1; {} ; {} / 1"])
def test_an_answer_may_be_typed_in_several_ways(form):
    session, manhattan, squares, chebyshev = three_distances()
    session.entry.value = form.format(manhattan, squares**0.5, chebyshev)
    assert "Correct." in session.feedback.value


def test_practice_names_a_mistake_and_says_how_to_type():
    session, manhattan, squares, chebyshev = three_distances()
    session.entry.value = f"{manhattan}, {squares}, {chebyshev}"
    assert "square root" in session.feedback.value
    for typed in "<b>ten</b>", "1/0, 2, 3", "7":
        session.entry.value = typed
        assert "The answer has 3 numbers." in session.feedback.value


def test_hints_come_one_at_a_time_and_go_with_their_problem():
    session, *_ = three_distances()
    for count in (1, 2):
        session.hint()
        assert session.hints.value.count("<strong>Hint") == count
    session.next()
    assert session.hints.value == ""


def test_practice_asks_colab_for_the_widgets_that_the_explorers_use(monkeypatch):
    for_colab, shown = {WIDGET_VIEW: {"colab": "its widget manager"}}, []
    monkeypatch.setattr(Keys, "_repr_mimebundle_", lambda _: ({WIDGET_VIEW: {}}, for_colab))
    module = sys.modules[practice.__module__]
    monkeypatch.setattr(module, "display", lambda data, metadata, raw: shown.append(metadata))
    practice(3)._ipython_display_()
    assert shown == [for_colab | {"knnlab": {"still": True}}]


@pytest.mark.parametrize("lesson", [0, 99, "mvdm"])
def test_a_lesson_without_problems_is_refused(lesson):
    with pytest.raises(ValueError, match="Give lesson numbers from 1 to 21"):
        practice(lesson)


def save_verdicts(path, verdicts):
    notebook = nbformat.read(path, as_version=4)
    answers = [cell for cell in notebook.cells if "answer" in cell.metadata.get("tags", [])]
    for cell, verdict in zip(answers, verdicts, strict=False):
        cell.outputs = [nbformat.v4.new_output("execute_result", {"text/plain": verdict})]
    nbformat.write(notebook, path)


def test_the_map_reads_every_saved_copy_and_changes_none(tmp_path):
    lesson = workspace.add_missing(tmp_path)[2]
    second = tmp_path / "my second try.ipynb"
    second.write_bytes(lesson.read_bytes())
    save_verdicts(lesson, ["Correct. Well done.", "Not yet. Correct. the sign", "Not attempted."])
    save_verdicts(second, ["Not attempted.", "Not attempted.", "Correct."])
    (tmp_path / "broken.ipynb").write_text("{")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    text = course_map(tmp_path).text.replace("&nbsp;", " ").replace(" &ensp;", "")
    assert "(02_neighbors_and_votes.ipynb) | 1 ✓ 2 ○ 3 ✓ 4 ○ | 2 of 4 |" in text
    assert text.count("✓") == 2
    assert "`broken.ipynb` cannot be read" in text
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_practice_works_with_mouse_and_keys_and_is_saved_as_a_line(lab):
    code = "practice(3, seed=0)"
    session, manhattan, squares, chebyshev = three_distances()
    with lab.open_new("practice.ipynb", [f"from knnlab import practice\n{code}"]) as lesson:
        cell = lesson.cell(code)
        for number in range(1, session.count):
            expect(cell).to_contain_text(f"Problem {number},", timeout=60_000)
            cell.get_by_role("button", name="Next problem").click()
        expect(cell).to_contain_text("Chebyshev distances", timeout=60_000)
        cell.get_by_role("button", name="Hint").click()
        expect(cell).to_contain_text("Hint 1 of 2. Write down the three gaps", timeout=60_000)
        cell.get_by_label("Answer").click()
        lesson.page.keyboard.type(f"{manhattan}, {squares**0.5:.1f}, {chebyshev}")
        lesson.page.keyboard.press("Shift+Enter")  # It must not run the cell again.
        expect(cell).to_contain_text("✓ Correct.", timeout=60_000)
        lesson.save()
    assert "widget-view" not in (lab.server.directory / "practice.ipynb").read_text(
        encoding="utf-8"
    )
