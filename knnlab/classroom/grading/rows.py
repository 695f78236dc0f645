"""Work out each student's row from the record."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading import columns
from knnlab.classroom.grading.edits import Standing
from knnlab.classroom.grading.entries import Entry, Work, make_entry
from knnlab.classroom.grading.owners import Owners
from knnlab.classroom.grading.papers import NAMELESS, NO_FILE, Paper
from knnlab.classroom.grading.record import Record


@dataclass
class Row:
    student: str
    name: str
    columns: dict[str, Standing]  # what people typed beside the marks, by heading
    works: list[Work]  # oldest first
    is_unclear: bool
    entries: dict[str, Entry] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # about the files; the student sees these too
    suspects: list[str] = field(default_factory=list)  # whose an unclear row may be
    late: str = ""

    def typed(self, heading: str) -> Standing:
        return self.columns.get(heading, Standing([]))

    @property
    def papers(self) -> list[Paper]:
        return [work.paper for work in self.works]

    @property
    def earned(self) -> float:
        return sum(entry.score or 0 for entry in self.entries.values())

    @property
    def adjustment(self) -> float:
        return columns.adjustment_in_points(self.typed(columns.ADJUSTMENT).value, self.earned)

    @property
    def total(self) -> float:
        return round(self.earned + self.adjustment, 6)

    @property
    def unmarked(self) -> int:
        return sum(entry.score is None for entry in self.entries.values())

    @property
    def disputes(self) -> dict[str, Standing]:
        """Where people disagree, by column."""
        found = {column: entry.marks for column, entry in self.entries.items()}
        found |= {heading: self.typed(heading) for heading in columns.NEED_AGREEMENT}
        return {column: standing for column, standing in found.items() if standing.is_disputed}

    @property
    def is_finished(self) -> bool:
        return not self.unmarked and not self.disputes


def claimants(key: Key, record: Record) -> dict[str, str]:
    """For each row without an owner that one student alone claims, that student."""
    claims = defaultdict(list)
    for student, typed in record.edits.columns().items():
        if columns.OTHER_NAMES in typed:
            for name in typed[columns.OTHER_NAMES].value.split(";"):
                claims[name.strip()].append(student)
    roster = {student.id for student in key.students}
    return {row: by[0] for row, by in claims.items() if len(by) == 1 and row not in roster}


def papers_by_row(key: Key, record: Record) -> dict[str, list[Paper]]:
    owners, claimed = Owners(record.papers.values(), key), claimants(key, record)
    rows = defaultdict(list)
    for _, paper in sorted(record.papers.items()):
        row = owners.row(paper.label)
        rows[claimed.get(row, row)].append(paper)
    return rows


def typed_by_row(key: Key, record: Record) -> dict[str, dict[str, Standing]]:
    """An adjustment or a comment goes with the papers when their row is claimed."""
    claimed = claimants(key, record)
    rows: dict[str, dict[str, Standing]] = defaultdict(dict)
    for row, typed in record.edits.columns().items():
        own = rows[claimed.get(row, row)]
        for heading, standing in typed.items():
            own[heading] = Standing(own.get(heading, Standing([])).edits + standing.edits)
    return rows


def numbers_by_version(key: Key, owner: str, paper: Paper) -> dict[str, dict[str, str]]:
    """The versions of the key that the paper's owner may have had, and their numbers in each."""
    student = owner if owner in key.numbers else paper.made_for
    versions = [*key.earlier, key]
    if student in key.numbers:  # Who joined late never had the first versions.
        versions = [version for version in versions if student in version.numbers]
    return {
        version.version: version.numbers_of(student, version.lesson(paper.lesson))
        for version in versions
    }


def make_rows(key: Key, record: Record) -> list[Row]:
    names = {student.id: student.name for student in key.students}
    papers, owners = papers_by_row(key, record), Owners(record.papers.values(), key)
    typed = typed_by_row(key, record)
    typed_in = [student for student in typed if any(cell.text for cell in typed[student].values())]

    rows = []
    for student in sorted({*names, *papers, *typed_in}, key=lambda name: (name.casefold(), name)):
        works = _oldest_first([_work(key, student, paper) for paper in papers[student]])
        labels = [work.paper.label for work in works]
        name = names.get(student) or next((label.name for label in labels if label.number), "")
        is_nameless = any(label.platform == NAMELESS and label.who == student for label in labels)
        is_stranger = bool(names) and student not in names
        row = Row(student, name, typed[student], works, is_unclear=is_nameless or is_stranger)

        for lesson in key.lessons:
            own = [work for work in works if work.paper.lesson == lesson.number]
            for item in lesson.items:
                column = f"{lesson.number} {item.name}"
                row.entries[column] = make_entry(student, column, item, own, record.edits)
        if row.is_unclear:
            row.suspects = sorted({name for label in labels for name in owners.suspects(label)})
            row.notes.append(_why_unclear(row.suspects, is_nameless))
        row.late = _lateness(row, record.due)
        row.notes += dict.fromkeys(_notes(row, key))
        rows.append(row)
    return rows


