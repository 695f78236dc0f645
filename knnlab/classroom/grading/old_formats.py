"""Bring in what formats 1 and 2 stored. No other file knows of them.

Format 1 kept marks in a sheet and in nbgrader's gradebook, and kept no papers. Format 2 kept a
record in which the newest mark stood alone. Their files are only read, and stay where they are.
"""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zlib import crc32

from knnlab.classroom.assigning.files import digest, heading
from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading import columns
from knnlab.classroom.grading.columns import ADJUSTMENT, DUE, LATE, NOTES, NUMBER, OTHER_NAMES
from knnlab.classroom.grading.edits import Edit, answer_id, column_place, comment_place, mark_place
from knnlab.classroom.grading.papers import NO_FILE, Label, Outcome, Paper, Run, outcomes_from_json
from knnlab.classroom.grading.record import ANOTHER_ASSIGNMENT, Record, Shown, View

LAST_COLUMNS = {f"knnlab sheet {number} (do not edit)": number for number in (1, 2)}
EARLIER = "an earlier version of knnlab"  # who gave the marks, as far as anyone can tell now
GRADEBOOK = """
    SELECT assignment.name, handed_in.student_id, notebook.name || ' ' || cell.name,
        grade.auto_score, grade.manual_score,
        (SELECT auto_comment FROM comment JOIN base_cell other ON other.id = comment.cell_id
         WHERE comment.notebook_id = grade.notebook_id AND other.name = cell.name)
    FROM grade JOIN base_cell cell ON cell.id = grade.cell_id
    JOIN notebook ON notebook.id = cell.notebook_id
    JOIN assignment ON assignment.id = notebook.assignment_id
    JOIN submitted_notebook paper ON paper.id = grade.notebook_id
    JOIN submitted_assignment handed_in ON handed_in.id = paper.assignment_id"""


def take_folder(folder: Path, key: Key, record: Record) -> None:
    """Fill a new record from a record of format 2, or else from a gradebook of format 1."""
    key = _as_it_was(key)
    paths = sorted(record.folder.glob("[!.]*.json"), key=lambda path: path.name != "by hand.json")
    for path in paths:
        try:
            _take_format_2(json.loads(path.read_bytes()), key, record)
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
            raise ValueError(f"{path} is damaged. Restore it from a backup.") from None
    if not paths and (folder / "gradebook.db").exists():
        _take_gradebook(folder / "gradebook.db", key, record)


def _as_it_was(key: Key) -> Key:
    """In the old formats a key could not change, so their marks are all for its first version."""
    return [*key.earlier, key][0]


def _take_format_2(stored: dict[str, Any], key: Key, record: Record) -> None:
    if stored.pop("knnlab record")[1] != key.id:
        raise ValueError(ANOTHER_ASSIGNMENT)
    if "marks" in stored:
        record.due, record.exports = stored["due"], stored["exports"]
        for edit in edits_of_marks(stored["marks"], key, EARLIER):
            record.edits.add(edit)
        for student, typed in stored["columns"].items():
            for name, text in typed.items():
                _carry(record, column_place(student, _own_heading(name, 2)), text)
        return

    outcomes = outcomes_from_json(stored.pop("outcomes"))
    numbers, troubles = stored.pop("numbers"), stored.pop("troubles")
    paper = Paper.from_json(stored | {"written": {}, "runs": []})
    if paper.label.platform == EARLIER:
        for name, outcome in outcomes.items():
            _carry_outcome(paper.label.name, f"{paper.lesson} {name}", outcome, key, record)
        return
    if outcomes:
        exercises = {item.name for item in key.lesson(paper.lesson).exercises}
        paper.written = {name: outcomes[name] for name in outcomes.keys() - exercises}
        paper.runs = [Run(key.version, numbers, {n: outcomes[n] for n in exercises}, troubles)]
    record.papers[paper.id] = paper


def edits_of_marks(marks: dict[str, Any], key: Key, by: str) -> list[Edit]:
    """From the marks in a record of format 2, or in a file that its page saved."""
    edits = []
    for answer, mark in marks.items():
        item = _as_it_was(key).items[answer.rpartition(" ")[0]]
        ticks = None if mark["ticks"] is None else [item.rubric[line] for line in mark["ticks"]]
        if mark["score"] is not None:
            score = columns.checked_mark(columns.written(mark["score"]), item.points)
            edits.append(_old_edit(mark_place(answer), score, by, ticks))
        if mark["comment"]:
            edits.append(_old_edit(comment_place(answer), mark["comment"], by))
    return edits


def _old_edit(place: str, value: str, by: str = EARLIER, ticks: list[str] | None = None) -> Edit:
    """Its ID follows from its value, so a sheet that shows this value has seen this edit."""
    return Edit(digest(place, value), place, value, by, [], ticks)


def _carry(record: Record, place: str, value: str) -> None:
    if value:
        record.edits.add(_old_edit(place, value))


