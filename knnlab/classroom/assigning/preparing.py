"""Split a lesson, or an instructor's notebook, into what students get and what the key keeps."""

import json
import math
import re
from pathlib import Path

from knnlab.classroom.assigning.code import names_in
from knnlab.classroom.assigning.draft import CHANGE_TO_LESSON, MARKUP, PRIVATE, Draft
from knnlab.classroom.assigning.handout import SETUP, Cell, in_words, new_cell, tags
from knnlab.classroom.assigning.key import POINTS, Item, Lesson, points_in
from knnlab.exercises.checker import Task
from knnlab.exercises.sealed import seal, unseal, verify

HEADING = rf"{MARKUP}(private\W+)?((grading |marking )?rubric|marking scheme|(a )?model answer)"
RUBRIC = re.compile(rf"(?i){HEADING}(?![a-z]| *=)|(?P<of>\w+)\.model_an")
NOT_FOR_STUDENTS = re.compile(rf"(?im)^({PRIVATE}|{HEADING}([:*_<]| \(| *$))")
SOLUTION = r"((sample|model|my|the) )?solutions?( \d\w*| (to|for) (question|exercise|part) .*)?"
TITLED_SOLUTION = re.compile(rf"(?im)\A{MARKUP}{SOLUTION}[*_ ]*(:|\.?[*_]*$|</)")
# The marks that nbgrader and Otter put around what they remove.
MARKED_SOLUTION = re.compile(
    r"(?m)(?i:(#|===|<!--) *begin (solution|hidden tests?|mark scheme)\b)|# *(SOLUTION|HIDDEN)\b"
)
IN_CODE = re.compile(rf"(?im)^# *\(?{POINTS} *(?:[.:)]|$)")
IN_TEXT = re.compile(rf"(?im)[(\[]{POINTS}[)\]][*_ ]*(?:$|\.[*_\s]*\Z)")
HINTS_OFF = r"(?im)^# *hints:? *off\b.*\n?"
LINK_TO_LESSON = re.compile(r"\[([^\]]+)\]\(\d\d_\w+\.ipynb[^)]*\)")
WHERE_TO_WRITE = "Click in the empty box below, and type your answer."
ON_COLAB = "On Colab, add a text cell below this one and type there."


def prepare_lesson(path: Path) -> Lesson:
    draft = Draft(path)
    lesson = Lesson(path.stem, [], draft.notebook)
    lesson.data = draft.files(draft.own)
    lesson.has_hints = not re.search(HINTS_OFF, "\n".join(draft.code.values()))
    with draft.among(lesson.data):
        lesson.code = draft.run_private_cells()
        cells = _for_students(draft, lesson)
        exercises = {i.exercise: _as_sent(lesson.task(i)) for i in lesson.exercises if not i.module}
    lesson.files = draft.files(draft.own - draft.private)
    _refuse_solutions_in_helpers(draft)
    if not lesson.items:
        raise ValueError(f"{path} has no exercise and no written question to grade.")
    code = {n: c["source"] for n in cells for c in cells[n] if c["cell_type"] == "code"}
    for number in draft.orphans(code):
        print(f"Cell {number} is left out, since it needs a cell that was deleted.")
        del cells[number], code[number]
    with draft.among(lesson.files):
        draft.run_as_a_student(code, exercises)
    lesson.notebook["cells"] = [cell for own in cells.values() for cell in own]
    return lesson


def _as_sent(task: Task) -> Task:
    """An exercise as students get it, which needs no private cell or file."""
    return unseal(json.loads(json.dumps(seal(task))))


def _refuse_solutions_in_helpers(draft: Draft) -> None:
    for number in sorted(draft.own - draft.private):
        helpers = [name for name in draft.files({number}) if name.endswith(".py")]
        for name in helpers:
            source = (draft.path.parent / name).read_text(encoding="utf-8", errors="replace")
            if MARKED_SOLUTION.search(source):
                with draft.blaming(number):
                    raise ValueError(f"Students would get {name}, which holds a solution or test.")


def is_not_for_students(cell: Cell) -> bool:
    """Whether a cell that is not marked as private still holds a rubric, a note or a solution."""
    source = cell["source"]
    is_rubric = RUBRIC.match(source) or "model-answer" in tags(cell)
    has_private_part = cell["cell_type"] != "code" and NOT_FOR_STUDENTS.search(source)
    return bool(is_rubric or has_private_part or MARKED_SOLUTION.search(source))


def _shows_a_solution(source: str) -> bool:
    return bool(TITLED_SOLUTION.search(source) or MARKED_SOLUTION.search(source))


