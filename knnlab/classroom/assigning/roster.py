"""Who is in the class."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from knnlab.classroom.assigning.files import heading, read_records

MOST_STUDENTS = 5000
# Headings, as people and platforms write them. A student's ID is the first that they have.
EMAILS = ["email", "e mail", "email address"]
IDS = ["id", "student id", "username", "user name", "sis user id", "id number", "student number"]
IDS += ["orgdefinedid", "sid", "id nummer", "login", "sis login id", *EMAILS, "identifier"]
NAMES = ["name", "full name", "student name", "student"]
NAME_PARTS = ["first name", "firstname", "given name", "vorname", "prénom"]
NAME_PARTS += ["last name", "lastname", "surname", "family name", "nachname", "nom de famille"]
HEADINGS = IDS + NAMES + NAME_PARTS
NO_STUDENTS = {"", "Points Possible", "Student, Test", "Test Student"}  # rows of Canvas's export
# The first column of Moodle's grading worksheet: a translated word, and the student's number.
PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<number>\d+)")

Table = dict[int, dict[str, str]]  # the cells by line and heading


@dataclass
class Student:
    id: str
    name: str = ""
    aliases: list[str] = field(default_factory=list)  # the roster's other IDs for this student
    columns: dict[str, str] = field(default_factory=dict)  # IDs and section, by heading

    @property
    def canvas_id(self) -> str:
        is_canvas = self.columns.keys() & {"sis user id", "sis login id"}
        return self.columns.get("id", "") if is_canvas else ""

    @property
    def moodle_number(self) -> str:
        match = PARTICIPANT.fullmatch(self.columns.get("identifier", ""))
        return match["number"] if match else ""


def read_roster(path: Path) -> list[Student]:
    students: dict[str, Student] = {}
    for line, row in _read_table(path).items():
        name = next((row[column] for column in NAMES if row.get(column)), "")
        name = name or " ".join(row[column] for column in NAME_PARTS if row.get(column))
        ids = [own for column in IDS if (own := row.get(column, "").removeprefix("#"))]
        if name in NO_STUDENTS and (not ids or (name and "section" in row)):
            continue
        if not ids and row.keys() & set(IDS):
            raise ValueError(f"{path}, line {line}, has no ID. Fill it in or delete the line.")
        own_id, *aliases = ids or [name]
        if re.fullmatch(r"\d[.,]\d+E\+\d+", own_id):
            raise ValueError(
                f"{path}, line {line}: a spreadsheet has rounded the ID to {own_id}. "
                "Format that column as text and enter the IDs again."
            )
        if own_id.casefold() in students:
            raise ValueError(f"{path}, line {line}, repeats {own_id!r}. Give each student one ID.")
        columns = {column: row[column] for column in (*IDS, "section") if column in row}
        students[own_id.casefold()] = Student(own_id, name, aliases, columns)
    if not 0 < len(students) <= MOST_STUDENTS:
        raise ValueError(f"{path} lists {len(students):,} students. Give 1 to {MOST_STUDENTS:,}.")
    return list(students.values())


class _AnyHeading(list[str]):
    """Makes the first line of a table its headings, whatever they are."""

    def __contains__(self, text: object) -> bool:
        return bool(text)


def _read_table(path: Path) -> Table:
    try:
        return _in_english(read_records(path, HEADINGS))
    except ValueError:
        # No heading may be known because all are translated. Then the cells must tell.
        with suppress(ValueError):
            records = read_records(path, _AnyHeading())
            first_line = list(next(iter(records.values()), {"": ""}))
            is_student = PARTICIPANT.fullmatch(first_line[0]) or "@" in "".join(first_line)
            table = _in_english(records)
            if not is_student and any(row.keys() & IDS for row in table.values()):
                return table
        raise


def _in_english(records: Table) -> Table:
    """Rename the columns that can be recognized by what they hold, in any language."""
    table: Table = {line: {} for line in records}
    for line, record in records.items():
        for name, cell in record.items():
            table[line].setdefault(heading(name), " ".join(cell.split()))
    rows = list(table.values())
    columns = {name: [row[name] for row in rows] for row in rows[:1] for name in row}
    for old, new in _recognized(columns).items():
        for row in rows:
            row[new] = row.pop(old)
    return table


def _recognized(columns: dict[str, list[str]]) -> dict[str, str]:
    """The English heading for each column that needs one."""
    found, names = {}, list(columns)
    if names and _is_participants(names[0], columns[names[0]]):
        found[names[0]] = "identifier"
        # The name comes next, except in anonymous marking, where most cells there are alike.
        for second in names[1:2]:
            is_personal = len(set(columns[second])) > len(columns[second]) / 2
            if is_personal and second not in IDS and not columns.keys() & (NAMES + NAME_PARTS):
                found[second] = "name"
    elif "id" in columns and _is_participants("id", columns["id"]):
        found["id"] = "identifier"
    emails = [name for name in names if name not in HEADINGS and _is_emails(columns[name])]
    if len(emails) == 1 and not columns.keys() & EMAILS:
        found[emails[0]] = "email"
    return found


def _is_participants(name: str, cells: list[str]) -> bool:
    """Whether all cells are one word with different numbers, as in Teilnehmer/in501."""
    matches = [match for cell in cells if (match := PARTICIPANT.fullmatch(cell))]
    words = {match["word"] for match in matches}
    if len(words) != 1 or len({match["number"] for match in matches}) < len(cells):
        return False
    if name == "id":  # German Moodle uses this heading too, but s1 and s2 are ordinary IDs.
        return bool(re.search("[ /]", words.pop()))
    return name not in HEADINGS


def _is_emails(cells: list[str]) -> bool:
    """An address that repeats is not a student's. It may be their tutor's."""
    filled = [cell for cell in cells if cell]
    are_addresses = all(re.fullmatch(r"\S+@\S+", cell) for cell in filled)
    return bool(filled) and are_addresses and len(set(filled)) == len(filled)
