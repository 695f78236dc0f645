"""The learner's own copies of the lessons. Nothing here overwrites one."""

import itertools
import json
import os
from pathlib import Path
from typing import Any

from knnlab.jupyter import lessons

DEFAULT_DIRECTORY = "~/knnlab-lessons"
OPEN_FOLDER = "KNNLAB_LESSONS"  # the variable in which `knnlab start` names the folder it serves
_IGNORE_EVERYTHING = "# Your lessons are yours: the course's repository ignores them.\n*\n"


def clean_copy(lesson: Path) -> dict[str, Any]:
    """The notebook as if it had never been run, so that no output gives an answer away."""
    notebook: dict[str, Any] = json.loads(lesson.read_bytes())
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
            cell["metadata"].pop("execution", None)
    return notebook


def prepare(directory: str | Path) -> Path:
    """Create the learner's folder, keep it out of the course's repository, and return its path."""
    folder = Path(os.path.expanduser(directory)).resolve()  # noqa: PTH111 (never raises)
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder for your lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    if lessons.CHECKOUT and folder.is_relative_to(lessons.CHECKOUT):
        ignore = folder / ".gitignore"
        if not any(folder.iterdir()):
            ignore.write_text(_IGNORE_EVERYTHING, encoding="utf-8")
        elif not ignore.exists() or ignore.read_text(encoding="utf-8") != _IGNORE_EVERYTHING:
            raise ValueError(
                f"{folder} is part of the course itself. Name a new folder for your lessons, "
                f"or name none to use {DEFAULT_DIRECTORY}."
            )
    return folder


def add_missing(folder: Path) -> list[Path]:
    """Copy each lesson that the folder lacks, and return the new files."""
    added = []
    for lesson in lessons.all_lessons():
        copy = folder / lesson.name
        if not os.path.lexists(copy):
            write_notebook(clean_copy(lesson), copy)
            added.append(copy)
    return added


def folder_in_use() -> Path:
    """The folder that JupyterLab serves, or else the current or default one if it has lessons."""
    if served := os.environ.get(OPEN_FOLDER):
        return Path(served)
    for place in (".", DEFAULT_DIRECTORY):
        folder = Path(place).expanduser()
        if any((folder / lesson.name).exists() for lesson in lessons.all_lessons()):
            return folder
    raise ValueError(
        "Your lessons are not in this folder. Name theirs, as in `knnlab restore 2 FOLDER` "
        "or `restore(2, 'FOLDER')`. On Colab, open the lesson's link again instead."
    )


def restore(lesson: str | int, folder: str | Path | None = None) -> None:
    """Put a clean copy of a lesson beside your own, as in `restore(2)`, and say what it is called.

    Your own file stays where it is: an editor may hold changes to it that are not saved yet.
    """
    original = lessons.find_lesson(lesson)
    place = prepare(folder or folder_in_use())
    clean = clean_copy(original)
    # The mark comes early in the name, because a file browser cuts off the end.
    pattern = original.name.replace("_", "_clean-{}_", 1)
    for earlier in sorted(place.glob(pattern.format("*"))):
        if _has_same_cells(earlier, clean):
            print(f"Open {earlier.name} in {place}. It is a clean copy that you made earlier.")
            print("If you have changed it since then, save it and run this again.")
            return
    names = itertools.chain([original.name], map(pattern.format, itertools.count(1)))
    name = next(name for name in names if not os.path.lexists(place / name))
    write_notebook(clean, place / name)
    print(f"Open {name} in {place}. It is a clean copy. No other file has changed.")


def _has_same_cells(path: Path, notebook: dict[str, Any]) -> bool:
    """Only text and outputs count, since Jupyter changes the rest of a file just by saving it."""

    def contents(cells: list[dict[str, Any]]) -> list[Any]:
        return [("".join(cell["source"]), cell.get("outputs")) for cell in cells]

    try:
        return contents(json.loads(path.read_bytes())["cells"]) == contents(notebook["cells"])
    except (OSError, ValueError, KeyError, TypeError):  # It is no longer a notebook.
        return False


def write_notebook(notebook: dict[str, Any], path: Path) -> None:
    """Write the whole file or none of it: half a lesson would later pass for the learner's edit."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        text = json.dumps(notebook, indent=1, ensure_ascii=False)
        draft.write_text(text + "\n", encoding="utf-8", newline="\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
