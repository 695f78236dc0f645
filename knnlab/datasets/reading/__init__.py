"""Read a learner's own CSV, Excel or ARFF file. Where it can be read two ways, ask."""

import warnings
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from bs4.dammit import EncodingDetector

from knnlab.datasets.reading.arff import arff_table, is_arff
from knnlab.datasets.reading.columns import typed_columns
from knnlab.datasets.reading.layout import find_table, note_skipped
from knnlab.datasets.reading.rows import MAX_BYTES, text_rows
from knnlab.datasets.reading.totals import refuse_totals
from knnlab.datasets.reading.workbook import EXCEL_SIGNATURES, excel_rows


class TableNote(UserWarning):
    """Something that `read_table` skipped, renamed or decided."""


def read_table(
    source: Any,
    *,
    encoding: str = "utf-8",
    sep: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    missing: Collection[str] = (),
    text_columns: Collection[str] = (),
    skip_lines: Collection[int] = (),
    keep_lines: Collection[int] = (),
) -> pd.DataFrame:
    """Read a CSV, text, Excel or ARFF table into a DataFrame of number and text columns.

    `source` is a path, bytes, an open file, or a `FileUpload` widget, its value or one entry.
    Start without keywords: when one is needed, the `ValueError` says which. Whatever was skipped
    or renamed is listed in `frame.attrs["notes"]` and shown as a `TableNote` warning.

    encoding: of a text file without a byte-order mark, such as "cp1252".
    sep: the character between values; " " stands for any run of spaces and tabs.
    decimal: "." or ",", for columns such as 1,234 that can be read both ways.
    sheet: the name of an Excel sheet.
    header: whether the table's first line holds the column names.
    missing: values that mean a gap, besides "?" and the empty cell.
    text_columns: columns to keep as text, whatever they hold.
    skip_lines: lines to leave out, counted from 1 as in an editor or Excel.
    keep_lines: lines that belong to the table but look like a title, a total or a short row.
    """
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f"sep must be one character, such as ';' or '\\t', not {sep!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if not isinstance(header, bool | None):
        raise ValueError("header must be True or False. To leave lines out, use skip_lines.")
    skip, keep = _line_set(skip_lines, "skip_lines"), _line_set(keep_lines, "keep_lines")
    gaps, as_text = {"", "?", *_text_list(missing)}, _text_list(text_columns)

    notes: list[str] = []
    content = _content(source, encoding)
    if isinstance(content, str) and is_arff(content):
        names, rows, categories = arff_table(content)
        frame = typed_columns(names, rows, ",", ".", gaps, as_text + categories, notes)
    else:
        if isinstance(content, bytes):
            rows, sep = excel_rows(content, sheet, notes), None
        else:
            rows, sep = text_rows(content, sep, notes)
        note_skipped([row for row in rows if row.line in skip], "as asked", notes)
        if not (rows := [row for row in rows if row.line not in skip]):
            raise ValueError("The file is empty: it has no rows to read.")
        names, rows = find_table(rows, sep, header, gaps, keep, notes)
        frame = typed_columns(names, rows, sep, decimal, gaps, as_text, notes)
        refuse_totals(frame, rows, keep)

    frame.attrs["notes"] = notes
    if notes:
        warnings.warn("\n".join(notes), TableNote, stacklevel=2)
    return frame


def _text_list(values: Any) -> list[str]:
    several = isinstance(values, Collection) and not isinstance(values, str)
    return [str(value).strip() for value in (values if several else [values]) if value is not None]


def _line_set(lines: Any, keyword: str) -> Collection[int]:
    if isinstance(lines, range):
        return lines
    if not isinstance(lines, Collection) or not all(isinstance(line, int) for line in lines):
        raise ValueError(f"{keyword} must be a list of line numbers, such as [1, 2].")
    return set(lines)


def _content(source: Any, encoding: str) -> bytes | str:
    """A workbook's bytes, or any other file's text. Reads no further than the size limit."""
    source = getattr(source, "value", source)
    if isinstance(source, Mapping) and "content" not in source:
        source = list(source.values())  # ipywidgets 7 lists its uploads by name.
    if isinstance(source, tuple | list):
        if len(source) != 1:
            raise ValueError(f"Upload one file. The upload holds {len(source)}.")
        source = source[0]
    if isinstance(source, Mapping):
        source = source.get("content")
    if isinstance(source, str | Path):
        if "://" in str(source):
            raise ValueError("read_table does not download. Save the file, then give its path.")
        path = Path(source).expanduser()
        if path.is_dir():
            raise ValueError(f"{str(path)!r} is a folder. Give the path of a file in it.")
        if not path.exists():
            raise FileNotFoundError(
                f"There is no file {str(path)!r}. Put it in the folder {path.absolute().parent}, "
                "on the computer that runs this code, or give the complete path to where it is."
            )
        with path.open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    elif hasattr(source, "read"):
        source = source.read(MAX_BYTES + 1)
    elif not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError("Give a path, bytes, an open file or a FileUpload widget.")
    if len(source) > MAX_BYTES:
        raise ValueError(f"The file is over the limit of {MAX_BYTES // 10**6} MB. Save fewer rows.")
    if isinstance(source, str):
        return source.removeprefix("\ufeff")
    source = bytes(source)
    return source if source.startswith(EXCEL_SIGNATURES) else _decode(source, encoding)


def _decode(content: bytes, encoding: str) -> str:
    content, marked = EncodingDetector.strip_byte_order_mark(content)
    try:
        return content.decode(marked or encoding)
    except LookupError:
        raise ValueError(f"encoding={encoding!r} is unknown. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeDecodeError as error:
        raise ValueError(
            f"Line {len(content[: error.start + 1].splitlines())} is not {error.encoding} text. "
            "Save the file as 'CSV UTF-8', or name its encoding, such as encoding='cp1252' for "
            "Western Windows. If it is compressed, unpack it."
        ) from None
