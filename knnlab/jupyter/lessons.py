"""Where the original lessons are, and which one a name means."""

import json
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries the lessons inside the package. A checkout keeps them beside it.
CHECKOUT = None if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent
FOLDER = (CHECKOUT or _PACKAGE) / "notebooks"


def all_lessons(folder: Path | None = None) -> list[Path]:
    """The original notebooks in course order: those in a folder, or else the installed ones."""
    folder = folder or FOLDER
    found = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    if not found:
        raise FileNotFoundError(f"There are no lessons in {folder}. Install knnlab again.")
    return found


def title(lesson: Path) -> str:
    """The heading with which a lesson opens."""
    opening = "".join(json.loads(lesson.read_bytes())["cells"][0]["source"])
    return opening.partition("\n")[0].removeprefix("# ")


def find_lesson(name: str | int, folder: Path | None = None) -> Path:
    """The original of the lesson called "4", "04", "04_overlap_metric" or by its file name."""
    wanted = Path(str(name).strip()).name.lower().removesuffix(".ipynb")
    available = all_lessons(folder)
    for lesson in available:
        number, title = lesson.stem.split("_", 1)
        if wanted in (number, str(int(number)), title, lesson.stem):
            return lesson
    names = ", ".join(lesson.stem for lesson in available)
    raise ValueError(f"There is no lesson {name!r}. Give the number or name of one of: {names}.")


def find_notebook(name: str) -> Path:
    """A notebook of your own by its path, or else a lesson by its number or name."""
    path = Path(name).expanduser()
    if path.suffix == ".ipynb" and path.is_file():
        return path.resolve()
    if path.name != name:
        raise ValueError(f"There is no notebook {path}.")
    return find_lesson(name)
