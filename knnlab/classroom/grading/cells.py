"""Set a student's cells against the handout's: which must run, and what did they write?"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from knnlab.classroom.assigning.code import ONLY_DRAWS, names_in
from knnlab.classroom.assigning.draft import stock_cells
from knnlab.classroom.assigning.handout import SETUP
from knnlab.classroom.assigning.key import Lesson
from knnlab.classroom.grading.pictures import ROOM_FOR_PICTURES, pictures_in

PACKED = re.compile(r'(?<=Assignment\(")[\w+/=]+')  # Grading has the key instead.
ADDED_AT_THE_TOP = re.compile(rf'{SETUP}|find_spec\("knnlab"\)|^\*\*This is an assignment')


class Cell(NamedTuple):
    kind: str
    source: str
    id: str = ""
    tags: Sequence[str] = ()
    pictures: Sequence[str] = ()  # as data URLs
    lacks_pictures: bool = False  # There was no room for some.


def cells_of(notebook: dict[str, Any]) -> list[Cell]:
    cells, room = [], ROOM_FOR_PICTURES
    for cell in notebook["cells"]:
        source = PACKED.sub("", "".join(cell.get("source") or ""))
        source = source.encode(errors="replace").decode().strip("\n")
        tags = [str(tag) for tag in (cell.get("metadata") or {}).get("tags") or []]
        # What an untouched demonstration draws is not the student's work.
        own = [picture for picture in pictures_in(cell) if source not in stock_cells()]
        pictures = []
        for picture in own:
            if len(picture) <= room:
                pictures.append(picture)
                room -= len(picture)
        kind, name = str(cell["cell_type"]), str(cell.get("id", ""))
        cells.append(Cell(kind, source, name, tags, pictures, lacks_pictures=pictures != own))
    return cells


class Step(NamedTuple):
    number: int  # of the cell in the student's notebook, or 0 for one that they deleted
    source: str
    is_own: bool


def steps_to_run(cells: Sequence[Cell], lesson: Lesson) -> list[Step]:
    """The code cells in order, less the untouched demonstrations that only draw or come last."""
    handout = [cell for cell in cells_of(lesson.notebook) if cell.kind == "code"]
    given = {cell.source for cell in handout}
    demonstrations = {cell.source for cell in handout if not {"answer", "setup"} & {*cell.tags}}
    drawings = {source for source in demonstrations if ONLY_DRAWS.fullmatch(source)}
    steps = [
        Step(number, cell.source, cell.source not in given)
        for number, cell in enumerate(cells, start=1)
        if cell.kind == "code" and cell.source not in drawings
    ]
    steps = _deleted(handout, steps, lesson) + steps
    while steps and steps[-1].source in demonstrations:
        steps.pop()
    return steps


def _deleted(handout: Sequence[Cell], steps: Sequence[Step], lesson: Lesson) -> list[Step]:
    """The handout's cells that define a name which the student's notebook no longer defines."""
    defined = {item.name for item in lesson.exercises}
    for step in steps:
        defined |= names_in(step.source).bound
    return [
        Step(0, cell.source, False) for cell in handout if names_in(cell.source).bound - defined
    ]


def written_answers(cells: Sequence[Cell], lesson: Lesson) -> dict[str, str]:
    """For each question, the student's own text from just above it down to the next task."""
    handout = cells_of(lesson.notebook)
    questions = [item for item in lesson.items if not item.exercise]
    boxes = [cell for cell in handout if "written-answer" in cell.tags]
    given = {line.strip() for cell in handout for line in cell.source.splitlines()} - {""}
    prompts = [c.source for c in handout if {"written-question", "written-answer"} & {*c.tags}]
    answers = {item.name for item in lesson.exercises}
    texts: dict[str, list[str]] = {item.name: [] for item in questions}
    current, above, elsewhere = "", list[str](), list[str]()
    for cell in (cell for cell in cells if not ADDED_AT_THE_TOP.search(cell.source)):
        for item, box in zip(questions, boxes, strict=False):
            if item.question.strip() in cell.source or cell.id == box.id:
                current = item.name
                texts[current] += above
        lines = [line for line in cell.source.splitlines() if line.strip() not in given]
        if cell.kind == "code" and answers & names_in(cell.source).bound:
            lines = [line for line in lines if line.startswith("#") and "answer" not in cell.tags]
            current = "" if "answer" in cell.tags else current
        text = re.sub("|".join(map(re.escape, prompts)), "", "\n".join(lines)).strip()
        if cell.kind == "code":
            text = re.sub(r"(?m)^#+ ?", "", text)
        if text and current:
            texts[current].append(text)
        elif text and (cell.kind != "code" or "written-answer" in cell.tags):
            elsewhere.append(text)
        above = [*above, text] if text and not current else []
    return {name: "\n\n".join(dict.fromkeys(near or elsewhere)) for name, near in texts.items()}
