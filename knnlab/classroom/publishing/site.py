"""The course as a static site: an index, and one self-contained page per lesson."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from knnlab.classroom.publishing.links import binder_link
from knnlab.classroom.publishing.rehearsal import rehearsed
from knnlab.classroom.publishing.repository import NoRemote, Repository, find_repository
from knnlab.classroom.publishing.site_cells import TEMPLATES, lesson_html, opening_html
from knnlab.jupyter.lessons import all_lessons, title
from knnlab.plots.style import READABLE

SIGNATURE = '<meta name="generator" content="knnlab site">'

TEMPLATES.globals.update(
    signature=SIGNATURE,
    readable=READABLE,
    light_code=HtmlFormatter(style="default").get_style_defs(".highlight"),
    dark_code=HtmlFormatter(style="github-dark").get_style_defs(".highlight"),
)


def pages(course: dict[Path, list[NotebookNode]], repository: Repository | None) -> dict[str, str]:
    """Each page's file name and HTML."""
    lessons = [
        {
            "title": title(lesson),
            "page": f"{lesson.stem}.html",
            "binder": repository and binder_link(repository, lesson),
            "opening": opening_html(cells),
            "body": lesson_html(lesson, cells, repository),
        }
        for lesson, cells in course.items()
    ]
    shared = {"repository": repository, "lessons": lessons}
    built = {"index.html": TEMPLATES.get_template("index.html").render(shared)}
    for at, lesson in enumerate(course):
        built[f"{lesson.stem}.html"] = TEMPLATES.get_template("lesson.html").render(shared, at=at)
    return built


def make_room(folder: Path, names: list[str]) -> None:
    """Make the folder, if these files would replace nothing in it but earlier builds."""
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder with --out.")
    for path in (folder / name for name in names):
        if path.exists() and not (path.is_file() and SIGNATURE.encode() in path.read_bytes()):
            raise ValueError(
                f"{path} was not made by knnlab, so nothing was written. "
                "Move it, or name another folder with --out."
            )
    folder.mkdir(parents=True, exist_ok=True)


def rehearse_all(lessons: list[Path]) -> dict[Path, list[NotebookNode]]:
    if lessons:
        print("Running the lessons to record their explorers. Each takes some seconds.", flush=True)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        return dict(zip(lessons, pool.map(rehearsed, lessons), strict=True))


def build(folder: Path, repository: Repository | None) -> None:
    names = ["index.html", *(f"{lesson.stem}.html" for lesson in all_lessons())]
    make_room(folder, names)
    for name, html in pages(rehearse_all(all_lessons()), repository).items():
        (folder / name).write_text(html, encoding="utf-8", newline="\n")


def main(out: str | Path = "site", repository: str | None = None) -> None:
    try:
        found = find_repository(repository)
    except NoRemote:
        found = None
    folder = Path(out).expanduser().resolve()
    build(folder, found)
    print(f"The site is built. Open {(folder / 'index.html').as_uri()}")
    if found:
        print(f"Its Binder links open {found.url}")
    else:
        print("It has no Binder links. To add them, give the course's address with --repository.")
