"""Find what has been typed into a copy of the sheet, and add it to the record."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from knnlab.classroom.assigning.files import digest, heading, read_records
from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading import columns, old_formats
from knnlab.classroom.grading.columns import ADJUSTMENT, DUE, LATE, NOTES, STUDENT
from knnlab.classroom.grading.edits import Edit, column_place, mark_place
from knnlab.classroom.grading.record import Record, Shown, View
from knnlab.classroom.grading.sheet import LAST
from knnlab.classroom.grading.tables import unguarded


@dataclass
class Line:
    """One row of a sheet as it came back, and as it was written."""

    where: str
    by: str  # the sheet's name
    cells: dict[str, str]  # by the view's heading, or else as typed; deleted columns are lacking
    view: View

    def edit(self, shown: Shown, value: str) -> Edit:
        """The same change to the same row gets the same ID, so reading it twice adds nothing."""
        return Edit(
            f"{self.origin} {digest(shown.place, value)}", shown.place, value, self.by, shown.saw
        )

    @property
    def origin(self) -> str:
        return digest(self.by, self.view.id)

    def is_source_of(self, edit: Edit) -> bool:
        """Whether the edit was read from this row of a sheet of this name."""
        return edit.id.startswith(self.origin)

    def shown(self, name: str) -> Shown:
        """A column that somebody added showed nothing."""
        return self.view.cells.get(name, Shown("", column_place(self.view.student, name)))

    def is_changed(self, name: str) -> bool:
        return _spelled_alike(self.cells[name]) != _spelled_alike(self.shown(name).text)


def take_sheet(path: Path, by: str, key: Key, record: Record) -> list[str]:
    """`by` is the name under which its edits are kept. Return what the user should be told."""
    lines = list(_lines(path, by, key, record))
    _refuse_mixed_rows(lines)
    for line in lines:
        _refuse_changed_points(path, line)
    typed = [edit for line in lines for edit in _typed(line)]
    undone = [pair for line in lines for pair in _put_back(line, record)]
    has_news = any(edit.id not in record.edits for edit in typed)

    for edit in typed:
        record.edits.add(edit)
    # A sheet with nothing new in it is most likely an older copy, so what it lacks gets a remark.
    # A sheet with news has been worked in since, so what it lacks may have been taken back.
    if not has_news:
        return [
            f"{path.name} is an older copy. It lacks {what}, which is kept. "
            "To take that back, change it in the new sheet."
            for what, _ in undone
        ]
    # Someone put these cells back, or else worked in a copy that never had them.
    # Record both values, so that the cell shows as not settled.
    for _, edit in undone:
        record.edits.add(edit)
    return []


def _lines(path: Path, by: str, key: Key, record: Record) -> Iterator[Line]:
    for number, typed in read_records(path, [STUDENT, LAST, *old_formats.LAST_COLUMNS]).items():
        where = f"{path}, line {number}"
        by_heading = {heading(name): text for name, text in typed.items()}
        if LAST in by_heading:
            view = record.views.get(by_heading[LAST].rpartition(" ")[2])
        elif by_heading.keys() & old_formats.LAST_COLUMNS:
            typed, view = old_formats.take_row(typed, key, record)
        else:
            raise ValueError(
                f"{path} has no column {LAST!r}. Put it back. If the sheet is another "
                "assignment's, name a new folder with --out; if a newer knnlab's, upgrade."
            )
        if view is None:
            raise ValueError(
                f"{where}, was not written from the record in {record.folder}, or its last cell "
                "has changed. Undo that, or move the line to another file."
            )
        known = {heading(name): name for name in (*view.cells, LAST)}
        cells = {known.get(heading(name), name): unguarded(text) for name, text in typed.items()}
        cells.pop(LAST, None)
        yield Line(where, by, cells, view)


def _refuse_mixed_rows(lines: list[Line]) -> None:
    students = {line.view.student for line in lines}
    seen = set()
    for line in lines:
        student = line.view.student
        if student in seen:
            raise ValueError(f"{line.where}, is a second row for {student!r}. Delete one of them.")
        seen.add(student)
        named = line.cells.get(STUDENT, student)
        if named in students and named.lstrip("0") != student.lstrip("0"):
            raise ValueError(f"{line.where}, mixes two students. Were only some columns sorted?")


def _refuse_changed_points(path: Path, line: Line) -> None:
    """Such a column would pass for one that somebody added, and its marks would not count."""
    # The view has the points as they were when the row was written, whatever the key says now.
    lacking = {
        _without_points(name): name
        for name, shown in line.view.cells.items()
        if name not in line.cells and (_is_mark(shown) or _is_total(name))
    }
    for name in line.cells:
        original = lacking.get(_without_points(name))
        if original and name not in line.view.cells:
            raise ValueError(
                f"{path} has the heading {name!r} in place of {original!r}. Put that back. To "
                "change the points, edit the notebook and run the same `knnlab assign` again."
            )


def _without_points(name: str) -> str:
    return heading(name.partition("(")[0])


def _typed(line: Line) -> list[Edit]:
    edits = []
    for name, text in line.cells.items():
        if line.is_changed(name):
            try:
                edits += _edits_of_cell(line, name, text)
            except ValueError as error:
                raise ValueError(f"{line.where}, has {text!r} under {name!r}. {error}") from None
    _refuse_a_typed_total(line)
    return edits


def _edits_of_cell(line: Line, name: str, text: str) -> list[Edit]:
    shown = line.shown(name)
    if name == NOTES:  # That column is written anew each time.
        kept = line.shown(columns.YOUR_NOTES)
        own = text.replace(shown.text, "").strip() if shown.text else text
        return [line.edit(kept._replace(saw=[]), own)] if own else []
    if name == LATE and re.fullmatch(columns.DATE, text):
        return [line.edit(line.shown(DUE), columns.checked_due(text))]
    if not shown.place:  # The student's ID and name, and the total, follow from other things.
        return []

    if not text:
        if name == LATE and not shown.saw:
            return [line.edit(shown, "no")]
        return [line.edit(shown, "")] if shown.saw else []
    if _is_mark(shown):
        text = columns.checked_mark(text, most=float(name.rpartition("(")[2].removesuffix(")")))
    elif name == ADJUSTMENT:
        text = columns.checked_adjustment(text)
    elif name == DUE:
        text = columns.checked_due(text)
    return [line.edit(shown, text)]


def _put_back(line: Line, record: Record) -> Iterator[tuple[str, Edit]]:
    """The cells that were changed when this row of this sheet was last read, and now are not."""
    for name in line.cells:
        shown = line.shown(name)
        if (_is_mark(shown) or name in columns.NEED_AGREEMENT) and not line.is_changed(name):
            for earlier in record.edits.at(shown.place).edits:
                is_from_here = line.is_source_of(earlier)
                if is_from_here and earlier.value != shown.typed and not _moved_here(line, name):
                    value = earlier.value or "emptied cell"
                    what = f"the {value} under {name!r} for {line.view.student}"
                    yield what, line.edit(shown, shown.typed)


def _moved_here(line: Line, name: str) -> bool:
    """A date that is typed under `late` counts as one under `due`."""
    return name == DUE and bool(re.fullmatch(columns.DATE, line.cells.get(LATE, "")))


def _refuse_a_typed_total(line: Line) -> None:
    """A total may be as it was written, or the new sum, as a formula would make it."""
    name = next(name for name in line.view.cells if _is_total(name))
    total = columns.number_in(line.cells.get(name, ""))
    if total is None or abs(total - float(line.shown(name).text)) <= 0.01:
        return
    now = {name: cell.text for name, cell in line.view.cells.items()} | line.cells
    marks = [now[name] for name, cell in line.view.cells.items() if _is_mark(cell)]
    earned = sum(columns.number_in(mark) or 0 for mark in marks)
    adjustment = now.get(ADJUSTMENT, "")
    if adjustment and " or " not in adjustment:
        earned += columns.adjustment_in_points(columns.checked_adjustment(adjustment), earned)
    if abs(total - earned) > 0.01:
        raise ValueError(
            f"{line.where}, has the total {total:g}, which is not the sum of its marks. Empty "
            f"that cell. {columns.WAY_OUT}"
        )


def _is_mark(shown: Shown) -> bool:
    return shown.place.startswith(mark_place(""))


def _is_total(name: str) -> bool:
    return name.startswith("total (")


def _spelled_alike(text: str) -> str:
    """Saving may turn 2.5 into "2,50", or change the spaces."""
    number = columns.number_in(text.removesuffix("%"))
    if number is not None:
        return f"{number:.6g}" + ("%" if text.endswith("%") else "")
    return " ".join(text.split())
