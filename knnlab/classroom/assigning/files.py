"""Read the tables that an instructor saves, and write files so that none is left half done."""

import csv
import hashlib
import io
import json
import os
import re
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import crc32

from python_calamine import CalamineError, load_workbook

LARGEST_TABLE = 50_000_000  # bytes


def digest(*parts: Any) -> str:
    """A short name that differs whenever the parts do."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def heading(text: str) -> str:
    """A column's name, however it is spaced or capitalized."""
    return re.sub(r"[\s_-]+", " ", text).strip().casefold()


def read_records(path: Path, headings: Collection[str]) -> dict[int, dict[str, str]]:
    """The rows below the first that has one of these headings, by line. Every cell stays text."""
    names: list[str] = []
    records = {}
    for line, row in enumerate(_rows(path, headings), start=1):
        cells = [cell.strip() for cell in row]
        if not names:
            if any(heading(cell) in headings for cell in cells):
                first = cells
                names = [f"{c} {n + 1}" if c and c in cells[:n] else c for n, c in enumerate(cells)]
        elif cells != first and "".join(cells).strip("`"):  # Backticks fence a pasted table.
            if any(cell for n, cell in enumerate(cells) if not any(names[n : n + 1])):
                raise ValueError(
                    f"{path}, line {line}, has a value in a column without a heading. Add the "
                    "heading or, if a value holds a comma, put it in quotes."
                )
            records[line] = {n: c for n, c in zip(names, cells + [""] * len(names)) if n}  # noqa: B905
    if not names:
        wanted = " or ".join(map(repr, list(headings)[:3]))
        raise ValueError(f"{path} has no column with a heading such as {wanted}.")
    return records


def _rows(path: Path, headings: Collection[str]) -> list[list[str]]:
    if path.stat().st_size > LARGEST_TABLE:
        raise ValueError(f"{path} is over the limit of {LARGEST_TABLE // 10**6} MB.")
    content = path.read_bytes()
    try:
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # .xlsx and .xls
            return _workbook_rows(content)
        text = content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
        # The separator is the one that stands beside a heading.
        beside = (
            re.findall(r"[,;\t|]", line)
            for line in text.splitlines()
            if any(heading(c.strip(' "')) in headings for c in re.split(r"[,;\t|]", line))
        )
        found = next(beside, None) or [","]
        lines = io.StringIO(re.sub(r'" +(?=[,;\t|\r\n])', '"', text), newline=None)
        separator = max(found, key=found.count)
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise ValueError(f"{path} has a quote that is not closed. Correct it.") from None
    except (UnicodeError, CalamineError, BadZipFile, KeyError):
        raise ValueError(f"{path} cannot be read as a table. Save it as 'CSV UTF-8'.") from None


def _workbook_rows(content: bytes) -> list[list[str]]:
    page = load_workbook(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False)
    percents = _percent_cells(content) if content.startswith(b"PK") else set()
    return [
        [_cell_text(value, (row, column) in percents) for column, value in enumerate(values, 1)]
        for row, values in enumerate(page.to_python(skip_empty_area=False), 1)
    ]


def _cell_text(value: object, is_percent: bool) -> str:
    """Excel keeps -50% as the number -0.5. Only the cell's format tells the two apart."""
    if not isinstance(value, float):
        return str(value)
    return f"{100 * value:.15g}%" if is_percent else f"{value:.15g}"


def _percent_cells(content: bytes) -> set[tuple[int, int]]:
    """The row and column of each, in an .xlsx file. Calamine gives no formats."""
    import openpyxl  # Slow to import, and most tables are text.

    page = openpyxl.load_workbook(io.BytesIO(content), read_only=True).worksheets[0]
    cells = (cell for row in page.iter_rows() for cell in row if cell.value is not None)
    return {(cell.row, cell.column) for cell in cells if cell.number_format.endswith("%")}


def file_name(text: str) -> str:
    """A name that every system accepts, and that differs whenever the text does."""
    safe = re.sub(r"[^\w@.+ -]", "_", text).strip(". ")[:60]
    if safe == text and not re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", text, re.IGNORECASE):
        return safe
    return f"{safe.replace('.', '_')}-{crc32(text.encode()):08x}"


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def copy_files(names: Collection[str], source: Path, folder: Path) -> None:
    """Copy those that the folder lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, folder / name)


def make_private(folder: Path) -> None:
    """Create a folder that other accounts cannot read and that git does not pick up."""
    if not folder.exists():
        folder.mkdir(mode=0o700, parents=True)
    if not any(folder.iterdir()):
        write_text(folder / ".gitignore", "# Keys and marks are not for publishing.\n*\n")


def refuse_nesting(one: Path, other: Path, way_out: str) -> None:
    if one.is_relative_to(other) or other.is_relative_to(one):
        raise ValueError(f"{one} and {other} must not lie one inside the other. {way_out}")
