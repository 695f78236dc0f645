"""The learner's own copies of the lessons. Nothing here overwrites their work."""

import itertools
import json
import os
from pathlib import Path
from typing import Any

from knnlab.jupyter import lessons

FOLDER_NAME = "knnlab-lessons"
DEFAULT_DIRECTORY = f"~/{FOLDER_NAME}"
OPEN_FOLDER = "KNNLAB_LESSONS"  # the variable in which `knnlab start` names the folder it serves
_ORIGINALS = ".originals"  # what `update` last handed out, kept inside the learner's folder
_IGNORE_EVERYTHING = "# Your lessons are yours: the course's repository ignores them.\n*\n"


def clean_copy(lesson: Path) -> dict[str, Any]:
    """The notebook as if it had never been run, so that no output gives an answer away."""
    notebook: dict[str, Any] = json.loads(lesson.read_bytes())
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        cell.get("metadata", {}).pop("slides", None)  # A lecturer's slides hold answers too.
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
            cell["metadata"].pop("execution", None)
    return notebook


def _full_path(directory: str | Path) -> Path:
    return Path(os.path.expanduser(directory)).resolve()  # noqa: PTH111 (never raises)


def prepare(directory: str | Path) -> Path:
    """Create the learner's folder, keep it out of the course's repository, and return its path."""
    folder = _full_path(directory)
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


def originals(folder: Path) -> Path:
    """Where this folder's lessons come from: the last update, or else the installed course."""
    updated = folder / _ORIGINALS
    return updated if updated.is_dir() else lessons.FOLDER


def add_missing(folder: Path) -> list[Path]:
    """Copy each lesson that the folder lacks, and return the new files."""
    added = []
    for lesson in lessons.all_lessons(originals(folder)):
        copy = folder / lesson.name
        if not os.path.lexists(copy):
            _write_whole(_as_handed_out(lesson), copy)
            added.append(copy)
    return added


def update(folder: Path, source: Path) -> None:
    """Hand out an instructor's files. One that the learner has changed or run stays as it is."""
    earlier = originals(folder)
    for new in sorted(filter(Path.is_file, source.rglob("*"))):
        name = new.relative_to(source)
        copy, old = folder / name, earlier / name
        try:
            contents = _as_handed_out(new)
        except (ValueError, KeyError, TypeError):  # A damaged notebook must not hold back the rest.
            continue
        is_outdated = _is_copy_of(copy, old) and not _is_copy_of(copy, new)
        if is_outdated or not os.path.lexists(copy):
            _write_whole(contents, copy)
        _write_whole(contents, folder / _ORIGINALS / name)


def _as_handed_out(original: Path) -> bytes:
    if original.suffix == ".ipynb":
        return _notebook_file(clean_copy(original))
    return original.read_bytes()


def _is_copy_of(copy: Path, original: Path) -> bool:
    """In a notebook only text and outputs count, since Jupyter changes the rest just by saving."""

    def contents(notebook: dict[str, Any]) -> list[Any]:
        return [("".join(cell["source"]), cell.get("outputs")) for cell in notebook["cells"]]

    try:
        if original.suffix == ".ipynb":
            return contents(json.loads(copy.read_bytes())) == contents(clean_copy(original))
        return copy.read_bytes() == original.read_bytes()
    except (OSError, ValueError, KeyError, TypeError):  # It is missing, or no longer a notebook.
        return False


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
    place = _full_path(folder or folder_in_use())
    original = lessons.find_lesson(lesson, originals(place))
    prepare(place)
    # The mark comes early in the name, because a file browser cuts off the end.
    pattern = original.name.replace("_", "_clean-{}_", 1)
    for earlier in sorted(place.glob(pattern.format("*"))):
        if _is_copy_of(earlier, original):
            print(f"Open {earlier.name} in {place}. It is a clean copy that you made earlier.")
            print("If you have changed it since then, save it and run this again.")
            return
    names = itertools.chain([original.name], map(pattern.format, itertools.count(1)))
    name = next(name for name in names if not os.path.lexists(place / name))
    _write_whole(_as_handed_out(original), place / name)
    print(f"Open {name} in {place}. It is a clean copy. No other file has changed.")


def write_notebook(notebook: dict[str, Any], path: Path) -> None:
    _write_whole(_notebook_file(notebook), path)


def _notebook_file(notebook: dict[str, Any]) -> bytes:
    text = json.dumps(notebook, indent=1, ensure_ascii=False)
    return f"{text}\n".encode()


def _write_whole(contents: bytes, path: Path) -> None:
    """Write the whole file or none of it: half a lesson would later pass for the learner's edit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(contents)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
