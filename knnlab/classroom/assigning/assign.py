"""`knnlab assign`: a folder to post, and a key to keep."""

import json
import secrets
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from knnlab.classroom.assigning.answers import answer_key
from knnlab.classroom.assigning.autograder import AUTOGRADER, write_autograder
from knnlab.classroom.assigning.code import run_cells
from knnlab.classroom.assigning.corrections import (
    corrected,
    is_edited,
    keep_the_names,
    what_changed,
)
from knnlab.classroom.assigning.files import (
    copy_files,
    make_private,
    refuse_nesting,
    write_text,
)
from knnlab.classroom.assigning.handout import in_words
from knnlab.classroom.assigning.key import DATA, FILE, Key, Lesson
from knnlab.classroom.assigning.nbgrader_source import source_notebook
from knnlab.classroom.assigning.posting import hand_out
from knnlab.classroom.assigning.preparing import prepare_lesson
from knnlab.classroom.assigning.roster import Student, read_roster
from knnlab.classroom.publishing.colab import course_repository, install_cell
from knnlab.jupyter.lessons import all_lessons, find_notebook
from knnlab.jupyter.workspace import write_notebook


def main(
    names: Sequence[str],
    out: Path,
    key_folder: Path | None = None,
    roster: Path | None = None,
    seed: str | None = None,
    one_file: bool = False,
    repository: str | None = None,
    gradescope: bool = False,
) -> None:
    out = out.expanduser().resolve()
    key_folder = (key_folder or out.with_name(f"{out.name}-key")).expanduser().resolve()
    refuse_nesting(key_folder, out, "Name another folder with --key, so that it is not posted.")
    paths = sorted({find_notebook(name) for name in names}, key=lambda path: path.name)
    for path in paths:
        refuse_nesting(path, out, "Name another folder with --out, so that it is not posted.")
    students = read_roster(roster.expanduser()) if roster else []
    course = course_repository(repository)
    lessons = [prepare_lesson(path) for path in paths]
    if len({lesson.number for lesson in lessons}) < len(paths):
        raise ValueError("Two of these notebooks have the same number or name. Rename one.")
    if len({p.parent for p, each in zip(paths, lessons, strict=True) if each.data}) > 1:
        raise ValueError("Put the notebooks that have data files into one folder.")
    data = {n: p.parent / n for p, each in zip(paths, lessons, strict=True) for n in each.data}

    if (key_folder / FILE).exists():
        key = Key.load(key_folder)
        _refuse_another_assignment(key, lessons, students, seed)
        lessons = [_as_corrected(key, *pair) for pair in zip(paths, lessons, strict=True)]
    elif _contents(key_folder):
        raise ValueError(f"{key_folder} is not empty. Name a new folder with --key.")
    else:
        key = Key(out.name, seed or secrets.token_hex(16), lessons, folder=key_folder)
    if _contents(out) and not any(_belongs(path, key) for path in out.rglob("*.ipynb")):
        raise ValueError(
            f"{out} already holds other files. Name a new folder with --out or, to add students "
            "to an assignment, name its key with --key."
        )

    make_private(key_folder)
    (key_folder / DATA).mkdir(exist_ok=True)
    before = key
    if (key_folder / FILE).exists() and is_edited(key, lessons, data):
        key = corrected(key, lessons, data)
    for path, lesson in zip(paths, key.lessons, strict=True):
        copy_files(lesson.data, path.parent, key_folder / DATA)
    key.one_file |= one_file
    run_cells.cache_clear()  # The data may have changed.

    with chdir(key_folder / DATA):  # An instructor's exercises may read their data.
        student_count = len(key.students)
        key.enroll(students)
        key.save(key_folder)
        write_text(key_folder / "answers.md", answer_key(key))
        first = [install_cell(course)] if course else []
        has_grown = len(key.students) > student_count
        report = hand_out(key, out, first, has_grown, is_corrected=key is not before)
        for path, lesson in zip(paths, key.lessons, strict=True):
            if path in all_lessons() and not (key_folder / "nbgrader" / path.name).exists():
                (key_folder / "nbgrader").mkdir(exist_ok=True)
                write_notebook(source_notebook(key, lesson), key_folder / "nbgrader" / path.name)

    print(f"{report} The work is worth {in_words(key.points)}.")
    if key is not before:
        print(*what_changed(before, key), sep="\n")
    is_personal = key.students and not key.one_file
    print(f"Give each student their own folder in {out}" if is_personal else f"Post {out}")
    print(f"Keep {key_folder} private and safe: it holds the answers, and grading needs it.")
    if gradescope or (key_folder / AUTOGRADER).exists():  # An old one would lack the changes.
        print(*write_autograder(key), sep="\n")
    if not course:
        print("For students on Colab, give the course's public address with --repository.")


def _as_corrected(key: Key, path: Path, lesson: Lesson) -> Lesson:
    """One of the course's own lessons stays as it was handed out, also after an upgrade."""
    if path in all_lessons():
        return key.lesson(lesson.number)
    keep_the_names(lesson, [version.lesson(lesson.number) for version in [*key.earlier, key]])
    return lesson


def _refuse_another_assignment(
    key: Key, lessons: list[Lesson], students: list[Student], seed: str | None
) -> None:
    numbers = [lesson.number for lesson in key.lessons]
    known = {student.id.casefold().lstrip("0"): student.id for student in key.students}
    if numbers != [lesson.number for lesson in lessons]:
        reason = f"of the lessons {' '.join(numbers)}"
    elif seed not in (None, key.seed):
        reason = "with another seed"
    elif students and not key.students:
        reason = "without a roster"
    else:
        for student in students:
            old = known.get(student.id.casefold().lstrip("0"), student.id)
            if old != student.id and student.id not in key.numbers:
                raise ValueError(f"The roster has {student.id!r} where it had {old!r}. Correct it.")
        return
    raise ValueError(
        f"{key.folder} is the key of an assignment {reason}. To correct that one, use the same "
        "notebook names and options as before. For a new one, name a new folder with --out."
    )


def _contents(folder: Path) -> list[Path]:
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder.")
    return list(folder.glob("[!.]*"))


def _belongs(path: Path, key: Key) -> bool:
    try:
        return bool(json.loads(path.read_bytes())["metadata"]["knnlab"]["assignment"] == key.id)
    except (ValueError, KeyError, TypeError):
        return False
