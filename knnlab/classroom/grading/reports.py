"""The pages that grading writes: feedback, the page for marking, and the report."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from knnlab.classroom.assigning.files import file_name, write_text
from knnlab.classroom.assigning.key import Key, points_in
from knnlab.classroom.grading.marking import questions, sections
from knnlab.classroom.grading.overview import as_marked, summaries, to_teach_again
from knnlab.classroom.grading.rows import Row
from knnlab.classroom.prose import prose

MARKING_PAGE = "written.html"
PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("report_templates")),
    autoescape=True,
    trim_blocks=True,
)
PAGES.filters |= {"number": "{:g}".format, "prose": prose, "file_name": file_name, "get": dict.get}
PAGES.filters["points_in"] = points_in


def feedback_page(key: Key, row: Row) -> str:
    """What one student is told, as a page that needs no other file."""
    return PAGES.get_template("feedback.html").render(key=key, row=row, as_marked=as_marked)


def marking_page(key: Key, rows: list[Row], options: str) -> str:
    found = questions(key, rows)
    template = PAGES.get_template("written.html")
    return template.render(key=key, questions=found, sections=sections(key), options=options)


def report_page(key: Key, rows: list[Row]) -> str:
    found = summaries(key, rows)
    template = PAGES.get_template("report.html")
    return template.render(key=key, rows=rows, summaries=found, mistakes=to_teach_again(found))


def write_reports(folder: Path, key: Key, rows: list[Row], options: str) -> None:
    feedback = {folder / "feedback" / f"{file_name(row.student)}.html": row for row in rows}
    for path in set(folder.glob("feedback/*.html")) - feedback.keys():  # of rows that are gone
        path.unlink()
    for path, row in feedback.items():
        write_text(path, feedback_page(key, row))
    write_text(folder / MARKING_PAGE, marking_page(key, rows, options))
    write_text(folder / "report.html", report_page(key, rows))
