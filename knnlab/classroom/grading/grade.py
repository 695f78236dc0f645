"""`knnlab grade`: from submissions, sheets and files of marks to the class's results."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from joblib import cpu_count

from knnlab.classroom.assigning.files import make_private, refuse_nesting
from knnlab.classroom.assigning.key import FILE, Key
from knnlab.classroom.grading import columns, old_formats, sandbox
from knnlab.classroom.grading.cells import written_answers
from knnlab.classroom.grading.export import export, id_columns
from knnlab.classroom.grading.marks_file import take_marks_file
from knnlab.classroom.grading.papers import Outcome, Paper
from knnlab.classroom.grading.record import Record
from knnlab.classroom.grading.reports import MARKING_PAGE, write_reports
from knnlab.classroom.grading.rows import (
    Row,
    make_rows,
    notes_for_markers,
    numbers_by_version,
    papers_by_row,
)
from knnlab.classroom.grading.running import Job, run_papers
from knnlab.classroom.grading.sheet import changed_marks, make_views, write_sheet
from knnlab.classroom.grading.sheet_edits import take_sheet
from knnlab.classroom.grading.submissions import read_submissions

SHEET = "grades.csv"
SHEETS, MARKS = (".csv", ".xlsx"), (".json",)


def main(
    sources: Sequence[Path] = (),
    key_folder: Path | None = None,
    out: Path | None = None,
    seconds: float = 10,
    jobs: int | None = None,
    due: str | None = None,
    platform: str | None = None,
    column: str = "",
) -> None:
    if not 0 < seconds < 10**5 or (jobs is not None and jobs < 1):
        raise ValueError("--seconds and --jobs must be above 0, and --seconds under 100,000.")
    key_folder = (key_folder or _only_key()).expanduser().resolve()
    key = Key.load(key_folder)
    usual = key_folder.with_name(key_folder.name.removesuffix("-key") + "-grades")
    out = (out or usual).expanduser().resolve()
    sources = [source.expanduser().resolve() for source in sources]
    for source in sources:
        if not source.exists():
            raise ValueError(f"There is no {source}. Name submissions, a sheet or a file of marks.")
    typed_in = [source for source in sources if source.suffix.lower() in SHEETS + MARKS]
    batches = [source for source in sources if source not in typed_in]

    # A typing error is reported now, before the long part and before anything is written.
    record, remarks = _open_record(out, key, typed_in)
    _take_options(record, key, due, platform, column)
    arrived = []
    for batch in batches:
        for folder in (out, key_folder):
            refuse_nesting(folder, batch, "Put the submissions in a folder of their own.")
        arrived += read_submissions(batch, key)
    make_private(out)
    record.save()

    _take_papers(arrived, key, record)
    waiting = _jobs(key, record, again={paper.id for paper in arrived})
    if waiting:
        _run(key, waiting, record, [key_folder, out, *batches], seconds, jobs)
        record, _ = _open_record(out, key, [])  # The sheet may have been saved in the meantime.

    options = f'--key "{key_folder}"' if out == usual else f'--key "{key_folder}" --out "{out}"'
    for remark in remarks:
        _say(remark)
    _write_results(out, key, record, options)


def _only_key() -> Path:
    found = [path.parent for path in Path.cwd().glob(f"*/{FILE}")]
    if len(found) != 1:
        raise ValueError(f"This folder holds {len(found)} keys. Name the one to use with --key.")
    return found[0]


def _open_record(out: Path, key: Key, typed_in: list[Path]) -> tuple[Record, list[str]]:
    """With all that people have typed, and remarks about that."""
    record, remarks = Record(out, key), []
    if record.is_new:
        old_formats.take_folder(out, key, record)
    own_sheet = [out / SHEET] if (out / SHEET).exists() else []
    for path in dict.fromkeys(own_sheet + typed_in):
        if path.suffix.lower() in MARKS:
            take_marks_file(path, key, record)
        else:
            by = SHEET if path == out / SHEET else f"{path.parent.name}/{path.name}"
            remarks += take_sheet(path, by, key, record)
    return record, remarks


def _take_options(
    record: Record, key: Key, due: str | None, platform: str | None, column: str
) -> None:
    if due is not None:
        try:
            record.due = columns.deadline(due).isoformat() if due else ""
        except ValueError:
            raise ValueError('Write --due as year, month and day: "2026-10-01 17:00".') from None
    if platform:
        record.exports[platform] = column or record.exports.get(platform, "")
        id_columns(key, platform, record.exports[platform])


def _take_papers(arrived: list[Paper], key: Key, record: Record) -> None:
    """Add the files to the record, and find the written answers that it does not have yet."""
    changed = {paper.id: record.papers.setdefault(paper.id, paper) for paper in arrived}
    _take_dates(arrived, record)
    for paper in record.papers.values():
        if paper.cells:
            for name, text in _written_answers(paper, key).items():
                # A mark belongs to the words, so words that were once found are never replaced.
                if name not in paper.written:
                    paper.written[name] = Outcome("written" if text else "not attempted", text)
                    changed[paper.id] = paper
    for paper in changed.values():
        record.save_paper(paper)


def _take_dates(arrived: list[Paper], record: Record) -> None:
    """Copying renews a file's date, so the first one counts, unless another file came between."""
    # A file that is here under a new date only was copied along. So it has not been replaced.
    same_date = {paper.id for paper in arrived if paper.saved == record.papers[paper.id].saved}
    copied = {paper.id for paper in arrived} - same_date
    versions = defaultdict(list)
    for name, paper in record.papers.items():
        if name not in copied:
            versions[_slot(paper)].append(paper)

    for paper in sorted(arrived, key=lambda paper: paper.saved):
        known = record.papers[paper.id]
        dates = [version.saved for version in versions[_slot(paper)]]
        between = [date for date in dates if known.saved < date < paper.saved]
        if between:  # The student went back to this file.
            known.back_after = max(between)
            known.saved, known.path = paper.saved, paper.path
        elif paper.saved > known.back_after:  # An old download must not undo such a return.
            known.saved, known.path = min((known.saved, known.path), (paper.saved, paper.path))


