"""Assign an edited notebook again. What was handed out before must still be graded."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, product
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from knnlab.classroom.assigning.handout import in_words, tags
from knnlab.classroom.assigning.key import DATA, FILE, VERSIONS, Key, Lesson


class Question(NamedTuple):
    name: str
    text: str
    cell: str  # its ID


def keep_the_names(new: Lesson, earlier: list[Lesson]) -> None:
    """Marks are kept under an item's name. So a question keeps its name when it moves."""
    for item in new.exercises:
        for old in earlier[-1].exercises:
            if (old.module, old.exercise) == (item.module, item.exercise) and old.name != item.name:
                raise ValueError(
                    f"The notebooks that were handed out call this answer `{old.name}`, and now it "
                    f"is `{item.name}`. Keep the old name, so that they can still be graded."
                )
    renamed = _lasting_names(_questions(new), earlier)
    for item in new.items:
        item.name = renamed.get(item.name, item.name)
    for cell in new.notebook["cells"]:
        name, _, part = cell["id"].rpartition("-")
        if name in renamed and part in ("help", "box"):
            cell["id"] = f"{renamed[name]}-{part}"


def _questions(lesson: Lesson) -> list[Question]:
    items = [item for item in lesson.items if not item.exercise]
    cells = [cell for cell in lesson.notebook["cells"] if "written-question" in tags(cell)]
    return [
        Question(item.name, item.question, cell["id"])
        for item, cell in zip(items, cells, strict=False)
    ]


def _lasting_names(questions: list[Question], earlier: list[Lesson]) -> dict[str, str]:
    """For each question's name by its place in the notebook, the name that its marks have."""
    current = _questions(earlier[-1])
    ever = [question for lesson in reversed(earlier) for question in _questions(lesson)]
    names: dict[str, str] = {}
    for candidates, sign in [
        (current, attrgetter("text", "cell")),
        (ever, attrgetter("text")),
        (current, attrgetter("cell")),
    ]:
        for question, old in product(questions, candidates):
            is_free = question.name not in names and old.name not in names.values()
            if is_free and sign(question) == sign(old):
                names[question.name] = old.name

    # What is left on both sides was typed again in a new cell.
    added = [question.name for question in questions if question.name not in names]
    removed = [old.name for old in current if old.name not in names.values()]
    if added and removed and len(added) != len(removed):
        raise ValueError(
            "Some written questions have both new words and a new cell, and their number has "
            "changed too. So it is unclear which marks belong to which. Change the words first, "
            "and run `assign`. Then add or remove questions, and run it again."
        )
    used = {item.name for lesson in earlier for item in lesson.items}
    unused = (f"written{n}" for n in count(2) if f"written{n}" not in used)
    return names | dict(zip(added, removed or unused, strict=False))


def is_edited(old: Key, lessons: list[Lesson], data: dict[str, Path]) -> bool:
    """`data` says where each of the new lessons' files is."""
    if lessons != old.lessons:
        return True
    return any(
        path.read_bytes() != (old.folder / DATA / name).read_bytes() for name, path in data.items()
    )


def corrected(old: Key, lessons: list[Lesson], data: dict[str, Path]) -> Key:
    """Put the key and its data aside as an earlier version, and return the next one."""
    aside = old.folder / VERSIONS / str(len(old.earlier) + 1)
    aside.mkdir(parents=True, exist_ok=True)
    if not (aside / FILE).exists():  # If it does, an earlier try failed after this step.
        shutil.copytree(old.folder / DATA, aside / DATA, dirs_exist_ok=True)
        old.save(aside)
    for name, path in data.items():
        (old.folder / DATA / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, old.folder / DATA / name)
    numbers = json.loads(json.dumps(old.numbers))
    earlier = [*old.earlier, replace(old, folder=aside, earlier=[])]
    return replace(old, lessons=lessons, numbers=numbers, earlier=earlier)


def what_changed(old: Key, new: Key) -> Iterator[str]:
    yield f"This is version {len(new.earlier) + 1} of the assignment. Old notebooks still grade."
    for column in new.items.keys() - old.items.keys():
        yield f"{column} is new. Students need the new notebook to answer it."
    for column in old.items.keys() - new.items.keys():
        yield f"{column} is gone, and no longer counts. Its marks return if you put it back."
    for column in sorted(old.items.keys() & new.items.keys()):
        was, now = old.items[column], new.items[column]
        if was.points != now.points:
            yield f"{column} was worth {in_words(was.points)}, and is now worth {now.points:g}."
        if (was.points, was.question, was.rubric) != (now.points, now.question, now.rubric):
            yield f"{column} has changed. Marks that people gave stay as they are, so check them."
    redrawn = {
        f"{lesson} {name}"
        for student, lessons in old.numbers.items()
        for lesson, numbers in lessons.items()
        for name in numbers
        if new.numbers[student][lesson].get(name, numbers[name]) != numbers[name]
    }
    for column in sorted(redrawn):
        yield f"{column} has new numbers, since the old ones no longer fit it."
    yield "Run `knnlab grade` again. It lists each mark that changes."
