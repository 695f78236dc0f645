"""A lesson's cells and outputs as HTML that needs no kernel or network."""

import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from knnlab.classroom.prose import Trusted, formula, markdown
from knnlab.classroom.publishing.repository import Repository
from knnlab.stills import WIDGET_VIEW

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("site_templates")), autoescape=True
)
ONLY_FOR_WORKING = {"help", "written-answer"}  # tags of cells that a reader has no use for
ASKS = re.compile(r"ex\.\w+(\.ask\(\))?")  # code whose only job is to show a question
SVG = "image/svg+xml"
PICTURES = ("image/png", "image/jpeg", SVG)
MAY_SCROLL = "table, .output img, dialog img"
STILL = "A still picture of an explorer. Run the lesson to move its controls."


def opening_html(cells: list[NotebookNode]) -> str:
    """The paragraph under the title, which asks the lesson's question."""
    return str(soup(markdown(cells[0].source)).p or "")


def soup(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def lesson_html(lesson: Path, cells: list[NotebookNode], repository: Repository | None) -> str:
    page = soup("\n".join(part for cell in cells for part in _cell(cell)))
    for link in page.select("a[href]"):
        if target := _on_site(str(link["href"]), lesson, repository):
            link["href"] = target
        else:
            link.unwrap()
    for wide in page.select(MAY_SCROLL):  # The keyboard can reach it, to scroll it.
        wide.wrap(page.new_tag("div", tabindex="0")).wrap(
            page.new_tag("div", attrs={"class": "wide"})
        )
    for explorer in page.select(".explorer"):
        _put_sliders_in_their_steps(explorer)
    return str(page)


def _put_sliders_in_their_steps(explorer: Any) -> None:
    """Move the steps that follow an explorer into it, so that its picture stays with them."""
    steps = explorer.select_one(".steps")
    # A list may have a line before it, such as "Try these:".
    following = explorer.find_next_siblings(limit=2)
    names = [block.name for block in following]
    items = []
    if names == ["p", "ol"] or names[:1] == ["ol"]:
        place = names.index("ol")
        items = following[place].find_all("li", recursive=False)
        steps.extend(following[: place + 1])
    for slider in explorer.select("input[data-step]"):
        if (number := int(slider["data-step"])) < len(items):
            items[number].append(slider.parent)
    for step in [*items, *steps.find_all("label", recursive=False)]:
        step["class"] = "step"


def _cell(cell: NotebookNode) -> Iterator[str]:
    tags = set(cell.metadata.get("tags", []))
    if tags & ONLY_FOR_WORKING:
        return
    if cell.cell_type == "markdown":
        yield _without_empty_headings(markdown(cell.source))
    elif cell.cell_type == "code":
        if not ASKS.fullmatch(cell.source.strip()):
            yield Trusted().block_code(cell.source, "python")
        if "solved" in cell.metadata:
            yield '<p class="note"><i>With the exercises solved, this cell gives:</i></p>'
        if "answer" not in tags:  # Its output only says that nobody has answered yet.
            yield from outputs_html(cell)


def outputs_html(cell: NotebookNode) -> list[str]:
    if recording := cell.metadata.get("recording"):
        return [TEMPLATES.get_template("moving.html").render(recording)]
    outputs = [f'<div class="output">{_output(output)}</div>' for output in cell.outputs]
    return [_without_empty_headings(html) for html in outputs]


def _without_empty_headings(html: str) -> str:
    """A table's corner comes as an empty heading, which a screen reader would announce."""
    return html.replace("<th></th>", "<td></td>")


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    text = data.get("text/plain") or output.get("text", "")
    if output.output_type == "error":
        text = f"{output.ename}: {output.evalue}"
    notes = output.get("metadata", {}).get("knnlab", {})
    is_still = notes.get("still")
    if kind := next((each for each in PICTURES if each in data), None):
        width = output.get("metadata", {}).get(kind, {}).get("width", "")
        # A notebook keeps a drawing in SVG as text, and other pictures in base 64.
        encoded = b64encode(data[kind].encode()).decode() if kind == SVG else data[kind]
        source = f"data:{kind};base64,{encoded}"
        size = f'width="{width}" style="--width: {width}px"' if width else ""
        image = f'<img src="{source}" {size} alt="{escape(text)}">'
        caption = f"<figcaption>{escape(text)} <i>{STILL}</i></figcaption>" if is_still else ""
        return f"<figure>{image}{caption}</figure>"
    if html := notes.get("folded") or data.get("text/html"):
        return _with_one_header_row(_with_formulas(html))
    if source := data.get("text/markdown") or data.get("text/latex"):
        return markdown(source)
    if WIDGET_VIEW in data:
        return "<p><i>The controls that go here need the running lesson.</i></p>"
    return f"<pre>{escape(strip_ansi(text))}</pre>"


def _with_one_header_row(html: str) -> str:
    """pandas gives the name of a table's index a row of its own, below the empty corner."""
    fragment = soup(html)
    for names in fragment.select(".dataframe thead tr:nth-child(2):last-child"):
        headings = names.find_previous_sibling("tr")
        assert headings is not None
        pairs = list(zip(headings("th"), names("th"), strict=False))
        if not any(above.text and below.text for above, below in pairs):
            for above, below in pairs:
                above.string = above.text or below.text
            names.decompose()
    return str(fragment)


def _with_formulas(html: str) -> str:
    """Draw the $formulas$ in a question, as JupyterLab does. Code and data stay as they are."""
    fragment = soup(html)
    for text in fragment.find_all(string=re.compile(r"\$.+\$")):
        if not text.find_parent(["code", "pre", "style", "table"]):
            parts = re.split(r"\$([^$]+)\$", str(text))
            drawn = "".join(formula(p) if i % 2 else escape(p) for i, p in enumerate(parts))
            text.replace_with(soup(drawn))
    return str(fragment)


def _on_site(href: str, lesson: Path, repository: Repository | None) -> str | None:
    """Where a link in a lesson leads on the site, or None if it has nowhere to go."""
    url = urlsplit(href)
    if url.scheme or url.netloc or not url.path:
        return href
    if url.path.endswith(".ipynb") and (lesson.parent / url.path).is_file():
        return url._replace(path=f"{Path(url.path).stem}.html").geturl()
    return repository.page_of(posixpath.normpath(f"notebooks/{href}")) if repository else None