def _slot(paper: Paper) -> tuple[str, str]:
    """A student's new file takes the place of their old one of the same name."""
    return paper.label.who, Path(paper.path).name


def _written_answers(paper: Paper, key: Key) -> dict[str, str]:
    """What is not in the handout is the student's own. So take the handout that they had."""
    sources = {cell.source for cell in paper.cells}
    handouts = [version.lesson(paper.lesson) for version in [*key.earlier, key]]
    if all(item.exercise or item.name in paper.written for item in handouts[-1].items):
        return {}
    shared = [
        sum(cell["source"].strip("\n") in sources for cell in handout.notebook["cells"])
        for handout in handouts
    ]
    return written_answers(paper.cells, handouts[shared.index(max(shared))])


def _jobs(key: Key, record: Record, again: set[str]) -> list[Job]:
    """Each paper runs once for each version of the key. If it had trouble, it may come `again`."""
    versions = {version.version: version for version in [*key.earlier, key]}
    jobs = []
    for row, papers in papers_by_row(key, record).items():
        for paper in [paper for paper in papers if paper.cells]:
            for version, numbers in numbers_by_version(key, row, paper).items():
                runs = [r for r in paper.runs if (r.version, r.numbers) == (version, numbers)]
                if not runs or (runs[-1].troubles and paper.id in again):
                    jobs.append(Job(paper, versions[version], numbers))
    return jobs


def _run(
    key: Key,
    waiting: list[Job],
    record: Record,
    private: list[Path],
    seconds: float,
    jobs: int | None,
) -> None:
    also = "Landlock and " if sandbox.has_landlock() else ""
    _say(f"Notebooks to run: {len(waiting)}, confined by {also}Python's audit hooks.", sys.stderr)
    at_once = min(jobs or min(cpu_count(), 8), len(waiting))
    runs = run_papers(key, waiting, private, seconds, at_once)
    for count, (paper, run) in enumerate(runs, start=1):
        paper.runs.append(run)
        record.save_paper(paper)
        _say(f"[{count}/{len(waiting)}] {paper.path}", sys.stderr)


def _write_results(out: Path, key: Key, record: Record, options: str) -> None:
    rows = make_rows(key, record)
    views = make_views(key, rows)
    changes = changed_marks(record, views)
    record.views |= {view.id: view for view in views}
    record.save()  # before the sheet, which cannot be read without its views
    write_sheet(out / SHEET, key, views)
    write_reports(out, key, rows, options)
    left_out = {
        name: export(out, key, rows, name, heading) for name, heading in record.exports.items()
    }
    record.last_views = {view.student: view.id for view in views}
    record.save()

    if changes:
        _say(f"Marks that changed: {len(changes)}")
    for change in changes:
        _say(f"  {change}")
    _summarize(rows, out)
    for lines in left_out.values():
        for line in lines:
            _say(line)


def _summarize(rows: list[Row], out: Path) -> None:
    for row in rows:
        notes = notes_for_markers(row)
        if row.late and not row.typed(columns.LATE).value:
            notes.insert(0, "Late." if row.late == "yes" else f"Late ({row.late}).")
        if notes:
            _say(f"{row.student} {row.name}".strip() + f": {' '.join(notes)}")
    if any(row.is_unclear and row.papers for row in rows):
        where = f"under {columns.OTHER_NAMES!r}"
        _say(f"To give such a row to a student, type its name {where} in theirs.")
    if any(row.disputes for row in rows):
        _say("To settle a mark, open the new sheet or page, and type the one that should count.")
    _say(f"The grade sheet is {out / SHEET}")
    _say(f"The class at a glance is {out / 'report.html'}")
    _say(f"The feedback is in {out / 'feedback'}")
    _say(f"Answers left to mark: {sum(row.unmarked for row in rows)}, in {out / MARKING_PAGE}")


def _say(text: str, stream: TextIO | None = None) -> None:
    """A file's name must not send commands to the terminal."""
    printable = "".join(letter if letter.isprintable() else "?" for letter in text)
    print(printable, file=stream, flush=True)
