"""The notebook that a student gets: a prepared lesson, with instructions and their numbers."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from knnlab.classroom.assigning.files import digest
from knnlab.classroom.assigning.key import EVERYONE, Key, Lesson
from knnlab.classroom.student import disguised, pack
from knnlab.exercises.sealed import seal

Cell = dict[str, Any]

FORMAT = 3
SETUP = "this_assignment"
OPEN = f"""\
# Run this cell first. It sets up the assignment.
from knnlab.classroom.student import Assignment

{SETUP} = Assignment("{{}}")"""
SIGN = f'# Type your student ID or email address between the quotes.\n{SETUP}.sign("")'
INSTRUCTIONS = """\
**This is an assignment, worth {total}.** Run the cells in order, from the top.

Write each answer in its own cell, in place of the `...`. You may add cells, and use `check` as \
often as you like. Your functions will also be run on inputs that you have not seen. \
Before you hand this notebook in, restart it, run all cells, and save it."""


def tags(cell: Cell) -> list[str]:
    return list(cell["metadata"].get("tags", []))


def in_words(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def new_cell(kind: str, name: str, source: str, *tags: str) -> Cell:
    cell = {"cell_type": kind, "id": name, "metadata": {"tags": list(tags)}, "source": source}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell


def handout(key: Key, lesson: Lesson, student: str, first: Sequence[Cell] = ()) -> dict[str, Any]:
    """For one student or for everyone. With a roster, everyone's asks for the student's ID."""
    signers = [each.id for each in key.students] if student == EVERYONE and key.one_file else []
    signers *= bool(key.numbers_of(EVERYONE, lesson))
    places = {name: place for place, name in enumerate(signers)}
    content = {
        "id": key.id,
        "hints": lesson.has_hints,
        "exercises": {
            item.name: [item.module, item.exercise, item.module or _sealed(lesson, item.name, {})]
            for item in lesson.exercises
        },
        "versions": [_version(key, lesson, name) for name in signers or [student]],
        "students": {
            disguised(text, key.id): places[min(found)]
            for text, found in (key.directory() if signers else {}).items()
            if len(found) == 1
        },
    }
    setup = new_cell("code", "assignment-setup", OPEN.format(pack(content)))
    setup["metadata"] |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
    added = [*first, setup, *([new_cell("code", "assignment-sign", SIGN)] if signers else [])]
    notebook = deepcopy(lesson.notebook)
    if not any(cell["id"] == "assignment" for cell in notebook["cells"]):  # Format 1 has its own.
        text = INSTRUCTIONS.format(total=in_words(lesson.points))
        added.insert(0, new_cell("markdown", "assignment", text))
    opening = notebook["cells"][0]
    top = opening["cell_type"] == "markdown" and not tags(opening)
    notebook["cells"][top:top] = added
    stamp = {"assignment": key.id, "lesson": lesson.number, "student": student or None}
    stamp |= {"version": key.version, "cells": fingerprint(notebook)}
    notebook["metadata"]["knnlab"] = {"format": FORMAT, **stamp}
    return notebook


def fingerprint(notebook: dict[str, Any]) -> str:
    """It changes when someone edits, adds or removes a cell."""
    return digest(["".join(cell["source"]) for cell in notebook["cells"]])


def _version(key: Key, lesson: Lesson, student: str) -> dict[str, Any]:
    numbers = key.numbers_of(student, lesson)
    own = {item.name for item in lesson.exercises if not item.module}
    return {n: _sealed(lesson, n, numbers) if n in own else given for n, given in numbers.items()}


def _sealed(lesson: Lesson, name: str, numbers: dict[str, str]) -> dict[str, Any]:
    sealed = seal(lesson.task(lesson.item(name), numbers))
    if not lesson.has_hints:
        sealed["settings"]["hints"] = []
    return sealed