def _work(key: Key, row: str, paper: Paper) -> Work:
    if not paper.cells:
        return Work(paper, paper.runs)
    own_numbers = list(numbers_by_version(key, row, paper).values())
    runs = [run for run in paper.runs if run.numbers in own_numbers]
    # The run with the current key goes last, since the last run counts.
    return Work(paper, sorted(runs, key=lambda run: run.version == key.version))


def handed_in(paper: Paper) -> datetime:
    date = paper.label.date
    return datetime.fromisoformat(date) if date else datetime.fromtimestamp(paper.saved)


def _oldest_first(works: list[Work]) -> list[Work]:
    def age(work: Work) -> tuple[datetime, int, str]:
        """Of two files from the same moment, the better one counts as the newer."""
        solved = {name for run in work.runs for name, outcome in run.outcomes.items() if outcome}
        return handed_in(work.paper), len(solved), PurePosixPath(work.paper.path).stem

    works = sorted(works, key=age)
    files = [work.paper for work in works if work.paper.label.platform != NO_FILE]
    if all(file.label.serial for file in files):  # Canvas gives no dates, so its numbers decide.
        works.sort(key=lambda work: work.paper.label.serial)
    return works


def _why_unclear(suspects: list[str], is_nameless: bool) -> str:
    if suspects:
        return f"Unclear: it may be {' or '.join(suspects)}."
    return "Unclear: it has no name on it." if is_nameless else "Not on the roster."


def _lateness(row: Row, class_due: str) -> str:
    """How late the last of the files is whose answers count."""
    if typed := row.typed(columns.LATE).value:
        return typed
    own_due = row.typed(columns.DUE).value
    counting = [entry.paper for entry in row.entries.values()]
    delays = [_delay(paper, own_due, class_due) for paper in row.papers if paper in counting]
    return next(filter(None, reversed(delays)), "")


def _delay(paper: Paper, own_due: str, class_due: str) -> str:
    due = own_due or class_due
    if paper.label.platform in ("Canvas", NO_FILE) or not due:  # Canvas gives a label, and no time.
        if not paper.label.is_late:
            return ""
        return "in Canvas; type excused if it met their own deadline" if own_due else "yes"
    minutes = math.ceil((handed_in(paper) - columns.deadline(due)).total_seconds() / 60)
    if minutes <= 0:
        return ""
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = {"d": days, "h": hours, "min": minutes}
    delay = " ".join(f"{count} {unit}" for unit, count in parts.items() if count)
    return delay if paper.label.date else f"{delay}, by the file's date"


def _notes(row: Row, key: Key) -> Iterator[str]:
    lessons = {paper.lesson for paper in row.papers}
    missing = [lesson.number for lesson in key.lessons if lesson.number not in lessons]
    yield from (f"Missing {number}." for number in missing)
    for lesson in key.lessons:
        paths = [p.path for p in row.papers if p.lesson == lesson.number and p.cells]
        if len(paths) > 1:
            yield f"Several files for {lesson.number}, oldest first: {', '.join(paths)}."
    for paper in row.papers:
        if paper.problem and (missing or paper.path.endswith(".ipynb")):
            yield f"{paper.path} {paper.problem}."
        elif paper.assignment not in ("", key.id):
            yield f"{paper.path} was handed out with another assignment."
        elif paper.made_for not in ("", row.student) and not row.is_unclear:
            yield f"{paper.path} was made for another student."
        elif paper.label.platform == NAMELESS and paper.made_for == row.student:
            yield f"{paper.path} has no name on it, and was made for this student."


def notes_for_markers(row: Row) -> list[str]:
    """The row's notes, and whatever in its marks needs a person's attention."""
    notes = list(row.notes)
    for column, standing in row.disputes.items():
        notes.append(f"{column} is not settled: {standing.who_gave_which()}.")
    for column, entry in row.entries.items():
        if entry.before:
            notes.append(f"{column} has changed since it got {entry.before[0]:g}. Mark it again.")
        elif entry.score is None:
            continue
        elif entry.score > entry.item.points:
            notes.append(f"{column} keeps a typed mark that is more than it is now worth.")
        elif entry.outcome and entry.score < entry.item.points:
            notes.append(f"{column} is correct, but keeps the mark that was typed.")
        elif not (entry.outcome or entry.marks.value) and "on the way" in entry.outcome.evidence:
            notes.append(f"{column} did not run to its end.")
            notes += _lacking_library(entry.outcome.evidence["on the way"])
    return notes


def _lacking_library(trouble: str) -> list[str]:
    if missing := re.match(r"ModuleNotFoundError: No module named '([\w.]+)'", trouble):
        return [f"It needs {missing[1]}. If students may use that, install it and grade again."]
    return []
