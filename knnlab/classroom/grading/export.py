"""The totals as each platform imports them, under the IDs of the platform's own roster."""

from pathlib import Path

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.assigning.roster import EMAILS
from knnlab.classroom.grading.rows import Row
from knnlab.classroom.grading.tables import write_table

# The columns by which each platform knows a student. The roster must have one of them.
IDS = {
    "canvas": {"ID": ["id"], "SIS User ID": ["sis user id"], "SIS Login ID": ["sis login id"]},
    "moodle": {"ID number": ["id number", "id nummer", "id"], "Email address": EMAILS},
    "blackboard": {"Username": ["username", "user name"]},
    "brightspace": {"OrgDefinedId": ["orgdefinedid"], "Username": ["username", "user name"]},
}


def id_columns(key: Key, platform: str, column: str) -> dict[str, str]:
    """The roster's heading for each of the platform's that it has."""
    has = {name for student in key.students for name, text in student.columns.items() if text}
    found = {
        heading: name
        for heading, names in IDS[platform].items()
        for name in names[::-1]
        if name in has
    }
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
    return found


def export(out: Path, key: Key, rows: list[Row], platform: str, column: str) -> list[str]:
    """Write the files to import, and return what to say about them."""
    path = out / f"{platform}.csv"
    ids, title = id_columns(key, platform, column), column or key.title
    in_doubt = {student for row in rows for student in row.suspects}
    totals = {
        r.student: r.total
        for r in rows
        if r.is_finished and (r.papers or r.student not in in_doubt)
    }
    before, after = [], []
    if platform == "canvas":
        before, ids = ["Student"], {name: own for name, (own,) in IDS[platform].items()}
        ids["Section"] = "section"
    elif platform == "brightspace":
        title, after = f"{title} Points Grade", ["End-of-Line Indicator"]
    table: list[list[str | float]] = [[*before, *ids, title, *after]]
    for student in (student for student in key.students if student.id in totals):
        cells = [student.columns.get(name, "") for name in ids.values()]
        table.append(
            [*(student.name for _ in before), *cells, totals[student.id], *"#" * len(after)]
        )
    write_table(path, table, start="")
    lines = [f"The totals to import are in {path}"]
    if left_out := [student.id for student in key.students if student.id not in totals]:
        lines.append(f"Left out of it, since their total is not known yet: {', '.join(left_out)}")
    return lines