def _for_students(draft: Draft, lesson: Lesson) -> dict[int, list[Cell]]:
    """What stands in place of each cell. The lesson gains its items on the way."""
    cells: dict[int, list[Cell]] = {}
    prose: Cell | None = None  # the last text, which a rubric makes a question
    unmatched: set[int] = set()  # questions that have no rubric yet
    for number, cell in draft.cells.items():
        with draft.blaming(number):
            if (rubric := RUBRIC.match(cell["source"])) or "model-answer" in tags(cell):
                module = draft.modules[rubric["of"]] if rubric and rubric["of"] else ""
                unmatched -= {n for n in unmatched if any(c is prose for c in cells[n])}
                cells[number], prose = _question(prose, cell, module, lesson), None
                draft.private.add(number)
            elif number in draft.private:
                cells[number] = _in_place_of_private(cell, draft, lesson)
            elif number in draft.own and _shows_a_solution(cell["source"]):
                raise ValueError(
                    "Students would see this solution or hidden test. Move it into a cell that "
                    "starts with `# private`, or in Markdown with `Private:`."
                )
            elif check := draft.checks.get(number):
                item = Item(check[3], 0, draft.modules.get(check[1], ""), check[2])
                others = names_in(cell["source"]).read & draft.answers - {item.name}
                if others and "..." not in cell["source"]:  # Its check fails while they are blank.
                    raise ValueError("This cell may hold the solution. Put `...` in its place.")
                cells[number] = [_exercise(cell, item, lesson)]
            elif "written-answer" in tags(cell) or cell["source"] == WHERE_TO_WRITE:
                continue  # Each question gets a new box.
            elif number in draft.code:
                cells[number] = _code(cell, number in draft.own, draft, lesson)
            elif NOT_FOR_STUDENTS.search(cell["source"]):
                raise ValueError("Move the rubric or the private part into a cell of its own.")
            elif text := re.sub(r"(?m)^Next: \[.*", "", cell["source"]).strip():
                cells[number] = [prose := cell | {"source": LINK_TO_LESSON.sub(r"\1", text)}]
                unmatched |= {number} if "written-question" in tags(cell) else set()
    if unmatched:
        with draft.blaming(min(unmatched)):
            raise ValueError("Below this question, add a Markdown cell that starts with `Rubric`.")
    return cells


def _in_place_of_private(cell: Cell, draft: Draft, lesson: Lesson) -> list[Cell]:
    assigned = sorted(names_in(cell["source"]).assigned)
    tasks = [name for name in assigned if isinstance(lesson.names("").get(name), Task)]
    if unused := set(tasks) - {check[2] for check in draft.checks.values()}:
        raise ValueError(f"No answer cell ends in `{min(unused)}.check(...)`.")
    lines = "\n".join(f"{name} = {SETUP}.{name}" for name in tasks)
    return [new_cell("code", cell["id"], lines, "setup")] if tasks else []


def _exercise(cell: Cell, item: Item, lesson: Lesson) -> Cell:
    if item.name in [other.name for other in lesson.items]:
        raise ValueError(f"An earlier answer is also called `{item.name}`. Rename or delete one.")
    task, stated = lesson.task(item), IN_CODE.search(cell["source"])
    if not item.module:
        verify(task)
    item.points = float(stated[1].replace(",", ".")) if stated else task.points
    lesson.items.append(item)
    source = cell["source"] if stated else f"# {in_words(item.points)}\n{cell['source']}"
    return new_cell("code", cell["id"], source, "answer")


def _question(question: Cell | None, cell: Cell, module: str, lesson: Lesson) -> list[Cell]:
    """Take the rubric out, and put a box to write in."""
    bullets = re.findall(r"(?m)^(?:[-*+]|\d+[.)]) +(.+(?:\n  +\S.*)*)", cell["source"])
    rubric = [" ".join(bullet.split()) for bullet in bullets]
    if module:
        if not (question and "written-question" in tags(question)):
            return []  # The lesson's question has been deleted.
        rubric = list(lesson.names(module)["model_answer"].points)
    earlier = [item.rubric for item in lesson.items if item.rubric]
    if not (question and rubric) or rubric in earlier:
        raise ValueError(
            "Each question needs a rubric of its own, below it: a Markdown cell with the line "
            "`Rubric`, and then a line that starts with `- ` for each point."
        )
    text, stated = question["source"], IN_TEXT.findall(question["source"])
    name = f"written{len(earlier) + 1 if earlier else ''}"
    points = _total(rubric, float(stated[-1].replace(",", ".")) if stated else None)
    lesson.items.append(Item(name, points, question=text, rubric=rubric))
    text += "" if stated else f" ({in_words(points)})"
    question.update(source=text, metadata={"tags": ["written-question"]})
    return [
        new_cell("markdown", f"{name}-help", f"{WHERE_TO_WRITE} {ON_COLAB}", "help"),
        new_cell("raw", f"{name}-box", "", "written-answer"),
    ]


def _total(rubric: list[str], stated: float | None) -> float:
    """A question's points follow from its rubric, and must agree with any that it states."""
    lines = [points_in(line) for line in rubric]
    written = sum(points or 0 for points in lines)
    if stated is None:
        return written + lines.count(None)
    if math.isclose(written, stated) or (written < stated and None in lines):
        return stated
    raise ValueError(
        f"The question says {in_words(stated)}, but the lines of its rubric add up to "
        f"{written:g}. Correct one of them."
    )


def _code(cell: Cell, is_own: bool, draft: Draft, lesson: Lesson) -> list[Cell]:
    if "show_source(" in cell["source"]:  # The library's version of an exercise is its solution.
        return [new_cell("markdown", cell["id"], "*The assignment leaves out this source code.*")]
    calls = "solution" if lesson.has_hints else "solution|hint"
    source = re.sub(rf"{HINTS_OFF}|^.*\.({calls})\(\).*\n?", "", cell["source"]).strip("\n")
    if is_own:
        if taken := draft.answers & names_in(source).bound:
            raise ValueError(f"Students would see `{min(taken)}`. Start the cell with `# private`.")
        if "answer" in tags(cell) and names_in(source).bound:
            raise ValueError("An answer cell defines `name`, and ends in `exercise.check(name)`.")
        if CHANGE_TO_LESSON.search(source):
            raise ValueError("Grading would not see this change to the lesson's exercises.")
        cell["metadata"]["tags"] = ["setup"]  # Grading never skips such a cell.
    return [cell | {"source": source}] if source else []
