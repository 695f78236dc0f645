"""The grade sheet: a CSV file to read, and to type in.

Its last column names the `View` that the record keeps of each row. So whatever differs from that
view was typed, even in an old copy, and even after Excel has turned the ID 007 into 7.
"""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading import columns
from knnlab.classroom.grading.columns import ADJUSTMENT, COMMENT, DUE, LATE, NOTES, OTHER_NAMES
from knnlab.classroom.grading.edits import Standing, column_place, mark_place
from knnlab.classroom.grading.record import Record, Shown, View
from knnlab.classroom.grading.rows import Row, notes_for_markers
from knnlab.classroom.grading.tables import write_table

LAST = "knnlab sheet 3 (do not edit)"


def make_views(key: Key, rows: list[Row]) -> list[View]:
    added = [heading for row in rows for heading, cell in row.columns.items() if cell.text]
    own = dict.fromkeys([COMMENT, OTHER_NAMES, *sorted(set(added) - {ADJUSTMENT, DUE, LATE})])
    return [View(row.student, dict(_cells(key, row, list(own)))) for row in rows]


def _cells(key: Key, row: Row, own_headings: list[str]) -> Iterator[tuple[str, Shown]]:
    def typed(heading: str, otherwise: str = "") -> tuple[str, Shown]:
        place, standing = column_place(row.student, heading), row.typed(heading)
        if heading in columns.NEED_AGREEMENT:
            return heading, _agreed(standing, place, otherwise)
        return heading, Shown(standing.text, place, standing.ids, standing.text)

    yield columns.STUDENT, Shown(row.student)
    yield columns.NAME, Shown(row.name)
    for column, heading in columns.mark_headings(key).items():
        entry = row.entries[column]
        automatic = columns.written(entry.automatic_score)
        yield heading, _agreed(entry.marks, mark_place(entry.answer), automatic)
    yield typed(ADJUSTMENT)
    yield columns.total_heading(key), Shown(columns.written(row.total))
    yield typed(DUE)
    yield typed(LATE, otherwise=row.late)
    yield NOTES, Shown(" ".join(notes_for_markers(row)))
    yield from map(typed, own_headings)


def _agreed(standing: Standing, place: str, otherwise: str) -> Shown:
    text = standing.value or otherwise
    if standing.is_disputed:
        text = " or ".join(value or "none" for value in standing.values)
    return Shown(text, place, standing.ids, standing.value)


def write_sheet(path: Path, key: Key, views: list[View]) -> None:
    headings = views[0].cells if views else [columns.STUDENT, *columns.mark_headings(key).values()]
    table = [[*headings, LAST]]
    for view in views:
        last = f"for {quote(view.student, safe='@')} {view.id}"
        table.append([*(cell.text for cell in view.cells.values()), last])
    write_table(path, table, start="\ufeff")  # Without the mark, Excel garbles accents.


def changed_marks(record: Record, views: list[View]) -> list[str]:
    """A line for each mark that is not what the last sheet showed. New marks are no changes."""
    lines = []
    for view in views:
        last = record.views.get(record.last_views.get(view.student, ""))
        before = _marks(last) if last else {}
        for column, mark in _marks(view).items():
            if before.get(column) and before[column] != mark:
                lines.append(f"{view.student}, {column}: {before[column]} to {mark or 'unmarked'}")
    return lines


def _marks(view: View) -> dict[str, str]:
    """By column, without the points in the heading, since a correction may change those."""
    return {
        heading.rpartition(" (")[0]: cell.text
        for heading, cell in view.cells.items()
        if cell.place.startswith(mark_place(""))
    }
