"""Edit a lesson's slides as one Markdown file. docs/slides.md says how to write them.

python scripts/slide_text.py export 02 slides.md
python scripts/slide_text.py import 02 slides.md
"""

import re
import sys
from pathlib import Path

import nbformat

from knnlab.jupyter.lessons import find_lesson

MARK = re.compile(r"(?m)^<!-- (\S+).*-->$")  # Its first word is the ID of a cell.


def export(lesson: Path, file: Path) -> None:
    if file.exists():
        sys.exit(f"{file} exists, and may hold your edits. Name a new file.")
    lines = []
    for cell in nbformat.read(lesson, as_version=4).cells:
        start = cell.source.partition("\n")[0][:60]
        lines += [f"<!-- {cell.id} {start} -->", *cell.metadata.get("slides", []), ""]
    file.write_text("\n".join(lines), encoding="utf-8")


def take_in(lesson: Path, file: Path) -> None:
    notebook = nbformat.read(lesson, as_version=4)
    before_any_mark, *pieces = MARK.split(file.read_text(encoding="utf-8-sig"))
    if before_any_mark.strip() or not pieces:
        sys.exit("The file must start with the mark of a cell, as `export` writes it.")
    names, texts = pieces[::2], pieces[1::2]
    if names != [cell.id for cell in notebook.cells if cell.id in names]:
        sys.exit("Each mark must name a different cell of the lesson, in the lesson's order.")
    written = dict(zip(names, texts, strict=True))
    for cell in notebook.cells:
        cell.metadata.pop("slides", None)
        if text := written.get(cell.id, "").strip():
            cell.metadata["slides"] = text.splitlines()
    nbformat.write(notebook, lesson)


if __name__ == "__main__":
    action, lesson, file = sys.argv[1:]
    command = {"export": export, "import": take_in}[action]
    command(find_lesson(lesson), Path(file))
