"""Write a table that a spreadsheet can open safely."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from knnlab.classroom.assigning.files import write_text
from knnlab.classroom.grading.columns import NUMBER, written

Cell = str | float | None


def write_table(path: Path, rows: Iterable[Iterable[Cell]], start: str = "") -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in rows)
    try:
        write_text(path, start + text.getvalue())
    except PermissionError:
        raise OSError(f"{path} is open in another program. Close it and grade again.") from None


def _guarded(value: Cell) -> str:
    """Keep a spreadsheet from reading text as a formula."""
    if not isinstance(value, str):
        return written(value)
    is_number = re.fullmatch(f"{NUMBER}%?", value)
    return f"'{value}" if value.lstrip().startswith(tuple("=+-@")) and not is_number else value


def unguarded(text: str) -> str:
    return re.sub(r"^'(?=[=+@-])", "", text)
