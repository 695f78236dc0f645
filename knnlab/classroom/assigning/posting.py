"""Fill the folder that is posted. A file that someone has edited there is never overwritten."""

import json
import shutil
from collections import Counter
from itertools import count
from pathlib import Path

from knnlab.classroom.assigning.files import copy_files, file_name
from knnlab.classroom.assigning.handout import Cell, fingerprint, handout
from knnlab.classroom.assigning.key import DATA, EVERYONE, Key, Lesson
from knnlab.jupyter.workspace import write_notebook


def hand_out(key: Key, out: Path, first: list[Cell], has_grown: bool, is_corrected: bool) -> str:
    """Write each student's notebooks and data, and say what was done."""
    students = [] if key.one_file else [student.id for student in key.students]
    done: Counter[str] = Counter()
    for student in students or [EVERYONE]:
        folder = out / file_name(student) if student else out
        for lesson in key.lessons:
            _update_data(key, lesson, folder)
            path = folder / f"{lesson.name}.ipynb"
            lacks_new_students = key.one_file and has_grown
            has_changed = is_corrected and lesson != key.earlier[-1].lesson(lesson.number)
            if not path.exists():
                write_notebook(handout(key, lesson, student, first), path)
                done["added"] += 1
            elif _is_untouched_and_old(path, key):
                write_notebook(handout(key, lesson, student, first), path)
                done["corrected"] += 1
            elif lacks_new_students or has_changed:
                later = (path.with_stem(f"{lesson.name}_v{number}") for number in count(2))
                beside = next(other for other in later if not other.exists())
                write_notebook(handout(key, lesson, student, first), beside)
                done["added under a name such as _v2"] += 1
    summary = ", ".join(f"{number} {what}" for what, number in done.items())
    return f"Notebooks: {summary or 'none new'}."


def _is_untouched_and_old(path: Path, key: Key) -> bool:
    """Whether the notebook is just as an earlier version of the key wrote it."""
    try:
        notebook = json.loads(path.read_bytes())
        stamp = notebook["metadata"]["knnlab"]
        return bool(stamp["version"] != key.version and stamp["cells"] == fingerprint(notebook))
    except (ValueError, KeyError, TypeError):
        return False


def _update_data(key: Key, lesson: Lesson, folder: Path) -> None:
    copy_files(lesson.files, key.folder / DATA, folder)
    for name in lesson.files:
        earlier = [version.folder / DATA / name for version in key.earlier]
        contents = [path.read_bytes() for path in earlier if path.exists()]
        if contents and (folder / name).read_bytes() in contents:
            shutil.copyfile(key.folder / DATA / name, folder / name)
