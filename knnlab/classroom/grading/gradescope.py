"""Grade one submission inside Gradescope's autograder, by running `knnlab grade` on it."""

import io
import json
import shutil
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import yaml

from knnlab.classroom.assigning.files import write_text
from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading import grade
from knnlab.classroom.grading.entries import Entry
from knnlab.classroom.grading.labels import GRADESCOPE
from knnlab.classroom.grading.record import Record
from knnlab.classroom.grading.rows import Row, make_rows

Json = dict[str, Any]

# Feedback may show an unseen input, and a student could submit again with a special case for it.
LATER = "after_published"
FAILED = (
    "The autograder could not finish, so this submission has no mark yet. This is not a zero. "
    "Please tell your instructor, who can see the reason and run it again."
)
UNKNOWN = (
    "This submission has no mark yet, because the autograder cannot tell which student on its "
    "roster handed it in. Gradescope sent: {}. Please tell your instructor, who can correct the "
    "roster, run `knnlab assign` again, upload the new autograder and regrade."
)
EMPTY = "This submission has no files to grade, and so no mark. Please hand in your notebook."


def main(root: str) -> None:
    home = Path(root).resolve()
    path = home / "results" / "results.json"
    _write(path, {"output": FAILED})  # This stays if anything goes wrong, and it has no score.
    _write(path, _results(home))


def _write(path: Path, results: Json) -> None:
    print_is_for_staff = {"stdout_visibility": "hidden"}
    write_text(path, json.dumps(results | print_is_for_staff, indent=1))


def _results(home: Path) -> Json:
    key = Key.load(home / "source" / "key")
    about = json.loads((home / "submission_metadata.json").read_bytes())
    users = [_submitter(user) for user in about["users"]]
    rows = _graded_rows(home / "submission", key, users, about.get("created_at", ""))
    if users and not rows:
        return {"output": EMPTY}
    if not rows or any(row.is_unclear for row in rows):
        names = [" ".join(user.values()).strip() for user in users]
        message = UNKNOWN.format("; ".join(names) or "no student")
        print(message)
        return {"output": message}

    # A group gets one mark, and may have worked on any one member's numbers.
    row = max(rows, key=lambda row: row.earned)
    tests = [_test(name, entry) for name, entry in row.entries.items() if entry.item.exercise]
    score = sum(test["score"] for test in tests)
    return {"score": score, "output": _summary(row), "tests": tests + _troubles(row)}


def _submitter(user: Json) -> dict[str, str]:
    """A user's `id` is left out: it is Gradescope's own, and may equal a roster ID by chance."""
    return {f":{field}": str(user.get(field) or "") for field in ("name", "sid", "email")}


def _graded_rows(submission: Path, key: Key, users: list[dict[str, str]], date: str) -> list[Row]:
    """Lay the files out as in Gradescope's export of a class, which the grader already reads."""
    if not users:
        return []
    with tempfile.TemporaryDirectory() as folder:
        export, out = Path(folder, "export"), Path(folder, "grades")
        other_lists = shutil.ignore_patterns(GRADESCOPE)
        shutil.copytree(submission, export / "submission", symlinks=True, ignore=other_lists)
        owners = {"submission": {":submitters": users, ":created_at": date}}
        write_text(export / GRADESCOPE, yaml.safe_dump(owners))
        with redirect_stdout(io.StringIO()):  # It names files that are about to be deleted.
            grade.main([export], key.folder, out, jobs=1)
        rows = make_rows(key, Record(out, key))

    # A list of owners inside a student's zip must not bring in another student's row.
    ids = {user[field] for user in users for field in (":sid", ":email")}
    return [row for row in rows if any(set(paper.label.ids) <= ids for paper in row.papers)]


def _test(name: str, entry: Entry) -> Json:
    outcome = entry.outcome
    lines = [f"{outcome.verdict} {outcome.message}".strip()]
    lines += [f"{label}: {text}" for label, text in outcome.evidence.items()]
    return {
        "name": name,
        "score": entry.score,
        "max_score": entry.item.points,
        "status": "passed" if outcome else "failed",
        "output": "\n".join(lines),
        "visibility": LATER,
    }


def _troubles(row: Row) -> list[Json]:
    """These wait too, since the student's code can put an unseen input into an error's text."""
    lines = [f"{_file(work.paper.path)}: {line}" for work in row.works for line in work.troubles]
    if not lines:
        return []
    name = "What went wrong when your notebook was run from the top"
    output = "\n".join(lines)
    return [{"name": name, "score": 0, "max_score": 0, "output": output, "visibility": LATER}]


def _summary(row: Row) -> str:
    """What the student sees at once: enough to notice that they handed in the wrong file."""
    lines = [f"Received {_file(paper.path)}." for paper in row.papers if paper.cells]
    lines += row.notes
    lines.append("The marks and feedback appear when your instructor publishes the grades.")
    if any(not entry.item.exercise for entry in row.entries.values()):
        lines.append("Written answers are not in this score. They get Gradescope's manual grading.")
    return "\n".join(lines)


def _file(path: str) -> str:
    return path.removeprefix("submission/")
