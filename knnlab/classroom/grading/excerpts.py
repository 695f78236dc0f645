"""The parts of a student's notebook that a marker needs to see for each item."""

import ast
from collections import defaultdict
from collections.abc import Collection, Sequence

from knnlab.classroom.assigning.code import names_in, parse
from knnlab.classroom.assigning.key import Item, Lesson
from knnlab.classroom.grading.cells import ADDED_AT_THE_TOP, Cell


def own_cells(
    cells: Sequence[Cell], lesson: Lesson, given: Collection[str]
) -> dict[str, list[Cell]]:
    """Each cell that the student wrote or changed, under the item that is nearest to it."""
    landmarks = [
        (place, item.name)
        for place, cell in enumerate(cells)
        for item in lesson.items
        if _belongs_to(cell, item)
    ]
    # If no item can be found, any cell may be the answer to any of them.
    landmarks = landmarks or [(0, item.name) for item in lesson.items]
    found = defaultdict(list)
    for place, cell in enumerate(cells):
        if cell.source in given or ADDED_AT_THE_TOP.search(cell.source) or not cell.source.strip():
            continue
        least = min((abs(place - other) for other, _ in landmarks), default=0)
        for name in {name for other, name in landmarks if abs(place - other) == least}:
            found[name].append(cell)
    return found


def _belongs_to(cell: Cell, item: Item) -> bool:
    if not item.exercise:
        return item.question.strip() in cell.source or cell.id == f"{item.name}-box"
    if f".check({item.name})" in cell.source or f"def {item.name}(" in cell.source:
        return True
    return cell.kind == "code" and item.name in names_in(cell.source).bound


def names_used_by(name: str, cells: Sequence[Cell]) -> set[str]:
    """The names that an answer reads, directly or through the student's other definitions."""
    reads = _what_definitions_read(cells)
    used, waiting = set[str](), [name]
    while waiting:
        new = reads.get(waiting.pop(), set()) - used
        used |= new
        waiting += new
    return used - {name}


def _what_definitions_read(cells: Sequence[Cell]) -> dict[str, set[str]]:
    reads: dict[str, set[str]] = {}
    for cell in cells:
        if cell.kind != "code" or not names_in(cell.source).assigned:  # So also if it cannot run.
            continue
        for statement in parse(cell.source).body:
            names = names_in(ast.unparse(statement))
            reads |= dict.fromkeys(names.assigned, names.read)
    return reads
