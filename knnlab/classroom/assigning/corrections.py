"""Assign an edited notebook again. What was handed out before must still be graded."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from knnlab.classroom.assigning.handout import Cell, tags
from knnlab.classroom.assigning.key import DATA, FILE, VERSIONS, Item, Key, Lesson


def keep_the_names(new: Lesson, earlier: list[Lesson]) -> None:
    """Marks are kept under an item's name. So a question keeps its name when it moves."""
    for item in new.exercises:
        for old in earlier[-1].exercises:
            if (old.module, old.exercise) == (item.module, item.exercise) and old.name != item.name:
                raise ValueError(
                    f"The notebooks that were handed out call this answer `{old.name}`, and now it "
                    f"is `{item.name}`. Keep the old name, so that they can still be graded."
                )
    by_text = {item.question: item.name for old in earlier for item, _ in _questions(old)}
    by_cell = {cell["id"]: item.name for old in earlier for item, cell in _questions(old)}
    questions = _questions(new)
    names = [by_text.get(item.question, "") for item, _ in questions]
    for place, (_, cell) in enumerate(questions):
        if not names[place] and by_cell.get(cell["id"]) not in names:
            names[place] = by_cell.get(cell["id"], "")

    used = {item.name for old in earlier for item in old.items}
    unused = (f"written{n}" for n in range(2, 1000) if f"written{n}" not in used)
    renamed = {
        item.name: name or next(unused) for (item, _), name in zip(questions, names, strict=True)
    }
    for item, _ in questions:
        item.name = renamed[item.name]
    for cell in new.notebook["cells"]:
        name, _, part = cell["id"].rpartition("-")
        if name in renamed and part in ("help", "box"):
            cell["id"] = f"{renamed[name]}-{part}"


def _questions(lesson: Lesson) -> list[tuple[Item, Cell]]:
    items = [item for item in lesson.items if not item.exercise]
    cells = [cell for cell in lesson.notebook["cells"] if "written-question" in tags(cell)]
    return list(zip(items, cells, strict=False))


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
        yield f"{column} is gone, and no longer counts."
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
