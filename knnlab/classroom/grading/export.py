"""The totals as each platform imports them, under the IDs of the platform's own roster."""

from collections import defaultdict
from pathlib import Path

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.assigning.roster import EMAILS, Student
from knnlab.classroom.grading.feedback_zips import write_feedback_zip
from knnlab.classroom.grading.rows import Row
from knnlab.classroom.grading.tables import Cell, write_table

# The columns by which each platform knows a student. The roster must have one of them.
IDS = {
    "canvas": {"ID": ["id"], "SIS User ID": ["sis user id"], "SIS Login ID": ["sis login id"]},
    "moodle": {"ID number": ["id number", "id nummer", "id"], "Email address": EMAILS},
    "blackboard": {"Username": ["username", "user name"]},
    "brightspace": {"OrgDefinedId": ["orgdefinedid"], "Username": ["username", "user name"]},
}


def id_columns(key: Key, platform: str, column: str) -> dict[str, str]:
    """The roster's heading for each of the platform's that it has."""
    filled = {name for student in key.students for name, text in student.columns.items() if text}
    found = {}
    for heading, names in IDS[platform].items():
        if present := [name for name in names if name in filled]:
            found[heading] = present[0]
    if not found:
        raise ValueError(
            f"--export {platform} needs a roster with the column {' or '.join(IDS[platform])}. "
            "Run `assign` again as before, with the roster that the platform exports."
        )
    if platform == "blackboard" and not column:
        raise ValueError(
            "Blackboard needs the heading of the assignment's column exactly as it downloads it. "
            'Give it as in --column "Homework 1 [Total Pts: 10] |664617".'
        )
    return _without_blanks(found, key.students) if platform == "moodle" else found


def _without_blanks(ids: dict[str, str], students: list[Student]) -> dict[str, str]:
    """Moodle may give the mark beside a blank ID to the student in the row above."""
    whole, gaps = {}, []
    for heading, name in ids.items():
        if blank := [student.id for student in students if not student.columns.get(name)]:
            gaps.append(f"{heading} is blank for {', '.join(blank)}.")
        else:
            whole[heading] = name
    if not whole:
        raise ValueError(
            "--export moodle needs an ID number or an email address column with no blanks. "
            f"{' '.join(gaps)} Fill in the roster, and run `assign` again as before."
        )
    return whole


def export(out: Path, key: Key, rows: list[Row], platform: str, column: str) -> list[str]:
    """Write the files to import, and return what to say about them."""
    ownerless = [row.student for row in rows if row.is_unclear and row.papers]
    by_student = {row.student: row for row in rows}
    finished, left_out = [], defaultdict(list)
    for student in key.students:
        row = by_student[student.id]
        if reason := _why_left_out(row, key, ownerless):
            left_out[reason].append(student.id)
        else:
            finished.append(row)

    path = out / f"{platform}.csv"
    try:
        write_table(path, _table(key, finished, platform, column), start="")
        lines = [f"The totals to import are in {path}"]
    except ValueError as error:  # The roster has changed since this export was asked for.
        path.unlink(missing_ok=True)
        lines = [f"There is no {path.name} now. {error}"]
    for reason, students in left_out.items():
        lines.append(f"Left out of the export, since {reason}: {', '.join(students)}")
    return lines + write_feedback_zip(out, key, finished, platform)


def _why_left_out(row: Row, key: Key, ownerless: list[str]) -> str:
    if row.disputes:
        return "markers disagree"
    if not row.is_finished:
        return "an answer is not marked yet"
    if ownerless and _lacks_work(row, key):
        return f"their missing work may be in a row without an owner ({'; '.join(ownerless)})"
    return ""


def _lacks_work(row: Row, key: Key) -> bool:
    """Whether a mark is 0 only because no file for its lesson is known to be this student's."""
    handed_in = {paper.lesson for paper in row.papers}
    missing = [lesson for lesson in key.lessons if lesson.number not in handed_in]
    columns = [f"{lesson.number} {item.name}" for lesson in missing for item in lesson.items]
    return any(not row.entries[column].marks.value for column in columns)


def _table(key: Key, rows: list[Row], platform: str, column: str) -> list[list[Cell]]:
    ids, title = id_columns(key, platform, column), column or key.title
    if platform == "canvas":  # It wants all of its columns, even empty ones.
        ids = {heading: name for heading, (name,) in IDS[platform].items()}
        ids["Section"] = "section"
    if platform == "brightspace":
        title = f"{title} Points Grade"

    students = {student.id: student for student in key.students}
    headings: list[Cell] = [*ids, title]
    lines: list[list[Cell]] = []
    for row in rows:
        own = students[row.student].columns
        lines.append([*(own.get(name, "") for name in ids.values()), row.total])

    if platform == "canvas":
        headings.insert(0, "Student")
        for row, line in zip(rows, lines, strict=True):
            line.insert(0, students[row.student].name)
    if platform == "brightspace":
        headings.append("End-of-Line Indicator")
        for line in lines:
            line.append("#")
    return [headings, *lines]
