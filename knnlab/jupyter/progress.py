"""Which exercises a learner has solved, as their saved lessons show it. Nothing else is stored."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from knnlab.exercises.display import Markdown
from knnlab.jupyter.lessons import all_lessons, title
from knnlab.jupyter.workspace import originals

LESSON = re.compile(r"\bimport lesson(\d\d) as ex\b")
CHECK = re.compile(r"^[^#\n]*\bex\.(\w+)\.check\(", re.MULTILINE)


def course_map(folder: str | Path = ".") -> Markdown:
    """Every lesson, with a mark for each exercise whose check said "Correct" when it was saved."""
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        raise ValueError(f"There is no folder {folder}. Name the one that holds your lessons.")
    solved, lines = set(), ["| Lesson | Exercises | Solved |", "|:--|:--|:--|"]
    for path in sorted(folder.glob("*.ipynb")):
        try:
            solved |= {(lesson, name) for lesson, name, is_correct in _checks(path) if is_correct}
        except (ValueError, KeyError, TypeError, AttributeError, OSError):
            name = path.name.replace("`", "'")
            lines.insert(0, f"`{name}` cannot be read as a notebook, so it is not counted.\n")
    for original in all_lessons(originals(folder)):
        names = dict.fromkeys((lesson, name) for lesson, name, _ in _checks(original))
        marks = ["✓" if exercise in solved else "○" for exercise in names]
        listed = " &ensp; ".join(f"{number}&nbsp;{mark}" for number, mark in enumerate(marks, 1))
        link = f"[{title(original)}]({original.name})"
        lines.append(f"| {link} | {listed} | {marks.count('✓')} of {len(marks)} |")
    return Markdown("\n".join(lines))


def _checks(path: Path) -> Iterator[tuple[str, str, bool]]:
    """For each cell with a check: the lesson, the exercise, and whether it was saved as correct."""
    lesson = ""
    for cell in json.loads(path.read_bytes())["cells"]:
        source = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
        lesson = [lesson, *LESSON.findall(source)][-1]
        if names := CHECK.findall(source):
            outputs = [
                out.get("data", {}).get("text/plain") or out.get("text", "")
                for out in cell["outputs"]
            ]
            verdicts = re.findall(
                r"^(Correct|Not yet|Not attempted)\.", "\n".join(map("".join, outputs)), re.M
            )
            # A cell shows the verdict of its last check, and of others only if they are printed.
            for name, verdict in zip(names[::-1], [*verdicts[::-1], ""], strict=False):
                yield lesson, name, verdict == "Correct"
