"""The pages that grading writes: feedback, the written answers to mark, and the report."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from knnlab.classroom.assigning.files import file_name, write_text
from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading.overview import summaries, to_teach_again
from knnlab.classroom.grading.rows import Row
from knnlab.classroom.prose import prose

MARKING_PAGE = "written.html"


def write_reports(folder: Path, key: Key, rows: list[Row], options: str) -> None:
    templates = FileSystemLoader(Path(__file__).with_name("report_templates"))
    pages = Environment(loader=templates, autoescape=True, trim_blocks=True)
    pages.filters |= {
        "number": "{:g}".format,
        "prose": prose,
        "file_name": file_name,
        "get": dict.get,
    }
    pages.globals |= {"key": key, "rows": rows}

    feedback = {folder / "feedback" / f"{file_name(row.student)}.html": row for row in rows}
    for path in set(folder.glob("feedback/*.html")) - feedback.keys():  # of rows that are gone
        path.unlink()
    for path, row in feedback.items():
        write_text(path, pages.get_template("feedback.html").render(row=row))
    write_text(folder / MARKING_PAGE, pages.get_template("written.html").render(options=options))
    found = summaries(key, rows)
    page = pages.get_template("report.html").render(summaries=found, mistakes=to_teach_again(found))
    write_text(folder / "report.html", page)
