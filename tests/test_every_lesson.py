"""What must hold for each lesson, its exercises and its questions."""

import importlib
import re
from pathlib import Path

import numpy as np
from lesson_tools import NUMBERS, cells, each_lesson, in_notebook, members, run_cells, tagged

from knnlab.exercises.checker import Calculation, Exercise
from knnlab.exercises.question import ModelAnswer, Question
from knnlab.stills import WIDGET_VIEW

SEEDS = range(1, 6)
ONLY_IN_STORED_COPIES = {"14": {"giveaway", "later_days"}}


def as_answer(exercise, function):
    """What a learner who thought like `function` would hand in."""
    if isinstance(exercise, Exercise):
        return function
    return function(**getattr(exercise, "given", {}))


@each_lesson
def test_solutions_pass(number):
    for name, exercise in members(number).items():
        assert exercise.check(as_answer(exercise, exercise.right)), name
        assert len(exercise.hints) >= 2, name


@each_lesson
def test_every_mistake_is_named(number):
    for exercise in members(number).values():
        for mistake in exercise.mistakes:
            result = exercise.check(as_answer(exercise, mistake))
            assert result.status == "not yet", mistake.__name__
            assert result.message == " ".join(mistake.__doc__.split())


@each_lesson
def test_fresh_inputs_also_tell_right_from_wrong(number):
    for name, exercise in members(number, Exercise).items():
        for seed in SEEDS:
            assert exercise.check(exercise.right, seed), (name, seed)
            assert not any(exercise.check(wrong, seed) for wrong in exercise.mistakes), (name, seed)
        first, second = (list(exercise.inputs(np.random.default_rng(seed))) for seed in (0, 1))
        assert repr(first) != repr(second), f"{name} draws no inputs at random"
        constant = exercise.right(*first[0])
        assert not exercise.check(lambda *_, constant=constant: constant), name


@each_lesson
def test_calculations_can_have_other_numbers(number):
    for name, exercise in members(number, Calculation).items():
        if exercise.given:
            others = [exercise.varied(seed) for seed in SEEDS]
            assert len({other.ask().text for other in others}) > 2, name
            assert all(other.check(other.right(**other.given)) for other in others), name


@each_lesson
def test_each_exercise_has_a_blank_answer_cell_and_help(number):
    exercises, answers = in_notebook(number), tagged(number, "answer")
    assert len(answers) == len(exercises) >= (1 if number == "00" else 3)
    helps = [cell.source for cell in tagged(number, "help")]
    for name, exercise in exercises.items():
        (cell,) = [c for c in answers if c.source.endswith(f"ex.{name}.check({exercise.name})")]
        assert cell.outputs[-1].data["text/plain"].startswith("Not attempted"), name
        # Alone in its cell, a line runs even with the space that removing its # leaves.
        assert {f"# ex.{name}.hint()", f"# ex.{name}.solution()"} <= set(helps)
        if isinstance(exercise, Calculation):
            assert any(cell.source == f"ex.{name}.ask()" for cell in cells(number)), name


@each_lesson
def test_no_exercise_is_left_out_by_accident(number):
    left_out = members(number).keys() - in_notebook(number).keys()
    assert left_out == ONLY_IN_STORED_COPIES.get(number, set())


@each_lesson
def test_questions_are_asked_and_have_one_right_option(number):
    questions = members(number, Question)
    assert questions
    for name, question in questions.items():
        assert any(cell.source == f"ex.{name}" for cell in cells(number)), name
        assert [option.is_right for option in question.options].count(True) == 1, name
        assert len({option.why for option in question.options}) == len(question.options) >= 3


@each_lesson
def test_written_question_has_a_place_to_answer_and_a_model_answer(number):
    parts = [tagged(number, tag) for tag in ("written-question", "written-answer", "model-answer")]
    assert {len(part) for part in parts} == {0 if number == "00" else 1}
    for place, model_answer in zip(parts[1], parts[2], strict=True):
        assert (place.cell_type, place.source) == ("raw", "")
        assert model_answer.source == "ex.model_answer"
        assert len(members(number, ModelAnswer)["model_answer"].points) >= 2


@each_lesson
def test_a_viewer_that_unfolds_everything_shows_no_answer(number):
    for cell in cells(number):
        shown = [cell.source, *(output.get("data") for output in cell.get("outputs", []))]
        assert "<details" not in str(shown)


@each_lesson
def test_stored_outputs_show_pictures_with_alt_text_and_no_dead_widgets(number):
    outputs = [output for cell in cells(number) for output in cell.get("outputs", [])]
    bundles = [output.get("data", {}) for output in outputs]
    pictures = [bundle for bundle in bundles if "image/png" in bundle]
    assert pictures
    assert all(re.match(r"[^<].{20}", picture["text/plain"]) for picture in pictures)
    assert not any(WIDGET_VIEW in bundle for bundle in bundles)


@each_lesson
def test_the_lesson_runs_with_its_solutions_pasted_in(number):
    sources = [cell.source for cell in cells(number) if cell.cell_type == "code"]
    for name, exercise in in_notebook(number).items():
        check = f"ex.{name}.check({exercise.name})"
        pasted = exercise.solution().text.split("```")[1].removeprefix("python")
        assert ("def " in pasted) == isinstance(exercise, Exercise), name
        (position,) = [i for i, source in enumerate(sources) if source.endswith(check)]
        sources[position] = f"{pasted}\nresult = {check}\nassert result, result"
    run_cells(sources)


def names_used_by(number):
    """What a learner's stored copy of the lesson asks of the package."""
    code = "\n".join(cell.source for cell in cells(number) if cell.cell_type == "code")
    packages = "datasets|explorers|feature_weights|kernels|metrics|plots|prototypes|study|tuning"
    packages += "|soft_neighbors|sequences"
    library = re.findall(rf"(?<![\w.])((?:{packages})\.\w+)\(", code)
    exercises = [f"exercises.lesson{number}.{name}" for name in re.findall(r"\bex\.(\w+)", code)]
    return {f"knnlab.{name}" for name in library + exercises}


def test_copies_of_released_lessons_find_every_name_they_use():
    released = (Path(__file__).parent / "released_names.txt").read_text(encoding="utf-8").split()
    assert set().union(*map(names_used_by, NUMBERS)) <= set(released), "add the new names"
    for name in released:
        module, _, attribute = name.rpartition(".")
        assert hasattr(importlib.import_module(module), attribute), name