def _take_gradebook(path: Path, key: Key, record: Record) -> None:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as book:
            marks = book.execute(GRADEBOOK).fetchall()
    except sqlite3.Error as error:
        raise ValueError(f"{path} cannot be used ({error}). Restore it from a backup.") from None
    for assignment, student, column, automatic, by_hand, reason in marks:
        if assignment != key.id:
            raise ValueError(ANOTHER_ASSIGNMENT)
        is_written = not key.items[column].exercise
        text = reason if is_written and automatic is None and reason else ""
        if by_hand is not None:
            _carry(record, mark_place(answer_id(column, student, text)), columns.written(by_hand))
        if text:
            outcome = Outcome("written", text)
        elif not reason or reason.startswith("Not attempted"):
            outcome = Outcome("not attempted")
        elif automatic:
            outcome = Outcome("correct")
        else:
            outcome = Outcome("not yet", reason.removeprefix("Not correct. "))
        if reason:
            _carry_outcome(student, column, outcome, key, record)


def _paper_without_file(student: str, column: str) -> Paper:
    return Paper("", label=Label(student, NO_FILE), lesson=column[:2], runs=[Run(EARLIER, {})])


def _carry_outcome(student: str, column: str, outcome: Outcome, key: Key, record: Record) -> None:
    """Format 1 kept no code that could be run again. So what it earned stays, as a typed mark."""
    item, paper = key.items[column], _paper_without_file(student, column)
    paper = record.papers.setdefault(paper.id, paper)
    outcomes = paper.runs[0].outcomes if item.exercise else paper.written
    outcomes[item.name] = outcome
    place = mark_place(answer_id(column, student))
    if outcome and not record.edits.ever_at(place):
        _carry(record, place, columns.written(item.points))


def take_row(typed: dict[str, str], key: Key, record: Record) -> tuple[dict[str, str], View | None]:
    """An old sheet's row under today's headings, and the view that its last cell describes."""
    key = _as_it_was(key)
    last = next(name for name in typed if heading(name) in LAST_COLUMNS)
    version = LAST_COLUMNS[heading(last)]
    mark = rf"({NUMBER})?:\w+" if version == 2 else rf"{NUMBER}|-"
    start = rf"for \S+ \w{{8}} {NUMBER}" if version == 2 else r"for \S+ \w{8}"
    if not re.fullmatch(rf"{start}( ({mark})){{{len(key.items)}}}", typed[last]):
        return typed, None
    _, student, checksum, *written = typed[last].split()
    student = unquote(student)
    if version == 1:
        written = _in_format_2(student, written, key, record)

    cells = {_own_heading(name, version): text for name, text in typed.items() if name != last}
    shown = {columns.STUDENT: Shown(student), columns.NAME: Shown("")}
    shown[columns.total_heading(key)] = Shown(written[0])
    for (column, name), was in zip(columns.mark_headings(key).items(), written[1:], strict=True):
        text, _, answer = was.partition(":")
        place = mark_place(f"{column} {answer}")
        shown[name] = Shown(text, place, [_old_edit(place, text).id])

    # One checksum covered `late` and the notes. If it has changed, they were typed in.
    notes = f"{cells.pop(LATE, '')} {cells.get(NOTES, '')}".strip()
    is_untouched = f"{crc32(re.sub('[^A-Za-z0-9]', '', notes).encode()):08x}" == checksum
    cells[NOTES] = notes
    shown[NOTES] = Shown(notes if is_untouched else "")
    for name in [name for name in cells if heading(name) not in map(heading, shown)]:
        place = column_place(student, name)
        carried = [edit for edit in record.edits.ever_at(place) if edit.by == EARLIER]
        text = carried[0].value if carried else ""
        shown[name] = Shown(text, place, [edit.id for edit in carried], text)

    view = View(student, shown)
    record.views[view.id] = view
    record.last_views.setdefault(student, view.id)
    return cells, view


def _own_heading(name: str, version: int) -> str:
    """A column that the instructor added keeps its meaning, though we now use its name."""
    taken_since = {1: (ADJUSTMENT, LATE, OTHER_NAMES, DUE), 2: (DUE,)}[version]
    if heading(name) in taken_since:
        return f"your {heading(name)}"
    ours = (*columns.NEED_AGREEMENT, columns.COMMENT, NOTES)
    return heading(name) if heading(name) in ours else name


def _in_format_2(student: str, marks: list[str], key: Key, record: Record) -> list[str]:
    """The total and the marks in a row's last cell. Without a gradebook, they are all there is."""
    written = [str(sum(float(mark) for mark in marks if mark != "-"))]
    for (column, item), mark in zip(key.items.items(), marks, strict=True):
        paper = record.papers.get(_paper_without_file(student, column).id)
        known = paper.written | paper.runs[0].outcomes if paper else {}
        outcome = known.get(item.name, Outcome("not attempted"))
        place = mark_place(answer_id(column, student))
        if mark != "0" and outcome.status == "not attempted" and not record.edits.ever_at(place):
            _carry(record, place, "" if mark == "-" else mark)
            status = "correct" if mark == f"{item.points:g}" else "not yet"
            outcome = Outcome(status if item.exercise else "written")
            _carry_outcome(student, column, outcome, key, record)
        answer = answer_id(column, student, "" if item.exercise else outcome.message)
        written.append(f"{'' if mark == '-' else mark}:{answer.rpartition(' ')[2]}")
    return written
