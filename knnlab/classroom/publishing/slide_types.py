"""An instructor's notebook as slides, by the slide type that Jupyter keeps for each cell."""

import mimetypes
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from nbformat import NotebookNode

from knnlab.classroom.assigning.draft import Draft
from knnlab.classroom.assigning.preparing import is_not_for_students
from knnlab.classroom.prose import markdown
from knnlab.classroom.publishing.site_cells import ASKS, outputs_html, soup
from knnlab.classroom.publishing.slide import WAIT, Slide

STARTS_A_SLIDE = ("slide", "subslide")


def read_cells(notebook: Path) -> list[NotebookNode]:
    try:
        return list(nbformat.reads(notebook.read_text("utf-8-sig"), as_version=4).cells)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError(f"{notebook} is not a notebook. Save it again in JupyterLab.") from None


def slide_type(cell: NotebookNode) -> str:
    """Empty for a cell that only continues the slide before it."""
    return (cell.metadata.get("slideshow", {}).get("slide_type") or "").strip("-")


def slides_of(notebook: Path) -> list[Slide]:
    """The notebook is not run, so the slides show the outputs that were saved with it."""
    private = Draft(notebook).private
    bodies: list[str] = []
    notes: list[str] = []
    for number, cell in enumerate(read_cells(notebook), start=1):
        kind = slide_type(cell)
        if kind in STARTS_A_SLIDE:
            bodies.append("")
            notes.append("")
        if kind == "skip" or not bodies:
            continue
        if number in private or is_not_for_students(cell):
            print(f"{notebook.name}: cell {number} is left out, since it is private or a rubric.")
            continue
        html = _with_pictures_inside(_html(cell), cell, notebook.parent)
        if kind == "notes":
            notes[-1] += html
        elif kind == "fragment":
            bodies[-1] += WAIT + html
        else:
            bodies[-1] += html
    if not any(bodies):
        raise ValueError(
            f"No cell of {notebook} starts a slide. In JupyterLab, select a cell, open the "
            'Property Inspector, and set "Slide Type" to "Slide". Then save the notebook.'
        )
    return [_slide(body, spoken) for body, spoken in zip(bodies, notes, strict=True) if body]


def _html(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return markdown(cell.source)
    if cell.cell_type == "raw":
        return ""
    collapsed = cell.metadata.get("jupyter", {})
    html = ""
    if not (collapsed.get("source_hidden") or ASKS.fullmatch(cell.source)):
        html += markdown(f"````python\n{cell.source}\n````")
    if not collapsed.get("outputs_hidden"):
        html += "".join(outputs_html(cell))
    return html


def _with_pictures_inside(html: str, cell: NotebookNode, folder: Path) -> str:
    """A deck is one file. Each picture also gets a box, in which it grows to fill the slide."""
    content = soup(html)
    for image in content.select("img[src]"):
        address = urlsplit(str(image["src"]))
        name = unquote(address.path)
        if address.scheme == "attachment" and name in cell.get("attachments", {}):
            kind, data = next(iter(cell.attachments[name].items()))
            image["src"] = f"data:{kind};base64,{data}"
        elif address.scheme not in ("data", "http", "https"):
            if not (folder / name).is_file():
                raise ValueError(f"The picture {name} is not in {folder}. Put it there.")
            data = b64encode((folder / name).read_bytes()).decode()
            image["src"] = f"data:{mimetypes.guess_type(name)[0]};base64,{data}"
    for block in content.find_all(recursive=False):
        images = block.select("img")
        has_own_words = block.text.strip() and not block.figure  # A figure's caption is left out.
        if len(images) == 1 and not has_own_words:
            block.replace_with(soup(f'<div class="picture">{images[0]}</div>'))
    return str(content)


def _slide(body: str, notes: str) -> Slide:
    """A heading at the top of the first cell is the slide's heading."""
    content, heading = soup(body), ""
    first = content.find(True)
    if first and first.name in ("h1", "h2", "h3", "h4"):
        heading = first.extract().decode_contents()
    return Slide(heading, f'<div class="column">{content}</div>', notes)
